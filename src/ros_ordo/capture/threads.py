"""Runs blocking work from asyncio, where a cancellation must not abandon it halfway."""

import asyncio
from collections.abc import Callable
from contextvars import copy_context


async def to_completion(work: Callable[[], None]) -> asyncio.CancelledError | None:
    """Return a cancellation that came meanwhile, for the caller to raise. It outranks any error."""
    running = asyncio.get_running_loop().run_in_executor(None, copy_context().run, work)
    cancellation = None
    while not running.done():
        try:
            await asyncio.wait([running])
        except asyncio.CancelledError as error:
            cancellation = error
    if failure := running.exception():
        raise cancellation or failure
    return cancellation
