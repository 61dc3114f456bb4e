"""The limits of docs/limits.md: what is past one is refused by name, within a cap on processor time and memory."""

import os
import shlex
import struct
import subprocess
import zipfile

from command_line.shell import Shell, require
from harness import ENVIRONMENT

MIB = 1 << 20
CPU_SECONDS = 20


def capped(shell: Shell, arguments: str, expected: str, mebibytes: int = 150, statuses: tuple[int, ...] = (1, 2)) -> None:
    """A VM reserves more address space than it uses, so memory is judged afterwards, by its peak."""
    command = ["prlimit", f"--cpu={CPU_SECONDS}", "time", "--format=%M", shell.heddle, *shlex.split(arguments)]
    done = subprocess.run(command, cwd=shell.folder, env=ENVIRONMENT | {"JAVA_HOME": str(shell.jdk.home)}, text=True,
                          errors="replace", stdin=subprocess.DEVNULL, capture_output=True, timeout=shell.timeout)
    require(done.returncode in statuses and expected in done.stdout + done.stderr, f"{arguments}: no '{expected}'", done.stderr)
    peak = int(done.stderr.split()[-1]) >> 10
    require(peak < mebibytes, f"{arguments} took {peak} MiB")


def sparse(shell: Shell, name: str, size: int) -> None:
    shell.write(name, b"")
    os.truncate(shell.folder / name, size)


def class_file(name: str, parent: str = "java/lang/Object", code: bytes = b"\xb1", slots: int = 1) -> bytes:
    """Of version 49, which needs no stack maps, with a `main`."""
    texts = [name, parent, "main", "([Ljava/lang/String;)V", "Code"]
    pool = b"".join(struct.pack(">BH", 1, len(text)) + text.encode() for text in texts) + struct.pack(">BHBH", 7, 1, 7, 2)
    body = struct.pack(">HHI", 1, slots, len(code)) + code + bytes(4)
    method = struct.pack(">HHHHHI", 9, 3, 4, 1, 5, len(body)) + body
    return struct.pack(">IHHH", 0xCAFEBABE, 0, 49, 8) + pool + struct.pack(">6H", 1, 6, 7, 0, 0, 1) + method + bytes(2)


def test_oversized_files_are_refused_unread(shell: Shell) -> None:
    for name, size, arguments, limit in [
        ("Big.class", 65 * MIB, "disasm Big.class", "64.0 MiB"),
        ("Big.j", 513 * MIB, "asm Big.j", "512 MiB"),
        ("Big.j", 513 * MIB, "Big.j", "512 MiB"),
        ("big.schedule", 257 * MIB, "replay big.schedule", "256 MiB"),
        ("big.toml", 2 * MIB, "sweep big.toml", "1.00 MiB"),
        ("big.arguments", 65 * MIB, "@big.arguments", "64.0 MiB"),
    ]:
        sparse(shell, name, size)
        capped(shell, arguments, f"larger than the limit of {limit}", 40)


def test_the_vm_refuses_an_oversized_class_or_manifest(shell: Shell) -> None:
    sparse(shell, "Big.class", 65 * MIB)
    capped(shell, "Big", "limit of 64 MiB", 400)
    with zipfile.ZipFile(shell.folder / "big.jar", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as jar:
        jar.writestr("META-INF/MANIFEST.MF", bytes(65 * MIB))
    capped(shell, "-jar big.jar", "larger than the limit", 300)


def test_branches_times_locals(shell: Shell) -> None:
    jumps = b"\xa7\x00\x03"
    shell.write("Large.class", class_file("Large", code=jumps * 5000 + b"\xb1", slots=2000))
    capped(shell, "Large", "", statuses=(0,))
    shell.write("Huge.class", class_file("Huge", code=jumps * 20000 + b"\xb1", slots=65535))
    for arguments, statuses in ("Huge", (1,)), ("wasm Huge", (1,)), ("disasm --frames Huge.class", (0,)):
        capped(shell, arguments, "Too many branches and locals", statuses=statuses)


def test_deep_inheritance(shell: Shell) -> None:
    chain = {f"C{n}.class": class_file(f"C{n}", f"C{n - 1}" if n else "java/lang/Object") for n in range(4000)}
    shell.jar("chain.jar", chain)
    capped(shell, "-cp chain.jar C100", "", statuses=(0,))
    capped(shell, "-cp chain.jar C3999", "StackOverflowError")
    capped(shell, "-Xbootclasspath/a:chain.jar C3999", "StackOverflowError")
    # Loaded one by one, they are still linked by recursion.
    shell.install_fixtures()
    capped(shell, "-Xss256k -Xbootclasspath/a:chain.jar Climber 4000", "StackOverflowError")


def test_deep_nesting_in_text(shell: Shell) -> None:
    for name, text, arguments, expected in [
        ("Deep.j", ".class C\n.annotation LA; { a = " + "array { " * 100_000, "asm Deep.j", "at most 64 deep"),
        ("deep.toml", "a = " + "[" * 100_000, "sweep deep.toml", "nested"),
        ("deep.toml", "a." * 100_000 + "a = 1", "sweep deep.toml", "dots"),
        ("wide.toml", 'program = "Main"\n[matrix]\n' + "".join(f"a{n} = [1, 2]\n" for n in range(40)), "sweep wide.toml", "32"),
        ("long.schedule", "heddle-schedule 1\nrun 1 " + "9" * MIB, "replay long.schedule", "in range"),
    ]:
        shell.write(name, text.encode())
        capped(shell, arguments, expected, 40)
