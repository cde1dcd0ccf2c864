"""Threads, processes, and input that must not take the interpreter down."""

import json
import multiprocessing
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from decimal import Decimal
from typing import Any

import pytest
import schema_lsp
from schema_lsp import CheckError, Codec, CodecError, Finding, InvalidJsonError, Problem, SchemaError, check

from mock_api import ANSWER, INVOICE, Invoice
from pydantic import BaseModel, model_validator

# That of a thread under musl.
SMALLEST_STACK = 128 << 10


class Chain(BaseModel):
    next: "Chain | None"


class Bag(BaseModel):
    content: Any


CODEC = Codec(Invoice)
CHAIN = Codec(Chain)
PLAIN_CHAIN = Codec(Chain.model_json_schema())
ANYTHING = Codec({"type": "object"})


def nested(depth: int, key: str = "next") -> Any:
    value: Any = None
    for _ in range(depth):
        value = {key: value}
    return value


def nested_text(depth: int) -> str:
    return '{"next":' * depth + "null" + "}" * depth


def cyclic() -> dict[str, Any]:
    value: dict[str, Any] = {}
    value["next"] = value
    return value


def doubled(times: int) -> object:
    value: object = "x" * (1 << 20)
    for _ in range(times):
        value = [value, value]
    return value


def on_small_stack(work: Callable[[], object]) -> object:
    usual = threading.stack_size(SMALLEST_STACK)
    try:
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(work).result()
    finally:
        threading.stack_size(usual)


BAD_INPUT: dict[str, tuple[Callable[[], object], type[CodecError], str]] = {
    "deep answer": (lambda: PLAIN_CHAIN.decode(nested_text(100_000)), CodecError, "nest"),
    "deep answer for a model": (lambda: CHAIN.decode(nested_text(100_000)), CodecError, "nest"),
    "answer too deep for Pydantic": (lambda: CHAIN.decode(nested_text(500)), CheckError, "recursion"),
    "deep prefix": (lambda: CHAIN.partial('{"next":' * 100_000), CodecError, "nest"),
    "deep value": (lambda: PLAIN_CHAIN.encode(nested(100_000)), InvalidJsonError, "nested"),
    "deep reply": (lambda: CODEC.parse(nested(100_000)), InvalidJsonError, "nested"),
    "deep schema": (lambda: Codec(nested(100_000, "items")), SchemaError, "nested"),
    "deep value in a model": (
        lambda: Codec(Bag).encode(Bag(content=nested(100_000))),
        InvalidJsonError,
        "(?i)depth|nested",
    ),
    "cyclic value": (lambda: PLAIN_CHAIN.encode(cyclic()), InvalidJsonError, "/next .*cycle"),
    "cyclic value in a model": (lambda: Codec(Bag).encode(Bag(content=cyclic())), InvalidJsonError, "Circular|cycle"),
    "cyclic reply": (lambda: CODEC.parse(cyclic()), InvalidJsonError, "cycle"),
    "cyclic schema": (lambda: Codec(cyclic()), SchemaError, "cycle"),
    "cyclic request": (lambda: check(cyclic()), SchemaError, "cycle"),
    "surrogate in an answer": (lambda: CODEC.decode('"\ud800"'), InvalidJsonError, "surrogate"),
    "escaped surrogate": (lambda: CODEC.decode(ANSWER.replace("Ada", r"\ud800")), InvalidJsonError, "surrogate"),
    "surrogate in a key": (lambda: ANYTHING.encode({"\ud800": 1}), InvalidJsonError, "surrogate"),
    "surrogate in a model": (lambda: Codec(Bag).encode(Bag(content="\ud800")), InvalidJsonError, "surrogate"),
    "surrogate in a schema": (lambda: Codec({"title": "\ud800"}), SchemaError, "surrogate"),
    "not UTF-8": (lambda: CODEC.decode(b"\xff"), InvalidJsonError, "UTF-8"),
    "NaN in an answer": (lambda: CODEC.decode(ANSWER.replace("12.5", "NaN")), InvalidJsonError, "column 44"),
    "NaN in a value": (lambda: ANYTHING.encode({"a": [float("nan")]}), InvalidJsonError, "/a/0 .*NaN"),
    "NaN in a model": (lambda: Codec(Bag).encode(Bag(content=float("nan"))), InvalidJsonError, "/content .*NaN"),
    "infinite Decimal": (lambda: ANYTHING.encode({"a": Decimal("inf")}), InvalidJsonError, "Infinity"),
    "NaN in a schema": (lambda: Codec({"maximum": float("nan")}), SchemaError, "NaN"),
    "vast exponent": (lambda: Codec(Decimal).decode('{"value":1e' + "9" * 30 + "}"), CheckError, "decimal"),
    "vast float": (lambda: Codec({"type": "number"}).decode('{"value":1e400}'), InvalidJsonError, "too large"),
    "vast integer": (lambda: Codec(int).decode('{"value":' + "9" * 5000 + "}"), InvalidJsonError, "digits"),
    "set": (lambda: ANYTHING.encode({"a": {1}}), InvalidJsonError, "`set`"),
    "key": (lambda: ANYTHING.encode({1: 1}), InvalidJsonError, "`int`"),
    "vast value": (lambda: ANYTHING.encode(doubled(40)), InvalidJsonError, "64 MiB"),
}


@pytest.mark.parametrize("name", BAD_INPUT)
def test_bad_input_is_an_exception_that_names_the_cause(name: str) -> None:
    work, kind, cause = BAD_INPUT[name]
    with pytest.raises(kind, match=cause):
        on_small_stack(work)


def test_the_deepest_values_fit_a_small_stack() -> None:
    assert on_small_stack(lambda: PLAIN_CHAIN.encode(PLAIN_CHAIN.decode(nested_text(500)))) == nested_text(500)
    assert on_small_stack(lambda: CHAIN.encode(CHAIN.decode(nested_text(199)))) == nested_text(199)


def test_a_validator_keeps_its_context_on_a_small_stack() -> None:
    tenant = ContextVar[str]("tenant")
    seen: list[str] = []

    class Wrapped(BaseModel):
        next: "Wrapped | None"

        @model_validator(mode="wrap")
        @classmethod
        def note(cls, value: Any, validate: Callable[[Any], Any]) -> Any:
            seen.append(tenant.get())
            return validate(value)

    codec = Codec(Wrapped)
    on_small_stack(lambda: (tenant.set("ada"), codec.decode(nested_text(199))))
    assert seen == ["ada"] * 199


def decode_in_child(answer: str) -> Invoice:
    return CODEC.decode(answer)


LARGE = json.dumps({**json.loads(ANSWER), "totals": [{"0": str(n), "1": n} for n in range(20_000)]})


def test_threads_share_a_codec() -> None:
    with ThreadPoolExecutor(8) as pool:
        sizes = [len(invoice.totals) for invoice in pool.map(CODEC.decode, [ANSWER, LARGE] * 8)]
    assert sizes == [1, 20_000] * 8


def test_other_threads_run_during_a_large_answer() -> None:
    ran, go = threading.Event(), threading.Event()

    def other() -> None:
        go.wait()
        ran.set()

    thread = threading.Thread(target=other)
    thread.start()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now the GIL changes hands only when it is released.
    try:
        go.set()
        assert any(CODEC.decode(LARGE) and ran.is_set() for _ in range(20))
    finally:
        sys.setswitchinterval(usual)
        thread.join()


@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_codec_survives_a_fork_beside_a_busy_thread() -> None:
    with ThreadPoolExecutor(1) as threads:
        busy = threads.map(CODEC.decode, [LARGE] * 8)
        with multiprocessing.get_context("fork").Pool(2) as processes:
            assert processes.apply_async(decode_in_child, [ANSWER]).get(30) == INVOICE
            with pytest.raises(CheckError) as caught:
                processes.apply_async(decode_in_child, ["{}"]).get(30)
        assert caught.value.problems
        assert len(list(busy)) == 8


def test_a_codec_can_be_pickled() -> None:
    assert pickle.loads(pickle.dumps(CODEC)).decode(ANSWER) == INVOICE
    assert pickle.loads(pickle.dumps(PLAIN_CHAIN)).schema == PLAIN_CHAIN.schema


FINDINGS, PROBLEMS = [Finding("rule", "error", "text", "")], [Problem("/a", "", "text")]


@pytest.mark.parametrize(
    "error",
    [
        SchemaError("text", FINDINGS),
        schema_lsp.RequestError("text", FINDINGS),
        schema_lsp.RefusalError("text", "No."),
        schema_lsp.IncompleteError("text", "content_filter"),
        schema_lsp.NoOutputError("text"),
        schema_lsp.ApiError("text", {"code": "server_error"}),
        InvalidJsonError("text", PROBLEMS, "Again."),
        CheckError("text", PROBLEMS, "Again."),
    ],
)
def test_an_exception_can_be_pickled(error: CodecError) -> None:
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy), vars(copy)) == (type(error), "text", vars(error))
