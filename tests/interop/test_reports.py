"""SARIF and JUnit reports, read by the real schema and a real parser, with awkward names in them."""

import json
import os
import subprocess
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from jsonschema import Draft4Validator, FormatChecker

SARIF_SCHEMA = Path(__file__).parent / "node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"
FILE = "a b&<c>'\"%20#é😀.json"
PRINTABLE = ["<b>&amp;", "]]>", "it's", "é😀", "100%0A"]
NAMES = [*PRINTABLE, 'say "hi"', "back\\slash", "a\nb\r\tc", "\0\x1b[31m", "\ufffe\uffff", "[x](y)", "{0}", ""]
CLEAN = {"type": "object", "properties": {"a": {"type": "string"}}, "required": ["a"], "additionalProperties": False}


@pytest.fixture
def project(tmp_path: Path) -> Path:
    """Each awkward name is an optional property, and so appears in a finding."""
    faulty = {**CLEAN, "properties": {name: {"type": "string"} for name in NAMES}, "required": []}
    (tmp_path / FILE).write_text(json.dumps(faulty, indent=2))
    (tmp_path / "clean.json").write_text(json.dumps(CLEAN))
    (tmp_path / "broken.json").write_text('{"type": <')
    return tmp_path


def report(project: Path, format_name: str, *files: str) -> bytes:
    argv = [os.environ["SCHEMA_LSP_BINARY"], "--check", "--format", format_name, *files]
    done = subprocess.run(argv, cwd=project, capture_output=True)
    assert done.returncode == (files != ("clean.json",)), done.stderr
    return done.stdout


def places(project: Path, *files: str) -> list[tuple[str, str, int]]:
    findings = json.loads(report(project, "json", *files))["findings"]
    return [(finding["file"], finding["rule"], finding["start"]["line"]) for finding in findings]


def assert_names_survive(messages: list[str]) -> None:
    assert len(messages) >= len(NAMES)
    for name in PRINTABLE:
        assert any(name in message for message in messages), name


@pytest.mark.parametrize("files", [("clean.json",), (FILE, "clean.json", "broken.json")])
def test_sarif_is_valid(project: Path, files: tuple[str, ...]) -> None:
    validator = Draft4Validator(
        json.loads(SARIF_SCHEMA.read_text()), format_checker=FormatChecker(["uri", "uri-reference"])
    )
    log = json.loads(report(project, "sarif", *files))
    validator.validate(log)
    assert not validator.is_valid({**log, "runs": [{}]})


def test_sarif_holds_every_finding(project: Path) -> None:
    (run,) = json.loads(report(project, "sarif", FILE, "broken.json"))["runs"]
    found = []
    for result in run["results"]:
        location = result["locations"][0]["physicalLocation"]
        found.append((unquote(location["artifactLocation"]["uri"]), result["ruleId"], location["region"]["startLine"]))
    assert found == places(project, FILE, "broken.json")
    assert {rule for _, rule, _ in found} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert_names_survive([result["message"]["text"] for result in run["results"]])


def test_junit_holds_every_finding(project: Path) -> None:
    suites = ElementTree.fromstring(report(project, "junit", FILE, "broken.json"))
    cases = [case.attrib for case in suites.iter("testcase")]
    found = [(case["file"], case["name"].split()[0], int(case["line"])) for case in cases]
    assert found == places(project, FILE, "broken.json")
    assert [int(suite.attrib["failures"]) for suite in suites] == [len(suite.findall("*/failure")) for suite in suites]
    assert_names_survive([failure.attrib["message"] for failure in suites.iter("failure")])


def test_junit_shows_a_clean_file_as_a_pass(project: Path) -> None:
    (suite,) = ElementTree.fromstring(report(project, "junit", "clean.json"))
    assert (suite.attrib["name"], suite.attrib["tests"], suite.attrib["failures"]) == ("clean.json", "1", "0")


def failed_report(project: Path, format_name: str) -> bytes:
    argv = [os.environ["SCHEMA_LSP_BINARY"], "--check", "--format", format_name, "clean.json", "lost <&>.json"]
    done = subprocess.run(argv, cwd=project, capture_output=True)
    assert done.returncode == 2
    return done.stdout


def test_a_run_that_could_not_be_done_shows_as_failed(project: Path) -> None:
    log = json.loads(failed_report(project, "sarif"))
    Draft4Validator(json.loads(SARIF_SCHEMA.read_text())).validate(log)
    assert log["runs"][0]["invocations"][0]["executionSuccessful"] is False
    (error,) = ElementTree.fromstring(failed_report(project, "junit")).iter("error")
    assert "lost <&>.json" in error.attrib["message"]
