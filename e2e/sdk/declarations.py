"""Gets the corpus's declarations from the toolpact command, strict and not."""

import re
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from json import dumps, loads
from pathlib import Path
from typing import Any

ERROR = re.compile(
    r"^error\[(?P<code>[\w-]+)\]: (?P<message>.*)\n *--> .*:(?P<line>\d+):\d+$",
    re.MULTILINE,
)


@dataclass
class Imported:
    """A tool list as a contract that lists no provider."""

    top: str
    tools: list[str]
    published: list[Any]


@dataclass
class Declared:
    """What one provider is sent, and the causes for each tool that it cannot be sent."""

    declarations: list[Any] = field(default_factory=list)
    published: list[Any] = field(default_factory=list)
    refused: list[set[str]] = field(default_factory=list)

    def causes(self) -> str:
        counts = Counter(code for codes in self.refused for code in codes)
        return ", ".join(f"{code} {count}" for code, count in sorted(counts.items()))


@dataclass
class Command:
    program: Path
    scratch: Path

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [self.program, *arguments]
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", check=False
        )
        if done.returncode not in (0, 1):
            sys.exit(f"{command} could not run:\n{done.stderr}")
        return done

    def node(self, script: str, question: Any) -> Any:
        command: list[str | Path] = ["node", self.scratch / script]
        return loads(subprocess.check_output(command, input=dumps(question).encode()))

    def imported(self, path: Path) -> Imported:
        done = self.run("import", "--exact", path)
        top, _, rest = done.stdout.partition("\ntools:\n")
        top = re.sub(r"^providers:.*(\n *- .*)*", "", top, flags=re.MULTILINE)
        indent = rest[: rest.find("-")]
        tools = re.split(rf"^(?={indent}- )", rest, flags=re.MULTILINE)[1:]
        published = loads(path.read_bytes())["tools"]
        if len(tools) != len(published):
            sys.exit(f"{path} was not imported whole:\n{done.stderr}")
        if re.search(rf"^{indent}  strict:", rest, flags=re.MULTILINE):
            sys.exit(f"{path} sets `strict` itself")
        return Imported(f"{top}\nproviders: []\n", tools, published)

    def declare(
        self, contract: Imported, provider: str, strict: bool, into: Declared
    ) -> None:
        """Leaves out each tool that has an error naming the provider. The rest must then build."""
        path = self.scratch / "tools.yaml"
        top = f"{contract.top}strict: {str(strict).lower()}\ntools:\n"
        tools = contract.tools
        codes: dict[int, set[str]] = {}
        path.write_text(top + "".join(tools), encoding="utf-8")
        done = self.run("schema", path, "--provider", provider)
        if done.returncode != 0:
            owners = [
                at for at, text in enumerate(tools) for _ in range(text.count("\n"))
            ]
            for error in ERROR.finditer(done.stderr):
                line = int(error["line"]) - 1 - top.count("\n")
                if line >= 0 and f"`{provider}`" in error["message"]:
                    codes.setdefault(owners[line], set()).add(error["code"])
            into.refused += codes.values()
            tools = [text for at, text in enumerate(tools) if at not in codes]
            path.write_text(top + ("".join(tools) or "  []"), encoding="utf-8")
            done = self.run("schema", path, "--provider", provider)
        if done.returncode != 0 or len(declarations := loads(done.stdout)) != len(
            tools
        ):
            sys.exit(
                f"a tool fails for {provider} with no diagnostic of its own:\n{done.stderr}"
            )
        into.declarations += declarations
        into.published += [
            tool for at, tool in enumerate(contract.published) if at not in codes
        ]
