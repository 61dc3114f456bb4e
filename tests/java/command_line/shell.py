"""Runs the `heddle` command on the fixtures, for the tests in this package."""

import re
import shlex
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from harness import ROOT, Child, Failure, Jdk, Outcome, excerpt

FIXTURES = ROOT / "fixtures"


def require(condition: bool, complaint: str, evidence: object = "") -> None:
    if not condition:
        raise Failure(f"  {complaint}\n{excerpt(str(evidence))}")


@dataclass(frozen=True)
class Shell:
    """Runs Heddle in one test's working folder. Command lines are split as a shell would, with no expansion."""

    heddle: Path
    jdk: Jdk
    timeout: float
    folder: Path

    def start(self, arguments: str, jdk: Path | None = None) -> Child:
        command = [str(self.heddle), "--jdk", str(jdk or self.jdk.home), *shlex.split(arguments)]
        return Child(command, self.folder, self.timeout)

    def run(self, arguments: str, jdk: Path | None = None) -> Outcome:
        with self.start(arguments, jdk) as child:
            return child.finish()

    def on_hotspot(self, arguments: str) -> Outcome:
        with Child([str(self.jdk.java), *shlex.split(arguments)], self.folder, self.timeout) as child:
            return child.finish()

    def expect(self, arguments: str, stdout: str, status: int = 0) -> Outcome:
        outcome = self.run(arguments)
        require(
            (outcome.status, outcome.stdout) == (status, stdout),
            f"heddle {arguments}: expected status {status} and {stdout!r}, got {outcome.status} and {outcome.stdout!r}",
            outcome.stderr,
        )
        return outcome

    def expect_error(self, arguments: str, *patterns: str, jdk: Path | None = None) -> None:
        """An orderly failure, whose message matches every pattern."""
        outcome = self.run(arguments, jdk)
        require(outcome.status in (1, 2), f"heddle {arguments}: exit status {outcome.status}", outcome.stderr)
        for pattern in patterns:
            require(bool(re.search(pattern, outcome.stderr)), f"heddle {arguments}: no /{pattern}/ in", outcome.stderr)

    def write(self, name: str, content: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(content)

    def classes(self) -> Path:
        return self.jdk.compile(sorted(FIXTURES.glob("*.java")))

    def install_fixtures(self) -> None:
        shutil.copytree(self.classes(), self.folder, dirs_exist_ok=True)

    def class_file(self, name: str) -> dict[str, bytes]:
        return {f"{name}.class": (self.classes() / f"{name}.class").read_bytes()}

    def jar(self, name: str, entries: dict[str, bytes], *manifest: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as jar:
            jar.writestr("META-INF/MANIFEST.MF", "\r\n".join(["Manifest-Version: 1.0", *manifest, "", ""]))
            for entry, content in entries.items():
                jar.writestr(entry, content)


def marked_line(fixture: str, marker: str) -> int:
    """The number of the line that ends with the comment `// marker`."""
    lines = (FIXTURES / f"{fixture}.java").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {marker}"))
