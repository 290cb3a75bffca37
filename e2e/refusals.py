#!/usr/bin/env python3
"""Corrects each refused call of search/calls.jsonl from its refusal alone, and tries it again.

The reader here never sees a schema. It removes unknown keys, and writes the simplest value of
whatever shape a refusal says it expected.
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

from corpus import CORPUS, SCRATCH, TARGET, json_lines, run, write

TOOLPACT = TARGET / "debug" / "toolpact"
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|<any key>|\.\.\.|[\w-]+|\S')
SCALARS = {"string": "a", "integer": 1, "number": 1, "boolean": True, "any": 1}


def sample(tokens: list[str]) -> Any:
    """Takes one shape off the front of `tokens`, and gives a value of its first alternative."""
    token = tokens.pop(0)
    value: Any
    if token == "[":
        value = [sample(tokens)]
        del tokens[: tokens.index("]") + 1]
    elif token == "{":
        value = {}
        while (key := tokens.pop(0)) != "}":
            if key not in (",", "..."):
                is_required = tokens[0] == ":" and key != "<any key>"
                del tokens[: tokens.index(":") + 1]
                member = sample(tokens)
                if is_required:
                    value[key.strip('"')] = member
    else:
        value = SCALARS[token] if token in SCALARS else json.loads(token)
    while tokens[:1] == ["|"]:
        tokens.pop(0)
        sample(tokens)
    return value


def correct(arguments: Any, path: str, message: str) -> None:
    *steps, last = [int(step) if step.isdigit() else step for step in path.split("/")[1:]]
    for step in steps:
        arguments = arguments[step]
    if message.startswith("unknown key"):
        del arguments[last]
    elif expected := re.search(r"expected (?:an \w+ like |an? |one of )?(.*)", message):
        arguments[last] = sample(TOKEN.findall(expected[1]))


def refusals(contract: Path, calls: list[Any]) -> list[list[Any]]:
    """Each call's faults."""
    done = subprocess.run(
        [TOOLPACT, "validate", contract, "--calls", "-", "--format", "json"],
        input="".join(json.dumps(call) + "\n" for call in calls),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    return [verdict.get("errors", []) for verdict in json_lines(done.stdout)]


def main() -> None:
    contract = SCRATCH / "search" / "tools.yaml"
    write(contract, run(TOOLPACT, "import", CORPUS / "search" / "tools.json")[0])
    calls = json_lines((CORPUS / "search" / "calls.jsonl").read_text(encoding="utf-8"))
    refused = []
    for call, faults in zip(calls, refusals(contract, calls), strict=True):
        for fault in faults:
            correct(call["arguments"], fault["path"], fault["message"])
        refused += [call] if faults else []
    left = [faults for faults in refusals(contract, refused) if faults]
    if left or not refused:
        sys.exit(f"of {len(refused)} refused calls, these are refused again: {left}")
    print(f"{len(refused)} refused calls were each corrected from one refusal")


if __name__ == "__main__":
    main()
