"""The ways in which a kernel and its launch deal one axis of the data out to threads."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Choices:
    """The random choices of one program, and the one mistake that it is to have."""

    rng: random.Random
    mistake: str | None
    size_type: str
    made: bool = False

    def pick(self, *options: str) -> str:
        return self.rng.choice(options)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def errs(self, mistake: str) -> bool:
        """Whether to make this mistake here. True at most once."""
        if self.made or mistake != self.mistake or self.chance(0.4):
            return False
        self.made = True
        return True


@dataclass
class Axis:
    """One axis, as a scheme fills it in. The kernel's coordinate is named after it."""

    name: str
    size: str
    threads: int
    other: "Axis | None" = None
    block: str = ""
    grid: str = "1"
    code: list[str] = field(default_factory=list)
    """Kernel lines up to the work. They leave their braces open."""
    guard: str = ""
    requires: list[str] = field(default_factory=list)
    """What the host must make sure of."""
    loops: bool = False

    def register(self, kind: str) -> str:
        return f"{kind}.{self.name}"


def blocks_for(c: Choices, a: Axis, tile: str) -> str:
    """The number of blocks that cover the axis, when each takes `tile` elements."""
    size = a.size
    if c.errs("truncated-grid"):
        return f"{size} / {tile}"
    if c.errs("ceil-of-integers"):
        return f"(int)ceil({size} / {tile})"
    if c.errs("grid-for-other-tile"):
        tile = f"(2 * {tile})"
    if c.errs("undivided-grid"):
        return c.pick(size, f"{size} + {tile} - 1 / {tile}", f"DIV_UP({size}, {tile}) * {tile}")
    if c.errs("grid-from-bytes"):
        size = f"({size} * sizeof(float))"
    if a.other and c.errs("exchanged-extents"):
        size = a.other.size
    count = c.pick(
        f"({size} + {tile} - 1) / {tile}",
        f"({size} + ({tile} - 1)) / {tile}",
        f"{size} / {tile} + ({size} % {tile} != 0)",
        f"{size} / {tile} + ({size} % {tile} ? 1 : 0)",
        f"{size} / {tile} + 1",
        f"divUp<{c.size_type}>({size}, {tile})",
        f"DIV_UP({size}, {tile})",
        f"(int)ceil({size} / (double){tile})",
    )
    if c.errs("capped-grid"):
        return f"smaller<{c.size_type}>({count}, {c.pick('8', '32', '100')})"
    return count


def guard(c: Choices, a: Axis) -> str:
    if c.errs("no-guard"):
        return ""
    if c.errs("inclusive-guard"):
        return f"{a.name} <= {a.size}"
    if a.other and c.errs("guard-of-other-axis"):
        return f"{a.name} < {a.other.size}"
    return c.pick(*[f"{a.name} < {a.size}"] * 3, f"{a.size} > {a.name}")


def global_id(c: Choices, a: Axis) -> str:
    block, thread, width = (a.register(r) for r in ("blockIdx", "threadIdx", "blockDim"))
    if c.errs("wrong-multiplier"):
        width = c.pick(a.register("gridDim"), str(a.threads // 2), str(a.threads * 2), "1")
    elif a.other and c.errs("mixed-axes"):
        wrong = c.pick("blockIdx", "threadIdx", "blockDim")
        block, thread, width = (
            (a.other if r == wrong else a).register(r)
            for r in ("blockIdx", "threadIdx", "blockDim")
        )
    elif a.block.isdigit() and c.chance(0.25):
        width = a.block
    elif c.size_type != "size_t" and c.chance(0.15):
        return f"globalId({block}, {width}, {thread})"
    if c.size_type == "size_t" and c.chance(0.7):
        block = f"(size_t){block}"
    return c.pick(f"{block} * {width} + {thread}", f"{thread} + {width} * {block}")


def one_per_thread(c: Choices, a: Axis) -> None:
    a.code = [f"{c.pick('', 'const ')}{c.size_type} {a.name} = {global_id(c, a)};"]
    a.guard = guard(c, a)
    a.grid = blocks_for(c, a, a.block)


def exact_multiple(c: Choices, a: Axis) -> None:
    a.code = [f"{c.size_type} {a.name} = {global_id(c, a)};"]
    a.guard = c.pick("", f"{a.name} < {a.size}")
    a.requires = [f"{a.size} % {a.block} == 0"]
    a.grid = f"{a.size} / {a.block}"


def grid_stride(c: Choices, a: Axis) -> None:
    width, blocks = a.register("blockDim"), a.register("gridDim")
    step = c.pick(f"{width} * {blocks}", f"{blocks} * {width}")
    if c.errs("wrong-loop-stride"):
        step = c.pick(width, blocks, f"2 * {step}", f"{width} * {width}")
    t, x, start = c.size_type, a.name, global_id(c, a)
    a.code = c.rng.choice(
        [
            [f"for ({t} {x} = {start}; {x} < {a.size}; {x} += {step}) {{"],
            [
                f"const {t} first_{x} = {start}, step_{x} = {step};",
                f"for ({t} {x} = first_{x}; {x} < {a.size}; {x} = {x} + step_{x}) {{",
            ],
            [
                f"for ({t} base_{x} = 0; base_{x} < {a.size}; base_{x} += {step}) {{",
                f"{t} {x} = base_{x} + {start};",
                f"if ({x} >= {a.size}) break;",
            ],
        ]
    )
    needed = f"DIV_UP({a.size}, {a.block})"
    a.grid = c.pick(
        "4", "13", needed, f"smaller<{t}>({needed}, 16)", "2 * sms" if x == "x" else "2"
    )
    a.loops = True


def several_per_thread(c: Choices, a: Axis) -> None:
    items = c.rng.choice([2, 3, 4, 8])
    t, x, k = c.size_type, a.name, f"k{a.name}"
    block, thread, width = (a.register(r) for r in ("blockIdx", "threadIdx", "blockDim"))
    scale = c.pick("1", str(items + 1)) if c.errs("wrong-multiplier") else str(items)
    index = c.pick(
        f"({block} * {width} + {thread}) * {scale} + {k}",
        f"{block} * {width} * {scale} + {k} * {width} + {thread}",
    )
    a.code = [f"for (int {k} = 0; {k} < {items}; ++{k}) {{", f"{t} {x} = {index};"]
    a.guard = guard(c, a)
    a.grid = blocks_for(c, a, f"({a.block} * {items})")
    a.loops = True


def chunk_per_block(c: Choices, a: Axis) -> None:
    chunk = a.threads * c.rng.choice([2, 4, 5])
    t, x = c.size_type, a.name
    step = str(a.threads * 2) if c.errs("wrong-loop-stride") else a.register("blockDim")
    a.code = [
        f"{t} begin_{x} = {a.register('blockIdx')} * {chunk};",
        f"{t} end_{x} = min(begin_{x} + {chunk}, {a.size});",
        f"for ({t} {x} = begin_{x} + {a.register('threadIdx')}; {x} < end_{x}; {x} += {step}) {{",
    ]
    a.grid = blocks_for(c, a, str(chunk))
    a.loops = True


def block_stride(c: Choices, a: Axis) -> None:
    step = a.register("blockDim")
    if c.errs("wrong-loop-stride"):
        step = c.pick("1", str(a.threads * 2))
    t, x = c.size_type, a.name
    a.code = [f"for ({t} {x} = {a.register('threadIdx')}; {x} < {a.size}; {x} += {step}) {{"]
    a.loops = True


def one_per_block(c: Choices, a: Axis) -> None:
    a.code = [f"{c.size_type} {a.name} = {a.register('blockIdx')};"]
    a.guard = c.pick("", f"{a.name} < {a.size}")
    a.threads, a.block, a.grid = 1, "1", a.size


def single_block(c: Choices, a: Axis) -> None:
    a.code = [f"{c.size_type} {a.name} = {a.register('threadIdx')};"]
    a.requires = [f"{a.size} <= {a.block}"]
    a.guard = guard(c, a)
    if c.chance(0.4):
        a.block = a.size


Scheme = Callable[[Choices, Axis], None]
SCHEMES: dict[Scheme, int] = {
    one_per_thread: 10,
    exact_multiple: 2,
    grid_stride: 4,
    several_per_thread: 3,
    chunk_per_block: 1,
    block_stride: 1,
    one_per_block: 1,
    single_block: 1,
}


def folded(c: Choices, a: Axis) -> Axis:
    """Numbers the threads of a 2D block or grid along one axis of data. Returns the y axis."""
    y = Axis("y", "1", 1, block="1")
    if c.chance(0.5):
        y.threads, y.block = 4, "4"
        row = "blockDim.y" if c.errs("wrong-linearisation") else "blockDim.x"
        index = f"blockIdx.x * blockDim.x * blockDim.y + threadIdx.y * {row} + threadIdx.x"
        a.grid = blocks_for(c, a, f"({a.block} * 4)")
    else:
        row = "gridDim.y" if c.errs("wrong-linearisation") else "gridDim.x"
        index = f"(blockIdx.y * {row} + blockIdx.x) * blockDim.x + threadIdx.x"
        a.grid, y.grid = "5", blocks_for(c, a, f"({a.block} * 5)")
    a.code = [f"{c.size_type} x = {index};"]
    a.guard = guard(c, a)
    return y
