"""The SDKs' types and validators, each with an edit that it must notice."""

import gzip
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import anthropic.types
import ollama
import openai.types.chat
import openai.types.responses
import openai.types.shared_params
from adaline_api.models.function_schema import FunctionSchema
from adaline_api.models.prompt_message import PromptMessage
from botocore.model import ServiceModel  # type: ignore[import-untyped]
from botocore.validate import ParamValidator  # type: ignore[import-untyped]
from google.genai import types as gemini
from mcp_types import _v2025_11_25, _v2026_07_28
from ollama._types import ChatRequest
from openai.types.responses.response_create_params import ToolChoice
from pydantic import TypeAdapter

Check = Callable[[Any], object]


@dataclass
class Judge:
    """`check` raises ValueError on what it refuses, and must refuse what `spoil` gives."""

    name: str
    check: Check
    spoil: Callable[[Any], Any]

    def fault(self, value: Any) -> str | None:
        try:
            self.check(value)
        except ValueError as error:
            return str(error)
        return None


def exhaust(value: Any) -> None:
    """pydantic judges the items of an `Iterable` only when they are read."""
    if isinstance(value, dict):
        value = iter(value.values())
    if isinstance(value, list | Iterator):
        for item in value:
            exhaust(item)


def typed(annotation: Any) -> Check:
    adapter = TypeAdapter(annotation)
    return lambda value: exhaust(adapter.validate_python(value, extra="forbid"))


def from_wire(annotation: Any) -> Check:
    """For models that hold as bytes what JSON holds as base64."""
    adapter = TypeAdapter(annotation)
    return lambda value: adapter.validate_json(json.dumps(value), extra="forbid")


def bedrock(shape: str, wrap: Callable[[Any], Any] = lambda value: value) -> Check:
    path = files("botocore") / "data/bedrock-runtime/2023-09-30/service-2.json.gz"
    model = ServiceModel(json.loads(gzip.decompress(path.read_bytes())))

    def check(value: Any) -> None:
        report = ParamValidator().validate(wrap(value), model.shape_for(shape))
        if report.has_errors():
            raise ValueError(report.generate_report())

    return check


def without_nulls(value: Any) -> Any:
    if isinstance(value, list):
        return [without_nulls(item) for item in value]
    if isinstance(value, dict):
        return {k: without_nulls(v) for k, v in value.items() if v is not None}
    return value


def adaline_message(value: Any) -> None:
    """The type drops keys that it does not know, and writes null for those left out."""
    try:
        message = PromptMessage.from_dict(value)
    except KeyError as error:
        raise ValueError(f"lacks {error}") from error
    if message is None or without_nulls(message.to_dict()) != value:
        raise ValueError("it does not survive a round trip")


def ollama_message(value: Any) -> None:
    """The type holds each image in a wrapper, and writes it as the base64 text that is sent."""
    images = (
        {"images": [{"value": one} for one in value["images"]]}
        if "images" in value
        else {}
    )
    if (
        ollama.Message.model_validate(value | images).model_dump(exclude_none=True)
        != value
    ):
        raise ValueError("it does not survive a round trip")


def spoilt(*keys: str) -> Callable[[Any], Any]:
    """Misspells these keys at every depth."""

    def everywhere(value: Any) -> Any:
        if isinstance(value, list):
            return [everywhere(item) for item in value]
        if isinstance(value, dict):
            return {k + "_x" * (k in keys): everywhere(v) for k, v in value.items()}
        return value

    return everywhere


def unknown_choice(_choice: Any) -> Any:
    return {"sometimes": {}}


MCP_REVISIONS = {"2025-11-25": _v2025_11_25, "2026-07-28": _v2026_07_28}

DECLARATIONS = {
    "openai": [
        Judge(
            "openai ChatCompletionFunctionToolParam",
            typed(openai.types.chat.ChatCompletionFunctionToolParam),
            spoilt("parameters"),
        )
    ],
    "openai-responses": [
        Judge(
            "openai FunctionToolParam",
            typed(openai.types.responses.FunctionToolParam),
            spoilt("strict"),
        )
    ],
    "anthropic": [
        Judge(
            "anthropic ToolParam",
            typed(anthropic.types.ToolParam),
            spoilt("input_schema"),
        )
    ],
    "gemini": [
        Judge(
            "google-genai FunctionDeclaration",
            typed(gemini.FunctionDeclaration),
            spoilt("parametersJsonSchema"),
        )
    ],
    "bedrock": [
        Judge(
            "botocore ToolConfiguration",
            bedrock("ToolConfiguration", lambda tool: {"tools": [tool]}),
            spoilt("json"),
        )
    ],
    # Its Python type knows fewer keywords than the server does, and ignores the others.
    "ollama": [
        Judge(
            "ollama Tool",
            ollama.Tool.model_validate,
            lambda tool: {**tool, "function": [tool]},
        )
    ],
    "mcp": [
        Judge(f"mcp-types Tool {revision}", module.Tool.model_validate, spoilt("type"))
        for revision, module in MCP_REVISIONS.items()
    ],
    "adaline": [
        Judge(
            "adaline-api FunctionSchema",
            typed(FunctionSchema),
            lambda tool: {**tool, "name": "with-hyphen"},
        )
    ],
}

# All that a request's list of tools may hold, such as a search tool or a cache mark.
TOOL_LISTS = {
    "anthropic": Judge(
        "anthropic ToolUnionParam",
        typed(anthropic.types.ToolUnionParam),
        spoilt("name"),
    ),
    "openai-responses": Judge(
        "openai ToolParam", typed(openai.types.responses.ToolParam), spoilt("type")
    ),
    "bedrock": Judge("botocore Tool", bedrock("Tool"), spoilt("name", "type")),
}

MESSAGES = {
    "openai": Judge(
        "openai ChatCompletionMessageParam",
        typed(openai.types.chat.ChatCompletionMessageParam),
        spoilt("tool_call_id", "arguments"),
    ),
    "openai-responses": Judge(
        "openai ResponseInputItemParam",
        typed(openai.types.responses.ResponseInputItemParam),
        spoilt("call_id"),
    ),
    "anthropic": Judge(
        "anthropic MessageParam",
        typed(anthropic.types.MessageParam),
        spoilt("tool_use_id", "input"),
    ),
    "gemini": Judge(
        "google-genai Content", from_wire(gemini.Content), spoilt("response", "args")
    ),
    "bedrock": Judge("botocore Message", bedrock("Message"), spoilt("toolUseId")),
    "ollama": Judge("ollama Message", ollama_message, spoilt("tool_name", "arguments")),
    "mcp": Judge(
        "mcp-types CallToolResult",
        _v2025_11_25.CallToolResult.model_validate,
        spoilt("content"),
    ),
    "adaline": Judge("adaline-api PromptMessage", adaline_message, spoilt("id")),
}

TOOL_CHOICES = {
    "openai": Judge(
        "openai ChatCompletionToolChoiceOptionParam",
        typed(openai.types.chat.ChatCompletionToolChoiceOptionParam),
        unknown_choice,
    ),
    "openai-responses": Judge("openai ToolChoice", typed(ToolChoice), unknown_choice),
    "anthropic": Judge(
        "anthropic ToolChoiceParam",
        typed(anthropic.types.ToolChoiceParam),
        unknown_choice,
    ),
    "gemini": Judge(
        "google-genai ToolConfig", typed(gemini.ToolConfig), unknown_choice
    ),
    "bedrock": Judge("botocore ToolChoice", bedrock("ToolChoice"), unknown_choice),
}


OUTPUT_FORMATS = {
    "openai": Judge(
        "openai ResponseFormatJSONSchema",
        typed(openai.types.shared_params.ResponseFormatJSONSchema),
        spoilt("name"),
    ),
    "openai-responses": Judge(
        "openai ResponseFormatTextJSONSchemaConfigParam",
        typed(openai.types.responses.ResponseFormatTextJSONSchemaConfigParam),
        spoilt("schema"),
    ),
    "anthropic": Judge(
        "anthropic JSONOutputFormatParam",
        typed(anthropic.types.JSONOutputFormatParam),
        spoilt("schema"),
    ),
    "gemini": Judge(
        "google-genai GenerationConfig",
        typed(gemini.GenerationConfig),
        spoilt("responseJsonSchema"),
    ),
    "bedrock": Judge(
        "botocore OutputFormat", bedrock("OutputFormat"), spoilt("schema")
    ),
    "ollama": Judge(
        "ollama ChatRequest",
        lambda value: ChatRequest(model="any", format=value),
        lambda value: [value],
    ),
}
