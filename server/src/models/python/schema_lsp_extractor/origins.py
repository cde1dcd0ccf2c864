"""Names the classes, fields and module variables whose places in the source are wanted."""

from __future__ import annotations

import symtable
import sys
import tokenize
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import get_origin

Origin = list[dict[str, object]]
"""`Clue`s of `protocol.rs`. The first that leads somewhere counts."""


def of_class(cls: type) -> Origin:
    return _named(cls.__module__, _path(cls))


def of_field(cls: type, name: str) -> Origin:
    owners = (owner for owner in _lineage(cls) if not owner.__module__.startswith(("pydantic.", "typing")))
    return [clue for owner in owners for clue in _named(owner.__module__, f"{_path(owner)}.{name}")]


def of_variable(module: ModuleType, name: str) -> Origin:
    """Nothing for a name that the module only imports."""
    return _named(module.__name__, name) if name in _assigned_in(_file(module.__name__)) else []


def of_module(module: ModuleType) -> Origin:
    return [{"kind": "exact", "file": vars(module).get("__file__") or module.__name__, "line": 1, "column": 1}]


def _named(module_name: str, path: str) -> Origin:
    file = _file(module_name)
    return [{"kind": "named", "file": file, "line": 1, "column": 1, "key": path}] if file.endswith(".py") else []


def _file(module_name: str) -> str:
    return getattr(sys.modules.get(module_name), "__file__", None) or ""


def _path(cls: type) -> str:
    return cls.__qualname__.replace(".<locals>", "")


def _lineage(cls: type) -> Iterator[type]:
    yield from cls.__mro__
    # A TypedDict's bases are not in its MRO.
    for base in vars(cls).get("__orig_bases__", ()):
        if isinstance(plain := get_origin(base) or base, type) and plain not in cls.__mro__:
            yield from _lineage(plain)


@cache
def _assigned_in(file: str) -> set[str]:
    try:
        with tokenize.open(file) as stream:
            symbols = symtable.symtable(stream.read(), file, "exec").get_symbols()
    except (OSError, SyntaxError, ValueError):  # A built-in or compiled module has no source.
        return set()
    return {symbol.get_name() for symbol in symbols if symbol.is_assigned()}
