"""What Pydantic's JSON Schema says of each field of a core schema."""

from __future__ import annotations

from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import PydanticOmit

FIELD_TYPES = ("model-field", "dataclass-field", "typed-dict-field")


class Fields(GenerateJsonSchema):
    def __init__(self, core_schema: Any) -> None:
        super().__init__()
        self._skipped: set[int] = set()
        self._generated: dict[int, JsonSchemaValue] = {}
        self.generate_inner(core_schema)

    def is_skipped(self, field: dict[str, Any]) -> bool:
        return id(field) in self._skipped

    def none_is_absence(self, field: dict[str, Any]) -> bool:
        """As in `name: str = None`, where no answer can give the default."""
        defaults_to_none = field["schema"].get("default", ...) is None
        return defaults_to_none and not self._admits_null(self._generated.get(id(field), {}))

    def generate_inner(self, schema: Any) -> JsonSchemaValue:
        if schema["type"] not in FIELD_TYPES:
            return super().generate_inner(schema)
        try:
            generated = self._generated[id(schema)] = super().generate_inner(schema)
        except PydanticOmit:
            self._skipped.add(id(schema))
            raise
        return generated

    def handle_invalid_for_json_schema(self, schema: Any, error_info: str) -> JsonSchemaValue:
        return {}  # The class's own generator may know it.

    def emit_warning(self, kind: Any, detail: str) -> None:
        """They were given when the codec was built."""

    def _admits_null(self, schema: JsonSchemaValue) -> bool:
        if "$ref" in schema:
            return self._admits_null(self.get_schema_from_definitions(schema["$ref"]) or {})
        if branches := schema.get("anyOf") or schema.get("oneOf"):
            return any(map(self._admits_null, branches))
        return "null" in schema.get("type", "null") and None in schema.get("enum", [None])
