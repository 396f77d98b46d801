"""Spreads a long job over the machine's cores, where a library can do that without surprising its caller."""

import gc
import os
import sys
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import chain, islice

FROM_TASKS = 6
_MOST_WORKERS = 8
_NAMES_IN_A_TASK = 2_000


def in_tasks(names: list[str]) -> list[list[str]]:
    return [names[at : at + _NAMES_IN_A_TASK] for at in range(0, len(names), _NAMES_IN_A_TASK)]


def batched[Task](
    items: Iterable[Task], size_of: Callable[[Task], int], most_items: int, most_bytes: int
) -> Iterator[list[Task]]:
    batch: list[Task] = []
    size = 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == most_items or size >= most_bytes:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def on_every_core[Task, Result](work: Callable[[Task], Result], tasks: Iterable[Task]) -> Generator[Result]:
    """Results come in order, and only a few tasks are taken ahead of them."""
    tasks = iter(tasks)
    first = list(islice(tasks, FROM_TASKS))
    if len(first) < FROM_TASKS or (workers := _workers()) == 1:
        yield from map(work, chain(first, tasks))
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("fork"), _follow_parent)
    try:
        waiting = [pool.submit(work, task) for task in first]
        for task in tasks:
            waiting.append(pool.submit(work, task))
            if len(waiting) > 2 * workers:
                yield waiting.pop(0).result()
        while waiting:
            yield waiting.pop(0).result()
    finally:
        pool.shutdown(cancel_futures=True)


def _workers() -> int:
    import multiprocessing
    import threading

    # Forking is safe only with no other thread, and spawning would run the caller's script again.
    if sys.platform == "linux" and threading.active_count() == 1:
        is_allowed = not multiprocessing.current_process().daemon
        return min(len(os.sched_getaffinity(0)), _MOST_WORKERS) if is_allowed else 1
    return 1


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it: a worker of a killed parent would wait for ever."""
    import multiprocessing
    import signal
    import threading

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    if sys.platform == "linux":
        os.nice(5)  # The parent, and a database on this machine, each do what cannot be shared out.
    gc.disable()  # It would only touch, and so copy, the pages shared with the parent.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
