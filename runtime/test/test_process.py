"""The whole library and dimcheck-run, on a fake driver: start-up, options, output and exit."""

import importlib.util
import json
import os
import shutil
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from harness import RUNTIME, ProcessTest, built, install, marked

SOURCE = RUNTIME / "test" / "fake" / "Program.cpp"
LINKED = (built("LINKED"), built("CUBIN"))
UNLINKED = (built("UNLINKED"), built("CUBIN"))
INTERFACE = (built("INTERFACE"), built("CUBIN"))
RUN = built("RUN")

# Or a real driver on this path would take the fake one's place.
os.environ.pop("LD_LIBRARY_PATH", None)


class Linked(ProcessTest):
    def test_a_correct_program_is_silent(self):
        self.assertSilent(self.execute(*LINKED, "good"))

    def test_the_program_runs_on_and_then_fails(self):
        result = self.execute(*LINKED, "flat", "huge", "huge", "good", "flat")
        self.assertFindings(result, "missing-axis: 'plane'", "launch-limits: 'plane'")
        self.assertPointsTo(result, SOURCE, *marked(SOURCE, "flat"), *marked(SOURCE, "huge"))
        self.assertEqual(result.stdout, "error 1\nerror 1\ndestructors ran\n")
        self.assertRegex(
            result.stderr,
            r"SUMMARY: dimcheck: 2 findings \(1 launch-limits, 1 missing-axis\); "
            r"5 launches checked, 0 unchecked\n$",
        )

    def test_exit_status(self):
        self.assertEqual(self.execute(*LINKED, "flat", "fail").returncode, 5)
        self.assertEqual(self.execute(*LINKED, "flat", options="exitcode=42").returncode, 42)
        self.assertEqual(self.execute(*LINKED, "flat", options="exitcode=0").returncode, 0)

    def test_halt_on_error(self):
        result = self.execute(*LINKED, "wide", "huge", options="halt_on_error=1")
        self.assertFindings(result, "unused-axis: 'line'")
        self.assertEqual(result.stdout, "")
        self.assertEqual(result.report["summary"]["findings"], 1)

    def test_unchecked_launches_never_look_clean(self):
        result = self.execute(*LINKED, "good", "unknown")
        self.assertEqual(result.returncode, 0)
        self.assertIn("the axes of 1 launch went unchecked: it is not in its cubin", result.stderr)
        self.assertIn("0 findings; 1 launch checked, 1 unchecked", result.stderr)

    def test_files_go_where_the_program_started(self):
        options = "log_path='my log':json_path=%p.json"
        result = self.execute(*LINKED, "chdir", "wide", options=options)
        (report,) = self.folder.glob("*.json")
        log = self.folder / f"my log.{json.loads(report.read_text())['pid']}"
        self.assertEqual((result.stderr, report.stem), ("", log.suffix[1:]))
        self.assertRegex(log.read_text(), "(?s)unused-axis.*SUMMARY")

    def test_a_log_that_cannot_be_written_loses_nothing(self):
        result = self.execute(*LINKED, "wide", options="log_path=absent/log")
        self.assertIn("cannot write", result.stderr)
        self.assertFindings(result, "unused-axis")

    def test_the_printed_suppression_line_works(self):
        lines = self.execute(*LINKED, "flat").stderr.splitlines()
        (self.folder / "known").write_text(lines[-2])
        result = self.execute(*LINKED, "flat", options="suppressions=known")
        self.assertSilent(result)
        self.assertEqual(result.report["summary"]["suppressed"], 1)

    def test_mistakes_in_the_settings_are_named(self):
        (self.folder / "known").write_text("missing:plane\n")
        result = self.execute(*LINKED, "flat", options="exitcod=0:suppressions=known")
        self.assertIn("DIMCHECK_OPTIONS: unknown option 'exitcod'", result.stderr)
        self.assertIn("known:1: unknown kind 'missing'", result.stderr)
        self.assertFindings(result, "missing-axis")

    def test_help_and_the_kernel_table(self):
        result = self.execute(*LINKED, "good", "good", options="help=1:print_kernels=1")
        self.assertIn("halt_on_error (default: 0)", result.stderr)
        self.assertIn(" 2  grid (16, 1, 1), block (16, 16, 1), 48 shared bytes\n", result.stderr)

    def test_it_does_nothing_when_disabled_or_without_a_driver(self):
        self.assertSilent(self.execute(*LINKED, "flat", options="enabled=0"))
        self.assertSilent(self.execute(*LINKED, "flat", env={"FAKE_NO_DRIVER": "1"}))

    def test_it_says_when_another_tool_has_the_hook(self):
        for variable, reason in [
            ("FAKE_HOOK_TAKEN", "another tool holds the Sanitizer API"),
            ("NV_SANITIZER_INJECTION_PORT_BASE", "standing down for compute-sanitizer"),
            ("CUDA_INJECTION64_PATH", "standing down for libother.so"),
        ]:
            result = self.execute(*LINKED, "flat", env={variable: "libother.so"})
            self.assertEqual(result.returncode, 0)
            self.assertRegex(
                result.stderr, rf"^==\d+==WARNING: dimcheck: nothing is checked: {reason}\n$"
            )

    def test_a_forked_child_does_not_inherit_findings(self):
        result = self.execute(*LINKED, "flat", "fork")
        self.assertFindings(result, "missing-axis")
        self.assertIn("child 0\n", result.stdout)


class Interface(ProcessTest):
    def test_check_now_and_the_callback(self):
        result = self.execute(*INTERFACE, "callback", "flat", "check", "check", "flat", "check")
        self.assertEqual(
            result.stdout.splitlines()[:-1],
            ["called missing-axis", "1 findings", "0 findings", "1 findings"],
        )

    def test_the_callback_is_not_called_at_exit(self):
        self.assertEqual(self.execute(*INTERFACE, "callback", "flat").stdout, "destructors ran\n")

    def test_disabled_launches_are_recorded_but_not_judged(self):
        result = self.execute(*INTERFACE, "record-disabled")
        self.assertSilent(result)
        self.assertEqual(
            result.stdout.splitlines()[:-1],
            [
                "error 1",
                "plane with grid (16, 1, 1), block (16, 16, 1), 48 shared bytes",
                "line with grid (4, 1, 1), block (16, 16, 1), 48 shared bytes",
            ],
        )

    def test_repeats_are_counted_but_still_recorded_and_disabled(self):
        result = self.execute(*INTERFACE, "good", "good", "record", "good", "disabled", "good")
        self.assertIn("plane with grid (16, 1, 1)", result.stdout)
        self.assertEqual(result.report["summary"]["launches_checked"], 5)

    def test_recording_fails_rather_than_see_nothing(self):
        result = self.execute(*INTERFACE, "record", env={"FAKE_NO_DRIVER": "1"})
        self.assertIn("dimcheck cannot see launches: no CUDA driver was found", result.stdout)

    def test_the_environment_overrides_the_programs_defaults(self):
        self.assertEqual(self.execute(*INTERFACE, "flat").returncode, 9)
        self.assertEqual(self.execute(*INTERFACE, "flat", options="exitcode=4").returncode, 4)


class Run(ProcessTest):
    def test_it_checks_a_program_that_is_not_linked(self):
        self.assertSilent(self.execute(*UNLINKED, "flat"))
        self.assertSilent(self.execute(RUN, "--", *UNLINKED, "good"))
        result = self.execute(RUN, "--", *UNLINKED, "flat")
        self.assertFindings(result, "missing-axis")
        self.assertEqual(result.stdout, "destructors ran\n")

    def test_a_finding_counts_even_if_its_process_is_ignored(self):
        script = '"$@"; exit 0'
        result = self.execute(RUN, "--exitcode=7", "sh", "-c", script, "sh", *UNLINKED, "flat")
        self.assertEqual(result.returncode, 7)

    def test_relative_paths_survive_a_change_of_directory(self):
        (self.folder / "it's known").write_text("*:plane")
        script = ["sh", "-c", 'cd /; "$@"', "sh", *UNLINKED, "flat"]
        self.assertSilent(self.execute(RUN, "--suppressions=it's known", *script))

    def test_a_program_linked_with_another_copy_is_checked_once(self):
        library = Path(built("LIBRARY"))
        shutil.copy(library, self.folder)
        result = self.execute(RUN, *LINKED, "flat", env={"LD_PRELOAD": f"./{library.name}"})
        self.assertFindings(result, "missing-axis")
        self.assertNotIn("WARNING", result.stderr)

    @unittest.skipIf(sys.version_info >= (3, 13), "this Python hides its traceback dumper")
    def test_it_gives_the_line_of_a_python_script(self):
        (self.folder / "script.py").write_text(
            "import ctypes, sys\n"
            "driver = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)\n"
            "driver.fakeStart(sys.argv[2].encode())\n"
            "driver.fakeLaunch(b'plane', 16, 16, 1)\n"
        )
        result = self.execute(RUN, sys.executable, "script.py", built("DRIVER"), built("CUBIN"))
        self.assertFindings(result, "missing-axis")
        self.assertIn("script.py:4\n", result.stderr)

    def test_it_says_when_it_saw_no_cuda(self):
        result = self.execute(RUN, "sh", "-c", "exit 3")
        self.assertEqual(result.returncode, 3)
        self.assertIn("nothing was checked", result.stderr)

    def test_usage_errors(self):
        for arguments, status, text in [
            ([], 2, "no program to run"),
            (["--halt-on-eror", "true"], 2, "'--halt-on-eror' is unknown"),
            (["--log-path", "file", "true"], 2, "needs =VALUE"),
            (["--exitcode=x", "true"], 2, "takes a number from 0 to 255"),
            (["--suppressions=absent", "true"], 2, "No such file"),
            (["./absent"], 127, "cannot run './absent'"),
        ]:
            result = self.execute(RUN, *arguments)
            self.assertEqual(result.returncode, status, arguments)
            self.assertIn(text, result.stderr)

    def test_signals_pass_through(self):
        command = [RUN, "sh", "-c", "echo ready; exec sleep 60"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
            run.stdout.readline()
            run.terminate()
            self.assertEqual(run.wait(30), -signal.SIGTERM)


class Pytest(ProcessTest):
    source = RUNTIME / "test" / "fake" / "launches.py"

    def run_tests(self, *arguments, **env):
        shutil.copy(self.source, self.folder / "test_launches.py")
        paths = [] if importlib.util.find_spec("pytest") else [install("pytest", "pytest==8.4.2")]
        return self.pytest(*arguments, paths=paths, env={"LD_PRELOAD": built("DRIVER"), **env})

    def test_fails_exactly_the_tests_that_made_wrong_launches(self):
        result = self.run_tests("--dimcheck")
        expected = {
            "test_right": "PASSED",
            "test_flat": "FAILED",
            "test_right_afterwards": "PASSED",
            "test_flat_again": "FAILED",
            "test_wrong_fixture": "ERROR",
            "test_deliberate": "PASSED",
            "test_failing_anyway": "FAILED",
        }
        self.assertEqual(result.outcomes, expected, result.stdout + result.stderr)
        self.assertEqual(result.returncode, 1)
        self.assertIn("dimcheck: missing-axis: 'plane' indexes by y", result.stdout)
        self.assertRegex(result.stdout, r"(?s)its own failure.*Captured dimcheck.*launch-limits")
        if sys.version_info < (3, 13):
            for line in marked(self.source, "flat"):
                self.assertRegex(result.stdout, rf"test_launches.py:{line}: in \w+\n +launch\(")

    def test_deliberate_findings_leave_the_exit_status_alone(self):
        result = self.run_tests("--dimcheck", "-k", "right or deliberate")
        self.assertEqual(result.returncode, 0, result.stdout)

    def test_a_launch_outside_any_test_fails_the_run(self):
        result = self.run_tests("--dimcheck", "-k", "right", WRONG_AT_IMPORT="1")
        self.assertEqual(set(result.outcomes.values()), {"PASSED"})
        self.assertRegex(result.stdout, "(?s)outside any test.*unused-axis")
        self.assertEqual(result.returncode, 1)

    def test_does_nothing_unless_asked(self):
        result = self.run_tests("-k", "not anyway")
        self.assertEqual((result.returncode, result.report), (0, None), result.stdout)

    def test_says_when_nothing_is_checked(self):
        result = self.run_tests("--dimcheck", "-q", "-k", "flat", FAKE_NO_DRIVER="1")
        self.assertIn("nothing was checked: no CUDA driver was found", result.stdout)

    def test_a_missing_library_is_a_usage_error(self):
        result = self.run_tests("--dimcheck", "--dimcheck-library=/absent.so")
        self.assertEqual(result.returncode, 4)
        self.assertIn("--dimcheck: /absent.so", result.stderr)


class Package(ProcessTest):
    def test_a_moved_installation_serves_a_project(self):
        cmake, prefix = built("CMAKE"), self.folder / "moved here"
        self.succeed(cmake, "--install", built("BUILD"), "--prefix", "installed")
        (self.folder / "installed").rename(prefix)
        source = RUNTIME / "test" / "consumer"
        settings = [f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Debug"]
        self.succeed(cmake, "-S", source, "-B", "build", *settings)
        self.succeed(cmake, "--build", "build")
        self.assertIn("halt_on_error", self.execute("build/app", options="help=1").stderr)
        result = self.execute(prefix / "bin" / "dimcheck-run", *UNLINKED, "flat")
        self.assertFindings(result, "missing-axis")


if __name__ == "__main__":
    unittest.main()
