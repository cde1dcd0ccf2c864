"""Keeps every digit of a `Decimal`. Pydantic reads a JSON number through a float, but a string exactly."""

from __future__ import annotations

import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from itertools import count
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from . import _json
from ._core_schema import nodes_of_type

Schema = dict[str, Any]

# A float keeps 15 digits, and exponents of two digits. This only saves work, so it may match inside a string.
_MAY_BE_PAST_A_FLOAT = re.compile(rb"[0-9][0-9.]{15}|[0-9][eE][-+]?[0-9]{3}")
# Strings and numbers. The group is set for those that `json` gives to `parse_float`.
_TOKEN = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"|-?[0-9]+([.eE][-+.eE0-9]*)?')


@dataclass(frozen=True)
class _Fraction:
    """A number that is not written as an integer. `index` counts those before it in the text."""

    index: int
    digits: str

    def fits_a_float(self) -> bool:
        try:
            return Decimal(repr(float(self.digits))) == Decimal(self.digits)
        except InvalidOperation:  # Nor does it fit a Decimal, as Pydantic will say.
            return False


class _Marker(GenerateJsonSchema):
    """Gives the type `decimal` to a Decimal, and `raw` to a value that the user's code gets as it was written."""

    def decimal_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "decimal"}

    def any_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "raw"}

    function_before_schema = function_wrap_schema = function_plain_schema = any_schema

    def tagged_union_schema(self, schema: Any) -> JsonSchemaValue:
        return self.any_schema(schema) if callable(schema["discriminator"]) else super().tagged_union_schema(schema)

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
        """`text` with quotes around each number that is to be a Decimal and that a float would spoil."""
        if not _MAY_BE_PAST_A_FLOAT.search(text) or not (spoilt := self._spoilt(text)):
            return text
        indices = count()
        return _TOKEN.sub(lambda token: b'"%b"' % token[0] if token[1] and next(indices) in spoilt else token[0], text)

    def _spoilt(self, text: bytes) -> set[int]:
        indices = count()
        root = _json.load(text, lambda digits: _Fraction(next(indices), digits))
        spoilt: set[int] = set()
        pending: list[tuple[Any, list[Schema]]] = [(root, [self._root])]
        while pending:
            value, schemas = pending.pop()
            branches = self._branches(schemas, value)
            types = [branch.get("type") for branch in branches]
            if "raw" in types:
                continue
            if isinstance(value, dict):
                fitting = [branch for branch in branches if _tags_fit(branch, value)]
                pending += ((member, _of_member(fitting, name)) for name, member in value.items())
            elif isinstance(value, list):
                pending += ((item, _of_item(branches, index)) for index, item in enumerate(value))
            elif isinstance(value, _Fraction) and _may_quote(types) and not value.fits_a_float():
                spoilt.add(value.index)
        return spoilt

    def _branches(self, schemas: list[Schema], value: object) -> list[Schema]:
        """`schemas` with all that they refer to, or may choose for `value`."""
        found: dict[int, Schema] = {}
        pending: list[Any] = list(schemas)
        while pending:
            schema = pending.pop()
            if isinstance(schema, dict) and id(schema) not in found:
                found[id(schema)] = schema
                pending.append(self._definitions.get(schema.get("$ref", "")))
                pending += _choices(schema, value)
        return list(found.values())


def _choices(schema: Schema, value: object) -> list[Schema]:
    if isinstance(value, dict) and isinstance(tags := schema.get("discriminator"), dict):
        chosen = tags.get("mapping", {}).get(str(value.get(tags.get("propertyName"))))
        if chosen:
            return [{"$ref": chosen} if isinstance(chosen, str) else chosen]
    return [branch for keyword in ("anyOf", "oneOf", "allOf") for branch in schema.get(keyword, ())]


def _may_quote(types: list[Any]) -> bool:
    """Beside a float or a string, quotes could change a union's choice."""
    return "decimal" in types and "number" not in types and "string" not in types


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
