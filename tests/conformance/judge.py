#!/usr/bin/env python3
"""Measures a schema-lsp binary from outside. README.md beside this file explains each figure."""

import argparse
import copy
import json
import lzma
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema_rs

import subset

HERE = Path(__file__).parent
GOALS = {
    "verdict": 100.0,
    "caught": 100.0,
    "survived": 100.0,
    "accepted": 99.9,
    "clean": 100.0,
    "stable": 100.0,
    "fixed": 99.9,
    "same-rules": 99.5,
    "kept": 99.0,
    "safe-reach": 40.0,
    "safe-fix": 100.0,
    "encoded": 93.5,
    "round-trip": 99.9,
    "nulls-kept": 100.0,
    "native": 98.0,
    "sound": 100.0,
    "foretold": 99.5,
}
STAGES = {
    "check": ["caught", "survived"],
    "convert": [
        "caught",
        "survived",
        "accepted",
        "clean",
        "stable",
        "fixed",
        "same-rules",
        "kept",
        "safe-reach",
    ],
    "codec": [figure for figure in GOALS if figure != "verdict"],
}


RESHAPING = {"$ref", "allOf", "anyOf", "oneOf", "prefixItems"}
ENFORCED = {
    "string": {"enum", "pattern", "format", "minLength", "maxLength"},
    "number": {"enum", *subset.BOUNDS},
    "integer": {"enum", *subset.BOUNDS},
    "array": {"minItems", "maxItems"},
}


class Mark(NamedTuple):
    figure: str
    passed: float
    detail: str = ""


class Broke(Exception):
    """The binary crashed, hung, or printed something other than the agreed format."""


def run(binary: str, *args: str | Path, stdin: str = "") -> tuple[int, str]:
    try:
        done = subprocess.run([binary, *args], input=stdin.encode(), capture_output=True, timeout=20, check=False)
    except subprocess.TimeoutExpired as error:
        raise Broke(f"{args[0]} ran past 20 s") from error
    if not 0 <= done.returncode <= 5:
        raise Broke(f"{args[0]} exited with {done.returncode}")
    return done.returncode, done.stdout.decode()


def parse(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise Broke(f"output is not JSON: {text[:60]!r}") from error


def errors(binary: str, file: Path) -> list[dict[str, Any]]:
    report = parse(run(binary, "--check", "--format", "json", file)[1])
    return [finding for finding in report["findings"] if finding["severity"] == "error"]


def converted(binary: str, file: Path) -> Any:
    status, output = run(binary, "convert", file)
    return parse(output) if status == 0 else None


def residuals(binary: str, file: Path) -> list[str]:
    preview = parse(run(binary, "preview", "--format", "json", file)[1])
    return [residual["pointer"] for residual in preview["schemas"][0]["residuals"]]


def fixed_copy(binary: str, source: Path, name: str, *flags: str) -> Path:
    file = Path(shutil.copy(source, source.with_name(name)))
    run(binary, "--check", "--fix", *flags, file)
    return file


def codec(binary: str, verb: str, file: Path, values: list[Any]) -> list[dict[str, Any]]:
    """One result per value. A schema that the binary refuses fails every value."""
    lines = "".join(json.dumps(value) + "\n" for value in values)
    status, output = run(binary, verb, "--schema", file, "--lines", stdin=lines)
    if status == 2:
        return [{"status": "refused schema", "errors": []} for _ in values]
    results = [parse(line) for line in output.split("\n") if line]
    if len(results) != len(values):
        raise Broke(f"{verb} gave {len(results)} lines for {len(values)}")
    return results


def validator(schema: Any) -> Any:
    def offline(uri: str) -> Any:
        raise LookupError(uri)

    try:
        return jsonschema_rs.validator_for(schema, validate_formats=True, retriever=offline)
    except (ValueError, jsonschema_rs.ReferencingError):
        return None


def holds(checker: Any, value: Any) -> bool:
    return checker is not None and checker.is_valid(value)


def without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: without_nulls(item) for key, item in value.items() if item is not None}
    return [without_nulls(item) for item in value] if isinstance(value, list) else value


def came_back(value: Any, decoded: Any, defaults: list[Any]) -> bool:
    """Equal, except that an absent member may have taken a default from the schema."""
    if isinstance(value, dict) and isinstance(decoded, dict):
        return value.keys() <= decoded.keys() and all(
            came_back(value[key], item, defaults) if key in value else item in defaults for key, item in decoded.items()
        )
    if isinstance(value, list) and isinstance(decoded, list):
        return len(value) == len(decoded) and all(came_back(*two, defaults) for two in zip(value, decoded))
    return bool(value == decoded)


def slots(value: Any) -> Iterator[tuple[Any, Any]]:
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from slots(value[key])


def nulls_kept(value: Any, decoded: Any) -> bool:
    if isinstance(value, dict) and isinstance(decoded, dict):
        return all(key in decoded and nulls_kept(item, decoded[key]) for key, item in value.items())
    return not isinstance(value, list) or all(nulls_kept(*two) for two in zip(value, decoded, strict=False))


def leaves(value: Any) -> Counter[str]:
    scalars = (parent[key] for parent, key in slots([value]))
    return Counter(json.dumps(s) for s in scalars if s is not None and not isinstance(s, dict | list))


def mutants(answer: Any, rng: random.Random) -> Iterator[Any]:
    """Answers that differ from a good one in one place, as a model's might."""
    for _ in range(12):
        mutant = copy.deepcopy(answer)
        places = list(slots(mutant))
        if not places:
            return
        parent, key = rng.choice(places)
        old = parent[key]
        if isinstance(old, list):
            parent[key] = rng.choice([[], old + old[:1], old[1:], None])
        elif isinstance(old, str):
            parent[key] = rng.choice(["", "not a thing", old * 2, None])
        else:
            parent[key] = rng.choice([None, None, 0, -1, 10**6, 0.5, True])
        yield mutant


def kept(source: Any, node: Any, provider: dict[str, Any]) -> Iterator[Mark]:
    """Follows plain properties and items through both schemas: what the API supports must still be there."""
    if not isinstance(source, dict) or source.keys() & RESHAPING or not isinstance(source.get("type"), str):
        return
    wrapped = node is provider and not (source["type"] == "object" and source.get("properties"))
    if wrapped or isinstance(source.get("items"), list):
        return
    described = ""
    while isinstance(node, dict):
        described += str(node.get("description", ""))
        branches = [branch for branch in node.get("anyOf", []) if branch != {"type": "null"}]
        if "$ref" in node and node["$ref"].count("/") == 2:
            _, table, name = node["$ref"].split("/")
            node = provider[table].get(name)
        elif len(branches) == 1:
            node = branches[0]
        else:
            break
    node = subset.mapping(node)
    if isinstance(source.get("description"), str):
        yield Mark("kept", source["description"].strip() in described, "description")

    declared = subset.mapping(source.get("properties"))
    if source["type"] == "object" and declared:
        sent = subset.mapping(node.get("properties"))
        yield Mark("kept", [name for name in sent if name in declared] == list(declared), "property order")
        for name, child in declared.items():
            yield from kept(child, sent.get(name), provider)
    elif source["type"] == "array":
        yield from kept(source.get("items"), node.get("items"), provider)
    for key in source.keys() & ENFORCED.get(source["type"], set()):
        alone = {"type": source["type"], "items": {}, key: source[key]}
        if not list(subset.node_problems(alone, {})):
            yield Mark("kept", key in node or "enum" in node, key)


def judge_conversion(binary: str, source: Path, provider: Any) -> Iterator[Mark]:
    faults = [what for _, what in subset.problems(provider)] if provider else ["convert refused"]
    if provider and not validator(provider):
        faults.append("not a valid JSON Schema")
    yield Mark("accepted", not faults, "; ".join(faults[:2]))
    if not provider:
        return
    output = source.with_name("provider.json")
    output.write_text(json.dumps(provider, indent=2))
    alarms = errors(binary, output)
    yield Mark("clean", not alarms, alarms[0]["rule"] if alarms else "")
    unchanged = json.dumps(converted(binary, output)) == json.dumps(provider)
    yield Mark("stable", unchanged and not residuals(binary, output))

    fixed = fixed_copy(binary, source, "fixed.json", "--unsafe-fixes")
    left = [what for known, what in subset.problems(parse(fixed.read_text())) if known]
    left += [finding["rule"] for finding in errors(binary, fixed)]
    yield Mark("fixed", not left, "; ".join(left[:2]))
    # A fix in place only requires a nullable property, where a conversion keeps null and absence apart.
    if "__null__" not in json.dumps(provider):
        yield Mark("same-rules", converted(binary, fixed) == provider)


def judge_codec(binary: str, source: Path, safe: Path, provider: Any, case: dict[str, Any]) -> Iterator[Mark]:
    wire, original = validator(provider) if provider else None, validator(case["schema"])
    pairs = []
    for value, result in zip(case["valid"], codec(binary, "encode", source, case["valid"])):
        fits = result["status"] == "ok" and holds(wire, result["value"])
        yield Mark("encoded", fits, json.dumps(result)[:120])
        if result["status"] == "ok":
            pairs.append((value, result["value"], fits))
    if not pairs:
        return

    defaults = [parent[key] for parent, key in slots(case["schema"]) if key == "default"]
    rng = random.Random(case["name"])
    others = [m for _, answer, _ in pairs for m in mutants(answer, rng)] + case["invalid"]
    answers = [answer for _, answer, _ in pairs] + [a for a in others if holds(wire, a)]
    results = codec(binary, "decode", source, answers)
    for (value, answer, fits), result in zip(pairs, results):
        same = result["status"] == "ok" and came_back(without_nulls(value), without_nulls(result["value"]), defaults)
        yield Mark("round-trip", fits and same, json.dumps(result)[:120])
        # Where null is a default, it means what absence means.
        if same and value != without_nulls(value) and None not in defaults:
            yield Mark("nulls-kept", nulls_kept(value, result["value"]), json.dumps(result)[:120])
        if scalars := leaves(value):
            yield Mark("native", (scalars & leaves(answer)).total() / scalars.total())

    listed = residuals(binary, source)
    below = tuple(pointer + "/" for pointer in listed if pointer)
    # The validator here ignores OpenAPI's flag, which the product honours.
    openapi_nullable = '"nullable": true' in json.dumps(case["schema"])
    for answer, result in zip(answers, results):
        if result["status"] != "ok":
            named = [error["pointer"] for error in result["errors"]]
            yield Mark("foretold", any(p in listed or p.startswith(below) for p in named), str(named[:2]))
        elif not openapi_nullable:
            yield Mark("sound", holds(original, result["value"]), json.dumps(answer)[:120])

    after = codec(binary, "decode", safe, answers)
    changed = [a for a, x, y in zip(answers, results, after) if x["status"] != y["status"]]
    yield Mark("safe-fix", not changed, json.dumps(changed[:1])[:120])


def judge_case(binary: str, stage: str, line: str) -> tuple[str, list[Mark]]:
    case = json.loads(line)
    marks = []
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "source.json")
        source.write_text(json.dumps(case["schema"], indent=2))
        try:
            reported = errors(binary, source)
            if known := [what for sure, what in subset.problems(case["schema"]) if sure]:
                marks.append(Mark("caught", bool(reported), known[0]))
            if stage != "check":
                provider = converted(binary, source)
                safe = fixed_copy(binary, source, "safe.json")
            if stage != "check" and validator(case["schema"]):
                marks += judge_conversion(binary, source, provider)
                marks += kept(case["schema"], provider, provider) if provider else []
                if reported:
                    marks.append(Mark("safe-reach", not errors(binary, safe)))
                if stage == "codec":
                    marks += judge_codec(binary, source, safe, provider, case)
            marks.append(Mark("survived", True))
        except (Broke, KeyError, IndexError) as error:
            marks.append(Mark("survived", False, repr(error)))
    return case["name"], marks


def judge_verdicts(binary: str, folder: Path) -> Iterator[tuple[str, list[Mark]]]:
    for case in json.loads((folder / "index.json").read_text()):
        pointers = [finding["pointer"] for finding in errors(binary, folder / case["file"])]
        if case["verdict"] == "accept":
            right = not pointers
        else:
            right = any(f"{p}/".startswith(case["pointer"] + "/") for p in pointers)
        yield case["file"], [Mark("verdict", right, f"errors at {pointers[:3]}")]


def read_corpus(path: Path) -> Iterator[str]:
    """One JSON line per schema, from a packed corpus, a JSONSchemaBench checkout or its maskbench/data folder."""
    if not path.is_dir():
        with lzma.open(path, "rt") if path.suffix == ".xz" else path.open() as lines:
            yield from lines
        return
    data = path / "maskbench/data"
    for file in sorted((data if data.is_dir() else path).glob("*.json")):
        entry = json.loads(file.read_bytes())
        valid = [test["data"] for test in entry.get("tests", []) if test["valid"]]
        invalid = [test["data"] for test in entry.get("tests", []) if not test["valid"]]
        case = {"name": file.stem, "schema": entry["schema"], "valid": valid, "invalid": invalid}
        yield json.dumps(case)


def report(cases: Iterator[tuple[str, list[Mark]]], figures: list[str], show: int) -> bool:
    marks = defaultdict(list)
    for name, found in cases:
        for mark in found:
            marks[mark.figure].append((name, mark))
    short = []
    for figure in figures:
        count = len(marks[figure])
        if not count and figure == "nulls-kept":  # A small sample may hold no null.
            continue
        share = 100 * sum(mark.passed for _, mark in marks[figure]) / count if count else 0.0
        print(f"{figure:<11}{share:8.2f}% of {count:<7} goal {GOALS[figure]}%")
        for name, mark in [row for row in marks[figure] if not row[1].passed][:show]:
            print(f"    {name}  {mark.detail}")
        if share < GOALS[figure]:
            short.append(f"{figure} {share:.2f}%")
    print("short: " + ", ".join(short) if short else "all goals met")
    return not short


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stage", choices=["verdicts", *STAGES, "unpack"])
    parser.add_argument("target", help="the schema-lsp binary; for unpack, a folder to fill")
    parser.add_argument("--cases", type=Path, help="the corpus; for verdicts, another folder of cases")
    parser.add_argument("--every", type=int, default=1, help="take every Nth schema")
    parser.add_argument("--only", default="", help="take schemas whose name contains this")
    parser.add_argument("--show", type=int, default=5, help="failures to list per figure")
    args = parser.parse_args()

    if args.stage == "verdicts":
        cases = judge_verdicts(args.target, args.cases or HERE / "verdicts")
        return not report(cases, ["verdict"], args.show)
    if args.cases is None or not args.cases.exists():
        parser.error(
            "no corpus: give --cases a checkout of "
            "https://github.com/guidance-ai/jsonschemabench, or a .jsonl or .jsonl.xz file"
        )
    corpus = read_corpus(args.cases)
    lines = [line for line in corpus if args.only in line.split(",", 1)[0]][:: args.every]
    if args.stage == "unpack":
        Path(args.target).mkdir(parents=True, exist_ok=True)
        for case in map(json.loads, lines):
            Path(args.target, case["name"] + ".json").write_text(json.dumps(case["schema"], indent=2))
        return 0
    with ProcessPoolExecutor() as pool:
        cases = pool.map(partial(judge_case, args.target, args.stage), lines, chunksize=8)
        # How far safe fixes reach is a property of real schemas, not of a set written to be awkward.
        written = args.cases.suffix == ".jsonl"
        figures = [figure for figure in STAGES[args.stage] if not (written and figure == "safe-reach")]
        return not report(cases, figures, args.show)


if __name__ == "__main__":
    sys.exit(main())
