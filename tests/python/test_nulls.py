"""What null means, and fields that an answer leaves out."""

import json
from dataclasses import dataclass
from typing import Any

import pytest
from pydantic.json_schema import SkipJsonSchema
from schema_lsp import Codec
from typing_extensions import TypedDict

from mock_api import fits
from pydantic import BaseModel, Field, field_validator


class Delete(BaseModel):
    id: int
    reason: str | None = None


class Rename(BaseModel):
    id: int
    title: str | None = None


class Empty(BaseModel):
    pass


class Step(BaseModel):
    action: Delete | Rename
    nothing: Empty


class Hidden(BaseModel):
    cache: SkipJsonSchema[int] = 0
    parent: SkipJsonSchema[Delete | None] = None
    limit: int | SkipJsonSchema[None] = None
    name: str = None  # type: ignore[assignment]
    child: Delete = None  # type: ignore[assignment]


@dataclass
class HiddenData:
    shown: int
    cache: SkipJsonSchema[int] = 0
    name: str = None  # type: ignore[assignment]


class PatchDict(TypedDict, total=False):
    note: str | None


class Patch(BaseModel):
    note: str | None = Field(default_factory=lambda: None)


def test_a_null_tells_the_class_and_an_empty_model_is_an_object() -> None:
    codec, answer = Codec(Step), '{"action":{"id":1,"title":null},"nothing":{}}'
    step = Step(action=Rename(id=1), nothing=Empty())
    assert fits(codec.schema, answer)
    assert codec.decode(answer) == step
    assert codec.encode(step) == answer


@pytest.mark.parametrize("value", [Hidden(), Hidden(limit=1, name="a", child=Delete(id=1)), HiddenData(1)])
def test_what_the_schema_cannot_say_is_left_out(value: object) -> None:
    codec = Codec(type(value))
    assert fits(codec.schema, codec.encode(value))
    assert codec.decode(codec.encode(value)) == value


def test_null_leaves_a_field_unset() -> None:
    class Checked(Delete):
        @field_validator("reason")
        @classmethod
        def never(cls, reason: object) -> None:
            raise ValueError("it ran")

    assert Codec(Checked).decode('{"id": 1, "reason": null}').model_fields_set == {"id"}


@pytest.mark.parametrize(("patch", "note"), [({}, None), ({"note": None}, {"__null__": True}), ({"note": "a"}, "a")])
def test_a_patch_tells_clear_from_keep(patch: Any, note: object) -> None:
    codec = Codec(PatchDict)
    answer = codec.encode(patch)
    assert json.loads(answer) == {"note": note}
    assert fits(codec.schema, answer)
    assert codec.decode(answer) == patch
    assert Codec(Patch).decode(answer).model_dump(exclude_unset=True) == patch
