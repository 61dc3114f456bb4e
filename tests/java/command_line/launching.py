"""Each way to name a program and its classes, and bad input to each."""

from command_line.shell import FIXTURES, Shell, require
from harness import ROOT


def test_source_launch_of_the_example(shell: Shell) -> None:
    shell.write("Bank.java", (ROOT.parent.parent / "experiments/examples/Bank.java").read_bytes())
    shell.expect("--workers 2 Bank.java 500 20", "500 tellers made 10000 transfers, and the bank still holds 100000\n")


def test_source_launch_with_crlf(shell: Shell) -> None:
    shell.write("Echo.java", (FIXTURES / "Echo.java").read_bytes().replace(b"\n", b"\r\n"))
    shell.expect("Echo.java one 'two words'", "[one, two words] null\n")


def test_source_with_compile_error(shell: Shell) -> None:
    shell.write("Main.java", b"class Main {\n  int x = ;\n}\n")
    shell.expect_error("Main.java", r"Main\.java:2: error", "compilation failed")


def test_arguments_and_properties(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect("-Dgreeting=old -Dgreeting=a=b Echo --workers '' -cp", "[--workers, , -cp] a=b\n")
    shell.write("options", b'# a comment\n-Dgreeting="from a file"\nEcho\n')
    shell.expect("@options last", "[last] from a file\n")


def test_queries_answer_as_java_does(shell: Shell) -> None:
    shell.install_fixtures()
    for query in ("--list-modules", "--validate-modules", "--dry-run Echo"):
        shell.expect(query, shell.on_hotspot(query).stdout)
    # The order of what a module requires is that of a salted set.
    ours, theirs = (run("-d java.sql Echo").stdout for run in (shell.run, shell.on_hotspot))
    require(sorted(ours.splitlines()) == sorted(theirs.splitlines()), "the descriptions differ", ours + theirs)
    shell.expect("--describe-module absent", "absent not found\n", status=1)
    shell.expect_error("--dry-run Absent", "Could not find or load main class")


def test_settings_are_shown(shell: Shell) -> None:
    shell.install_fixtures()
    for rest, stdout in (("-version", ""), ("Echo", "[] hello\n")):
        errors = shell.expect(f"-Dgreeting=hello -XshowSettings:properties {rest}", stdout).stderr
        require("    greeting = hello\n" in errors, "the property is not shown", errors)


def test_removed_mechanisms_are_refused(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect_error("-Djava.ext.dirs=lib Echo", r"java\.ext\.dirs")
    shell.expect("-Djava.endorsed.dirs= Echo", "[] null\n")


def test_manifest(shell: Shell) -> None:
    continued_line = "Class-Path: absent.jar lib/libr\r\n ary.jar"
    shell.jar("app/app.jar", shell.class_file("Client"), "Main-Class: Client", continued_line)
    shell.jar("app/lib/library.jar", shell.class_file("Library"))
    shell.expect("-jar app/app.jar", "edition-one from app\n")
    shell.expect_error("-jar app/lib/library.jar", "(?i)main", r"library\.jar")


def test_wildcard(shell: Shell) -> None:
    shell.jar("lib/client.jar", shell.class_file("Client"))
    shell.jar("lib/library.JAR", shell.class_file("Library"))
    shell.expect("-cp absent:lib/* Client", "edition-one from app\n")


def test_multi_release(shell: Shell) -> None:
    entries = shell.class_file("Client") | shell.class_file("Library")
    library = entries["Library.class"]
    for version, edition in ((11, b"edition-two"), (999, b"edition-far")):
        entries[f"META-INF/versions/{version}/Library.class"] = library.replace(b"edition-one", edition)
    shell.jar("multi.jar", entries, "Multi-Release: true")
    shell.jar("single.jar", entries)
    shell.expect("-cp multi.jar Client", "edition-two from app\n")
    shell.expect("-cp single.jar Client", "edition-one from app\n")


def test_boot_class_path(shell: Shell) -> None:
    shell.install_fixtures()
    shell.jar("boot.jar", shell.class_file("Library"))
    shell.expect("-Xbootclasspath/a:boot.jar Client", "edition-one from boot\n")


def test_missing_class(shell: Shell) -> None:
    shell.expect_error("Absent", "Absent", "ClassNotFoundException")
    shell.expect_error("-jar absent.jar", r"absent\.jar")
    shell.jar("client.jar", shell.class_file("Client"))
    shell.expect_error("-cp client.jar Client", "NoClassDefFoundError: Library")


def test_missing_main(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect_error("Library", "Main method not found in class Library")


def test_truncated_class(shell: Shell) -> None:
    shell.write("Echo.class", shell.class_file("Echo")["Echo.class"][:100])
    shell.expect_error("Echo", "ClassFormatError")


def test_truncated_jar(shell: Shell) -> None:
    shell.jar("cut.jar", shell.class_file("Echo"), "Main-Class: Echo")
    shell.write("cut.jar", (shell.folder / "cut.jar").read_bytes()[:-40])
    shell.expect_error("-jar cut.jar", r"cut\.jar")
    shell.expect_error("-Xbootclasspath/a:cut.jar -cp cut.jar Echo", r"Echo|cut\.jar")


def test_bad_options(shell: Shell) -> None:
    shell.install_fixtures()
    shell.expect_error("--no-such-option Echo", "--no-such-option")
    shell.expect_error("--workers 0 Echo", "workers")
    shell.expect_error("-Xmxlots Echo", "lots")
    shell.expect_error("--gc semispace:strss=1k Echo", "strss")


def test_unsupported_jdk(shell: Shell) -> None:
    shell.jar("old/jre/lib/rt.jar", {})
    shell.write("old/release", b'JAVA_VERSION="1.8.0_392"\n')
    shell.expect_error("Echo", r"rt\.jar", jdk=shell.folder / "old")
    shell.expect_error("Echo", "nowhere", jdk=shell.folder / "nowhere")
