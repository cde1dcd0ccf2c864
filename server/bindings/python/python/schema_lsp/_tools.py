"""A set of tools, and the calls that a reply makes to them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any, Literal, overload

from . import _json, _native
from ._codec import Api, Codec
from ._errors import CheckError, InvalidJsonError, SchemaError
from ._records import Call


class Tools:
    """Tools by name. Each is a `Codec` or anything that one takes. In a list, each goes by its own name."""

    def __init__(self, tools: Mapping[str, object] | Iterable[object], *, profile: str = "openai") -> None:
        self._profile = profile
        self._by_sent_name: dict[str, tuple[str, Codec[Any]]] = {}
        named: Iterable[tuple[Any, object]] = (
            tools.items() if isinstance(tools, Mapping) else ((None, tool) for tool in tools)
        )
        for given_name, tool in named:
            codec: Codec[Any] = tool if isinstance(tool, Codec) else Codec(tool, profile=profile)
            name = given_name or codec.name
            if not isinstance(name, str):
                raise SchemaError("a tool has no name of its own: give the tools as a dict, by name")
            sent = _native.sent_name(name)
            if sent in self._by_sent_name:
                raise SchemaError(f"`{self._by_sent_name[sent][0]}` and `{name}` would both be sent as `{sent}`")
            self._by_sent_name[sent] = name, codec

    def definitions(self, api: Api = "responses") -> list[Any]:
        """The `tools` of a request."""
        return [codec.tool(api, name=sent) for sent, (_, codec) in self._by_sent_name.items()]

    @overload
    def parse(
        self, reply: object, *, context: object = None, return_exceptions: Literal[False] = False
    ) -> list[Call]: ...
    @overload
    def parse(
        self, reply: object, *, context: object = None, return_exceptions: bool
    ) -> list[Call | CheckError | InvalidJsonError]: ...
    def parse(self, reply: object, *, context: object = None, return_exceptions: bool = False) -> list[Any]:
        """The calls in a whole reply, each decoded with the tool that it names.

        A call that fails raises an exception with its `call_id`. With `return_exceptions` that takes the call's
        place in the list, so that every call can be answered. `context` goes to Pydantic's validators.
        """
        calls: list[Call | CheckError | InvalidJsonError] = []
        for call in _json.load(_native.calls_in(_json.document(reply), self._profile)):
            try:
                calls.append(self._decoded(call, context))
            except (CheckError, InvalidJsonError) as error:
                error.call_id = call["call_id"]
                if not return_exceptions:
                    raise
                calls.append(error)
        return calls

    def _decoded(self, call: Mapping[str, Any], context: object) -> Call:
        if call["is_custom"]:
            return Call(call["name"], call["call_id"], call["input"], call.get("namespace"))
        if call["name"] not in self._by_sent_name:
            known = ", ".join(f"`{name}`" for name in self._by_sent_name) or "none"
            raise _native.check_error([([], f"There is no tool `{call['name']}`. The tools are: {known}.")])
        name, codec = self._by_sent_name[call["name"]]
        return Call(name, call["call_id"], codec.decode(call["input"], context=context), call.get("namespace"))
