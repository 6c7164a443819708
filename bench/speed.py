#!/usr/bin/env python3
"""Times dimcheck and its plugin against stock clang-tidy, or an older build. See docs/speed.md."""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, STDOUT

TRIVIAL_CHECK = "misc-unused-alias-decls"
FINDING = re.compile(r"^(.+):(\d+):\d+: (?:warning|error): .* \[(dimcheck-[\w-]+)", re.MULTILINE)
PROGRESS = re.compile(r"dimcheck: \d+ of \d+ files")


@dataclass
class Run:
    """What a command printed and used, with its children."""

    output: str
    cpu: float
    peak_mib: float

    def results(self) -> list[str]:
        """The output, less the lines of progress that a CI log gets."""
        return [line for line in self.output.splitlines() if not PROGRESS.fullmatch(line)]

    def findings(self) -> set[tuple[Path, str, str]]:
        found = FINDING.findall(self.output)
        return {(Path(file).resolve(), line, check) for file, line, check in found}


def run(command: Sequence[str | Path], cache: str = "") -> Run:
    """Without a folder for the cache, dimcheck starts with an empty one and fills it."""
    if not cache:
        with tempfile.TemporaryDirectory() as empty:
            return run(command, empty)
    environment = os.environ | {"XDG_CACHE_HOME": cache}
    with subprocess.Popen(command, stdout=PIPE, stderr=STDOUT, env=environment) as process:
        assert process.stdout
        output = process.stdout.read().decode(errors="replace")
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode < 0:
        sys.exit(f"crashed: {' '.join(map(str, command))}")
    return Run(output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


@dataclass
class Tools:
    """The programs to compare. Both get the flags that dimcheck works out."""

    build: Path
    clang_tidy: str
    scratch: Path

    def dimcheck(self, *arguments: str | Path) -> Run:
        return run([self.build / "bin/dimcheck", *arguments])

    def cuda_files(self, inputs: Sequence[str]) -> list[str]:
        """Writes the database that tidy() uses, and lists its CUDA files."""
        written = self.dimcheck(f"--write-compile-commands={self.scratch}", *inputs)
        database = self.scratch / "compile_commands.json"
        if not database.exists():
            sys.exit(written.output)
        entries = json.loads(database.read_text())
        return sorted({entry["file"] for entry in entries if "-xcuda" in entry["arguments"]})

    def tidy(self, file: str, checks: str) -> Run:
        load = [f"--load={self.build}/lib/libdimcheck-tidy.so"] if "dimcheck" in checks else []
        options = [f"--checks=-*,{checks}", "--header-filter=.*", "--quiet", f"-p={self.scratch}"]
        return run([self.clang_tidy, *load, *options, file])


def project(tools: Tools, inputs: Sequence[str], jobs: int) -> bool:
    """Runs both tools on everything. False if dimcheck loses a finding."""
    files = tools.cuda_files(inputs)
    start = time.perf_counter()
    ours = tools.dimcheck(f"-j{jobs}", "--checks=dimcheck-*", *inputs)
    our_time = time.perf_counter() - start
    start = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:
        stock = list(pool.map(lambda file: tools.tidy(file, "dimcheck-*"), files))
    stock_time = time.perf_counter() - start

    stock_cpu = sum(each.cpu for each in stock)
    expected = {finding for each in stock for finding in each.findings()}
    lost = expected - ours.findings()
    print(ours.output.splitlines()[-1])
    print(f"clang-tidy -j{jobs}: {stock_time:.1f} s, {stock_cpu:.1f} s CPU")
    print(f"dimcheck   -j{jobs}: {our_time:.1f} s, {ours.cpu:.1f} s CPU")
    print(f"speed-up: {stock_time / our_time:.1f}x, {stock_cpu / ours.cpu:.1f}x in CPU")
    print(f"lost {len(lost)} of clang-tidy's {len(expected)} findings")
    for file, line, check in sorted(lost):
        print(f"  {file}:{line}: {check}")
    return not lost


def builds(tools: Tools, old: Path, projects: Sequence[str], jobs: int, repeats: int) -> bool:
    """An older build, this one, and this one again, in turns. False if a rerun's output differs."""
    print("| project | old | this | of old | unchanged rerun | of first |")
    print("|---|---|---|---|---|---|")

    def row(name: str, before: float, cold: float, warm: float) -> None:
        cells = f"{before:.1f} s | {cold:.1f} s | {cold / before:.0%} | {warm:.2f} s"
        print(f"| {name} | {cells} | {warm / cold:.1%} |", flush=True)

    bests, summaries, same = [], [], True
    for path in projects:
        turns = []
        for _ in range(repeats):
            with tempfile.TemporaryDirectory() as cache:
                folders = old, tools.build, tools.build
                turns.append(
                    [run([at / "bin/dimcheck", f"-j{jobs}", path], cache) for at in folders]
                )
        same &= all(cold.results() == warm.results() for _, cold, warm in turns)
        bests.append([min(each.cpu for each in column) for column in zip(*turns, strict=True)])
        row(Path(path).name, *bests[-1])
        for label, each in zip(("old ", "this"), turns[0], strict=False):
            summaries.append(f"{Path(path).name}, {label}: {each.results()[-1]}")
    row("all", *map(sum, zip(*bests, strict=True)))
    print("", *summaries, sep="\n")
    if not same:
        print("a rerun's output differed from the first run's")
    return same


def each_file(tools: Tools, projects: Sequence[Sequence[str]], repeats: int, every: int) -> bool:
    """Each file alone, with its project's flags. False if clang-tidy wins one that it compiles."""
    compiled: list[tuple[float, float, float, str]] = []
    refused: list[tuple[float, float, float, str]] = []
    for inputs in projects:
        for file in tools.cuda_files(inputs)[::every]:
            turns = [
                (tools.dimcheck("-p", tools.scratch, file), tools.tidy(file, "dimcheck-*"))
                for _ in range(repeats)
            ]
            ours, stock = (min(each.cpu for each in column) for column in zip(*turns, strict=True))
            has_errors = "[clang-diagnostic-error]" in turns[0][1].output
            (refused if has_errors else compiled).append((ours / stock, ours, stock, file))
    for label, rows in (("compiles", compiled), ("gives errors for", refused)):
        rows.sort(reverse=True)
        if rows:
            slower = sum(row[0] > 1 for row in rows)
            median = rows[len(rows) // 2][0]
            print(f"clang-tidy {label} {len(rows)} files: median {median:.0%}, {slower} slower")
        for ratio, ours, stock, file in rows[:10]:
            print(f"  {ratio:.0%}: {ours:.2f} s against {stock:.2f} s CPU: {file}")
    return all(row[0] <= 1 for row in compiled)


def overhead(tools: Tools, inputs: Sequence[str], repeats: int, every: int) -> None:
    """Takes turns and keeps each file's best time, so that a busy machine slows both alike."""
    files = tools.cuda_files(inputs)[::every]
    plain = loaded = 0.0
    for file in files:
        turns = [
            [tools.tidy(file, TRIVIAL_CHECK + more).cpu for more in ("", ",dimcheck-*")]
            for _ in range(repeats)
        ]
        plain += min(turn[0] for turn in turns)
        loaded += min(turn[1] for turn in turns)
    print(f"{len(files)} files: {plain:.2f} s CPU with {TRIVIAL_CHECK} alone")
    print(f"with the plugin too: {loaded:.2f} s CPU ({loaded / plain - 1:+.1%})")


def size_limit(tools: Tools, inputs: Sequence[str], repeats: int) -> bool:
    """False if turning on dimcheck-size-limit more than doubles the time."""
    choices = "--checks=dimcheck-*", "--checks=dimcheck-*,dimcheck-size-limit"
    turns = [[tools.dimcheck(checks, *inputs).cpu for checks in choices] for _ in range(repeats)]
    plain, full = min(turn[0] for turn in turns), min(turn[1] for turn in turns)
    print(f"default: {plain:.1f} s CPU; with size-limit: {full:.1f} s CPU ({full / plain:.2f}x)")
    return full <= 2 * plain


def many_launches(count: int, per_function: int) -> str:
    """Launches that all differ, so that no result can be reused."""
    lines = [
        "__global__ void fill(float *a, int w, int h) {",
        "  int x = blockIdx.x * blockDim.x + threadIdx.x;",
        "  int y = blockIdx.y * blockDim.y + threadIdx.y;",
        "  if (x < w && y < h) a[y * w + x] = 0;",
        "}",
    ]
    for first in range(0, count, per_function):
        lines.append(f"void run{first}(float *a, int w, int h) {{")
        lines += [
            f"  fill<<<dim3((w + {n} + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(a, w + {n}, h);"
            for n in range(first, first + per_function)
        ]
        lines.append("}")
    return "\n".join(lines) + "\n"


def scaling(tools: Tools, repeats: int) -> None:
    source = tools.scratch / "launches.cu"
    for layout, together in (("a function each", False), ("all in one function", True)):
        best = []
        for count in (1000, 10000):
            source.write_text(many_launches(count, count if together else 1))
            best.append(min((tools.dimcheck(source) for _ in range(repeats)), key=lambda r: r.cpu))
            print(best[-1].output.splitlines()[-1])
        few, many = best
        print(
            f"{layout}: {few.cpu:.2f} -> {many.cpu:.2f} s CPU ({many.cpu / few.cpu:.1f}x), "
            f"{few.peak_mib:.0f} -> {many.peak_mib:.0f} MiB ({many.peak_mib / few.peak_mib:.1f}x)"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "measure",
        choices=["builds", "project", "files", "overhead", "size-limit", "scaling"],
        help="this build against --old and against its own rerun, with a project for each path; "
        "dimcheck against clang-tidy with the plugin; the same for each file alone; "
        "what the plugin adds to clang-tidy; what dimcheck-size-limit adds to dimcheck; "
        "1,000 against 10,000 launches",
    )
    parser.add_argument("paths", nargs="*", help="files and folders")
    parser.add_argument("-p", dest="database", help="a build folder with a compile database")
    parser.add_argument("-j", dest="jobs", type=int, default=os.cpu_count())
    parser.add_argument("--build", type=Path, default=Path(__file__).parent.parent / "build")
    parser.add_argument("--old", type=Path, help="for builds: the build folder of another commit")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--repeats", type=int, default=3, help="the best counts; not for project")
    parser.add_argument("--every", type=int, default=1, help="for files and overhead: every Nth")
    args = parser.parse_intermixed_args()
    if args.measure == "builds" and not (args.old and args.paths):
        parser.error("builds needs --old and some projects")
    inputs = args.paths + (["-p", args.database] if args.database else [])
    with tempfile.TemporaryDirectory() as scratch:
        tools = Tools(args.build.resolve(), args.clang_tidy, Path(scratch))
        if args.measure == "builds":
            return (
                0 if builds(tools, args.old.resolve(), args.paths, args.jobs, args.repeats) else 1
            )
        if args.measure == "files":
            projects = [inputs] if args.database else [[path] for path in args.paths]
            return 0 if each_file(tools, projects, args.repeats, args.every) else 1
        if args.measure == "project":
            return 0 if project(tools, inputs, args.jobs) else 1
        if args.measure == "size-limit":
            return 0 if size_limit(tools, inputs, args.repeats) else 1
        if args.measure == "overhead":
            overhead(tools, inputs, args.repeats, args.every)
        else:
            scaling(tools, args.repeats)
    return 0


if __name__ == "__main__":
    sys.exit(main())
