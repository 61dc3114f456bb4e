"""The start-up snapshot changes nothing but speed."""

import re
import shlex
import shutil
from contextlib import ExitStack
from pathlib import Path

from command_line.shell import Shell, require
from harness import Child, Outcome


def start(shell: Shell, options: str = "", place: str = ".", variables: str = "", java: bool = False) -> Child:
    """Runs Surroundings from a folder and class path of that name, with the test's own cache."""
    folder = shell.folder / place
    if not (folder / "classes").exists():
        shutil.copytree(shell.classes(), folder / "classes")
    vm = [str(shell.jdk.java)] if java else [str(shell.heddle), "--jdk", str(shell.jdk.home), "--log", "snapshot"]
    command = ["env", f"XDG_CACHE_HOME={shell.folder}/cache", *shlex.split(variables), *vm, *shlex.split(options)]
    return Child([*command, "-cp", f"../{folder.name}/classes", "Surroundings"], folder, shell.timeout, stdin=place)


def run(shell: Shell, logged: str, *arguments: str, java: bool = False) -> Outcome:
    with start(shell, *arguments, java=java) as child:
        outcome = child.finish()
    require(outcome.status == 0 and bool(re.search(logged, outcome.stderr)), f"no /{logged}/ in", outcome.stderr)
    return outcome


def require_same(first: str, second: str) -> None:
    require(first == second, "the runs differ", [pair for pair in zip(first.split("\n"), second.split("\n")) if len(set(pair)) > 1])


def files(shell: Shell) -> list[Path]:
    return list(shell.folder.glob("cache/heddle/snapshots/*"))


def test_nothing_of_one_run_reaches_the_next(shell: Shell) -> None:
    def own(name: str) -> tuple[str, str, str]:
        options = f"-Down={name} -Duser.home=/{name} -Duser.name={name} -Djava.io.tmpdir={shell.folder / name}"
        return options, name, f"OWN={name} LD_LIBRARY_PATH=/{name}"

    run(shell, r"\] saved", *own("earlier"))
    require(b"earlier" not in files(shell)[0].read_bytes(), "the snapshot holds something of its run")
    require(b"Surroundings" not in files(shell)[0].read_bytes(), "the snapshot holds the program")

    options, *rest = own("later")
    options += " -ea -Xmx99m"
    restored = [run(shell, r"\] restored", f"{options} --gc {gc}", *rest) for gc in ("generational", "semispace:stress=256k,verify=true")]
    require_same(restored[0].stdout, restored[1].stdout)
    require_same(restored[0].stdout, run(shell, "not saved: --snapshot off", f"{options} --snapshot off", *rest).stdout)
    require_same(*(out.stdout.split("\nvm ")[0] for out in (restored[0], run(shell, "", options, *rest, java=True))))
    numbers = [number for outcome in restored for number in outcome.stderr.split("random ")[1].split()]
    require(len(set(numbers)) == 4, "random numbers repeat", numbers)


def test_what_shapes_the_library_has_a_snapshot_of_its_own(shell: Shell) -> None:
    for options, variables in (
        ("", "LC_ALL=C"),
        ("", "LC_ALL=C.UTF-8"),
        ("-Dfile.encoding=ISO-8859-1 -Duser.language=de", ""),
        ("--workers 3", ""),
    ):
        saved = run(shell, r"\] saved", options, "here", variables).stdout
        require_same(saved, run(shell, r"\] restored", options, "here", variables).stdout)
        hotspot = run(shell, "", options.removeprefix("--workers 3"), "here", variables, java=True).stdout
        require_same(saved.split("\nvm ")[0], hotspot.split("\nvm ")[0])
    for options in ("--add-opens java.base/java.lang=ALL-UNNAMED", "-Djava.lang.Integer.IntegerCache.high=999"):
        run(shell, "not used with: the property", options, "here")


def test_a_bad_cache_changes_nothing(shell: Shell) -> None:
    expected = run(shell, r"\] saved", "", "here").stdout
    (file,) = files(shell)
    whole = file.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", whole[: middle & ~4095], whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]):
        file.write_bytes(damaged)
        require_same(expected, run(shell, r"not restored: .*damaged\n.*\] saved", "", "here").stdout)
    run(shell, r"\] saved", "--workers 5", "here")
    next(other for other in files(shell) if other != file).replace(file)
    require_same(expected, run(shell, "made for another VM", "", "here").stdout)
    file.chmod(0o666)
    require_same(expected, run(shell, "others may have written it", "", "here").stdout)

    shutil.rmtree(shell.folder / "cache")
    require_same(expected, run(shell, "not saved: .*", "", "here", "prlimit --fsize=100000").stdout)
    require(not files(shell), "a part of a snapshot is left", files(shell))
    require_same(expected, run(shell, "not saved: .*Not a directory", "", "here", "XDG_CACHE_HOME=/dev/null").stdout)
    require_same(expected, run(shell, "not saved: neither", "", "here", "XDG_CACHE_HOME= HOME=").stdout)


def test_twenty_first_runs_at_once(shell: Shell) -> None:
    with ExitStack() as stack:
        children = [stack.enter_context(start(shell, "", "here")) for _ in range(20)]
        outputs = {child.finish().stdout for child in children}
    require(outputs == {run(shell, r"\] restored", "", "here").stdout}, "the runs differ", outputs)
    require(len(files(shell)) == 1, "more than the snapshot is left", files(shell))
