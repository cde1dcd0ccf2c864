#!/usr/bin/env python3
"""Runs the official JSON-Schema-Test-Suite through `encode` and `decode`, and counts each outcome."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple

DRAFTS = {
    "draft4": "http://json-schema.org/draft-04/schema#",
    "draft6": "http://json-schema.org/draft-06/schema#",
    "draft7": "http://json-schema.org/draft-07/schema#",
    "draft2019-09": "https://json-schema.org/draft/2019-09/schema",
    "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
}
# Where the suite expects its remotes/ folder to be served. Here those are files beside the schema.
REMOTES = "http://localhost:1234/"


class Outcome(Enum):
    ROUND_TRIP = "valid, and came back the same"
    DEFAULT_WRITTEN = "valid, and came back with a default for an absent property"
    NOT_CARRIED = "valid, but the provider schema cannot carry it"
    FORMAT_ASSERTED = "valid only because the draft does not assert formats"
    REJECTED = "invalid, and rejected"
    NO_VALUE = "invalid, under a schema refused as allowing no value"
    REMOTE = "schema refused: it refers to a URL"
    DYNAMIC = "schema refused: a dynamic reference has several targets"
    META_SCHEMA = "not run: only a fetched meta-schema says what the keywords mean"
    LET_THROUGH = "WRONG: invalid, but let through"
    CALLED_INVALID = "WRONG: valid, but called invalid"
    CHANGED = "WRONG: the round trip changed the value"
    FALSE_REFUSAL = "WRONG: schema refused without a true reason"


WRONG = {Outcome.LET_THROUGH, Outcome.CALLED_INVALID, Outcome.CHANGED, Outcome.FALSE_REFUSAL}


class Result(NamedTuple):
    outcome: Outcome
    test: str
    detail: object = ""


class RefusedError(Exception):
    """The schema has no codec."""


class Codec(NamedTuple):
    binary: Path
    schema: Path

    def run(self, command: str, values: list[Any]) -> list[Any]:
        lines = "".join(json.dumps(value) + "\n" for value in values)
        arguments = [str(self.binary), command, "--schema", self.schema.name, "--lines"]
        done = subprocess.run(arguments, input=lines, capture_output=True, encoding="utf-8", cwd=self.schema.parent)
        results = [json.loads(line) for line in done.stdout.split("\n") if line]
        if len(results) != len(values):
            raise RefusedError(done.stderr)
        return results


def is_same(value: Any, other: Any, defaults: list[Any]) -> bool:
    """Equality as JSON Schema defines it, but that `other` may have one of `defaults` where `value` has nothing."""
    if isinstance(value, dict) and isinstance(other, dict):
        is_kept = all(key in other and is_same(value[key], other[key], defaults) for key in value)
        return is_kept and all(other[key] in defaults for key in other.keys() - value.keys())
    if isinstance(value, list) and isinstance(other, list):
        return len(value) == len(other) and all(is_same(*pair, defaults) for pair in zip(value, other, strict=True))
    if type(value) in (int, float) and type(other) in (int, float):
        return Decimal(str(value)) == Decimal(str(other))
    return type(value) is type(other) and bool(value == other)


def members(node: Any) -> Iterator[tuple[dict[str, Any], str]]:
    if isinstance(node, dict):
        yield from ((node, key) for key in node)
    for child in node.values() if isinstance(node, dict) else node if isinstance(node, list) else []:
        yield from members(child)


def with_local_remotes(schema: Any) -> Any:
    """Turns each URL of a remote into a relative path, unless an `$id` makes URLs mean something else."""
    if not any(key in ("$id", "id") for _, key in members(schema)):
        for holder, key in members(schema):
            if key in ("$ref", "$dynamicRef") and isinstance(holder[key], str):
                holder[key] = holder[key].removeprefix(REMOTES)
    return schema


def judge_refusal(reason: str, tests: list[Any]) -> Outcome:
    if "depends on the way" in reason:
        return Outcome.DYNAMIC
    if "refers to another document" in reason:
        return Outcome.REMOTE
    if "no value" in reason.lower() and not any(test["valid"] for test in tests):
        return Outcome.NO_VALUE
    return Outcome.FALSE_REFUSAL


def judge_rejection(errors: list[Any], file: Path) -> Outcome:
    if all("carry it" in error["message"] or "cannot be carried" in error["message"] for error in errors):
        return Outcome.NOT_CARRIED
    if file.name == "format.json" and all(error["pointer"].endswith("/format") for error in errors):
        return Outcome.FORMAT_ASSERTED
    return Outcome.CALLED_INVALID


def judge_group(codec: Codec, file: Path, schema: Any, tests: list[Any]) -> Iterator[Result]:
    values = [test["data"] for test in tests]
    encoded = codec.run("encode", values)
    answers = [result.get("value") for result in encoded]
    # An invalid value has no answer, so it goes to `decode` as it is, and in the wrapper of a root that is no object.
    decoded = codec.run("decode", [*answers, *values, *({"value": value} for value in values)])
    defaults = [holder[key] for holder, key in members(schema) if key == "default"]
    for index, (test, answer) in enumerate(zip(tests, encoded, strict=True)):
        back, *direct = decoded[index :: len(tests)]
        value, name = test["data"], test["description"]
        if not test["valid"]:
            is_decoded = any(result["status"] == "ok" and is_same(value, result["value"], []) for result in direct)
            yield Result(Outcome.LET_THROUGH if answer["status"] == "ok" or is_decoded else Outcome.REJECTED, name)
        elif answer["status"] != "ok":
            yield Result(judge_rejection(answer["errors"], file), name, answer["errors"])
        elif back["status"] != "ok":
            yield Result(Outcome.CALLED_INVALID, name, back["errors"])
        elif is_same(value, back["value"], []):
            yield Result(Outcome.ROUND_TRIP, name)
        else:
            outcome = Outcome.DEFAULT_WRITTEN if is_same(value, back["value"], defaults) else Outcome.CHANGED
            yield Result(outcome, name, [value, back["value"]])


def run_group(codec: Codec, file: Path, group: Any) -> list[Result]:
    schema, tests = with_local_remotes(group["schema"]), group["tests"]
    if isinstance(schema, dict):
        schema = {"$schema": DRAFTS[file.parent.name], **schema}
        if schema["$schema"].startswith(REMOTES):
            return [Result(Outcome.META_SCHEMA, test["description"]) for test in tests]
    codec.schema.write_text(json.dumps(schema))
    try:
        return list(judge_group(codec, file, schema, tests))
    except RefusedError as refusal:
        return [Result(judge_refusal(str(refusal), tests), test["description"], str(refusal)) for test in tests]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("checkout", type=Path, help="of github.com/json-schema-org/JSON-Schema-Test-Suite")
    parser.add_argument("--show", action="append", default=[], choices=Outcome.__members__, help="list these too")
    options = parser.parse_args()
    files = [file for draft in DRAFTS for file in sorted((options.checkout / "tests" / draft).glob("*.json"))]
    if not files:
        parser.error(f"{options.checkout} holds no tests")

    counts: Counter[Outcome] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(options.checkout / "remotes", folder, dirs_exist_ok=True)
        codec = Codec(options.binary.resolve(), Path(folder) / "schema-under-test.json")
        for file in files:
            for group in json.loads(file.read_text(encoding="utf-8")):
                for outcome, test, detail in run_group(codec, file, group):
                    counts[outcome] += 1
                    if outcome in WRONG or outcome.name in options.show:
                        place = f"{file.parent.name}/{file.name}: {group['description']}: {test}"
                        print(f"{outcome.name} {place}: {detail!r:.300}")
    for outcome in Outcome:
        print(f"{counts[outcome]:6}  {outcome.value}")
    wrong = sum(counts[outcome] for outcome in WRONG)
    print(f"{wrong} wrong results in {counts.total()}")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
