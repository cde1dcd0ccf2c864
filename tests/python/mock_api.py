"""The real SDK's clients over a transport that opens no connection."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import httpx2
import jsonschema_rs
from openai import AsyncOpenAI, OpenAI

from pydantic import BaseModel
from replies import Json

# The transport answers, so nothing is ever sent here.
BASE_URL = "http://mock.invalid/v1"


class Invoice(BaseModel):
    """Files an invoice."""

    customer: str
    totals: dict[str, float]
    period: tuple[int, int]
    note: str | None = None


INVOICE = Invoice(customer="Ada", totals={"EUR": 12.5}, period=(2026, 2026))
ANSWER = '{"customer":"Ada","totals":[{"0":"EUR","1":12.5}],"period":{"0":2026,"1":2026},"note":null}'


def fits(schema: Json, answer: str) -> bool:
    return jsonschema_rs.is_valid(schema, json.loads(answer))


class MockApi:
    """Gives one reply to every request, and keeps their bodies."""

    def __init__(self, reply: Json) -> None:
        self.reply = reply
        self.bodies: list[bytes] = []
        self.transport = httpx2.MockTransport(self._handle)

    @property
    def request(self) -> Any:
        (body,) = self.bodies
        return json.loads(body)

    def client(self, hooks: Sequence[Callable[..., Any]] = ()) -> OpenAI:
        http = httpx2.Client(transport=self.transport, event_hooks={"request": list(hooks)})
        return OpenAI(api_key="unused", base_url=BASE_URL, http_client=http)

    def async_client(self, hooks: Sequence[Callable[..., Any]] = ()) -> AsyncOpenAI:
        http = httpx2.AsyncClient(transport=self.transport, event_hooks={"request": list(hooks)})
        return AsyncOpenAI(api_key="unused", base_url=BASE_URL, http_client=http)

    def _handle(self, request: httpx2.Request) -> httpx2.Response:
        self.bodies.append(request.content)
        return httpx2.Response(200, json=self.reply)
