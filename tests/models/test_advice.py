"""Following each piece of advice clears its finding."""

from __future__ import annotations

from typing import NamedTuple

import pytest

from project import FILE_FOR, ZOD, Project


class Case(NamedTuple):
    rule: str
    advice: str
    before: str
    after: str
    flags: tuple[str, ...] = ()


RAW = ("--raw",)
FINE_TUNED = ("--profile", "openai-fine-tuned")

PYTHON_PRELUDE = """
from typing import *
from pathlib import Path
from pydantic import *

class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")
class Entry(Closed):
    key: str
    value: int
class Cat(Closed):
    kind: Literal["cat"]
class Dog(Closed):
    kind: Literal["dog"]
T = TypeVar("T")
class Page(Closed, Generic[T]):
    items: list[T]
"""


def model(*lines: str, base: str = "Closed") -> str:
    return f"class M({base}):\n" + "".join(f"    {line}\n" for line in lines)


def validated(annotation: str) -> str:
    return model(f"x: {annotation}", "@field_validator('x')", "@classmethod", "def check(cls, value): return value")


def python_chain(field: str) -> str:
    levels = "".join(f"class L{level + 1}(Closed):\n    x: L{level}{field}\n" for level in range(11))
    return "L0 = Entry\n" + levels + model("x: L11")


RECURSIVE = "class Node(Closed):\n    children: list['Node']\n"
PYDANTIC_CASES = [
    Case("optional-property", "remove its default", model("x: int = 1"), model("x: int | None"), RAW),
    Case("open-object", 'extra="forbid"', model("x: int", base="BaseModel"), model("x: int"), RAW),
    Case("map-object", "`list[Entry]`", model("x: dict[str, int]"), model("x: list[Entry]")),
    Case(
        "map-object",
        'replace `extra="allow"`',
        model("model_config = ConfigDict(extra='allow')", "x: int"),
        model("x: int", "rest: list[Entry]"),
    ),
    Case("tuple", "a field for each position", model("x: tuple[str, int]"), model("x: Entry")),
    Case("one-of", "plain union", model("x: Cat | Dog = Field(discriminator='kind')"), model("x: Cat | Dog"), RAW),
    Case("root-union", "`result: A | B`", "class M(RootModel[Cat | Dog]): pass", model("result: Cat | Dog")),
    Case("root-union", "`result: A | B`", "M = Cat | Dog", model("result: Cat | Dog")),
    Case("root-type", "`items: list[X]`", "class M(RootModel[list[Cat]]): pass", model("items: list[Cat]")),
    Case("root-ref", "field of another", RECURSIVE + "M = Node", RECURSIVE + model("tree: Node"), RAW),
    Case(
        "all-of",
        "all the fields in one model",
        model("x: Annotated[dict, WithJsonSchema({'allOf': [Cat.model_json_schema(), Entry.model_json_schema()]})]"),
        "class Both(Cat, Entry): pass\n" + model("x: Both"),
    ),
    Case("ref-siblings", "docstring", model("x: Cat = Field(description='A pet')"), model("x: Cat"), RAW),
    Case("missing-type", "concrete type", model("x: Any"), model("x: str")),
    Case("missing-type", "one type", model("x: Literal['a', 1]"), model("x: Literal['a', '1']")),
    Case("unsupported-format", "`str` in place of `HttpUrl`", model("x: HttpUrl"), validated("str")),
    Case("unsupported-format", "`str` in place of this type", model("x: Path"), validated("str")),
    Case(
        "unsupported-pattern",
        "without `pattern`",
        model("model_config = ConfigDict(regex_engine='python-re')", "x: str = Field(pattern='^(?!a)')"),
        validated("str"),
    ),
    Case("unsupported-keyword", "`list[X]` in place of `set[X]`", model("x: set[str]"), validated("list[str]")),
    Case("unsupported-keyword", "remove the constraint", model("x: int = Field(ge=1)"), validated("int"), FINE_TUNED),
    Case("enum-value", "change that value", model("""x: Literal['5"', '6']"""), model("x: Literal['5 in', '6']")),
    Case("property-name", "`alias`", model("""x: int = Field(alias='a"')"""), model("x: int = Field(alias='a')")),
    Case("too-deep", "remove those", python_chain(" = Field(description='Inner')"), python_chain("")),
    Case("invalid-name", "subclass it", "M = Page[Cat]", "class M(Page[Cat]): pass"),
    Case("model-error", "a type that JSON can hold", model("x: Callable[[], int]"), model("x: str")),
]

ZOD_PRELUDE = """
const cat = z.object({ kind: z.literal("cat") });
const dog = z.object({ kind: z.literal("dog") });
const entry = z.object({ key: z.string(), value: z.number() });
const named = entry.meta({ id: "Named" });
const nest = (depth, inner) => (depth === 0 ? inner : z.object({ x: nest(depth - 1, inner) }));
export const M = """


def field(schema: str) -> str:
    return f"z.object({{ x: {schema} }})"


REFINED = field("z.string().refine((text) => text !== '')")
TAGGED = "z.discriminatedUnion('kind', [cat, dog])"
ZOD_CASES = [
    Case("optional-property", "`.nullable()`", field("z.string().optional()"), field("z.string().nullable()")),
    Case("map-object", "`z.array(z.object(", field("z.record(z.string(), z.number())"), field("z.array(entry)")),
    Case("map-object", "in place of `z.looseObject()`", "z.looseObject({ x: z.string() })", field("z.string()")),
    Case("tuple", "a field for each position", field("z.tuple([z.string(), z.number()])"), field("entry")),
    Case("one-of", "`z.union()`", field("z.xor([cat, dog])"), field("z.union([cat, dog])")),
    Case("one-of", "`z.union()`", field(TAGGED), field("z.union([cat, dog])"), RAW),
    Case("root-union", "a field of an object", TAGGED, field(TAGGED)),
    Case("root-type", "a field of an object", "z.array(cat)", field("z.array(cat)")),
    Case("root-ref", "remove the `id`", "named", "entry", RAW),
    Case("all-of", "`.extend()`", field("named.and(cat)"), field("named.extend(cat.shape)"), RAW),
    Case("all-of", "one `.regex()`", field("z.string().regex(/^a/).regex(/z$/)"), field("z.string().regex(/^a.*z$/)")),
    Case(
        "ref-siblings",
        "where the shared schema is defined",
        field("named.describe('An entry')"),
        field("entry.meta({ id: 'Described', description: 'An entry' })"),
        RAW,
    ),
    Case("missing-type", "concrete schema", field("z.any()"), field("z.string()")),
    Case("missing-type", "for each type", field("z.literal(['a', 1])"), field("z.literal('a').or(z.literal(1))")),
    Case("unsupported-format", "in place of `z.url()`", field("z.url()"), REFINED),
    Case("unsupported-format", "plain `z.string()`", field("z.cidrv4()"), REFINED),
    Case("unsupported-pattern", "plain `z.string()`", field("z.string().regex(/^(?!a)/)"), REFINED),
    Case(
        "unsupported-keyword",
        "remove it from `.meta()`",
        field("z.array(z.string()).meta({ uniqueItems: true })"),
        field("z.array(z.string()).refine((all) => new Set(all).size === all.length)"),
    ),
    Case("unsupported-keyword", "remove the method", field("z.string().min(1)"), REFINED, FINE_TUNED),
    Case("enum-value", "change that value", field("""z.enum(['5"', '6'])"""), field("z.enum(['5 in', '6'])")),
    Case("property-name", "rename the key", """z.object({ 'a"': z.string() })""", field("z.string()")),
    Case("too-deep", "`.meta({ id:", "nest(12, cat)", "nest(6, nest(6, cat).meta({ id: 'Inner' }))"),
    Case("model-error", "`z.iso.datetime()`", field("z.date()"), field("z.iso.datetime()")),
]


def assert_advice_works(project: Project, flag: str, prelude: str, case: Case) -> None:
    arguments = (flag, f"{FILE_FOR[flag]}:M", *case.flags)
    project.write(FILE_FOR[flag], prelude + case.before)
    findings = project.check(*arguments)
    assert any(finding["rule"] == case.rule and case.advice in finding["message"] for finding in findings), findings
    project.write(FILE_FOR[flag], prelude + case.after)
    assert project.check(*arguments) == []


@pytest.mark.parametrize("case", PYDANTIC_CASES, ids=lambda case: case.rule)
def test_pydantic_advice(project: Project, case: Case) -> None:
    assert_advice_works(project, "--python", PYTHON_PRELUDE, case)


@pytest.mark.parametrize("case", ZOD_CASES, ids=lambda case: case.rule)
def test_zod_advice(project: Project, case: Case) -> None:
    assert_advice_works(project, "--zod", ZOD + ZOD_PRELUDE, case)
