"""`convert`, `preview`, `decode` and `encode` take a model in place of a schema file."""

import json

import pytest

from project import FILE_FOR, PYDANTIC, ZOD, Project

SOURCE = {
    "--python": PYDANTIC + "class Review(BaseModel):\n    scores: dict[str, int]\n    note: str = ''\n",
    "--zod": ZOD + "export const Review = z.object({\n    scores: z.record(z.string(), z.int()),\n"
    "    note: z.string().optional(),\n});\n",
}
VALUE = {"scores": {"plot": 4}}
ANSWER = {"scores": [{"0": "plot", "1": 4}], "note": None}


@pytest.fixture(params=FILE_FOR)
def target(request: pytest.FixtureRequest, project: Project) -> tuple[str, str]:
    flag: str = request.param
    project.write(FILE_FOR[flag], SOURCE[flag])
    return flag, FILE_FOR[flag]


def test_convert_gives_a_format_that_passes(project: Project, target: tuple[str, str]) -> None:
    converted = project.run("convert", *target, "--as", "responses").stdout
    assert json.loads(converted)["name"] == "Review"
    project.write("format.json", converted)
    assert project.check("format.json") == []


def test_preview_points_into_the_source(project: Project, target: tuple[str, str]) -> None:
    assert f"{target[1]}:3:5" in project.run("preview", *target).stdout


def test_encode_and_decode(project: Project, target: tuple[str, str]) -> None:
    assert json.loads(project.run("encode", *target, stdin=json.dumps(VALUE)).stdout) == ANSWER
    assert json.loads(project.run("decode", *target, stdin=json.dumps(ANSWER)).stdout) == VALUE
    assert project.run("decode", *target, stdin='{"scores": 1, "note": null}').returncode == 1


def test_a_file_and_a_model_exclude_each_other(project: Project, target: tuple[str, str]) -> None:
    for arguments in [("convert", "a.json"), ("decode", "--schema", "a.json")]:
        assert "cannot be used with" in project.run(*arguments, *target).stderr


def test_several_models_need_a_name(project: Project) -> None:
    project.write("models.mjs", SOURCE["--zod"] + "export const Dated = z.object({ at: z.date() });")
    result = project.run("convert", "--zod", "models.mjs")
    assert result.returncode == 2
    assert "one of `Dated`, `Review`" in result.stderr
    assert project.run("convert", "--zod", "models.mjs:Review").returncode == 0


def test_a_model_without_a_json_schema_is_refused(project: Project) -> None:
    project.write("models.mjs", ZOD + "export const Dated = z.object({ at: z.date() });")
    for command, status in [("convert", 1), ("decode", 2)]:
        result = project.run(command, "--zod", "models.mjs")
        assert (result.returncode, "models.mjs:2:33" in result.stderr) == (status, True)
