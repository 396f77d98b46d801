"""A progress bar for a person who is watching."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any

import click

from ros_ordo.ledger.receipts import Progress


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    if not (sys.stderr and sys.stderr.isatty()):
        yield None
        return
    bars: dict[str, Any] = {}

    def advance(stage: str, done: int, total: int | None) -> None:
        if stage not in bars:
            shown.close()
            bar = click.progressbar(count(), total, f"{stage:9}", show_pos=True, file=sys.stderr)
            bars[stage] = shown.enter_context(bar)
        bars[stage].update(done - bars[stage].pos)

    with ExitStack() as shown:
        yield advance
