"""Commits, and the files that they hold."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from ros_ordo.git.running import ask, failure


class Blob(NamedTuple):
    object_id: str
    content: bytes


class Repository:
    """The repository that holds `folder`. Paths are relative to that folder and use `/`."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._commits: dict[str, str | None] = {}

    def commit(self, revision: str) -> str | None:
        """The id of the commit that a revision names, if this clone has it."""
        if revision not in self._commits:
            self._commits[revision] = None if "\0" in revision else self._find_commit(revision)
        return self._commits[revision]

    def _find_commit(self, revision: str) -> str | None:
        found = self._run(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}", allow=1
        )
        # `^REV` parses too, as an exclusion.
        return commit if (commit := found.decode().strip()).isalnum() else None

    def common_folder(self) -> str:
        """The git folder that all worktrees share."""
        path = os.fsdecode(self._run("rev-parse", "--git-common-dir")).removesuffix("\n")
        return os.path.realpath(os.path.join(self._folder, path))

    def worktrees(self) -> list[str]:
        lines = os.fsdecode(self._run("worktree", "list", "--porcelain")).split("\n")
        return [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]

    def is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == b"true"

    def merge_bases(self, first: str, second: str) -> list[str]:
        return self._run("merge-base", "--all", first, second, allow=1).decode().split()

    def has_root_commit(self, tips: Sequence[str], since: Sequence[str]) -> bool:
        """Whether the history between commits has one with no parent, as at a shallow clone's edge."""
        return bool(self._run("rev-list", "--max-parents=0", *tips, "--not", *since, "--"))

    def commits_since(self, commit: str) -> int:
        return int(self._run("rev-list", "--count", "HEAD", "--not", commit, "--"))

    def files(self, commit: str, *folders: str) -> dict[str, str]:
        """The path and object id of each file under some folders at a commit."""
        listing = os.fsdecode(self._run("ls-tree", "-r", "-z", commit, "--", *folders))
        # Each entry is a mode, a type and an id, then a tab and the path.
        entries = (entry.partition("\t") for entry in listing.split("\0")[:-1])
        return {path: header.rpartition(" ")[2] for header, _, path in entries}

    def blobs(self, names: Sequence[str]) -> list[Blob | None]:
        """Read objects named by id or as `COMMIT:./PATH`. What is no file inside the repository is None."""
        if not names:
            return []
        # A name that would not stay on its line is asked for as the empty name, which is missing.
        lines = b"".join(os.fsencode(name if name.isprintable() else "") + b"\n" for name in names)
        output, at = self._run("cat-file", "--batch", "--follow-symlinks", stdin=lines), 0
        blobs: list[Blob | None] = []
        for _ in names:
            header = output[at : output.index(b"\n", at)]
            at += len(header) + 1
            *words, size = header.split(b" ")
            content = output[at : at + int(size)] if size.isdigit() else None
            at += 0 if content is None else len(content) + 1
            blobs.append(
                Blob(words[0].decode(), content) if content is not None and words[-1] == b"blob" else None
            )
        return blobs

    def as_added(self, path: str) -> bytes | None:
        """A file as it was when a commit that leads to HEAD last added it."""
        arguments = ("-1", "--full-history", "--no-renames", "--diff-filter=A", "--no-show-signature")
        commit = (
            self._run("log", *arguments, "--no-patch", "--format=%H", "HEAD", "--", path).decode().strip()
        )
        (blob,) = self.blobs([f"{commit}:./{path}"]) if commit else [None]
        return blob and blob.content

    def conflicts(self, folder: str) -> dict[str, dict[str, str]]:
        """Each unmerged path under a folder, with the object ids that `ours` and `theirs` have for it."""
        sides: dict[str, dict[str, str]] = {}
        for entry in os.fsdecode(self._run("ls-files", "--unmerged", "-z", "--", folder)).split("\0")[:-1]:
            header, _, path = entry.partition("\t")
            _, object_id, stage = header.split()
            sides.setdefault(path, {})[{"1": "base", "2": "ours", "3": "theirs"}[stage]] = object_id
        return sides

    def stage(self, paths: Sequence[str]) -> None:
        """Put files into the index as they are, or take them out if they are gone. It ends their conflict."""
        listed = b"".join(os.fsencode(path) + b"\0" for path in paths)
        self._run("update-index", "--add", "--remove", "-z", "--stdin", stdin=listed)

    def object_id_of(self, path: str) -> str:
        """The id that a working file would get, after filters such as LFS."""
        return self._run("hash-object", "--", path).decode().strip()

    def _run(self, *arguments: str, stdin: bytes = b"", allow: int = 0) -> bytes:
        answer = ask(self._folder, arguments, stdin)
        # With --quiet, git also dies in silence for some revisions that it cannot find.
        if answer.code not in (0, allow) and (answer.complaint or not allow or answer.code < 0):
            raise failure(self._folder, arguments[0], answer)
        return answer.output
