"""Measures what a user waits for. docs/performance.md explains the figures."""

import argparse
import os
from collections.abc import Mapping
from pathlib import Path

import lines
import tools
from measure import Command, Cost, peak_mebibytes, run, timed, typical
from projects import BUILD, ROOT, Crate, with_rmcp, with_toolpact

PARTS = ("cold", "rebuild", "generation", "check", "lines")
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SCRATCH = TARGET.resolve() / "build-benchmark"
FEW, MANY = 100, 1000
ROUNDS = 5


def compare(what: str, ours: Cost, theirs: Cost) -> None:
    print(f"{what}: toolpact {ours}, rmcp {theirs}: {ours.over(theirs)}", flush=True)


def cold(ours: Crate, theirs: Crate) -> None:
    compare("cold build", ours.cold_build(), theirs.cold_build())
    for what, edges in (
        ("in the binary", "normal,no-proc-macro"),
        ("compiled", "normal,build"),
    ):
        print(
            f"crates {what}: toolpact {ours.dependencies(edges)}, rmcp {theirs.dependencies(edges)}"
        )


def rebuild(ours: Crate, theirs: Crate) -> None:
    for crate in (ours, theirs):
        run(BUILD, crate.folder)
    # In turns, so that a busy moment slows both.
    rounds = [(ours.rebuild(edit), theirs.rebuild(edit)) for edit in range(ROUNDS)]
    compare("rebuild", *(typical(side) for side in zip(*rounds, strict=True)))


def scaling(what: str, command: Command, variables: Mapping[str, str]) -> None:
    folders: list[Path] = []
    for count in (FEW, MANY):
        folders.append(SCRATCH / f"{count}-tools")
        folders[-1].mkdir(parents=True, exist_ok=True)
        (folders[-1] / "tools.yaml").write_text(tools.contract(count))
    small, large = (peak_mebibytes(command, folder, variables) for folder in folders)
    rounds = [
        [timed(command, folder, variables) for folder in folders] for _ in range(ROUNDS)
    ]
    few, many = (typical(side) for side in zip(*rounds, strict=True))
    print(f"{what}: {FEW} tools {few}, {MANY} tools {many}: {many.over(few)}")
    print(
        f"{what}, memory: {small:.1f} MiB, {large:.1f} MiB: {large / small:.2f}x",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parts = parser.parse_args().only
    ours, theirs = (
        with_toolpact(SCRATCH / "toolpact", FEW),
        with_rmcp(SCRATCH / "rmcp", FEW),
    )
    if "lines" in parts:
        lines.compare(SCRATCH)
    if "cold" in parts:
        cold(ours, theirs)
    if "rebuild" in parts:
        rebuild(ours, theirs)
    if "generation" in parts:
        scaling("generation", [ours.build_script()], {"OUT_DIR": "."})
    if "check" in parts:
        run(
            [
                "cargo",
                "build",
                "--release",
                "--locked",
                "-p",
                "toolpact-cli",
                f"--target-dir={TARGET}",
            ],
            ROOT,
        )
        scaling("check", [TARGET / "release/toolpact", "check"], {})


if __name__ == "__main__":
    main()
