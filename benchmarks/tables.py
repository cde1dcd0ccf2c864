"""Markdown output."""

from collections.abc import Iterable


def table(title: str, columns: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n### {title}\n")
    for row in (columns, ["---"] * len(columns)):
        print_row(row)
    for row in rows:
        print_row(row)


def print_row(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def memory(mebibytes: float) -> str:
    return f"{mebibytes:.1f} MiB"


def at_least(ratio: float, goal: float) -> str:
    return f"{ratio:.1f}x" if ratio >= goal else f"**{ratio:.2f}x**"


def at_most(ratio: float, goal: float) -> str:
    return f"{ratio:.1f}x" if ratio <= goal else f"**{ratio:.2f}x**"


def against_peer(label: str, ours: float, peer: float, goal: float, *, is_memory: bool = False) -> list[str]:
    show = memory if is_memory else duration
    return [label, show(ours), show(peer), at_least(peer / ours, goal), f"≥ {goal}x"]
