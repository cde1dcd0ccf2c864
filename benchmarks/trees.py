"""`--check` on trees of Python and TypeScript, beside the linters that such a project already runs."""

import json
import subprocess
from pathlib import Path

import programs
from measure import Command, Failed, interleaved
from setting import Setting
from tables import at_least, duration, table

PYTHON = ("py", "ipynb")
JAVASCRIPT = ("ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs")


def check(setting: Setting) -> None:
    empty_config = setting.write("oxlint.json", {})

    def row(tree: Path, goal: int) -> list[str]:
        # This run also warms the file cache.
        schemas = schemas_in(tree)
        files = {"ruff": count_files(tree, PYTHON), "oxlint": count_files(tree, JAVASCRIPT)}
        jobs = {"ours": Command([programs.ours(), "--check"], tree)}
        if files["ruff"]:
            jobs["ruff"] = Command([programs.ruff(), "check", "--no-cache", "--isolated"], tree)
        if files["oxlint"]:
            jobs["oxlint"] = Command([programs.oxlint(), "-c", empty_config, "--disable-nested-config"], tree)
        if len(jobs) == 1:
            raise Failed("no Python or TypeScript", tree)
        medians = interleaved([command.seconds for command in jobs.values()], setting.rounds)
        times = dict(zip(jobs, medians, strict=True))
        cells = [duration(times[name]) if name in times else "no files" for name in ("ours", *files)]
        # The other peer's time may be little more than its start.
        peer = max(files, key=lambda name: files[name])
        ratio = f"{at_least(times[peer] / times['ours'], goal)} ({peer})"
        label = f"{tree.parent.name}/{tree.name}" if tree in setting.examples else tree.name
        return [label, f"{sum(files.values()):,}", f"{schemas:,}", *cells, ratio, f"≥ {goal}x"]

    trees = [(tree, 2) for tree in setting.applications] + [(tree, 1) for tree in setting.examples]
    table(
        "`--check` on code (the ratio is to the peer for the tree's main language)",
        ["Tree", "Code files", "Schemas", "schema-lsp", "ruff", "oxlint", "Ratio", "Goal"],
        (row(tree, goal) for tree, goal in trees),
    )


def schemas_in(tree: Path) -> int:
    done = subprocess.run([programs.ours(), "--check", "--format=json"], cwd=tree, capture_output=True, check=False)
    if done.returncode not in (0, 1):
        raise Failed(f"exit status {done.returncode}", tree, done.stderr[-500:])
    return len(json.loads(done.stdout)["schemas"])


def count_files(tree: Path, extensions: tuple[str, ...]) -> int:
    """Installed packages and hidden files do not count."""
    files = (file.relative_to(tree) for extension in extensions for file in tree.rglob(f"*.{extension}"))
    skipped = ("node_modules", "site-packages")
    return sum(not any(part in skipped or part.startswith(".") for part in file.parts) for file in files)
