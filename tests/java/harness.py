"""What both kinds of test share: cases, child processes, the JDK and the cache."""

import hashlib
import os
import re
import resource
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent
POLL_SECONDS = 0.01
DUMP_SECONDS = 2
EXCERPT_LINES = 40
# Warnings about sun.misc.Unsafe cannot be turned off, and would bury an error.
JAVAC_OPTIONS = ["-J-XX:TieredStopAtLevel=1", "-encoding", "UTF-8", "-Xmaxwarns", "1"]

# These would change what a VM prints or where it looks for classes.
HIDDEN_VARIABLES = {"CLASSPATH", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"}
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in HIDDEN_VARIABLES} | {
    "LC_ALL": "C.UTF-8"
}

Command = Sequence[str | Path]


class Failure(Exception):
    """A test failed or could not be set up; the message says how."""


@dataclass(frozen=True)
class Case:
    """One test in one mode. `body` gets an empty working folder and raises `Failure`."""

    name: str
    mode: str
    body: Callable[[Path], None]

    def answers_to(self, name: str) -> bool:
        return name in (self.name, *self.name.split("/"))

    def attempt(self) -> tuple[str | None, float]:
        """Returns what went wrong, if anything, and the seconds taken."""
        start = time.monotonic()
        problem = None
        with tempfile.TemporaryDirectory(prefix="heddle-test-") as folder:
            try:
                self.body(Path(folder))
            except Failure as failure:
                problem = str(failure)
        return problem, time.monotonic() - start


@dataclass(frozen=True)
class Outcome:
    status: int  # negative for a death by signal
    stdout: str
    stderr: str


def excerpt(text: str) -> str:
    lines = [f"    {line[:240]}" for line in text.splitlines()]
    if len(lines) > EXCERPT_LINES:
        lines[EXCERPT_LINES:] = [f"    ... {len(lines) - EXCERPT_LINES} more lines"]
    return "\n".join(lines)


class Child:
    """A process whose output can be read while it runs. Leaving the `with` block kills it."""

    def __init__(self, command: Command, folder: Path, timeout: float, stdin: str = "") -> None:
        self._timeout = timeout
        self._files = [tempfile.TemporaryFile() for _ in range(3)]
        os.pwrite(self._files[0].fileno(), stdin.encode(), 0)
        self._process = subprocess.Popen(
            command, cwd=folder, env=ENVIRONMENT, stdin=self._files[0], stdout=self._files[1], stderr=self._files[2]
        )
        with suppress(ProcessLookupError):  # A core file would hold the whole heap.
            resource.prlimit(self._process.pid, resource.RLIMIT_CORE, (0, 0))

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.kill()
        self._process.wait()
        for file in self._files:
            file.close()

    def _read(self, stream: int) -> str:
        descriptor = self._files[stream].fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="backslashreplace")

    def stdout(self) -> str:
        return self._read(1)

    def stderr(self) -> str:
        return self._read(2)

    @property
    def pid(self) -> int:
        return self._process.pid

    def is_running(self) -> bool:
        return self._process.poll() is None

    def send(self, number: signal.Signals) -> None:
        self._process.send_signal(number)

    def wait_until(self, what: str, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + self._timeout
        while True:
            was_running = self.is_running()
            if condition():
                return
            if not was_running:
                raise Failure(f"  exit status {self._process.returncode} before {what}\n{excerpt(self.stderr())}")
            if time.monotonic() > deadline:
                raise self._timed_out(what)
            time.sleep(POLL_SECONDS)

    def finish(self) -> Outcome:
        self.wait_until("the exit", lambda: not self.is_running())
        return Outcome(self._process.wait(), self.stdout(), self.stderr())

    def _timed_out(self, what: str) -> Failure:
        self.send(signal.SIGQUIT)
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(DUMP_SECONDS)
        last_lines = "\n".join(self.stdout().splitlines()[-3:])
        return Failure(
            f"  timed out after {self._timeout:g} s waiting for {what}; the output ends with:\n{excerpt(last_lines)}\n"
            f"  standard error after SIGQUIT:\n{self.stderr()[:20_000]}"
        )


def execute(command: Command, folder: Path, timeout: float, stdin: str = "") -> Outcome:
    with Child(command, folder, timeout, stdin) as child:
        return child.finish()


_entry_locks: dict[Path, threading.Lock] = {}
_failed_entries: dict[Path, str] = {}


def cached(key: Sequence[str], fill: Callable[[Path], None]) -> Path:
    """Returns the cache's folder for `key`, which `fill` writes the first time. A failure is not retried."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heddle" / "java-tests"
    entry = cache / hashlib.sha256("\0".join(key).encode()).hexdigest()[:24]
    with _entry_locks.setdefault(entry, threading.Lock()):
        if entry in _failed_entries:
            raise Failure(f"{_failed_entries[entry]} (see above)")
        if not entry.exists():
            try:
                with _published_as(entry) as draft:
                    fill(draft)
            except Failure as failure:
                _failed_entries[entry] = str(failure).partition("\n")[0].rstrip(":")
                raise
    return entry


@contextmanager
def _published_as(entry: Path) -> Iterator[Path]:
    """A folder that appears as `entry` only when complete, so that several runners can share the cache."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        try:
            draft.rename(entry)
        except OSError:
            if not entry.exists():
                raise


@dataclass(frozen=True)
class Jdk:
    home: Path
    release: str  # the text of its `release` file, which identifies the build

    @staticmethod
    def find(home: Path | None) -> "Jdk":
        if home is None and os.environ.get("JAVA_HOME"):
            home = Path(os.environ["JAVA_HOME"])
        if home is None:
            java = shutil.which("java")
            if java is None:
                raise Failure("no JDK: pass --jdk, set JAVA_HOME or put java on PATH")
            home = Path(java).resolve().parent.parent
        if not (home / "bin/javac").is_file() or not (home / "release").is_file():
            raise Failure(f"{home} is not a JDK: it needs bin/javac and a release file")
        return Jdk(home.resolve(), (home / "release").read_text())

    @property
    def java(self) -> Path:
        return self.home / "bin/java"

    @property
    def version(self) -> int:
        version = re.search(r'^JAVA_VERSION="(\d+)', self.release, re.MULTILINE)
        if version is None:
            raise Failure(f"{self.home}/release gives no JAVA_VERSION")
        return int(version[1])

    @property
    def oldest_target(self) -> int:
        """The lowest `--release` that this javac accepts."""
        return 7 if self.version < 20 else 8

    def compile(self, sources: Sequence[Path], options: Sequence[str] = ()) -> Path:
        """Returns a cached folder with the classes of `sources`."""

        def fill(folder: Path) -> None:
            command: Command = [self.home / "bin/javac", *JAVAC_OPTIONS, *options, "-d", folder, *sources]
            outcome = execute(command, folder, timeout=300)
            if outcome.status != 0:
                raise Failure(f"  javac failed:\n{excerpt(outcome.stderr)}")

        return cached(["classes", self.release, *options, *(path.read_text("utf-8") for path in sources)], fill)
