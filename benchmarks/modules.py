"""From an edit of a Python module to its diagnostics, beside `ruff server`."""

import random
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import programs
from client import Client
from measure import interleaved
from setting import Setting
from tables import against_peer, duration, table

LINES = 2_000
PROJECT_SIZES = (10, 5_000)
# One other file in this many has a site.
SITE_SPACING = 25
HEADER = """from typing import Literal

from openai import OpenAI
from pydantic import BaseModel, Field

from app.common import Address, Status

client = OpenAI()
"""
COMMON = """from enum import Enum

from pydantic import BaseModel


class Status(str, Enum):
    OPEN = "open"
    DONE = "done"


class Address(BaseModel):
    street: str
    city: str | None
"""
TYPES = ["str", "int", "float | None", "list[str]", "Status", "Address", "list[Address]", 'Literal["a", "b"]']


def model(name: str, generator: random.Random, *, has_map: bool) -> str:
    fields = [
        f'    field_{n}: {generator.choice(TYPES)} = Field(description="What field {n} of {name} holds")\n'
        for n in range(generator.randint(4, 12))
    ]
    extra = "    scores: dict[str, float]\n" if has_map else ""
    return f'\n\nclass {name}(BaseModel):\n    """A record, typed here."""\n\n{"".join(fields)}{extra}'


def site(name: str) -> str:
    call = f'client.responses.parse(model="gpt-5", input=text, text_format={name})'
    return f"\n\ndef ask_{name.lower()}(text: str) -> object:\n    reply = {call}\n    return reply.output_parsed\n"


def function(number: int) -> str:
    return f"""

def total_{number}(rows: list[dict[str, int]], least: int = {number}) -> int:
    total = 0
    for row in rows:
        if row.get("count", 0) > least:
            total += row["count"] * len(row)
    return total
"""


def module(generator: random.Random, *, sites_per_ten_models: int, functions_per_model: int) -> tuple[str, list[str]]:
    """The text, and the names of its models."""
    text, names = HEADER, list[str]()
    while text.count("\n") < LINES:
        number = len(names)
        names.append(f"Model{number}")
        text += model(names[-1], generator, has_map=number % 10 == 0)
        text += site(names[-1]) if number % 10 < sites_per_ten_models else ""
        text += "".join(function(number * 100 + n) for n in range(functions_per_model))
    return text, names


def projects(setting: Setting) -> Iterator[tuple[str, bool, Path]]:
    """Each label, whether there are findings, and the module that is edited."""
    generator = setting.random()
    for size in PROJECT_SIZES:
        root = f"project{size}"
        setting.write(f"{root}/.git/HEAD", "")
        setting.write(f"{root}/app/common.py", COMMON)
        for n in range(size):
            own = model("Own", generator, has_map=False) + site("Own") if n % SITE_SPACING == 0 else ""
            plain = "".join(map(function, range(10)))
            setting.write(f"{root}/app/part{n // 50}/file{n}.py", HEADER + own + plain if own else plain)

        text, names = module(generator, sites_per_ten_models=0, functions_per_model=0)
        imports = f"from openai import OpenAI\nfrom app.models import {', '.join(names[::5])}\nclient = OpenAI()\n"
        setting.write(f"{root}/app/asking.py", imports + "".join(map(site, names[::5])))
        label = f"{len(names)} models, {len(names[::5])} sent from a closed file"
        yield f"{label} | {size:,}", True, setting.write(f"{root}/app/models.py", text)
        for name, functions in (("mixed", 8), ("dense", 0)):
            text, names = module(generator, sites_per_ten_models=10, functions_per_model=functions)
            yield (
                f"{len(names)} models, each with its site | {size:,}",
                True,
                setting.write(f"{root}/app/{name}.py", text),
            )
        text, names = module(generator, sites_per_ten_models=0, functions_per_model=0)
        fields = "".join(f"    {name.lower()}: {name}\n" for name in names)
        text += f"\n\nclass Whole(BaseModel):\n{fields}{site('Whole')}"
        yield f"{len(names)} models, all in one schema | {size:,}", True, setting.write(f"{root}/app/whole.py", text)
        text = 'NOTE = "typed here"\n' + "".join(map(function, range(LINES // 8)))
        yield f"No schema | {size:,}", False, setting.write(f"{root}/app/plain.py", text)


class Typist:
    """Both servers push their diagnostics to a client that cannot pull them."""

    def __init__(self, argv: list[str | Path], file: Path) -> None:
        text, self.uri, self.version = file.read_text(), file.as_uri(), 1
        # In the docstring of a model that is sent, where the module has one.
        before = text[: text.index("typed here", max(text.find("class Model10("), 0))]
        self.cursor = {"line": before.count("\n"), "character": len(before.rsplit("\n", 1)[-1])}
        self.client = Client(argv, hides_log=True)
        root = file.parent.parent.as_uri()
        params = {"processId": None, "rootUri": root, "workspaceFolders": [{"uri": root, "name": "project"}]}
        start = time.perf_counter()
        self.client.wait_for(self.client.request("initialize", {**params, "capabilities": {}}))
        self.client.notify("initialized", {})
        item = {"uri": self.uri, "languageId": "python", "version": 1, "text": text}
        self.client.notify("textDocument/didOpen", {"textDocument": item})
        self.first_result = self.await_diagnostics() - start

    def await_diagnostics(self) -> float:
        while True:
            message = self.client.wait_for(b"textDocument/publishDiagnostics")
            params = message.field("params")
            if params["version"] == self.version:
                self.count = len(params["diagnostics"])
                return message.arrival

    def edit_latency(self) -> float:
        self.version += 1
        change = {"range": {"start": self.cursor, "end": self.cursor}, "text": "x"}
        document = {"uri": self.uri, "version": self.version}
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})
        start = time.perf_counter()
        return self.await_diagnostics() - start

    def close(self) -> None:
        self.client.close()


def diagnostics(setting: Setting) -> None:
    def rows() -> Iterator[list[str]]:
        for label, is_faulty, file in projects(setting):
            with (
                closing(Typist([programs.ours(), "--stdio"], file)) as ours,
                closing(Typist([programs.ruff(), "server"], file)) as theirs,
            ):
                if bool(ours.count) != is_faulty:
                    raise RuntimeError(f"{label}: {ours.count} diagnostics")
                our_time, their_time = interleaved([ours.edit_latency, theirs.edit_latency], setting.rounds * 5)
                yield [*against_peer(label, our_time, their_time, 1), duration(ours.first_result)]

    columns = ["Module of 2,000 lines", "Other files", "schema-lsp", "ruff server", "Ratio", "Goal", "Our first result"]
    table("Edit to diagnostics in code", columns, rows())
