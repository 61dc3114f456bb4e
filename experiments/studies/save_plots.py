#!/usr/bin/env python3
"""Saves a report's plots without opening it by hand: the files are those of its "Save SVG" links.

usage: save_plots.py PAGE.html FOLDER [NAME.svg...]
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from html import unescape
from pathlib import Path
from urllib.parse import unquote

BROWSERS = ("chromium-headless-shell", "chromium", "google-chrome")


def render(page: Path) -> str:
    """The page's HTML once its scripts have run."""
    browser = next((path for name in BROWSERS if (path := shutil.which(name))), None)
    if browser is None:
        sys.exit(f"none of {', '.join(BROWSERS)} is on PATH")
    flags = ["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking",
             "--disable-component-update", "--disable-sync"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium refuses to start as root with it.
    with tempfile.TemporaryDirectory() as profile:
        command = [browser, *flags, f"--user-data-dir={profile}", "--dump-dom", page.resolve(strict=True).as_uri()]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8", timeout=200).stdout


def plots_in(html: str) -> dict[str, str]:
    links = re.findall(r'<a download="([\w.-]+)" href="data:image/svg\+xml,([^"]*)"', html)
    return {name: unquote(unescape(source)) for name, source in links}


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    plots = plots_in(render(Path(sys.argv[1])))
    for name in sys.argv[3:] or plots:
        if name not in plots:
            sys.exit(f"the page has no plot {name}, only {', '.join(plots)}")
        Path(sys.argv[2], name).write_text(plots[name] + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
