"""Where the copies of one ledger are, when parallel agents each have a git worktree."""

import os
from typing import NamedTuple

from ros_ordo.git.history import Repository
from ros_ordo.roots import repository_of


class Family(NamedTuple):
    # A folder that all of them share, and that git does not track.
    shared: str
    # The root's place inside each worktree.
    inside: str
    other_roots: list[str]


def family_of(root: str) -> Family:
    top = repository_of(root)
    if top is None:
        return Family(os.path.join(root, ".ros"), ".", [])
    inside, common = os.path.relpath(root, top), os.path.join(top, ".git")
    tops = []
    # Otherwise this is the only worktree, which takes no git to know.
    if os.path.isfile(common) or os.path.isdir(os.path.join(common, "worktrees")):
        repository = Repository(top)
        common, tops = repository.common_folder(), repository.worktrees()
    roots = (os.path.realpath(os.path.join(other, inside)) for other in tops)
    return Family(os.path.join(common, "ros"), inside, [r for r in roots if r != root and os.path.isdir(r)])
