#!/usr/bin/env python3
"""Compares compiled code with the interpreter on random methods, which jit/generator writes twenty to a class.

Class N follows from N alone. Each piece of a long run is compiled in the next of several ways.
"""

import argparse
import json
import shlex
import shutil
import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from harness import ROOT, Case, Failure, Jdk, cached, excerpt, execute

MODE = "random"
GENERATOR = ROOT / "jit/generator"
METHODS_IN_CLASS = 20
CLASSES_IN_SUITE = 15
CLASSES_IN_PIECE = 250
STRESS = "stress=512k,verify=true"


@dataclass(frozen=True)
class Way:
    options: str
    # Calls of each method in each phase. The usual thresholds need many.
    calls: int
    is_seeded: bool = False


WAYS = {
    "eager": Way("--jit eager", 24),
    "eager-deopt": Way("--jit eager:deopt=97", 24),
    "eager-stress": Way(f"--jit eager --gc generational:{STRESS}", 24),
    "eager-deopt-stress": Way(f"--jit eager:deopt=1009 --gc semispace:{STRESS}", 24),
    # Only this one compiles from full profiles, which unrolling and vectors need.
    "on": Way("--jit on", 500),
    "seeded": Way("--jit on", 500, is_seeded=True),
}


@dataclass(frozen=True)
class Batch:
    """Some classes, by their numbers, and the VM to try them on."""

    heddle: Path
    jdk: Jdk
    timeout: float
    numbers: range
    only_primitives: bool = False

    @property
    def grammars(self) -> list[Path]:
        return [GENERATOR / f"{name}.grammar" for name in ("primitives", "objects")[: 1 if self.only_primitives else 2]]

    @property
    def tools(self) -> Path:
        return self.jdk.compile(sorted(GENERATOR.glob("*.java")), ["-XDstringConcat=inline"])

    def generate(self, folder: Path) -> None:
        java = [self.jdk.java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn256m", "-cp", self.tools]
        numbers = [str(self.numbers.start), str(len(self.numbers))]
        outcome = execute([*java, "Generator", folder, *numbers, *self.grammars], folder, self.timeout)
        if outcome.status != 0:
            raise Failure(f"  the generator failed:\n{excerpt(outcome.stderr)}")

    def generate_once(self) -> Path:
        key = ["random", str(self.tools), str(self.numbers), *(path.read_text() for path in self.grammars)]
        return cached(key, self.generate)

    def _command(self, classes: Path, options: str, numbers: range, calls: int) -> list[str]:
        program = ["-cp", f"{self.tools}:{classes}", "Inputs", str(numbers.start), str(len(numbers)), str(calls)]
        return [str(self.heddle), "--jdk", str(self.jdk.home), *options.split(), *program]

    def compare(self, classes: Path, way: Way, folder: Path) -> None:
        seed = "--seed 1 -Dclock=true" if way.is_seeded else ""
        expected = execute(self._command(classes, f"{seed} --jit off", self.numbers, way.calls), folder, self.timeout)
        if expected.status != 0:
            raise Failure(f"  the interpreter exits with {expected.status}\n{excerpt(expected.stderr)}")
        command = self._command(classes, f"{seed} {way.options} --stats stats.json", self.numbers, way.calls)
        actual = execute(command, folder, self.timeout)
        if actual.status != 0 or actual.stdout != expected.stdout:
            lines = set(actual.stdout.splitlines())
            wrong = dict.fromkeys(line.split()[0] for line in expected.stdout.splitlines() if line not in lines)
            raise Failure(
                f"  {shlex.join(command)}\n"
                f"  exit status {actual.status}; wrong or missing: {' '.join(list(wrong)[:8])}\n"
                f"  the sources are in {classes}; `Inputs N 1 {way.calls} K` runs RandomN.mK alone\n"
                f"{excerpt(actual.stderr)}"
            )
        figures = json.loads((folder / "stats.json").read_text())["jit"]
        if figures["compilations"] < len(self.numbers) * METHODS_IN_CLASS:
            raise Failure(f"  too little was compiled for the comparison to tell: {figures}")


def cases(heddle: Path, jdk: Jdk, timeout: float) -> list[Case]:
    def body(batch: Batch, way: Way, folder: Path) -> None:
        batch.compare(batch.generate_once(), way, folder)

    everything = Batch(heddle, jdk, timeout, range(CLASSES_IN_SUITE))
    primitives = Batch(heddle, jdk, timeout, range(CLASSES_IN_SUITE // 3), only_primitives=True)
    return [
        *(Case(f"{MODE}/{name}", MODE, partial(body, everything, way)) for name, way in WAYS.items()),
        Case(f"{MODE}/primitives", MODE, partial(body, primitives, WAYS["eager"])),
    ]


def run_piece(batch: Batch, way: str) -> bool:
    """Keeps the classes only if they fail."""
    folder = Path(tempfile.mkdtemp(prefix="heddle-random-"))
    title = f"classes {batch.numbers.start} to {batch.numbers[-1]} [{way}]"
    try:
        batch.generate(folder)
        batch.compare(folder, WAYS[way], folder)
    except Failure as failure:
        print(f"FAIL {title}\n{failure}", flush=True)
        return False
    shutil.rmtree(folder)
    print(f"ok   {title}", flush=True)
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--heddle", type=Path, required=True, metavar="PATH", help="the executable to test")
    parser.add_argument("--jdk", type=Path, metavar="DIR", help="default: JAVA_HOME, then the java on PATH")
    parser.add_argument("--first", type=int, default=CLASSES_IN_SUITE, metavar="N", help="the first class's number")
    parser.add_argument("--way", action="append", choices=WAYS, help="compile only in this way; may be repeated")
    parser.add_argument("--primitives", action="store_true", help="use no heap, library or handlers")
    parser.add_argument("methods", type=int, nargs="?", default=100_000, metavar="METHODS", help="default: 100000")
    arguments = parser.parse_args()
    if arguments.methods <= 0 or arguments.first < 0:
        parser.error("METHODS must be positive, and --first not negative")
    numbers = range(arguments.first, arguments.first - -arguments.methods // METHODS_IN_CLASS)
    ways = arguments.way or list(WAYS)
    try:
        jdk = Jdk.find(arguments.jdk)
    except Failure as failure:
        parser.error(str(failure))
    agreed = 0
    for piece, start in enumerate(range(0, len(numbers), CLASSES_IN_PIECE)):
        part = numbers[start : start + CLASSES_IN_PIECE]
        if run_piece(Batch(arguments.heddle.resolve(), jdk, 1800, part, arguments.primitives), ways[piece % len(ways)]):
            agreed += len(part)
    print(f"{agreed * METHODS_IN_CLASS} of {len(numbers) * METHODS_IN_CLASS} methods are in pieces that agree")
    return 0 if agreed == len(numbers) else 1


if __name__ == "__main__":
    sys.exit(main())
