"""Inputs that grow in one way each. A function gives the files of an input; the first is the root."""

import json
from collections.abc import Callable

from schemas import Author, Schema, closed

Files = dict[str, object]


def properties(author: Author, size: int) -> Files:
    return {"root.json": author.record(author.fields(size))}


def findings(author: Author, size: int) -> Files:
    """Every property is optional and uses something refused."""
    return {"root.json": {"type": "object", "properties": {author.name(): author.refused() for _ in range(size)}}}


def minified_line(author: Author, size: int) -> Files:
    """`size` is in KB. Indentation is over a third of a document."""
    return {"root.json": json.dumps(author.document(size * 1600), separators=(",", ":"))}


def definitions(author: Author, size: int) -> Files:
    table = {author.name(): author.record(author.fields(3)) for _ in range(size)}
    return {"root.json": {**closed({name: reference(name) for name in table}), "$defs": table}}


def reference_chain(author: Author, size: int) -> Files:
    table = {f"step{n}": author.record({**author.fields(1), "next": reference(f"step{n + 1}")}) for n in range(size)}
    return {"root.json": {**closed({"first": reference("step0")}), "$defs": {**table, f"step{size}": author.field()}}}


def union_branches(author: Author, size: int) -> Files:
    """A tagged `oneOf`, whose branches have to be proved disjoint."""
    branches = [closed({"kind": {"type": "string", "const": author.name()}, **author.fields(2)}) for _ in range(size)]
    return {"root.json": closed({"event": {"oneOf": branches}})}


def enum_values(author: Author, size: int) -> Files:
    return {"root.json": closed({"code": {"type": "string", "enum": [author.name() for _ in range(size)]}})}


def files(author: Author, size: int) -> Files:
    """`--check` walks them all, and `convert` bundles them through the root's references."""
    models = {author.name(): author.model() for _ in range(size)}
    root = closed({name: {"$ref": f"{name}.json"} for name in models})
    return {"root.json": root, **{f"{name}.json": model for name, model in models.items()}}


def reference(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


# The smaller size of each is large enough that starting the process does not hide the growth.
DIMENSIONS: dict[str, tuple[Callable[[Author, int], Files], int]] = {
    "Properties": (properties, 6000),
    "Faulty properties": (findings, 3000),
    "KB on one minified line": (minified_line, 1000),
    "Definitions": (definitions, 1500),
    "References in a chain": (reference_chain, 3000),
    "Union branches": (union_branches, 2000),
    "Enum values": (enum_values, 30_000),
    "Files": (files, 200),
}
