#!/usr/bin/env python3
"""Runs the threaded programs over and over with random settings, and compares each run with HotSpot's.

The settings follow from the seed, but the schedules do not: a failure may need many tries of its command.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import Case, Failure, Jdk
from programs import Program, Suite

THREADED = re.compile(r"\bThread\b|java\.util\.concurrent")
WORKERS = [1, 2, 2, 3, 4, 8, 32]
JIT_MODES = ["off", "on", "on", "eager", "eager:deopt=211"]
SLICES = ["", "", ",slice=100us", ",slice=1ms"]
SAFEPOINTS: list[list[str]] = [[], [], ["--safepoint-every", "200us"], ["--safepoint-every", "5ms"]]
REPORTS: list[list[str]] = [[], [], ["--stats", "/dev/null"], ["--trace", "/dev/null"]]


def catalogue(heddle: Path, option: str) -> list[str]:
    """The names that `--list` gives for an option, so that a new policy or collector is soaked too."""
    listing = subprocess.check_output([heddle, "--list"], text=True)
    section = next(section for section in listing.split("\n\n") if f"for {option} NAME" in section)
    return re.findall(r"^  ([a-z][\w-]*)  ", section, re.MULTILINE)


def random_options(dice: random.Random, program: Program, policies: list[str], collectors: list[str]) -> list[str]:
    stress = dice.choice(["", f":stress={program.header['stress']},verify=true"])
    return [
        *("--workers", str(dice.choice(WORKERS))),
        *("--scheduler", f"{dice.choice(policies)}:verify=true{dice.choice(SLICES)}"),
        *("--gc", dice.choice(collectors) + stress),
        *("--jit", dice.choice(JIT_MODES)),
        *dice.choice(SAFEPOINTS),
        *dice.choice(REPORTS),
    ]


def endless_cases(heddle: Path, suite: Suite, dice: random.Random) -> Iterator[Case]:
    programs = [program for program in suite.programs if THREADED.search(program.source)]
    policies = catalogue(heddle, "--scheduler")
    # With no collector, references are never cleared and the heap fills up.
    collectors = [name for name in catalogue(heddle, "--gc") if name != "none"]
    while True:
        for program in dice.sample(programs, len(programs)):
            options = random_options(dice, program, policies, collectors)
            yield Case(program.name, " ".join(options), partial(suite.check, program, options))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("minutes", type=float, nargs="?", default=30, help="default: 30")
    parser.add_argument("--seed", type=int, default=random.randrange(10**9), help="default: a new one")
    parser.add_argument("--heddle", type=Path, required=True, metavar="PATH", help="the executable to test")
    parser.add_argument("--jdk", type=Path, metavar="DIR", help="default: JAVA_HOME, then the java on PATH")
    parser.add_argument("--timeout", type=float, default=60, metavar="SECONDS", help="when one run counts as hung")
    arguments = parser.parse_args()
    heddle = arguments.heddle.resolve()
    try:
        suite = Suite(heddle, Jdk.find(arguments.jdk), arguments.timeout)
    except Failure as failure:
        parser.error(str(failure))

    print(f"--seed {arguments.seed}", flush=True)
    deadline = time.monotonic() + 60 * arguments.minutes
    passed = failed = 0
    cases = endless_cases(heddle, suite, random.Random(arguments.seed))
    try:
        while time.monotonic() < deadline:
            case = next(cases)
            problem, seconds = case.attempt()
            passed += problem is None
            failed += problem is not None
            if problem is not None:
                print(f"FAIL {case.name} {seconds:.2f} s\n{problem}\n", flush=True)
    except KeyboardInterrupt:
        print()
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
