"""A source schema that needs every common reshape, and seeded values for it."""

import random

from schemas import WORDS, Schema

ITEM: Schema = {
    "type": "object",
    "properties": {
        "sku": {"type": "string", "pattern": "^[A-Z]{3}-[0-9]+$"},
        "quantity": {"type": "integer", "minimum": 1},
        "price": {"type": "number"},
        "note": {"type": "string"},
    },
    "required": ["sku", "quantity", "price"],
}
ORDER: Schema = {
    "type": "object",
    "properties": {
        "summary": {"type": "string", "maxLength": 400},
        "status": {"enum": ["open", "paid", "sent"]},
        "link": {"type": "string", "format": "uri"},
        "tags": {"type": "array", "items": {"type": "string"}, "uniqueItems": True},
        "scores": {"type": "object", "additionalProperties": {"type": "number"}},
        "place": {"type": "array", "prefixItems": [{"type": "number"}] * 2, "minItems": 2, "items": False},
        "customer": {"oneOf": [{"type": "string"}, {"type": "integer"}]},
        "items": {"type": "array", "items": {"$ref": "#/$defs/item"}},
    },
    "required": ["summary", "status", "tags", "scores", "place", "customer", "items"],
    "$defs": {"item": ITEM},
}


def order(rng: random.Random) -> dict[str, object]:
    return {
        "summary": " ".join(rng.choices(WORDS, k=20)),
        "status": rng.choice(["open", "paid", "sent"]),
        **rng.choice([{}, {"link": f"https://example.com/orders/{rng.randrange(10**6)}"}]),
        "tags": rng.sample(WORDS, 3),
        "scores": {word: round(rng.random(), 3) for word in rng.sample(WORDS, 3)},
        "place": [round(rng.uniform(-90, 90), 5) for _ in range(2)],
        "customer": rng.choice([rng.choice(WORDS), rng.randrange(10**6)]),
        "items": [item(rng) for _ in range(rng.randint(1, 6))],
    }


def item(rng: random.Random) -> dict[str, object]:
    return {
        "sku": f"ABC-{rng.randrange(10**4)}",
        "quantity": rng.randint(1, 9),
        "price": round(rng.uniform(1, 500), 2),
        **rng.choice([{}, {"note": rng.choice(WORDS)}]),
    }
