"""`--stats` is written, with every field, however the program ends."""

import json
import signal
from typing import Any

from command_line.shell import Shell, marked_line, require
from harness import Failure


def numbers(*names: str) -> dict[str, object]:
    """In a shape, `float` stands for any number that is not negative."""
    return dict.fromkeys(names, float)


DISTRIBUTION = numbers("count", "mean", "p50", "p90", "p99", "p999", "max")
LATENCIES: dict[str, object] = {"time_to_safepoint_ns": DISTRIBUTION, "pause_ns": DISTRIBUTION}
STATS_SHAPE: dict[str, object] = {
    **numbers("schema", "wall_ns", "cpu_ns", "peak_rss_bytes"),
    "config": dict,
    "threads": numbers("started", "peak", "switches", "preemptions", "steals") | {"run_queue_wait_ns": DISTRIBUTION},
    "safepoints": {**LATENCIES, "count": float, "by_cause": {"gc": LATENCIES}, "slowest": list},
    "gc": numbers("collections", "allocated_bytes", "copied_bytes") | {"phases": dict},
}
SLOWEST_SHAPE = {"time_to_safepoint_ns": float, "cause": str, "thread": str, "method": str, "bci": int, "line": int}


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
    require(gc["page_fault_ns"]["count"] > 0, "the heap's first use is not reported", gc)
    require(gc["allocated_bytes"] >= 2_000_000, "too little allocation", gc)
    require(safepoints["count"] == safepoints["pause_ns"]["count"] >= 20, "uncounted safepoints", safepoints)
    return stats


def test_stats_at_normal_exit(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--workers 2 --stats stats.json Busy return", "ready\n")
    slowest = read_stats(shell)["safepoints"]["slowest"]
    times = [entry["time_to_safepoint_ns"] for entry in slowest]
    require(times == sorted(times, reverse=True), "the slowest safepoints are out of order", times)
    line = marked_line("Busy", "spins")
    of_spinner = [entry for entry in slowest if entry["thread"] == "spinner"]
    require(
        any("Busy.spin" in entry["method"] and entry["line"] == line for entry in of_spinner),
        f"no slow safepoint names the spinner in Busy.spin at line {line}",
        json.dumps(slowest, indent=1),
    )


def test_stats_at_system_exit(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--workers 1 --stats stats.json Busy exit", "ready\n", status=7)
    threads = read_stats(shell)["threads"]
    require(threads["preemptions"] > 0 and threads["steals"] == 0, "one worker preempts and cannot steal", threads)


def test_dropped_classes_leave_memory_flat(shell: Shell) -> None:
    """The heap is too large to ask for a collection, and the classes are twice what the metadata range holds."""
    shell.install_fixtures()
    peaks = []
    for count in (10_000, 100_000):
        shell.expect(f"-Xms1g -Xmx1g --stats stats.json Dropper {count}", f"{count}\n")
        peaks.append(json.loads((shell.folder / "stats.json").read_text())["peak_rss_bytes"])
    require(peaks[1] < peaks[0] + (32 << 20), "the peak of memory grows with the number of classes", peaks)


def test_stats_at_halt(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--stats stats.json Busy halt", "ready\n", status=8)
    read_stats(shell)


def test_stats_at_uncaught_exception(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--stats stats.json Busy throw", "ready\n", status=1)
    read_stats(shell)


def test_stats_at_sigterm(shell: Shell) -> None:
    shell.install_fixtures()
    with shell.start("--stats stats.json Busy stay") as child:
        child.wait_until("'ready'", lambda: "ready" in child.stdout())
        child.send(signal.SIGTERM)
        outcome = child.finish()
    require((outcome.status, outcome.stdout) == (143, "ready\nhook\n"), "expected the hook and status 143", outcome)
    read_stats(shell)


def test_stats_table(shell: Shell) -> None:
    shell.install_fixtures()
    table = shell.expect("--stats - Busy return", "ready\n").stderr
    for word in ("threads", "safepoint", "collections"):
        require(word in table.lower(), f"the table does not mention {word}", table)
