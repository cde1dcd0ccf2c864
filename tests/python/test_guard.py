"""The guard inside the real SDK's clients."""

import asyncio
import contextlib

import pytest
from openai import OpenAI
from schema_lsp import Codec, Guard, RequestError, SchemaError

from mock_api import ANSWER, Invoice, MockApi
from replies import response, text


@pytest.fixture
def api() -> MockApi:
    return MockApi(response(text(ANSWER)))


def send_unconverted(client: OpenAI) -> None:
    client.responses.parse(model="gpt-5", input="", text_format=Invoice)


def test_a_faulty_request_is_stopped_once_with_its_findings(api: MockApi) -> None:
    tries: list[object] = []
    with pytest.raises(RequestError, match="/text/format/schema/properties/totals") as caught:
        send_unconverted(api.client([tries.append, Guard()]))
    assert all(finding.message in str(caught.value) for finding in caught.value.findings)
    assert (len(tries), api.bodies) == (1, [])


def test_the_same_guard_serves_an_async_client(api: MockApi) -> None:
    async def main() -> None:
        client = api.async_client([Guard()])
        await client.responses.create(model="gpt-5", input="", text={"format": Codec(Invoice).format()})
        await client.responses.parse(model="gpt-5", input="", text_format=Invoice)

    with pytest.raises(RequestError, match="totals"):
        asyncio.run(main())
    assert len(api.bodies) == 1


def test_other_requests_pass(api: MockApi) -> None:
    with Guard(fail_on="warning") as guard:
        client = api.client([guard])
        client.responses.create(model="gpt-5", input="", text={"format": Codec(Invoice).format()})
        client.responses.create(model="gpt-5", input="Hello.")
        client.responses.retrieve("resp_1")
        client.files.create(file=b"\xff", purpose="batch")
    assert (len(api.bodies), guard.findings) == (4, [])


def test_a_block_fails_although_the_application_caught_the_error(api: MockApi) -> None:
    with pytest.raises(RequestError, match="totals"), Guard() as guard, contextlib.suppress(Exception):
        send_unconverted(api.client([guard]))


def test_a_block_fails_with_the_findings_although_the_error_was_wrapped(api: MockApi) -> None:
    with pytest.raises(RequestError, match="totals"), Guard() as guard:
        try:
            send_unconverted(api.client([guard]))
        except Exception as error:
            raise ConnectionError from error


def test_an_unknown_profile_fails_at_once() -> None:
    with pytest.raises(SchemaError):
        Guard(profile="opnai")


def test_an_unknown_severity_is_refused() -> None:
    with pytest.raises(SchemaError, match="'warn'"):
        Guard(fail_on="warn")  # type: ignore[arg-type]
