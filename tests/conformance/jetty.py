"""Jetty under wrk on loopback: no request may fail, and memory must stay flat."""

import re
import resource
import select
import subprocess
import tempfile
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from environment import PROGRAMS, TIME_LIMIT, Command, Context, Report, SetupError, class_path, execute, jars, started

CONNECTIONS = 1000
# What the second half of the load may add to resident memory.
ALLOWED_GROWTH = 1.1


@dataclass(frozen=True)
class Load:
    """What one spell of wrk saw, and the server's resident memory after it and a collection.

    Without the collection, that would show how much garbage the old space had gathered, and not whether anything leaks.
    """

    requests_per_second: float
    problem: str | None
    resident_kib: int


def apply_load(port: int, server: int, seconds: int) -> Load:
    wrk = execute(["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{seconds}s", "--timeout", "30s", f"http://127.0.0.1:{port}/"])
    rate = re.search(r"Requests/sec: *([\d.]+)", wrk.stdout)
    with suppress(OSError), closing(HTTPConnection("127.0.0.1", port, timeout=TIME_LIMIT)) as connection:
        connection.request("GET", "/collect")
        connection.getresponse()
    resident = re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{server}/status").read_text())
    if rate is None or resident is None or float(rate[1]) == 0:
        return Load(0, f"the server does not answer\n{wrk.stdout}{wrk.stderr}", 0)
    errors = re.search(r"Socket errors.*|Non-2xx.*", wrk.stdout)
    return Load(float(rate[1]), errors[0] if errors else None, int(resident[1]))


def serve(command: Command, seconds: int) -> tuple[Load, Load, str]:
    """The two halves of the load, and what the server complained of."""
    with tempfile.TemporaryDirectory() as folder, Path(folder, "log").open("w+") as log:
        with started(command, Path(folder), subprocess.PIPE, log.fileno()) as server:
            assert server.stdout is not None
            port = server.stdout.readline() if select.select([server.stdout], [], [], TIME_LIMIT)[0] else b""
            if not port:
                raise SetupError(f"Jetty did not start:\n{Path(log.name).read_text()}")
            first, second = (apply_load(int(port), server.pid, seconds // 2) for _ in range(2))
        return first, second, Path(log.name).read_text()


def run(context: Context) -> Report:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    libraries = jars("jetty9-server", "jetty9-http", "jetty9-io", "jetty9-util", "servlet-api")
    classes = context.compile([PROGRAMS / "JettyServer.java"], libraries)
    arguments = ["-Xms64m", "-Xmx64m", "-Dorg.eclipse.jetty.LEVEL=WARN", *class_path([classes, *libraries])]
    seconds = 4 if context.quick else 60
    first, second, log = serve([*context.heddle, *arguments, "JettyServer"], seconds)
    report = Report(measurement=f"{second.requests_per_second:.0f} requests/s")
    report.add("requests", first.problem or second.problem)
    report.add("log", log if re.search("WARN|Exception|Error|heddle:", log) else None)
    if not context.quick:  # In a few seconds the server is still warming up.
        growth = f"{first.resident_kib >> 10} MB, then {second.resident_kib >> 10} MB"
        report.add("memory", None if second.resident_kib <= first.resident_kib * ALLOWED_GROWTH else growth)
        report.measurement = f"{growth}; {report.measurement}"
    if context.timed:
        _, hotspot, _ = serve([*context.hotspot, *arguments, "JettyServer"], seconds)
        report.measurement += f" (HotSpot {hotspot.requests_per_second:.0f})"
    return report
