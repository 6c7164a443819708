"""What the coverage probe adds to a kernel's first launch, and to a program of five seconds."""

import argparse
import shutil
import statistics
import subprocess
import time

BASELINE = "no tool"
FIRST_RUNS = 5
SECONDS = 5
TRIAL_STEPS = 200


def run(*command: str) -> tuple[dict[str, float], float]:
    """The milliseconds that the workload prints, and the seconds that the process took."""
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    seconds = time.perf_counter() - start
    # A dimcheck that had stood down, or skipped a kernel, would look free.
    if "dimcheck-run" in command[0] and " 0 skipped" not in result.stderr:
        raise SystemExit(result.stderr)
    lines = [line.split(": ") for line in result.stdout.splitlines() if not line.startswith("=")]
    return {name: float(value) for name, value in lines}, seconds


def print_first_launches(commands: dict[str, list[str]]) -> None:
    samples = {
        tool: [run(*command, "first")[0] for _ in range(FIRST_RUNS)]
        for tool, command in commands.items()
    }
    print("| median ms for a launch and its wait |", " | ".join(commands), "|")
    print("|---" * (len(commands) + 1) + "|")
    for case in samples[BASELINE][0]:
        medians = (statistics.median(run[case] for run in runs) for runs in samples.values())
        print(f"| {case} |", " | ".join(f"{median:.2f}" for median in medians), "|")


def print_whole_program(commands: dict[str, list[str]]) -> None:
    def trial(tool: str) -> float:
        return run(*commands[tool], "steps", str(TRIAL_STEPS))[0]["steps"]

    plain_trial = trial(BASELINE)
    steps = str(round(SECONDS * 1000 * TRIAL_STEPS / plain_trial))
    plain, checked = (run(*commands[tool], "steps", steps)[1] for tool in (BASELINE, "dimcheck"))
    print(
        f"\nA whole program: {plain:.2f} s; with dimcheck {checked:.2f} s, {checked / plain:.3f}x"
    )
    if "memcheck" in commands:
        print(f"memcheck, over {TRIAL_STEPS} of its steps: {trial('memcheck') / plain_trial:.1f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimcheck_run")
    parser.add_argument("workload")
    arguments = parser.parse_args()
    checked = [arguments.dimcheck_run, "--exitcode=0", "--print-summary", arguments.workload]
    commands = {BASELINE: [arguments.workload], "dimcheck": checked}
    if shutil.which("compute-sanitizer"):
        commands["memcheck"] = ["compute-sanitizer", "--tool=memcheck", arguments.workload]
    print_first_launches(commands)
    print_whole_program(commands)


if __name__ == "__main__":
    main()
