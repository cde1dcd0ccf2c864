"""Reads the code blocks and the status table of docs/decoding.md."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TEXT = (ROOT / "docs/decoding.md").read_text()
BLOCKS: list[tuple[str, str, str]] = re.findall(r'^```(\w*)(?: title="(.+?)")?\n(.*?)^```$', TEXT, re.M | re.S)

FILES = {title: body for _, title, body in BLOCKS if title}
# Each `$ command` of a console block, with the output shown under it.
TRANSCRIPT: list[tuple[str, str]] = [
    entry
    for language, _, body in BLOCKS
    if language == "console"
    for entry in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.M)
]
EXIT_STATUSES = {status: int(code) for status, code in re.findall(r"^\| `(\w+)` \| (\d) \|", TEXT, re.M)}
