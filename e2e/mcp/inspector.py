"""The official inspector: its one-shot command, and `mcpdo`, which can answer a question."""

import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from expected import CANCEL, QUESTION, SEARCH_FIELDS, TOO_MANY, TOOLS, equal, holds

TOOL_ERROR = 5


def run(home: str, command: list[str | Path], status: int = 0) -> Any:
    """Keeps the inspector's settings, secrets and daemon in `home`."""
    env = {"PATH": os.environ["PATH"], "HOME": home, "MCP_INSPECTOR_SECRET_STORE": "file"}
    done = subprocess.run(
        [*command, "--format", "json"],
        env=env,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    equal((done.returncode, done.stderr), (status, done.stderr))
    return json.loads(done.stdout)


def check(programs: Path, target: list[str], era: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        check_calls(programs / "mcp-inspector", home, target, era)
        try:
            check_approval(programs / "mcpdo", home, target, era, "cancelled")
        finally:
            run(home, [programs / "mcpdo", "daemon", "stop"])


def check_stand_in(programs: Path, target: list[str], era: str) -> None:
    """`toolpact serve` answers from the contract, and asks for approval as a real server does."""
    with tempfile.TemporaryDirectory() as home:
        command: list[str | Path] = [programs / "mcp-inspector", "--cli", *target, "--protocol-era", era, "--method"]
        tools = run(home, [*command, "tools/list", "--strict"])["result"]["tools"]
        equal([tool["name"] for tool in tools], [*TOOLS, "ask_customer"])
        search = [*command, "tools/call", "--tool-name", "search_orders", "--tool-args-json"]
        holds(json.dumps(run(home, [*search, "{}"])), "Trail running shoes")
        holds(json.dumps(run(home, [*search, '{"limit": 500}'], TOOL_ERROR)), TOO_MANY)
        try:
            check_approval(programs / "mcpdo", home, target, era, "open")
        finally:
            run(home, [programs / "mcpdo", "daemon", "stop"])


def check_calls(program: Path, home: str, target: list[str], era: str) -> None:
    command: list[str | Path] = [program, "--cli", *target, "--protocol-era", era, "--method"]

    def call(tool: str, arguments: object, status: int) -> str:
        options = ["--tool-name", tool, "--tool-args-json", json.dumps(arguments)]
        return json.dumps(run(home, [*command, "tools/call", *options], status)["result"])

    tools = run(home, [*command, "tools/list", "--strict"])["result"]["tools"]
    equal([tool["name"] for tool in tools], TOOLS)
    equal(list(tools[0]["inputSchema"]["properties"]), SEARCH_FIELDS)
    holds(call("search_orders", {"query": "shoes"}, 0), "ORD-000101")
    holds(call("search_orders", {"limit": 500}, TOOL_ERROR), TOO_MANY)
    holds(call("cancel_order", CANCEL, TOOL_ERROR), "The tool did not run")


def check_approval(program: Path, home: str, target: list[str], era: str, order_status: str) -> None:
    run(home, [program, "--connection", "shop", "connect", "--era", era, *target])

    def reply(answer: str, status: int) -> Any:
        call = run(home, [program, "@shop", "tools/call", "cancel_order", "order_id:=ORD-000103"])
        question = call["elicitationPending"]
        equal(question["message"], QUESTION)
        return run(home, [program, "elicitation/respond", question["elicitationId"], answer], status)

    holds(json.dumps(reply("--decline", TOOL_ERROR)), "The user declined.")
    equal(reply("approve:=true", 0)["structuredContent"]["status"], order_status)
