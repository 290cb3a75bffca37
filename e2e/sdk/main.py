"""Usage: main.py TOOLPACT CORPUS SCRATCH. `run` prepares all three."""

import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from declarations import Command, Declared
from judges import (
    DECLARATIONS,
    MESSAGES,
    OUTPUT_FORMATS,
    TOOL_CHOICES,
    TOOL_LISTS,
    Judge,
)
from sizes import parts, size_faults

LEAST_SHARE = 0.9
OUTPUTS = {"tools.yaml": "Resolution", "tests/dispatch/bank.yaml": "Verdict"}


def judged(judge: Judge, values: list[Any], what: str) -> Iterator[str]:
    """The faults that the judge finds in the values, and those found in the judge."""
    for value in values:
        if fault := judge.fault(value):
            yield f"{judge.name} refuses {json.dumps(value)[:300]}: {fault[:1000]}"
    broken = [spoilt for value in values if (spoilt := judge.spoil(value)) != value]
    if not broken or not all(map(judge.fault, broken)):
        yield f"{judge.name} did not refuse broken {what}"
    print(f"  {judge.name}: {len(values)} {what}, and {len(broken)} broken ones")


def left_unchanged(schemas: list[Any], command: Command) -> Iterator[str]:
    """OpenAI's own conversion to strict form has nothing to do on our strict schemas."""
    closed = {
        "type": "object",
        "properties": {"a": {"type": "string"}},
        "required": ["a"],
    }
    broken = [closed, {**closed, "additionalProperties": False, "required": []}]
    faults = command.node("to_strict.mjs", broken + schemas)
    if not schemas or not all(faults[: len(broken)]):
        yield "toStrictJsonSchema did not notice broken schemas"
    for schema, fault in zip(schemas, faults[len(broken) :], strict=True):
        if fault:
            yield f"toStrictJsonSchema on {json.dumps(schema)}: {fault}"
    print(
        f"  npm openai toStrictJsonSchema: {len(schemas)} schemas, and {len(broken)} broken ones"
    )


def declaration_faults(command: Command, corpus: Path) -> Iterator[str]:
    paths = [
        path
        for path in sorted(corpus.glob("*.json"))
        if "tools" in json.loads(path.read_bytes())
    ]
    if not paths:
        sys.exit(f"{corpus} holds no tool lists; set TOOLPACT_CORPUS")
    contracts = [command.imported(path) for path in paths]
    total = sum(len(contract.tools) for contract in contracts)
    for provider, judges in DECLARATIONS.items():
        print(provider)
        declarations = []
        for strict in (False, True):
            declared = Declared()
            for contract in contracts:
                command.declare(contract, provider, strict, declared)
            count, mode = (
                len(declared.declarations),
                "strict" if strict else "not strict",
            )
            causes = f"; the rest: {declared.causes()}" if declared.refused else ""
            print(
                f"  {mode}: {count} of {total} tools build ({count / total:.1%}){causes}"
            )
            if count < LEAST_SHARE * total:
                yield f"under {LEAST_SHARE:.0%} build for {provider}, {mode}"
            yield from size_faults(command, provider, strict, declared)
            if strict and provider.startswith("openai"):
                schemas = [parts(tool)[1] for tool in declared.declarations]
                yield from left_unchanged(schemas, command)
            declarations += declared.declarations
        for judge in judges:
            yield from judged(judge, declarations, "declarations")


def wire_faults(samples: dict[str, Any]) -> Iterator[str]:
    print("results and tool choices")
    for provider, judge in MESSAGES.items():
        yield from judged(judge, samples[provider]["messages"], "messages")
        choices = samples[provider]["tool_choices"]
        if choices or provider in TOOL_CHOICES:
            yield from judged(TOOL_CHOICES[provider], choices, "tool choices")


def request_faults(samples: dict[str, Any]) -> Iterator[str]:
    print("tool search, variables and cache marks")
    for provider, judge in TOOL_LISTS.items():
        yield from judged(judge, samples[provider]["tools"], "tools")
        if provider != "bedrock":
            messages = samples[provider]["messages"]
            yield from judged(MESSAGES[provider], messages, "messages")


def output_faults(command: Command) -> Iterator[str]:
    print("output formats")
    for provider, judge in OUTPUT_FORMATS.items():
        formats = [
            json.loads(
                command.run(
                    "schema", path, "--provider", provider, "--output", name
                ).stdout
            )
            for path, name in OUTPUTS.items()
        ]
        yield from judged(judge, formats, "formats")
        if provider == "openai-responses":
            yield from left_unchanged([one["schema"] for one in formats], command)


def main() -> None:
    # google-genai only warns of an enum value that it does not know.
    warnings.filterwarnings("error", message=".* is not a valid ")
    program, corpus, scratch = map(Path, sys.argv[1:])
    samples = json.loads((scratch / "wire_samples.json").read_bytes())
    faults = [
        *declaration_faults(Command(program, scratch), corpus),
        *output_faults(Command(program, scratch)),
        *wire_faults(samples),
        *request_faults(json.loads((scratch / "request_samples.json").read_bytes())),
    ]
    if faults:
        sys.exit("\n".join([*faults[:30], f"{len(faults)} faults"]))
    print("the SDKs accept all of it")


if __name__ == "__main__":
    main()
