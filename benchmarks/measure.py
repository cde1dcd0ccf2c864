"""Time and peak memory of whole commands."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

Job = Callable[[], float]


@dataclass(frozen=True)
class Command:
    argv: Sequence[str | Path]
    cwd: Path
    # A run that gave up early would look fast, so any other exit status stops the benchmark.
    statuses: tuple[int, ...] = (0, 1)
    stdin: Path = Path(os.devnull)
    before: Callable[[], object] = lambda: None

    def seconds(self, *wrapper: str) -> float:
        self.before()
        with self.stdin.open("rb") as stdin:
            start = time.perf_counter()
            done = subprocess.run(
                [*wrapper, *self.argv],
                cwd=self.cwd,
                stdin=stdin,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                check=False,
            )
            elapsed = time.perf_counter() - start
        if done.returncode not in self.statuses:
            raise Failed(f"exit status {done.returncode}", done.args, done.stderr[:500])
        return elapsed

    def peak_mebibytes(self, *, limit_seconds: int = 120) -> float:
        """A child's peak starts at its parent's size, so GNU time, which is tiny, is the parent."""
        with tempfile.NamedTemporaryFile("r") as report:
            self.seconds("timeout", str(limit_seconds), "time", "--quiet", "--format=%M", f"--output={report.name}")
            return int(report.read()) / 1024


class Failed(Exception):
    """A command did not do its job."""


def interleaved(jobs: Sequence[Job], rounds: int) -> list[float]:
    """The median of each job. They take turns, so that a busy moment costs all of them alike."""
    samples = [[job() for job in jobs] for _ in range(rounds)]
    return [median(column) for column in zip(*samples, strict=True)]
