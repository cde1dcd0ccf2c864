"""Finds where classes, fields and module variables are written."""

from __future__ import annotations

import ast
import sys
import tokenize
from collections.abc import Iterator
from functools import cache
from types import ModuleType
from typing import NamedTuple, get_origin

Origin = list[dict[str, object]]
"""`Clue`s of `protocol.rs`. Python's own parser is exact, so there is at most one."""


class _Source(NamedTuple):
    file: str
    lines: list[str]
    tree: ast.Module

    def origin(self, node: ast.stmt | ast.expr) -> Origin:
        line = self.lines[node.lineno - 1]
        before = line.encode()[: node.col_offset].decode()
        if isinstance(node, ast.ClassDef):
            before = line[: max(line.find(node.name, len(before) + len("class")), len(before))]
        return _at(self.file, node.lineno, len(before.encode("utf-16-le")) // 2 + 1)


def of_class(cls: type) -> Origin:
    found = _definition(cls)
    return found[0].origin(found[1]) if found else []


def of_field(cls: type, name: str) -> Origin:
    for owner in _lineage(cls):
        found = _definition(owner)
        if found and (target := _binding(found[1], name)):
            return found[0].origin(target)
    return []


def of_variable(module: ModuleType, name: str) -> Origin:
    source = _source(module.__name__)
    target = source and _binding(source.tree, name)
    return source.origin(target) if source and target else []


def of_module(module: ModuleType) -> Origin:
    return _at(vars(module).get("__file__") or module.__name__, 1, 1)


def _at(file: str, line: int, column: int) -> Origin:
    return [{"kind": "exact", "file": file, "line": line, "column": column}]


def _lineage(cls: type) -> Iterator[type]:
    yield from cls.__mro__
    # A TypedDict's bases are not in its MRO.
    for base in vars(cls).get("__orig_bases__", ()):
        if isinstance(plain := get_origin(base) or base, type) and plain not in cls.__mro__:
            yield from _lineage(plain)


@cache
def _source(module_name: str) -> _Source | None:
    file = getattr(sys.modules.get(module_name), "__file__", None) or ""
    try:
        with tokenize.open(file) as stream:
            text = stream.read()
        return _Source(file, text.split("\n"), ast.parse(text))
    except (OSError, SyntaxError, ValueError):  # A built-in or compiled module has no source.
        return None


@cache
def _definition(cls: type) -> tuple[_Source, ast.ClassDef] | None:
    source = _source(cls.__module__)
    if source is None:
        return None
    scope: ast.AST = source.tree
    for name in cls.__qualname__.replace(".<locals>", "").split("."):
        named = [
            node
            for node in _statements(scope)
            if isinstance(node, (ast.ClassDef, ast.FunctionDef)) and node.name == name
        ]
        if not named:
            return None
        scope = named[-1]
    return (source, scope) if isinstance(scope, ast.ClassDef) else None


def _binding(scope: ast.AST, name: str) -> ast.Name | None:
    """The last assignment or annotation of `name`."""
    found = None
    for node in _statements(scope):
        targets = node.targets if isinstance(node, ast.Assign) else [getattr(node, "target", None)]
        found = next((target for target in targets if isinstance(target, ast.Name) and target.id == name), found)
    return found


def _statements(scope: ast.AST) -> Iterator[ast.AST]:
    """The statements of one scope, those under `if` and `try` included."""
    for node in ast.iter_child_nodes(scope):
        yield node
        if not isinstance(node, (ast.ClassDef, ast.FunctionDef, ast.AsyncFunctionDef, ast.expr)):
            yield from _statements(node)
