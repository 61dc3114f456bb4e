#!/usr/bin/env python3
"""Runs clang-tidy on every source file of a build, skipping those that passed before and have not changed since.

Nearly all of clang-tidy's time goes on the headers that a file includes, so files that are compiled alike are joined
and checked as one. Joining can cause errors of its own, as when two files use one private name. So only a pass is
believed: the files that a diagnostic points at are checked again, at last alone.
"""

import argparse
import bisect
import functools
import hashlib
import itertools
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "heddle" / "clang-tidy"
CONFIG = ROOT / ".clang-tidy"
MOST_FILES_JOINED = 40

Flags = tuple[str, ...]


@functools.cache
def direct_includes(file: Path) -> list[Path]:
    names = re.findall(r'^\s*#\s*include\s*"([^"]+)"', file.read_text(errors="replace"), re.MULTILINE)
    return [path for name in names for folder in (ROOT, file.parent) if (path := (folder / name).resolve()).is_file()]


@functools.cache
def inputs(source: Path) -> list[Path]:
    """The source and every project header that it reaches."""
    found = [source]
    for file in found:
        found.extend(set(direct_includes(file)).difference(found))
    return sorted(found)


def parsing_flags(command: str) -> Flags:
    """Those of g++'s flags that change what a file means. Its warnings are the build's business."""
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    return (*(word for word in words if word.startswith(("-D", "-I", "-isystem", "-std="))), "-w", "-ferror-limit=0")


def stamp(source: Path, flags: Flags, tool_version: str) -> Path:
    """The file that records a pass. Its name does not depend on where the tree is checked out."""
    digest = hashlib.sha256(repr((tool_version, flags)).replace(str(ROOT), "").encode())
    for file in [CONFIG, *inputs(source)]:
        digest.update(hashlib.sha256(file.read_bytes()).digest())
    return CACHE / digest.hexdigest()


def run_tidy(build: Path, file: Path, flags: Flags) -> str | None:
    """Returns the diagnostics, or None for a pass."""
    command = ["clang-tidy", "--quiet", f"--config-file={CONFIG}", str(file), "--", *flags]
    result = subprocess.run(command, cwd=build, capture_output=True, text=True, errors="replace")
    return None if result.returncode == 0 else result.stdout or result.stderr


def suspects(build: Path, sources: list[Path], flags: Flags) -> list[Path]:
    """Checks the sources as one file, and returns those that this does not clear."""
    # They are pasted, not included, since some checks look only at the main file.
    texts = [source.read_bytes() + b"\n" for source in sources]
    last_lines = list(itertools.accumulate(text.count(b"\n") for text in texts))
    with tempfile.NamedTemporaryFile(suffix=".cpp") as joined:
        joined.write(b"".join(texts))
        joined.flush()
        output = run_tidy(build, Path(joined.name), flags)
    if output is None:
        return []
    found = set()
    for name, line, message in re.findall(r"^(\S.*?):(\d+):\d+: error: (.*)", output, re.MULTILINE):
        header = (build / name).resolve()
        if name == joined.name and "file not found" not in message:
            found.add(sources[bisect.bisect_left(last_lines, int(line))])
        elif readers := [source for source in sources if header in inputs(source)]:
            found.add(readers[0])
        else:
            return sources
    return sorted(found) or sources


def check(build: Path, sources: list[Path], flags: Flags) -> dict[Path, str]:
    """Returns the diagnostics of each source that has any."""
    if len(sources) <= 1:
        return {source: output for source in sources if (output := run_tidy(build, source, flags)) is not None}
    left = suspects(build, sources, flags)
    if len(left) < len(sources):
        return check(build, left, flags)
    return check(build, left[::2], flags) | check(build, left[1::2], flags)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="a Meson build folder")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT], help="check only these files or folders")
    arguments = parser.parse_args()
    build = arguments.build.resolve()

    version = subprocess.check_output(["clang-tidy", "--version"], text=True).split("Host CPU")[0]
    records: dict[Path, Path] = {}
    stale: dict[Flags, list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        wanted = any(source.is_relative_to(path.resolve()) for path in arguments.paths)
        ours = source.suffix == ".cpp" and source.exists() and not source.is_relative_to(ROOT / "subprojects")
        if wanted and ours and source not in records:
            flags = parsing_flags(entry["command"])
            records[source] = stamp(source, flags, version)
            if not records[source].exists():
                stale[flags].append(source)

    def check_and_record(batch: tuple[list[Path], Flags]) -> int:
        findings = check(build, *batch)
        for source in set(batch[0]).difference(findings):
            records[source].touch()
        print("".join(dict.fromkeys(findings.values())), end="", flush=True)
        return len(findings)

    batches = [
        (sources[first : first + MOST_FILES_JOINED], flags)
        for flags, sources in stale.items()
        for first in range(0, len(sources), MOST_FILES_JOINED)
    ]
    CACHE.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(pool.map(check_and_record, sorted(batches, key=lambda batch: -len(batch[0]))))
    print(f"{len(records)} files, {len(records) - sum(map(len, stale.values()))} unchanged, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
