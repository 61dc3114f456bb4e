#!/usr/bin/env python3
"""Times the JIT's random primitive methods on HotSpot and as WebAssembly under Node.js. Methods that throw are left out."""

import argparse
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
GENERATOR = HERE.parents[1] / "tests/java/jit/generator"
CALLS = "10000"

# The arguments are small and positive, and change from call to call.
LOOP = """
  public static long loop{number}(int calls) {{
    long sum = 0;
    for (int bits = 1; calls > 0; calls--) {{
      bits = bits * 1103515245 + 12345;
      sum += m{number}({arguments});
    }}
    return sum;
  }}
"""


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def argument(place: int, declaration: str) -> str:
    kind, name = declaration.split()
    small = f"(1 + (bits >>> {8 + 2 * place} & 7))"
    return f"24 + {small}" if name == "trips" else f"{small} < 5" if kind == "boolean" else f"({kind}) {small}"


def add_loops(source: Path) -> None:
    """Also gives the class the `main` of Kernels, which passes over a method that throws."""
    text = source.read_text().rstrip().removesuffix("}")
    for number, parameters in re.findall(r"static long m(\d+)\((.*?)\)", text):
        arguments = [argument(place, one) for place, one in enumerate(parameters.split(", "))]
        text += LOOP.format(number=number, arguments=", ".join(arguments))
    kernels = (HERE / "Kernels.java").read_text()
    main = kernels[kernels.index("  public static void main") :].replace("Kernels", source.stem)
    main = main.replace("i += 2) {", "i += 2) try {").replace("1e6);\n    }", "1e6);\n    } catch (Exception thrown) {}")
    source.write_text(f"public {text}{main}")


def ratios(heddle: Path, folder: Path, name: str) -> list[float]:
    def timed(methods: list[str], *command: str | Path) -> list[list[str]]:
        words = [word for method in methods for word in (method, CALLS)]
        return [line.split() for line in output(*command, *words).splitlines()]

    module = folder / f"{name}.wasm"
    output(heddle, "wasm", "-cp", folder, name, "-o", module)
    on_hotspot = timed([f"loop{number}" for number in range(20)], "java", "-cp", folder, name)
    as_module = timed([line[0] for line in on_hotspot], "node", HERE / "time_kernels.js", module)
    found = []
    for (method, expected, before, _), (_, result, after, _) in zip(on_hotspot, as_module, strict=True):
        if result != expected:
            raise SystemExit(f"{name}.{method} gives {result}, and not {expected}")
        found.append(float(after) / float(before))
        print(f"{name}.{method:7} {before:>9} ms {after:>9} ms {found[-1]:6.2f}", flush=True)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--heddle", type=Path, default=HERE.parents[1] / "build/heddle")
    parser.add_argument("--first", type=int, default=0, help="the first class's seed")
    parser.add_argument("--classes", type=int, default=5, help="of twenty methods each")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        output("javac", "-d", scratch, *GENERATOR.glob("*.java"))
        seeds = str(arguments.first), str(arguments.classes)
        output("java", "-cp", scratch, "Generator", scratch, *seeds, GENERATOR / "primitives.grammar")
        sources = sorted(Path(scratch).glob("Random*.java"))
        for source in sources:
            add_loops(source)
        output("javac", "-nowarn", "-cp", scratch, "-d", scratch, *sources)
        found = [ratio for source in sources for ratio in ratios(arguments.heddle, Path(scratch), source.stem)]
    print(f"{len(found)} methods: geometric mean {statistics.geometric_mean(found):.2f}, median",
          f"{statistics.median(found):.2f}, worst {max(found):.2f}; {sum(ratio > 2 for ratio in found)} are over 2")


if __name__ == "__main__":
    main()
