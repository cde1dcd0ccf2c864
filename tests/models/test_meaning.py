"""A decoded value goes to the model's own parser, so the codec takes what that parser takes."""

import json
from typing import Any

import pytest

from project import PYDANTIC, ZOD, Project, rules

ZOD_TARGET = ("--zod", "models.mjs")
PYTHON_TARGET = ("--python", "models.py")
CONSTRAINED = "import re\nfrom typing import Annotated\nfrom pydantic import Field, StringConstraints\n" + PYDANTIC


def write_field(project: Project, field: str) -> None:
    project.write("models.mjs", f"{ZOD}export const model = z.object({{\n  x: {field}, // <- x\n}});\n")


def decoded(project: Project, target: tuple[str, str], *fields: object) -> list[Any]:
    """The value for each answer `{"x": field}`, or else its status."""
    answers = "\n".join(json.dumps({"x": field}) for field in fields)
    result = project.run("decode", "--lines", *target, stdin=answers)
    assert result.returncode in (0, 1), result.stderr
    return [line.get("value", line["status"]) for line in map(json.loads, result.stdout.splitlines())]


@pytest.mark.parametrize(
    ("field", "answer", "value", "wrong"),
    [
        ("z.number().default(10)", None, {}, "10"),
        ("z.string().prefault('a')", None, {}, 1),
        ("z.string().transform(Number).pipe(z.number())", "1", {"x": "1"}, 1),
        ("z.string().transform((text) => text.trim())", " a", {"x": " a"}, 1),
        ("z.stringbool()", "yes", {"x": "yes"}, True),
        ("z.codec(z.string(), z.date(), { decode: (s) => new Date(s), encode: String })", "2020", {"x": "2020"}, 1),
        ("z.object({})", {}, {"x": {}}, []),
        ("z.looseObject({})", [{"0": "a", "1": 1}], {"x": {"a": 1}}, {}),
        ("z.object({ a: z.int() }).and(z.object({ b: z.int() }))", {"a": 1, "b": 2}, {"x": {"a": 1, "b": 2}}, {"a": 1}),
    ],
)
def test_the_codec_uses_zods_input(project: Project, field: str, answer: object, value: object, wrong: object) -> None:
    write_field(project, field)
    assert decoded(project, ZOD_TARGET, answer, wrong) == [value, "invalid"]
    assert json.loads(project.run("encode", *ZOD_TARGET, stdin=json.dumps(value)).stdout) == {"x": answer}


def test_the_check_still_sees_the_side_that_the_sdk_sends(project: Project) -> None:
    write_field(project, "z.string().transform((text) => text.trim())")
    assert rules(project.check(*ZOD_TARGET)) == ["model-error"]


def test_only_a_field_whose_input_has_no_schema_is_blamed(project: Project) -> None:
    fields = "  a: z.string().transform(Number),\n  b: z.date(),\n"
    project.write("models.mjs", f"{ZOD}export const model = z.object({{\n{fields}}});\n")
    errors = project.run("convert", *ZOD_TARGET).stderr
    assert ("models.mjs:3:3" in errors, "models.mjs:4:3" in errors) == (False, True)


def test_the_codec_uses_pydantics_validation_mode(project: Project) -> None:
    fields = "    x: Annotated[int, PlainSerializer(str, return_type=str)] = 1\n"
    imports = "from typing import Annotated\nfrom pydantic import PlainSerializer\n"
    project.write("models.py", f"{imports}{PYDANTIC}class Model(BaseModel):\n{fields}")
    assert decoded(project, PYTHON_TARGET, 2, None, "2") == [{"x": 2}, {}, "invalid"]


@pytest.mark.parametrize(
    ("field", "fits", "breaks"),
    [
        ("z.string().regex(/^[a-z]{3}$/i)", "USD", "US1"),
        ("z.string().regex(/^[^a-c]$/i).describe('A letter').nullable()", "d", "B"),
        ("z.string().regex(/^a.b$/s)", "a\nb", "ab"),
        ("z.string().regex(/^b$/m)", "a\nb\nc", "abc"),
        ("z.string().regex(/b/y)", "ba", "ab"),
        (r"z.string().regex(/^(é)\1$/i)", "éÉ", "ée"),
        ("z.string().regex(/^a/i).regex(/z$/)", "Az", "AZ"),
        ("z.array(z.stringFormat('code', /^a$/i))", ["A"], ["b"]),
        ("z.record(z.string().regex(/^a/i), z.int())", [{"0": "A", "1": 1}], [{"0": "b", "1": 1}]),
        ("z.looseRecord(z.string().regex(/^a/i), z.int())", [{"0": "A", "1": 1}], [{"0": "A", "1": "1"}]),
    ],
)
def test_a_zod_flag_is_kept_by_the_codec_and_reported_by_the_check(
    project: Project, field: str, fits: object, breaks: object
) -> None:
    write_field(project, field)
    assert [result == "invalid" for result in decoded(project, ZOD_TARGET, fits, breaks)] == [False, True]
    lost = [finding for finding in project.check(*ZOD_TARGET) if finding["rule"] == "lost-regex-flag"]
    assert project.places(lost) == project.marked_places()


def test_a_flag_belongs_to_its_own_field(project: Project) -> None:
    write_field(project, "z.object({ a: z.string().regex(/^a$/i), b: z.string().regex(/^a$/) })")
    answers = [{"a": "A", "b": "a"}, {"a": "a", "b": "A"}]
    assert decoded(project, ZOD_TARGET, *answers) == [{"x": answers[0]}, "invalid"]


@pytest.mark.parametrize("regex", [r"/^\d+$/i", "/^[a-zA-Z]+$/gi", "/^a$/su", "/^[a-z]$/v"])
def test_a_flag_that_changes_nothing_is_not_reported(project: Project, regex: str) -> None:
    write_field(project, f"z.string().regex({regex})")
    assert project.check(*ZOD_TARGET) == []


def test_the_advised_pattern_has_no_finding(project: Project) -> None:
    write_field(project, "z.string().regex(/^[a-z]{3}$/i)")
    [finding] = project.check(*ZOD_TARGET)
    assert (finding["severity"], finding["pointer"]) == ("warning", "/properties/x/pattern")
    assert finding["message"].endswith("write it as `^[a-zA-Z]{3}$`")
    write_field(project, "z.string().regex(/^[a-zA-Z]{3}$/)")
    assert project.check(*ZOD_TARGET) == []


def test_a_pattern_that_cannot_hold_its_flag_is_left_to_zod(project: Project) -> None:
    write_field(project, r"z.string().regex(/^[\w--\d]$/v)")
    result = project.run("decode", *ZOD_TARGET, stdin='{"x": "a"}')
    assert (result.returncode, "lost-regex-flag" in result.stderr, "models.mjs:3:3" in result.stderr) == (0, True, True)


@pytest.mark.parametrize(
    ("field", "fits", "breaks"),
    [
        ("str = Field(pattern=re.compile('^[a-z]{3}$', re.I))", "USD", "US1"),
        ("str = Field(pattern=re.compile('^a . b$  # spaced', re.S | re.X))", "a\nb", "a b b"),
        (
            "dict[Annotated[str, StringConstraints(pattern=re.compile('^a', re.I))], int]",
            [{"0": "A", "1": 1}],
            [{"0": "A", "1": "1"}],
        ),
    ],
)
def test_a_python_flag_is_kept_by_the_codec_and_reported_by_the_check(
    project: Project, field: str, fits: object, breaks: object
) -> None:
    project.write("models.py", f"{CONSTRAINED}class Model(BaseModel):\n    x: {field}  # <- x\n")
    assert [result == "invalid" for result in decoded(project, PYTHON_TARGET, fits, breaks)] == [False, True]
    lost = [finding for finding in project.check(*PYTHON_TARGET) if finding["rule"] == "lost-regex-flag"]
    assert project.places(lost) == project.marked_places()


def test_an_inline_python_flag_is_not_lost(project: Project) -> None:
    field = "str = Field(pattern=re.compile('(?i)^a$'))"
    project.write("models.py", f"{CONSTRAINED}class Model(BaseModel):\n    x: {field}\n")
    assert (project.check(*PYTHON_TARGET), decoded(project, PYTHON_TARGET, "A")) == ([], [{"x": "A"}])
