"""Times one program with no tool, under dimcheck-run and under compute-sanitizer's memcheck.

The cost of a launch drifts by a third within seconds on a shared machine. So the processes stay
alive and take turns of a few milliseconds on one core, and each turn is divided by the turn with no
tool beside it. A second process with no tool shows how much noise is left.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import ExitStack

CASES = {
    "empty": "empty launch",
    "changing": "the same, 500 grids in turn",
    "guarded": "small kernel, new arguments",
    "stencil": "8192 x 8192 stencil",
    "graph": "empty graph node",
}
BASELINE = "no tool"

Samples = dict[tuple[str, str], list[tuple[float, float]]]


def take_turn(process: subprocess.Popen[str], case: str) -> float:
    assert process.stdin and process.stdout
    print(case, file=process.stdin, flush=True)
    for line in process.stdout:
        if not line.startswith("====="):  # compute-sanitizer's banner
            return float(line)
    raise SystemExit(f"{process.args!r} ended early; run it alone to see why")


def measure(commands: dict[str, list[str]], turns: int, samples: Samples) -> None:
    """Starts each command once, and adds (microseconds, ratio) samples for each tool and case."""
    with tempfile.TemporaryFile("w+") as errors:
        with ExitStack() as stack:
            pipe = subprocess.PIPE
            processes = {
                tool: subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, text=True)
                for tool, command in commands.items()
            }
            for process in processes.values():
                stack.callback(process.communicate)
            for case in CASES:
                for _ in range(turns):
                    times = {tool: take_turn(process, case) for tool, process in processes.items()}
                    for tool, time in times.items():
                        samples[tool, case].append((time, time / times[BASELINE]))
        errors.seek(0)
        # A dimcheck that had stood down would look free.
        if text := errors.read():
            raise SystemExit(text)


def print_table(samples: Samples) -> None:
    print("| median, and ratio to no tool |", " | ".join(CASES.values()), "|")
    print("|---" * (len(CASES) + 1) + "|")
    for tool in dict.fromkeys(tool for tool, _ in samples):
        cells = []
        for case in CASES:
            times, ratios = zip(*samples[tool, case], strict=True)
            cells.append(f"{statistics.median(times):.2f} us, {statistics.median(ratios):.3f}x")
        print(f"| {tool} |", " | ".join(cells), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimcheck_run")
    parser.add_argument("workload")
    arguments = parser.parse_args()
    workload = [arguments.workload]

    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    samples: Samples = defaultdict(list)
    checked = [arguments.dimcheck_run, "--", *workload]
    for _ in range(5):
        measure({BASELINE: workload, "dimcheck": checked, "no tool, again": workload}, 30, samples)
    if shutil.which("compute-sanitizer"):
        memcheck = ["compute-sanitizer", "--tool=memcheck", *workload]
        measure({BASELINE: workload, "memcheck": memcheck}, 5, samples)
    else:
        print("compute-sanitizer is not on PATH, so memcheck is left out", file=sys.stderr)
    print_table(samples)


if __name__ == "__main__":
    main()
