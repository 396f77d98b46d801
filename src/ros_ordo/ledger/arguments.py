"""Where a caller may have output written, and how much of it."""

import os

from ros_ordo.errors import UsageError
from ros_ordo.quoting import inert
from ros_ordo.store.layout import Layout

# Of a brief, in characters. The least holds its heading and the count of what was cut.
DEFAULT_BUDGET = 8000
LEAST_BUDGET = 200


def check_output(path: str, layout: Layout, watched: list[str]) -> None:
    """Refuse an output that would overwrite a record, or a file on which the handoff is to rest."""
    if not os.path.basename(path).strip() or os.path.isdir(path):
        raise UsageError(f"the output '{inert(path)}' is blank or a folder. Give the name of a file.")
    if path.startswith(("postgresql:", "postgres:")):
        raise UsageError("the output is a file. To fill a database, use `ros ordo copy`.")
    target = _real(path)
    if f"{target}{os.sep}".startswith(f"{_real(layout.ledger)}{os.sep}"):
        raise UsageError(f"the output {inert(path)} is inside the ledger. Choose a place outside .ros/ordo.")
    if any("\0" not in name and target == _real(os.path.join(layout.root, name)) for name in watched):
        raise UsageError(f"the output {inert(path)} is a file that the handoff rests on. Choose another.")


def _real(path: str) -> str:
    return os.path.normcase(os.path.realpath(path))
