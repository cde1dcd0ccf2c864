"""The command line: checking, rewriting and decoding."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path

import answers
import programs
from measure import Command, interleaved
from schemas import Author, documents
from setting import Setting
from tables import against_peer, at_most, duration, table

ANSWERS = 50_000


def check(setting: Setting) -> None:
    schemalint = programs.schemalint()

    def both(path: Path, our_format: str, their_format: str) -> list[Command]:
        return [
            Command([programs.ours(), "--check", "--format", our_format, path], setting.scratch),
            Command([schemalint, "check", "-p", "openai", "-f", their_format, path], setting.scratch),
        ]

    def rows() -> Iterator[list[str]]:
        for label, formats, goal in (("JSON", ("json", "json"), 8), ("GitHub", ("github", "gha"), 6)):
            pair = both(setting.corpus, *formats)
            # Memory comes first, because it also warms the file cache.
            our_peak, their_peak = (command.peak_mebibytes() for command in pair)
            ours, theirs = interleaved([command.seconds for command in pair], setting.rounds)
            yield against_peer(f"Corpus, {label} output", ours, theirs, goal)
            yield against_peer(f"Corpus, {label} output, peak memory", our_peak, their_peak, 4, is_memory=True)
        pair = both(setting.write("small.json", Author(setting.random(), 0.15).model()), "json", "json")
        ours, theirs = interleaved([command.seconds for command in pair], setting.rounds * 40)
        yield against_peer("One small file", ours, theirs, 1)

    files = sum(1 for _ in setting.corpus.rglob("*.json"))
    table(f"`--check` ({files:,} files in the corpus)", ["Input", "schema-lsp", "schemalint", "Ratio", "Goal"], rows())


def rewrite(setting: Setting) -> None:
    def row(label: str, texts: dict[str, str], rounds: int) -> list[str]:
        def restore() -> None:
            for name, text in texts.items():
                setting.write(name, text)

        def job(*arguments: str, statuses: tuple[int, ...] = (0, 1)) -> Command:
            return Command([programs.ours(), *arguments], setting.scratch, statuses, before=restore)

        path = next(iter(texts)).split("/")[0]
        jobs = [job("--check", "--format=json", path), job("--check", "--format=json", "--fix", "--unsafe-fixes", path)]
        jobs += [job("convert", path, statuses=(0,))] if len(texts) == 1 else []
        checking, *others = interleaved([command.seconds for command in jobs], rounds)
        cells = [f"{duration(seconds)} ({at_most(seconds / checking, 5)})" for seconds in others]
        return [label, duration(checking), *cells, "takes one file"][:4]

    rows = [row(label, {"one.json": text}, setting.rounds * 3) for label, _, text in documents(setting.random())]
    sample = {f"many/{file.name}": file.read_text() for file in sorted(setting.corpus.rglob("*.json"))[::10]}
    rows.append(row("Every tenth corpus file", sample, setting.rounds))
    columns = ["Input", "`--check`", "`--fix --unsafe-fixes`", "`convert`"]
    table("Rewriting (goal: at most 5x `--check`)", columns, rows)


def decode(setting: Setting) -> None:
    def output(*arguments: str | Path) -> str:
        return subprocess.check_output([programs.ours(), *arguments], text=True)

    rng = setting.random()
    source = setting.write("source.json", answers.ORDER)
    provider = setting.write("provider.json", output("convert", source))
    values = setting.write("values.jsonl", "".join(json.dumps(answers.order(rng)) + "\n" for _ in range(ANSWERS)))
    encoded = output("encode", "--lines", "--schema", source, values).splitlines()
    replies = setting.write("answers.jsonl", "".join(json.dumps(json.loads(line)["value"]) + "\n" for line in encoded))

    baseline = programs.plain_validate()
    jobs = [
        Command([programs.ours(), "decode", "--lines", "--schema", source], setting.scratch, (0,), replies),
        Command([baseline, provider], setting.scratch, (0,), replies),
        Command([baseline, source], setting.scratch, (0,), values),
    ]
    ours, *plain = interleaved([command.seconds for command in jobs], setting.rounds)
    labels = ["The same answers, against the provider schema", "The decoded values, against the source"]
    table(
        f"`decode --lines` ({ANSWERS:,} answers, {replies.stat().st_size / 1e6:.0f} MB)",
        ["What the baseline parses, validates and prints", "schema-lsp", "Baseline", "Ratio", "Goal"],
        (
            [label, duration(ours), duration(seconds), at_most(ours / seconds, 2), "≤ 2x"]
            for label, seconds in zip(labels, plain, strict=True)
        ),
    )
