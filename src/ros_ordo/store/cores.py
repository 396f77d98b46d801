"""Spreads a long job over the machine's cores, where a library can do that without surprising its caller."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

FROM_TASKS = 6
_MOST_WORKERS = 8
_NAMES_IN_A_TASK = 2_000


def in_tasks(names: list[str]) -> list[list[str]]:
    return [names[at : at + _NAMES_IN_A_TASK] for at in range(0, len(names), _NAMES_IN_A_TASK)]


def on_every_core(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    # Forking is safe only with no other thread, and spawning would run the caller's script again.
    if sys.platform == "linux" and len(tasks) >= FROM_TASKS and threading.active_count() == 1:
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        workers = min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
        if workers > 1 and not multiprocessing.current_process().daemon:
            pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _follow_parent)
            try:
                yield from pool.map(work, tasks)
            finally:
                pool.shutdown(cancel_futures=True)
            return
    yield from map(work, tasks)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it: a worker of a killed parent would wait for ever."""
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
