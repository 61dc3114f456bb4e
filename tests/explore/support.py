"""What the tests of `--seed`, `heddle explore` and `heddle replay` share."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["HEDDLE_BUILD"]).resolve()
CLASSES = str(BUILD / "tests/explore")


class InEmptyFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="heddle it's ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def heddle(self, *arguments, status=0):
        """Returns all that it printed."""
        done = subprocess.run([BUILD / "heddle", *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              stdin=subprocess.DEVNULL, text=True, timeout=300)
        self.assertEqual(done.returncode, status, done.stdout)
        return done.stdout

    def explore(self, *arguments, status, schedules=20_000, classes=CLASSES):
        return self.heddle("explore", "--schedules", str(schedules), "-cp", classes, *arguments, status=status)
