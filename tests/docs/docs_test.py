"""Runs the commands of README.md and docs/ on an installed tree, and follows their links.

A page's commands run in order in one shell, in a folder that looks like the checkout and holds what the manual takes
for granted: Main.java, the classes Main and Counter (also in classes/), app.jar, and the page's TOML as study.toml.
A block counts as commands if it is marked `sh`, or starts with one of COMMANDS or with "$ ". A line that has an optional
part in brackets is a synopsis, and is left out. `docs_test.py -k PAGE` tests one page.
"""

import os
import re
import shutil
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ["HEDDLE_BUILD"]).resolve()
JDK = Path(os.environ["JAVA_HOME"])
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

COMMANDS = ("heddle ", "build/", "./dev ", "g++ ", "javac ", "java ")
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```|(?<=\n\n)((?: {4}[^\n]*\n)+)", re.MULTILINE | re.DOTALL)
SYNOPSIS = re.compile(r" \[[\w-]")
PROMPT = "(heddle) "

PRELUDE = r"""
set -eo pipefail
trap 'echo "failed with status $?: $BASH_COMMAND"' ERR
# These build or change the system, as ./dev test-installs does, or need a cluster.
git() { :; }; meson() { :; }; sudo() { :; }; sbatch() { :; }
# Finding a bug is what these are shown for.
heddle() { command heddle "$@" || { local status=$?; [[ $status == 1 && $1 =~ ^(explore|replay)$ ]] || return $status; }; }
"""

# The other jobs of ./dev are this test's own callers, or take minutes.
DEV = f"""#!/bin/sh
if [ "$1" = run ]; then shift; exec heddle "$@"; fi
'{ROOT}/dev' help | grep -qE "dev $1( |$)"
"""


def blocks(page):
    for language, fenced, indented in BLOCK.findall(page.read_text()):
        yield language, fenced or textwrap.dedent(indented)


def session(text):
    """Commands that show their output. The stepper's never varies, so it is compared."""
    script = ""
    for shown in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *lines = shown.splitlines()
        typed = "".join(line.removeprefix(PROMPT) + "\n" for line in lines if line.startswith(PROMPT))
        printed = "".join(line + "\n" for line in lines if not line.startswith(PROMPT))
        if typed:
            script += f"{command} >printed <<'END'\n{typed}END\n"
            script += f"diff <(grep -v '^{PROMPT}' printed) - <<'END'\n{printed}END\n"
        else:
            script += command + "\n"
    return script


def commands(page):
    script = ""
    for language, text in blocks(page):
        if text.startswith("$ "):
            script += session(text)
        elif language == "sh" or (not language and text.startswith(COMMANDS)):
            script += "".join(line for line in text.splitlines(keepends=True) if not SYNOPSIS.search(line))
    return script


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.scratch = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        prefix = cls.scratch / "prefix"
        subprocess.run([ROOT / "packaging/stage", BUILD, prefix], check=True)
        cls.environment = {name: value for name, value in os.environ.items() if name != "CLASSPATH"} | {
            "PREFIX": str(prefix),
            "PATH": f"{prefix}/bin:{JDK}/bin:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": str(next(prefix.glob("lib*/**/pkgconfig"))),
        }

        given = cls.scratch / "given"
        given.mkdir()
        shutil.copy(HERE / "Main.java", given)
        (cls.scratch / "Main.java").write_text("package com.example;\n" + (HERE / "Main.java").read_text())
        sources = ["Main.java", "../Main.java", ROOT / "tests/step/Counter.java"]
        subprocess.run([JDK / "bin/javac", "-g", "-d", "classes", *sources], cwd=given, check=True)
        subprocess.run([JDK / "bin/jar", "cfe", "app.jar", "com.example.Main", "-C", "classes", "com"], cwd=given, check=True)
        shutil.copytree(given / "classes", given, dirs_exist_ok=True)
        (given / "hosts").write_text(":\n")  # To GNU parallel, this machine with no ssh.
        (given / "dev").write_text(DEV)
        (given / "dev").chmod(0o755)
        (given / "build").symlink_to(BUILD)
        for name in "experiments", "tests":
            (given / name).symlink_to(ROOT / name)

    def check_commands(self, page):
        folder = shutil.copytree(self.scratch / "given", self.scratch / page.stem, symlinks=True)
        (folder / "study.toml").write_text(next((text for language, text in blocks(page) if language == "toml"), ""))
        done = subprocess.run(["bash", "-c", PRELUDE + commands(page)], cwd=folder, env=self.environment, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=280)
        self.assertEqual(done.returncode, 0, f"{page.name}:\n{done.stdout[-3000:]}")

    def test_finds_commands_in_every_form(self):
        page = self.scratch / "sample.md"
        page.write_text("a\n\n    heddle A\n    heddle [options] B\n\n```\nheddle C\n```\n```sh\nls\n```\n```\n$ pwd\n/\n```\n"
                        "```\noutput\n```\n")
        self.assertEqual(commands(page), "heddle A\nheddle C\nls\npwd\n")

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text())):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors(target))


for each in filter(commands, PAGES):
    setattr(Manual, f"test_{each.stem}", lambda self, page=each: self.check_commands(page))

if __name__ == "__main__":
    unittest.main()
