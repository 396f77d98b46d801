"""Digests of content: BLAKE3, blind to the line-end conversion that git does."""

import re
from collections.abc import Iterable

from blake3 import blake3

PREFIX = "blake3:"
# As for git, a NUL this early marks content as binary. UTF-16 JSON always has one.
_SNIFFED_BYTES = 8000
_CHUNK_BYTES = 1024 * 1024


def digest(data: bytes) -> str:
    if b"\r" in data and not _is_binary(data):
        data = data.replace(b"\r\n", b"\n")
    return PREFIX + blake3(data).hexdigest()


def digest_of_chunks(chunks: Iterable[bytes]) -> str:
    """The same digest, of content that need not fit in memory. The first chunk must be large, or all."""
    hasher, is_binary, held_back = blake3(), None, b""
    for chunk in chunks:
        if is_binary is None:
            is_binary = _is_binary(chunk)
        if is_binary:
            hasher.update(chunk)
        else:
            text, held_back = held_back + chunk, b"\r" * chunk.endswith(b"\r")
            hasher.update(text.removesuffix(held_back).replace(b"\r\n", b"\n"))
    return PREFIX + hasher.update(held_back).hexdigest()


def digest_of_file(path: str) -> str:
    with open(path, "rb") as file:
        return digest_of_chunks(iter(lambda: file.read(_CHUNK_BYTES), b""))


def is_digest(text: str) -> bool:
    return bool(re.fullmatch(PREFIX + "[0-9a-f]{64}", text))


def name_of(content_digest: str) -> str:
    """The file name of a document that is named by its content."""
    return f"{content_digest.removeprefix(PREFIX)}.json"


def digest_named(name: str) -> str:
    return PREFIX + name.removesuffix(".json")


def _is_binary(data: bytes) -> bool:
    return b"\0" in data[:_SNIFFED_BYTES]
