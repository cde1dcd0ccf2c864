"""Finds a module's models, and asks Pydantic and the OpenAI SDK for their schemas."""

from __future__ import annotations

import importlib
import json
from collections.abc import Callable
from operator import attrgetter
from types import ModuleType
from typing import Any

from pydantic import BaseModel, TypeAdapter

from . import origins
from .flags import FlagMarker
from .loading import UnusableTargetError, describe, load
from .outline import Outliner, identify

BuildFormat = Callable[[Any], Any]


def extract(module_or_file: str, name: str | None, wanted: str) -> dict[str, object]:
    build_format, sdk_absence = _load_sdk() if wanted == "sent" else (None, None)
    module = load(module_or_file)
    models = _models_in(module) if name is None else {name: _named(module, name)}
    for model_name, model in models.items():
        if _is_pydantic_1(model):
            raise UnusableTargetError(f"`{model_name}` is a `pydantic.v1` model, but Pydantic 2 is needed")
    return {
        "sdk_absence": sdk_absence,
        "models": [_extract_one(module, name, model, build_format) for name, model in models.items()],
    }


def _load_sdk() -> tuple[BuildFormat | None, str | None]:
    """The function behind the SDK's `parse` helpers, or why it is missing."""
    try:
        return importlib.import_module("openai.lib._parsing").type_to_response_format_param, None
    except Exception as error:
        return None, describe(error)


def _is_pydantic_1(value: object) -> bool:
    return isinstance(value, type) and any(base.__module__ == "pydantic.v1.main" for base in value.__mro__)


def _is_model(value: object) -> bool:
    return isinstance(value, type) and (hasattr(value, "__pydantic_validator__") or _is_pydantic_1(value))


def _models_in(module: ModuleType) -> dict[str, Any]:
    """What the module or its submodules define, or its `__all__` lists. Not what it merely imports."""
    names: dict[type, str] = {}
    for name, value in vars(module).items():
        # Pydantic adds names such as `Page[Item]` to a module, for pickling.
        if name.isidentifier() and _is_model(value):
            is_own = f"{value.__module__}.".startswith(f"{module.__name__}.")
            if is_own or name in vars(module).get("__all__", ()) or origins.of_variable(module, name):
                names.setdefault(value, name)
    return {name: model for model, name in names.items()}


def _named(module: ModuleType, name: str) -> Any:
    try:
        value = attrgetter(name)(module)
    except AttributeError as error:
        known = ", ".join(_models_in(module)) or "none"
        raise UnusableTargetError(f"it has no `{name}`; its models: {known}") from error
    if not (isinstance(value, (type, TypeAdapter)) or hasattr(value, "__args__") or hasattr(value, "__value__")):
        raise UnusableTargetError(f"`{name}` is a {type(value).__name__}, not a model or a type")
    return value


def _extract_one(module: ModuleType, name: str, model: Any, build_format: BuildFormat | None) -> dict[str, object]:
    class_origin = origins.of_class(model) if isinstance(model, type) else []
    outliner = Outliner()
    outline = _attempt(lambda: outliner.generate(_adapter(model).core_schema))
    return {
        "name": name,
        "id": identify(model),
        "uses": sorted(outliner.classes),
        "is_generic": bool(getattr(model, "__pydantic_generic_metadata__", {}).get("parameters")),
        "origin": class_origin + origins.of_variable(module, name) + origins.of_module(module),
        "outline": outline.get("Ok"),
        "generated": _attempt(lambda: _own_schema(model)),
        "flagged": _attempt(lambda: _own_schema(model, schema_generator=FlagMarker)) if outliner.has_flags else None,
        "sent": build_format and _attempt(lambda: build_format(model)["json_schema"]),
    }


def _adapter(model: Any) -> TypeAdapter[Any]:
    if isinstance(model, type) and issubclass(model, BaseModel):
        model.model_rebuild()  # It may name a class that was defined after it.
    return model if isinstance(model, TypeAdapter) else TypeAdapter(model)


def _own_schema(model: Any, **options: Any) -> object:
    """In Pydantic's default mode, which describes what validation takes. A class may override the method."""
    generate = model.model_json_schema if hasattr(model, "model_json_schema") else _adapter(model).json_schema
    return generate(**options)


def _attempt(build: Callable[[], object]) -> dict[str, str]:
    try:
        return {"Ok": json.dumps(build(), allow_nan=False)}
    except Exception as error:  # Schema hooks are the user's code, and may raise anything.
        return {"Err": describe(error)}
