"""Which files and variables hold credentials, by their names."""

import os
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice

from ros_ordo.guard.paths import matches, real, tidy
from ros_ordo.guard.shell.marks import SECRET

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
_MOST_MATCHES = 200
_SECRET_NAME = (
    r"(?:^|_)(?:\w*(?:SECRET|PASSWORD|PASSWD)S?|TOKEN|PASS|PASSPHRASE|CREDENTIALS?|APIKEY|PAT|DSN)(?:_|$)"
    r"|_KEY(?:_BASE)?$|_PWD$|ACCESS_KEY|(?:DATABASE|DB|REDIS|MONGO(?:DB)?|POSTGRES)_UR[IL]|^ROS_STORE$"
)
_HARMLESS_NAME = (
    r"_(?:FILE|PATH|DIR|NAME|COUNT|LIMIT|LENGTH|TTL|ARN)$|PUBLIC|(?:CACHE|SORT|PRIMARY)_KEY|^ROS_TOKEN"
)


class Credentials:
    def __init__(self, root: str, also: Sequence[str], but: Sequence[str]) -> None:
        self.root, self._also, self._but = tidy(root), also, but

    def are_in(self, path: str, is_write: bool = False) -> bool:
        return path == SECRET or any(self.is_credential(each, is_write) for each in self._meanings(path))

    def _meanings(self, path: str) -> Iterator[str]:
        yield from {tidy(path), real(path)}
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

    def is_credential(self, place: str, is_write: bool = False) -> bool:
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


def is_secret_name(name: str) -> bool:
    return name.isupper() and bool(re.search(_SECRET_NAME, name)) and not re.search(_HARMLESS_NAME, name)


def is_template(path: str) -> bool:
    return bool(re.search(_TEMPLATE, path.lower()))


def _holds_token(place: str) -> bool:
    if not os.path.isfile(place):
        return False
    with open(place, "rb") as file:
        return bool(re.search(rb"_(authToken|auth|password)\s*=\s*[^$\s]", file.read(65536)))
