"""A seeded run, and a replay, take the same steps whichever tier executes them."""

import json
import os
import shutil
from functools import partial
from pathlib import Path

from harness import ROOT, Case, Failure, Jdk, execute
from programs import Program, Suite, difference

MODE = "seeded"

# SEEDED_PROGRAMS=all tries every program, of which some depend on what lies outside a seeded run.
CHOSEN = {
    "concurrent/ForkJoinAndFutures", "concurrent/Locks", "concurrent/Pools", "concurrent/SharedCollections",
    "exceptions/StackOverflows", "jit/BulkIntrinsics", "jit/Invalidation", "jit/LoopEntries", "memory/References",
    "reflection/Handles", "threads/Monitors", "threads/StopAndSuspend",
}
COMPILING = {"run": ["on", "eager", "eager:deopt=211"], "replay": ["eager"]}


def check(heddle: Path, jdk: Jdk, timeout: float, suite: Suite, program: Program, folder: Path) -> None:
    launcher = jdk.compile([ROOT / "fixtures/Fingerprint.java"], ["-XDstringConcat=inline"])
    classes = f"{suite.classes(program)}:{launcher}"
    arguments = ["--jdk", str(jdk.home), *program.java_arguments(classes, "Fingerprint")]
    # A replay looks at every step, where a plain run only counts most of them.
    schedule = folder / "plain.schedule"
    schedule.write_text(f"heddle-schedule 1\ncommand {' '.join(map(json.dumps, arguments))}\nseed 7\nend\n")

    def run(command: str, jit: str) -> str:
        stats = folder / "stats.json"
        shutil.rmtree(folder / "work", ignore_errors=True)
        (folder / "work").mkdir()
        options = ["--jit", jit, "--stats", str(stats)]
        words = ["--seed", "7", *options, *arguments] if command == "run" else [str(schedule), *options]
        outcome = execute([heddle, command, *words], folder / "work", timeout, program.stdin)
        if "fingerprint" not in outcome.stdout:
            raise Failure(f"  {command} --jit {jit} did not come to its end\n{outcome.stderr[-2000:]}")
        if (json.loads(stats.read_text())["jit"]["compilations"] == 0) != (jit == "off"):
            raise Failure(f"  {command} --jit {jit} ran in the wrong tier")
        return outcome.stdout

    for command, modes in COMPILING.items():
        expected = run(command, "off")
        for jit in modes:
            if (actual := run(command, jit)) != expected:
                raise Failure(difference(f"{command} --jit {jit}", expected, actual, "--jit off", "compiled"))


def cases(heddle: Path, jdk: Jdk, timeout: float) -> list[Case]:
    suite = Suite(heddle, jdk, timeout)
    return [
        Case(program.name, MODE, partial(check, heddle, jdk, timeout, suite, program))
        for program in suite.programs
        if program.name in CHOSEN or os.environ.get("SEEDED_PROGRAMS") == "all"
    ]
