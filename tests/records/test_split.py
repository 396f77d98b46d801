import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ros_ordo import InvalidInput
from ros_ordo.records import split as splitting
from ros_ordo.records.codec import MAX_RECORD_BYTES
from tests.support import strategies


def members(data, chunk_size=1 << 20):
    chunks = (data[start : start + chunk_size] for start in range(4, len(data), chunk_size))
    return [tuple(member) for member in splitting.split(data[:4], chunks)]


@given(
    documents=st.lists(
        st.dictionaries(st.text('{}[]",\\\né😀', max_size=5), strategies.json_values), min_size=2, max_size=4
    ),
    layout=st.sampled_from(
        [("", "\n", "\n"), ("", "", ""), ("\n", "\r\n\r\n", " "), ("[", ",\n", "]"), ("[", "]\n[", "]")]
    ),
    indent=st.sampled_from([None, 0, 2]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    size=st.integers(1, 40),
)
def test_each_member_is_its_own_text_wherever_the_chunks_end(documents, layout, indent, encoding, size):
    texts = [json.dumps(document, indent=indent, ensure_ascii=False) for document in documents]
    before, between, after = layout
    lines = [
        (before + "".join(text + between for text in texts[:n])).count("\n") + 1 for n in range(len(texts))
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "_FIRST_WINDOW", size)
        found = members((before + between.join(texts) + after).encode(encoding), size)
    assert found == [(text.encode(), line) for text, line in zip(texts, lines, strict=True)]


@pytest.mark.parametrize(
    "data", [b"", b" \n", b'\xef\xbb\xbf{"a": 1}\r\n', b'{\n "a": 1,\n "b" 2\n}', b"null"]
)
def test_an_input_that_is_one_document_is_handed_over_whole(data):
    assert list(splitting.split(data, iter(()))) == [(data, None)]


@pytest.mark.parametrize("margin", [b"", b"  "])
def test_a_broken_line_costs_only_itself(margin):
    lines = [
        b'{"a": [1,',
        b"null",
        b"[INFO] done",
        b'{"a": 1}',
        b'{"a": "\xe9"}',
        b'{"a": "cut',
        b'\xef\xbb\xbf{"a": 2}',
    ]
    expected = [(line.removeprefix(b"\xef\xbb\xbf"), number) for number, line in enumerate(lines, 1)]
    assert members(b"\n".join(margin + line for line in lines)) == expected


def test_a_broken_indented_document_costs_only_itself():
    broken = b'{\n  "a": [\n    {\n      "b": oops\n    }\n  ]\n}'
    found = members(b"{}\n" + broken + b'\n{\n  "a": 2\n}\noops\n[{}]')
    assert found == [(b"{}", 1), (broken, 2), (b'{\n  "a": 2\n}', 9), (b"oops", 12), (b"{}", 13)]


def test_a_record_past_the_limit_is_not_held_whole_and_the_next_is_found():
    largest = b'{"a":"' + b"x" * (MAX_RECORD_BYTES - 8) + b'"}'
    found = members(b"\n".join([largest, largest.replace(b"x", b"xxx"), b"{}"]))
    assert [(len(raw), line) for raw, line in found] == [
        (MAX_RECORD_BYTES, 1),
        (MAX_RECORD_BYTES + 1, 2),
        (2, 3),
    ]


@pytest.mark.parametrize(
    ("data", "reason", "line"),
    [
        (b"[{},\n{}", "cut off", 2),
        (b"[{},\n", "cut off", 2),
        (b"[{},\n]", "ends in a comma", 2),
        (b"[{}\n{}]", "comma is missing", 2),
        (b"[{},\n{'a': 1},\n{}]", "(?s)line 2.*double quotes.*rest of this input", 2),
        (b'[{},\n{"a": 1 "b": 2}' + b", {}" * MAX_RECORD_BYTES + b"]", "expected `,`", 2),
        ("{}\n{}".encode("utf-16")[:-1], "UTF-16", 2),
    ],
    ids=range(7),
)
def test_input_that_cannot_be_read_to_its_end_says_so(data, reason, line):
    with pytest.raises(InvalidInput, match=reason) as caught:
        members(data)
    assert caught.value.line == line
