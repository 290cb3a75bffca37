"""Runs each client in both protocol eras, over both transports, against a fresh server."""

import asyncio
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import inspector
import python_client
from expected import holds


@contextmanager
def server(folder: Path, transport: str) -> Iterator[list[str]]:
    """Gives a command for the client to start, or a URL."""
    if transport == "stdio":
        yield [str(folder / "plain"), "mcp"]
        return
    command = [str(folder / "with-http"), "mcp", "--http", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = process.stderr.readline().strip() if process.stderr else ""
            holds(url, "http://127.0.0.1:")
            yield [url]
        finally:
            process.terminate()


def main(folder: Path) -> None:
    for transport, era in product(["stdio", "http"], ["legacy", "modern"]):
        with server(folder, transport) as target:
            asyncio.run(python_client.check(target, era))
        print(f"ok: Python client, {transport}, {era}", flush=True)
        with server(folder, transport) as target:
            inspector.check(folder / "node_modules/.bin", target, era)
        print(f"ok: inspector, {transport}, {era}", flush=True)
    serve = [str(folder / "toolpact"), "serve", str(Path("tools.yaml").resolve())]
    for era in ["legacy", "modern"]:
        inspector.check_stand_in(folder / "node_modules/.bin", serve, era)
        print(f"ok: inspector, toolpact serve, {era}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
