"""What the package reports."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar


@dataclass(frozen=True)
class Finding:
    """A fault in a schema or a request, at the JSON Pointer `pointer`."""

    rule: str
    severity: Literal["error", "warning", "hint"]
    message: str
    pointer: str

    def __str__(self) -> str:
        return f"{self.severity}[{self.rule}] at {self.pointer or 'the root'}: {self.message}"


@dataclass(frozen=True)
class Problem:
    """A failed check. `path` points into the value, and `pointer` into the schema unless the model found it."""

    path: str
    pointer: str
    message: str


@dataclass(frozen=True)
class Residual:
    """A constraint that the API does not enforce, so that it is checked only when the answer is decoded."""

    pointer: str
    check: str


@dataclass(frozen=True)
class Call:
    """A tool call. `value` is its decoded arguments, or the text that a custom tool was given."""

    name: str
    call_id: str
    value: Any
    namespace: str | None = None


Record = TypeVar("Record", Finding, Problem, Residual)


def records(kind: type[Record], entries: Iterable[Mapping[str, Any]]) -> list[Record]:
    names = [field.name for field in fields(kind)]
    return [kind(*(entry[name] for name in names)) for entry in entries]
