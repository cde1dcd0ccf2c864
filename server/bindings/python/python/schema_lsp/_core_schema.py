"""Walks the description that Pydantic builds its validators from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

# These hold the user's data, unless they are the names of fields.
DATA_KEYS = frozenset({"default", "expected", "members", "metadata", "config", "custom_error_context"})


def children(node: dict[str, Any]) -> dict[str, Any]:
    is_schema = isinstance(node.get("type"), str)
    return {key: child for key, child in node.items() if not (is_schema and key in DATA_KEYS)}


def nodes_of_type(core_schema: object, kind: str) -> Iterator[dict[str, Any]]:
    pending: list[Any] = [core_schema]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            if node.get("type") == kind:
                yield node
            pending += children(node).values()
        elif isinstance(node, list | tuple):
            pending += node
