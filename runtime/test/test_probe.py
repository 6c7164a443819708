"""The coverage probe on a GPU. Exits with SKIPPED where there is none that it knows."""

import re
import shutil
import subprocess
import sys
import unittest

from harness import RUNTIME, SKIPPED, ProcessTest, built, marked, needs_module

SOURCES = RUNTIME / "test" / "probe"
GRIDS = SOURCES / "Grids.cu"

device = subprocess.run([built("SCENARIOS")], capture_output=True, text=True)
ARCHITECTURE = int(device.stdout) if device.returncode == 0 else None


def short(kernel, admitted="391 blocks in x", launched="390"):
    return f"grid-coverage: '{kernel}' has work for {admitted}, but was launched with {launched}"


def probes(result):
    """For each kernel's name, its outcome and the reason."""
    rows = result.report["probes"]
    return {
        re.search(r"(\w+)[<(]", row["kernel"])[1]: f"{row['outcome']}: {row['reason']}"
        for row in rows
    }


class Scenarios(ProcessTest):
    def scenario(self, name, **keywords):
        return self.execute(self.program, name, timeout=30, **keywords)

    def assertHarmless(self, name, **outcomes):
        """The scenario prints what it does unprobed. Each kernel's outcome matches its pattern."""
        with self.subTest(name):
            result = self.scenario(name)
            self.assertSilent(result)
            self.assertEqual(result.stdout, self.scenario(name, options="enabled=0").stdout)
            for kernel, pattern in outcomes.items():
                self.assertRegex(probes(result)[kernel], pattern, kernel)
            if not outcomes:
                self.assertEqual(result.report["summary"]["kernels_skipped"], 0, probes(result))
                self.assertGreater(result.report["summary"]["kernels_probed"], 0)


class Optimized(Scenarios):
    """-O3."""

    program = built("OPTIMIZED")
    isOptimized = True

    def test_a_grid_that_rounds_down(self):
        result = self.scenario("roundedDown")
        self.assertFindings(result, short("line"))
        self.assertPointsTo(result, GRIDS, *marked(GRIDS, "rounded"))
        self.assertIn(
            "unwritten element is at offset 399360 in an allocation of 400000", result.stderr
        )
        self.assertIn("1 kernel probed (0 with no guard, 0 undecided), 0 skipped", result.stderr)
        unprobed = self.scenario("roundedDown", options="probe_coverage=0")
        self.assertSilent(unprobed)
        self.assertEqual(result.stdout, unprobed.stdout)

    def test_suppression(self):
        (self.folder / "rules").write_text("grid-coverage:^line$\n")
        result = self.scenario("roundedDown", options="suppressions=rules")
        self.assertSilent(result)
        self.assertEqual(result.report["summary"]["suppressed"], 1)

    def test_exchanged_missing_and_capped_extents(self):
        self.assertFindings(
            self.scenario("shapes"),
            short("plane", "16 blocks in x", "4"),
            short("plane", "16 blocks in y", "1"),
            short("plane", "16 blocks in x and 12 in y", "15 and 11"),
            short("volume", "32 blocks in z", "1"),
            short("interior", "4 blocks in x", "3"),
            short("line", "78125 blocks in x", "65535"),
        )

    def test_other_short_grids(self):
        for name, *findings in [
            (
                "reductions",
                short("total"),
                short("partialSums"),
                short("histogram"),
                short("compact"),
            ),
            ("boundsInMemory", short("counted"), short("inVariables")),
            ("kindsOfMemory", *(short("line", launched=n) for n in (388, 389, 390))),
            ("betweenFullPasses", short("line")),
            ("calls", short("throughCalls")),
            ("constantTable", short("filter")),
            ("partialWarp", short("smooth")),
            ("longGrid", short("iterate", "65537 blocks in x", 65536)),
            ("largerCount", short("line")),
            ("lateInTheRun", short("line")),
            (
                "longBlocks",
                short("product", "13 blocks in x", "12"),
                short("iterate"),
                short("throughLargeFrame"),
            ),
        ]:
            with self.subTest(name):
                self.assertFindings(self.scenario(name), *findings)

    def test_threads_that_run_for_long(self):
        self.assertHarmless("correctLongThreads")
        if self.isOptimized:
            kernels = ("attract", "accumulate", "farthest")
            expected = (short(kernel, "4 blocks in x", 3) for kernel in kernels)
            self.assertFindings(self.scenario("longThreads"), *expected)
            self.assertFindings(self.scenario("longNeighbour"), short("line", "4 blocks in x", 3))

    def test_a_load_ahead_of_the_guard(self):
        self.assertHarmless("correctLoadBeforeGuard")
        if self.isOptimized:
            self.assertFindings(self.scenario("loadBeforeGuard"), short("throughTile"))

    def test_every_launch_call(self):
        result = self.scenario("everyCall")
        self.assertFindings(result, *(short("line", launched=n) for n in range(11, 15)))
        self.assertPointsTo(result, GRIDS, *marked(GRIDS, "call"))

    def test_graphs(self):
        result = self.scenario("graphs")
        self.assertFindings(result, short("line"), short("line", launched=7))
        self.assertPointsTo(result, GRIDS, *marked(GRIDS, "graph"))
        self.assertHarmless("correctGraphs", line="covered", counted="undecided: .* graph")

    def test_each_check_now_has_its_own_findings(self):
        counts = self.scenario("interface").stdout.splitlines()[:4]
        self.assertEqual(counts, [f"{n} findings" for n in (1, 0, 1, 0)])

    def test_a_refused_launch_is_not_short(self):
        self.assertFindings(self.scenario("refusedAndShort"), "launch-limits", "launch-limits")

    def test_the_probe_settles_missing_axes(self):
        self.assertHarmless("oneRow", plane="covered")
        result = self.scenario("flat")
        self.assertFindings(result, "missing-axis: 'plane'")
        self.assertIn("It has work for 256 blocks in y", result.stderr)

    def test_correct_grids(self):
        covered = ["line", "plane", "total", "strided", "stridedByArgument", "stridedTotal"]
        covered += ["stridedPartialSums", "bothHalves", "linearised"]
        self.assertHarmless("wholeGrids", **dict.fromkeys(covered, "covered"))
        self.assertHarmless("noGuards", unguarded="no-guard", whereSet="no-guard", wraps="no-guard")
        self.assertHarmless("persistent")
        self.assertHarmless("chunks", chunk="covered", tileAt="covered")
        self.assertHarmless("boundaries", line="covered")

    def test_hazards_that_are_contained(self):
        names = """writes wildAccesses localIndex constantIndex unmappedMemory freedMemory asyncCopy
            graphMemory trap assertion print functionPointer endlessLoop endedLanes waitForBlock
            pendingError reset"""
        for name in names.split():
            self.assertHarmless(name)
        self.assertHarmless("deviceMalloc", allocates="undecided: it reaches a call")

    def test_warps_that_would_wait_for_ever(self):
        for name in ("AtShuffle", "AtWarpBarrier", "AtBlockBarrier", "ByRounds"):
            self.assertHarmless(f"split{name}")

    def test_hazards_that_are_skipped(self):
        self.assertHarmless("twoBarriers", picksBarrier="skipped: it uses a barrier")
        self.assertHarmless("surface", paints="skipped: it uses a texture or a surface")
        self.assertHarmless("recursion", recurses="skipped: it may be recursive")
        self.assertHarmless("namedBarrier", meetsAtNamedBarrier="skipped: it uses a barrier")
        self.assertHarmless("cooperative", meetsWholeGrid="undecided|skipped")
        self.assertHarmless("matrices", multipliesTiles="skipped|undecided|no-guard")
        self.assertHarmless("bulkCopy", copiesInBulk="skipped")

    @unittest.skipIf((ARCHITECTURE or 0) < 90, "clusters need sm_90")
    def test_clusters(self):
        self.assertHarmless("clusters", sharesInCluster="skipped", line="skipped: .* clusters")

    def test_no_deadlock(self):
        self.assertHarmless("persistentOnAnotherStream", line="skipped: another stream was busy")
        self.assertHarmless("hostFlag", line="skipped: its stream was busy")
        self.assertHarmless("hostFunction", line="skipped: its stream was busy")
        self.assertHarmless("capture", traps="skipped: a stream was being captured", line="covered")
        self.assertHarmless("manyThreads", line="covered|skipped")


class Debug(Optimized):
    """-G, with per-thread default streams."""

    program = built("DEBUG")
    isOptimized = False


class Separate(Scenarios):
    program = built("SEPARATE")

    def test_child_launches(self):
        self.assertHarmless("childLaunch", launchesChild="skipped: .* from the device")


class Python(ProcessTest):
    @needs_module("pytest")
    @needs_module("torch")
    @needs_module("triton")
    @needs_module("cupy")
    def test_pytest_fails_the_short_launches(self):
        source = shutil.copy(SOURCES / "python_kernels.py", self.folder / "test_kernels.py")
        result = self.pytest("--dimcheck", paths=[SOURCES])
        expected = {
            f"test_{kind}[{grid}]": outcome
            for kind in ("extension", "triton", "cupy")
            for grid, outcome in (("whole", "PASSED"), ("short", "FAILED"))
        }
        self.assertEqual(result.outcomes, expected, result.stdout + result.stderr)
        self.assertIn(short("double"), result.stdout)
        self.assertIn(short("fill"), result.stdout)
        if sys.version_info < (3, 13):
            for line in marked(source, "launch"):
                self.assertIn(f"\ntest_kernels.py:{line}: in test_", result.stdout)

    @needs_module("torch")
    def test_probing_pytorchs_own_kernels_changes_nothing(self):
        command = [sys.executable, SOURCES / "torch_work.py"]
        result = self.execute(built("RUN"), "--check-vendor-kernels", "--exitcode=0", *command)
        print(result.report["summary"])
        self.assertEqual((result.returncode, result.stdout), (0, self.succeed(*command).stdout))
        self.assertNotIn("ERROR: dimcheck: grid-coverage", result.stderr)
        self.assertGreater(result.report["summary"]["kernels_probed"], 100)


if __name__ == "__main__":
    if ARCHITECTURE is None or ARCHITECTURE > 90:
        print("skipped: no GPU from sm_70 to sm_90;", device.stderr)
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)
