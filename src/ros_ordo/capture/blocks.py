"""What the context managers share: both work in plain code and in asyncio."""

import logging
from abc import ABC, abstractmethod
from types import TracebackType
from typing import Self

log = logging.getLogger("ros_ordo.capture")


class Block(ABC):
    """In asyncio both ends run on a thread, and each finishes even if the task is cancelled meanwhile."""

    @abstractmethod
    def _begin(self) -> None: ...

    @abstractmethod
    def _end(self, error: BaseException | None) -> None: ...

    @abstractmethod
    def _withdraw(self) -> None:
        """End a recording whose body never ran."""

    def __enter__(self) -> Self:
        self._begin()
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self._end(error)

    async def __aenter__(self) -> Self:
        from ros_ordo.capture.threads import to_completion

        if cancellation := await to_completion(self._begin):
            await to_completion(self._withdraw)
            raise cancellation
        return self

    async def __aexit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        from ros_ordo.capture.threads import to_completion

        if cancellation := await to_completion(lambda: self._end(error)):
            raise cancellation
