"""`--seed`, and the options, reports and files of `heddle explore` and `heddle replay`."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from support import BUILD, CLASSES, HERE, InEmptyFolder

JARS = Path("/usr/share/java")


def javac(*arguments):
    subprocess.run([Path(os.environ["JAVA_HOME"]) / "bin/javac", *arguments], check=True, capture_output=True)


class Seed(InEmptyFolder):
    def run_seeded(self, seed, *options):
        return self.heddle("--seed", str(seed), *options, "-cp", CLASSES, "Seeded")

    def test_a_seed_fixes_the_output_under_any_settings(self):
        output = self.run_seeded(1)
        self.assertIn("kept true, then cleared true\nslept 86400\n", output)
        for options in [[], ["--jit", "eager", "--workers", "3"], ["--gc", "semispace:stress=512k"], ["-Xmn1m"]]:
            with self.subTest(options):
                self.assertEqual(self.run_seeded(1, *options), output)

    def test_compiled_code_has_the_same_depth_liveness_and_bits(self):
        def run(jit):
            output = self.heddle("--seed", "1", "--jit", jit, "--stats", "stats.json", "-cp", CLASSES, "Tiers")
            return output, json.loads(Path("stats.json").read_text())["jit"]["compilations"]

        expected, compilations = run("off")
        self.assertIn("kept true true\nstrict true\n", expected)
        self.assertEqual(compilations, 0)
        for jit in ["on", "eager", "eager:deopt=101"]:
            with self.subTest(jit):
                output, compilations = run(jit)
                self.assertEqual(output, expected)
                self.assertGreater(compilations, 0)

    def test_another_seed_gives_another_schedule_and_other_random_numbers(self):
        for one, other in zip(self.run_seeded(1).splitlines()[:4], self.run_seeded(2).splitlines()):
            self.assertNotEqual(one, other)


class Explore(InEmptyFolder):
    def test_the_report_is_shrunk_and_ends_with_the_command(self):
        shutil.copy(HERE / "corpus/Races.java", ".")
        report = self.explore("--out", "it's.schedule", "LostUpdate", status=1)
        self.assertIn("with 1 preemption.", report)
        self.assertEqual(report.count("reads LostUpdate.count = 0"), 2)
        self.assertIn("() -> count++", report)
        self.assertEqual(report.splitlines()[-1], r"heddle replay 'it'\''s.schedule'")

    def test_a_deadlock_shows_its_cycle(self):
        self.assertRegex(self.explore("LockOrder", status=1), r'Deadlock: ("Thread-\d") waits for "Thread-\d", which waits for \1')

    def test_each_strategy_finds_a_race(self):
        for strategy in ["random", "pct:depth=2", "pos", "delay", "exhaustive"]:
            with self.subTest(strategy):
                self.explore("--strategy", strategy, "LostUpdate", status=1)

    def test_a_plugin_chooses(self):
        plugin = str(BUILD / "experiments/strategies/oldest_first.so")
        self.assertIn("Bug: deadlock", self.explore("--strategy", plugin, "LockOrder", status=1))
        self.explore("--strategy", plugin + ":stride=1000000000", "LockOrder", status=0, schedules=100)
        self.assertIn("did you mean 'stride'", self.explore("--strategy", plugin + ":strife=1", "LockOrder", status=2))

    def test_strategies_are_listed_with_their_parameters(self):
        self.assertRegex(self.heddle("--list"), r"for explore --strategy NAME.*\n(.+\n)*  exhaustive .*\n    bound=N")

    def test_a_logger_is_set_up_once(self):
        self.explore("--workers", "1", "Logs", status=1)
        self.assertIn('warm "log-format"', Path("Logs.schedule").read_text())

    def test_exhaustive_search_keeps_to_its_bound(self):
        report = self.explore("--strategy", "exhaustive:bound=1", "ThreeSwitches", status=0)
        self.assertIn("complete: it ran every schedule with at most 1 preemption.", report)
        self.explore("--strategy", "exhaustive:bound=3", "ThreeSwitches", status=1, schedules=200_000)

    def test_races_are_reported_with_both_stacks(self):
        report = self.explore("--races", "HarmlessRace", status=0, schedules=100)
        self.assertEqual(report.count("Data race on HarmlessRace.seen"), 1)
        self.assertEqual(report.count("at HarmlessRace.lambda$main$0(Correct.java:"), 2)

    def test_synchronised_programs_have_no_races(self):
        for name in ["LostUpdate", "SharedHashMap", "StolenSignal", "EarlyPublication", "TimedWaits", "InitialiserCycle"]:
            with self.subTest(name):
                self.assertNotIn("race", self.explore("--races", "-Dfixed=true", name, status=0, schedules=100))

    def test_statistics_count_schedules(self):
        self.explore("--stats", "stats.json", "TimedWaits", status=0, schedules=50)
        self.assertEqual(json.loads(Path("stats.json").read_text())["explore"]["schedules"], 50)

    def test_other_errors_exit_with_2(self):
        for arguments, message in [(["Missing"], "Could not find or load main class"), ([], "no program"),
                                   (["--strategy", "best", "LostUpdate"], "unknown strategy"),
                                   (["--time", "soon", "LostUpdate"], "number of seconds"),
                                   (["--out", "missing/out", "LostUpdate"], "missing/out")]:
            with self.subTest(arguments):
                self.assertEqual(self.explore(*arguments, status=2).count(message), 1)


class Replay(InEmptyFolder):
    def test_it_takes_a_trace_and_a_file_saved_on_windows(self):
        self.explore("LostUpdate", status=1)
        path = Path("LostUpdate.schedule")
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n\r\n\t"))
        self.heddle("replay", "--trace", "trace.json", path, status=1)
        self.assertIn("Thread-1", Path("trace.json").read_text())

    def test_other_input_is_a_divergence(self):
        Path("amount").write_text("5")
        self.explore("ReadsFile", status=1)
        Path("amount").write_text("0")
        self.assertIn("diverged in turn", self.heddle("replay", "ReadsFile.schedule", status=2))

    def test_a_changed_program_does_not_pass(self):
        self.explore("LostUpdate", status=1)
        Path("Corpus.java").write_text((HERE / "corpus/Corpus.java").read_text().replace("!condition", "false"))
        javac("Corpus.java")
        report = self.heddle("replay", "LostUpdate.schedule", "-cp", ".:" + CLASSES, status=2)
        self.assertIn("the replay diverged", report)
        self.assertIn("classes have changed", report)

    def test_version_1_opens_and_may_be_written_by_hand(self):
        Path("plain").write_text(f'heddle-schedule 1\ncommand -cp "{CLASSES}" LostUpdate  # no turns\nseed 3\nend\n')
        self.assertEqual(self.heddle("replay", "plain"), "")

    def test_a_damaged_file_is_refused(self):
        for text, message in [("", "bad:1: the file is empty"), ("hello", "not a schedule"),
                              ("heddle-schedule 2", "version 2"), ("heddle-schedule 1\nrun 1 5\n", "cut short"),
                              ("heddle-schedule 1\nrun 1 -5\nend", "bad:2: expected a whole number"),
                              ('heddle-schedule 1\ncommand "Main\nend', "not closed")]:
            with self.subTest(text):
                Path("bad").write_text(text)
                self.assertIn(message, self.heddle("replay", "bad", status=2))


class JUnit(InEmptyFolder):
    def compile(self, name, *patterns):
        found = [sorted(JARS.glob(pattern + ".jar")) for pattern in patterns]
        if not all(found):
            self.skipTest(f"needs {patterns} in {JARS}, which ./dev test installs on Debian")
        classes = ":".join([".", CLASSES, *(str(jar) for jars in found for jar in jars)])
        javac("-cp", classes, "-d", ".", HERE / f"junit/{name}.java")
        return classes

    def check_counter(self, name, classes):
        report = self.explore("--junit", name, status=1, schedules=200, classes=classes)
        self.assertIn(f"{name}#locked: No bug in 200 schedules", report)
        self.assertIn(f"{name}#racy: Found a bug", report)
        self.assertIn("<12> but was", self.heddle("replay", name + ".schedule", status=1))

    def test_junit_4(self):
        self.check_counter("CounterTest4", self.compile("CounterTest4", "junit4", "hamcrest"))

    def test_junit_5(self):
        self.check_counter("CounterTest5", self.compile(
            "CounterTest5", "junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons",
            "junit-platform-engine", "junit-platform-launcher", "opentest4j", "apiguardian-api"))

    def test_a_real_library(self):
        classes = self.compile("GuavaCacheTest", "junit4", "hamcrest", "guava")
        self.explore("--junit", "GuavaCacheTest#loadsOnce", status=0, schedules=300, classes=classes)

    def test_commons_pool(self):
        classes = self.compile("PoolTest", "junit4", "hamcrest", "commons-pool2")
        self.explore("--junit", "PoolTest", status=0, schedules=300, classes=classes)


if __name__ == "__main__":
    unittest.main()
