"""Says how a dict's keys are written where they are not strings. Pydantic leaves that out, or gives their own type."""

from __future__ import annotations

import json
from collections.abc import Callable
from enum import Enum
from functools import partial
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaMode, JsonSchemaValue

from ._core_schema import nodes_of_type

_NUMBER = r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$"


class KeySpeller(GenerateJsonSchema):
    def generate(self, schema: Any, mode: JsonSchemaMode = "validation") -> JsonSchemaValue:
        self._by_ref = {node["ref"]: node for node in schema.get("definitions", ())}
        self._may_convert = any(any(nodes_of_type(schema, kind)) for kind in ("function-before", "function-wrap"))
        return super().generate(schema, mode)

    def build_schema_type_to_method(self) -> dict[Any, Callable[[Any], JsonSchemaValue]]:
        # Which kinds of schema have keys depends on Pydantic's version.
        methods = super().build_schema_type_to_method()
        return {kind: partial(self._with_keys, method) for kind, method in methods.items()}

    def _with_keys(self, method: Callable[[Any], JsonSchemaValue], schema: Any) -> JsonSchemaValue:
        generated = method(schema)
        keys = schema.get("keys_schema")
        if keys is None:
            return generated
        if "patternProperties" in generated:  # Pydantic refuses the other keys, but does not say so.
            generated.setdefault("additionalProperties", False)
        if self._is_string(keys) or (spellings := self._spellings(keys)) is None:
            return generated
        if spellings:
            generated["propertyNames"] = spellings[0] if len(spellings) == 1 else {"anyOf": spellings}
        else:
            generated.pop("propertyNames", None)
            generated["maxProperties"] = 0
        return generated

    def _is_string(self, keys: Any) -> bool:
        node = self._by_ref.get(keys.get("schema_ref"), keys)
        if node["type"] == "enum":  # Its schema is only a reference.
            return all(isinstance(member.value, str) for member in node["members"])
        return self.generate_inner(keys).get("type") == "string"

    def _spellings(self, node: Any) -> list[JsonSchemaValue] | None:
        """A schema of strings for each kind of key, or `None` if they are not known."""
        match node["type"]:
            case "definition-ref" if node["schema_ref"] in self._by_ref:
                return self._spellings(self._by_ref[node["schema_ref"]])
            case "nullable" | "function-after" | "function-before" | "function-wrap":
                return self._spellings(node.get("json_schema_input_schema") or node["schema"])
            case "union":
                choices = [self._spellings(each[0] if isinstance(each, tuple) else each) for each in node["choices"]]
                return None if None in choices else [spelling for choice in choices for spelling in choice or ()]
            case "int":
                return [{"pattern": _integer_pattern(node)}]
            case "float" | "decimal":
                return [{"pattern": _NUMBER}]
            case "bool":
                return [{"enum": ["true", "false"]}]
            case "literal":
                return self._one_of(node["expected"], are_parsed=False)
            case "enum":
                return self._one_of(node["members"], are_parsed="sub_type" in node)
            case _:
                return None

    def _one_of(self, members: list[Any], *, are_parsed: bool) -> list[JsonSchemaValue]:
        values = (member.value if isinstance(member, Enum) else member for member in members)
        # Pydantic reads "1" as a member of an `IntEnum`, but not as `Literal[1]`, unless a validator converts it.
        readable = str | int | float if are_parsed or self._may_convert else str | bool
        names = [key if isinstance(key, str) else json.dumps(key) for key in values if isinstance(key, readable)]
        return [{"enum": list(dict.fromkeys(names))}] if names else []


def _integer_pattern(node: Any) -> str:
    """Of its bounds, only the sign is told."""
    least = max(node.get("ge", -1), node.get("gt", -2) + 1)
    return "^[1-9][0-9]*$" if least > 0 else "^(0|[1-9][0-9]*)$" if least == 0 else "^(0|-?[1-9][0-9]*)$"
