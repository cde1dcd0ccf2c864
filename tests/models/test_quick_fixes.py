"""The real SDK takes a model that the server's quick fix has edited, and parses an answer to it."""

from __future__ import annotations

import json
import subprocess
import sys
from textwrap import dedent
from typing import Any, NamedTuple

import pytest

from editor import apply_quick_fix
from project import ZOD, Project

# Each prints its request, which never leaves the process, and is given the answer in its first argument.
ASK_PY = """
import json, sys
import httpx2
from openai import OpenAI
from models import M

def reply(request):
    print(request.content.decode())
    content = [{"type": "output_text", "text": sys.argv[1], "annotations": []}]
    return httpx2.Response(200, json={"status": "completed", "output": [{"type": "message", "content": content}]})

client = OpenAI(api_key="none", http_client=httpx2.Client(transport=httpx2.MockTransport(reply)))
"""
ASK_MJS = """
import OpenAI from "openai";
import { zodTextFormat } from "openai/helpers/zod";
import { z } from "zod";
import { M } from "./models.mjs";

async function fetch(_, request) {
  console.log(request.body);
  const content = [{ type: "output_text", text: process.argv[2], annotations: [] }];
  return Response.json({ status: "completed", output: [{ type: "message", content }] });
}
const client = new OpenAI({ apiKey: "none", fetch });
"""
FORMAT = '{"format": {"type": "json_schema", "name": "m", "strict": %s, "schema": %s}}'
CREATE_PY = f'client.responses.create(model="gpt-5", input="", text={FORMAT % ("True", "%s")})\n'
CREATE_MJS = f'await client.responses.create({{ model: "gpt-5", input: "", text: {FORMAT % ("true", "%s")} }});\n'

PYDANTIC = 'assert client.responses.parse(model="gpt-5", input="", text_format=M).output_parsed\n'
RAW_PYDANTIC = CREATE_PY % "M.model_json_schema()" + "M.model_validate_json(sys.argv[1])\n"
DICT = CREATE_PY % "M"
ZOD_HELPER = 'await client.responses.parse({ model: "gpt-5", input: "", text: { format: zodTextFormat(M, "m") } });\n'
RAW_ZOD = CREATE_MJS % 'z.toJSONSchema(M, { io: "input" })' + "M.parse(JSON.parse(process.argv[2]));\n"
OBJECT = CREATE_MJS % "M"


class Case(NamedTuple):
    rule: str
    site: str
    model: str
    # For the field `a`, in the fixed shape.
    answer: Any


def model(field: str, *, before: str = "", base: str = "BaseModel") -> str:
    return f"from pydantic import BaseModel, Field\n{dedent(before)}\nclass M({base}):\n    {field}\n"


def shape(field: str) -> str:
    return f"export const M = z.strictObject({{ a: {field} }});\n"


ENTRIES = [{"key": "k", "value": 1}]
CLOSED = "BaseModel, extra='forbid'"
PETS = f"""
from typing import Annotated, Literal
from pydantic import Discriminator
class Cat({CLOSED}):
    kind: Literal["cat"]
class Dog({CLOSED}):
    kind: Literal["dog"]
"""
DATACLASS = """
from dataclasses import dataclass, field
@dataclass
class Row:
    b: dict[str, int] = field(default_factory=dict)
"""
TYPED_DICT = """
from typing import Optional
from pydantic import HttpUrl
from typing_extensions import TypedDict
class Row(TypedDict):
    b: Optional[%s]
"""
OPEN_DICT = "TEXT = {'type': 'string'}\nM = dict(type='object', properties={'a': TEXT}, required=%s)\n"
PYTHON_CASES = [
    Case("map-object", PYDANTIC, model("a: dict[str, int] = Field(default_factory=dict)"), ENTRIES),
    Case("map-object", PYDANTIC, model("a: dict[str, int] = {'k': 1}"), ENTRIES),
    Case("map-object", PYDANTIC, model("a: dict"), [{"key": "k", "value": "v"}]),
    Case("map-object", PYDANTIC, model("a: dict[str, 'M']"), [{"key": "k", "value": {"a": []}}]),
    Case(
        "map-object",
        PYDANTIC,
        model("a: Optional[Dict[str, Dict[str, int]]] = None", before="from typing import Dict, Optional"),
        [{"key": "k", "value": ENTRIES}],
    ),
    Case("map-object", PYDANTIC, model("a: Row", before=DATACLASS), {"b": ENTRIES}),
    Case("map-object", PYDANTIC, model("a: Row", before=TYPED_DICT % "dict[str, int]"), {"b": ENTRIES}),
    Case("map-object", RAW_PYDANTIC, model("a: dict[str, int]", base=CLOSED), ENTRIES),
    Case("unsupported-format", PYDANTIC, model("a: HttpUrl", before="from pydantic import HttpUrl"), "https://a.b"),
    Case("unsupported-format", PYDANTIC, model("a: Path = Path('.')", before="from pathlib import Path"), "a/b"),
    Case("unsupported-format", PYDANTIC, model("a: Row", before=TYPED_DICT % "HttpUrl"), {"b": "https://a.b"}),
    Case("unsupported-keyword", PYDANTIC, model("a: set[int] = Field(default_factory=set)"), [1, 1]),
    Case("missing-type", PYDANTIC, model("a: object"), "[1]"),
    Case(
        "one-of",
        RAW_PYDANTIC,
        model("a: Cat | Dog = Field(discriminator='kind')", before=PETS, base=CLOSED),
        {"kind": "dog"},
    ),
    Case(
        "one-of",
        RAW_PYDANTIC,
        model("a: list[Annotated[Cat | Dog, Discriminator('kind')]]", before=PETS, base=CLOSED),
        [{"kind": "dog"}],
    ),
    Case("optional-property", RAW_PYDANTIC, model("a: int = None", base=CLOSED), None),
    Case("open-object", RAW_PYDANTIC, model("a: int"), 1),
    Case("open-object", DICT, OPEN_DICT % "['a']", "b"),
    Case("optional-property", DICT, OPEN_DICT % "[], additionalProperties=False", None),
]
TAGGED = "z.strictObject({ kind: z.literal('cat') }), z.strictObject({ kind: z.literal('dog') })"
OBJECT_OF = "export const M = { type: 'object', properties: { a: %s }, required: ['a'], additionalProperties: false };"
ANY_ZOD_CASES = [
    Case("optional-property", ZOD_HELPER, shape("z.string().optional()"), None),
    Case("unsupported-format", ZOD_HELPER, shape("z.string().url().describe('Home')"), "https://a.b"),
    Case("map-object", ZOD_HELPER, shape("z.record(z.string(), z.number())"), ENTRIES),
    Case("map-object", ZOD_HELPER, shape("z.record(z.string(), z.any()).default({})"), [{"key": "k", "value": "v"}]),
    Case("map-object", ZOD_HELPER, shape("z.object({ b: z.number() }).passthrough()"), {"b": 1}),
]
NEWEST_ZOD_CASES = [
    Case("unsupported-format", ZOD_HELPER, shape("z.url()"), "https://a.b"),
    Case("unsupported-format", ZOD_HELPER, shape("z.base64()"), "YQ=="),
    Case("unsupported-pattern", ZOD_HELPER, shape("z.iso.duration()"), "P1D"),
    Case("missing-type", ZOD_HELPER, shape("z.unknown()"), "[1]"),
    Case("optional-property", RAW_ZOD, shape("z.string().nullish()"), None),
    Case("optional-property", RAW_ZOD, shape("z.number().optional().default(1)"), 2),
    Case("one-of", RAW_ZOD, shape(f"z.discriminatedUnion('kind', [{TAGGED}])"), {"kind": "dog"}),
    Case("open-object", RAW_ZOD, shape("z.object({ b: z.number() })"), {"b": 1}),
    Case("map-object", OBJECT, OBJECT_OF % "{ type: 'object', additionalProperties: { type: 'number' } }", []),
]


def is_taken(project: Project, command: list[str], case: Case) -> bool:
    """Whether the SDK throws on neither the model nor the answer, and its request passes the check."""
    answer = json.dumps({"a": case.answer})
    sent = subprocess.run([*command, answer], cwd=project.root, capture_output=True, text=True, timeout=120)
    print(sent.stderr)
    return sent.returncode == 0 and project.run("--check", "-", stdin=sent.stdout).returncode == 0


def assert_fix_is_taken(project: Project, name: str, command: list[str], case: Case) -> None:
    assert not is_taken(project, command, case)
    apply_quick_fix(project, name, case.rule)
    assert is_taken(project, command, case), (project.root / name).read_text()
    assert project.check(name) == []


@pytest.mark.parametrize("case", PYTHON_CASES, ids=lambda case: case.rule)
def test_python(bare_project: Project, case: Case) -> None:
    bare_project.write("models.py", case.model)
    bare_project.write("ask.py", ASK_PY + case.site)
    assert_fix_is_taken(bare_project, "models.py", [sys.executable, "-B", "ask.py"], case)


@pytest.mark.parametrize(
    ("zod", "case"),
    [("zod", case) for case in ANY_ZOD_CASES + NEWEST_ZOD_CASES] + [("zod3", case) for case in ANY_ZOD_CASES],
    ids=lambda value: getattr(value, "rule", value),
)
def test_javascript(bare_project: Project, zod: str, case: Case) -> None:
    bare_project.install_node_packages("openai", zod=zod)
    bare_project.write("models.mjs", ZOD + case.model)
    bare_project.write("ask.mjs", ASK_MJS + case.site)
    assert_fix_is_taken(bare_project, "models.mjs", ["node", "ask.mjs"], case)
