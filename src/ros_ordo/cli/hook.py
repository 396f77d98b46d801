"""`ros guard hook AGENT`, which runs before every tool call and so does without click."""

import sys


def answer(agent: str) -> int:
    from ros_ordo.guard.hook import MOST_BYTES, respond

    response = respond(agent, sys.stdin.buffer.read(MOST_BYTES) if sys.stdin else b"")
    for stream, text in ((sys.stdout, response.stdout), (sys.stderr, response.stderr)):
        if text:
            stream.buffer.write(text.encode(errors="backslashreplace"))
            stream.buffer.flush()
    return response.code
