#!/usr/bin/env python3
"""Times dimcheck on each file of a PyTorch extension, alone. docs/pytorch.md has the results."""

import argparse
import os
import statistics
import tempfile
from pathlib import Path

from speed import run

ROOT = Path(__file__).resolve().parent.parent
GOAL_SECONDS = 1.5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--no-toolkit", action="store_true")
    parser.add_argument("folders", type=Path, nargs="*", default=[ROOT / "examples/pytorch"])
    options = parser.parse_args()
    command = [options.build / "bin/dimcheck", *(["--no-toolkit"] if options.no_toolkit else [])]
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as empty:
            os.environ["XDG_CACHE_HOME"] = empty
            runs = [run([*command, file]) for file in sorted(folder.rglob("*.cu"))]
        if not runs:
            parser.error(f"no .cu file under {folder}")
        seconds = [each.cpu for each in runs]
        print(
            f"{folder.name}: {len(runs)} files, median {statistics.median(seconds):.2f} s, "
            f"{sum(each > GOAL_SECONDS for each in seconds)} over {GOAL_SECONDS} s, "
            f"slowest {max(seconds):.2f} s, at most {max(each.peak_mib for each in runs):.0f} MiB"
        )


if __name__ == "__main__":
    main()
