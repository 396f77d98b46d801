"""The few things that capture fills in: ids, times, fingerprints, and a word for what was not said."""

import hashlib
import os
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

# For a member that a record requires and the caller did not give.
UNSPECIFIED = "unspecified"

_SMALLEST_STEP = timedelta(microseconds=1)


def new_id(prefix: str) -> str:
    return f"{prefix}-{os.urandom(12).hex()}"


def now(after: Iterable[str] = ()) -> str:
    """The time in its normalized spelling. It follows `after` even if a clock is wrong, so order is kept."""
    moments = [datetime.now(UTC), *(datetime.fromisoformat(time) + _SMALLEST_STEP for time in after)]
    return f"{max(moments).astimezone(UTC).isoformat(timespec='microseconds')[:26]}0+00:00"


def file_digest(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def fingerprint(parts: Iterable[str]) -> str:
    """One digest of some texts, in whatever order they come."""
    return "sha256:" + hashlib.sha256(os.fsencode("\0".join(sorted(parts)))).hexdigest()
