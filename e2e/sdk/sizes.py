"""Compares the tokens of our descriptions and argument schemas with those of the published ones."""

import json
from collections.abc import Iterator
from typing import Any

from declarations import Command, Declared

OLLAMA_KEEPS = {
    "type",
    "description",
    "enum",
    "anyOf",
    "properties",
    "required",
    "items",
    "$defs",
}

# Most providers are sent the same texts.
COUNTED: dict[str, int] = {}


def parts(declaration: Any) -> tuple[str, Any]:
    """The description and the arguments' schema, in any provider's form."""
    if "toolSpec" in declaration:
        spec = declaration["toolSpec"]
        return spec["description"], spec["inputSchema"]["json"]
    inner = declaration.get("function", declaration)
    keys = ("parameters", "input_schema", "inputSchema", "parametersJsonSchema")
    return inner["description"], next(inner[key] for key in keys if key in inner)


def kept_by_ollama(schema: Any) -> Any:
    """What is left for the prompt once Ollama's server has read a schema into its struct."""
    kept = {key: value for key, value in schema.items() if key in OLLAMA_KEEPS}
    if "properties" in kept:
        kept["properties"] = {
            key: kept_by_ollama(one) for key, one in kept["properties"].items()
        }
    if "anyOf" in kept:
        kept["anyOf"] = [kept_by_ollama(one) for one in kept["anyOf"]]
    return kept


def tokens(command: Command, tools: list[tuple[str, Any]]) -> list[int]:
    texts = [
        json.dumps(tool, separators=(",", ":"), ensure_ascii=False) for tool in tools
    ]
    if new := list(set(texts) - COUNTED.keys()):
        COUNTED.update(zip(new, command.node("tokens.mjs", new), strict=True))
    return [COUNTED[text] for text in texts]


def size_faults(
    command: Command, provider: str, strict: bool, declared: Declared
) -> Iterator[str]:
    """Without strict, the declarations together may not be longer than what was published."""
    sent = [parts(tool) for tool in declared.declarations]
    if provider == "ollama":
        sent = [(text, kept_by_ollama(schema)) for text, schema in sent]
    counts = tokens(command, sent + [parts(tool) for tool in declared.published])
    ours, theirs = counts[: len(sent)], counts[len(sent) :]
    longer = sum(one > other for one, other in zip(ours, theirs, strict=True))
    print(
        f"    {sum(ours)} tokens for {sum(theirs)} published ({sum(ours) / sum(theirs):.3f}x);"
        f" {longer} tools are longer"
    )
    if not strict and sum(ours) > sum(theirs):
        yield f"the declarations for {provider} are longer than the published ones"
