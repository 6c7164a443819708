"""The launch checker against the real driver. Exits with SKIPPED where there is no GPU."""

import re
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from harness import RUNTIME, SKIPPED, ProcessTest, built, marked, needs_module

SOURCES = RUNTIME / "test" / "gpu"
SCENARIOS = SOURCES / "scenarios.cu"
LAPLACE = RUNTIME.parent / "examples" / "laplace.cu"
NO_Y = "indexes by y, but with this block it was never launched with a y extent"
TOO_MANY = "was refused: the block has 4096 threads, over the limit of 1024"

probe = subprocess.run([built("OPTIMIZED")], capture_output=True, text=True)
ARCHITECTURE = int(probe.stdout) if probe.returncode == 0 else None


def needs_tool(name):
    return unittest.skipUnless(shutil.which(name), f"{name} is not on PATH")


class Optimized(ProcessTest):
    """-O3, with the static cudart."""

    program = built("OPTIMIZED")

    def scenario(self, *arguments, **keywords):
        return self.execute(self.program, *arguments, **keywords)

    def test_correct_launches_are_silent(self):
        result = self.scenario("correct")
        self.assertSilent(result)
        self.assertEqual(result.report["summary"]["launches_checked"], 14)

    def test_missing_axes(self):
        result = self.scenario("missing")
        self.assertFindings(
            result,
            f"missing-axis: 'plane' {NO_Y}",
            f"missing-axis: 'throughCallee' {NO_Y}",
            f"missing-axis: 'oneTile' {NO_Y}",
            "missing-axis: 'volume' indexes by z,",
        )
        self.assertPointsTo(result, SCENARIOS, *marked(SCENARIOS, "missing"))

    def test_unused_axes_with_and_without_shared_memory(self):
        result = self.scenario("unused")
        self.assertFindings(
            result,
            "unused-axis: 'line' never reads threadIdx.y, but is launched with block.y = 16",
            "unused-axis: 'reverse' never reads threadIdx.y, but is launched with block.y = 2",
            "unused-axis: 'reverse' never reads blockIdx.x, but is launched with grid.x = 4",
        )
        self.assertPointsTo(result, SCENARIOS, *marked(SCENARIOS, "unused"))

    def test_each_limit_is_named(self):
        result = self.scenario("limits")
        refused = "launch-limits: '{}' was refused: {}".format
        self.assertFindings(
            result,
            f"launch-limits: 'plane' {TOO_MANY}",
            refused("line", "grid.x is 0, and must be at least 1"),
            refused("volume", "block.z is 128, over the limit of 64"),
            refused("plane", "grid.y is 70000, over the limit of 65535"),
            refused("bounded", "the block has 256 threads, over this kernel's own limit of 128"),
            refused("reverse", "dynamic shared memory is 102400 bytes, over the limit of 48128"),
            refused("plane", "the cooperative grid has 1000000 blocks, over the "),
        )
        lines = marked(SCENARIOS, "threads") + marked(SCENARIOS, "empty")
        self.assertPointsTo(result, SCENARIOS, *lines)

    def test_errors_reach_the_program_unchanged(self):
        unchecked = self.scenario("limits", options="enabled=0")
        self.assertSilent(unchecked)
        self.assertNotIn("cudaSuccess", unchecked.stdout)
        self.assertEqual(self.scenario("limits").stdout, unchecked.stdout)

    @unittest.skipIf((ARCHITECTURE or 0) < 90, "clusters need sm_90")
    def test_clusters(self):
        self.assertFindings(
            self.scenario("clusters"),
            "launch-limits: 'line' was refused: grid.x is 7, not a multiple of the cluster's 2",
            "launch-limits: 'line' was refused: the cluster has 32 blocks, over the limit of 8",
            "launch-limits: 'inPairs' was refused: grid.x is 3, not a multiple of the cluster's 2",
        )

    def test_every_launch_call_is_seen(self):
        for name, headline in [
            ("every-way-flat", f"missing-axis: 'plane' {NO_Y}"),
            ("every-way-refused", "launch-limits: 'plane' was refused: the block has 4"),
        ]:
            with self.subTest(name):
                result = self.scenario(name)
                self.assertFindings(result, *[headline] * 7)
                self.assertPointsTo(result, SCENARIOS, *marked(SCENARIOS, "way"))
                self.assertEqual({f["shared_bytes"] for f in result.report["findings"]}, {64})

    def test_graphs(self):
        for name, headline, line, launches in [
            ("captured-flat", f"missing-axis: 'plane' {NO_Y}", "replay", 3),
            ("node-flat", f"missing-axis: 'plane' {NO_Y}", "replay", 3),
            ("captured-refused", f"launch-limits: 'plane' {TOO_MANY}", "capture", 1),
            ("node-refused", f"launch-limits: 'plane' {TOO_MANY}", "node", 1),
        ]:
            with self.subTest(name):
                result = self.scenario(name)
                self.assertFindings(result, headline)
                self.assertPointsTo(result, SCENARIOS, *marked(SCENARIOS, line))
                self.assertEqual(result.report["summary"]["launches_checked"], launches)

    def test_interface(self):
        self.assertEqual(
            self.scenario("interface").stdout.splitlines(),
            [
                "plane(float*, int) with grid (16, 1, 1), block (16, 1, 1), 32 shared bytes",
                "line(float*) with grid (2, 1, 1), block (64, 1, 1)",
                *["plane(float*, int) with grid (16, 16, 1), block (16, 16, 1) in a graph"] * 3,
                *["plane(float*, int) with grid (8, 8, 1), block (16, 16, 1) in a graph"] * 3,
                "checkNow 0",
                "callback missing-axis",
                "checkNow 1",
                "checkNow 1",
            ],
        )

    def test_halt_on_error_stops_inside_the_launch(self):
        result = self.scenario("unused", options="halt_on_error=1")
        self.assertFindings(result, "unused-axis: 'line'")

    def test_kernels_keep_their_history_across_a_device_reset(self):
        result = self.scenario("reset")
        self.assertFindings(result, "missing-axis: 'plane'")
        self.assertEqual([kernel["launches"] for kernel in result.report["kernels"]], [2, 1])

    def test_modules_that_are_loaded_eagerly_or_compiled_from_ptx(self):
        for env in ({"CUDA_MODULE_LOADING": "EAGER"}, {"CUDA_FORCE_PTX_JIT": "1"}):
            with self.subTest(env):
                self.assertFindings(self.scenario("node-flat", env=env), "missing-axis: 'plane'")

    def test_a_child_forked_before_cuda_starts_is_checked(self):
        self.assertFindings(self.scenario("node-flat", "in a child"), "missing-axis: 'plane'")

    def test_linked_and_run_under_dimcheck_run(self):
        result = self.execute(built("RUN"), "--", self.program, "node-flat")
        self.assertFindings(result, "missing-axis: 'plane'")
        self.assertNotIn("WARNING", result.stderr)

    def test_no_visible_gpu(self):
        hidden = {"CUDA_VISIBLE_DEVICES": ""}
        checked = self.scenario("missing", env=hidden)
        unchecked = self.scenario("missing", env=hidden, options="enabled=0")
        self.assertEqual((checked.returncode, checked.stderr), (3, unchecked.stderr))


class Debug(Optimized):
    """-G, with the shared cudart and per-thread default streams."""

    program = built("DEBUG")


class Load(ProcessTest):
    def test_a_million_launches_from_eight_threads(self):
        result = self.execute(built("OPTIMIZED"), "million")
        self.assertSilent(result)
        self.assertEqual(result.report["summary"]["launches_checked"], 1_000_000)
        early, late = map(int, result.stdout.split())
        print(f"resident: {early} kB after 100,000 launches, {late} kB after 1,000,000")
        self.assertLess(late - early, 2048)


class Compiled(ProcessTest):
    def nvcc(self, source, *flags):
        libraries = [built("CUDA_LIBRARIES"), Path(built("LIBRARY")).parent]
        search = [f"-L{d}" for d in libraries] + [f"-Xlinker=-rpath,{d}" for d in libraries]
        program = self.folder / "program"
        self.succeed(built("NVCC"), "-arch=native", source, "-o", program, *search, *flags)
        return program


class Laplace(Compiled):
    link = ("-Xlinker=--no-as-needed,-ldimcheck-rt",)

    def check(self, *flags, launcher=()):
        source = LAPLACE.read_text()
        result = self.execute(*launcher, self.nvcc(LAPLACE, "-g", *flags))
        self.assertFindings(result, f"missing-axis: 'laplace' {NO_Y}")
        self.assertPointsTo(result, LAPLACE, source[: source.index("<<<")].count("\n") + 1)
        self.assertEqual(result.stdout, "updated 256 of 65536 points\n")

        repaired = self.folder / "repaired.cu"
        repaired.write_text(re.sub(r"(dim3 \w+) = \(", r"\1(", source))
        result = self.execute(*launcher, self.nvcc(repaired, "-g", *flags))
        self.assertSilent(result)
        self.assertEqual(result.stdout, "updated 65536 of 65536 points\n")

    def test_debug(self):
        self.check("-G", *self.link)

    def test_optimized(self):
        self.check("-O3", *self.link)

    def test_separately_compiled_and_not_linked(self):
        self.check("-rdc=true", launcher=[built("RUN"), "--"])


class Libraries(Compiled):
    def test_thrust_cub_and_cublas_are_silent(self):
        program = self.nvcc(SOURCES / "libraries.cu", "-lcublas")
        result = self.execute(built("RUN"), "--", program)
        self.assertSilent(result)
        self.assertGreater(result.report["summary"]["launches_vendor"], 20)
        self.assertEqual(result.report["summary"]["launches_checked"], 0)


class Python(ProcessTest):
    def python(self, script, *arguments):
        return self.execute(built("RUN"), "--", sys.executable, SOURCES / script, *arguments)

    @needs_module("cupy")
    def test_cupy_raw_kernel(self):
        result = self.python("cupy_kernel.py")
        self.assertFindings(result, f"missing-axis: 'fill' {NO_Y}")
        self.assertEqual(result.stdout, "256\n")
        if sys.version_info < (3, 13):
            (line,) = marked(SOURCES / "cupy_kernel.py", "cupy")
            self.assertIn(f"cupy_kernel.py:{line}\n", result.stderr)
        self.assertSilent(self.python("cupy_kernel.py", "repaired"))

    @needs_module("torch")
    def test_pytorch_is_silent(self):
        for work in ("training", "reductions"):
            with self.subTest(work):
                result = self.python("torch_training.py", work)
                self.assertSilent(result)
                self.assertGreater(result.report["summary"]["launches_vendor"], 10)


class OtherTools(ProcessTest):
    def under(self, tool, *command):
        result = self.execute(*command, built("DEBUG"), "missing", timeout=60)
        output = result.stdout + result.stderr
        lines = re.findall(r"==\d+==\w+: dimcheck: (.*)", output)
        self.assertEqual(lines, [f"nothing is checked: standing down for {tool}"], output)
        self.assertEqual(result.returncode, 0, output)
        return output

    @needs_tool("compute-sanitizer")
    def test_compute_sanitizer(self):
        output = self.under("compute-sanitizer", "compute-sanitizer")
        self.assertIn("ERROR SUMMARY: 0 errors", output)

    @needs_tool("cuda-gdb")
    def test_cuda_gdb_stops_in_a_kernel(self):
        script = ["-ex", "set cuda break_on_launch application", "-ex", "run"]
        output = self.under("cuda-gdb", "cuda-gdb", "-batch", *script, "--args")
        self.assertIn("Switching focus to CUDA kernel", output)

    @needs_tool("ncu")
    def test_nsight_compute_measures_a_kernel(self):
        metric = ["--clock-control=none", "--metrics=gpu__time_duration.sum", "--launch-count=1"]
        self.assertIn("gpu__time_duration.sum", self.under("Nsight Compute", "ncu", *metric))

    @needs_tool("nsys")
    def test_nsight_systems(self):
        self.under("Nsight Systems", "nsys", "profile", "--trace=cuda", "--sample=none")


if __name__ == "__main__":
    if ARCHITECTURE is None:
        print("skipped: no GPU;", probe.stderr)
        sys.exit(SKIPPED)
    unittest.main(verbosity=2)
