#!/usr/bin/env python3
"""Plants faults in copies of a project's launches, and counts those that dimcheck reports.

Each missed fault is printed, since only reading it can tell whether it does any harm.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

KINDS = ("comma", "dropped y", "floor", "exchanged extents", "exchanged shapes")
# A larger project is not analysed again for each fault; only the changed file is.
SMALL_PROJECT = 12


@dataclass(frozen=True, order=True)
class Fault:
    kind: str
    file: str
    begin: int
    end: int
    text: str


def arguments(text: str, start: int) -> tuple[list[str], int]:
    """The comma-separated list at `start`, and where it ends."""
    parts, depth = [], 0
    for token in re.compile(r">>>|[][(){},]").finditer(text, start):
        if depth == 0 and token[0] not in "([{":
            parts.append(text[start : token.start()])
            start = token.end()
            if token[0] != ",":
                return parts, token.start()
        elif token[0] not in (",", ">>>"):
            depth += 1 if token[0] in "([{" else -1
    return [], start


def rounded_down(file: str, text: str, begin: int, end: int) -> Iterator[Fault]:
    if spare := re.compile(r"\+\s*\(?[\w.*]+\s*-\s*1\)?\s*(?=\)\s*/)").search(text, begin, end):
        yield Fault("floor", file, spare.start(), spare.end(), "")
    elif call := re.compile(r"(?i)\b\w*(div_?up|ceil_?div)\(").search(text, begin, end):
        operands, close = arguments(text, call.end())
        if len(operands) == 2:
            yield Fault("floor", file, call.start(), close + 1, "(({})/({}))".format(*operands))


def reshaped(file: str, text: str, begin: int) -> Iterator[Fault]:
    """Faults in the arguments of `dim3 name(...)`, which start at `begin`."""
    sizes, end = arguments(text, begin)
    if len(sizes) < 2:
        return
    x, y, *z = (size.strip() for size in sizes)
    yield Fault("comma", file, begin - 1, begin, " = (")
    if y != "1":
        yield Fault("dropped y", file, begin, end, ",".join([sizes[0], "1", *z]))
    if y not in ("1", x):
        yield Fault("exchanged extents", file, begin, end, ",".join([sizes[1], sizes[0], *z]))


def faults_of(file: str, text: str, line: int) -> Iterator[Fault]:
    start = sum(len(before) + 1 for before in text.split("\n")[: line - 1])
    begin = text.find("<<<", start, start + 250) + 3
    shapes, end = arguments(text, begin) if begin >= 3 else ([], 0)
    if len(shapes) < 2:
        return
    yield Fault("exchanged shapes", file, begin, end, ",".join([shapes[1], shapes[0], *shapes[2:]]))
    yield from rounded_down(file, text, begin, begin + len(shapes[0]))
    function = max(text.rfind("\n}", 0, begin), 0)
    for is_grid, name in zip((True, False), shapes, strict=False):
        pattern = rf"\b(dim3|u?int\w*|size_t|unsigned)\s+{re.escape(name.strip())}\s*([(=])"
        for declared in list(re.compile(pattern).finditer(text, function, begin))[-1:]:
            if is_grid:
                yield from rounded_down(file, text, declared.end(), text.find(";", declared.end()))
            if declared.groups() == ("dim3", "("):
                yield from reshaped(file, text, declared.end())


def analyse(dimcheck: Path, project: Path, target: str) -> Any:
    command = [str(dimcheck), "--format=json", "--launches", target]
    return json.loads(subprocess.run(command, cwd=project, capture_output=True).stdout)


def findings_of(report: Any) -> set[tuple[str, int, str]]:
    return {(found["file"], found["line"], found["check"]) for found in report["findings"]}


def plant(dimcheck: Path, project: Path, seed: int, each: int) -> Iterator[tuple[str, bool]]:
    """Changes files of `project`, one at a time. Yields each fault's kind and if it was found."""
    clean = analyse(dimcheck, project, ".")
    known = findings_of(clean)
    faults = {
        fault
        for launch in clean["launches"]
        if launch["file"].endswith(".cu") and launch["grid"] != launch["block"]
        for fault in faults_of(
            launch["file"],
            (project / launch["file"]).read_bytes().decode("latin-1"),
            launch["line"],
        )
    }
    for kind in KINDS:
        candidates = sorted(fault for fault in faults if fault.kind == kind)
        for fault in random.Random(seed).sample(candidates, min(each, len(candidates))):
            path = project / fault.file
            old = path.read_bytes()
            path.write_bytes(old[: fault.begin] + fault.text.encode("latin-1") + old[fault.end :])
            target = "." if len(clean["files"]) <= SMALL_PROJECT else fault.file
            new = findings_of(analyse(dimcheck, project, target)) - known
            path.write_bytes(old)
            found = any(kind != "comma" or "comma" in check for _, _, check in new)
            if not found:
                line = old.count(b"\n", 0, fault.begin) + 1
                print(f"missed {kind}: {fault.file}:{line}: {' '.join(fault.text.split())}")
            yield kind, found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("projects", nargs="+", type=Path, help="folders, which are left unchanged")
    parser.add_argument("--dimcheck", type=Path, default=Path("build/bin/dimcheck"))
    parser.add_argument("--each", type=int, default=6, help="faults of each kind in each project")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    counts: Counter[tuple[str, bool]] = Counter()
    for project in options.projects:
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch, "project")
            shutil.copytree(project, copy, ignore_dangling_symlinks=True)
            counts.update(plant(options.dimcheck.resolve(), copy, options.seed, options.each))
    for kind in KINDS:
        print(f"{kind}: found {counts[kind, True]} of {counts[kind, True] + counts[kind, False]}")


if __name__ == "__main__":
    main()
