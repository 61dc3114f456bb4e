"""What the tests of `heddle sweep` and `heddle report` share."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["HEDDLE_BUILD"]).resolve()
HEDDLE = str(BUILD / "heddle")
SUBJECT = ["-cp", str(BUILD / "tests/sweep"), "Subject"]


class InEmptyFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="heddle it's ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)

    def heddle(self, *arguments, status=0, **options):
        done = subprocess.run([HEDDLE, *arguments], capture_output=True, text=True, timeout=200, **options)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done


def runs_in(path="sweep.jsonl"):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]
