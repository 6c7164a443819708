"""Compares dimcheck's findings with what happens in blocks whose threads work together.

Exits 1 if a finding is false or its witness does not reproduce, or if a faulty program is called
clean. See docs/differential-test.md.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from block_programs import MISTAKES, generate
from oracle import COMPILE, HERE
from programs import Program
from run import Said, analyse
from witnesses import THREAD, triple

WIDTHS = (1, 20, 65, 96, 256, 300, 768, 1000)
REWRITES = [
    (r"// (sums|expires) ?(.*)", r"\1(\2);"),
    (r"__shared__ float slot.*", "Shared slot;"),
    (r"const float \*", "Input "),
    (r"\bfloat\b", "Value"),
    (r"(\S+)<<<(.*)>>>", r"Launch{\1, \2}"),
]


@dataclass
class Block:
    """What one block does."""

    index: int
    wrong: bool
    mismatched: bool
    shape: list[int]
    barriers: list[int]
    """How many each thread waits at."""
    unset: list[int]
    """The slots that are read while they hold nothing."""
    unread: list[int]
    """The slots whose last value nothing reads."""
    contested: list[int]
    """The slots that two threads write with no barrier between them."""
    absent_lanes: list[int]

    @property
    def faulty(self) -> bool:
        return bool(self.wrong or self.mismatched)

    def waits(self, thread: str) -> int:
        x, y, _ = triple(thread, 0)
        return self.barriers[y * self.shape[0] + x]

    def diverges(self, first: str, block: str, second: str, same: str) -> bool:
        return int(block) == int(same) == self.index and self.waits(first) > self.waits(second)


CLAIMS: dict[str, Callable[..., bool]] = {
    rf"{THREAD} reaches it, but {THREAD} does not": Block.diverges,
    r"goes on without waiting": lambda b: b.mismatched,
    r"(?:leaves|it reads) element (\d+) of 'slot'": lambda b, slot: int(slot) in b.unset,
    r"(?:never adds|nothing reads) element (\d+) of 'slot'": lambda b, slot: int(slot) in b.unread,
    r"the block is (\(.*?\))": lambda b, shape: triple(shape, 1) == b.shape,
    r"reads lane (\d+)": lambda b, lane: int(lane) in b.absent_lanes,
    r"store different values to one element": lambda b: bool(b.contested),
    r"a loop advances by (\d+)": lambda b, step: b.wrong and int(step) != len(b.barriers),
}


class Oracle:
    """A process that runs the programs."""

    def __init__(self, programs: Sequence[Program], stem: Path) -> None:
        text = "".join(program.text for program in programs)
        for pattern, replacement in REWRITES:
            text = re.sub(pattern, replacement, text)
        table = ", ".join(f"{program.name}::run" for program in programs)
        source = stem.with_suffix(".cpp")
        source.write_text(
            f'#include "block_host.h"\n{text}const Program programs[] = {{{table}}};\n'
        )
        flags = ["-w", "-Wno-c++11-narrowing"]
        subprocess.run(
            [*COMPILE, *flags, source, HERE / "block_oracle.cpp", "-o", stem], check=True
        )
        self.process = subprocess.Popen(
            [stem], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def run(self, number: int, width: int, height: int) -> list[Block]:
        """The first and the last block. None, if no legal launch is reached."""
        assert self.process.stdin and self.process.stdout
        print(number, width, height, file=self.process.stdin, flush=True)
        return [Block(**block) for block in json.loads(self.process.stdout.readline())]


def refute(oracle: Oracle, number: int, check: str, message: str) -> str | None:
    """Why the message is not true of the program. None if every claim in it reproduces."""
    named = {"w": 256, "h": 1} | {n: int(v) for n, v in re.findall(r"\b([wh]) = (\d+)", message)}
    blocks = [block for block in oracle.run(number, named["w"], named["h"]) if block.faulty]
    if not blocks:
        return f"nothing goes wrong at {named}"
    claims = [(test, m) for pattern, test in CLAIMS.items() if (m := re.search(pattern, message))]
    # The other test reads the claims of the other checks.
    if check in MISTAKES and len(claims) < 2:
        return "the message makes a claim that this test cannot read"
    failed = [[m[0] for test, m in claims if not test(block, *m.groups())] for block in blocks]
    return f"'{failed[-1][0]}' is not so at {named}" if all(failed) else None


def judge(oracle: Oracle, number: int, program: Program, said: Said, counts: Counter[str]) -> None:
    def fail(kind: str, *lines: str) -> None:
        counts[kind] += 1
        print(f"FAIL {program.name} ({program.mistake or 'correct'})", *lines, sep="\n  ")
        print(program.text)

    checks = set()
    for check, message in said.findings:
        if check == "size-limit":
            continue
        counts["findings"] += 1
        checks.add(check)
        if reason := refute(oracle, number, check, message):
            fail("errors", f"{check}: {message}", reason)

    faulty = any(block.faulty for width in WIDTHS for block in oracle.run(number, width, 1))
    if faulty and not program.mistake:
        sys.exit(f"the generator meant this program to be correct:\n{program.text}")
    if not faulty:
        counts["harmless" if program.mistake else "correct"] += 1
        return
    owner = next(check for check, kinds in MISTAKES.items() if program.mistake in kinds)
    counts.update(["faulty", f"{program.mistake}"])
    counts.update(["reported", f"reported {program.mistake}"] if checks else [])
    counts[f"owned {program.mistake}"] += owner in checks
    if not checks and owner not in said.undecided:
        fail("clean", "it is called clean")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dimcheck", type=Path, help="the command to test")
    parser.add_argument("--programs", type=int, default=500)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--min-recall", type=float, default=0, help="also fail below this share")
    args = parser.parse_args()

    counts: Counter[str] = Counter()
    programs = [generate(args.seed, number) for number in range(args.programs)]
    with tempfile.TemporaryDirectory() as name:
        findings = analyse(args.dimcheck, programs, Path(name, "blocks.cu"))
        oracle = Oracle(programs, Path(name, "blocks"))
        with oracle.process:
            for number, (program, said) in enumerate(zip(programs, findings, strict=True)):
                judge(oracle, number, program, said, counts)

    print("| check | mistake | faulty | reported | by that check |\n|---|---|--:|--:|--:|")
    for check, kinds in MISTAKES.items():
        for kind in kinds:
            row = (str(counts[prefix + kind]) for prefix in ("", "reported ", "owned "))
            print(f"| `{check}` | {kind} | {' | '.join(row)} |")
    recall = counts["reported"] / max(counts["faulty"], 1)
    print("\nprograms:", ", ".join(f"{counts[k]} {k}" for k in ("faulty", "correct", "harmless")))
    print(f"findings: {counts['findings']}, of which {counts['errors']} do not reproduce")
    print(f"faulty but called clean: {counts['clean']}")
    print(f"recall: {counts['reported']} of {counts['faulty']} ({recall:.1%})")
    return int(counts["errors"] + counts["clean"] > 0 or recall < args.min_recall)


if __name__ == "__main__":
    sys.exit(main())
