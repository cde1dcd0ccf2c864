"""One exception for each way to fail."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from ._records import Finding, Problem, records

# Every argument but the message has a default, because pickle calls the class with the message alone.


class CodecError(Exception):
    """The base of the package's exceptions."""

    call_id: str | None = None
    """The tool call that failed, if one did."""


class SchemaError(CodecError):
    """The schema, the model, the profile or an argument cannot be used."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


class RequestError(CodecError):
    """A guard stopped a request."""

    def __init__(self, message: str, findings: Sequence[Finding] = ()) -> None:
        super().__init__(message)
        self.findings = list(findings)


class RefusalError(CodecError):
    """The model refused, in the words of `refusal`."""

    def __init__(self, message: str, refusal: str = "") -> None:
        super().__init__(message)
        self.refusal = refusal


class IncompleteError(CodecError):
    """The reply was cut short, for a `reason` such as `max_output_tokens` or `content_filter`."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class NoOutputError(CodecError):
    """The reply has no final text."""


class ApiError(CodecError):
    """The reply is an error or a failed response, and `error` is what it says."""

    def __init__(self, message: str, error: Any = None) -> None:
        super().__init__(message)
        self.error = error


class InvalidJsonError(CodecError):
    """A text is not JSON, or JSON cannot hold a value. `feedback` can go back to the model."""

    def __init__(self, message: str, problems: Sequence[Problem] = (), feedback: str = "") -> None:
        super().__init__(message)
        self.problems = list(problems)
        self.feedback = feedback


class CheckError(CodecError):
    """A value failed a check of the schema or of the model. `feedback` can go back to the model."""

    def __init__(self, message: str, problems: Sequence[Problem] = (), feedback: str = "") -> None:
        super().__init__(message)
        self.problems = list(problems)
        self.feedback = feedback


def of_failure(kind: str, message: str, details_json: str) -> CodecError:
    """Called by the native module for each failure of the core."""
    details = json.loads(details_json)
    match kind:
        case "schema":
            return SchemaError(message, records(Finding, details["findings"]))
        case "invalid":
            return CheckError(message, records(Problem, details["problems"]), details["feedback"])
        case "invalid_json":
            return InvalidJsonError(message, records(Problem, details["problems"]), details["feedback"])
        case "refusal":
            return RefusalError(message, details["refusal"])
        case "incomplete":
            return IncompleteError(message, details["reason"])
        case "no_output":
            return NoOutputError(message)
        case "api_error":
            return ApiError(message, details["error"])
        case _:
            return CodecError(message)
