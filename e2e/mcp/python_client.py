"""The official Python client. It checks structured content against the output schema itself."""

from typing import Any

from expected import CANCEL, QUESTION, SEARCH_FIELDS, TOO_MANY, TOOLS, equal, holds
from mcp import Client, StdioServerParameters, types

REVISIONS = {"legacy": "2025-11-25", "modern": "2026-07-28"}


async def call(client: Client, tool: str, arguments: dict[str, Any], *, fails: bool) -> str:
    result = await client.call_tool(tool, arguments)
    text = "".join(part.text for part in result.content if part.type == "text")
    equal((result.is_error, text), (fails, text))
    return text


async def check(target: list[str], era: str) -> None:
    first, *rest = target
    server = StdioServerParameters(command=first, args=rest) if rest else first
    mode = "legacy" if era == "legacy" else "auto"
    questions: list[str] = []
    replies = [
        types.ElicitResult(action="decline"),
        types.ElicitResult(action="accept", content={"approve": True}),
    ]

    async def user(context: object, params: types.ElicitRequestParams) -> types.ElicitResult:
        questions.append(params.message)
        return replies.pop(0)

    async with Client(server, mode=mode, read_timeout_seconds=60) as client:
        equal(client.protocol_version, REVISIONS[era])
        holds(client.instructions or "", "order support agent")
        tools = (await client.list_tools()).tools
        equal([tool.name for tool in tools], TOOLS)
        equal(list(tools[0].input_schema["properties"]), SEARCH_FIELDS)
        equal(tools[0].annotations, types.ToolAnnotations(read_only_hint=True))
        holds(await call(client, "search_orders", {"query": "shoes"}, fails=False), "ORD-000101")
        holds(await call(client, "search_orders", {"limit": 500}, fails=True), TOO_MANY)
        holds(await call(client, "cancel_order", CANCEL, fails=True), "cannot ask")
        holds(await call(client, "search_orders", {"status": "open"}, fails=False), "ORD-000103")

    async with Client(server, mode=mode, read_timeout_seconds=60, elicitation_callback=user) as client:
        holds(await call(client, "cancel_order", CANCEL, fails=True), "The user declined.")
        # Only an open order can be cancelled, so nothing above ran.
        result = await client.call_tool("cancel_order", CANCEL)
        equal(result.structured_content["status"], "cancelled")
        equal(questions, [QUESTION, QUESTION])
