"""Seeded schemas in the shape that Pydantic and Zod emit: described fields, nested models, references."""

import json
import random
from collections.abc import Iterator
from itertools import count
from typing import Any

Schema = dict[str, Any]

WORDS = """account address amount author balance carrier category city comment country currency customer date delivery
discount email invoice item label language location method note order owner payment period price priority product
quantity reason region review score shipment source status summary supplier tax title total unit weight""".split()
SIZES = {"13 KB": 13_000, "100 KB": 100_000, "1 MB": 1_000_000}


def closed(properties: Schema) -> Schema:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


class Author:
    """Writes schemas. `faults` is the share of fields and objects that strict mode refuses."""

    def __init__(self, rng: random.Random, faults: float) -> None:
        self.rng = rng
        self.faults = faults
        self.serials = count()

    def name(self) -> str:
        return f"{self.rng.choice(WORDS)}_{next(self.serials)}"

    def sentence(self) -> str:
        return " ".join(self.rng.choices(WORDS, k=self.rng.randint(8, 24))).capitalize() + "."

    def slips(self) -> bool:
        return self.rng.random() < self.faults

    def field(self) -> Schema:
        return {**(self.refused() if self.slips() else self.accepted()), "description": self.sentence()}

    def accepted(self) -> Schema:
        # Rare enough that a 1 MB schema stays under the API's limit on enum values.
        if self.rng.random() < 0.04:
            return {"type": "string", "enum": self.rng.sample(WORDS, 4)}
        kinds: list[Schema] = [
            {"type": "string"},
            {"type": "string", "maxLength": self.rng.randint(10, 500)},
            {"type": "string", "format": self.rng.choice(["date-time", "email", "uuid"])},
            {"type": "integer", "minimum": 0, "maximum": self.rng.randint(10, 9999)},
            {"type": "number"},
            {"type": "boolean"},
            {"type": "array", "items": {"type": "string"}},
            {"anyOf": [{"type": "string"}, {"type": "null"}]},
            {"type": "string", "pattern": f"^[A-Z]{{{self.rng.randint(1, 5)}}}-[0-9]+$"},
        ]
        return self.rng.choices(kinds, weights=[8, 2, 2, 3, 3, 3, 3, 3, 1])[0]

    def refused(self) -> Schema:
        kinds: list[Schema] = [
            {"type": "string", "format": "uri"},
            {"type": "array", "items": {"type": "string"}, "uniqueItems": True},
            {"type": "object", "additionalProperties": {"type": "number"}},
            {"type": "array", "prefixItems": [{"type": "number"}, {"type": "number"}], "items": False},
            {"oneOf": [{"type": "string"}, {"type": "integer"}]},
            {"allOf": [{"type": "integer"}, {"minimum": 1}]},
        ]
        return self.rng.choice(kinds)

    def record(self, properties: Schema) -> Schema:
        schema = closed(properties)
        schema["required"] = [name for name in properties if not self.slips()]
        if self.slips():
            del schema["additionalProperties"]
        return schema

    def fields(self, number: int) -> Schema:
        return {self.name(): self.field() for _ in range(number)}

    def model(self) -> Schema:
        properties = self.fields(self.rng.randint(4, 10))
        if self.rng.random() < 0.3:
            properties[self.name()] = {"type": "array", "items": self.record(self.fields(3))}
        return self.record(properties)

    def document(self, size: int) -> Schema:
        """About `size` bytes when indented. Half of the models are inline, and half are definitions."""
        properties: Schema = {}
        definitions: Schema = {}
        while size > 0:
            name, model = self.name(), self.model()
            is_shared = self.rng.random() < 0.5
            properties[name] = {"$ref": f"#/$defs/{name}"} if is_shared else model
            definitions |= {name: model} if is_shared else {}
            size -= len(json.dumps({"": {name: model}}, indent=2)) + 30
        return {**self.record(properties), "$defs": definitions}


def documents(rng: random.Random) -> Iterator[tuple[str, bool, str]]:
    """The label, whether it is faulty, and the text of a schema of each size and kind."""
    for label, size in SIZES.items():
        for kind, faults in (("clean", 0.0), ("faulty", 0.15)):
            yield f"{label} {kind}", faults > 0, json.dumps(Author(rng, faults).document(size), indent=2)
