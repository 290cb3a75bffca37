"""Counts the lines of the same eight tools over existing types, as a contract and as rmcp macros."""

import sys
from pathlib import Path

from measure import run
from projects import (
    BUILD,
    BUILD_SCRIPT,
    PACKAGE,
    ROOT,
    Crate,
    crate_path,
    mcp_session,
    toolpact_dependencies,
)

TRACKER = Path(__file__).parent / "tracker"

SHARED = """\
serde = { version = "1", features = ["derive"] }
url = { version = "2", features = ["serde"] }
"""
WITH_TOOLPACT = f"""\
toolpact-rmcp.path = {crate_path(ROOT, "toolpact-rmcp")}
{toolpact_dependencies(ROOT)}
[features]
schemars = []
"""
WITH_RMCP = """\
rmcp = { version = "3.16", features = ["transport-io"] }
schemars = { version = "1", features = ["url2"] }

[features]
default = ["schemars"]
schemars = []
"""


def count(text: str) -> int:
    return sum(1 for line in text.splitlines() if line.strip())


def checked_lines(folder: Path, files: dict[str, str]) -> int:
    """The Rust lines beside the domain's, once the server is formatted and has answered a call."""
    session = mcp_session("log_time", {"id": 7, "minutes": 30})
    domain = (TRACKER / "domain.rs").read_text()
    crate = Crate(folder, "", session).write({**files, "src/domain.rs": domain})
    run(["cargo", "fmt", "--check"], folder)
    run(BUILD, folder)
    crate.expect("There is no issue 7. Search first.")
    return sum(count(text) for name, text in files.items() if name.endswith(".rs"))


def compare(scratch: Path) -> None:
    contract = (TRACKER / "tools.yaml").read_text()
    ours = checked_lines(
        scratch / "tracker-toolpact",
        {
            "Cargo.toml": PACKAGE + SHARED + WITH_TOOLPACT,
            "build.rs": BUILD_SCRIPT,
            "tools.yaml": contract,
            "src/main.rs": (TRACKER / "with_toolpact.rs").read_text(),
        },
    )
    theirs = checked_lines(
        scratch / "tracker-rmcp",
        {
            "Cargo.toml": PACKAGE + SHARED + WITH_RMCP,
            "src/main.rs": (TRACKER / "with_rmcp.rs").read_text(),
        },
    )
    theirs += (TRACKER / "domain.rs").read_text().count("#[cfg_attr(")
    print(
        f"lines of Rust: toolpact {ours} (and {count(contract)} of YAML), rmcp {theirs}"
    )
    if ours >= theirs:
        sys.exit("toolpact should need fewer lines of Rust")
