"""Canned API replies. Each is held to the types of the official openai package as it is made."""

import json
from collections.abc import Iterator
from typing import Any

from openai import BaseModel
from openai.types import ErrorObject
from openai.types.chat import ChatCompletion
from openai.types.responses import Response

Json = dict[str, Any]

ANSWER = {"summary": "Sturdy.", "source": None, "tags": ["kettle"], "scores": [{"0": "build", "1": 4.5}]}
VALUE = {"summary": "Sturdy.", "tags": ["kettle"], "scores": {"build": 4.5}}
GOOD = json.dumps(ANSWER)
REPEATED_TAG = json.dumps({**ANSWER, "tags": ["kettle", "kettle"]})


def typed(model: type[BaseModel], reply: Json) -> Json:
    # The package's models keep unknown fields, which would let a misspelt one through.
    assert not list(unknown_fields(model.model_validate(reply, strict=True)))
    return reply


def unknown_fields(value: object) -> Iterator[str]:
    if isinstance(value, BaseModel):
        yield from value.model_extra or {}
        yield from unknown_fields([field for _, field in value])
    elif isinstance(value, list):
        for item in value:
            yield from unknown_fields(item)


def response(*output: Json, **fields: object) -> Json:
    reasoning = {"type": "reasoning", "id": "rs_1", "summary": []}
    header = {"id": "resp_1", "object": "response", "created_at": 0, "model": "mock", "status": "completed"}
    tools = {"tools": [], "tool_choice": "auto", "parallel_tool_calls": True}
    return typed(Response, {**header, **tools, "output": [reasoning, *output], **fields})


def message(part: Json) -> Json:
    return {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": [part]}


def text(answer: str) -> Json:
    return message({"type": "output_text", "text": answer, "annotations": []})


def chat(finish_reason: str = "stop", **fields: object) -> Json:
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"role": "assistant", **fields}}
    header = {"id": "chatcmpl-1", "object": "chat.completion", "created": 0, "model": "mock"}
    return typed(ChatCompletion, {**header, "choices": [choice]})


def api_error() -> Json:
    return {"error": typed(ErrorObject, {"type": "invalid_request_error", "message": "No such model."})}


def batch_line(body: Json, status_code: int = 200) -> Json:
    """The package has no type for the line around the body."""
    wrapped = {"status_code": status_code, "request_id": "req_1", "body": body}
    return {"id": "batch_req_1", "custom_id": "job-1", "response": wrapped, "error": None}
