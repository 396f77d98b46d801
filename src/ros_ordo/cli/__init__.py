"""The `ros` command. It parses arguments, makes one call and prints."""

import gc
import os
import sys
from importlib.machinery import PathFinder

_VALIDATOR = "pydantic_core._pydantic_core"


def main() -> None:
    # Output is flushed and files are closed by now, and taking the interpreter apart costs a twentieth more.
    os._exit(execute())


def execute() -> int:
    # Start-up is most of a command's time, and the collector finds nothing to free in it.
    gc.disable()
    try:
        _load_validator_alone()
        from ros_ordo.cli.app import run

        return run()
    except KeyboardInterrupt:
        return 130


def _load_validator_alone() -> None:
    """Load pydantic's compiled validator without its package, whose type hints take a fifth of a command."""
    package = PathFinder.find_spec("pydantic_core")
    spec = package and PathFinder.find_spec(_VALIDATOR, package.submodule_search_locations)
    if spec and spec.loader and _VALIDATOR not in sys.modules and (module := spec.loader.create_module(spec)):
        spec.loader.exec_module(module)
        sys.modules[_VALIDATOR] = module
