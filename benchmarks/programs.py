"""Finds the programs under test, and installs a peer when a section first needs it."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "target/peers"


def ours() -> Path:
    return Path(os.environ["SCHEMA_LSP_BINARY"])


def schemalint() -> Path:
    install = ["cargo", "install", "schemalint", "--version", "1.4.0", "--locked", "--root", str(PEERS)]
    return provide("SCHEMALINT_BINARY", PEERS / "bin/schemalint", install)


def vscode_json_server() -> Path:
    install = ["npm", "install", "--prefix", str(PEERS), "vscode-langservers-extracted@4.10.0"]
    return provide("VSCODE_JSON_SERVER", PEERS / "node_modules/.bin/vscode-json-language-server", install)


def ruff() -> Path:
    install = [sys.executable, "-m", "pip", "install", "--target", str(PEERS / "ruff"), "ruff==0.17.8"]
    return provide("RUFF_BINARY", PEERS / "ruff/bin/ruff", install)


def oxlint() -> Path:
    install = ["npm", "install", "--prefix", str(PEERS), "oxlint@1.100.0"]
    return provide("OXLINT_BINARY", PEERS / "node_modules/.bin/oxlint", install)


def plain_validate() -> Path:
    build = ["cargo", "build", "--release", "--locked", "--example", "plain_validate"]
    target = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
    return provide("SCHEMA_LSP_BASELINE", target / "release/examples/plain_validate", build, always=True)


def provide(variable: str, program: Path, install: list[str], *, always: bool = False) -> Path:
    if given := os.environ.get(variable):
        return Path(given).resolve()
    if always or not program.exists():
        subprocess.run(install, cwd=ROOT, stdout=sys.stderr, check=True)
    return program
