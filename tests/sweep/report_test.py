"""Runs `heddle report`, and opens its page in headless Chromium."""

import csv
import json
import shutil
import sys
import unittest
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

from support import SUBJECT, InEmptyFolder, runs_in

FOLDER = Path(__file__).resolve().parent
sys.path.append(str(FOLDER / "../../experiments/studies"))
from save_plots import plots_in, render  # noqa: E402

# Written by the first release, and never to be written again: later releases must read it.
STORED = FOLDER / "schema-1.jsonl"
ODD_NAME = '=1+1,"</script><!--<img src=x onerror=alert(1)>\x1b[2J'
SVG = "{http://www.w3.org/2000/svg}"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.texts.append(data)


def write_runs(path, cells):
    """Each cell is its axes and the wall times of its runs, in milliseconds."""
    model = runs_in(STORED)[0]
    with open(path, "w") as file:
        for index, (axes, times) in enumerate(cells):
            for repetition, time in enumerate(times, 1):
                run = {**model, "axes": axes, "configuration": index, "repetition": repetition, "wall_ns": time * 10**6}
                print(json.dumps(run), file=file)


class ReportTest(InEmptyFolder):
    def test_compares_with_the_baseline_that_shares_the_other_axes(self):
        write_runs("runs.jsonl", [
            ({"vm": "hotspot", "workers": "1"}, [100]),
            ({"vm": "hotspot", "workers": "2"}, [50]),
            ({"vm": "heddle", "gc": "a", "workers": "2"}, [1, 9, 10, 10, 10, 10, 10, 12, 900]),
        ])
        self.assertRegex(self.heddle("report", "runs.jsonl").stdout, r"heddle +2 +a +9 .* 10\.0 ms ±20% 0\.20x")
        self.assertRegex(self.heddle("report", "runs.jsonl", "--baseline", "workers=1").stdout, r"50\.0 ms +0\.50x")

    def test_tells_two_sweeps_apart_but_not_copies_of_one(self):
        write_runs("before.jsonl", [({"vm": "heddle"}, [100, 100])])
        write_runs("after.jsonl", [({"vm": "heddle"}, [25, 25])])
        self.assertRegex(self.heddle("report", "before.jsonl", "after.jsonl").stdout, r"after.jsonl +2 .* 0\.25x")
        Path("copy.jsonl").write_text("\ufeff" + Path("after.jsonl").read_text() + "\n\n", newline="\r\n")
        self.assertEqual(self.heddle("report", "after.jsonl", "copy.jsonl").stdout,
                         self.heddle("report", "after.jsonl").stdout)

    def test_names_the_place_of_damage(self):
        good = STORED.read_text().splitlines()[0]
        for line, message in [
            (good[:50], "damaged JSON at byte 51"),
            (good.replace('"repetition":1', '"repetition":"1"'), "'repetition' has the wrong type: string"),
            (good.replace('"schema":1', '"schema":2', 1), "schema 2 is unknown"),
            ("[1]", "neither a run of a sweep nor the output of --stats"),
            ("[" * 100_000, "nested more than 32 deep"),
            (json.dumps(dict.fromkeys(range(3000))), "an object has over 2000 keys"),
            ("x" * 5_000_000, "a run may take at most 4.00 MiB"),
        ]:
            Path("runs.jsonl").write_text(f"{good}\n{line}\n{good}\n")
            self.assertIn(f"heddle: runs.jsonl:2: {message}", self.heddle("report", "runs.jsonl", status=1).stderr)
            self.assertFalse(Path("runs.html").exists())

    def test_the_page_draws_every_plot_and_keeps_names_as_text(self):
        Path("stats").mkdir()
        for workers in "12":
            self.heddle("--workers", workers, "--stats", f"stats/{workers}.json", *SUBJECT, f"collect={ODD_NAME}")
        shutil.copy("stats/2.json", "stats/3.json")
        table = self.heddle("report", "stats", "--csv", "runs.csv", "--title", ODD_NAME).stdout
        self.assertIn("\\x1b[2J", table)
        self.assertNotIn("\x1b", table)
        with open("runs.csv", newline="") as file:
            rows = list(csv.DictReader(file))
        self.assertEqual([(row["workers"], row["repetition"]) for row in rows], [("1", "1"), ("2", "1"), ("2", "2")])
        self.assertIn("'" + ODD_NAME, [row["slowest.thread"] for row in rows])

        html = render(Path("report.html"))
        page = Page(html)
        self.assertNotIn("img", page.tags)
        self.assertGreaterEqual(page.texts.count(ODD_NAME), 3)  # The title, the heading and a site's thread.
        plots = plots_in(html)
        for name, lines in [("wall-time-by-workers", 1), ("wall-time", 0), ("run-queue-wait", 2), ("pause", 2),
                            ("time-to-safepoint", 2), ("minimum-mutator-utilisation", 2)]:
            source = plots[f"{name}.svg"]
            self.assertNotIn("NaN", source)
            self.assertEqual(len(ElementTree.fromstring(source).findall(f"{SVG}g[@class='series']")), lines, name)
        self.assertIn("ratio to workers=1", plots["wall-time.svg"])

    def test_the_page_follows_the_readers_choices(self):
        matrix = [{"gc": gc, "heap": heap} for gc in ("a", ODD_NAME) for heap in ("1m", "2m")]
        write_runs("runs.jsonl", [(axes, [1, 2]) for axes in matrix])
        self.heddle("report", "runs.jsonl")
        with open("runs.html", "a") as page:
            page.write("""<script>
              [...document.querySelectorAll('button')].find(button => button.textContent === '1m').click();
              const against = document.getElementById('choose-against');
              against.selectedIndex = 0;
              against.dispatchEvent(new Event('change'));
            </script>""")
        plot = ElementTree.fromstring(plots_in(render(Path("runs.html")))["wall-time-by-gc.svg"])
        self.assertEqual([text.text for text in plot.iter(f"{SVG}text") if "heap" in text.text], ["heap=2m"])


if __name__ == "__main__":
    unittest.main()
