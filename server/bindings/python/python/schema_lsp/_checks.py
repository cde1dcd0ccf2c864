"""The linter, for a schema at hand and for the requests that an application builds."""

from __future__ import annotations

from collections.abc import Awaitable, Generator
from types import TracebackType
from typing import Any, Literal, Protocol

from . import _json, _native
from ._errors import RequestError, SchemaError
from ._records import Finding, records


def check(schema_or_request: object, *, profile: str = "openai") -> list[Finding]:
    """The findings in a schema or a whole request, given as a dict or as JSON text."""
    return records(Finding, _json.load(_native.check(_json.schema_document(schema_or_request), profile)))


class _Request(Protocol):
    @property
    def content(self) -> bytes: ...


class _Finished:
    """An async client awaits what a hook returns, and a sync one ignores it."""

    def __await__(self) -> Generator[Any, None, None]:
        yield from ()


class Guard:
    """A `request` hook for an httpx client, sync or async, that raises `RequestError` before a faulty request is sent.

    An application may catch that, and older `openai` packages retry it and raise `APIConnectionError` instead. So a
    guard is also a context manager, which raises the first `RequestError` again as the block ends.
    """

    def __init__(self, *, profile: str = "openai", fail_on: Literal["error", "warning"] = "error") -> None:
        if fail_on not in ("error", "warning"):
            raise SchemaError(f'`fail_on` is "error" or "warning", not {fail_on!r}')
        _native.check_request("{}", profile)  # An unknown profile fails here, not inside the client.
        self._profile = profile
        self._failing = {"error", fail_on}
        self._errors: list[RequestError] = []
        self.findings: list[Finding] = []
        """Those of every request so far, each once, whatever its severity."""

    def __call__(self, request: _Request) -> Awaitable[None]:
        findings = records(Finding, _json.load(_native.check_request(_body_of(request), self._profile)))
        self.findings += [finding for finding in findings if finding not in self.findings]
        if any(finding.severity in self._failing for finding in findings):
            error = RequestError("\n  ".join(["the request was not sent:", *map(str, findings)]), findings)
            self._errors = self._errors or [error]
            raise error
        return _Finished()

    def __enter__(self) -> Guard:
        self._errors = []
        return self

    def __exit__(
        self, kind: type[BaseException] | None, raised: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if self._errors and isinstance(raised, Exception | None) and not isinstance(raised, RequestError):
            raise RequestError(str(self._errors[0]), self._errors[0].findings)


def _body_of(request: _Request) -> str:
    try:
        return request.content.decode()
    except (RuntimeError, UnicodeDecodeError):  # An upload: httpx has not read it, or it is not text.
        return ""
