"""Which paths an agent may not change or remove."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from ros_ordo.guard.paths import covers, is_under, real, tidy
from ros_ordo.guard.shell.marks import is_known

_LEDGER = (".ros/ordo",)
_OWN_RULES = (
    *(".ros/tasks", ".ros/tasks.yaml", ".ros/flow.yaml", ".ros/workflows", ".ros/canonical"),
    *(".ros/guard.yaml", ".ros/local/guard", ".git/ros"),
    *(".claude/settings.json", ".claude/settings.local.json", ".gemini/settings.json"),
    *(".codex/hooks.json", ".codex/config.toml"),
)
_SYSTEM = (
    r"/dev/(sd|hd|vd|xvd|nvme|mmcblk|r?disk|mapper/|md\d|mem$)|/etc/(passwd|group|fstab)$|/boot/|/proc/sysrq"
)
_TEMPORARY = ("/tmp", "/var/tmp", "/dev/shm", "/var/folders")


class Places:
    def __init__(self, root: str, own_files: Sequence[str]) -> None:
        self.root, self.home = tidy(root), real(os.path.expanduser("~"))
        self._own_files = list(map(tidy, own_files))

    def protector(self, path: str, with_contents: bool) -> str | None:
        """The rule that keeps an agent from changing a path."""
        for place in {tidy(path), real(path)}:
            if any(
                is_under(place, each) or (with_contents and covers(place, each)) for each in self._own_files
            ):
                return "own-rules"
            if self._is_scratch(place) and not is_under(place, self.root):
                continue
            for rule, names in (("ledger", _LEDGER), ("own-rules", _OWN_RULES)):
                for name in names:
                    if f"/{name}/" in f"{place.lower()}/" or self._reaches(place, name, with_contents):
                        return rule
        return None

    def is_scratch_work(self, folder: str) -> bool:
        place = real(folder)
        return self._is_scratch(place) and not is_under(place, self.root) and not self._starts_inside(folder)

    def is_system(self, path: str) -> bool:
        return bool(re.match(_SYSTEM, tidy(path)))

    def loss_by_removing(self, path: str) -> str | None:
        """What a recursive removal would take that is not the agent's to take."""
        # Without a slash at its end, a link is removed and not followed.
        folder, name = os.path.split(path)
        place = real(path) if name in ("", ".", "..") else f"{real(folder).rstrip('/')}/{name}"
        place = re.sub(r"(/\*+|/\*\.\*)+$", "", place) or "/"
        for target, called in ((self.home, "the home folder"), (self.root, "the repository")):
            if covers(place, target):
                return called
        history, anywhere = f"{self.root}/.git", place.replace("/**/", "/")
        if covers(anywhere, history) or re.match(rf"{re.escape(history)}/(objects|refs|logs)(/|$)", place):
            return "the repository's history"
        is_inside = place.startswith(f"{self.root}/") and not covers(self.root, self.home)
        return (
            None
            if is_inside or (self._is_scratch(place) and not self._starts_inside(path))
            else "what is outside the project"
        )

    def is_unknown_whole(self, path: str) -> bool:
        """Whether the unknown part of a path could make it the repository, or anything at all."""
        known = re.split("[\ue000-\ue002]", path)[0]
        return not is_known(path) and (not known or (known.endswith("/") and real(known) == self.root))

    def in_project(self, path: str) -> str | None:
        place = real(path)
        return place.removeprefix(f"{self.root}/") if f"{place}/".startswith(f"{self.root}/") else None

    def _reaches(self, place: str, name: str, with_contents: bool) -> bool:
        target = f"{self.root}/{name}"
        if "/**/" in place:
            start, _, pattern = place.partition("/**/")
            inside = ("0.json", *name.split("/")) if os.path.isdir(target) else name.split("/")
            return (
                os.path.exists(target)
                and covers(start, target)
                and any(fnmatchcase(each, pattern) for each in inside)
            )
        is_above = (
            with_contents
            and covers(place, target)
            and (os.path.exists(target) or place == os.path.dirname(target) != f"{self.root}/.git")
        )
        return is_above or is_under(place, target) or f"{place}/ordo" == target

    def _starts_inside(self, path: str) -> bool:
        """What `..` reaches from the project is a neighbour, even in a temporary folder."""
        return is_under(tidy(path.partition("/..")[0]), self.root)

    def _is_scratch(self, place: str) -> bool:
        folders = {
            real(each) for each in (*_TEMPORARY, *filter(None, map(os.environ.get, ("TMPDIR", "TEMP"))))
        }
        inside = [each for each in folders if place.startswith(f"{each}/")]
        # A home folder can itself lie in a temporary one.
        return bool(inside) and not (is_under(place, self.home) and len(self.home) > max(map(len, inside)))
