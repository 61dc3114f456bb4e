"""`heddle disasm`, `heddle asm` and `heddle Hello.j`."""

import shlex
import shutil
import zipfile

from command_line.shell import Shell, require
from harness import ROOT, Child, Outcome

EXAMPLES = ROOT.parent.parent / "experiments/workbench"


def run(shell: Shell, command: list[str], status: int = 0) -> Outcome:
    with Child(command, shell.folder, shell.timeout) as child:
        outcome = child.finish()
    require(outcome.status == status, f"{shlex.join(command)}: exit status {outcome.status}", outcome.stderr)
    return outcome


def tool(shell: Shell, arguments: str, status: int = 0) -> Outcome:
    return run(shell, [str(shell.heddle), *shlex.split(arguments), "--jdk", str(shell.jdk.home)], status)


def hotspot(shell: Shell, arguments: str) -> str:
    return run(shell, [str(shell.jdk.home / "bin/java"), *shlex.split(arguments)]).stdout


def files(shell: Shell, folder: str) -> dict[str, bytes]:
    root = shell.folder / folder
    return {str(path.relative_to(root)): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_text_runs_directly_and_on_hotspot(shell: Shell) -> None:
    shutil.copy(EXAMPLES / "Collatz.j", shell.folder)
    shell.write("Hello.j", b"\xef\xbb\xbf" + (EXAMPLES / "Hello.j").read_bytes().replace(b"\n", b"\r\n\r\n"))
    shell.expect("Hello.j", "Hello, world\n")
    tool(shell, "asm Collatz.j -o out")
    require(hotspot(shell, "-cp out Collatz") == "111\n", "HotSpot counts other steps")


def test_text_may_have_several_classes_in_any_order(shell: Shell) -> None:
    hello = (EXAMPLES / "Hello.j").read_bytes().replace(b"Hello\n", b"p/Hello\n.super p/Base\n", 1)
    shell.write("Two.j", b".class p/First\n.super p/Hello\n" + hello + b".class p/Base\n")
    shell.expect("Two.j", "Hello, world\n")


def test_a_mistake_is_shown_and_costs_only_its_class(shell: Shell) -> None:
    shell.write("in/Bad.j", b".class Bad\n.method static m()V\n  pop\n.end\n")
    shell.write("in/Good.j", b".class Good\n")
    shell.write("out/Bad.class", b"as before")
    report = "in/Bad.j:3:3: error: Operand stack underflow\n  pop\n  ^\n"
    require(tool(shell, "asm in -o out", 1).stderr == report, "another report")
    written = files(shell, "out")
    require(sorted(written) == ["Bad.class", "Good.class"] and written["Bad.class"] == b"as before", "files", written)
    shell.expect_error("in/Bad.j", "in/Bad.j:3:3: error")


def test_a_jar_comes_back_exactly(shell: Shell) -> None:
    entries = {path.name: path.read_bytes() for path in shell.classes().glob("*.class")}
    entries["META-INF/versions/11/Echo.class"] = entries["Echo.class"]
    shell.jar("app.jar", entries)
    tool(shell, "disasm --exact app.jar -o text")
    tool(shell, "asm text -o out")
    require(files(shell, "out") == entries, "the classes differ")


def test_edited_text_runs_on_hotspot(shell: Shell) -> None:
    text = tool(shell, f"disasm -cp {shell.classes()} Library Client").stdout
    shell.write("all.j", text.replace("edition-one", "edition-two").encode())
    tool(shell, "asm all.j -o out")
    require(hotspot(shell, "-cp out Client").startswith("edition-two"), "the edit is lost")


def test_views_of_a_jdk_class(shell: Shell) -> None:
    views = {"--pool": "// java/lang/Object.<init>()V", "--frames": "0: stack [] locals [", "--cfg": "b0 -> b1"}
    for option, expected in views.items():
        text = tool(shell, f"disasm {option} --method equals java.util.AbstractMap.SimpleEntry").stdout
        require(expected in text and ".method public hashCode" not in text, option, text)


def test_bad_classes_are_named_and_passed_over(shell: Shell) -> None:
    with zipfile.ZipFile(shell.folder / "app.jar", "w", zipfile.ZIP_DEFLATED) as jar:
        jar.writestr("Cut.class", b"\xca\xfe\xba\xbe")
        jar.writestr("Huge.class", bytes(65 << 20))
        jar.writestr("Echo.class", shell.class_file("Echo")["Echo.class"])
    errors = tool(shell, "disasm app.jar -o text", 1).stderr
    require("Cut.class: Truncated" in errors and "larger than the limit" in errors, "the errors", errors)
    require(list(files(shell, "text")) == ["Echo.j"], "the good class is missing")
    require("'Absent' is not a file" in tool(shell, "disasm Absent", 1).stderr, "no error for an unknown name")


def test_output_stays_in_its_folder_and_reports_a_full_disk(shell: Shell) -> None:
    shell.write("Escape.j", f".class {shell.folder}/Escape\n".encode())
    tool(shell, "asm --no-verify Escape.j -o out", 1)
    require(not (shell.folder / "Escape.class").exists(), "a class was written outside the folder")
    command = f"{shlex.quote(str(shell.heddle))} disasm java.lang.Object >/dev/full"
    require("No space left" in run(shell, ["sh", "-c", command], 1).stderr, "no error for a full disk")


def test_the_library_example(shell: Shell) -> None:
    shell.install_fixtures()
    run(shell, [str(shell.heddle.parent / "trace_calls"), "Echo.class", "Echo.class"])
    require(hotspot(shell, "Echo") == "> main\n[] null\n", "the call is not traced")
