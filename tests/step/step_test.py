"""Drives `heddle step` from scripts and from a terminal, and reads `--log bytecode`."""

import os
import pty
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
sys.path.append(str(FOLDER.parent / "sweep"))
from support import HEDDLE, InEmptyFolder  # noqa: E402

LOSE_AN_UPDATE = "break 22; c; thread a; s 2; thread b; s 2; s; thread a; c"


def places(output):
    return re.findall(r"^\[(\w+)\] .*\.java:(\d+)\) @", output, re.MULTILINE)


def lines(output):
    return [int(line) for _, line in places(output)]


class StepTest(InEmptyFolder):
    @classmethod
    def setUpClass(cls):
        cls.classes = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, cls.classes)
        javac = [Path(os.environ["JAVA_HOME"]) / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-g"]
        subprocess.run([*javac, "-d", cls.classes, *FOLDER.glob("*.java")], check=True)

    def step(self, script, *program, status=0):
        arguments = program if program[0] == "--replay" else ["-cp", self.classes, *program]
        done = self.heddle("step", *arguments, input=script.replace("; ", "\n"), status=status)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def assert_shows(self, output, *parts):
        self.assertRegex(output, "(?s)" + ".*".join(map(re.escape, parts)))

    def test_steps_into_over_and_out(self):
        self.assertEqual(lines(self.step("n; n 2; s; s; s; out; out; n; n", "Shapes")), [13, 14, 16, 8, 9, 8, 9, 16, 17, 19])
        self.assert_shows(self.step("si; si; stack; ni; library on; b 17; c; si 4; where", "Shapes"),
                          "@3: dup", "@4: invokespecial", "[Shapes, Shapes]", "@7: astore_1", "* 0 java.")

    def test_a_script_may_end_its_lines_in_any_way(self):
        self.assertEqual(self.step("\ufeff# comment\rn\r\nn\rn", "Shapes"), self.step("n; n; n", "Shapes"))

    def test_shows_frames_values_and_objects(self):
        output = self.step("b Shapes.factorial; c; c; frames; frame 1; stack; frame 2; locals; p shape; "
                           "p shape.next.sides; p $1.sides[1]; p args.length; p Integer.MAX_VALUE; list", "Shapes")
        self.assert_shows(output, "* 0 Shapes.factorial(Shapes.java:8) @0: iload_0", "  2 Shapes.main", "[3L]\n",
                          "$2 letter = 'x'", r'name = "a\x1b[2Jb"', "{1.5, 2.0}\n2.0\n0\n2147483647\n", "=>   17: invokestatic")

    def test_stops_for_writes_and_exceptions(self):
        output = self.step("watch Shapes.next; catch RuntimeException; c; c; p product; points; d; c", "Shapes")
        self.assert_shows(output, "next is about to be written", "putfield", "product 6",
                          "java.lang.ArithmeticException: / by zero", "ldiv\n6L", "#2 catch", "caught\nThe program has ended.")

    def test_goes_backwards_without_repeating_output(self):
        output = self.step("b 21; c; back; back 2; b factorial; rc; p n; rc; p n; backi; back 99; c", "Shapes")
        self.assertEqual(lines(output), [13, 21, 20, 17, 8, 8, 9, 13, 8])
        self.assert_shows(output, "iload_0\n1\n", "iload_0\n2\n", "This is the start.")
        self.assertEqual(output.count("product 6"), 1)

    def test_saves_an_interleaving_that_replays(self):
        self.assertIn("The program has ended.", self.step("c", "Counter"))
        output = self.step(f"{LOSE_AN_UPDATE}; statics Counter; save lost.schedule", "Counter", status=1)
        self.assert_shows(output, "[b] is about to start", "failed: uncaught java.lang.IllegalStateException", "total = 1")
        self.assertIn("lost an update", self.heddle("replay", "lost.schedule", status=1).stderr)
        self.step(LOSE_AN_UPDATE.removesuffix("c") + "s; save part.schedule", "Counter")
        self.assertIn("lost an update", self.heddle("replay", "part.schedule", status=1).stderr)

    def test_going_back_keeps_the_choices_made_by_hand(self):
        output = self.step(f"{LOSE_AN_UPDATE}; watch total; rc; rc; d; c", "Counter", status=1)
        self.assertEqual(places(output)[-2:], [("b", "8"), ("a", "8")])
        self.assertEqual(output.count("The program has failed"), 2)

    def test_builds_a_deadlock(self):
        output = self.step("b 22; c; d; b 13; thread a; c; thread b; c; d; s; monitors; threads; c", "Counter", "locks", status=1)
        self.assert_shows(output, "[b] waits to lock int[]", "which [a] holds.", "[a] holds it\n  [b] waits to lock it",
                          "[a] can run, at Counter.lock", "failed: deadlock")

    def test_walks_a_schedule_that_explore_found(self):
        self.heddle("explore", "-cp", self.classes, "Counter", status=1)
        replay = ["--replay", str(next(Path().glob("*.schedule")))]
        output = self.step("c; watch total; rc; rc; stack; c; c", *replay, status=1)
        first, second, again = (thread for thread, _ in places(output)[-3:])
        self.assertEqual(({first, second}, again), ({"a", "b"}, first))
        self.assertEqual(output.count("from the stack [1]"), 3)
        walked = self.heddle("step", *replay, input="s\n" * 60, status=1).stdout
        self.assert_shows(walked, "gives way.", "The program has failed")

    def test_mistakes_are_named_and_change_nothing(self):
        script = "\ufeffnextt\r\n\r\n# a comment\r\nstep 0\nb :x\np shape.nothing\nframe 9\nthread z\nsave no/folder\nd 7\n\tn \n"
        done = self.heddle("step", "-cp", self.classes, "Shapes", input=script)
        self.assert_shows(done.stderr, "did you mean 'next'", "at least 1", "whole number", "is no local", "no frame 9",
                          "no thread 'z'", "save: ", "no #7")
        self.assertEqual(lines(done.stdout), [13, 14])
        self.assertIn("Could not find", self.heddle("step", "Absent", input="", status=1).stderr)

    def test_takes_assembler_text(self):
        Path("Wide.j").write_text(".class public Wide\n.method public static main([Ljava/lang/String;)V\n"
                                  "ldc2_w 2.5\ndstore 300\nreturn\n.end\n")
        self.assert_shows(self.step("s; stack; s; locals", "Wide.j"), "[2.5]", "return", "$300 = 2.5")

    def test_at_a_terminal_repeats_a_line_and_stops_on_ctrl_c(self):
        child, terminal = pty.fork()
        if child == 0:
            os.execve(HEDDLE, [HEDDLE, "step", "-cp", self.classes, "Shapes", "forever"], {**os.environ, "TERM": "dumb"})
        self.addCleanup(os.close, terminal)
        self.addCleanup(signal.alarm, 0)
        signal.alarm(60)
        for awaited, typed in [(r"java:13.*\(heddle\) ", "n\n"), (r"java:14.*\(heddle\) ", "\n"),
                               (r"java:15.*\(heddle\) ", "c\n"), ("product 6", "\x03"), (r"Interrupted.*\(heddle\) ", "\x04")]:
            seen = ""
            while not re.search(awaited, seen, re.DOTALL):
                seen += os.read(terminal, 4096).decode()
            os.write(terminal, typed.encode())
        self.assertEqual(os.waitpid(child, 0)[1], 0)

    def test_logs_every_instruction_of_the_chosen_methods(self):
        log = self.heddle("--log", "bytecode", "--log-methods", "factorial", "-cp", self.classes, "Shapes").stderr
        self.assertEqual(len(log.splitlines()), 11 + 11 + 5)
        self.assert_shows(log, "main Shapes.factorial @1: iconst_2 [3]", "@15: lmul [2L, 1L]", "@15: lmul [3L, 2L]")
        everything = self.heddle("--log", "bytecode", "-cp", self.classes, "Shapes").stderr
        self.assertEqual(set(re.findall(r"main (.*?) @", everything)), {"Shapes.main", "new Shapes", "Shapes.factorial"})


if __name__ == "__main__":
    unittest.main()
