"""`--jit` and `--polls`, and what the compiler tells of itself."""

import json
import re
from pathlib import Path
from typing import Any

from command_line.shell import Shell, require
from command_line.stats import DISTRIBUTION, numbers, require_shape

SPECULATED = "1280023267\n"
COUNTS = ("compilations", "loop_entries", "bytecode_bytes", "code_bytes", "deoptimisations", "invalidations")
JIT_SHAPE = numbers(*COUNTS, "freed_code_bytes", "refused_methods") | {"compile_ns": DISTRIBUTION}


def run_with_stats(shell: Shell, arguments: str, stdout: str) -> tuple[Any, str]:
    shell.install_fixtures()
    log = shell.expect(f"--stats stats.json {arguments}", stdout).stderr
    stats = json.loads((shell.folder / "stats.json").read_text())
    require_shape(stats["jit"], JIT_SHAPE, "jit")
    return stats, log


def require_lines(text: str, *patterns: str) -> None:
    for pattern in patterns:
        require(bool(re.search(pattern, text, re.MULTILINE)), f"no /{pattern}/ in", text)


def test_jit_is_on_by_default(shell: Shell) -> None:
    stats, _ = run_with_stats(shell, "Compiled speculate", SPECULATED)
    require(stats["config"]["jit"] == "on" and stats["jit"]["compilations"] > 0, "nothing was compiled", stats["jit"])


def test_jit_off(shell: Shell) -> None:
    for option in ("--jit off", "-Xint"):
        stats, _ = run_with_stats(shell, f"{option} Compiled speculate", SPECULATED)
        require(stats["config"]["jit"] == "off" and not any(map(stats["jit"].get, COUNTS)), option, stats["jit"])


def test_jit_log_and_figures(shell: Shell) -> None:
    stats, log = run_with_stats(shell, "--jit eager --log jit Compiled speculate", SPECULATED)
    figures = stats["jit"]
    require(all(map(figures.get, COUNTS)), "an empty count", figures)
    verbs = {"compilations": "compiled", "deoptimisations": "deoptimised", "invalidations": "invalidated"}
    for field, verb in verbs.items():
        lines = len(re.findall(rf"\b{verb} \S+\(", log))
        require(lines == figures[field], f"the log has {lines} lines for {field}", figures)
    require_lines(
        "\n".join(line for line in log.splitlines() if "Compiled." in line),
        r"compiled Compiled\.step\(I\)I: \d+ bytes of bytecode",
        r"compiled Compiled\.speculate\(\)V from bci \d+",
        r"deoptimised Compiled\.speculate.* at Compiled\.\S+ bci \d+: new path",
        r"invalidated Compiled\.\w+.*: a new class overrides a method",
    )


def test_jit_forced_deoptimisation(shell: Shell) -> None:
    stats, _ = run_with_stats(shell, "--jit eager:deopt=50 Compiled speculate", SPECULATED)
    require(stats["jit"]["deoptimisations"] > 1000, "400,000 calls gave too few", stats["jit"])


def test_jit_dump(shell: Shell) -> None:
    _, dump = run_with_stats(shell, "--jit eager:dump=Compiled.step Compiled speculate", SPECULATED)
    require_lines(dump, r"^graph of Compiled\.step\(I\)I$", r"= Mul v\d+ 7", r"^machine code$", r"\bimul\b")
    require(set(re.findall(r"graph of (\S+)", dump)) == {"Compiled.step(I)I"}, "another method was dumped", dump)


def test_jit_perf_map(shell: Shell) -> None:
    shell.install_fixtures()
    with shell.start("--jit eager:perf=true Compiled speculate") as child:
        path = Path(f"/tmp/perf-{child.pid}.map")
        try:
            child.finish()
            require(path.exists(), f"{path} was not written", child.stderr())
            names = path.read_text()
        finally:
            path.unlink(missing_ok=True)
    require(all(re.fullmatch(r"[0-9a-f]+ [0-9a-f]+ \S.*", line) for line in names.splitlines()), "a bad line", names)
    require_lines(names, r" \(stubs\)$", r" Compiled\.step\(I\)I$")


def test_jit_frees_code_of_unloaded_classes(shell: Shell) -> None:
    stats, log = run_with_stats(shell, "--jit eager --log jit Compiled dispose", "done\n")
    sizes = [int(size) for size in re.findall(r"compiled Compiled\$Disposable\.applyAsInt.* to (\d+)", log)]
    require(len(sizes) >= 40, "each class's method should have been compiled", sizes)
    # Whatever the other run frees, it frees for other reasons.
    kept, _ = run_with_stats(shell, "--jit eager Compiled hoard", "done\n")
    freed = stats["jit"]["freed_code_bytes"] - kept["jit"]["freed_code_bytes"]
    require(freed >= sum(sizes) * 3 // 4, f"only {freed} more bytes were freed when the classes were dropped", sizes)


def test_compiled_loop_is_preempted(shell: Shell) -> None:
    for polls in ("loops", "every=1000"):
        stats, log = run_with_stats(shell, f"--workers 1 --log jit --polls {polls} Compiled spin", "preempted\n")
        require_lines(log, r"compiled Compiled\.spin\(\)V from bci")
        require(stats["config"]["polls"] == polls and stats["threads"]["preemptions"] > 0, polls, stats["threads"])


def test_polls_at_calls_only(shell: Shell) -> None:
    for polls, count in (("loops", 1), ("calls", 0)):
        options = f"--polls {polls} --jit eager:dump=Compiled.speculate"
        _, dump = run_with_stats(shell, f"{options} Compiled speculate", SPECULATED)
        require("graph of" in dump and min(dump.count("  Poll  ;"), 1) == count, f"--polls {polls}", dump)


def test_bad_jit_options(shell: Shell) -> None:
    shell.expect_error("--jit eagre Main", "eagre", "eager")
    shell.expect_error("--jit on:deopt=0 Main", "deopt")
    shell.expect_error("--jit on:dmp=x Main", "dmp", "dump")
    shell.expect_error("--polls never Main", "loops, every=N and calls")
    shell.expect_error("--polls every=0 Main", "--polls")
