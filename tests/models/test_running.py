"""When the user's code runs, in which interpreter, and what is said when it cannot."""

import sys

import pytest

from project import FILE_FOR, PYDANTIC, REPOSITORY, ZOD, Project, rules

GOOD = {
    "--python": PYDANTIC + "class M(BaseModel):\n    x: int = 1\n",
    "--zod": ZOD + "export const M = z.object({ x: z.discriminatedUnion('k', [1, 2].map(tagged)) });\n"
    "function tagged(k) { return z.object({ k: z.literal(k) }); }\n",
}
REPAIRED_BY_SDK = {"--python": ["open-object", "optional-property"], "--zod": ["one-of"]}
each_language = pytest.mark.parametrize("flag", FILE_FOR)


@each_language
def test_raw_shows_what_the_sdk_repairs(project: Project, flag: str) -> None:
    project.write(FILE_FOR[flag], GOOD[flag])
    assert project.check(flag, FILE_FOR[flag]) == []
    assert rules(project.check(flag, FILE_FOR[flag], "--raw")) == REPAIRED_BY_SDK[flag]


@each_language
def test_without_the_sdk_the_generators_schema_is_checked(bare_project: Project, flag: str) -> None:
    bare_project.install_node_packages("zod")
    bare_project.create_venv(".venv", without="openai")
    file = f"src/{FILE_FOR[flag]}"
    bare_project.write(file, GOOD[flag])
    assert rules(bare_project.check(flag, file)) == REPAIRED_BY_SDK[flag]
    assert "the OpenAI SDK cannot be loaded" in bare_project.run("--check", flag, file).stderr


def test_the_flag_and_then_the_active_environment_win_over_a_local_one(project: Project) -> None:
    project.create_venv(".venv", without="pydantic")
    project.write("models.py", GOOD["--python"])
    assert ".venv/bin/python cannot import pydantic" in project.failure("--python", "models.py")
    assert project.check("--python", "models.py", "--python-exe", sys.executable) == []
    project.environment["VIRTUAL_ENV"] = sys.prefix
    assert project.check("--python", "models.py") == []


def test_only_a_flag_runs_code(project: Project) -> None:
    project.write("schema-lsp.toml", 'python = ["models"]\nzod = ["models.mjs:M"]')
    project.write("models.py", GOOD["--python"] + "open('python-ran', 'w')")
    project.write("models.mjs", GOOD["--zod"] + "(await import('node:fs')).writeFileSync('node-ran', '');")
    project.write("below/open.json", '{"type": "object", "properties": {}}')
    assert rules(project.check(".")) == ["open-object"]
    assert list(project.root.glob("*-ran")) == []

    result = project.run("--check", "--python", "--zod", folder="below")
    assert (result.returncode, result.stdout) == (0, "Checked 2 schemas in 2 files: nothing is refused.\n")
    assert len(list(project.root.glob("*-ran"))) == 2
    assert "Checked 3 schemas in 3 files" in project.run("--check", "below", "--python", "--zod").stdout


def test_the_config_sets_severities(project: Project) -> None:
    project.write("schema-lsp.toml", '[rules]\nopen-object = "off"\noptional-property = "warning"')
    project.write("models.py", GOOD["--python"])
    assert [finding["severity"] for finding in project.check("--python", "models.py", "--raw")] == ["warning"]


@each_language
def test_fix_leaves_the_project_as_it_is(project: Project, flag: str) -> None:
    project.write(FILE_FOR[flag], GOOD[flag])
    assert rules(project.check(flag, FILE_FOR[flag], "--raw", "--fix", "--unsafe-fixes")) == REPAIRED_BY_SDK[flag]
    assert (project.root / FILE_FOR[flag]).read_text() == GOOD[flag]
    assert {path.name for path in project.root.iterdir()} == {FILE_FOR[flag], "node_modules"}


@pytest.mark.parametrize(
    ("flag", "noise"),
    [
        ("--python", "import os\nos.write(1, b'{' * 500_000)\nos.write(2, b'\\xff' * 500_000)"),
        ("--python", "import threading, time\nthreading.Thread(target=time.sleep, args=[600]).start()"),
        ("--python", "if __name__ == '__main__':\n    raise SystemExit(1)"),
        ("--zod", "console.log('{'.repeat(500000)); console.error('!'.repeat(500000));"),
        ("--zod", "setInterval(() => {}, 1000);"),
    ],
)
def test_what_else_the_module_does_is_harmless(project: Project, flag: str, noise: str) -> None:
    project.write(FILE_FOR[flag], GOOD[flag] + noise)
    assert project.check(flag, FILE_FOR[flag]) == []


@pytest.mark.parametrize(
    ("flag", "source", "cause"),
    [
        ("--python", "import absent_package", "No module named 'absent_package'"),
        ("--python", "\nraise ValueError('\\x1b[31mred')", "ValueError: \\u{1b}[31mred"),
        ("--python", "def (", "SyntaxError"),
        ("--python", "raise SystemExit(0)", "the import failed: SystemExit"),
        ("--python", "import os\nos.write(2, b'last words')\nos._exit(3)", "last words"),
        ("--python", PYDANTIC, "it defines no Pydantic model"),
        ("--python", "from pydantic.v1 import BaseModel\nclass M(BaseModel): ...", "Pydantic 2 is needed"),
        ("--zod", "import 'absent-package';", "Cannot find package 'absent-package'"),
        ("--zod", "\nthrow new Error('no key');", "models.mjs:2"),
        ("--zod", "process.exit(0);", "stopped with no result"),
        ("--zod", ZOD + "const hidden = z.string();", "it exports no Zod schema"),
    ],
)
def test_a_module_that_gives_no_model(project: Project, flag: str, source: str, cause: str) -> None:
    project.write(FILE_FOR[flag], source)
    assert cause in project.failure(flag, FILE_FOR[flag])


@pytest.mark.parametrize(("flag", "source"), [("--python", "while True: pass"), ("--zod", "for (;;);")])
def test_the_time_limit(project: Project, flag: str, source: str) -> None:
    project.write(FILE_FOR[flag], source)
    assert "still running after 1 s" in project.failure(flag, FILE_FOR[flag], "--model-timeout", "1")


@each_language
def test_a_target_that_is_not_there(project: Project, flag: str) -> None:
    file = FILE_FOR[flag]
    assert f"cannot load {file}" in project.failure(flag, file)
    assert "needs a target" in project.failure(flag)
    project.write(file, GOOD[flag])
    assert "`Other`; its models: M" in project.failure(flag, f"{file}:Other")
    assert "cannot start absent" in project.failure(flag, file, "--python-exe", "absent", "--node-exe", "absent")


def test_one_failure_hides_no_other_finding(project: Project) -> None:
    project.write("models.py", GOOD["--python"])
    result = project.run("--check", "--python", "absent", "--python", "models", "--raw")
    assert result.returncode == 2
    assert "error[open-object]" in result.stdout


def test_older_versions(bare_project: Project) -> None:
    bare_project.install_node_packages(zod="zod3")
    bare_project.environment["PYTHONPATH"] = str(REPOSITORY / "target/models/pydantic-1")
    for flag, cause in [("--python", "but Pydantic 2 is needed"), ("--zod", "is a Zod 3 schema, but Zod 4 is needed")]:
        bare_project.write(FILE_FOR[flag], GOOD[flag])
        assert cause in bare_project.failure(flag, FILE_FOR[flag])


def test_typescript_with_nothing_to_run_it(project: Project) -> None:
    # Even a Node that strips types cannot run an enum.
    project.write("models.ts", GOOD["--zod"] + "enum Size { Small }")
    assert "add tsx, esbuild or typescript" in project.failure("--zod", "models.ts")
