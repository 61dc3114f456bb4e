"""Every bug of the corpus is found and replays, and no corrected twin is reported.

TWIN_SCHEDULES sets how long each twin is explored.
"""

import json
import os
import re
import unittest
from pathlib import Path

from support import HERE, InEmptyFolder

PROGRAMS = [(name, expected) for source in sorted((HERE / "corpus").glob("*.java"))
            for expected, name in re.findall(r"// expect: (.*)\nclass (\w+)", source.read_text())]
TWIN_SCHEDULES = int(os.environ.get("TWIN_SCHEDULES", "200"))


class Corpus(InEmptyFolder):
    def test_bugs_are_found_and_replay(self):
        bugs = [(name, expected) for name, expected in PROGRAMS if expected != "nothing"]
        self.assertGreaterEqual(len(bugs), 30)
        for name, expected in bugs:
            with self.subTest(name):
                report = self.explore("--steps", "1000000", name, status=1)
                self.assertIn("\nBug: " + expected, report)
                replay = self.heddle("replay", name + ".schedule", "--jit", "off", "--gc", "semispace:stress=256k",
                                     status=1)
                self.assertIn(replay, report)
                compiled = self.heddle("replay", name + ".schedule", "--jit", "eager", "--stats", "stats.json",
                                       status=1)
                self.assertEqual(compiled, replay)
                self.assertGreater(json.loads(Path("stats.json").read_text())["jit"]["compilations"], 0)

    def test_correct_programs_are_not_reported(self):
        for name, _ in PROGRAMS:
            with self.subTest(name):
                report = self.explore("-Dfixed=true", name, status=0, schedules=TWIN_SCHEDULES)
                self.assertIn(f"No bug in {TWIN_SCHEDULES} schedules", report)


if __name__ == "__main__":
    unittest.main()
