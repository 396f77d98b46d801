"""Loads no more of a package than is used."""

import sys
from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from importlib.machinery import PathFinder
from types import ModuleType


def attributes(
    package: str, homes: Mapping[str, Sequence[str]]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """A package's `__getattr__` and `__dir__`. `homes` maps each of its modules to the names from there."""
    home_of = {name: module for module, names in homes.items() for name in names}

    def load(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{home_of[name]}"), name)

    return load, lambda: sorted({*vars(sys.modules[package]), *home_of})


def compiled_alone(name: str) -> ModuleType:
    """Import a compiled module without running the package around it."""
    package = PathFinder.find_spec(name.partition(".")[0])
    spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
    if spec and spec.loader and name not in sys.modules and (module := spec.loader.create_module(spec)):
        spec.loader.exec_module(module)
        sys.modules[name] = module
    return sys.modules.get(name) or import_module(name)
