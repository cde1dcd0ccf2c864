"""One schema or model, on its way to the API and back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

from . import _json, _native
from ._errors import SchemaError
from ._records import Residual, records

if TYPE_CHECKING:
    from pydantic import TypeAdapter

    from ._model import Model

T = TypeVar("T")
Api = Literal["responses", "chat"]

_FORMATS = {"responses": "responses", "chat": "chat"}
_TOOLS = {"responses": "tool", "chat": "chat-tool"}


class Codec(Generic[T]):
    """Derives the schema that strict mode takes, and turns each answer back into a value of `source`.

    `source` is a Pydantic model, a `TypeAdapter` or anything that one takes, and then Pydantic validates. Or it is a
    JSON Schema, a format or a tool, as a dict or as text, and then `parse_float` reads its values' fractions.

    Build it once: it never changes, and threads can share it.
    """

    @overload
    def __init__(self, source: type[T], *, profile: str = "openai") -> None: ...
    @overload
    def __init__(self, source: TypeAdapter[T], *, profile: str = "openai") -> None: ...
    # Where a model is not of the type that is wanted, mypy goes on to the next overload, which must not give `Any`.
    @overload
    def __init__(self: Codec[object], source: type[Any] | TypeAdapter[Any], *, profile: str = "openai") -> None: ...
    @overload
    def __init__(
        self: Codec[Any], source: object, *, profile: str = "openai", parse_float: Callable[[str], Any] | None = None
    ) -> None: ...
    def __init__(
        self, source: object, *, profile: str = "openai", parse_float: Callable[[str], Any] | None = None
    ) -> None:
        self._model: Model | None = None
        if isinstance(source, Mapping | bool | _json.Text):
            source = schema = _json.schema_document(source)
        else:
            self._model = _model_of(source)
            schema = self._model.schema
        self._source = source
        self._profile = profile
        self._parse_float = parse_float
        self._host = _native.HostCodec(schema, profile, self._model is not None)

    @property
    def profile(self) -> str:
        """The provider whose rules the schema keeps to."""
        return self._profile

    @property
    def name(self) -> str | None:
        """The model's name, or the schema's own name or title."""
        return self._host.name() or (self._model.name if self._model else None)

    @property
    def schema(self) -> dict[str, Any]:
        """The schema that is sent. Each use gives a new copy."""
        schema: dict[str, Any] = _json.load(self._host.schema())
        return schema

    @property
    def residuals(self) -> list[Residual]:
        """The constraints that the API does not enforce."""
        return records(Residual, _json.load(self._host.residuals()))

    # `format` and `tool` give `Any`, because no `dict` type passes for the SDK's `TypedDict`s.

    def format(self, api: Api = "responses", *, name: str | None = None, description: str | None = None) -> Any:
        """The `text.format` of a Responses request, or the `response_format` of a Chat request."""
        return self._packaged(_FORMATS, api, name or self.name or "response", description)

    def tool(self, api: Api = "responses", *, name: str | None = None, description: str | None = None) -> Any:
        """An entry of a request's `tools`."""
        name = name or self.name
        if not name:
            raise SchemaError("the tool needs a `name`, since its schema has no title")
        return self._packaged(_TOOLS, api, name, description)

    def parse(self, reply: object, *, context: object = None) -> T:
        """The value in a whole reply, given as the SDK's object or as a dict. Text is taken as the answer itself."""
        if isinstance(reply, _json.Text):
            return self.decode(reply, context=context)
        return self.decode(_native.answer_in(_json.document(reply), self._profile), context=context)

    def decode(self, answer: str | bytes | bytearray, *, context: object = None) -> T:
        """The validated value of the text that the model wrote. `context` goes to Pydantic's validators."""
        text = self._host.decode(answer if type(answer) is str else _json.text_of(answer))
        value: T
        if self._model:
            value = self._model.validate(text, context)
        else:
            value = _json.load(text, self._parse_float or _json.finite_float)
        return value

    def encode(self, value: T) -> str:
        """The text that the model would write for `value`, for examples and fixtures."""
        return self._host.encode(_native.to_json(self._model.dump(value) if self._model else value))

    def partial(self, prefix: str) -> Any:
        """The value so far of an answer that is arriving, as plain unvalidated data. `None` until there is one."""
        text = self._host.partial(prefix)
        return None if text is None else _json.load(text, self._parse_float)

    def _packaged(self, packagings: Mapping[str, str], api: str, name: str, description: str | None) -> Any:
        if api not in packagings:
            raise SchemaError(f'`api` is "responses" or "chat", not {api!r}')
        return _json.load(self._host.packaged(packagings[api], name, description))

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), profile=self._profile, parse_float=self._parse_float), (self._source,)

    def __repr__(self) -> str:
        return f"<Codec {self.name or 'of a schema'}, profile {self._profile}>"


def _model_of(source: object) -> Model:
    try:
        from ._model import Model
    except ImportError as error:
        raise SchemaError(f"{source!r} is no JSON Schema, and a model needs Pydantic 2: {error}") from error
    return Model(source)
