"""Whole programs, whose output and exit status must equal HotSpot's in every mode. README.md describes the header."""

import difflib
import json
import re
import shlex
import tempfile
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from harness import ROOT, Case, Failure, Jdk, Outcome, cached, excerpt, execute

NOT_PROGRAMS = {"support", "fixtures"}
SUPPORT = sorted(ROOT.glob("support/*.java"))

HEADER_DEFAULTS = {
    "arguments": "",
    "compare": "stdout",
    # Linking a concatenation costs an interpreter milliseconds, so only the tests about it pay.
    "concatenation": "inline",
    "hotspot": "",
    "options": "",
    "release": "17",
    "since": "",
    "status": "0",
    "stdin": "",
    "stress": "256k",
    "until": "",
}


@dataclass(frozen=True)
class Mode:
    workers: int
    # The collector to put under stress, if any.
    collector: str = ""
    jit: str = "on"


MODES = {
    **{f"plain-{workers}": Mode(workers) for workers in (1, 2, 8)},
    **{f"stress-{workers}": Mode(workers, "generational") for workers in (1, 8)},
    "stress-2": Mode(2, "semispace"),
    "eager": Mode(2, jit="eager"),
    "deopt": Mode(2, "generational", jit="eager:deopt=211"),
}


class Program:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = f"{path.parent.name}/{path.stem}"
        self.source = path.read_text("utf-8")
        self.header = dict(HEADER_DEFAULTS)
        for line in self.source.splitlines():
            setting = re.fullmatch(r"// (\w+): (.*)", line)
            if setting is None:
                break
            if setting[1] not in HEADER_DEFAULTS:
                raise Failure(f"{path}: unknown header '{setting[1]}'")
            self.header[setting[1]] = setting[2]

    def runs_on(self, jdk: Jdk) -> bool:
        return int(self.header["since"] or jdk.version) <= jdk.version <= int(self.header["until"] or jdk.version)

    @property
    def preview_options(self) -> list[str]:
        """What one JDK has as a feature, an earlier one may have as a preview."""
        return ["--enable-preview"] if self.header["since"] else []

    def javac_options(self, jdk: Jdk) -> list[str]:
        release = jdk.version if self.header["since"] else max(int(self.header["release"]), jdk.oldest_target)
        concatenation = f"-XDstringConcat={self.header['concatenation']}"
        return ["-g", "-parameters", "--release", str(release), *self.preview_options, concatenation]

    def java_arguments(self, classes: Path | str, *launcher: str) -> list[str]:
        return [
            *self.preview_options,
            *shlex.split(self.header["options"]),
            *("-cp", str(classes), *launcher, self.name.replace("/", ".")),
            *shlex.split(self.header["arguments"]),
        ]

    def mode_options(self, mode: Mode) -> list[str]:
        collector = ["--gc", f"{mode.collector}:stress={self.header['stress']},verify=true"] if mode.collector else []
        return ["--workers", str(mode.workers), "--jit", mode.jit, *collector]

    @property
    def stdin(self) -> str:
        return self.header["stdin"].replace("\\n", "\n")


def difference(stream: str, expected: str, actual: str, oracle: str = "HotSpot", tested: str = "Heddle") -> str:
    lines = difflib.unified_diff(expected.split("\n"), actual.split("\n"), n=0, lineterm="")
    changes = "\n".join(line for line in list(lines)[2:] if not line.startswith("@@"))
    return f"  {stream} differs (- {oracle}, + {tested}):\n{excerpt(changes)}"


class Suite:
    def __init__(self, heddle: Path, jdk: Jdk, timeout: float) -> None:
        self._heddle = heddle
        self._jdk = jdk
        self._timeout = timeout
        paths = sorted(ROOT.glob("*/*.java"))
        programs = [Program(path) for path in paths if path.parent.name not in NOT_PROGRAMS]
        self.programs = [program for program in programs if program.runs_on(jdk)]

    def check(self, program: Program, options: list[str], folder: Path) -> None:
        arguments = program.java_arguments(self.classes(program))
        expected = self._oracle(program, arguments)
        command = [str(self._heddle), "--jdk", str(self._jdk.home), *options, *arguments]
        try:
            actual = execute(command, folder, self._timeout, program.stdin)
        except Failure as hang:
            raise Failure(f"  {shlex.join(command)}\n{hang}") from None

        problems = []
        if actual.status != expected.status:
            problems.append(f"  exit status {actual.status}, but HotSpot's is {expected.status}")
        if actual.stdout != expected.stdout:
            problems.append(difference("standard output", expected.stdout, actual.stdout))
        if program.header["compare"] == "stderr" and actual.stderr != expected.stderr:
            problems.append(difference("standard error", expected.stderr, actual.stderr))
        elif problems and actual.stderr:
            problems.append(f"  standard error:\n{excerpt(actual.stderr)}")
        if problems:
            raise Failure("\n".join([f"  {shlex.join(command)}", *problems]))

    def classes(self, program: Program) -> Path:
        """One javac run compiles all the programs that share its options."""
        options = program.javac_options(self._jdk)
        batch = [other.path for other in self.programs if other.javac_options(self._jdk) == options]
        support = SUPPORT if program.header["release"] == HEADER_DEFAULTS["release"] else []
        return self._jdk.compile(batch + support, options)

    def _oracle(self, program: Program, arguments: list[str]) -> Outcome:
        def fill(entry: Path) -> None:
            # Compiled code may drop exception messages and end a local's life early; the interpreter does not vary.
            command = [str(self._jdk.java), "-Xint", *shlex.split(program.header["hotspot"]), *arguments]
            with tempfile.TemporaryDirectory() as folder:
                outcome = execute(command, Path(folder), self._timeout, program.stdin)
            # A program that dies early on both VMs would otherwise pass while testing nothing.
            if outcome.status != int(program.header["status"]):
                report = excerpt(outcome.stderr or outcome.stdout)
                raise Failure(f"  the test is broken: HotSpot exits with {outcome.status}\n{report}")
            (entry / "outcome.json").write_text(json.dumps(asdict(outcome)))

        support = [path.read_text("utf-8") for path in SUPPORT]
        key = ["oracle", self._jdk.release, json.dumps(program.header), program.source, *support]
        return Outcome(**json.loads((cached(key, fill) / "outcome.json").read_text()))


def cases(heddle: Path, jdk: Jdk, timeout: float) -> list[Case]:
    suite = Suite(heddle, jdk, timeout)
    return [
        Case(program.name, name, partial(suite.check, program, program.mode_options(mode)))
        for name, mode in MODES.items()
        for program in suite.programs
    ]
