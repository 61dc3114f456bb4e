"""`--scheduler`, the figures about threads, and `--trace`."""

import json
from collections import defaultdict
from typing import Any

from command_line.shell import Shell, marked_line, require

CUSTOMER = 'a "customer"\n\\ \u00e9'
POLICIES = ("steal", "fifo", "lifo", "random", "priority", "fair", "feedback")


def read_json(shell: Shell, name: str) -> Any:
    return json.loads((shell.folder / name).read_text("utf-8"))


def test_every_policy_runs_a_program(shell: Shell) -> None:
    shell.install_fixtures()
    for policy in (*POLICIES, shell.heddle.resolve().parent / "experiments/policies/shortest_first.so"):
        shell.expect(f"--workers 2 --scheduler {policy}:slice=500us,verify=true Queueing", "paid\n")


def test_scheduler_mistakes(shell: Shell) -> None:
    shell.expect_error("--scheduler fifoo Main", "unknown scheduler 'fifoo'; did you mean 'fifo'")
    shell.expect_error("--scheduler fair:slice=soon Main", "fair:slice=soon: 'soon' is not a duration")
    shell.expect_error(f"--scheduler {shell.heddle.resolve().parent}/libjvm.so Main", "not a scheduler plug-in")
    shell.expect_error("--trace absent/trace.json Main", "cannot write 'absent/trace.json'")


def test_stats_name_the_blocked_thread_and_the_monitor(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--workers 1 --stats stats.json Queueing", "paid\n")
    threads = read_json(shell, "stats.json")["threads"]
    times = {thread["name"]: thread for thread in threads["busiest"]}
    require(times[CUSTOMER]["blocked_ns"] >= 5_000_000 <= times["main"]["wait_ns"], "wrong times", times)
    places = [(entry["monitor"], entry["method"], entry["line"]) for entry in threads["most_contended"]]
    require(("Queueing$Till", "Queueing.pay", marked_line("Queueing", "waits")) in places, "no such monitor", places)
    require(0 < threads["fairness"] <= 1 and 0 < threads["worker_utilisation"][0] <= 1, "not fractions", threads)


def read_trace(shell: Shell) -> tuple[Any, dict[str, list[Any]]]:
    """Returns the trace and each track's events, having checked that slices nest and that arrows join slices."""
    trace = read_json(shell, "trace.json")
    events = trace["traceEvents"]
    names = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
    tracks: dict[str, list[Any]] = defaultdict(list)
    ends: dict[int, list[int]] = defaultdict(list)
    for event in sorted(events, key=lambda event: (event["ts"], -event.get("dur", 0))):
        tracks[names[event["tid"]]].append(event)
        begin, open_ends = round(event["ts"] * 1000), ends[event["tid"]]
        while open_ends and open_ends[-1] < begin:
            open_ends.pop()
        if event["ph"] == "X":
            open_ends.append(begin + round(event["dur"] * 1000))
            require(open_ends[-1] == min(open_ends), "slices overlap", event)
        require(event["ph"] not in "sf" or bool(open_ends), "an arrow ends outside any slice", event)
    return trace, tracks


def test_trace_shows_waits_wakes_and_pauses(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--workers 2 --trace trace.json Queueing", "paid\n")
    trace, tracks = read_trace(shell)
    require(trace["otherData"]["dropped_events"] == 0, "events were dropped", trace["otherData"])
    for track, wanted in {
        CUSTOMER: {"ready", "running", "wait: monitor"},
        "main": {"running", "wait: sleep"},
        "safepoints": {"safepoint: gc", "time to safepoint", "heap used"},
    }.items():
        require(wanted <= {event["name"] for event in tracks[track]}, f"{track} lacks one of {wanted}", tracks[track])
    require(CUSTOMER in {event["name"] for event in tracks["worker 0"] + tracks["worker 1"]}, "no worker ran it")
    starts = {event["id"] for event in tracks["main"] if event["ph"] == "s"}
    arrows = [event for event in tracks[CUSTOMER] if event["ph"] == "f" and event["id"] in starts]
    require(len(arrows) >= 2, "main both started it and let it in", arrows)


def test_trace_is_bounded(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("--workers 2 --trace trace.json --trace-events 2000 -Dyields=300000 Queueing", "paid\n")
    trace, tracks = read_trace(shell)
    require(trace["otherData"]["dropped_events"] > 590_000 and bool(tracks["gaps"]), "uncounted", trace["otherData"])
    require(len(trace["traceEvents"]) < 7000, "too many events", len(trace["traceEvents"]))
