"""Every failure that the package reports. Each `code` is stable and leads the command's message."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

REPEAT_IS_SAFE = "Remove the cause and run the same command again; a repeat is safe."


class RosError(Exception):
    """The root of all errors. `file` and `line` locate the input at fault, where there is one."""

    code = "error"
    file: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        return located(self.file, self.line, super().__str__())


class UsageError(RosError):
    """An argument is missing, blank or of the wrong form."""

    code = "usage"


class InvalidInput(RosError):
    """The bytes are not a JSON object."""

    code = "invalid-input"


class LimitExceeded(RosError):
    """A record is too large or nested too deeply."""

    code = "limit-exceeded"


class WrongKind(RosError):
    """`schema` is absent, unknown, or that of another command."""

    code = "wrong-kind"


class UnsupportedVersion(RosError):
    """`schemaVersion` is not the one that this release reads."""

    code = "unsupported-version"


class InvalidRecord(RosError):
    """Members break the record's shape or rules. `faults` maps each member's path to its fault."""

    code = "invalid-record"

    def __init__(self, message: str, faults: Mapping[str, str] | None = None) -> None:
        super().__init__(message)
        self.faults = dict(faults or {})


class Conflict(RosError):
    """The identity already has other facts. `members` holds the paths that differ."""

    code = "conflict"

    def __init__(self, message: str, identity: str = "", members: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.identity = identity
        self.members = members


class UnknownReference(RosError):
    """A resolution, handoff or file is named that is not there."""

    code = "unknown-reference"


class InvalidAuthority(RosError):
    """The declared current and superseded resolutions contradict each other."""

    code = "invalid-authority"


class DamagedLedger(RosError):
    """A stored file cannot be trusted. `path` names it."""

    code = "damaged-ledger"

    def __init__(self, message: str, path: str = "") -> None:
        super().__init__(message)
        self.path = path


class HistoryUnavailable(RosError):
    """Git cannot supply the history that a check needs."""

    code = "history-unavailable"


class BatchRefused(RosError):
    """Records of a batch were refused. `refusals` holds their errors in order, and `code` is the first's."""

    def __init__(
        self, message: str, refusals: Sequence[RosError] = (), stored: int = 0, already_present: int = 0
    ) -> None:
        super().__init__(message)
        self.refusals = tuple(refusals)
        self.stored = stored
        self.already_present = already_present
        if refusals:
            self.code = refusals[0].code


class StorageError(RosError):
    """The operating system refused a read or a write. `__cause__` is its error."""

    code = "io-error"


class DatabaseError(StorageError):
    """The database cannot be reached, or refused a request."""

    code = "database-error"


def located(file: str | None, line: int | None, message: str) -> str:
    if file is None:
        return message
    return f"{file}: {message}" if line is None else f"{file}:{line}: {message}"


@contextmanager
def reporting_io(doing: str) -> Iterator[None]:
    """Turn the system's errors into `StorageError`, so that callers catch one root."""
    try:
        yield
    except OSError as error:
        path = error.filename2 or error.filename
        cause = f"{error.strerror}: {path}" if isinstance(path, str) else error.strerror or str(error)
        raise StorageError(f"cannot {doing}: {cause}\n{REPEAT_IS_SAFE}") from error
