#!/usr/bin/env python3
"""Stands in for the binary before the judge. The package does all but the fixes and their reports."""

import os
import sys
from dataclasses import asdict
from decimal import Decimal
from json import loads
from pathlib import Path
from typing import Any

from schema_lsp import CheckError, Codec, InvalidJsonError, SchemaError
from schema_lsp._native import to_json


def codec_of(file: str) -> Codec[Any]:
    try:
        return Codec(Path(file).read_bytes(), parse_float=Decimal)
    except SchemaError:
        sys.exit(2)


def result(codec: Codec[Any], verb: str, line: bytes) -> dict[str, object]:
    try:
        if verb == "decode":
            return {"status": "ok", "value": codec.decode(line)}
        return {"status": "ok", "value": loads(codec.encode(loads(line, parse_float=Decimal)), parse_float=Decimal)}
    except (CheckError, InvalidJsonError) as error:
        return {"status": "invalid", "errors": [asdict(problem) for problem in error.problems]}


def write(value: object) -> None:
    sys.stdout.buffer.write(f"{to_json(value)}\n".encode())


match sys.argv[1:]:
    case ["decode" | "encode" as verb, "--schema", file, "--lines"]:
        codec = codec_of(file)
        for line in sys.stdin.buffer:
            write(result(codec, verb, line))
    case ["convert", file]:
        write(codec_of(file).schema)
    case ["preview", "--format", "json", file]:
        write({"schemas": [{"residuals": [asdict(residual) for residual in codec_of(file).residuals]}]})
    case arguments:
        binary = os.environ["SCHEMA_LSP_BINARY"]
        os.execv(binary, [binary, *arguments])
