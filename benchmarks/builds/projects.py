"""Two crates with the same tools, each a workspace of its own with Cargo's default profiles."""

import json
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from string import Template

import shared_types
import tools
from measure import Cost, run, timed

ROOT = Path(__file__).resolve().parents[2]
BUILD = ("cargo", "build", "--offline")
BUILD_SCRIPT = 'fn main() {\n    toolpact_build::compile("tools.yaml");\n}\n'

PACKAGE = """\
[package]
name = "office"
edition = "2024"

[workspace]

[dependencies]
tokio = { version = "1", features = ["macros", "rt"] }
"""

TOOLPACT = Template("""\
toolpact.path = $run_time

[build-dependencies]
toolpact-build.path = $generator

# As Cargo builds them when they come from git or a registry, and not from a path.
[profile.dev.package."*"]
incremental = false
""")

RMCP = """\
rmcp = { version = "3.16", features = ["transport-io"] }
serde = { version = "1", features = ["derive"] }
"""


@dataclass(frozen=True)
class Crate:
    folder: Path
    described_in: str
    # What the program reads to list its tools and call the first.
    session: str

    def write(self, files: dict[str, str]) -> "Crate":
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)
        shutil.copy(ROOT / "Cargo.lock", self.folder)
        run(["cargo", "fetch"], self.folder)
        return self

    def cold_build(self) -> Cost:
        shutil.rmtree(self.folder / "target", ignore_errors=True)
        cost = timed(BUILD, self.folder)
        self.expect("find_sales_order: shoes")
        return cost

    def rebuild(self) -> Cost:
        """Rewords the first tool's description, to another length each time."""
        file = self.folder / self.described_in
        before = file.read_text()
        words = f"Call this{' now' * (before.count(' now') + 1)} to"
        end = before.index(" find each order")
        start = max(
            before.rfind(opening, 0, end) for opening in ("Use this", "Call this")
        )
        file.write_text(before[:start] + words + before[end:])
        cost = timed(BUILD, self.folder)
        self.expect(f"{words} find each order")
        return cost

    def trivial_edit(self) -> Cost:
        """Adds a comment to the end of main.rs."""
        file = self.folder / "src/main.rs"
        file.write_text(file.read_text() + "// Edited.\n")
        return timed(BUILD, self.folder)

    def expect(self, text: str) -> None:
        if text not in run(
            [self.folder / "target/debug/office"], self.folder, given=self.session
        ):
            sys.exit(f"the program in {self.folder} did not print {text!r}")

    def dependencies(self, edges: str) -> int:
        tree = run(["cargo", "tree", "--prefix=none", f"--edges={edges}"], self.folder)
        return len({tuple(line.split()[:2]) for line in tree.splitlines()[1:]})

    def build_script(self) -> Path:
        lines = run([*BUILD, "--message-format=json"], self.folder).splitlines()
        script = str(self.folder / "build.rs")
        built = (
            one
            for one in map(json.loads, lines)
            if one["reason"] == "compiler-artifact"
        )
        return next(
            Path(one["filenames"][0])
            for one in built
            if one["target"]["src_path"] == script
        )


ARGUMENTS = {"query": "shoes", "owner": "U-000001"}


def crate_path(checkout: Path, name: str) -> str:
    """As a TOML string."""
    return json.dumps(str(checkout / "crates" / name), ensure_ascii=False)


def toolpact_dependencies(checkout: Path) -> str:
    return TOOLPACT.substitute(
        run_time=crate_path(checkout, "toolpact"),
        generator=crate_path(checkout, "toolpact-build"),
    )


def with_toolpact(
    folder: Path, count: int, *, typed_results: bool = True, checkout: Path = ROOT
) -> Crate:
    session = f"find_sales_order {json.dumps(ARGUMENTS)}\n"
    return Crate(folder, "tools.yaml", session).write(
        {
            "Cargo.toml": PACKAGE + toolpact_dependencies(checkout),
            "build.rs": BUILD_SCRIPT,
            "tools.yaml": tools.contract(count, typed_results=typed_results),
            "src/main.rs": tools.handler(count, typed_results=typed_results),
        }
    )


def with_shared_types(folder: Path) -> Crate:
    return Crate(folder, "tools.yaml", "").write(
        {
            "Cargo.toml": PACKAGE + toolpact_dependencies(ROOT),
            "build.rs": BUILD_SCRIPT,
            "tools.yaml": shared_types.contract(),
            "src/main.rs": shared_types.handler(),
        }
    )


def mcp_session(tool: str, arguments: Mapping[str, object]) -> str:
    client = {"name": "benchmark", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
    messages: list[dict[str, object]] = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/list"},
        {
            "id": 3,
            "method": "tools/call",
            "params": {"name": tool, "arguments": arguments},
        },
    ]
    return "".join(json.dumps({"jsonrpc": "2.0", **one}) + "\n" for one in messages)


def with_rmcp(folder: Path, count: int, *, typed_results: bool = True) -> Crate:
    session = mcp_session("find_sales_order", ARGUMENTS)
    server = tools.rmcp_server(count, typed_results=typed_results)
    return Crate(folder, "src/main.rs", session).write(
        {"Cargo.toml": PACKAGE + RMCP, "src/main.rs": server}
    )
