"""From an answer's text to a Pydantic model, beside `model_validate_json` on the same value as plain JSON.

It times the `schema_lsp` that is installed, which should be an optimised build.
"""

import random
from collections.abc import Callable
from functools import partial
from timeit import Timer
from typing import Literal

from schema_lsp import Codec

from measure import interleaved
from pydantic import BaseModel
from schemas import WORDS

SIZES = (600, 24_000)
ROUNDS = 101


class Item(BaseModel):
    sku: str
    quantity: int
    price: float
    size: tuple[int, int]
    labels: dict[str, str]
    note: str | None = None


class Order(BaseModel):
    summary: str
    status: Literal["open", "paid", "sent"]
    scores: dict[str, float]
    place: tuple[float, float]
    link: str | None = None
    items: list[Item]


def item(rng: random.Random) -> Item:
    return Item(
        sku=f"ABC-{rng.randrange(10**4)}",
        quantity=rng.randint(1, 9),
        price=round(rng.uniform(1, 500), 2),
        size=(rng.randrange(100), rng.randrange(100)),
        labels={word: rng.choice(WORDS) for word in rng.sample(WORDS, 2)},
        note=rng.choice([None, " ".join(rng.choices(WORDS, k=4))]),
    )


def order(codec: Codec[Order], size: int) -> Order:
    """One whose answer has about `size` bytes."""
    rng = random.Random(size)
    scores = {word: round(rng.random(), 3) for word in rng.sample(WORDS, 3)}
    summary = " ".join(rng.choices(WORDS, k=19))
    value = Order(summary=summary, status="paid", scores=scores, place=(38.7223, -9.1393), items=[])
    while len(codec.encode(value)) < size - 80:
        value.items.append(item(rng))
    return value


def seconds_each(work: Callable[[], object], times: int) -> float:
    return Timer(work).timeit(times) / times


def main() -> None:
    codec = Codec(Order)
    print("| Answer | `Codec.parse` | `model_validate_json` | Ratio |\n| --- | --- | --- | --- |")
    for size in SIZES:
        value = order(codec, size)
        answer, plain = codec.encode(value), value.model_dump_json()
        assert codec.parse(answer) == Order.model_validate_json(plain) == value
        works = (partial(codec.parse, answer), partial(Order.model_validate_json, plain))
        ours, theirs = interleaved([partial(seconds_each, work, 60_000 // size) for work in works], ROUNDS)
        print(f"| {len(answer):,} bytes | {ours * 1e6:.1f} µs | {theirs * 1e6:.1f} µs | {ours / theirs:.2f} |")


if __name__ == "__main__":
    main()
