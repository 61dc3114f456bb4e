"""Runs `heddle sweep` as a user would, with real VMs and GNU parallel."""

import os
import resource
import select
import signal
import subprocess
import unittest
from pathlib import Path

from support import HEDDLE, SUBJECT, InEmptyFolder, runs_in


def log():
    return Path("log").read_text().split()


class SweepTest(InEmptyFolder):
    def test_interleaves_the_matrix_and_extends_it_without_repeating(self):
        arguments = ["--vary", "n=1,2", "--workers", "2", *SUBJECT, "log={n}", "print={n}"]
        table = self.heddle("sweep", "-n", "2", *arguments).stdout
        self.assertEqual(log(), ["1", "2", "2", "1"])
        self.assertRegex(table, r"\n2 +2 +2 ±0% 2\.00x")
        for run in runs_in():
            self.assertEqual(run["metrics"], {"value": int(run["axes"]["n"])})
            self.assertEqual(run["stats"]["config"]["workers"], 2)
            self.assertEqual(run["environment"]["host"], os.uname().nodename)
        self.heddle("sweep", "-n", "3", *arguments)
        self.assertEqual(log()[4:], ["1", "2"])
        error = self.heddle("sweep", *SUBJECT, status=1).stderr
        self.assertIn("sweep.jsonl:1: this run is of another sweep", error)

    def test_a_file_runs_in_its_own_folder_beside_hotspot(self):
        Path("study").mkdir()
        Path("study/plan.toml").write_text(
            f"\ufeffprogram = {[*SUBJECT, 'collect=main', 'cpus', 'log=run']}\nsetup = 'echo setup > log'\n"
            "repetitions = 1\nhotspot = ['-XX:+UseSerialGC']\n[matrix]\n\tworkers = [1]\n"
            "gc = ['semispace', 'semispace:verify=true']\n", newline="\r\n")
        self.heddle("sweep", "study/plan.toml")
        self.assertEqual(Path("study/log").read_text().split(), ["setup", "run", "run", "run"])
        runs = runs_in("plan.jsonl")
        self.assertEqual(runs[0]["axes"], {"vm": "hotspot -XX:+UseSerialGC", "workers": "1"})
        self.assertIn("Server VM", runs[0]["environment"]["hotspot"])
        for run in runs:
            self.assertEqual(run["metrics"], {"cpus": 1})
            self.assertGreaterEqual(run["stats"]["gc"]["collections"], 3)
            self.assertGreaterEqual(run["stats"]["safepoints"]["by_cause"]["gc"]["pause_ns"]["count"], 3)
            self.assertEqual(run["stats"]["curves"]["mutator_utilisation"]["10000"], 0)

    def test_records_failures_and_retries_them_only_when_asked(self):
        Path("broken").touch()
        arguments = ["sweep", "-n", "1", "--args", "fail-if=broken", "--args", "print=1,5", "--args", "", *SUBJECT]
        self.assertIn("told to fail", self.heddle(*arguments, status=1).stdout)
        self.assertEqual([run["status"] for run in runs_in()], ["failed", "failed", "ok"])
        self.assertIn("'metric value 1,5', whose value is not a number", runs_in()[1]["error"])
        Path("broken").unlink()
        self.assertIn("2 of 3 runs failed", self.heddle(*arguments, status=1).stderr)
        self.assertIn("1 of 3 runs failed", self.heddle("sweep", "--retry", *arguments[1:], status=1).stderr)
        self.assertEqual(len(runs_in()), 5)

    def test_a_figure_that_no_run_has_is_only_noted(self):
        done = self.heddle("sweep", "-n", "1", "--figure", "safepoints.pause_ns.p99", "--gc", "none",
                           str(Path(__file__).resolve().parents[2] / "experiments/workbench/Hello.j"))
        self.assertIn("No good run has the figure 'safepoints.pause_ns.p99'", done.stdout)

    def test_ends_a_run_at_the_time_limit(self):
        self.heddle("sweep", "-n", "1", "--timeout", "1", *SUBJECT, "hang", status=1)
        self.assertEqual([run["status"] for run in runs_in()], ["timeout"])

    def test_resumes_after_an_interrupt_or_a_kill_and_leaves_no_vm_behind(self):
        for ending in signal.SIGINT, signal.SIGKILL:
            results = f"{ending.name}.jsonl"
            arguments = ["sweep", "-o", results, "-n", "1", "--args", "log=a", "--args", "hang-if=gate log=b", *SUBJECT]
            os.mkfifo("gate")
            with subprocess.Popen([HEDDLE, *arguments], stderr=subprocess.DEVNULL,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as sweep:
                try:
                    vm = os.pidfd_open(int(Path("gate").read_text()))
                    self.assertIn("another sweep is writing", self.heddle(*arguments, status=1).stderr)
                finally:
                    sweep.send_signal(ending)
            self.assertEqual(sweep.returncode, -ending)
            self.assertEqual(select.select([vm], [], [], 100)[0], [vm])
            os.close(vm)
            Path("gate").unlink()
            with open(results, "a") as file:
                file.write('{"kind":"run","schema":1,"ax')
            self.heddle(*arguments)
            self.assertEqual([run["status"] for run in runs_in(results)], ["ok", "ok"])
        self.assertEqual(log(), ["a", "b", "a", "b"])

    def test_never_takes_a_damaged_file_for_a_run_cut_short(self):
        stored = (Path(__file__).resolve().parent / "schema-1.jsonl").read_bytes()
        for content in stored.replace(b"\n", b"\r"), b"my notes":
            Path("sweep.jsonl").write_bytes(content)
            self.assertIn("sweep.jsonl:1: damaged JSON", self.heddle("sweep", *SUBJECT, status=1).stderr)
            self.assertEqual(Path("sweep.jsonl").read_bytes(), content)

    def test_a_full_disk_or_a_closed_pipe_loses_no_stored_run(self):
        self.heddle("sweep", "-n", "1", *SUBJECT)
        before = {path: path.read_bytes() for path in Path().iterdir()}
        limit = Path("sweep.jsonl").stat().st_size + 100
        for command in ["sweep", "-n", "2", *SUBJECT], ["report", "sweep.jsonl"]:
            done = self.heddle(*command, status=1,
                               preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)))
            self.assertRegex(done.stderr, r"\nheddle: cannot write 'sweep.jsonl'|^heddle: cannot write 'sweep.html'")
            self.assertEqual({path: path.read_bytes() for path in Path().iterdir()}, before)
        reader, writer = os.pipe()
        os.close(reader)
        subprocess.run([HEDDLE, "sweep", "-n", "2", *SUBJECT], stdout=writer, stderr=writer, timeout=200)
        os.close(writer)
        self.assertEqual(len(runs_in()), 2)

    def test_jobs_run_under_gnu_parallel_and_merge(self):
        odd = "log=it's$HOME`x`{};*"
        plan = ["sweep", "-n", "2", "--workers", "1,2", *SUBJECT, odd]
        jobs = self.heddle(*plan[:1], "--jobs", *plan[1:]).stdout.splitlines(keepends=True)
        self.assertEqual(len(jobs), 4)

        def parallel(lines):
            subprocess.run(["parallel", "--will-cite", "-j2"], input="".join(lines), text=True, check=True, cwd="/",
                           env={**os.environ, "PARALLEL_HOME": os.getcwd()}, capture_output=True, timeout=200)

        merge = [*plan[:1], "--merge", "sweep.jobs", *plan[1:]]
        parallel(jobs[:3])
        self.assertIn("1 of 4 runs have no result", self.heddle(*merge, status=1).stderr)
        self.assertEqual(self.heddle(*plan[:1], "--jobs", *plan[1:]).stdout, jobs[3])
        parallel(jobs)
        self.heddle(*merge)
        self.assertEqual(log(), [odd[4:]] * 4)
        self.assertEqual(sorted((run["axes"]["workers"], run["repetition"]) for run in runs_in()),
                         [("1", 1), ("1", 2), ("2", 1), ("2", 2)])

    def test_refuses_before_any_run(self):
        for arguments, message in [
            (["--workers", "1,0"], "--workers 0: expected a whole number"),
            (["--hotspot-with", "-XX:+NoSuchFlag"], "Unrecognized VM option 'NoSuchFlag'"),
            (["--setup", "exit 3"], "the setup command failed: exit status 3"),
            (["--csv", "absent/runs.csv"], "cannot write 'absent/runs.csv'"),
            (["--html", "sweep.jsonl"], "a report would replace 'sweep.jsonl'"),
        ]:
            self.assertIn(message, self.heddle("sweep", *arguments, *SUBJECT, "log=ran", status=1).stderr)
            self.assertEqual(os.listdir(), [])

    def test_the_studies_are_valid(self):
        for name in "nursery", "polls", "slice":
            study = Path(__file__).resolve().parent / f"../../experiments/studies/{name}.toml"
            self.assertIn("--job 1 ", self.heddle("sweep", str(study), "--setup", "true", "--jobs").stdout)


if __name__ == "__main__":
    unittest.main()
