"""Runs the scripts of action.yml as a runner would: run_action.py CHECKOUT RUNNER_TEMP [INPUT=VALUE...]

Steps that use another action are left out, so the cache always misses.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import yaml


def main(checkout: str, temp: str, *assignments: str) -> int:
    action = yaml.safe_load(Path(checkout, "action.yml").read_text())
    inputs = {name: spec["default"] for name, spec in action["inputs"].items()}
    inputs |= dict(assignment.split("=", 1) for assignment in assignments)
    context = {"github.action_path": checkout, **{f"inputs.{name}": value for name, value in inputs.items()}}

    def expand(text: str) -> str:
        return re.sub(r"\$\{\{ (\S+) }}", lambda match: context[match[1]], text)

    Path(temp).mkdir(exist_ok=True)
    runner = {**os.environ, "RUNNER_TEMP": temp, "GITHUB_OUTPUT": f"{temp}/outputs"}
    for step in (step for step in action["runs"]["steps"] if "run" in step):
        status = subprocess.call(
            ["bash", "-e", "-o", "pipefail", "-c", step["run"]],
            cwd=expand(step.get("working-directory", ".")),
            env=runner | {name: expand(value) for name, value in step.get("env", {}).items()},
        )
        if status:
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
