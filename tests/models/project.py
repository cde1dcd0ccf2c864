"""A user's project in a temporary folder, and the real binary run in it."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import sysconfig
import venv
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent
from typing import Any

SUITE = Path(__file__).resolve().parent
REPOSITORY = SUITE.parent.parent
BINARY = Path(os.environ["SCHEMA_LSP_BINARY"]).resolve()

PYDANTIC = "from pydantic import BaseModel\n"
ZOD = 'import { z } from "zod";\n'
FILE_FOR = {"--python": "models.py", "--zod": "models.mjs"}

Finding = dict[str, Any]


@dataclass
class Project:
    root: Path
    environment: dict[str, str]

    @classmethod
    def create(cls, root: Path) -> Project:
        """The suite's own virtual environment is active."""
        return cls(root, {**os.environ, "VIRTUAL_ENV": sys.prefix})

    def write(self, name: str, text: str) -> None:
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(dedent(text), encoding="utf-8")

    def install_node_packages(self, *names: str, **aliases: str) -> None:
        (self.root / "node_modules").mkdir()
        for name, source in {**{name: name for name in names}, **aliases}.items():
            (self.root / "node_modules" / name).symlink_to(SUITE / "node_modules" / source)

    def create_venv(self, name: str, without: str) -> None:
        """An inactive environment with all the suite's packages but one."""
        venv.create(self.root / name, symlinks=True)
        packages = next((self.root / name).glob("lib/*/site-packages"))
        for package in Path(sysconfig.get_path("purelib")).iterdir():
            if package.name != without:
                (packages / package.name).symlink_to(package)
        self.environment.pop("VIRTUAL_ENV")

    def run(self, *arguments: str, stdin: str = "", folder: str = ".") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [BINARY, *arguments],
            cwd=self.root / folder,
            env=self.environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def check(self, *arguments: str) -> list[Finding]:
        result = self.run("--check", "--format", "json", *arguments)
        findings: list[Finding] = json.loads(result.stdout)["findings"]
        assert result.returncode == any(finding["severity"] == "error" for finding in findings), result.stderr
        return findings

    def failure(self, *arguments: str) -> str:
        result = self.run("--check", *arguments)
        assert result.returncode == 2, result.stdout + result.stderr
        return result.stderr

    def underlined(self, finding: Finding) -> str:
        line: str = (self.root / finding["file"]).read_text(encoding="utf-8").split("\n")[finding["start"]["line"] - 1]
        return line[finding["start"]["column"] - 1 : finding["end"]["column"] - 1]

    def places(self, findings: list[Finding]) -> set[str]:
        """Each as `file:line underlined`."""
        return {f"{finding['file']}:{finding['start']['line']} {self.underlined(finding)}" for finding in findings}

    def marked_places(self) -> set[str]:
        """The places that the project's files announce with a comment that ends in `<- name`."""
        return {
            f"{path.relative_to(self.root)}:{number} {line.split('<- ')[1]}"
            for path in self.root.rglob("*.*")
            if path.is_file() and "node_modules" not in path.parts
            for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1)
            if "<- " in line
        }


def rules(findings: list[Finding]) -> list[str]:
    return [finding["rule"] for finding in findings]
