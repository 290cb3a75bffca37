"""Times the `toolpact` command: building it, and importing a long list of tools."""

import json
import shutil
from functools import partial
from pathlib import Path

import tools
from measure import Cost, in_turns, run, timed


def install(checkout: Path, folder: Path) -> tuple[Path, Cost]:
    """The command, built from nothing, and what that took."""
    shutil.rmtree(folder, ignore_errors=True)
    run(["cargo", "fetch", "--locked"], checkout)
    options = ["--offline", "--locked", f"--root={folder}", f"--target-dir={folder}"]
    cost = timed(["cargo", "install", "--path=crates/toolpact-cli", *options], checkout)
    return folder / "bin/toolpact", cost


def compare_import(toolpact: Path, folder: Path) -> None:
    """Imports copies of the benchmark's tools, and checks the contract that results."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tools.yaml").write_text(tools.contract(1000))
    published = json.loads(run([toolpact, "schema", "--provider=mcp"], folder))
    for copies in (1, 5):
        listed = [
            {**tool, "name": f"{tool['name']}_{copy}"}
            for copy in range(copies)
            for tool in published
        ]
        (folder / "list.json").write_text(json.dumps(listed))
        (folder / "tools.yaml").write_text(
            run([toolpact, "import", "list.json"], folder)
        )
        imported, checked = in_turns(
            partial(timed, [toolpact, "import", "list.json"], folder),
            partial(timed, [toolpact, "check"], folder),
        )
        print(
            f"{len(listed)} tools: import {imported}, check {checked}: {imported.over(checked)}"
        )
