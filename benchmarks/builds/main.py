"""Measures what a user waits for. docs/performance.md explains the figures."""

import argparse
import os
import shutil
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import command
import lines
import tools
from measure import Command, Cost, in_turns, peak_mebibytes, run, timed
from projects import BUILD, ROOT, Crate, with_rmcp, with_shared_types, with_toolpact

PARTS = ("cold", "rebuild", "generation", "command", "lines")
TARGET = ROOT / os.environ.get("CARGO_TARGET_DIR", "target")
SCRATCH = TARGET.resolve() / "build-benchmark"
FEW, MANY = 100, 1000
COLD_ROUNDS = 3
BUILD_SCRIPT_VARIABLES = {"OUT_DIR": "."}


def compare(what: str, ours: Cost, rival: str, theirs: Cost) -> None:
    print(f"{what}: toolpact {ours}, {rival} {theirs}: {ours.over(theirs)}", flush=True)


def checkout_of(revision: str) -> Path:
    folder, archive = SCRATCH / "baseline", SCRATCH / "baseline.tar"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    run(["git", "archive", f"--output={archive}", revision], ROOT)
    run(["tar", "--extract", "--touch", f"--file={archive}"], folder)
    return folder


def cold(what: str, ours: Crate, rivals: Mapping[str, Crate]) -> None:
    builds = [crate.cold_build for crate in (ours, *rivals.values())]
    own, *others = in_turns(*builds, rounds=COLD_ROUNDS)
    for rival, theirs in zip(rivals, others, strict=True):
        compare(what, own, rival, theirs)


def count_crates(ours: Crate, theirs: Crate) -> None:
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
    own, other = in_turns(ours.rebuild, theirs.rebuild)
    compare("rebuild", own, "rmcp", other)

    large = with_shared_types(SCRATCH / "shared-types")
    run(BUILD, large.folder)
    reworded, edited = in_turns(large.rebuild, large.trivial_edit)
    compare("rebuild with shared types", reworded, "a trivial edit", edited)


def contract_folder(count: int) -> Path:
    folder = SCRATCH / f"{count}-tools"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tools.yaml").write_text(tools.contract(count))
    return folder


def scaling(what: str, program: Command, variables: Mapping[str, str]) -> None:
    folders = [contract_folder(FEW), contract_folder(MANY)]
    small, large = (peak_mebibytes(program, folder, variables) for folder in folders)
    few, many = in_turns(
        *(partial(timed, program, folder, variables) for folder in folders)
    )
    print(f"{what}: {FEW} tools {few}, {MANY} tools {many}: {many.over(few)}")
    print(
        f"{what}, memory: {small:.1f} MiB, {large:.1f} MiB: {large / small:.2f}x",
        flush=True,
    )


def generation(ours: Crate, baseline: Crate | None) -> None:
    scaling("generation", [ours.build_script()], BUILD_SCRIPT_VARIABLES)
    if baseline:
        generate = partial(
            timed, folder=contract_folder(MANY), variables=BUILD_SCRIPT_VARIABLES
        )
        own, other = in_turns(
            *(partial(generate, [crate.build_script()]) for crate in (ours, baseline))
        )
        compare(f"generation of {MANY} tools", own, "baseline", other)


def installed_command(baseline: Path | None) -> None:
    toolpact, cost = command.install(ROOT, SCRATCH / "installed")
    print(f"cargo install: {cost}", flush=True)
    if baseline:
        _, other = command.install(baseline, SCRATCH / "installed-baseline")
        compare("cargo install", cost, "baseline", other)
    scaling("check", [toolpact, "check"], {})
    command.compare_import(toolpact, SCRATCH / "import")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument(
        "--baseline",
        metavar="REV",
        help="also compare with toolpact at this git revision",
    )
    options = parser.parse_args()
    ours = with_toolpact(SCRATCH / "toolpact", FEW)
    rivals = {"rmcp": with_rmcp(SCRATCH / "rmcp", FEW)}
    baseline = checkout_of(options.baseline) if options.baseline else None
    if baseline:
        rivals["baseline"] = with_toolpact(
            SCRATCH / "toolpact-baseline", FEW, checkout=baseline
        )

    if "lines" in options.only:
        lines.compare(SCRATCH)
    if "cold" in options.only:
        cold("cold build", ours, rivals)
        count_crates(ours, rivals["rmcp"])
        cold(
            "cold build without typed results",
            with_toolpact(SCRATCH / "toolpact-text", FEW, typed_results=False),
            {"rmcp": with_rmcp(SCRATCH / "rmcp-text", FEW, typed_results=False)},
        )
    if "rebuild" in options.only:
        rebuild(ours, rivals["rmcp"])
    if "generation" in options.only:
        generation(ours, rivals.get("baseline"))
    if "command" in options.only:
        installed_command(baseline)


if __name__ == "__main__":
    main()
