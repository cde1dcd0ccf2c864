"""What ten times the input costs."""

from collections.abc import Iterator
from pathlib import Path

import programs
from dimensions import DIMENSIONS
from measure import Command, Failed, interleaved
from schemas import Author
from setting import Setting
from tables import at_most, duration, memory, table

GOAL = 12
LIMIT_SECONDS = 10


def scaling(setting: Setting) -> None:
    def rows() -> Iterator[list[str]]:
        for label, (generate, size) in DIMENSIONS.items():
            folders = []
            for scaled in (size, size * 10):
                folder = f"{generate.__name__}-{scaled}"
                for name, content in generate(Author(setting.random(), 0.15), scaled).items():
                    setting.write(f"{folder}/{name}", content)
                folders.append(setting.scratch / folder)
            title = f"{label}: {size:,} → {size * 10:,}"
            yield [title, "`--check`", *growth(setting, folders, ["--check", "--format=json", "."], (0, 1))]
            yield [title, "`convert`", *growth(setting, folders, ["convert", "root.json"], (0,))]

    columns = ["Dimension", "Command", "Time", "Ratio", "Peak memory", "Ratio"]
    table(f"Ten times the input (goal: at most {GOAL}x)", columns, rows())


def growth(setting: Setting, folders: list[Path], arguments: list[str], statuses: tuple[int, ...]) -> list[str]:
    commands = [Command([programs.ours(), *arguments], folder, statuses) for folder in folders]
    try:
        small_peak, large_peak = (command.peak_mebibytes(limit_seconds=LIMIT_SECONDS) for command in commands)
    except Failed as failure:
        return [f"**{failure.args[0]}** (124 means over {LIMIT_SECONDS} s)", "", "", ""]
    small, large = interleaved([command.seconds for command in commands], setting.rounds)
    return [
        f"{duration(small)} → {duration(large)}",
        at_most(large / small, GOAL),
        f"{memory(small_peak)} → {memory(large_peak)}",
        at_most(large_peak / small_peak, GOAL),
    ]
