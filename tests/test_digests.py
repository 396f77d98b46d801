from hypothesis import given
from hypothesis import strategies as st

from ros_ordo.digests import digest, digest_of_chunks


def test_the_digest_is_blake3():
    assert digest(b"") == "blake3:af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"


def test_line_ends_count_only_in_binary_content():
    assert digest(b"a\r\nb\n") == digest(b"a\nb\n") != digest(b"a\rb\n")
    assert digest(b"\0\r\n") != digest(b"\0\n")


@given(st.sampled_from([b"text", b"\0"]), st.lists(st.text("a\r\n", min_size=1, max_size=3).map(str.encode)))
def test_chunks_give_the_same_digest_wherever_they_end(first, rest):
    assert digest_of_chunks([first, *rest]) == digest(b"".join([first, *rest]))
