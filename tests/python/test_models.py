"""With a model, Pydantic has the last word."""

import json
import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, assert_type, cast

import pytest
from schema_lsp import CheckError, Codec, InvalidJsonError, SchemaError, Tools, check
from typing_extensions import TypedDict

from mock_api import ANSWER, INVOICE, Invoice, fits
from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    ConfigDict,
    Field,
    HttpUrl,
    RootModel,
    TypeAdapter,
    ValidationInfo,
    computed_field,
    v1,
)
from replies import response, text


class Colour(Enum):
    RED = "red"


class Cat(BaseModel):
    kind: Literal["cat"] = "cat"
    lives: int


class Dog(BaseModel):
    kind: Literal["dog"] = "dog"
    tricks: set[str]


class Strict(BaseModel):
    model_config = ConfigDict(strict=True)
    day: date
    colour: Colour
    pair: tuple[int, str]
    tags: frozenset[int]
    by_id: dict[int, Decimal]


class Tree(BaseModel):
    children: dict[str, "Tree"] = {}


class Deferred(BaseModel):
    model_config = ConfigDict(defer_build=True)
    default: int


@dataclass
class Point:
    at: tuple[float, float]


class Span(NamedTuple):
    start: int
    end: int


class Row(TypedDict, total=False):
    cells: dict[str, int]


class Aliased(BaseModel):
    both: int = Field(alias="Both")
    read: dict[str, int] = Field(validation_alias="in", serialization_alias="out")
    chosen: int = Field(validation_alias=AliasChoices("first", "second"))
    hidden: int = Field(exclude=True)

    @computed_field
    def derived(self) -> int:
        return 0


STRICT = Strict(day=date(2026, 1, 2), colour=Colour.RED, pair=(1, "a"), tags=frozenset([1]), by_id={7: Decimal("1.10")})
ALIASED = Aliased.model_validate({"Both": 1, "in": {"a": 2}, "second": 3, "hidden": 4})


@pytest.mark.parametrize(
    ("source", "value"),
    [
        (Invoice, INVOICE),
        (Strict, STRICT),
        (Aliased, ALIASED),
        (list[Aliased | Cat], [ALIASED, Cat(lives=9)]),
        (Tree, Tree(children={"a": Tree(children={"b": Tree()})})),
        (Deferred, Deferred(default=1)),
        (Point, Point((1.5, 2))),
        (Span, Span(1, 2)),
        (Row, {}),
        (Row, {"cells": {"a": 1}}),
        (RootModel[list[int]], RootModel[list[int]]([1])),
        (Annotated[Cat | Dog, Field(discriminator="kind")], Dog(tricks={"sit"})),
        (TypeAdapter(dict[str, Any]), {"a": [1, {"b": None}]}),
        (int | None, None),
        (int, 10**40 + 1),
    ],
)
def test_a_value_comes_back(source: object, value: object) -> None:
    codec = Codec(source)
    answer = codec.encode(value)
    assert not [finding for finding in check(codec.format()) if finding.severity == "error"]
    assert fits(codec.schema, answer)
    assert codec.decode(answer) == value


def test_the_type_checkers_know_the_value() -> None:
    assert_type(Codec(Invoice).parse(ANSWER), Invoice)
    assert_type(Codec(TypeAdapter(Invoice)).decode(ANSWER), Invoice)
    assert_type(Codec(Point), Codec[Point])
    assert_type(Codec(Row), Codec[Row])
    assert_type(Codec(list[Invoice]), Codec[list[Invoice]])
    assert_type(Codec({"type": "object"}), Codec[Any])
    # If this were accepted, mypy would report the comment as unused.
    _: Codec[Dog] = Codec(Cat)  # type: ignore[assignment]


def test_what_pydantic_accepts_is_not_refused() -> None:
    class Link(BaseModel):
        url: HttpUrl
        tags: set[int]

    link = Codec(Link).decode('{"url": "https://example.com/é", "tags": [1, 1]}')
    assert (link.url.path, link.tags) == ("/%C3%A9", {1})


def test_validators_and_defaults_run_once() -> None:
    seen: list[object] = []

    def double(number: int) -> int:
        seen.append(number)
        return number * 2

    def fresh() -> list[int]:
        seen.append("default")
        return []

    class Counted(BaseModel):
        number: Annotated[int, AfterValidator(double)]
        rest: list[int] = Field(default_factory=fresh)

    codec = Codec(Counted)
    value = codec.decode('{"number": 2, "rest": null}')
    codec.encode(value)
    assert (value.number, seen) == (4, [2, "default"])


def test_a_problem_points_into_the_value() -> None:
    class Home(BaseModel):
        pets: dict[str, Annotated[Cat | Dog, Field(discriminator="kind")]]

    with pytest.raises(CheckError) as caught:
        Codec(Home).decode('{"pets": [{"0": "a/b", "1": {"kind": "cat", "lives": 1.5}}]}')
    assert [problem.path for problem in caught.value.problems] == ["/pets/a~1b/lives"]


@pytest.mark.parametrize("digits", ["0.12345678901234567890123", "12345678901234567890.5", "1e-400", "1" * 30])
def test_a_decimal_keeps_its_digits(digits: str) -> None:
    class Price(BaseModel):
        model_config = ConfigDict(strict=True)
        amount: Decimal | None
        rate: float

    class Prices(BaseModel):
        by_name: dict[str, list[Price]]

    answer = f'{{"by_name": [{{"0": "a", "1": [{{"amount": {digits}, "rate": {digits}}}]}}]}}'
    assert Codec(Prices).decode(answer).by_name == {"a": [Price(amount=Decimal(digits), rate=float(digits))]}


def test_a_patterns_flags_are_sent() -> None:
    class Code(BaseModel):
        code: str = Field(pattern=re.compile("^ab$", re.IGNORECASE))

    codec = Codec(Code)
    assert codec.schema["properties"]["code"]["pattern"] == "^[aA][bB]$"
    assert codec.decode('{"code": "AB"}').code == "AB"


def test_a_class_may_write_its_own_schema() -> None:
    class Own(Cat):
        @classmethod
        def model_json_schema(cls, *args: Any, **options: Any) -> dict[str, Any]:
            return {**super().model_json_schema(*args, **options), "title": "Mine"}

    assert Codec(Own).format()["name"] == "Mine"


def test_encode_refuses_another_type() -> None:
    codec: Codec[Any] = Codec(Invoice)
    with pytest.raises(CheckError):
        codec.encode(Cat(lives=1))
    assert json.loads(codec.encode(INVOICE)) == json.loads(ANSWER)


def test_encode_refuses_a_cycle() -> None:
    tree = Tree()
    tree.children["self"] = tree
    for codec in (Codec(Tree), Codec(Tree | Cat)):
        with pytest.raises(InvalidJsonError, match="Circular"):
            codec.encode(tree)


def test_validators_get_the_context() -> None:
    def scaled(number: int, info: ValidationInfo) -> Any:
        return number * (info.context or 1)

    class Scaled(BaseModel):
        number: Annotated[int, AfterValidator(scaled)]

    codec, answer = Codec(Scaled), '{"number": 2}'
    call = {"type": "function_call", "call_id": "call_1", "name": "Scaled", "arguments": answer}
    assert codec.decode(answer).number == 2
    assert codec.parse(answer, context=3).number == 6
    assert codec.parse(response(text(answer)), context=3).number == 6
    assert Tools([codec]).parse(response(call), context=3)[0].value.number == 6


def delete_user(number: int) -> None:
    raise AssertionError("it ran")


@pytest.mark.parametrize(
    "source", [delete_user, partial(delete_user), TypeAdapter(cast(Any, delete_user)), Tree().model_copy]
)
def test_a_function_is_refused(source: object) -> None:
    with pytest.raises(SchemaError, match=r"is a function.*pass a model"):
        Tools({"delete": source})


class Old(v1.BaseModel):
    number: int


class Unfinished(BaseModel):
    other: "Missing"  # type: ignore[name-defined]  # noqa: F821


@pytest.mark.parametrize("source", [Old, Unfinished, re.Match, INVOICE, 7])
def test_an_unusable_model_is_a_schema_error(source: object) -> None:
    with pytest.raises(SchemaError):
        Codec(source)
