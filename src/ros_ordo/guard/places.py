"""What a path is to the guard. It may hold a pattern, or a mark for what is unknown."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice

from ros_ordo.guard.shell.marks import SECRET, is_known

# Each is sought in the whole path, in lower case and with `/`.
_CREDENTIALS = r"""(?x)
  /( \.env(rc|[._~-][^/]*)? | [^/]+\.(env|pem|key|p12|pfx|p8|jks|keystore|ppk|kdbx|tfstate(\.backup)?)
   | id_(rsa|dsa|ecdsa|ed25519)[^/.]* | [._]netrc | kubeconfig | credentials\.tfrc\.json
   | \.(pgpass|pypirc|git-credentials|htpasswd|vault-token|my\.cnf|s3cfg|boto|dev\.vars|secrets?|terraformrc)
   | \.?(credentials?|secrets?|client_secret[^/]*|service[-_]?account[^/]*)\.json
   | (credentials|secrets?)\.(ya?ml|toml|ini) | \.(gem|cargo)/credentials | \.config/gh(/hosts\.yml)?
   | \.(docker/config|codex/auth|gemini/oauth_creds)\.json | \.(kube|docker) | \.kube/config
   | \.claude\.json | huggingface/token | \.m2/settings\.xml
  )$
  | /(\.ssh|\.aws|\.gnupg|\.azure|\.password-store|\.config/gcloud|library/keychains)(/|$)
  | ^(/private)?/etc/(g?shadow|sudoers|ssh/ssh_host_\w+_key$|ssl/private)
  | ^/proc/.+/environ$ | ^(/var)?/run/secrets
"""
_PUBLIC = r"""(?x)
  /( known_hosts | [^/]+\.pub | \.(ssh|aws)/config | ca\.pem | [^/]*(\.pub|public|pubkey)[^/]*\.pem
   | (?![^/]*(key|priv))[^/]*(cert|chain|bundle)[^/]*\.pem | \.github/workflows/[^/]+
  )$
"""
_TEMPLATE = (
    r"(^|[/._-])(example|sample|template|tmpl|tpl|dist|defaults|schema)([._-][^/]*)?$|\.(md|py|[jt]s|go|rs)$"
)
_TYPICAL_CREDENTIALS = (".env", ".env.local", "id_rsa", "id_ed25519", ".netrc")
_LEDGER = (".ros/ordo",)
_OWN_RULES = (
    *(
        ".ros/guard.yaml",
        ".ros/tasks",
        ".ros/tasks.yaml",
        ".ros/flow.yaml",
        ".ros/workflows",
        ".ros/canonical",
    ),
    *(".ros/local/guard", ".git/ros", ".claude/settings.json", ".claude/settings.local.json"),
    *(".codex/hooks.json", ".codex/config.toml", ".gemini/settings.json"),
)
_SYSTEM = (
    r"/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/|md\d|mem$)|/etc/(passwd|group|fstab)$|/boot/|/proc/sysrq"
)
_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders")
_MOST_MATCHES = 200


class Places:
    def __init__(self, root: str, also: Sequence[str], but: Sequence[str], own_files: Sequence[str]) -> None:
        self.root, self.home = _tidy(root), _real(os.path.expanduser("~"))
        self._also, self._but, self._own_files = also, but, list(map(_tidy, own_files))

    def is_credential(self, path: str, is_write: bool = False) -> bool:
        return path == SECRET or any(self._is_credential(each, is_write) for each in self._meanings(path))

    def protector(self, path: str, with_contents: bool) -> str | None:
        """The rule that keeps an agent from changing a path."""
        for place in {_tidy(path), _real(path)}:
            if any(
                _is_under(place, each) or (with_contents and _covers(place, each)) for each in self._own_files
            ):
                return "own-rules"
            if self._is_scratch(place) and not _is_under(place, self.root):
                continue
            for rule, names in (("ledger", _LEDGER), ("own-rules", _OWN_RULES)):
                for name in names:
                    if f"/{name}/" in f"{place.lower()}/" or self._reaches(place, name, with_contents):
                        return rule
        return None

    def is_scratch_work(self, folder: str) -> bool:
        place = _real(folder)
        return (
            self._is_scratch(place) and not _is_under(place, self.root) and not folder.startswith(self.root)
        )

    def is_system(self, path: str) -> bool:
        return bool(re.match(_SYSTEM, _tidy(path)))

    def loss_by_removing(self, path: str) -> str | None:
        """What a recursive removal would take that is not the agent's to take."""
        # Without a slash at its end, a link is removed and not followed.
        folder, name = os.path.split(path)
        place = _real(path) if name in ("", ".", "..") else f"{_real(folder).rstrip('/')}/{name}"
        place = re.sub(r"(/\*+|/\*\.\*)+$", "", place) or "/"
        for target, called in ((self.home, "the home folder"), (self.root, "the repository")):
            if _covers(place, target):
                return called
        history, anywhere = f"{self.root}/.git", place.replace("/**/", "/")
        if _covers(anywhere, history) or re.match(rf"{re.escape(history)}/(objects|refs|logs)(/|$)", place):
            return "the repository's history"
        is_inside = place.startswith(f"{self.root}/") and not _covers(self.root, self.home)
        climbs_out = _tidy(path.partition("/..")[0]).startswith(self.root)
        return (
            None
            if is_inside or (self._is_scratch(place) and not climbs_out)
            else "what is outside the project"
        )

    def is_unknown_whole(self, path: str) -> bool:
        """Whether the unknown part of a path could make it the repository, or anything at all."""
        known = re.split("[\ue000-\ue002]", path)[0]
        return not is_known(path) and (not known or (known.endswith("/") and _real(known) == self.root))

    def in_project(self, path: str) -> str | None:
        place = _real(path)
        return place.removeprefix(f"{self.root}/") if f"{place}/".startswith(f"{self.root}/") else None

    def _reaches(self, place: str, name: str, with_contents: bool) -> bool:
        target = f"{self.root}/{name}"
        if "/**/" in place:
            start, _, pattern = place.partition("/**/")
            inside = ("0.json", *name.split("/")) if os.path.isdir(target) else name.split("/")
            return (
                os.path.exists(target)
                and _covers(start, target)
                and any(fnmatchcase(each, pattern) for each in inside)
            )
        is_above = (
            with_contents
            and _covers(place, target)
            and (os.path.exists(target) or place == os.path.dirname(target) != f"{self.root}/.git")
        )
        return is_above or _is_under(place, target) or f"{place}/ordo" == target

    def _is_scratch(self, place: str) -> bool:
        folders = {
            _real(each) for each in (*_TEMPORARY, *filter(None, map(os.environ.get, ("TMPDIR", "TEMP"))))
        }
        inside = [each for each in folders if place.startswith(f"{each}/")]
        # A home folder can itself lie in a temporary one.
        return bool(inside) and not (_is_under(place, self.home) and len(self.home) > max(map(len, inside)))

    def _meanings(self, path: str) -> Iterator[str]:
        yield from {_tidy(path), _real(path)}
        if re.search(r"[*?\[]", path):
            from glob import iglob

            folder, pattern = os.path.split(path)
            yield from (
                f"{folder}/{each}"
                for each in _TYPICAL_CREDENTIALS
                if pattern.lstrip("*")[:2] == each[:2] and fnmatchcase(each, pattern)
            )
            if "*" not in folder:
                yield from islice(iglob(path), _MOST_MATCHES)

    def _is_credential(self, place: str, is_write: bool) -> bool:
        inside, lower = place.removeprefix(f"{self.root}/"), place.lower()
        if matches(inside, self._but):
            return False
        if matches(inside, self._also):
            return True
        if lower.endswith("/.npmrc"):
            return inside == place or _holds_token(place)
        if not re.search(_CREDENTIALS, lower) or is_template(lower):
            return False
        if re.search(_PUBLIC, lower):
            return is_write and "/.ssh/" in lower
        # People name virtual environments so, and a project's own `.docker` has no login.
        return not (os.path.isdir(place) and (lower.endswith(".env") or inside == ".docker"))


def is_template(path: str) -> bool:
    return bool(re.search(_TEMPLATE, path.lower()))


def matches(path: str, patterns: Sequence[str]) -> bool:
    """As in `.gitignore`: a pattern without a slash is for any depth, and a folder's is for all in it."""
    for given in patterns:
        pattern = os.path.expanduser(given).removeprefix("./").rstrip("/")
        start = "" if "/" in pattern else "(.*/)?"
        meaning = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
        body = "".join(meaning.get(part) or re.escape(part) for part in re.split(r"(\*\*/?|\*|\?)", pattern))
        if re.fullmatch(f"(?s){start}{body}(/.*)?", path) or re.fullmatch(f"(?s){body}(/.*)?", f"/{path}"):
            return True
    return False


def _holds_token(place: str) -> bool:
    if not os.path.isfile(place):
        return False
    with open(place, "rb") as file:
        return bool(re.search(rb"_(authToken|auth|password)\s*=\s*[^$\s]", file.read(65536)))


def _tidy(path: str) -> str:
    return re.sub("^//", "/", os.path.normpath(path).replace(os.sep, "/"))


def _real(path: str) -> str:
    return _tidy(os.path.realpath(path) if is_known(path[:1]) else path)


def _fits(pattern: str, name: str) -> bool:
    """As in a shell, no wildcard stands for a leading dot."""
    return pattern == name or ((name[:1] != "." or pattern[:1] == ".") and fnmatchcase(name, pattern))


def _overlap(place: str, target: str) -> bool:
    return all(map(_fits, place.rstrip("/").split("/"), target.rstrip("/").split("/"), strict=False))


def _covers(place: str, target: str) -> bool:
    """Whether a place is the target, or a folder above it."""
    return place.rstrip("/").count("/") <= target.rstrip("/").count("/") and _overlap(place, target)


def _is_under(place: str, target: str) -> bool:
    return place.count("/") >= target.rstrip("/").count("/") and _overlap(place, target)
