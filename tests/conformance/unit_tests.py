"""Suites of JUnit tests that others wrote. The programs that run them print a verdict for each test."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import sources
from environment import PROGRAMS, Context, Outcome, Report, class_path, exclusions, execute, jars

TCK_OPTIONS = [
    *("--add-opens", "java.base/java.util.concurrent=ALL-UNNAMED", "--add-opens", "java.base/java.lang=ALL-UNNAMED"),
    "-Djsr166.testImplementationDetails=true",
]
# The packages of Commons Lang whose tests need no mocking library, and share no state.
LANG_PACKAGES = ["compare", "math", "mutable", "stream", "text/translate", "tuple"]
LANG_PARALLEL_OPTIONS = [
    f"-Djunit.jupiter.execution.parallel.{setting}"
    for setting in ("enabled=true", "mode.default=concurrent", "config.strategy=fixed", "config.fixed.parallelism=8")
]


def verdicts(outcome: Outcome) -> dict[str, str | None]:
    """What went wrong in each test, if anything, and in the run as a whole."""
    lines = re.findall(r"^@verdict\t([^\t\n]*)\t(.*)", outcome.stdout, re.MULTILINE)
    found = {name: problem.replace("\t", "\n") or None for name, problem in lines}
    return found if found and outcome.problem is None else found | {"the run": outcome.problem or "no tests ran"}


def judge(suite: str, context: Context, arguments: Sequence[str]) -> Report:
    """HotSpot is asked only if its time is wanted, or if a test fails."""
    heddle = execute([*context.heddle, *arguments])
    ours = verdicts(heddle)
    hotspot = context.on_hotspot(arguments) if context.timed or any(ours.values()) else None
    theirs = verdicts(hotspot) if hotspot else {}
    report = Report(measurement=context.times(heddle, hotspot))
    excluded = exclusions()
    for name, problem in (dict.fromkeys(theirs, "it did not run") | ours).items():
        if reason := excluded.get(f"{suite} {name}"):
            report.skip(name, reason)
        elif problem and theirs.get(name) and name != "the run":
            report.skip(name, "HotSpot fails it too")
        else:
            report.add(name, problem)
    return report


def junit4_jars() -> list[Path]:
    return jars("junit4", "hamcrest")


def junit4_runner(context: Context, classes: Sequence[Path]) -> list[str]:
    runner = context.compile([PROGRAMS / "JUnit4Runner.java", PROGRAMS / "Verdicts.java"], junit4_jars())
    return [*class_path([runner, *classes, *junit4_jars()]), "JUnit4Runner"]


def tck_classes(context: Context) -> Path:
    return context.compile(sources.java_files(sources.openjdk_tests() / "java/util/concurrent/tck"), junit4_jars())


def tck(workers: int, context: Context) -> Report:
    runner = junit4_runner(context, [tck_classes(context)])
    with_workers = replace(context, vm_options=[*context.vm_options, "--workers", str(workers)])
    return judge("tck", with_workers, [*TCK_OPTIONS, *runner, "serial", "JSR166TestCase"])


def junit4(context: Context) -> Report:
    """JUnit's tests of itself."""
    tests = sources.junit4() / "test"
    classes = context.compile(sources.java_files(tests / "java"), junit4_jars())
    runner = junit4_runner(context, [classes, tests / "resources"])
    return judge("junit4", context, [*runner, "serial", "org.junit.tests.AllTests"])


def junit4_parallel(context: Context) -> Report:
    classes = tck_classes(context)
    names = sorted(path.stem for path in classes.glob("Atomic*Test.class"))
    return judge("junit4", context, [*junit4_runner(context, [classes]), "parallel", *names])


def junit5(options: list[str], context: Context) -> Report:
    """Tests of Commons Lang."""
    libraries = jars("junit-platform-launcher", "junit-jupiter-engine", "junit-jupiter-params", "hamcrest")
    libraries += jars("junit-jupiter-api", "junit-platform-engine", "junit-platform-commons", "opentest4j")
    main, tests = (sources.commons_lang() / name / "java" for name in ("main", "test"))
    files = [file for name in LANG_PACKAGES for file in sources.java_files(tests / "org/apache/commons/lang3" / name)]
    classes = context.compile(
        [PROGRAMS / "JUnit5Runner.java", PROGRAMS / "Verdicts.java", *files],
        libraries,
        ["-encoding", "ISO-8859-1", "-sourcepath", f"{main}:{tests}"],
    )
    packages = [f"org.apache.commons.lang3.{name.replace('/', '.')}" for name in LANG_PACKAGES]
    return judge("junit5", context, [*options, *class_path([classes, *libraries]), "JUnit5Runner", *packages])
