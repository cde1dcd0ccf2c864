"""The usual recipes for Structured Outputs, through the real SDK: an answer, a null, a refusal, a cut reply, a call."""

import json
from typing import Any, assert_type

import pytest
import schema_lsp
from schema_lsp import Api, Call, CheckError, Codec, InvalidJsonError, SchemaError, Tools, check

from mock_api import ANSWER, INVOICE, Invoice, MockApi, fits
from pydantic import BaseModel, ValidationError
from replies import Json, api_error, batch_line, chat, message, response, text


class Saida(BaseModel):
    categoria: str
    resumo: str | None


PROMPT = "Classifique: entrega atrasada"
NULL = '{"categoria": "entrega", "resumo": null}'


def ask(reply: Json) -> Saida:
    codec, api = Codec(Saida), MockApi(reply)
    client = api.client()
    if "choices" in reply:
        completion = client.chat.completions.create(
            model="gpt-5", messages=[{"role": "user", "content": PROMPT}], response_format=codec.format("chat")
        )
        assert api.request["response_format"]["json_schema"]["strict"]
        return assert_type(codec.parse(completion), Saida)
    answer = client.responses.create(model="gpt-5", input=PROMPT, text={"format": codec.format()})
    assert api.request["text"]["format"] == {
        "type": "json_schema",
        "name": "Saida",
        "strict": True,
        "schema": codec.schema,
    }
    assert not check(api.request)
    return codec.parse(answer)


@pytest.mark.parametrize("reply", [response(text(NULL)), chat(content=NULL)])
def test_a_null_is_a_value(reply: Json) -> None:
    assert ask(reply) == Saida(categoria="entrega", resumo=None)


def cut(reason: str) -> Json:
    return response(text(NULL[:9]), status="incomplete", incomplete_details={"reason": reason})


FAILED = {"code": "server_error", "message": "Sorry."}


@pytest.mark.parametrize(
    ("reply", "kind", "fields"),
    [
        (response(message({"type": "refusal", "refusal": "No."})), schema_lsp.RefusalError, {"refusal": "No."}),
        (chat(refusal="No."), schema_lsp.RefusalError, {"refusal": "No."}),
        (cut("max_output_tokens"), schema_lsp.IncompleteError, {"reason": "max_output_tokens"}),
        (cut("content_filter"), schema_lsp.IncompleteError, {"reason": "content_filter"}),
        (chat("length", content=NULL[:9]), schema_lsp.IncompleteError, {"reason": "max_output_tokens"}),
        (response(), schema_lsp.NoOutputError, {}),
        (response(status="failed", error=FAILED), schema_lsp.ApiError, {"error": FAILED}),
        (response(text("Here you are!")), InvalidJsonError, {}),
    ],
)
def test_each_failure_has_its_own_exception(reply: Json, kind: type[Exception], fields: Json) -> None:
    with pytest.raises(kind) as caught:
        ask(reply)
    assert fields.items() <= vars(caught.value).items()


@pytest.mark.parametrize("answer", ['{"categoria": 7, "resumo": null}', '{"resumo": null}'])
def test_a_failed_check_keeps_pydantics_error(answer: str) -> None:
    with pytest.raises(CheckError) as caught:
        ask(response(text(answer)))
    assert [problem.path for problem in caught.value.problems] == ["/categoria"]
    assert caught.value.problems[0].message in caught.value.feedback
    assert isinstance(caught.value.__cause__, ValidationError)


def test_the_sdks_own_helper_agrees() -> None:
    reply = MockApi(response(text(NULL))).client().responses.parse(model="gpt-5", input=PROMPT, text_format=Saida)
    assert Codec(Saida).parse(reply) == reply.output_parsed


@pytest.mark.parametrize("reply", [ANSWER, ANSWER.encode(), response(text(ANSWER)), batch_line(chat(content=ANSWER))])
def test_text_and_dicts_are_replies(reply: object) -> None:
    codec = Codec(Invoice)
    assert fits(codec.schema, ANSWER)
    assert codec.parse(reply) == INVOICE


def test_an_error_body_is_an_api_error() -> None:
    with pytest.raises(schema_lsp.ApiError, match="No such model"):
        Codec(Saida).parse(api_error())


def calling(api: Api, *calls: tuple[str, str]) -> Json:
    named = {f"call_{n}": {"name": name, "arguments": arguments} for n, (name, arguments) in enumerate(calls)}
    if api == "chat":
        return chat("tool_calls", tool_calls=[{"type": "function", "id": id, "function": f} for id, f in named.items()])
    return response(*({"type": "function_call", "call_id": id, **f} for id, f in named.items()))


@pytest.mark.parametrize("api", ["responses", "chat"])
def test_each_call_is_decoded_with_its_tool(api: Api) -> None:
    tools = Tools({"file invoice": Invoice, "sort": Codec(Saida), "ping": {"type": "object", "properties": {}}})
    definitions = tools.definitions(api)
    first = definitions[0].get("function", definitions[0])
    assert (first["name"], first["description"]) == ("file_invoice", "Files an invoice.")
    mock = MockApi(calling(api, ("sort", NULL), ("file_invoice", ANSWER), ("ping", "")))
    reply: Any
    if api == "chat":
        reply = mock.client().chat.completions.create(model="gpt-5", messages=[], tools=definitions)
    else:
        reply = mock.client().responses.create(model="gpt-5", input=PROMPT, tools=definitions)
    assert not [finding for finding in check(mock.request) if finding.severity == "error"]
    assert tools.parse(reply) == [
        Call("sort", "call_0", Saida(categoria="entrega", resumo=None)),
        Call("file invoice", "call_1", INVOICE),
        Call("ping", "call_2", {}),
    ]


def test_a_failed_call_can_be_answered() -> None:
    tools = Tools([Invoice, Saida])
    reply = calling("responses", ("Invoice", ANSWER), ("Saida", "{}"), ("Other", "{}"), ("Saida", "{"))
    with pytest.raises(CheckError) as caught:
        tools.parse(reply)
    assert caught.value.call_id == "call_1"
    results = tools.parse(reply, return_exceptions=True)
    assert [type(result) for result in results] == [Call, CheckError, CheckError, InvalidJsonError]
    assert [result.call_id for result in results] == ["call_0", "call_1", "call_2", "call_3"]
    assert "`Other`" in str(results[2])


def test_a_reply_may_have_no_call_or_a_custom_one() -> None:
    custom = {"type": "custom_tool_call", "call_id": "call_1", "name": "sql", "input": "SELECT 1"}
    assert Tools([Invoice]).parse(response(text("Hello."))) == []
    assert Tools([Invoice]).parse(response(custom)) == [Call("sql", "call_1", "SELECT 1")]


@pytest.mark.parametrize("tools", [[Invoice, Invoice], {"a b": Invoice, "a_b": Saida}, [{"type": "object"}]])
def test_tools_need_names_that_differ(tools: Any) -> None:
    with pytest.raises(SchemaError):
        Tools(tools)


def test_every_prefix_has_a_partial_value() -> None:
    codec = Codec(Invoice)
    values = [codec.partial(ANSWER[:end]) for end in range(len(ANSWER) + 1)]
    assert values[0] is None
    assert {"customer": "Ad"} in values
    assert Invoice.model_validate_json(json.dumps(values[-1])) == INVOICE
