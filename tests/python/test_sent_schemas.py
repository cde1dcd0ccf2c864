"""The schema that is sent invites only what Pydantic reads."""

import json
from collections import Counter, OrderedDict
from datetime import datetime
from decimal import Decimal
from enum import IntEnum
from typing import Annotated, Any, Literal

import pytest
from pydantic.json_schema import GenerateJsonSchema
from schema_lsp import Codec, check

from mock_api import fits
from pydantic import BaseModel, BeforeValidator, Field, NaiveDatetime, PositiveInt, create_model


class Level(IntEnum):
    LOW = 1
    HIGH = 2


def with_key(key: str) -> str:
    return json.dumps({"first": [{"0": key, "1": 7}], "second": []})


def codec_of(kind: Any) -> Codec[Any]:
    # With two uses, Pydantic moves an enum to its definitions.
    return Codec(create_model("Maps", first=(kind, ...), second=(kind, ...)))


@pytest.mark.parametrize(
    ("kind", "written", "key", "wrong"),
    [
        (dict[int, int], "-12", -12, "1.5"),
        (dict[PositiveInt, int], "12", 12, "0"),
        (dict[float, int], "1.5", 1.5, "a"),
        (dict[Decimal, int], "1.50", Decimal("1.50"), "a"),
        (dict[bool, int], "true", True, "a"),
        (dict[Level, int], "2", Level.HIGH, "3"),
        (dict[Annotated[Literal[1, 2], BeforeValidator(int)], int], "2", 2, "3"),
        (dict[Literal["a", 1], int], "a", "a", "1"),
        (dict[int | Literal["all"], int], "all", "all", "a"),
        (dict[Annotated[str, Field(pattern="^a")], int], "ab", "ab", "b"),
        (dict[NaiveDatetime, int], "2026-01-02T03:04:05", datetime(2026, 1, 2, 3, 4, 5), "2026-01-02T03:04:05Z"),
        (OrderedDict[int, int], "1", 1, "a"),
        (Counter[int], "1", 1, "a"),
    ],
)
def test_a_key_is_spelt_out(kind: Any, written: str, key: object, wrong: str) -> None:
    codec = codec_of(kind)
    assert not [finding for finding in check(codec.format()) if finding.severity == "error"]
    assert fits(codec.schema, with_key(written))
    assert not fits(codec.schema, with_key(wrong))
    value = codec.decode(with_key(written))
    assert value.first == {key: 7}
    assert json.loads(codec.encode(value)) == json.loads(with_key(written))


def test_a_key_that_only_pydantic_takes_is_not_refused() -> None:
    assert codec_of(dict[int, int]).decode(with_key("+1")).first == {1: 7}


def test_a_key_that_pydantic_cannot_read_is_not_invited() -> None:
    codec = codec_of(dict[Literal[1, 2], int])
    assert not fits(codec.schema, with_key("1"))
    assert codec.decode('{"first": [], "second": []}').first == {}


def test_a_naive_datetime_has_no_offset() -> None:
    codec, value = Codec(NaiveDatetime), datetime(2026, 1, 2, 3, 4, 5, 6)
    assert "format" not in codec.schema["properties"]["value"]
    assert fits(codec.schema, codec.encode(value))
    assert not fits(codec.schema, '{"value": "2026-01-02T03:04:05Z"}')
    assert codec.decode(codec.encode(value)) == value


class Titling(GenerateJsonSchema):
    def generate(self, schema: Any, mode: Any = "validation") -> dict[str, Any]:
        return {**super().generate(schema, mode), "title": "Mine"}


class Maps(BaseModel):
    first: dict[int, int]
    second: dict[int, int]


def passes_on(cls: Any, **options: Any) -> Any:
    return {**Maps.model_json_schema(**options), "title": "Mine"}


def has_a_default(cls: Any, schema_generator: Any = Titling) -> Any:
    return Maps.model_json_schema(schema_generator=schema_generator)


def sets_a_default(cls: Any, **options: Any) -> Any:
    options.setdefault("schema_generator", Titling)
    return Maps.model_json_schema(**options)


def takes_nothing(cls: Any) -> Any:
    return Maps.model_json_schema(schema_generator=Titling)


@pytest.mark.parametrize(
    ("method", "is_mended"), [(passes_on, True), (has_a_default, True), (sets_a_default, False), (takes_nothing, False)]
)
def test_a_class_keeps_its_own_schema(method: Any, is_mended: bool) -> None:
    codec: Codec[Any] = Codec(type("Own", (Maps,), {"model_json_schema": classmethod(method), "__module__": __name__}))
    assert codec.name == "Mine"
    assert fits(codec.schema, with_key("a")) != is_mended
