"""The `ros` command. It parses arguments, makes one call and prints."""

import gc
import os
import sys

from ros_ordo.lazy import compiled_alone


def main() -> None:
    # Output is flushed and files are closed by now, and taking the interpreter apart costs a twentieth more.
    os._exit(execute())


def execute() -> int:
    # Start-up is most of a command's time, and the collector finds nothing to free in it.
    gc.disable()
    try:
        # The type hints of the package around pydantic's validator take a fifth of a command.
        compiled_alone("pydantic_core._pydantic_core")
        match sys.argv[1:]:
            case ["guard", "hook", agent] if not agent.startswith("-"):
                from ros_ordo.cli.hook import answer

                return answer(agent)
        from ros_ordo.cli.app import run

        return run()
    except KeyboardInterrupt:
        return 130
