"""Identities are opaque text. These are the only two things that the ledger does with one."""

from hashlib import sha256
from typing import NewType

NAME_PATTERN = r"[0-9a-f]{64}\.json"

FileName = NewType("FileName", str)


def file_name(identity: str) -> FileName:
    return FileName(f"{sha256(identity.encode()).hexdigest()}.json")


def sort_key(identity: str) -> bytes:
    """Order by UTF-16 code unit, as the original does; Python's own order differs past U+FFFF."""
    return identity.encode("utf-16-be")
