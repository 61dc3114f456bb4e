"""A full disk, a closed pipe or a kill leaves no damaged file, and the command says what went wrong."""

import json
import os
import shlex
import signal
import subprocess

from command_line.shell import Shell, require
from harness import ENVIRONMENT, ROOT, Child

OLD = b"the last good output\n"
SOURCES = {
    "Fails.j": """.class public Fails
.method public static main([Ljava/lang/String;)V
    aconst_null
    athrow
.end
.method public static one()I
    iconst_1
    ireturn
.end
""",
    "save": "save out\n",
}
STORED = ROOT.parent / "sweep/schema-1.jsonl"

# What writes the file `out`, and its exit status if it cannot. A program's own status stands.
WRITERS = {
    "--stats out Echo": 0,
    "--trace out Echo": 0,
    f"report {STORED} -o out": 1,
    f"report {STORED} -o /dev/null --csv out": 1,
    "explore --out out Fails.j": 2,
    "wasm Fails.j -o out": 1,
    "step Echo <save": 0,
}
PRINTERS = [f"report {STORED} -o /dev/null", "disasm java.lang.String", "sweep --jobs Echo", "manual"]


def prepare(shell: Shell) -> None:
    shell.install_fixtures()
    for name, text in SOURCES.items():
        shell.write(name, text.encode())


def run(shell: Shell, arguments: str, before: str = "", stdout: int = subprocess.PIPE) -> subprocess.CompletedProcess:
    """Its output goes to pipes, which a limit on files does not touch."""
    command = ["sh", "-c", f"{before} exec {shlex.quote(str(shell.heddle))} {arguments}"]
    return subprocess.run(command, cwd=shell.folder, env=ENVIRONMENT | {"JAVA_HOME": str(shell.jdk.home)}, text=True,
                          stdin=subprocess.DEVNULL, stdout=stdout, stderr=subprocess.PIPE, timeout=shell.timeout)


def contents(shell: Shell) -> dict[str, bytes]:
    return {str(path): path.read_bytes() for path in shell.folder.rglob("*") if path.is_file()}


def test_a_limit_on_file_size_leaves_the_old_file(shell: Shell) -> None:
    prepare(shell)
    for name in "out", "old/Fails.class", "old/Echo.j":
        shell.write(name, OLD)
    before = contents(shell)
    for arguments, status in (WRITERS | {"asm Fails.j -o old": 1, "disasm Echo.class -o old": 1}).items():
        done = run(shell, arguments, "ulimit -f 0;")
        require(done.returncode == status and "File too large" in done.stderr, arguments, done)
        require(contents(shell) == before, f"{arguments} changed a file or left one")


def test_a_full_disk_is_named(shell: Shell) -> None:
    prepare(shell)
    (shell.folder / "out").symlink_to("/dev/full")
    for arguments, status in (WRITERS | {f"{printer} >out": 1 for printer in PRINTERS}).items():
        done = run(shell, arguments)
        require(done.returncode == status and "No space left" in done.stderr, arguments, done)


def test_results_that_cannot_be_stored_are_shown(shell: Shell) -> None:
    prepare(shell)
    done = run(shell, "--stats /dev/full --trace trace.json Echo")
    require("peak resident" in done.stderr, "the figures are lost", done)
    require(bool(json.loads((shell.folder / "trace.json").read_text())["traceEvents"]), "the timeline is lost")
    done = run(shell, "explore --out /dev/full Fails.j")
    require("NullPointerException" in done.stdout and "heddle-schedule 1" in done.stdout, "the bug is lost", done)


def test_a_closed_pipe_costs_no_file(shell: Shell) -> None:
    prepare(shell)
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing) as closed:
        for arguments in WRITERS:
            (shell.folder / "out").unlink(missing_ok=True)
            done = run(shell, arguments, stdout=closed.fileno())
            require((shell.folder / "out").exists(), f"{arguments} wrote nothing", done)
        for arguments in PRINTERS:
            done = run(shell, arguments, stdout=closed.fileno())
            require((done.returncode, done.stderr) == (-signal.SIGPIPE, ""), f"{arguments} did not end quietly", done)


def test_ctrl_c_keeps_the_figures_and_a_kill_the_old_files(shell: Shell) -> None:
    shell.install_fixtures()
    for name in "stats.json", "trace.json":
        shell.write(name, OLD)
    before = contents(shell)
    for ending in signal.SIGKILL, signal.SIGINT:
        require(contents(shell) == before, "the kill changed a file or left one")
        command = [shell.heddle, "--jdk", shell.jdk.home, "--stats", "stats.json", "--trace", "trace.json", "Busy", "stay"]
        # Whoever started the tests may ignore the signal, and a VM then does too.
        with subprocess.Popen(["env", "--default-signal", *command], cwd=shell.folder, env=ENVIRONMENT,
                              stdout=subprocess.PIPE) as child:
            child.stdout.readline()
            child.send_signal(ending)
            child.communicate(timeout=shell.timeout)
    for name in "stats.json", "trace.json":
        require(bool(json.loads((shell.folder / name).read_text())), f"{name} is empty")


def test_a_kill_between_files_leaves_whole_ones(shell: Shell) -> None:
    command = [shell.heddle, "disasm", "--jdk", shell.jdk.home, "java.base", "-o", "text"]
    with Child(command, shell.folder, shell.timeout) as child:
        child.wait_until("some files", lambda: (shell.folder / "text/java").exists())
    written = sorted((shell.folder / "text").rglob("*.j"))
    for path in written[:: len(written) // 5 + 1] + written[-1:]:
        name = path.relative_to(shell.folder / "text").with_suffix("")
        require(path.read_text() == run(shell, f"disasm '{name}'").stdout, f"{path} is damaged")
