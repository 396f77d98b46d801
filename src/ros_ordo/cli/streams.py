"""Standard output and error, as UTF-8 with line feeds whatever the console's code page."""

import re
import sys
from collections.abc import Iterable
from contextlib import suppress

from ros_ordo.errors import reporting_io

_CREDENTIALS = r"(?:(?<=postgresql://)|(?<=postgres://))(?!USER:)[^\s:]*:\S*(?=@)|(?<=password=)[^\s&]+"


def show(data: bytes) -> None:
    with reporting_io("write the output"):
        if sys.stdout:
            while data:  # Under `python -u` the stream is raw, and may take only a part.
                data = data[sys.stdout.buffer.write(data) :]
            sys.stdout.buffer.flush()


def show_json(document: bytes) -> None:
    from ros_ordo.records.codec import without_c1_controls

    show(without_c1_controls(document))


def show_result(as_json: bool, document: object, lines: Iterable[str]) -> None:
    from ros_ordo.records.codec import encode

    if as_json:
        show_json(encode(document))
    else:
        show("".join(f"{line}\n" for line in lines).encode())


def report(message: str) -> None:
    # An argument that is out of place gets repeated, by click too, and it may be a database's URL.
    message = re.sub(_CREDENTIALS, "...", message)
    # With stderr gone there is nowhere left to say so, and the exit code must still be the right one.
    with suppress(OSError):
        if sys.stderr:
            sys.stderr.buffer.write(f"{message}\n".encode(errors="backslashreplace"))
            sys.stderr.buffer.flush()
