"""Between Python's objects and the JSON text that the core takes."""

from __future__ import annotations

import json
import math
from collections.abc import Callable
from functools import partial
from typing import Any

from . import _native
from ._errors import InvalidJsonError, SchemaError
from ._records import Problem

Text = str | bytes | bytearray


def text_of(text: object) -> str:
    if isinstance(text, str):
        return text
    if not isinstance(text, bytes | bytearray):
        raise TypeError(f"an answer is text, not `{type(text).__name__}`: `parse` takes a whole reply")
    try:
        return str(text, "utf-8")
    except UnicodeDecodeError as error:
        raise not_json(f"the text is not UTF-8: {error}") from error


def document(source: object) -> str:
    """A reply or a request: its text, its dict, or the SDK's object."""
    return text_of(source) if isinstance(source, Text) else _native.to_json(source, _fields_of)


def schema_document(source: object) -> str:
    try:
        return document(source)
    except InvalidJsonError as error:
        raise SchemaError(f"the schema is not JSON: {error}") from error


def load(text: str | bytes, parse_float: Callable[[str], Any] | None = None) -> Any:
    """Reads what the core wrote."""
    try:
        return _native.with_room(partial(json.loads, parse_float=parse_float) if parse_float else json.loads, text)
    except ValueError as error:  # An integer has more digits than `sys.set_int_max_str_digits` allows.
        raise not_json(str(error)) from error
    except ArithmeticError as error:
        raise not_json("a number's exponent is too large for a Decimal") from error
    except RecursionError as error:
        raise not_json("the value is nested too deep for Python's recursion limit") from error


def finite_float(digits: str) -> float:
    number = float(digits)
    if math.isinf(number):
        raise ValueError("a number is too large for a float")
    return number


def not_json(message: str) -> InvalidJsonError:
    return InvalidJsonError(message, [Problem("", "", message)], message)


def _fields_of(value: object) -> object:
    """The SDK's objects are Pydantic models, of which it sends the fields that are set."""
    dump = None if isinstance(value, type) else getattr(value, "model_dump", None)
    if dump is None:
        return value
    try:
        return _native.with_room(partial(dump, mode="json", by_alias=True, exclude_unset=True, warnings=False))
    except ValueError as error:
        raise not_json(f"JSON cannot hold this `{type(value).__name__}`: {error}") from error
