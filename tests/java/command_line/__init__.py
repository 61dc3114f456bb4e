"""Tests of the `heddle` command. Each function named `test_*` in the modules below is one case."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from command_line import collectors, compiler, dumps, faults, launching, limits, scheduling, snapshot, stats, workbench
from command_line.shell import Shell
from harness import Case, Jdk

MODE = "command-line"


def cases(heddle: Path, jdk: Jdk, timeout: float) -> list[Case]:
    def body(test: Callable[[Shell], None], folder: Path) -> None:
        test(Shell(heddle, jdk, timeout, folder))

    return [
        Case(f"{MODE}/{name.removeprefix('test_')}", MODE, partial(body, test))
        for module in (launching, stats, dumps, scheduling, collectors, compiler, workbench, faults, limits, snapshot)
        for name, test in vars(module).items()
        if name.startswith("test_")
    ]
