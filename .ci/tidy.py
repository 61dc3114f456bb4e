#!/usr/bin/env python3
"""Runs clang-tidy on every source file of a build, skipping those that passed before and have not changed since."""

import argparse
import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heddle" / "clang-tidy"
# The build's flags are g++'s, and the compiler's warnings are the build's business.
TIDY = ["clang-tidy", "--quiet", "--extra-arg=-w", "--extra-arg=-Qunused-arguments"]


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include\s*"([^"]+)"', file.read_text(errors="replace"), re.MULTILINE)
    return [path for name in names for folder in (ROOT, file.parent) if (path := (folder / name).resolve()).is_file()]


def inputs(source: Path) -> list[Path]:
    """The source and every project header that it reaches."""
    found = [source]
    for file in found:
        found.extend(set(direct_includes(file)).difference(found))
    return sorted(found)


def stamp(source: Path, command: str, tool_version: str) -> Path:
    """The file that records a pass. Its name does not depend on where the tree is checked out."""
    digest = hashlib.sha256(repr((tool_version, TIDY, command.replace(str(ROOT), ""))).encode())
    for file in [ROOT / ".clang-tidy", *inputs(source)]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return CACHE / digest.hexdigest()


def check(build: Path, source: Path, record: Path) -> bool:
    result = subprocess.run([*TIDY, "-p", str(build), str(source)], capture_output=True, text=True, errors="replace")
    if result.returncode == 0:
        record.touch()
    else:
        print(result.stdout or result.stderr, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a Meson build folder")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="check only these files or folders")
    arguments = parser.parse_args()

    version = subprocess.check_output(["clang-tidy", "--version"], text=True).split("Host CPU")[0]
    records: dict[Path, Path] = {}
    for entry in json.loads((arguments.build / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        wanted = any(source.is_relative_to(path.resolve()) for path in arguments.paths)
        if wanted and source.suffix == ".cpp" and source.exists() and not source.is_relative_to(ROOT / "subprojects"):
            records.setdefault(source, stamp(source, entry["command"], version))

    CACHE.mkdir(parents=True, exist_ok=True)
    stale = [source for source, record in records.items() if not record.exists()]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = list(pool.map(lambda source: check(arguments.build, source, records[source]), stale)).count(False)
    print(f"{len(records)} files, {len(records) - len(stale)} unchanged, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
