"""A Decimal keeps the digits that a float would lose, and nothing else in the answer changes."""

from decimal import Decimal
from typing import Annotated, Any, Literal

import pytest
from schema_lsp import Codec

from pydantic import BaseModel, BeforeValidator, Field, WrapValidator, create_model, model_validator

LONG = "0.12345678901234567890123"


class Rounded(BaseModel):
    kind: Literal["rounded"] = "rounded"
    amount: Decimal

    @model_validator(mode="before")
    @classmethod
    def rounded(cls, data: Any) -> Any:
        return {"amount": round(data["amount"], 2)}


@pytest.mark.parametrize(
    ("kind", "written"),
    [
        (Decimal, "12.50"),
        (Decimal, "0.30000000000000004"),
        (Annotated[Decimal, BeforeValidator(lambda number: round(number, 2))], "12.5"),
        (Annotated[Decimal, BeforeValidator(lambda number: round(number, 2))], LONG),
        (Annotated[Decimal, WrapValidator(lambda number, handler: handler(round(number, 2)))], LONG),
        (Rounded, f'{{"amount": {LONG}}}'),
        (Decimal | str, LONG),
        (Decimal | float, LONG),
        (Any, "1.5e1"),
        (Any, "-0.0"),
        (float, "1e" + "9" * 30),
    ],
)
@pytest.mark.parametrize("note", ["x", "550e8400-e29b-41d4-a716-446655440000", r"\" 1.5 \\"])
@pytest.mark.parametrize("exact", ["1.5", LONG])
def test_the_rest_is_as_pydantic_reads_it(kind: Any, written: str, note: str, exact: str) -> None:
    model: Any = create_model("Price", note=(str, ...), other=(kind, ...), exact=(Decimal, ...))
    answer = f'{{"note": "{note}", "other": {written}, "exact": {exact}}}'
    value, expected = Codec(model).decode(answer), model.model_validate_json(answer)
    assert (value.note, repr(value.other), str(value.exact)) == (expected.note, repr(expected.other), exact)


def test_a_tag_keeps_another_branchs_validator_away() -> None:
    class Exact(BaseModel):
        kind: Literal["exact"]
        amount: Decimal

    codec = Codec(Annotated[Rounded | Exact, Field(discriminator="kind")])
    assert codec.decode(f'{{"value": {{"kind": "exact", "amount": {LONG}}}}}').amount == Decimal(LONG)
