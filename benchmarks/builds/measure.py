"""Runs a command, and takes the time and memory of its whole process tree."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

# Settings that would make a build differ from a new user's.
BUILD_SETTINGS = (
    "CARGO_BUILD_",
    "CARGO_INCREMENTAL",
    "CARGO_PROFILE_",
    "CARGO_TARGET_",
    "RUSTC_W",
    "RUSTFLAGS",
)

ROUNDS = 5

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float

    def __str__(self) -> str:
        return f"{self.wall:.3f} s ({self.cpu:.3f} s CPU)"

    def over(self, other: "Cost") -> str:
        return f"{self.wall / other.wall:.2f}x ({self.cpu / other.cpu:.2f}x CPU)"


def typical(costs: Sequence[Cost]) -> Cost:
    return Cost(median(cost.wall for cost in costs), median(cost.cpu for cost in costs))


def in_turns(*contestants: Callable[[], Cost], rounds: int = ROUNDS) -> list[Cost]:
    """The typical cost of each. They take turns, so that a busy moment slows them all."""
    costs = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [typical(own) for own in zip(*costs, strict=True)]


def run(
    command: Command,
    folder: Path,
    variables: Mapping[str, str] | None = None,
    given: str = "",
) -> str:
    """The command's standard output. A failure ends the benchmark."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(BUILD_SETTINGS)
    }
    done = subprocess.run(
        command,
        cwd=folder,
        env={**kept, **(variables or {})},
        input=given,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(
            f"{' '.join(map(str, command))} failed in {folder}:\n{done.stderr[-4000:]}"
        )
    return done.stdout


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(
    command: Command, folder: Path, variables: Mapping[str, str] | None = None
) -> Cost:
    wall, cpu = time.perf_counter(), cpu_of_children()
    run(command, folder, variables)
    return Cost(time.perf_counter() - wall, cpu_of_children() - cpu)


def peak_mebibytes(
    command: Command, folder: Path, variables: Mapping[str, str] | None = None
) -> float:
    """Through GNU time, since a child of this process would start with Python's own peak."""
    report = folder / "peak"
    run(["time", "--format=%M", f"--output={report}", *command], folder, variables)
    return int(report.read_text()) / 1024
