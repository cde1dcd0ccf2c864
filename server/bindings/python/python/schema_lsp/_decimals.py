"""Keeps every digit of a `Decimal`. Pydantic reads a JSON number through a float, but a string exactly."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from . import _json, _native
from ._core_schema import nodes_of_type

Schema = dict[str, Any]

# A float keeps 15 digits, and exponents of two digits.
_PAST_A_FLOAT = re.compile(rb"[0-9][0-9.]{15}|[0-9][eE][-+]?[0-9]{3}")


class _Marker(GenerateJsonSchema):
    def decimal_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "decimal"}

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> JsonSchemaValue:
        return {}


class Decimals:
    """Knows where a model's values are Decimals."""

    def __init__(self, marked: Schema) -> None:
        self._root = marked
        self._definitions = {f"#/$defs/{name}": schema for name, schema in marked.get("$defs", {}).items()}

    @classmethod
    def of(cls, adapter: TypeAdapter[Any]) -> Decimals | None:
        has_any = any(nodes_of_type(adapter.core_schema, "decimal"))
        return cls(adapter.json_schema(schema_generator=_Marker)) if has_any else None

    def quoted(self, text: bytes) -> bytes:
        """`text` with a string for each number that is to be a Decimal, if a float could spoil any."""
        if not _PAST_A_FLOAT.search(text):
            return text
        top = [_json.load(text, Decimal)]
        pending: list[tuple[Any, Any, list[Schema]]] = [(top, 0, [self._root])]
        while pending:
            parent, key, schemas = pending.pop()
            value, branches = parent[key], self._branches(schemas)
            if isinstance(value, dict):
                fitting = [branch for branch in branches if _tags_fit(branch, value)]
                pending += ((value, name, _of_member(fitting, name)) for name in value)
            elif isinstance(value, list):
                pending += ((value, index, _of_item(branches, index)) for index in range(len(value)))
            elif isinstance(value, Decimal):
                types = [branch.get("type") for branch in branches]
                if "decimal" in types and "number" not in types:
                    parent[key] = str(value)
        return _native.to_json(top[0]).encode()

    def _branches(self, schemas: list[Schema]) -> list[Schema]:
        """`schemas` with all that they refer to or choose between."""
        found: dict[int, Schema] = {}
        pending: list[Any] = list(schemas)
        while pending:
            schema = pending.pop()
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                pending.append(self._definitions.get(schema.get("$ref", "")))
                pending += (branch for keyword in ("anyOf", "oneOf", "allOf") for branch in schema.get(keyword, ()))
        return list(found.values())


def _tags_fit(schema: Schema, value: dict[str, Any]) -> bool:
    properties = schema.get("properties", {})
    tags = {name: tag["const"] for name, tag in properties.items() if isinstance(tag, dict) and "const" in tag}
    return all(value.get(name, tag) == tag for name, tag in tags.items())


def _of_member(branches: list[Schema], name: str) -> list[Schema]:
    found = []
    for branch in branches:
        if name in branch.get("properties", ()):
            found.append(branch["properties"][name])
        else:
            found += [branch.get("additionalProperties"), *branch.get("patternProperties", {}).values()]
    return found


def _of_item(branches: list[Schema], index: int) -> list[Schema]:
    prefixes = ((branch, branch.get("prefixItems", ())) for branch in branches)
    return [prefix[index] if index < len(prefix) else branch.get("items", {}) for branch, prefix in prefixes]
