"""Keeps the flags of compiled patterns, which Pydantic leaves out of its schemas."""

from __future__ import annotations

import re
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from . import _native

_LETTERS = {"i": re.IGNORECASE, "m": re.MULTILINE, "s": re.DOTALL, "x": re.VERBOSE}


class FlagKeeper(GenerateJsonSchema):
    def str_schema(self, schema: Any) -> JsonSchemaValue:
        generated = super().str_schema(schema)
        if flags := _flags_of(schema.get("pattern")):
            generated["pattern"] = _native.pattern_with_flags(generated["pattern"], flags)
            if generated["pattern"] is None:  # No pattern says the same, so only the model checks it.
                del generated["pattern"]
        return generated


def _flags_of(pattern: object) -> str:
    """Those that its text does not give itself, as `(?i)` does."""
    if not isinstance(pattern, re.Pattern) or not isinstance(pattern.pattern, str):
        return ""
    inline = re.match(r"(?:\(\?[aimsux]+\))*", pattern.pattern)
    written = inline[0] if inline else ""
    return "".join(letter for letter, flag in _LETTERS.items() if pattern.flags & flag and letter not in written)
