"""What every suite shares: the two VMs, the cache, child processes and results."""

import hashlib
import json
import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from enum import Enum
from pathlib import Path

ROOT = Path(__file__).resolve().parent
PROGRAMS = ROOT / "programs"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heddle" / "conformance"
# Tools end soon, so HotSpot's quick compiler and simplest collector serve them best.
TOOL_OPTIONS = ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]
TIME_LIMIT = 600

Command = Sequence[str | Path]


class SetupError(Exception):
    """A suite could not be run; the message says why."""


class Status(str, Enum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"


@dataclass
class Report:
    """A suite's tests by name, each with its status and the reason for it."""

    results: dict[str, tuple[Status, str]] = field(default_factory=dict)
    measurement: str = ""

    def add(self, name: str, problem: str | None) -> None:
        self.results[name] = (Status.PASSED, "") if problem is None else (Status.FAILED, problem)

    def skip(self, name: str, reason: str) -> None:
        self.results[name] = (Status.SKIPPED, reason)

    def named(self, status: Status) -> list[str]:
        return [name for name, result in self.results.items() if result[0] == status]


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: str
    stderr: str
    seconds: float

    @property
    def problem(self) -> str | None:
        return None if self.status == 0 else f"exit status {self.status}\n{self.stderr[-4000:]}"


@contextmanager
def started(command: Command, folder: Path, stdout: int, stderr: int) -> Iterator["subprocess.Popen[bytes]"]:
    """Leaving the block kills the process, with all that it has started."""
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=stdout, stderr=stderr, process_group=0
    ) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def execute(command: Command, time_limit: float | None = TIME_LIMIT) -> Outcome:
    """Runs in an empty folder. A VM that passes the limit is asked for its threads, then killed."""
    with tempfile.TemporaryDirectory(prefix="heddle-conformance-") as folder:
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            start = time.monotonic()
            with started(command, Path(folder), stdout.fileno(), stderr.fileno()) as process:
                try:
                    process.wait(time_limit)
                except subprocess.TimeoutExpired:
                    process.send_signal(signal.SIGQUIT)
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(2)
                    stderr.write(f"\ntimed out after {time_limit} s\n".encode())
            seconds = time.monotonic() - start
            stdout.seek(0)
            stderr.seek(0)
            output, errors = (stream.read().decode(errors="replace") for stream in (stdout, stderr))
            return Outcome(process.returncode, output, errors, seconds)


def require_success(command: Command) -> Outcome:
    outcome = execute(command)
    if outcome.problem is not None:
        raise SetupError(f"{Path(command[0]).name} failed: {outcome.problem}")
    return outcome


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def cached(name: str, fill: Callable[[Path], None], renew: bool = False) -> Path:
    """A folder of the cache, which `fill` writes the first time and which appears only once it is complete."""
    entry = CACHE / name
    if renew and entry.exists():
        shutil.rmtree(entry)
    if not entry.exists():
        entry.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.mkdir()
            fill(draft)
            draft.rename(entry)
    return entry


def jars(*names: str) -> list[Path]:
    paths = [Path("/usr/share/java", f"{name}.jar") for name in names]
    for path in paths:
        if not path.is_file():
            raise SetupError(f"{path} is missing; `./dev conformance` installs it")
    return paths


def class_path(entries: Sequence[Path]) -> list[str]:
    return ["-cp", os.pathsep.join(map(str, entries))]


def loopback_only() -> str:
    """A VM option under which this machine's name is the loopback address, and no other name is looked up."""
    text = f"127.0.0.1 localhost {socket.gethostname()}\n"

    def fill(folder: Path) -> None:
        (folder / "hosts").write_text(text)

    return f"-Djdk.net.hosts.file={cached(f'hosts/{digest(text)}', fill) / 'hosts'}"


def default_jdk() -> Path:
    java = shutil.which("java")
    if home := os.environ.get("JAVA_HOME"):
        return Path(home)
    if java is None:
        raise SetupError("no JDK: pass --jdk, set JAVA_HOME or put java on PATH")
    return Path(java).resolve().parent.parent


@dataclass(frozen=True)
class Context:
    """One run's settings."""

    build: Path
    jdk: Path
    vm_options: list[str]
    quick: bool
    #: Whether HotSpot runs again, for its times, although its results are known.
    timed: bool
    #: Whether jtreg's tests keep their earlier passes.
    resume: bool
    #: Multiplies jtreg's time limits.
    patience: int

    @property
    def heddle(self) -> list[str | Path]:
        return [self.build / "heddle", "--jdk", self.jdk, *self.vm_options, loopback_only()]

    @property
    def hotspot(self) -> list[str | Path]:
        return [self.jdk / "bin/java", loopback_only()]

    @property
    def jdk_key(self) -> str:
        return digest(self.jdk, (self.jdk / "release").read_text())

    def on_hotspot(self, arguments: Command) -> Outcome:
        """The oracle's answer, which is cached by the arguments and by the files that they name."""
        paths = [path for word in arguments for path in str(word).split(os.pathsep)]
        stamps = [os.path.getmtime(path) for path in paths if os.path.isfile(path)]

        def fill(folder: Path) -> None:
            (folder / "outcome.json").write_text(json.dumps(asdict(require_success([*self.hotspot, *arguments]))))

        entry = cached(f"hotspot/{digest(self.jdk_key, arguments, stamps)}", fill, renew=self.timed)
        return Outcome(**json.loads((entry / "outcome.json").read_text()))

    def times(self, heddle: Outcome, hotspot: Outcome | None) -> str:
        return f"{heddle.seconds:.1f} s" + (f" (HotSpot {hotspot.seconds:.1f} s)" if self.timed and hotspot else "")

    def compile(self, sources: Sequence[Path], libraries: Sequence[Path] = (), options: Sequence[str] = ()) -> Path:
        """A cached folder with the classes that HotSpot's javac makes."""
        command: Command = [self.jdk / "bin/javac", *TOOL_OPTIONS, "-nowarn", "-proc:none", *options]
        command = [*command, *class_path(libraries), *sources]

        def fill(folder: Path) -> None:
            require_success([*command, "-d", folder])

        return cached(f"classes/{digest(self.jdk_key, command, [path.read_bytes() for path in sources])}", fill)


def exclusions() -> dict[str, str]:
    """The reason for each excluded test, by its suite and name."""
    reasons = {}
    reason = ""
    for line in (ROOT / "exclusions.txt").read_text().splitlines():
        if line.startswith(" "):
            reasons[line.strip()] = reason
        elif line and not line.startswith("#"):
            reason = line
    return reasons
