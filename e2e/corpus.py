#!/usr/bin/env python3
"""Takes published tool sets through import, check, schema, build.rs and Call::parse.

The corpus is the folder named by TOOLPACT_CORPUS, or else ../shared/corpus. It holds tool lists
(NAME.json, each {"tools": [...]}), calls.jsonl, and invalid-calls.jsonl, which lists the calls
that an independent JSON Schema validator refuses. Its folder suite/ is the JSON Schema Test Suite,
which the keyword rules are held against, and openapi/ has OpenAPI documents.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
CORPUS = Path(
    os.environ.get("TOOLPACT_CORPUS", ROOT.parent / "shared" / "corpus")
).resolve()
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
SCRATCH = TARGET / "corpus"
CHANGE = re.compile(r"  (?P<tool>[\w.-]+): (?P<pointer>/.*?): (?P<edit>.*)")
MOST_LINES = {"github": 1600}
NEW_KEY = re.compile(r"(?:renamed to|kept as) `(.+?)`")

MANIFEST = """\
[package]
name = "corpus"
edition = "2021"
publish = false

[dependencies]
serde_json = "1"
toolpact = {{ path = {runtime} }}

[build-dependencies]
toolpact-build = {{ path = {generator} }}

[profile.dev]
debug = "line-tables-only"

[profile.dev.package."*"]
debug = false

[workspace]
"""

MAIN = """\
#![deny(warnings)]

use serde_json::{json, Value};

MODULES

fn read(set: &str, tool: &str, arguments: &str) -> Result<String, toolpact::ArgumentError> {
    Ok(match set {
ARMS
        _ => panic!("no tool set is called {set}"),
    })
}

fn main() {
    for line in std::io::stdin().lines() {
        let [set, tool, arguments]: [String; 3] = serde_json::from_str(&line.unwrap()).unwrap();
        match read(&set, &tool, &arguments) {
            Ok(call) => println!("{call}"),
            Err(error) => {
                let paths: Value = error.faults().iter().map(|fault| fault.path()).collect();
                println!("{}", json!({ "faults": paths, "text": error.to_string() }));
            }
        }
    }
}
"""


def run(*command: str | Path, cwd: Path = ROOT, stdin: str = "") -> tuple[str, str]:
    """Gives standard output and standard error, or ends the script if the command fails."""
    done = subprocess.run(
        command,
        cwd=cwd,
        input=stdin,
        env={
            **os.environ,
            "CARGO_TARGET_DIR": str(TARGET),
            "CARGO_TERM_COLOR": "never",
            "TOOLPACT_CORPUS": str(CORPUS),
        },
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout, done.stderr


def write(path: Path, text: str) -> None:
    """Leaves an unchanged file alone, so that cargo does not build it again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.split("\n") if line.strip()]


def child(pointer: str, step: str | int) -> str:
    return f"{pointer}/{str(step).replace('~', '~0').replace('/', '~1')}"


def same_scalar(left: Any, right: Any) -> bool:
    return bool(left == right) and isinstance(left, bool) == isinstance(right, bool)


def differences(old: Any, new: Any, pointer: str, reported: set[str]) -> Iterator[str]:
    """The places that differ, in value or key order, and that import did not report."""
    if pointer in reported:
        return
    if isinstance(old, dict) and isinstance(new, dict):
        changed = {key for key in [*old, *new] if child(pointer, key) in reported}
        keys = [key for key in old if key not in changed]
        if keys != [key for key in new if key not in changed]:
            yield f"{pointer}: the keys {list(old)} became {list(new)}"
            return
        for key in keys:
            yield from differences(old[key], new[key], child(pointer, key), reported)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (left, right) in enumerate(zip(old, new, strict=True)):
            yield from differences(left, right, child(pointer, index), reported)
    elif not same_scalar(old, new):
        yield f"{pointer}: {old!r} became {new!r}"


def places(change: re.Match[str]) -> Iterator[str]:
    """Where a reported change is, and for a renamed key also where it went."""
    yield change["pointer"]
    if renamed := NEW_KEY.match(change["edit"]):
        yield child(change["pointer"].rpartition("/")[0], renamed[1])
    if change["edit"].startswith("moved into the description"):
        yield child(change["pointer"].rpartition("/")[0], "description")


def public(value: Any, holds_names: bool = False) -> Any:
    """A schema without the keys that no model is shown."""
    if isinstance(value, list):
        return [public(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: public(member, not holds_names and key == "properties")
        for key, member in value.items()
        if holds_names or key == "x-mcp-header" or not re.match(r"x-|\$comment$", key)
    }


def import_both(source: Path) -> Iterator[str]:
    """Writes NAME.yaml, and exact/NAME.yaml with its notes. The two must mean the same."""
    toolpact, name = TARGET / "debug" / "toolpact", source.stem
    contract, exact = SCRATCH / f"{name}.yaml", SCRATCH / "exact" / f"{name}.yaml"
    write(contract, run(toolpact, "import", source)[0])
    yaml, notes = run(toolpact, "import", "--exact", "--all-notes", source)
    write(exact, yaml)
    write(exact.with_suffix(".txt"), notes)
    for path in (contract, exact):
        if diagnostics := run(toolpact, "check", path)[1]:
            yield f"{path}: check is not silent:\n{diagnostics}"
    report = run(toolpact, "diff", exact, contract, "--format=json", "--fail-on=never")
    for change in json.loads(report[0])["changes"]:
        yield f"{name}: the shorthand differs: {change}"
    lines = contract.read_text(encoding="utf-8").count("\n")
    if lines > MOST_LINES.get(name, lines):
        yield f"{name}: {lines} lines are more than {MOST_LINES[name]}"


def import_set(name: str, tools: list[Any]) -> Iterator[str]:
    """Imports a tool list, and gives each change that `--exact` did not report."""
    yield from import_both(CORPUS / f"{name}.json")
    toolpact = TARGET / "debug" / "toolpact"
    contract = SCRATCH / "exact" / f"{name}.yaml"
    report = contract.with_suffix(".txt").read_text(encoding="utf-8")
    changes = [found for line in report.splitlines() if (found := CHANGE.match(line))]
    declared = json.loads(run(toolpact, "schema", contract, "--provider", "mcp")[0])
    for old, new in zip(tools, declared, strict=True):
        reported = {
            place
            for found in changes
            if found["tool"] == new["name"]
            for place in places(found)
        }
        for ours, theirs in [
            ("name", "name"),
            ("description", "description"),
            ("parameters", "inputSchema"),
            ("returns", "outputSchema"),
        ]:
            for fault in differences(
                public(old.get(ours)), new.get(theirs), f"/{ours}", reported
            ):
                yield f"{name}: {old['name']}: {fault}"
    print(f"{name}: {len(tools)} tools, {len(changes)} reported changes")


def import_api(document: Path) -> Iterator[str]:
    """Writes the contract of an OpenAPI document, which must hold every operation."""
    toolpact, contract = TARGET / "debug" / "toolpact", SCRATCH / document.name
    yield from import_both(document)
    paths = re.split(r"(?m)^paths:$", document.read_text(encoding="utf-8"))[1]
    paths = re.split(r"(?m)^\w", paths)[0]
    operations = len(re.findall(r"(?m)^    (get|put|post|patch|delete):", paths))
    tools = json.loads(run(toolpact, "schema", contract, "--provider", "mcp")[0])
    notes = (SCRATCH / "exact" / f"{document.stem}.txt").read_text(encoding="utf-8")
    if len(tools) + notes.count("because it is deprecated") != operations:
        yield f"{document.name}: {len(tools)} tools for {operations} operations"
    print(f"{document.name}: {len(tools)} tools")


def build(names: list[str]) -> Iterator[str]:
    """Builds one crate from all the contracts, and gives its warnings."""
    runtime, generator = (
        json.dumps(str(ROOT / "crates" / crate))
        for crate in ("toolpact", "toolpact-build")
    )
    write(SCRATCH / "Cargo.toml", MANIFEST.format(runtime=runtime, generator=generator))
    shutil.copyfile(ROOT / "Cargo.lock", SCRATCH / "Cargo.lock")
    compiles = "".join(
        f'    toolpact_build::compile("{name}.yaml");\n' for name in names
    )
    write(SCRATCH / "build.rs", f"fn main() {{\n{compiles}}}\n")
    modules, arms = [], []
    for name in names:
        module = "set_" + re.sub(r"\W", "_", name.lower())
        modules.append(f'mod {module} {{\n    toolpact::include_tools!("{name}");\n}}')
        call = f"{module}::Call::parse(tool, arguments)?"
        arms.append(f'        "{name}" => serde_json::to_string(&{call}).unwrap(),')
    main_text = MAIN.replace("MODULES", "\n".join(modules)).replace(
        "ARMS", "\n".join(arms)
    )
    write(SCRATCH / "src" / "main.rs", main_text)
    for command in (["build"], ["clippy", "--", "--deny", "warnings"]):
        log = run("cargo", *command, cwd=SCRATCH)[1]
        yield from re.findall(r"^warning: corpus@.*", log, flags=re.MULTILINE)


def lost(sent: Any, back: Any, pointer: str) -> Iterator[str]:
    """The arguments that did not come back. Null for an optional field means absent."""
    if isinstance(sent, dict) and isinstance(back, dict):
        for key, value in sent.items():
            if value is not None:
                yield from lost(value, back.get(key), child(pointer, key))
    elif isinstance(sent, list) and isinstance(back, list) and len(sent) == len(back):
        for index, (left, right) in enumerate(zip(sent, back, strict=True)):
            yield from lost(left, right, child(pointer, index))
    elif not same_scalar(sent, back):
        yield f"{pointer}: {sent!r} came back as {back!r}"


def real_faults(errors: list[Any], arguments: Any, parameters: Any) -> set[str]:
    """The other validator's faults, less those that a contract reads differently on purpose."""
    paths = set()
    for error in errors:
        key = error["path"].removeprefix("$.")
        value, schema = arguments[key], parameters["properties"][key]
        if value is None and key not in parameters.get("required", []):
            continue
        if error["keyword"] == "enum" and schema.get("type") == "array":
            misfits = [
                at for at, item in enumerate(value) if item not in schema["enum"]
            ]
            paths |= {child(child("", key), at) for at in misfits}
        else:
            paths.add(child("", key))
    return paths


def read_calls(sets: dict[str, list[Any]]) -> Iterator[str]:
    """Reads every call through the generated types, and gives what went wrong."""
    calls = json_lines((CORPUS / "calls.jsonl").read_text(encoding="utf-8"))
    invalid = json_lines((CORPUS / "invalid-calls.jsonl").read_text(encoding="utf-8"))
    errors = {entry["line"]: entry["errors"] for entry in invalid}
    homes = {
        tool["name"]: (name, tool) for name, tools in sets.items() for tool in tools
    }
    requests = "".join(
        json.dumps(
            [homes[call["tool"]][0], call["tool"], json.dumps(call["arguments"])]
        )
        + "\n"
        for call in calls
    )
    answers = json_lines(run(TARGET / "debug" / "corpus", stdin=requests)[0])
    for line, (call, answer) in enumerate(zip(calls, answers, strict=True), start=1):
        parameters = homes[call["tool"]][1]["parameters"]
        expected = real_faults(errors.get(line, []), call["arguments"], parameters)
        if set(answer.get("faults", [])) != expected:
            yield f"calls.jsonl:{line}: expected faults at {sorted(expected)}, got {answer}"
        elif not expected:
            yield from (
                f"calls.jsonl:{line}: {fault}" for fault in lost(call, answer, "")
            )
    refused = sum("faults" in answer for answer in answers)
    print(f"{len(calls)} calls: {len(calls) - refused} accepted, {refused} refused")


def suite() -> Iterator[str]:
    """Runs the test that needs the corpus, and so is ignored by `cargo test`."""
    command = "cargo test --workspace --test reading -- --ignored --nocapture suite"
    output = run(*command.split())[0]
    print(output.strip())
    if " 1 passed" not in output:
        yield "the suite test did not run"


def main() -> None:
    files = {
        path.stem: json.loads(path.read_bytes())
        for path in sorted(CORPUS.glob("*.json"))
    }
    sets = {
        name: content["tools"] for name, content in files.items() if "tools" in content
    }
    if not sets:
        sys.exit(f"no tool lists in {CORPUS}; set TOOLPACT_CORPUS to the corpus folder")
    run("cargo", "build", "--package", "toolpact-cli")
    steps = [import_set(name, tools) for name, tools in sets.items()]
    apis = sorted(CORPUS.glob("openapi/*.yaml"))
    steps += map(import_api, apis)
    names = [*sets, *(api.stem for api in apis)]
    faults = 0
    for step in [*steps, build(names), read_calls(sets), suite()]:
        for fault in step:
            print(fault, file=sys.stderr)
            faults += 1
    if faults:
        sys.exit(f"{faults} faults")
    print(f"{sum(map(len, sets.values()))} tools imported, checked and compiled")


if __name__ == "__main__":
    main()
