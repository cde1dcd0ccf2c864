"""Writes a model as its own input. The schema describes what validation reads, which is not always what is dumped."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pydantic_core import CoreConfig, SchemaSerializer

from ._core_schema import children
from ._fields import FIELD_TYPES, Fields

# By default NaN becomes null, which is another value.
_KEEP_NAN: CoreConfig = {"ser_json_inf_nan": "constants"}


def input_serializer(core_schema: object) -> SchemaSerializer:
    schema = _as_input(core_schema, {}, Fields(core_schema))
    try:
        return SchemaSerializer(schema, _KEEP_NAN, _use_prebuilt=False)  # Or each class would use its own.
    except TypeError:  # An older Pydantic.
        return SchemaSerializer(schema, _KEEP_NAN)


def _as_input(node: Any, config: Mapping[str, Any], fields: Fields) -> Any:
    if type(node) in (list, tuple):
        return type(node)(_as_input(item, config, fields) for item in node)
    if not isinstance(node, dict):
        return node
    copy = dict(node)
    if node.get("type") in ("model", "dataclass", "typed-dict"):
        config = copy["config"] = {**node.get("config", {}), **_KEEP_NAN}
    copy.update((key, _as_input(child, config, fields)) for key, child in children(node).items())
    if node.get("type") in FIELD_TYPES:
        for key in ("serialization_alias", "serialization_exclude", "serialization_exclude_if"):
            copy.pop(key, None)
        if fields.is_skipped(node):
            copy["serialization_exclude"] = True
        elif fields.none_is_absence(node):
            copy["serialization_exclude_if"] = lambda value: value is None
        if config.get("validate_by_alias", True) and (alias := _key_of(node.get("validation_alias"))):
            copy["serialization_alias"] = alias
    return copy


def _key_of(alias: Any) -> str | None:
    """The key that Pydantic's schema gives a field: the first of its aliases that is not a path."""
    if isinstance(alias, list):
        keys = (path[0] for path in alias if isinstance(path, list) and len(path) == 1)
        return next((key for key in keys if isinstance(key, str)), None)
    return alias if isinstance(alias, str) else None
