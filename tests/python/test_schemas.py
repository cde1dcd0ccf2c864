"""With a plain schema, the package is `schema-lsp decode`, and needs no Pydantic."""

import json
import os
import subprocess
from decimal import Decimal
from pathlib import Path
from types import MappingProxyType
from typing import Any

import pytest
from schema_lsp import CheckError, Codec, SchemaError, check

from replies import ANSWER, GOOD, REPEATED_TAG, VALUE

FILE = Path(__file__).parents[2] / "examples/review.json"
REVIEW = json.loads(FILE.read_text())
NUMBER = {"type": "object", "properties": {"n": {"type": "number"}}, "required": ["n"]}


@pytest.mark.parametrize("source", [REVIEW, FILE.read_text(), MappingProxyType(REVIEW)])
def test_a_value_goes_both_ways(source: object) -> None:
    codec = Codec(source)
    assert codec.decode(GOOD) == VALUE
    assert json.loads(codec.encode(VALUE)) == ANSWER


def test_the_format_is_the_binarys() -> None:
    argv = [os.environ["SCHEMA_LSP_BINARY"], "convert", str(FILE), "--as", "responses"]
    assert Codec(REVIEW).format(name="review") == json.loads(subprocess.check_output(argv))


def test_a_residual_check_is_made() -> None:
    codec = Codec(REVIEW)
    with pytest.raises(CheckError) as caught:
        codec.decode(REPEATED_TAG)
    (problem,) = caught.value.problems
    assert problem.path == "/tags"
    assert problem.pointer in [residual.pointer for residual in codec.residuals]


def test_numbers_stay_exact() -> None:
    assert Codec(NUMBER).decode(f'{{"n":{10**40 + 1}}}') == {"n": 10**40 + 1}
    codec = Codec(NUMBER, parse_float=Decimal)
    for number in (Decimal("0.12345678901234567890123"), -(10**40) - 1):
        assert codec.decode(codec.encode({"n": number})) == {"n": number}


def test_check_takes_a_schema_or_a_request() -> None:
    in_schema = {finding.pointer for finding in check(REVIEW)}
    request = {"model": "gpt-5", "text": {"format": {**Codec(REVIEW).format(), "schema": REVIEW}}}
    assert in_schema
    assert {finding.pointer for finding in check(request)} == {f"/text/format/schema{at}" for at in in_schema}


def test_a_bad_argument_is_named() -> None:
    wrong: Any = "completions"
    with pytest.raises(SchemaError, match="opnai"):
        Codec(REVIEW, profile="opnai")
    with pytest.raises(SchemaError, match="completions"):
        Codec(REVIEW).format(wrong)
    with pytest.raises(SchemaError, match="name"):
        Codec(REVIEW).tool()
    with pytest.raises(SchemaError) as caught:
        Codec({"$ref": "#/nowhere"})
    assert caught.value.findings


def test_only_a_model_needs_pydantic() -> None:
    program = f"""
from schema_lsp import Codec, SchemaError
print(Codec({NUMBER}).parse('{{"n": 1}}'))
try:
    Codec(int)
except SchemaError as error:
    print(error)
"""
    printed = subprocess.check_output([os.environ["PYTHON_WITHOUT_PYDANTIC"], "-c", program], text=True)
    assert printed.startswith("{'n': 1}\n")
    assert "needs Pydantic 2" in printed
