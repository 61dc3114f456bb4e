"""Real programs, whose results on Heddle must equal those on HotSpot."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import sources
from environment import PROGRAMS, Context, Report, cached, class_path, digest, execute, jars, require_success


def class_files(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.class")}


def compare_class_files(context: Context, compiler: Sequence[str]) -> Report:
    """Compiles Commons Lang. Each class file is a test."""
    files = sources.java_files(sources.commons_lang() / "main/java")
    arguments = [*compiler, "-g", "-nowarn", "-proc:none", "-encoding", "ISO-8859-1", *files]
    hotspot = None

    def fill(folder: Path) -> None:
        nonlocal hotspot
        hotspot = require_success([*context.hotspot, *arguments, "-d", folder])

    expected = class_files(cached(f"hotspot/{digest(context.jdk_key, arguments)}", fill, renew=context.timed))
    with tempfile.TemporaryDirectory() as folder:
        heddle = execute([*context.heddle, *arguments, "-d", folder])
        actual = class_files(Path(folder))
    report = Report(measurement=context.times(heddle, hotspot))
    if heddle.problem is not None:
        report.add("the run", heddle.problem)
        return report
    for name in sorted(expected | actual):
        report.add(name, None if actual.get(name) == expected.get(name) else "the class file differs from HotSpot's")
    return report


def compare_lines(context: Context, arguments: Sequence[str | Path]) -> Report:
    """Each `label: value` line that the program prints is a test."""
    hotspot = context.on_hotspot(arguments)
    heddle = execute([*context.heddle, *arguments])
    actual, expected = (dict(re.findall(r"^(.*?): (.*)", run.stdout, re.MULTILINE)) for run in (heddle, hotspot))
    report = Report(measurement=context.times(heddle, hotspot))
    if heddle.problem is not None:
        report.add("the run", heddle.problem)
    for label in expected | actual:
        ours, theirs = actual.get(label), expected.get(label)
        report.add(label, None if ours == theirs else f"{ours}, but on HotSpot {theirs}")
    return report


def javac(context: Context) -> Report:
    return compare_class_files(context, ["-m", "jdk.compiler/com.sun.tools.javac.Main"])


def ecj(context: Context) -> Report:
    main = "org.eclipse.jdt.internal.compiler.batch.Main"
    return compare_class_files(context, [*class_path(jars("eclipse-jdt-core")), main, "-11"])


def h2(context: Context) -> Report:
    classes = context.compile([PROGRAMS / "H2Clients.java"], jars("h2"))
    transfers = "25" if context.quick else "250"
    libraries = class_path([classes, *jars("h2")])
    return compare_lines(context, ["-Dh2.bindAddress=127.0.0.1", *libraries, "H2Clients", transfers])


def clojure(context: Context) -> Report:
    return compare_lines(context, [*class_path(jars("clojure")), "clojure.main", PROGRAMS / "concurrency.clj"])


def groovy(context: Context) -> Report:
    shell = ["-cp", "/usr/share/groovy/lib/*", "groovy.ui.GroovyMain"]
    return compare_lines(context, [*shell, PROGRAMS / "dynamic.groovy"])


def jruby(context: Context) -> Report:
    options = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.io", "sun.nio.ch")]
    options += ["-Djruby.home=/usr/share/jruby", "-Djffi.boot.library.path=/usr/lib/x86_64-linux-gnu/jni:/usr/lib/jni"]
    shell = ["-cp", "/usr/share/jruby/lib/jruby.jar", "org.jruby.Main"]
    return compare_lines(context, [*options, *shell, PROGRAMS / "system.rb"])


def rhino(optimisation: int, context: Context) -> Report:
    """Level -1 interprets the script, and 9 compiles it to classes."""
    shell = [*class_path(jars("js")), "org.mozilla.javascript.tools.shell.Main"]
    return compare_lines(context, [*shell, "-version", "200", "-opt", str(optimisation), PROGRAMS / "language.js"])
