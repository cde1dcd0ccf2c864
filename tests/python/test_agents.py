"""The output type inside the real Agents SDK."""

import asyncio

import pytest
from agents import Agent, ModelBehaviorError, OpenAIChatCompletionsModel, OpenAIResponsesModel, RunConfig, Runner
from schema_lsp import CheckError, Guard
from schema_lsp.agents import OutputType

from mock_api import ANSWER, INVOICE, Invoice, MockApi
from replies import Json, chat, response, text


def run(reply: Json) -> object:
    kind = OpenAIChatCompletionsModel if "choices" in reply else OpenAIResponsesModel
    model = kind("gpt-5", MockApi(reply).async_client([Guard()]))
    agent = Agent(name="Clerk", model=model, output_type=OutputType(Invoice))
    return asyncio.run(Runner.run(agent, "Bill Ada.", run_config=RunConfig(tracing_disabled=True))).final_output


@pytest.mark.parametrize("reply", [response(text(ANSWER)), chat(content=ANSWER)])
def test_the_final_output_is_the_model(reply: Json) -> None:
    assert run(reply) == INVOICE


def test_an_invalid_output_is_the_sdks_error() -> None:
    with pytest.raises(ModelBehaviorError) as caught:
        run(response(text(ANSWER.replace("2026", "0.5"))))
    assert isinstance(caught.value.__cause__, CheckError)
