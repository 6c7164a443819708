"""Times one program with no tool, under dimcheck-run and under compute-sanitizer's memcheck."""

import argparse
import os
import re
import shutil
import statistics
import subprocess

Timings = dict[str, float]


def measure(command: list[str]) -> Timings:
    result = subprocess.run(command, capture_output=True, text=True)
    # A dimcheck that had stood down would look free.
    if result.returncode != 0 or "WARNING" in result.stderr:
        raise SystemExit(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
    rows = re.findall(r"^([^=\n]+): ([\d.]+)$", result.stdout, re.MULTILINE)
    return {name: float(value) for name, value in rows}


def cell(runs: list[Timings], baseline: list[Timings], case: str) -> str:
    times = [run[case] for run in runs]
    median = statistics.median(times)
    ratio = median / statistics.median(run[case] for run in baseline)
    return f"{median:.2f} us ({min(times):.2f}-{max(times):.2f}), {ratio:.2f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimcheck_run")
    parser.add_argument("workload")
    parser.add_argument("--rounds", type=int, default=7)
    arguments = parser.parse_args()

    # Moving between cores changes the cost of a launch by more than dimcheck does.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-1:])
    runs: dict[str, list[Timings]] = {"no tool": [], "dimcheck": []}
    # Taking turns spreads any drift of the machine over both.
    for _ in range(arguments.rounds):
        runs["no tool"].append(measure([arguments.workload]))
        runs["dimcheck"].append(measure([arguments.dimcheck_run, "--", arguments.workload]))
    if shutil.which("compute-sanitizer"):
        runs["memcheck"] = [measure(["compute-sanitizer", "--tool=memcheck", arguments.workload])]
    else:
        print("compute-sanitizer is not on PATH, so memcheck is left out")

    cases = list(runs["no tool"][0])
    print("| median (range) |", " | ".join(cases), "|")
    print("|---" * (len(cases) + 1) + "|")
    for tool, timings in runs.items():
        print(f"| {tool} |", " | ".join(cell(timings, runs["no tool"], c) for c in cases), "|")


if __name__ == "__main__":
    main()
