"""A Pydantic model, or any type that Pydantic validates. Only a codec of a model imports this."""

from __future__ import annotations

import inspect
import re
from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, SchemaSerializer

from . import _json, _native
from ._core_schema import nodes_of_type
from ._decimals import Decimals
from ._errors import SchemaError
from ._inputs import input_serializer
from ._schema import schema_of

# Pydantic's serializer has no types of exception for these.
_NOT_JSON = re.compile("Circular reference detected|serialization depth exceeded|surrogates not allowed")


class Model:
    def __init__(self, source: Any) -> None:
        if _is_class(source) and any(base.__module__ == "pydantic.v1.main" for base in source.__mro__):
            raise SchemaError(f"`{source.__name__}` is a `pydantic.v1` model, but Pydantic 2 is needed")
        if inspect.isroutine(source):
            raise _function_error(source)
        self.name: str | None = source.__name__ if _is_class(source) else None
        try:
            self._adapter = _adapter_of(source)
            schema = schema_of(source, self._adapter)
            self._decimals = Decimals.of(self._adapter)
        except Exception as error:  # Schema hooks are the user's code, and may raise anything.
            raise SchemaError(f"Pydantic has no JSON Schema for {source!r}: {error}") from error
        for call in nodes_of_type(self._adapter.core_schema, "call"):
            if not isinstance(call["function"], type):  # A named tuple is built by a call too.
                raise _function_error(call["function"])
        self.schema = _json.schema_document(schema)
        self._validate_json = self._adapter.validator.validate_json

    def validate(self, text: bytes, context: object) -> Any:
        validate = self._validate_json if context is None else partial(self._validate_json, context=context)
        try:
            return _native.with_room(validate, self._decimals.quoted(text) if self._decimals else text)
        except ValidationError as error:
            value = _json.load(text)
            details = error.errors(include_url=False, include_context=False, include_input=False)
            raise _native.check_error([(_path(detail, value), detail["msg"]) for detail in details]) from error

    def dump(self, value: object) -> object:
        """`value` as the plain data that would validate to it. No validator runs."""
        dump = partial(self._serializer.to_python, mode="json", by_alias=True, round_trip=True, warnings="error")
        try:
            return _native.with_room(partial(dump, value))
        except ValueError as error:
            if _NOT_JSON.search(str(error)):
                raise _json.not_json(f"JSON cannot hold the value: {error}") from error
            raise _native.check_error([([], str(error))]) from error

    @cached_property
    def _serializer(self) -> SchemaSerializer:
        return input_serializer(self._adapter.core_schema)


def _function_error(function: object) -> SchemaError:
    name = getattr(function, "__name__", function)
    return SchemaError(
        f"`{name}` is a function, and Pydantic would run it on each answer: "
        "pass a model, a dataclass or a `TypedDict` of its arguments, and call it yourself"
    )


def _is_class(source: object) -> bool:
    # Python 3.10 takes `list[int]` for one.
    return isinstance(source, type) and get_origin(source) is None


def _adapter_of(source: Any) -> TypeAdapter[Any]:
    if _is_class(source) and issubclass(source, BaseModel):
        source.model_rebuild()  # It may name a class that was defined after it.
    adapter: TypeAdapter[Any] = source if isinstance(source, TypeAdapter) else TypeAdapter(source)
    adapter.rebuild()  # It may have `defer_build`.
    return adapter


def _path(detail: ErrorDetails, value: Any) -> Sequence[str]:
    """Pydantic's location without the steps that are not in the value, such as the name of a union's branch."""
    path: list[str] = []
    for count, step in enumerate(detail["loc"], 1):
        if _has(value, step):
            value = value[step]
        elif not (count == len(detail["loc"]) and detail["type"].startswith("missing")):
            continue
        path.append(str(step))
    return path


def _has(value: object, step: int | str) -> bool:
    if isinstance(value, list):
        return step in range(len(value))
    return isinstance(value, dict) and step in value
