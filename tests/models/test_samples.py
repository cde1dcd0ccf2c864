"""Each sample model gets the verdict of the schema that the real SDK builds for it, on the right line."""

from __future__ import annotations

import json
import runpy
import shutil
import subprocess

import pytest
from openai.lib._parsing._responses import type_to_text_format_param

from project import FILE_FOR, REPOSITORY, Finding, Project, rules

SAMPLES = REPOSITORY / "tests/samples/models"

# The line and name of everything that has an error.
PYDANTIC_ERRORS = {
    "Contact": ["14 website"],
    "Invoice": [],
    "AgentStep": [],
    "Sentiment": ["41 scores"],
    "Detection": ["45 bbox", "46 best"],
    "OutlineNode": [],
    "Ticket": ["57 tags"],
    "Meeting": ["64 link"],
    "ToolCall": ["68 arguments", "69 result"],
    "Entities": ["74 Entities"],
    "MathAnswer": [],
    "Shipment": [],
    "Query": ["99 terms"],
    "HostConfig": ["105 HostConfig", "107 ip", "108 password", "109 key_file", "110 cert", "111 ports", "112 quota"],
    "SchemaField": [],
}
ZOD_ERRORS = {
    "contact": ["3 contact", "3 phone", "3 website"],
    "invoice": [],
    "agent_step": ["6 agent_step", "6 action", "8 submit"],
    "sentiment": ["9 sentiment", "9 scores"],
    "detection": ["10 detection", "10 bbox", "10 best"],
    "outline": ["11 outline", "11 children"],
    "ticket": ["12 ticket", "12 priority", "12 kind"],
    "meeting": ["13 length", "13 link"],
    "tool_call": ["14 tool_call", "14 arguments", "14 result"],
    "entities": ["15 entities"],
    "math_answer": [],
    "article": ["17 article", "17 slug"],
    "result": ["18 result"],
    "host_config": ["19 host_config", "19 net", "19 cert", "19 quota"],
    "shipment": ["21 shipment", "21 origin", "21 destination"],
}

BUILD_WITH_NODE_SDK = """
import { z } from "zod";
import { zodTextFormat } from "openai/helpers/zod";
const model = (await import("./models.mjs"))[process.argv[1]];
try {
  console.log(JSON.stringify({ throws: false, schema: zodTextFormat(model, "sample").schema }));
} catch {
  console.log(JSON.stringify({ throws: true, schema: z.toJSONSchema(model) }));
}
"""


@pytest.fixture(autouse=True)
def _copy_samples(project: Project) -> None:
    for name in FILE_FOR.values():
        shutil.copy(SAMPLES / name, project.root)


def verdict(findings: list[Finding]) -> set[tuple[str, str, str]]:
    return {(each["rule"], each["severity"], each["pointer"]) for each in findings if each["rule"] != "model-error"}


def assert_agrees(project: Project, findings: list[Finding], schema: object, file: str, places: list[str]) -> None:
    project.write("built.json", json.dumps(schema))
    assert verdict(findings) == verdict(project.check("built.json"))
    errors = [finding for finding in findings if finding["severity"] == "error"]
    assert project.places(errors) == {f"{file}:{place}" for place in places}
    assert all(finding["fix"] is None for finding in findings)


@pytest.mark.parametrize("name", PYDANTIC_ERRORS)
def test_pydantic_sample(project: Project, name: str) -> None:
    schema = type_to_text_format_param(runpy.run_path(str(SAMPLES / "models.py"))[name]).get("schema")
    findings = project.check("--python", f"models.py:{name}")
    assert "model-error" not in rules(findings)
    assert_agrees(project, findings, schema, "models.py", PYDANTIC_ERRORS[name])


@pytest.mark.parametrize("name", ZOD_ERRORS)
def test_zod_sample(project: Project, name: str) -> None:
    command = ["node", "--input-type=module", "--eval", BUILD_WITH_NODE_SDK, name]
    built = json.loads(subprocess.check_output(command, cwd=project.root))
    findings = project.check("--zod", f"models.mjs:{name}")
    assert ("model-error" in rules(findings)) == built["throws"]
    assert_agrees(project, findings, built["schema"], "models.mjs", ZOD_ERRORS[name])


@pytest.mark.parametrize("flag", FILE_FOR)
def test_a_whole_file_has_exactly_the_samples_as_roots(project: Project, flag: str) -> None:
    assert "Checked 15 schemas in 1 file" in project.run("--check", flag, FILE_FOR[flag]).stdout
