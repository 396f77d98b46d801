import json

import pytest

from ros_ordo import InvalidInput, LimitExceeded
from ros_ordo.records.codec import MAX_RECORD_BYTES, decode, decode_stored, encode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_each_encoding_gives_the_same_text(encoding):
    assert decode('{"choice":\r\n"é😀"}'.encode(encoding)) == {"choice": "é😀"}


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b'{"a": "\xe9"}', "byte 7 .* UTF-8"),
        (b'\xef\xbb\xbf{"a": "\xe9"}', "byte 10 .* UTF-8"),
        (b"\xff\xfe{\x00}", "UTF-16"),
        (b'{"a": {"b": 1,\n "b": 1}}', 'duplicate member "b" at line 2'),
        (b'{"a": 1,}', "Remove the comma"),
        (b'{"a": 1 // one\n}', "no comments"),
        (b"{'a': 1}", "double quotes"),
        (b'{"a": True}', "true, false and null"),
        (b'{"a": -Infinity}', "NaN and Infinity"),
        (b'{"a": "C:\\work"}', "backslash"),
        (b'{"a": "two\nlines"}', "line break"),
        (b'{"a": "\\ud83d"}', "surrogate"),
        (b'```json\n{"a": 1}\n```', "code fence"),
        (b'{"a":\xc2\xa01}', "invisible"),
        (b'{\n<<<<<<< ours\n"a": 1}', "conflict markers"),
        (b'{"a": [1', "cut off"),
        (b"null", "must be a JSON object"),
    ],
)
def test_a_refusal_names_its_cause(raw, cause):
    with pytest.raises(InvalidInput, match=cause):
        decode(raw)


def nested(levels):
    return b'{"a":' + b"[" * (levels - 1) + b"]" * (levels - 1) + b"}"


@pytest.mark.parametrize("read", [decode, decode_stored])
def test_the_depth_limit_is_exact(read):
    assert read(nested(64))
    assert read(json.dumps({"brackets in text": "[" * 100, "wide": [[]] * 100}).encode())
    for levels in (65, 300, 100_000):
        with pytest.raises(LimitExceeded, match="64 levels"):
            read(nested(levels))


def test_the_size_limit_is_exact():
    largest = b'{"a":"' + b"x" * (MAX_RECORD_BYTES - 8) + b'"}'
    assert len(decode(largest)["a"]) == 8 * 1024 * 1024 - 8
    with pytest.raises(LimitExceeded, match="8 MiB"):
        decode(largest + b" ")


def test_stored_oddities_read_and_their_numbers_stay_exact():
    stored = rb'{"a": 1, "a": [1e999, 123456789012345678901234567890, "\ud83d", "\ud83d\ude00", "\\ud83d"]}'
    assert b"".join(encode(decode_stored(stored)).split()).decode() == (
        '{"a":[1E+999,123456789012345678901234567890,"\ufffd","😀","\\\\ud83d"]}'
    )
