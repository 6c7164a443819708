"""The truth about generated programs, from compiling them as C++ and running their threads."""

import json
import math
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from programs import PRELUDE, Program

HERE = Path(__file__).resolve().parent
INPUTS = ("w", "h", "d", "threads", "fast", "multiProcessorCount")
Inputs = dict[str, int]

# What it takes to make C++ of a program. No index, guard or size is touched.
REWRITES = [
    (r"// (at|fills) (.*)", r"\1(\2);"),
    (r"extern __shared__ float (\w+)\[\]", r'Pointer \1{"\1", long(dynamicBytes / 4)}'),
    (r"__shared__ float (\w+)\[(.*)\]\[(.*)\];", r'Matrix \1{"\1", \2, \3};'),
    (r"__shared__ float (\w+)\[(.*)\];", r'Pointer \1{"\1", \2};'),
    (r"(const )?float \*", "Pointer "),
    (r"throw 0", "throw Stopped()"),
]
COMPILE = ["clang++-22", "-std=c++17", f"-I{HERE}"]
PROGRAM_FLAGS = [
    "-w",
    "-Wno-c++11-narrowing",
    "-fsanitize=signed-integer-overflow,unsigned-integer-overflow,implicit-integer-conversion",
    "-fsanitize-minimal-runtime",
]


@dataclass
class Launch:
    grid: list[int]
    block: list[int]
    extents: list[int]
    max_threads: int
    shared_bytes: int
    allocated: int
    """The elements of `out`. Negative if the program does not allocate it."""
    host_overflows: bool

    @property
    def refused(self) -> bool:
        limits = [2**31 - 1, 65535, 65535, 1024, 1024, 64]
        legal = all(0 < n <= most for n, most in zip(self.grid + self.block, limits, strict=True))
        return not legal or math.prod(self.block) > self.max_threads or self.shared_bytes > 49152


@dataclass
class Tally:
    missed: int
    repeated: int
    overruns: int
    gaps: list[list[list[int]]]
    """For each axis, the ranges of the data's coordinates that no thread takes past its guards."""

    @property
    def faulty(self) -> bool:
        return bool(self.missed or self.repeated or self.overruns)


class Event(NamedTuple):
    how: str
    buffer: str
    element: int
    size: int
    coordinates: list[int]


def as_cpp(text: str, max_threads: int = 1024) -> str:
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    call = r"[](Pointer o, Pointer i, long w, long h, long d) { \1(o, i, w, h, d); }"
    return re.sub(r"(\S+)<<<(.*)>>>", rf"Launch{{{call}, {max_threads}, \2}}", text)


def compile_runtime(folder: Path) -> Path:
    """Compiles the part of the oracle that every batch shares."""
    output = folder / "oracle.o"
    subprocess.run(
        [*COMPILE, "-O1", "-Wall", "-Werror", "-c", HERE / "oracle.cpp", "-o", output], check=True
    )
    return output


class Oracle:
    """A process that runs one batch. Each question is about the launch that was last reached."""

    def __init__(self, batch: Sequence[Program], runtime: Path, stem: Path) -> None:
        arguments = "o, i, inputs.w, inputs.h, inputs.d, inputs.threads, inputs.fast"
        table = [f"[](Pointer o, Pointer i) {{ {p.name}::run({arguments}); }}," for p in batch]
        lines = ['#include "host.h"', as_cpp(PRELUDE)]
        lines += ["void fatalError(const char *) { throw Stopped(); }"]
        lines += ["Fatal::~Fatal() noexcept(false) { throw Stopped(); }"]
        lines += [as_cpp(program.text, program.max_threads) for program in batch]
        lines += ["const Program programs[] = {", *table, "};"]
        source, built = stem.with_suffix(".cpp"), stem.with_suffix(".o")
        source.write_text("\n".join(lines))
        subprocess.run([*COMPILE, *PROGRAM_FLAGS, "-c", source, "-o", built], check=True)
        subprocess.run([*COMPILE, built, runtime, "-o", stem], check=True)
        self.numbers = {program.name: number for number, program in enumerate(batch)}
        self.current = "starting"
        self.process = subprocess.Popen(
            [stem], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def close(self) -> None:
        self.process.communicate()

    def ask(self, *words: object) -> Any:
        assert self.process.stdin and self.process.stdout
        print(*words, file=self.process.stdin, flush=True)
        if not (answer := self.process.stdout.readline()):
            raise RuntimeError(f"the oracle stopped at {words}, after {self.current}")
        return json.loads(answer)

    def launch(self, program: Program, inputs: Inputs) -> Launch | None:
        """None if these inputs do not reach the launch."""
        self.current = f"launching {program.name} with {inputs}"
        answer = self.ask("launch", self.numbers[program.name], *(inputs[n] for n in INPUTS))
        return Launch(**answer) if answer else None

    def exchange(self) -> Launch:
        return Launch(**self.ask("exchange"))

    def run_all(self) -> Tally:
        return Tally(**self.ask("all"))

    def run_thread(self, block: Sequence[int], thread: Sequence[int]) -> list[Event]:
        return [Event(*event) for event in self.ask("thread", *block, *thread)]

    def working(self, axis: int) -> int:
        """The blocks along the axis, up to the last that has work."""
        return int(self.ask("working", axis))

    def overflows(self) -> bool:
        return bool(self.ask("overflows"))
