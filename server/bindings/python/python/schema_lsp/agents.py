"""A codec as the `output_type` of an agent. This module needs the `openai-agents` package."""

from __future__ import annotations

from typing import Any

from agents import AgentOutputSchemaBase, ModelBehaviorError

from ._codec import Codec
from ._errors import CheckError, InvalidJsonError

__all__ = ["OutputType"]


class OutputType(AgentOutputSchemaBase):
    """`Agent(output_type=OutputType(Invoice))`. It takes a `Codec`, or anything that one takes."""

    def __init__(self, source: object, *, profile: str = "openai") -> None:
        self.codec: Codec[Any] = source if isinstance(source, Codec) else Codec(source, profile=profile)

    def is_plain_text(self) -> bool:
        return False

    def is_strict_json_schema(self) -> bool:
        return True

    def name(self) -> str:
        return self.codec.name or "response"

    def json_schema(self) -> dict[str, Any]:
        return self.codec.schema

    def validate_json(self, json_str: str) -> Any:
        try:
            return self.codec.decode(json_str)
        except (CheckError, InvalidJsonError) as error:
            # The SDK may log or trace this message, so what quotes the answer stays in the cause.
            raise ModelBehaviorError(f"The output is not a valid {self.name()}") from error
