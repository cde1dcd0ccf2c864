"""Marks the flags of compiled patterns, which Pydantic leaves out of its schemas."""

from __future__ import annotations

import re
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

LETTERS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}


def flags_of(pattern: object) -> str:
    """Those that its text does not give itself, as `(?i)` does."""
    if not isinstance(pattern, re.Pattern) or not isinstance(pattern.pattern, str):
        return ""
    inline = re.match(r"(?:\(\?[aimsux]+\))*", pattern.pattern)
    written = inline[0] if inline else ""
    return "".join(letter for letter, flag in LETTERS.items() if pattern.flags & flag and letter not in written)


class FlagMarker(GenerateJsonSchema):
    """The mark is in the pattern's text, so that it follows a dictionary's key into `patternProperties`."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        generated = super().str_schema(schema)
        if flags := flags_of(schema.get("pattern")):
            generated["pattern"] = f"(?#flags:{flags}){generated['pattern']}"
        return generated
