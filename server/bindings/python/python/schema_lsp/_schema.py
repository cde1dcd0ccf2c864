"""A model's JSON Schema, mended where Pydantic's would invite an answer that Pydantic refuses."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from ._flags import FlagKeeper
from ._keys import KeySpeller

_NAIVE_DATETIME = (
    r"^[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]{1,6})?$"
)


class _Generator(FlagKeeper, KeySpeller):
    def datetime_schema(self, schema: Any) -> JsonSchemaValue:
        if schema.get("tz_constraint") == "naive":  # The format `date-time` needs an offset.
            return {"type": "string", "pattern": _NAIVE_DATETIME}
        return super().datetime_schema(schema)


def schema_of(source: object, adapter: TypeAdapter[Any]) -> JsonSchemaValue:
    generate: Callable[..., JsonSchemaValue] = getattr(source, "model_json_schema", adapter.json_schema)
    if getattr(generate, "__func__", None) in (vars(BaseModel)["model_json_schema"].__func__, TypeAdapter.json_schema):
        return generate(schema_generator=_Generator)
    return _overridden(generate)


def _overridden(generate: Callable[..., JsonSchemaValue]) -> JsonSchemaValue:
    """A class's own schema, which is mended only if passing a generator loses nothing of it."""
    own = generate()
    parameter = inspect.signature(generate).parameters.get("schema_generator")
    default = parameter.default if parameter else None
    base = default if isinstance(default, type) and issubclass(default, GenerateJsonSchema) else GenerateJsonSchema
    try:
        if generate(schema_generator=base) != own:
            return own
    except TypeError:  # It takes no generator, or passes its own.
        return own
    return generate(schema_generator=type("Generator", (_Generator, base), {}))
