"""docs/decoding.md is true: its commands print what it shows, and its status table holds."""

import json
from collections.abc import Callable
from subprocess import CompletedProcess

import pytest

import page
from replies import GOOD, REPEATED_TAG, VALUE, Json, api_error, batch_line, chat, message, response, text

Shell = Callable[..., CompletedProcess[str]]

DECODE = "schema-lsp decode --response --schema review.json"
CUT_SHORT = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
OUTCOMES: list[tuple[Json, Json]] = [
    (response(text(GOOD)), {"status": "ok", "value": VALUE}),
    (chat(content=GOOD), {"status": "ok", "value": VALUE}),
    (batch_line(chat(content=GOOD)), {"status": "ok", "value": VALUE, "custom_id": "job-1"}),
    (response(text(REPEATED_TAG)), {"status": "invalid"}),
    (response(message({"type": "refusal", "refusal": "No."})), {"status": "refusal", "refusal": "No."}),
    (chat(refusal="No."), {"status": "refusal", "refusal": "No."}),
    (response(text(GOOD[:9]), **CUT_SHORT), {"status": "incomplete", "reason": "max_output_tokens"}),
    (chat("length", content=GOOD[:9]), {"status": "incomplete", "reason": "max_output_tokens"}),
    (chat("content_filter"), {"status": "incomplete", "reason": "content_filter"}),
    (response(), {"status": "no_output"}),
    (response(status="failed", error={"code": "server_error", "message": "Sorry."}), {"status": "api_error"}),
    (api_error(), {"status": "api_error", **api_error()}),
    (batch_line(api_error(), 400), {"status": "api_error", "custom_id": "job-1"}),
    (response(text("Here you are!")), {"status": "invalid_json"}),
]


def test_commands_print_what_the_page_shows(shell: Shell) -> None:
    assert page.TRANSCRIPT
    for command, shown in page.TRANSCRIPT:
        assert shell(command).stdout == shown, command


def test_no_code_block_goes_untested() -> None:
    commands = " ".join(command for command, _ in page.TRANSCRIPT)
    for language, title, body in page.BLOCKS:
        assert title in commands if title else language == "console", body


def test_the_schema_is_the_example() -> None:
    assert page.FILES["review.json"] == (page.ROOT / "examples/review.json").read_text()


def test_the_table_lists_every_status() -> None:
    assert page.EXIT_STATUSES.keys() == {expected["status"] for _, expected in OUTCOMES}


@pytest.mark.parametrize(("reply", "expected"), OUTCOMES)
def test_a_reply_gets_its_status_and_exit_status(shell: Shell, reply: Json, expected: Json) -> None:
    line = shell(f"{DECODE} --lines", json.dumps(reply))
    assert expected.items() <= json.loads(line.stdout).items()
    assert line.returncode == (expected["status"] != "ok")
    assert shell(DECODE, json.dumps(reply)).returncode == page.EXIT_STATUSES[expected["status"]]


CALL = {"name": "save", "arguments": GOOD}


@pytest.mark.parametrize(
    "reply",
    [
        response({"type": "function_call", "call_id": "call_1", **CALL}),
        chat("tool_calls", tool_calls=[{"type": "function", "id": "call_1", "function": CALL}]),
    ],
)
def test_a_call_is_decoded_with_its_tool(shell: Shell, reply: Json) -> None:
    schemas = {"other": {"type": "object", "properties": {}}, "save": json.loads(page.FILES["review.json"])}
    tools = [{"type": "function", "name": name, "parameters": schema} for name, schema in schemas.items()]
    shell("cat > tools.json", json.dumps(tools))
    done = shell("schema-lsp decode --response --schema tools.json", json.dumps(reply))
    call = {"name": "save", "call_id": "call_1", "status": "ok", "value": VALUE}
    assert json.loads(done.stdout) == {"status": "ok", "calls": [call]}


def test_calls_in_a_namespace_and_to_a_custom_tool_are_listed(shell: Shell) -> None:
    save = {"type": "function", "name": "save", "parameters": json.loads(page.FILES["review.json"])}
    tools = [
        {"type": "namespace", "name": "shop", "description": "", "tools": [save, {"type": "custom", "name": "sql"}]}
    ]
    shell("cat > tools.json", json.dumps(tools))
    reply = response(
        {"type": "function_call", "call_id": "call_1", "namespace": "shop", **CALL},
        {"type": "custom_tool_call", "call_id": "call_2", "namespace": "shop", "name": "sql", "input": "SELECT 1"},
    )
    done = shell("schema-lsp decode --response --schema tools.json", json.dumps(reply))
    assert [call["value"] for call in json.loads(done.stdout)["calls"]] == [VALUE, "SELECT 1"]
