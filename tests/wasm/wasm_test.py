"""Compiles classes with `heddle wasm`, and compares the modules under Node.js with the classes on HotSpot."""

import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
ROOT = FOLDER.parents[1]
sys.path += [str(ROOT / "experiments/studies"), str(ROOT / "tests/sweep")]
from save_plots import render  # noqa: E402
from support import InEmptyFolder  # noqa: E402

BIN = Path(os.environ["JAVA_HOME"]) / "bin"
JAVA = [BIN / "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
JAVAC = [BIN / "javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-parameters", "-nowarn"]
GENERATOR = ROOT / "tests/java/jit/generator"
# Of twenty methods each.
RANDOM_CLASSES = int(os.environ.get("RANDOM_CLASSES", 3))


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, timeout=900, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command[0]} exits with {done.returncode}\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def tangle(name, seed):
    """A method whose blocks jump anywhere, with a value on the stack, until its fuel is spent."""
    choose = random.Random(seed)
    count = choose.randint(2, 14)
    lines = [f".method public static {name}(II)I", "bipush 60", "istore_2", "iload_1"]

    def target(here):
        return f"b{choose.randrange(count) if choose.random() < 0.6 else min(here + choose.randint(-1, 1), count - 1) % count}"

    for block in range(count):
        lines += [f"b{block}:", "iinc 2 -1", "iload_2", "ifle done", "bipush 31", "imul", f"bipush {block}", "iadd",
                  "iload_0", "iload_1", "istore_0", "iload_2", "iadd", "istore_1", "iload_0", "iconst_3", "iand"]
        if choose.random() < 0.2:
            lines += ["lookupswitch {", *(f"{key}: {target(block)}" for key in [0, 1, 2, 3, "default"]), "}"]
        else:
            lines += [f"{choose.choice(['ifeq', 'ifne'])} {target(block)}"]
    return "\n".join([*lines, "done:", "iload_0", "ixor", "ireturn", ".end", ""])


class WasmTest(InEmptyFolder):
    @classmethod
    def setUpClass(cls):
        cls.classes = tempfile.mkdtemp()
        cls.addClassCleanup(shutil.rmtree, cls.classes)
        run(*JAVAC, "-d", cls.classes, FOLDER / "Oracle.java", *FOLDER.glob("programs/*.java"), *GENERATOR.glob("*.java"),
            ROOT / "experiments/workbench/Kernels.java")
        cls.class_path = f"{cls.classes}:."

    def wasm(self, *arguments, **options):
        return self.heddle("wasm", "-cp", self.class_path, *arguments, **options)

    def compare(self, calls, *names):
        for name in names:
            self.wasm(name)
            run("wasm-validate", f"{name}.wasm")
        expected = run(*JAVA, "-cp", self.class_path, "Oracle", str(calls), *names)
        print(run("node", FOLDER / "replay.js", input=expected), end="")

    def test_arithmetic_is_exact(self):
        self.compare(500, "Arithmetic")

    def test_arrays_exceptions_and_initialisers_behave_as_in_java(self):
        self.compare(200, "Heap", "Throwing", "Statics")

    def test_vector_loops_do_what_the_scalar_ones_would(self):
        self.compare(400, "Vectors")
        self.wasm("Vectors", "-o", "Vectors.wat")
        functions = re.findall(r"^\(func \$Vectors\.(\w+)#\d+ (.*?)unreachable\)$", Path("Vectors.wat").read_text(), re.M | re.S)
        self.assertEqual({name for name, body in functions if "v128.load" in body or "v128.store" in body},
                         {"overlapping", "shifting", "sums", "reals", "shortReals", "fill"})

    def test_irreducible_loops_and_subroutines(self):
        Path("Tangles.j").write_text(".class public Tangles\n" + "".join(tangle(f"m{i}", i) for i in range(150)))
        self.heddle("asm", "Tangles.j", FOLDER / "programs/Subroutines.j")
        self.compare(40, "Tangles", "Subroutines")

    def test_random_primitive_methods(self):
        run(*JAVA, "-cp", self.classes, "Generator", ".", "0", str(RANDOM_CLASSES), GENERATOR / "primitives.grammar")
        sources = sorted(Path().glob("Random*.java"))
        for source in sources:
            source.write_text("public " + re.sub(r"static long m\d+\(", r"public \g<0>", source.read_text()))
        run(*JAVAC, "-cp", self.classes, "-d", ".", *sources)
        self.compare(60, *(source.stem for source in sources))

    def test_kernels_and_their_text_form(self):
        calls = "fibonacci 15 lcms 20 sieve 1000 product 9 productByRows 9".split()
        self.wasm("Kernels")
        self.wasm("Kernels", "-o", "text.wat")
        run("wat2wasm", "text.wat")
        expected = run(*JAVA, "-cp", self.classes, "Kernels", *calls).split()[1::4]
        for module in "Kernels.wasm", "text.wasm":
            self.assertEqual(run("node", ROOT / "experiments/workbench/time_kernels.js", module, *calls).split()[1::4], expected)

    def test_garbage_does_not_pile_up(self):
        self.wasm("Heap")
        script = """const wasm = new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync("Heap.wasm"))).exports;
                    for (let i = 0; i < 100; i++) wasm.churn(25);
                    wasm.memory.buffer.byteLength"""
        self.assertLess(int(run("node", "-p", script)), 16 << 20)

    def test_refuses_with_method_line_and_reason(self):
        Path("Refused.wasm").write_text("kept")
        errors = self.wasm("Refused", status=1).stderr
        for expected in [
            "Refused.log(Refused.java:10): it uses java.lang.System.out, which is not a primitive constant\n"
            "  called from Refused.prints(Refused.java:3)",
            "Refused.boxes(Refused.java:4): it makes an object of java.util.ArrayList",
            "Refused.sine(Refused.java:5): it calls java.lang.Math.sin, whose result differs between VMs",
            "Refused.text(Refused.java:6): it takes or returns java.lang.String",
            "Refused.clock(Refused.java:7): it calls java.lang.System.nanoTime, which is native",
        ]:
            self.assertIn(expected, errors)
        self.assertEqual(Path("Refused.wasm").read_text(), "kept")
        self.assertIn("did you mean 'fine'", self.wasm("Refused", "--method", "fin", status=1).stderr)
        self.assertIn("cannot load Absent", self.wasm("Absent", status=1).stderr)
        self.wasm("Refused", "--method", "fine")

    def test_page_calls_the_exports_in_chromium(self):
        odd = "</script><b>"
        Path("Page.j").write_text(
            f'.class public "{odd.replace("/", "")}"\n.method public static rows([[J)[[J\naload_0\nareturn\n.end\n'
            ".method public static divide(II)I\niload_0\niload_1\nidiv\nireturn\n.end\n")
        self.wasm("Page.j", "-o", "page.wasm", "--html")
        with open("page.html", "a") as page:
            page.write("""<script>
              for (const [name, ...texts] of [["rows", "[[9007199254740993, -1], null]"], ["divide", "-7", "2"],
                                              ["divide", "1", "0"], ["divide", "1", "2147483648"]]) {
                const form = document.forms[name];
                texts.forEach((text, i) => form.elements[i].value = text);
                form.querySelector("button").click();
                document.body.append(`<${form.querySelector("output").textContent}>`);
              }</script>""")
        html = render(Path("page.html"))
        for shown in "script&gt;&lt;b", "[[9007199254740993, -1], null]", "-3", "expected int, not 2147483648":
            self.assertIn(f"&lt;{shown}&gt;", html)
        self.assertIn("&lt;trapped", html)


if __name__ == "__main__":
    unittest.main()
