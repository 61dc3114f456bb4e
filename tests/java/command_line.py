"""Tests of the `heddle` command: launching, bad input, statistics and thread dumps."""

import json
import re
import shlex
import shutil
import signal
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from harness import ROOT, Case, Child, Failure, Jdk, Outcome, excerpt

MODE = "command-line"
FIXTURES = ROOT / "fixtures"
BLOCKED_FOR_GOOD = "heddle: every thread is blocked for good"
DISTRIBUTION = dict.fromkeys(["count", "mean", "p50", "p90", "p99", "p999", "max"], float)
LATENCIES = {"time_to_safepoint_ns": DISTRIBUTION, "pause_ns": DISTRIBUTION}
# `float` stands for any number that is not negative.
STATS_SHAPE = {
    "schema": float,
    "config": dict,
    **dict.fromkeys(["wall_ns", "cpu_ns", "peak_rss_bytes"], float),
    "threads": {
        **dict.fromkeys(["started", "peak", "switches", "preemptions", "steals"], float),
        "run_queue_wait_ns": DISTRIBUTION,
    },
    "safepoints": {"count": float, **LATENCIES, "by_cause": {"gc": LATENCIES}, "slowest": list},
    "gc": {**dict.fromkeys(["collections", "allocated_bytes", "copied_bytes"], float), "phases": dict},
}
SLOWEST_SHAPE = {"time_to_safepoint_ns": float, "cause": str, "thread": str, "method": str, "bci": int, "line": int}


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


TESTS: list[Callable[[Shell], None]] = []


def test(function: Callable[[Shell], None]) -> Callable[[Shell], None]:
    TESTS.append(function)
    return function


def marked_line(fixture: str, marker: str) -> int:
    """The number of the line that ends with the comment `// marker`."""
    lines = (FIXTURES / f"{fixture}.java").read_text().splitlines()
    return next(number for number, line in enumerate(lines, 1) if line.endswith(f"// {marker}"))


def frame(fixture: str, method: str, marker: str) -> str:
    return f"\tat {fixture}.{method}({fixture}.java:{marked_line(fixture, marker)})"


@test
def source_launch_with_crlf(shell: Shell) -> None:
    shell.write("Echo.java", (FIXTURES / "Echo.java").read_bytes().replace(b"\n", b"\r\n"))
    shell.expect("Echo.java one 'two words'", "[one, two words] null\n")


@test
def source_with_compile_error(shell: Shell) -> None:
    shell.write("Main.java", b"class Main {\n  int x = ;\n}\n")
    shell.expect_error("Main.java", r"Main\.java:2: error", "compilation failed")


@test
def arguments_and_properties(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("-Dgreeting=old -Dgreeting=a=b Echo --workers '' -cp", "[--workers, , -cp] a=b\n")
    shell.write("options", b'# a comment\n-Dgreeting="from a file"\nEcho\n')
    shell.expect("@options last", "[last] from a file\n")


@test
def manifest(shell: Shell) -> None:
    shell.jar("app/app.jar", shell.class_file("Client"), "Main-Class: Client", "Class-Path: absent.jar lib/libr", " ary.jar")
    shell.jar("app/lib/library.jar", shell.class_file("Library"))
    shell.expect("-jar app/app.jar", "edition-one from app\n")
    shell.expect_error("-jar app/lib/library.jar", "(?i)main", r"library\.jar")


@test
def wildcard(shell: Shell) -> None:
    shell.jar("lib/client.jar", shell.class_file("Client"))
    shell.jar("lib/library.JAR", shell.class_file("Library"))
    shell.expect("-cp absent:lib/* Client", "edition-one from app\n")


@test
def multi_release(shell: Shell) -> None:
    entries = shell.class_file("Client") | shell.class_file("Library")
    for version, edition in ((11, b"edition-two"), (999, b"edition-far")):
        entries[f"META-INF/versions/{version}/Library.class"] = entries["Library.class"].replace(b"edition-one", edition)
    shell.jar("multi.jar", entries, "Multi-Release: true")
    shell.jar("single.jar", entries)
    shell.expect("-cp multi.jar Client", "edition-two from app\n")
    shell.expect("-cp single.jar Client", "edition-one from app\n")


@test
def boot_class_path(shell: Shell) -> None:
    shell.install_fixtures()
    shell.jar("boot.jar", shell.class_file("Library"))
    shell.expect("-Xbootclasspath/a:boot.jar Client", "edition-one from boot\n")


@test
def missing_class(shell: Shell) -> None:
    shell.expect_error("Absent", "Absent", "ClassNotFoundException")
    shell.expect_error("-jar absent.jar", r"absent\.jar")
    shell.jar("client.jar", shell.class_file("Client"))
    shell.expect_error("-cp client.jar Client", "NoClassDefFoundError: Library")


@test
def missing_main(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect_error("Library", "Main method not found in class Library")


@test
def truncated_class(shell: Shell) -> None:
    shell.write("Echo.class", shell.class_file("Echo")["Echo.class"][:100])
    shell.expect_error("Echo", "ClassFormatError")


@test
def truncated_jar(shell: Shell) -> None:
    shell.jar("cut.jar", shell.class_file("Echo"), "Main-Class: Echo")
    shell.write("cut.jar", (shell.folder / "cut.jar").read_bytes()[:-40])
    shell.expect_error("-jar cut.jar", r"cut\.jar")
    shell.expect_error("-Xbootclasspath/a:cut.jar -cp cut.jar Echo", r"Echo|cut\.jar")


@test
def bad_options(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect_error("--no-such-option Echo", "--no-such-option")
    shell.expect_error("--workers 0 Echo", "workers")
    shell.expect_error("-Xmxlots Echo", "lots")
    shell.expect_error("--gc semispace:strss=1k Echo", "strss")


@test
def unsupported_jdk(shell: Shell) -> None:
    shell.jar("old/jre/lib/rt.jar", {})
    shell.write("old/release", b'JAVA_VERSION="1.8.0_392"\n')
    shell.expect_error("Echo", r"rt\.jar", jdk=shell.folder / "old")
    shell.expect_error("Echo", "nowhere", jdk=shell.folder / "nowhere")


def require_shape(value: Any, shape: Any, path: str) -> None:
    if isinstance(shape, dict):
        for key, inner in shape.items():
            require(isinstance(value, dict) and key in value, f"{path}.{key} is missing", value)
            require_shape(value[key], inner, f"{path}.{key}")
        if shape is DISTRIBUTION:
            ranks = [value[rank] for rank in ("p50", "p90", "p99", "p999", "max")]
            require(ranks == sorted(ranks) and value["mean"] <= value["max"], f"{path} is out of order", value)
    elif shape is float:
        require(isinstance(value, int | float) and value >= 0, f"{path} is not a count or a measure", value)
    else:
        require(isinstance(value, shape), f"{path} is not a {shape.__name__}", value)


def read_stats(shell: Shell) -> Any:
    """Returns stats.json, having checked its fields against what the Busy fixture does."""
    try:
        stats = json.loads((shell.folder / "stats.json").read_text())
    except (OSError, ValueError) as error:
        raise Failure(f"  cannot read the statistics: {error}") from error
    require_shape(stats, STATS_SHAPE, "stats")
    threads, safepoints, gc = stats["threads"], stats["safepoints"], stats["gc"]
    for index, entry in enumerate(safepoints["slowest"]):
        require_shape(entry, SLOWEST_SHAPE, f"slowest[{index}]")
    for name, phase in gc["phases"].items():
        require_shape(phase, DISTRIBUTION, f"phases.{name}")
    require(stats["schema"] == 1, "unknown schema", stats["schema"])
    require(min(stats["wall_ns"], stats["cpu_ns"], stats["peak_rss_bytes"]) > 0, "an empty total", stats)
    require(threads["started"] >= threads["peak"] >= 2 and threads["switches"] > 0, "too few threads", threads)
    require(gc["collections"] >= 20 and gc["copied_bytes"] > 0 and bool(gc["phases"]), "too few collections", gc)
    require(gc["allocated_bytes"] >= 2_000_000, "too little allocation", gc)
    require(safepoints["count"] == safepoints["pause_ns"]["count"] >= 20, "uncounted safepoints", safepoints)
    return stats


@test
def stats_at_normal_exit(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--workers 2 --stats stats.json Busy return", "ready\n")
    slowest = read_stats(shell)["safepoints"]["slowest"]
    times = [entry["time_to_safepoint_ns"] for entry in slowest]
    require(times == sorted(times, reverse=True), "the slowest safepoints are out of order", times)
    line = marked_line("Busy", "spins")
    require(
        any(entry["thread"] == "spinner" and "Busy.spin" in entry["method"] and entry["line"] == line for entry in slowest),
        f"no slow safepoint names the spinner in Busy.spin at line {line}",
        json.dumps(slowest, indent=1),
    )


@test
def stats_at_system_exit(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--workers 1 --stats stats.json Busy exit", "ready\n", status=7)
    threads = read_stats(shell)["threads"]
    require(threads["preemptions"] > 0 and threads["steals"] == 0, "one worker preempts and cannot steal", threads)


@test
def stats_at_halt(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--stats stats.json Busy halt", "ready\n", status=8)
    read_stats(shell)


@test
def stats_at_uncaught_exception(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--stats stats.json Busy throw", "ready\n", status=1)
    read_stats(shell)


@test
def stats_at_sigterm(shell: Shell) -> None:
    shell.install_fixtures()
    with shell.start("--stats stats.json Busy stay") as child:
        child.wait_until("'ready'", lambda: "ready" in child.stdout())
        child.send(signal.SIGTERM)
        outcome = child.finish()
    require((outcome.status, outcome.stdout) == (143, "ready\nhook\n"), "expected the hook and status 143", outcome)
    read_stats(shell)


@test
def stats_table(shell: Shell) -> None:
    shell.install_fixtures()
    table = shell.expect("--stats - Busy return", "ready\n").stderr
    for word in ("threads", "safepoint", "collections"):
        require(word in table.lower(), f"the table does not mention {word}", table)


def await_dump(child: Child, expected: dict[str, list[str]]) -> None:
    """Waits until the section of each named thread, which starts at its quoted name, holds the given texts."""

    def is_complete() -> bool:
        parts = re.split(r'^"([^"]*)"', child.stderr(), flags=re.MULTILINE)
        sections = dict(zip(parts[1::2], parts[2::2]))
        return all(text in sections.get(name, "") for name, texts in expected.items() for text in texts)

    child.wait_until(f"a dump with {expected}", is_complete)


@test
def dump_on_sigquit(shell: Shell) -> None:
    shell.install_fixtures()
    with shell.start("--workers 1 Busy stay") as child:
        child.wait_until("'ready'", lambda: "ready" in child.stdout())
        child.send(signal.SIGQUIT)
        await_dump(child, {"spinner": [frame("Busy", "spin", "spins")], "main": ["\tat Busy.main(Busy.java:"]})
        require(BLOCKED_FOR_GOOD not in child.stderr(), "a running program was called blocked", child.stderr())
        child.send(signal.SIGTERM)
        outcome = child.finish()
    require(outcome.status == 143, "the program did not carry on after the dump", outcome)


@test
def dump_when_blocked_for_good(shell: Shell) -> None:
    shell.install_fixtures()
    with shell.start("Deadlock") as child:
        await_dump(
            child,
            {
                "wants-lock": [frame("Deadlock", "monitorThenLock", "waits for the lock"), 'held by "wants-monitor"'],
                "wants-monitor": ["\tat Deadlock.lockThenMonitor(Deadlock.java:", 'held by "wants-lock"'],
                "main": [frame("Deadlock", "main", "joins")],
            },
        )
        require(child.stderr().startswith(BLOCKED_FOR_GOOD), "the dump lacks its first line", child.stderr())
        child.send(signal.SIGTERM)
        outcome = child.finish()
    require(outcome.status == 143, "the VM did not keep waiting after the dump", outcome)


@test
def no_dump_while_a_timer_is_pending(shell: Shell) -> None:
    shell.install_fixtures()
    outcome = shell.expect("Sleeper", "woke\n")
    require(outcome.stderr == "", "unexpected standard error", outcome.stderr)


@test
def crash_report(shell: Shell) -> None:
    shell.install_fixtures()
    outcome = shell.run("Crash")
    require(outcome.status != 0 and outcome.stdout == "", "the program survived", outcome)
    for text in ("SIGSEGV", frame("Crash", "scribble", "crashes"), frame("Crash", "main", "calls")):
        require(text in outcome.stderr, f"no {text!r} in the report", outcome.stderr)


def cases(heddle: Path, jdk: Jdk, timeout: float) -> list[Case]:
    def body(function: Callable[[Shell], None], folder: Path) -> None:
        function(Shell(heddle, jdk, timeout, folder))

    return [Case(f"{MODE}/{function.__name__}", MODE, partial(body, function)) for function in TESTS]
