"""Reads the claims in a finding's message, and tests each against the oracle."""

import itertools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from oracle import INPUTS, Event, Inputs, Launch, Oracle
from programs import Program

THREAD = r"thread (\d+|\([\d, ]+\)) of block (\d+|\([\d, ]+\))"
USUAL = {"threads": 32, "fast": 1, "multiProcessorCount": 3}
Claim = Callable[..., bool]
CLAIMS: list[tuple[str, Claim]] = []


def claim(pattern: str) -> Callable[[Claim], Claim]:
    """Registers the test for a phrase. It is passed the pattern's groups."""

    def register(test: Claim) -> Claim:
        CLAIMS.append((pattern, test))
        return test

    return register


def triple(text: str, rest: int) -> list[int]:
    numbers = [int(n) for n in re.findall(r"\d+", text.replace("one", "1"))]
    return numbers + [rest] * (3 - len(numbers))


@dataclass
class Witness:
    """A program at the inputs that a finding names."""

    oracle: Oracle
    program: Program
    inputs: Inputs
    launch: Launch

    def events(self, thread: str, block: str) -> list[Event]:
        """What the thread touches. Nothing, if the launch has no such thread."""
        ids = triple(block, 0), triple(thread, 0)
        extents = self.launch.grid + self.launch.block
        exists = all(i < n for i, n in zip(ids[0] + ids[1], extents, strict=True))
        return self.oracle.run_thread(*ids) if exists and not self.launch.refused else []

    def stores(self, thread: str, block: str) -> list[Event]:
        return [e for e in self.events(thread, block) if (e.how, e.buffer) == ("writes", "out")]

    def gaps(self, axis: int) -> list[range]:
        tally = None if self.launch.refused else self.oracle.run_all()
        return [range(*gap) for gap in tally.gaps[axis]] if tally and tally.missed else []

    def is_unreached(self, axis: int, value: str) -> bool:
        return any(int(value) in gap for gap in self.gaps(axis))

    @claim(r"(?:makes this shape|the shape is) (\(.*?\))")
    def has_shape(self, shape: str) -> bool:
        return triple(shape, 1) in (self.launch.grid, self.launch.block)

    @claim(r"(one|[\dx]+) blocks? of (one|[\dx]+) threads?")
    def is_launched_as(self, grid: str, block: str) -> bool:
        return (self.launch.grid, self.launch.block) == (triple(grid, 1), triple(block, 1))

    @claim(r"the (block|grid)'s ([xyz]) extent is (\d+)")
    def is_refused_for_extent(self, part: str, axis: str, value: str) -> bool:
        shape = self.launch.block if part == "block" else self.launch.grid
        return self.launch.refused and shape["xyz".index(axis)] == int(value)

    @claim(r"the block has (\d+) threads")
    def is_refused_for_threads(self, count: str) -> bool:
        return self.launch.refused and math.prod(self.launch.block) == int(count)

    @claim(r"(?:leaves?|skips?) (?:'([xyz])' =|index) (\d+)")
    def misses(self, name: str | None, value: str) -> bool:
        # A guard with another axis's size admits values that lie beyond the data.
        if name and self.program.mistake == "guard-of-other-axis":
            own = self.launch.extents["xyz".index(name)]
            if own <= int(value) < max(self.launch.extents):
                return True
        return any(self.is_unreached("xyz".index(axis), value) for axis in name or "xyz")

    @claim(r"leaves? element (\d+) of '\w+' unreached")
    def misses_element(self, index: str) -> bool:
        width, height, _ = self.launch.extents
        place = [int(index) % width, int(index) // width % height, int(index) // width // height]
        return any(self.is_unreached(axis, str(value)) for axis, value in enumerate(place))

    @claim(rf"{THREAD} writes element (\d+) of 'out', but the grid is sized for (\d+)")
    def passes_limit(self, thread: str, block: str, index: str, limit: str) -> bool:
        return any(
            store.element == int(index) and int(limit) == coordinate == extent
            for store in self.stores(thread, block)
            for coordinate, extent in zip(store.coordinates, self.launch.extents, strict=True)
        )

    @claim(r"has no ([yz]) extent")
    def lacks_axis(self, axis: str) -> bool:
        number = "xyz".index(axis)
        return 1 in (self.launch.grid[number], self.launch.block[number])

    @claim(r"it reaches (\d+) of (\d+) (row|plane)")
    def reaches(self, reached: str, extent: str, unit: str) -> bool:
        axis = 1 if unit == "row" else 2
        missed = sum(map(len, self.gaps(axis)))
        return int(extent) == self.launch.extents[axis] and missed == int(extent) - int(reached) > 0

    @claim(r"it never reaches (row|plane) (\d+)")
    def skips_row(self, unit: str, value: str) -> bool:
        return self.is_unreached(1 if unit == "row" else 2, value)

    @claim(r"it reaches only the first (row|plane)|it fills 1 of the \d+ (row|plane)")
    def stops_at_first_row(self, *units: str | None) -> bool:
        return bool(self.gaps(1 if "row" in units else 2))

    @claim(r"this launch has (\d+) (thread|block)s along it")
    def repeats(self, count: str, part: str) -> bool:
        for axis, extent in enumerate(self.launch.block if part == "thread" else self.launch.grid):
            twin = str([int(axis == each) for each in range(3)])
            ids = (twin, "0") if part == "thread" else ("0", twin)
            if extent == int(count) and self.stores("0", "0") == self.stores(*ids) != []:
                return True
        return False

    @claim(rf"{THREAD} and {THREAD} both (?:take '([xyz])' =|take index|write element) (\d+)")
    def collide_at(self, t1: str, b1: str, t2: str, b2: str, name: str | None, value: str) -> bool:
        def takes(event: Event) -> bool:
            if name:
                return event.coordinates["xyz".index(name)] == int(value)
            return int(value) in (event.element, *event.coordinates)

        first, second = (
            {e.element for e in self.stores(*t) if takes(e)} for t in [(t1, b1), (t2, b2)]
        )
        return (t1, b1) != (t2, b2) and bool(first & second)

    @claim(rf"{THREAD} and {THREAD} both take the same index")
    def collide(self, t1: str, b1: str, t2: str, b2: str) -> bool:
        return (t1, b1) != (t2, b2) and self.stores(t1, b1) == self.stores(t2, b2) != []

    @claim(rf"{THREAD} (reads|writes) element (\d+) of '(\w+)', which has (\d+)")
    def overruns(self, thread: str, block: str, how: str, index: str, name: str, size: str) -> bool:
        touched = [event[:4] for event in self.events(thread, block)]
        return int(index) >= int(size) and (how, name, int(index), int(size)) in touched

    @claim(rf"{THREAD} \w+ index (\d+) in a dimension of '(\w+)' that has (\d+)")
    def overruns_dimension(self, thread: str, block: str, index: str, name: str, size: str) -> bool:
        return self.overruns(thread, block, "subscripts", index, name, size)

    @claim(r"in the launch's (\d+) byte")
    def has_shared_bytes(self, count: str) -> bool:
        return self.launch.shared_bytes == int(count)

    @claim(r"it asks for (\d+) bytes of shared memory")
    def is_refused_for_shared_bytes(self, count: str) -> bool:
        return self.launch.refused and self.has_shared_bytes(count)

    @claim(r"about (\d+) times too large in ([xyz]);.* (\d+) of its (\d+) blocks")
    def has_idle_blocks(self, ratio: str, axis: str, idle: str, blocks: str) -> bool:
        number = "xyz".index(axis)
        working = self.oracle.working(number)
        counts = (self.launch.grid[number], self.launch.grid[number] - working)
        return counts == (int(blocks), int(idle)) and abs(int(blocks) / working - int(ratio)) <= 0.5

    @claim(r"the host's arithmetic overflows and wraps, where (.*) should be (\d+)")
    def host_overflows(self, what: str, value: str) -> bool:
        if what.startswith("the bytes allocated"):
            needed = math.prod(self.launch.extents)
            return int(value) == 4 * needed and self.launch.allocated != needed
        # An explicit cast narrows without tripping an overflow check, so the extent is compared.
        extent = re.fullmatch(r"the grid's ([xyz]) extent", what)
        return bool(extent and self.launch.grid["xyz".index(extent[1])] != int(value))

    @claim(r"a 32-bit .* wraps")
    def wraps(self) -> bool:
        return not self.launch.refused and self.oracle.overflows()

    # The claims below leave the oracle at another launch, so they come last.

    def outcomes(self, name: str, value: int, counting_overflow: bool) -> list[bool]:
        """Whether the launch works, for each way to lower one size that still reaches it."""
        # A condition such as `w == h` makes other sizes move with this one.
        step = self.inputs[name] - value
        together = {n: self.inputs[n] - step for n in "whd" if self.inputs[n] >= value}
        return [
            not launch.refused
            and not (counting_overflow and (launch.host_overflows or self.oracle.overflows()))
            for change in ({name: value}, together)
            if (launch := self.oracle.launch(self.program, self.inputs | change))
        ]

    @claim(r"fails once (\w+) > (\d+)(.* wraps)?")
    def has_threshold(self, name: str, last: str, wraps: str | None) -> bool:
        """The launch is accepted at the threshold, and fails at the sizes just above it."""
        above = range(int(last) + 1, self.inputs[name] + 1)
        if not above or not any(self.outcomes(name, int(last), counting_overflow=False)):
            return False
        return not any(any(self.outcomes(name, value, bool(wraps))) for value in above[:-1][:300])

    @claim(r"are exchanged")
    def is_repaired_by_exchange(self) -> bool:
        wrong = self.launch.refused or self.oracle.run_all().faulty
        return wrong and not self.oracle.exchange().refused and not self.oracle.run_all().faulty


def refute(oracle: Oracle, program: Program, message: str) -> str | None:
    """Why the message is not true of the program. None if every claim in it reproduces."""
    claims = [(test, m) for pattern, test in CLAIMS if (m := re.search(pattern, message))]
    if not claims:
        return "the message makes no claim that this test can read"
    listed = re.search(r"with ((?:\S+ = \d+(?:, | and ))+)", message)
    named = {n: int(v) for n, v in re.findall(r"(\S+) = (\d+)", listed[1] if listed else "")}
    if unknown := named.keys() - set(INPUTS):
        return f"the program has no input {', '.join(unknown)}"

    # Inputs that the message leaves out must not matter: the first that reach the launch are used.
    for sizes in itertools.product([64, 3, 4, 21, 256, 2, 8, 16, 32, 0], repeat=3):
        inputs = dict(zip("whd", sizes, strict=True)) | USUAL | named
        if launch := oracle.launch(program, inputs):
            witness = Witness(oracle, program, inputs, launch)
            failed = (m[0] for test, m in claims if not test(witness, *m.groups()))
            return next((f"'{text}' is not so at {inputs}: {launch}" for text in failed), None)
    # A comma drops a size whether or not the launch is ever reached.
    if written := re.search(r"^comma operator .*, not \((\d+), (\d+)", message):
        return None if f"({written[1]}, {written[2]}" in program.text else "there is no such comma"
    return "those inputs do not reach the launch"
