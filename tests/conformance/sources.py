"""Fetches upstream sources from the system's own Debian archive, with no need for root and no change to apt's state."""

import atexit
import platform
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from environment import Command, SetupError, cached, digest, require_success


def source_list() -> str:
    """A deb-src line for each of the system's package sources that serves its own release."""
    codename = platform.freedesktop_os_release().get("VERSION_CODENAME")
    line_format = "$(REPO_URI) $(RELEASE) $(COMPONENT)"
    targets = require_success(["apt-get", "indextargets", "--no-release-info", "--format", line_format]).stdout
    lines = {line for line in targets.splitlines() if line.split()[1].split("-")[0] == codename}
    if not lines:
        raise SetupError("apt has no source for this release, so the suites cannot be fetched")
    return "".join(f"deb-src {line}\n" for line in sorted(lines))


@cache
def private_apt() -> Command:
    """The start of an apt-get command that knows of source packages. Its lists last until this program ends."""
    state = Path(tempfile.mkdtemp(prefix="heddle-apt-"))
    atexit.register(shutil.rmtree, state)
    (state / "lists/partial").mkdir(parents=True)
    (state / "sources.list").write_text(source_list())
    settings = {
        "Dir::Etc::SourceList": state / "sources.list",
        "Dir::Etc::SourceParts": "-",
        "Dir::State::Lists": state / "lists",
        "Dir::Cache": state,
    }
    command = ["apt-get", "-qq", *(f"-o{name}={value}" for name, value in settings.items())]
    require_success([*command, "update"])
    return command


def archive(package: str, kind: str) -> Path:
    def fill(folder: Path) -> None:
        print(f"fetching the source of {package}", file=sys.stderr)
        require_success(["env", "-C", folder, *private_apt(), "source", "--download-only", package])

    return next(cached(f"archives/{package}", fill).glob(f"*.{kind}.tar.*z*"))


def source_tree(package: str, *folders: str, patched: bool = False) -> Path:
    """The top of a source package's tree, holding only `folders`: as upstream has it, or with Debian's patches."""

    def fill(folder: Path) -> None:
        patterns = [f"*/{name}" for name in folders]
        options = ["--strip-components=1", "--wildcards", "--no-wildcards-match-slash", "--no-same-owner"]
        require_success(["tar", "-xf", archive(package, "orig"), "-C", folder, *options, *patterns])
        if patched:
            require_success(["tar", "-xf", archive(package, "debian"), "-C", folder, "debian/patches"])
            for name in (folder / "debian/patches/series").read_text().split():
                require_success(["patch", "-p1", "-d", folder, "-i", f"debian/patches/{name}"])

    return cached(f"sources/{package}-{digest(folders)}", fill)


def openjdk_tests() -> Path:
    folders = ["java/lang", "java/net", "java/nio/channels", "java/nio/file", "java/util", "lib"]
    libraries = ["test/lib", "test/langtools/tools/javac/lib"]
    return source_tree("openjdk-17", *libraries, *(f"test/jdk/{name}" for name in folders)) / "test/jdk"


def commons_lang() -> Path:
    return source_tree("libcommons-lang3-java", "src") / "src"


def junit4() -> Path:
    return source_tree("junit4", "src", "pom.xml", patched=True) / "src"


def java_files(folder: Path) -> list[Path]:
    return sorted(folder.rglob("*.java"))
