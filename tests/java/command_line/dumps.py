"""The stacks that are printed on SIGQUIT, when every thread is blocked for good, and at a crash."""

import re
import signal

from command_line.shell import Shell, marked_line, require
from harness import Child

BLOCKED_FOR_GOOD = "heddle: every thread is blocked for good"


def frame(fixture: str, method: str, marker: str) -> str:
    return f"\tat {fixture}.{method}({fixture}.java:{marked_line(fixture, marker)})"


def await_dump(child: Child, expected: dict[str, list[str]]) -> None:
    """Waits until the section of each named thread, which starts at its quoted name, holds the given texts."""

    def is_complete() -> bool:
        parts = re.split(r'^"([^"]*)"', child.stderr(), flags=re.MULTILINE)
        sections = dict(zip(parts[1::2], parts[2::2]))
        return all(text in sections.get(name, "") for name, texts in expected.items() for text in texts)

    child.wait_until(f"a dump with {expected}", is_complete)


def test_dump_on_sigquit(shell: Shell) -> None:
    shell.install_fixtures()
    with shell.start("--workers 1 Busy stay") as child:
        child.wait_until("'ready'", lambda: "ready" in child.stdout())
        child.send(signal.SIGQUIT)
        await_dump(child, {"spinner": [frame("Busy", "spin", "spins")], "main": ["\tat Busy.main(Busy.java:"]})
        require(BLOCKED_FOR_GOOD not in child.stderr(), "a running program was called blocked", child.stderr())
        child.send(signal.SIGTERM)
        outcome = child.finish()
    require(outcome.status == 143, "the program did not carry on after the dump", outcome)


def test_dump_when_blocked_for_good(shell: Shell) -> None:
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


def test_no_dump_while_a_timer_is_pending(shell: Shell) -> None:
    shell.install_fixtures()
    outcome = shell.expect("Sleeper", "woke\n")
    require(outcome.stderr == "", "unexpected standard error", outcome.stderr)


def test_crash_report(shell: Shell) -> None:
    shell.install_fixtures()
    outcome = shell.run("Crash")
    require(outcome.status != 0 and outcome.stdout == "", "the program survived", outcome)
    for text in ("SIGSEGV", frame("Crash", "scribble", "crashes"), frame("Crash", "main", "calls")):
        require(text in outcome.stderr, f"no {text!r} in the report", outcome.stderr)
