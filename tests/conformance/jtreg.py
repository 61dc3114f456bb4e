"""OpenJDK's own tests, run by jtreg on a JDK whose VM is Heddle. HotSpot compiles them, and runs those that fail."""

import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import sources
from environment import (
    PROGRAMS,
    TOOL_OPTIONS,
    Command,
    Context,
    Report,
    SetupError,
    cached,
    digest,
    exclusions,
    execute,
    loopback_only,
    require_success,
)

FOLDERS = [
    *(f"java/lang/{name}" for name in "Thread ThreadGroup ThreadLocal ref reflect ClassLoader StackWalker".split()),
    *(f"java/net/{name}" for name in ("Socket", "ServerSocket")),
    *(f"java/nio/channels/{name}" for name in ("Selector", "SocketChannel", "Pipe")),
    "java/util/concurrent",
    "java/lang/invoke",
]

# OpenJDK's own asks HotSpot's WhiteBox interface what the VM can do.
TEST_ROOT = """\
keys=headful i18n intermittent randomness
requiredVersion=7+1
external.lib.roots=../../
useNewOptions=true
useNewPatchModule=true
requires.extraPropDefns=VmProperties.java
requires.properties=vm.flagless vm.graal.enabled vm.musl
"""


def test_suite() -> Path:
    root = sources.openjdk_tests()
    (root / "TEST.ROOT").write_text(TEST_ROOT)
    shutil.copy2(PROGRAMS / "VmProperties.java", root)
    return root


def native_code(context: Context, root: Path) -> Path:
    def fill(folder: Path) -> None:
        includes = [f"-I{context.jdk / name}" for name in ("include", "include/linux")]
        for source in (source for name in FOLDERS for source in (root / name).rglob("lib*.c")):
            require_success(["gcc", "-shared", "-fPIC", *includes, source, "-o", folder / f"{source.stem}.so"])
        for source in (source for name in FOLDERS for source in (root / name).rglob("exe*.c")):
            program = folder / source.stem.removeprefix("exe")
            require_success(["gcc", *includes, source, f"-L{context.jdk / 'lib/server'}", "-ljvm", "-o", program])

    return cached(f"jtreg/natives-{context.jdk_key}", fill)


def make_jdk(context: Context, home: Path) -> None:
    """A JDK with Heddle in HotSpot's place, so that the VMs which tests start are Heddle too.

    Launchers and libraries find their home from their own paths, so they are copies; the rest is linked.
    """

    def place(source: str, target: str) -> None:
        path = Path(source)
        if path.parent.name == "bin" or path.suffix == ".so":
            shutil.copy(path, target)
        else:
            Path(target).symlink_to(path)

    shutil.copytree(context.jdk, home, ignore=shutil.ignore_patterns("server", "docs", "src.zip"), copy_function=place)
    (home / "lib/server").mkdir()
    shutil.copy(context.build / "libjvm.so", home / "lib/server")


def jtreg(context: Context, root: Path, work: Path, *arguments: str | Path) -> Command:
    launcher = ["env", f"JTREG_JAVA={context.jdk / 'bin/java'}", "jtreg", *TOOL_OPTIONS, f"-J{loopback_only()}"]
    return [*launcher, f"-dir:{root}", f"-workDir:{work}", "-noreport", "-automatic", "-ignore:quiet", *arguments]


def list_tests(context: Context, root: Path, folder: str) -> list[str]:
    def fill(entry: Path) -> None:
        listing = require_success(jtreg(context, root, entry / "work", "-listtests", folder)).stdout
        (entry / "tests").write_text("\n".join(line for line in listing.splitlines() if line.startswith(folder)))

    return (cached(f"jtreg/list-{digest(context.jdk_key, root, folder)}", fill) / "tests").read_text().splitlines()


def work_folder(context: Context, root: Path, *settings: object) -> Path:
    """Where jtreg keeps the latest log of each test under these settings. All such folders share their classes."""
    classes = cached(f"jtreg/classes-{digest(context.jdk_key, root)}", lambda folder: None)
    name = f"jtreg/work-{digest(context.jdk_key, root, settings)}"
    return cached(name, lambda folder: (folder / "classes").symlink_to(classes))


def result_file(work: Path, test: str) -> Path:
    path, _, variant = test.partition("#")
    return work / (path.rpartition(".")[0] + (f"_{variant}" if variant else "") + ".jtr")


def problem_of(work: Path, test: str) -> str | None:
    log = result_file(work, test)
    verdict = re.search(r"^execStatus=(.*)", log.read_text(errors="replace"), re.MULTILINE) if log.exists() else None
    if verdict is None:
        return "jtreg gave no result"
    return None if verdict[1].startswith("Passed") else f"{verdict[1].replace(chr(92), '')}\n{log}"


def run_tests(context: Context, root: Path, work: Path, jdk: Path, options: list[str], tests: list[str]) -> None:
    for test in tests:
        result_file(work, test).unlink(missing_ok=True)
    arguments = [
        *("-agentvm", "-concurrency:1", "-enableassertions", "-enablesystemassertions"),
        f"-timeoutFactor:{context.patience}",
        *(f"-testjdk:{jdk}", f"-compilejdk:{context.jdk}", f"-nativepath:{native_code(context, root)}"),
        # These reach the VMs that run tests, and not the one that compiles them.
        *(f"-javaoption:{option}" for option in (loopback_only(), "-Xmx768m", *options)),
    ]
    outcome = execute(jtreg(context, root, work, *arguments, *tests), time_limit=None)
    if "Test results:" not in outcome.stdout:
        raise SetupError(f"jtreg failed: {outcome.stdout[-2000:]}{outcome.stderr[-2000:]}")


def joined(options: list[str]) -> list[str]:
    """A launcher passes on only options that are one word each: --jit=eager."""
    words: list[str] = []
    for word in options:
        if word.startswith("-") or not words:
            words.append(word)
        else:
            words[-1] += f"={word}"
    return words


def run_folder(folder: str, context: Context, prefixes: Sequence[str] = ("",)) -> Report:
    """Runs those of the folder's tests whose names, within it, start with one of `prefixes`."""
    root = test_suite()
    work = work_folder(context, root, "heddle", context.vm_options)
    hotspot_work = work_folder(context, root, "hotspot")
    report = Report()
    tests = []
    excluded = exclusions()
    for test in list_tests(context, root, folder):
        if not test.removeprefix(f"{folder}/").startswith(tuple(prefixes)):
            continue
        if reason := excluded.get(f"jtreg {test}") or excluded.get(f"jtreg {test.partition('#')[0]}"):
            report.skip(test, reason)
        else:
            tests.append(test)
    if not tests and not report.results:
        raise SetupError(f"no test of {folder} starts with {' or '.join(prefixes)}")

    def fails_on_hotspot(test: str) -> bool:
        """A time-out says more of the machine's load than of the test, so it excuses nothing."""
        problem = problem_of(hotspot_work, test) if result_file(hotspot_work, test).exists() else None
        return problem is not None and "timed out" not in problem

    due = [test for test in tests if not fails_on_hotspot(test)]
    if context.resume:
        due = [test for test in due if problem_of(work, test) is not None]
    if due:
        with tempfile.TemporaryDirectory(prefix="heddle-jdk-") as scratch:
            make_jdk(context, Path(scratch, "jdk"))
            run_tests(context, root, work, Path(scratch, "jdk"), joined(context.vm_options), due)
    unjudged = [test for test in due if problem_of(work, test) and not result_file(hotspot_work, test).exists()]
    if unjudged:
        run_tests(context, root, hotspot_work, context.jdk, [], unjudged)

    for test in tests:
        if fails_on_hotspot(test):
            report.skip(test, "HotSpot fails it too")
        else:
            report.add(test, problem_of(work, test))
    return report
