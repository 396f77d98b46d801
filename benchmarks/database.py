"""The rows of the benchmark on PostgreSQL, where a ledger has neither an index to warm nor git."""

import os
from collections.abc import Iterator
from functools import partial

from benchmarks import capturing
from benchmarks.timing import Figure, Operation, measure
from benchmarks.work import INTERFACES, Workload

CURRENT = "`current`"
# Past this, the second interface uses the ledger of the first, and what reads every record is timed once.
_MOST_REPEATED = 100_000


class DatabaseWorkload(Workload):
    """`ROS_STORE` names the server."""

    _is_built = False

    def rows(self, interface: str) -> Iterator[tuple[str, Figure]]:
        run, is_thorough = INTERFACES[interface], self._size <= _MOST_REPEATED or not self._is_built
        if is_thorough:
            yield from self._batches(run)
            self._is_built = True
        current = self._operation("current", resolution_id=self._records.identity("res", 0))
        yield CURRENT, measure(partial(run, current), self._runs)
        yield from self._writes(run)
        yield from capturing.effects(self._root, run, self._runs, "", with_block=False)
        for label, operation in self._queries().items():
            is_quick = "contract" in label or label == "`show`"
            if is_quick or (is_thorough and "Markdown" not in label):
                yield label, measure(partial(run, operation), self._runs if is_quick else self._slow_runs)
        if self._size <= _MOST_REPEATED:
            name = f"copy-{os.urandom(4).hex()}"
            copy = Operation(self._root, ["copy", "--to-ledger", name], "copy_to", {"target": {"name": name}})
            for label, operation in (
                ("`verify`", self._operation("verify")),
                ("`export`, JSON Lines", self._operation("export", output=str(self._folder / "output"))),
                ("`copy` to another ledger", copy),
            ):
                yield label, measure(partial(run, operation), 1)

    def _begin_ledger(self) -> None:
        self._root = self._folder
        os.environ["ROS_LEDGER"] = f"bench-{os.urandom(4).hex()}"

    def _warm_page_cache(self) -> None:
        pass
