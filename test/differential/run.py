"""Compares dimcheck's findings on generated programs with what their threads really do.

Exits 1 if a finding is false or its witness does not reproduce, or if a faulty program is proved
right. See docs/differential-test.md.
"""

import argparse
import bisect
import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from oracle import Oracle, compile_runtime
from programs import MISTAKES, PRELUDE, Program, generate
from witnesses import USUAL, refute

BATCH = 250
SIZE_LIMIT = "refused-at-some-size"
OWNED = MISTAKES | {"size-limit": [SIZE_LIMIT]}
SIZES = {
    1: [(w, 1, 1) for w in (1, 21, 32, 96, 257, 768, 1001, 4096, 6144, 30001)],
    2: [(w, h, 1) for w, h in itertools.product((3, 8, 32, 70, 129), repeat=2)]
    + [(1001, 4, 1), (4, 1001, 1), (3304, 8, 1), (8, 3304, 1)],
    3: [*itertools.product((2, 16, 33), repeat=3), (4, 4, 900), (900, 4, 4), (4, 900, 4)],
}


@dataclass
class Said:
    """What dimcheck makes of one program."""

    findings: list[tuple[str, str]] = field(default_factory=list)
    """Each as its check and message."""
    undecided: set[str] = field(default_factory=set)
    proved: set[str] = field(default_factory=set)


@dataclass
class Results:
    programs: Counter[str] = field(default_factory=Counter)
    """Faulty programs by mistake, and the others as "correct", "harmless" or "unreached"."""
    reported: Counter[str] = field(default_factory=Counter)
    by_owner: Counter[str] = field(default_factory=Counter)
    findings: int = 0
    errors: int = 0
    called_clean: int = 0
    proved: int = 0
    wrongly_proved: int = 0

    def count(self, mistake: str, checks: set[str]) -> bool:
        """Records a faulty program and the checks that report it. Returns whether none does."""
        self.programs[mistake] += 1
        self.reported[mistake] += bool(checks)
        self.by_owner[mistake] += any(mistake in OWNED[check] for check in checks)
        return not checks

    def fail(self, program: Program, *lines: str) -> None:
        self.errors += 1
        print(f"FAIL {program.name} ({program.mistake or 'correct'})", *lines, sep="\n  ")
        print(program.text)


def analyse(dimcheck: Path, batch: Sequence[Program], path: Path) -> list[Said]:
    texts = ["#include <assert.h>\n" + PRELUDE, *(program.text for program in batch)]
    path.write_text("".join(texts))
    ends = list(itertools.accumulate(text.count("\n") for text in texts))
    checks = "--checks=dimcheck-*,dimcheck-size-limit"
    command = [
        str(dimcheck),
        checks,
        "--format=json",
        "--launches",
        "--no-cache",
        "--time-limit=0",
        str(path),
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    output = json.loads(done.stdout) if done.returncode in (0, 1) else None
    if not output or output["summary"]["files_partial"]:
        sys.exit(f"dimcheck could not analyse {path}:\n{done.stderr}")
    said = [Said() for _ in batch]
    for finding in output["findings"]:
        check = finding["check"].removeprefix("dimcheck-")
        own = said[bisect.bisect_left(ends, finding["line"]) - 1]
        own.findings.append((check, finding["message"]))
    for launch in output["launches"]:
        own = said[bisect.bisect_left(ends, launch["line"]) - 1]
        for verdict in launch["verdicts"]:
            check = verdict["check"].removeprefix("dimcheck-")
            if verdict["verdict"] == "undecided":
                own.undecided.add(check)
            elif verdict.get("proved"):
                own.proved.add(check)
    return said


def goes_wrong(oracle: Oracle, program: Program) -> bool | None:
    """Whether the program is faulty at some ordinary size. None if none reaches its launch."""
    verdict = None
    for sizes in SIZES[program.rank]:
        if launch := oracle.launch(program, dict(zip("whd", sizes, strict=True)) | USUAL):
            if launch.refused or oracle.run_all().faulty:
                return True
            # An overflow confirms a size limit, so ordinary sizes must show none.
            if verdict is None and not program.mistake and oracle.overflows():
                return True
            verdict = False
    return verdict


def is_over_launched(oracle: Oracle, program: Program) -> bool:
    """Whether the upper half of the blocks on some axis is idle, at a size with many of them."""
    launch = oracle.launch(program, {"w": 3072, "h": 3072, "d": 3072} | USUAL)
    grid = launch.grid if launch and not launch.refused else []
    return any(n >= 16 and 2 * oracle.working(axis) <= n for axis, n in enumerate(grid))


def leaves_gap(oracle: Oracle, program: Program) -> bool:
    """Whether some coordinate of the data is taken by no thread, at some ordinary size."""
    for sizes in SIZES[program.rank]:
        launch = oracle.launch(program, dict(zip("whd", sizes, strict=True)) | USUAL)
        if launch and not launch.refused and any(oracle.run_all().gaps):
            return True
    return False


def judge_silence(oracle: Oracle, program: Program, said: Said, out: Results) -> bool:
    """Tests what was said of a faulty program. Returns whether it was called clean."""
    owner = next(check for check, kinds in MISTAKES.items() if program.mistake in kinds)
    silent = all(check == "size-limit" for check, _ in said.findings)
    if (silent and owner in said.proved) or (
        "grid-coverage" in said.proved and leaves_gap(oracle, program)
    ):
        out.wrongly_proved += 1
        print(f"PROVED {program.name} ({program.mistake})\n{program.text}")
    if called_clean := silent and owner not in said.undecided:
        print(f"CLEAN {program.name} ({program.mistake})\n{program.text}")
    return called_clean


def has_size_limit(oracle: Oracle, program: Program) -> bool:
    """Whether the driver refuses the launch when one size is zero or very large."""
    for name, size in itertools.product("whd"[: program.rank], (0, 2**28)):
        launch = oracle.launch(program, {"w": 32, "h": 32, "d": 32} | USUAL | {name: size})
        if launch and launch.refused:
            return True
    return False


def judge(oracle: Oracle, program: Program, said: Said, out: Results) -> bool:
    """Records the outcome. Returns whether a faulty program was missed."""
    # What counts as faulty must not depend on what was found, or recall would flatter.
    wasteful = program.mistake in MISTAKES["over-launch"]
    faulty = goes_wrong(oracle, program)
    if wasteful and faulty is not None:
        faulty = is_over_launched(oracle, program)
    # Nothing says that this function ends the program, so the launch seems to be reached.
    unknowable = faulty is None and "fatalError" in program.text
    confirmed = set()
    for check, message in [] if unknowable else said.findings:
        out.findings += 1
        if not program.mistake and check != "size-limit":
            out.fail(program, f"{check}: {message}", "the program is correct")
        elif reason := refute(oracle, program, message):
            out.fail(program, f"{check}: {message}", reason)
        else:
            confirmed.add(check)

    if faulty is None:
        out.programs["unreached"] += 1
    elif not program.mistake:
        if faulty:
            sys.exit(f"the generator meant this program to be correct:\n{program.text}")
        out.programs["correct"] += 1
        out.proved += "grid-coverage" in said.proved
        if has_size_limit(oracle, program):
            return out.count(SIZE_LIMIT, confirmed)
    elif faulty:
        out.called_clean += judge_silence(oracle, program, said, out)
        return out.count(program.mistake, confirmed - {"size-limit"})
    else:
        out.programs["harmless"] += 1
    return False


def report(results: Results) -> float:
    """Prints the figures, and returns the recall on mutants."""
    print("| check | mistake | faulty | reported | by that check |\n|---|---|--:|--:|--:|")
    for check, kinds in OWNED.items():
        for kind in kinds:
            counts = (c[kind] for c in (results.programs, results.reported, results.by_owner))
            print(f"| `{check}` | {kind} | {' | '.join(map(str, counts))} |")
    kinds = [kind for owned in MISTAKES.values() for kind in owned]
    faulty, reported = (sum(c[k] for k in kinds) for c in (results.programs, results.reported))
    others = ", ".join(f"{results.programs[k]} {k}" for k in ("correct", "harmless", "unreached"))
    print(f"\nprograms: {faulty} faulty, {others}")
    print(f"findings: {results.findings}, of which {results.errors} do not reproduce")
    print(f"correct and proved to be covered: {results.proved}")
    print(f"faulty but called clean: {results.called_clean}")
    print(f"proved but faulty: {results.wrongly_proved}")
    print(f"recall: {reported} of {faulty} ({reported / max(faulty, 1):.1%})")
    return reported / max(faulty, 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimcheck", type=Path, help="the command to test")
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--min-recall", type=float, default=0, help="also fail below this share")
    parser.add_argument("--show-misses", action="store_true", help="print each missed program")
    args = parser.parse_args()

    results = Results()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        runtime = compile_runtime(folder)
        for first in range(0, args.programs, BATCH):
            batch = [
                generate(args.seed, n) for n in range(first, min(first + BATCH, args.programs))
            ]
            findings = analyse(args.dimcheck, batch, folder / "batch.cu")
            with closing(Oracle(batch, runtime, folder / "batch")) as oracle:
                for program, found in zip(batch, findings, strict=True):
                    if judge(oracle, program, found, results) and args.show_misses:
                        print(f"MISS {program.name} ({program.mistake})\n{program.text}")
    recall = report(results)
    return int(results.errors + results.wrongly_proved > 0 or recall < args.min_recall)


if __name__ == "__main__":
    sys.exit(main())
