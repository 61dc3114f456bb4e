"""Choosing a collector, and watching collections and safepoints."""

import json
import re
import shlex

from command_line.shell import Shell, marked_line, require


def plugin(shell: Shell, name: str) -> str:
    return shlex.quote(str(shell.heddle.parent / "experiments" / "collectors" / name))


def test_list(shell: Shell) -> None:
    listing = shell.run("--list").stdout
    for word in ("generational", "semispace", "none", "tenure=", "nursery=", "threads=", "order=", "sizing=", "gc"):
        require(word in listing, f"--list does not show {word}", listing)


def test_every_collector_and_policy_runs(shell: Shell) -> None:
    shell.install_fixtures()
    for collector in (
        "none",
        "semispace:order=breadth,sizing=fixed",
        "generational:pause=200us,tenure=3,threads=1",
        f"{plugin(shell, 'regions.so')}:dense=10,stress=512k,verify=true",
        f"{plugin(shell, 'square_root.so')}:tenure=2",
        f"semispace:sizing={plugin(shell, 'square_root.so')}",
    ):
        shell.expect(f"-Xmx64m --gc {collector} Swarm 100", "all started\n")


def test_bad_collector_options(shell: Shell) -> None:
    shell.expect_error("-Xmx1g --gc generational:nursery=4g Echo", r"nursery=4g is larger than the heap \(-Xmx1g\)")
    shell.expect_error("--gc semispace:pause=1ms Echo", "cannot follow a pause goal")
    shell.expect_error(f"--gc {shlex.quote(str(shell.heddle.parent / 'libjvm.so'))} Echo", "not a collector plug-in")
    shell.expect_error("--log gc,safepont Echo", "safepont")
    shell.expect_error("--safepoint-every 5 Echo", "not a duration")
    shell.expect_error("--safepoint-every 1us Echo", "shortest")


def test_log_has_a_line_for_each_event(shell: Shell) -> None:
    shell.install_fixtures()
    log = shell.expect("--workers 2 --log safepoint,gc --stats stats.json Busy return", "ready\n").stderr
    stats = json.loads((shell.folder / "stats.json").read_text())
    collections = re.findall(r"^\[[\d.]+ gc\] #\d+ whole \(requested\) \d+k -> \d+k", log, re.M)
    safepoints = re.findall(r"^\[[\d.]+ safepoint\] #\d+ gc by worker \d: reached .* trace [\d.]+us", log, re.M)
    require(len(collections) == 20 and len(safepoints) == stats["safepoints"]["count"], "lines are missing", log)
    spinner = rf'arrivals worker \d.* last "spinner" at .*Busy\.spin\(Busy\.java:{marked_line("Busy", "spins")}\) < '
    require(bool(re.search(spinner, log)), "no line has the spinner's arrival and stack", log)


def test_periodic_safepoints(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--gc none --safepoint-every 200us --stats stats.json Busy return", "ready\n")
    safepoints = json.loads((shell.folder / "stats.json").read_text())["safepoints"]
    periodic = safepoints["by_cause"]["periodic"]["pause_ns"]["count"]
    require(periodic == safepoints["count"] > 0, "expected periodic safepoints and no others", safepoints)


def test_too_many_threads_is_an_error_that_can_be_caught(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("-Xmx8m Swarm 100000", "out of memory\n")
