"""Generates CUDA programs that write each element of an array once, and mutants that do not.

The comments `// fills` and `// at` state that intent, for the oracle.
"""

import math
import random
from dataclasses import dataclass

from axes import SCHEMES, Axis, Choices, folded, one_per_block

PRELUDE = """
#define DIV_UP(a, b) (((a) + (b) - 1) / (b))
template <typename T> T divUp(T a, T b) { return (a + b - 1) / b; }
template <typename T> T smaller(T a, T b) { return a < b ? a : b; }
__device__ unsigned globalId(unsigned block, unsigned width, unsigned thread) {
  return block * width + thread;
}
__device__ void put(float *to, size_t index, float value) { to[index] = value; }
__device__ float total;
void fatalError(const char *message);
struct Fatal {
  [[noreturn]] ~Fatal() noexcept(false);
  Fatal &operator<<(const char *) { return *this; }
};
#define CHECK(condition) if (!(condition)) Fatal()
"""

MISTAKES = {
    "dim3-comma": ["comma"],
    "missing-axis": ["flat-block", "flat-launch"],
    "unused-axis": ["extra-axis"],
    "launch-limits": ["too-many-threads", "over-launch-bounds", "zero-extent", "over-48k"],
    "swapped-launch": ["swapped"],
    "grid-coverage": [
        "truncated-grid",
        "ceil-of-integers",
        "exchanged-extents",
        "grid-for-other-tile",
        "capped-grid",
    ],
    "index-formula": [
        "wrong-multiplier",
        "mixed-axes",
        "wrong-linearisation",
        "wrong-loop-stride",
    ],
    "bounds-guard": ["no-guard", "inclusive-guard", "guard-of-other-axis"],
    "shared-bounds": ["small-tile", "forgotten-halo", "count-for-bytes"],
    "over-launch": ["undivided-grid", "grid-from-bytes"],
}
BLOCKS = {
    1: [(32,), (64,), (96,), (128,), (256,)],
    2: [(16, 16), (32, 8), (8, 8), (32, 4), (8, 16)],
    3: [(8, 8, 4), (4, 4, 4), (16, 4, 2)],
}


@dataclass
class Program:
    name: str
    text: str
    rank: int
    max_threads: int
    mistake: str | None


class Builder:
    def __init__(self, c: Choices) -> None:
        self.c = c
        self.rank = c.rng.choices([1, 2, 3], [5, 4, 1])[0]
        self.sizes = ["w", "h", "d"][: self.rank]
        self.host: list[str] = []
        self.requires: list[str] = []
        self.shared_bytes = ""
        self.max_threads = 1024
        self.axes = self.choose_axes()

    def choose_axes(self) -> list[Axis]:
        c = self.c
        block = list(c.rng.choice(BLOCKS[self.rank]))
        if c.errs("too-many-threads"):
            block[-1] *= 64
        axes = [Axis(n, s, t, block=str(t)) for n, s, t in zip("xyz", "whd", block, strict=False)]
        if self.rank == 1 and c.chance(0.15):
            return [axes[0], folded(c, axes[0])]
        if self.rank > 1:
            axes[0].other, axes[1].other = axes[1], axes[0]
        for axis in axes:
            scheme = c.rng.choices(list(SCHEMES), list(SCHEMES.values()))[0]
            if self.rank == 1 and scheme is not one_per_block:
                self.vary_block(axis)
            scheme(c, axis)
            self.requires += axis.requires
        return axes

    def vary_block(self, a: Axis) -> None:
        """Sometimes lets the caller, a flag or the size choose a block of up to `a.threads`."""
        choice = self.c.rng.randrange(12)
        if choice == 0:
            a.block = "threads"
            self.requires += ["threads >= 32", f"threads <= {a.threads}"]
        elif choice in (1, 2):
            a.block = "width"
            test = "fast" if choice == 1 else "w > 500"
            self.host.append(f"int width = {test} ? {a.threads} : {a.threads // 2};")

    def offset(self) -> str:
        c = self.c
        wide = "(size_t)" if any(a.loops for a in self.axes) or c.chance(0.3) else ""
        row = "h" if self.rank > 1 and c.errs("wrong-linearisation") else "w"
        return [
            "x",
            c.pick(f"{wide}y * {row} + x", f"x + {row} * {wide}y"),
            c.pick(f"({wide}z * h + y) * {row} + x", f"{wide}z * w * h + {wide}y * {row} + x"),
        ][self.rank - 1]

    def shared_slot(self) -> tuple[str, str]:
        """The declaration of shared memory with a slot for each thread, and the thread's slot."""
        c = self.c
        counts = [a.threads for a in self.axes]
        halo = c.rng.choice([0, 0, 1, 2])
        slot = "threadIdx.x" + (f" + {halo}" if halo else "")
        if not (halo and c.errs("forgotten-halo")):
            counts[0] += 2 * halo
        if c.errs("small-tile"):
            counts[c.rng.randrange(len(counts))] //= 2
        counts = [max(count, 1) for count in counts]
        if len(counts) == 2 and c.chance(0.7):
            return f"__shared__ float tile[{counts[1]}][{counts[0]}];", f"tile[threadIdx.y][{slot}]"
        if len(counts) == 2:
            slot = f"threadIdx.y * {counts[0]} + {slot}"
        total = " * ".join(map(str, counts))
        if c.chance(0.5):
            return f"__shared__ float tile[{total}];", f"tile[{slot}]"
        self.shared_bytes = total if c.errs("count-for-bytes") else f"{total} * sizeof(float)"
        if c.errs("over-48k"):
            self.shared_bytes += c.pick(" + 49152", " + 64 * 1024", " + 50000 + w")
        elif c.mistake != "count-for-bytes" and c.chance(0.3):
            self.shared_bytes += " + w / 2"
        return "extern __shared__ float tile[];", f"tile[{slot}]"

    def kernel_body(self) -> list[str]:
        c = self.c
        lines: list[str] = []
        pending: list[str] = []
        for axis in reversed(self.axes):
            lines += axis.code
            pending += [axis.guard] if axis.guard else []
            if pending and (axis.name == "x" or c.chance(0.3)):
                test = " && ".join(pending)
                leave = "continue" if any("for (" in line for line in lines) else "return"
                lines.append(c.pick(f"if ({test}) {{", f"if (!({test})) {leave};"))
                pending = []
        lines += [f"// at {', '.join('xyz'[: self.rank])}", f"auto i = {self.offset()};"]
        value = c.pick("2 * in[i]", "in[i] + (x > 0 ? in[i - 1] + 0 : 0)", "1.0f")
        if len(self.axes) < 3 and c.chance(0.3):
            declaration, slot = self.shared_slot()
            lines = [declaration, *lines, f"{slot} = {value};"]
            value = slot
        stores = ["out[i] = {};"] * 3 + ["out[i] += {};", "*(out + i) = {};", "put(out, i, {});"]
        # The oracle's `in` holds each element's own index, so that a scatter is a plain store.
        others = ["out[(int)in[i]] = {};", "__stcs(out + i, {});", "atomicAdd(out + i, {});"]
        others += ["{{ float v = {}; memcpy(out + i, &v, sizeof v); }}"]
        others += [] if "tile" in value else ["atomicAdd(&total, in[i]);"]
        lines.append(c.pick(*(others if c.chance(0.3) else stores)).format(value))
        return lines + ["}"] * sum(line.endswith("{") for line in lines)

    def shapes(self) -> tuple[list[str], list[str]]:
        c = self.c
        grid, block = [a.grid for a in self.axes], [a.block for a in self.axes]
        if len(block) > 1 and block[-1] != "1" and c.errs("flat-block"):
            block.pop()
        elif len(block) > 1 and c.errs("flat-launch"):
            grid.pop()
            block.pop()
        elif len(block) < 3 and c.errs("extra-axis"):
            c.rng.choice([grid, block]).append("2")
        elif len(block) < 3 and c.errs("zero-extent"):
            c.rng.choice([grid, block]).append("0")
        elif c.errs("swapped"):
            return block, grid
        return grid, block

    def declare(self, name: str, extents: list[str]) -> str:
        """Builds a shape in one of the usual ways, and returns what the launch is to pass."""
        c = self.c
        listed = ", ".join(extents)
        constant = all(extent.isdigit() for extent in extents)
        if len(extents) > 1 and constant and c.errs("comma"):
            self.host.append(c.pick(f"dim3 {name} = ({listed});", f"dim3 {name}(({listed}));"))
            return name
        style = c.rng.randrange(5)
        if style == 0:
            return f"dim3({listed})" if len(extents) > 1 else listed
        if style == 1:
            self.host.append(f"dim3 {name};")
            self.host += [f"{name}.{a} = {e};" for a, e in zip("xyz", extents, strict=False)]
        elif style == 2:
            self.host.append(f"auto {name} = [&] {{ return dim3({listed}); }}();")
        else:
            self.host.append(f"{c.pick('', 'const ')}dim3 {name}({listed});")
        return name

    def conditions(self) -> list[str]:
        c = self.c
        tests = self.requires + [f"{size} > 0" for size in self.sizes if c.chance(0.6)]
        if c.chance(0.25):
            size = c.pick(*self.sizes)
            tests.append(size + c.pick(" <= 4096", " >= 20", " % 8 == 0", " % 2 == 1", " != 33"))
        if self.rank > 1 and c.chance(0.15):
            tests.append(c.pick("w == h", "w >= h", "w < h"))
        forms = ["if (!({})) return;", "assert({});", "if ({}) {{"] * 3
        forms += ['CHECK({}) << "sizes";', 'if (!({})) fatalError("sizes");']
        forms += ["for (int pass = 0; pass < 2; ++pass) if (pass == 1 && !({})) throw 0;"]
        return [c.pick(*forms).format(test) for test in tests]

    def build(self, name: str) -> Program:
        c, t = self.c, self.c.size_type
        body = self.kernel_body()
        grid, block = self.shapes()
        threads = math.prod(axis.threads for axis in self.axes)
        if threads > 1 and c.errs("over-launch-bounds"):
            self.max_threads = threads // 2
        elif c.chance(0.1):
            self.max_threads = min(2 * threads, 1024)
        bounds = f"__launch_bounds__({self.max_threads}) " if self.max_threads < 1024 else ""

        # A condition may name the block, so that is chosen first.
        checks, self.host = self.host + self.conditions(), []
        if "sms" in "".join(grid + block):
            self.host += [
                "int sms;",
                "cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);",
            ]
        if c.mistake in MISTAKES["bounds-guard"] or c.chance(0.5):
            size = " * ".join(
                c.rng.choice([["sizeof(float)", *self.sizes], [*self.sizes, "sizeof(float)"]])
            )
            self.host += [f"cudaMalloc(&out, {size});", f"cudaMalloc(&in, {size});"]
        config = [self.declare("grid", grid), self.declare("block", block)]
        config += [self.shared_bytes] if self.shared_bytes else []
        self.host.append(f"// fills {', '.join(self.sizes)}")

        parameters = f"float *out, float *in, {t} w, {t} h, {t} d"
        helpers, call = [], f"kernel<<<{', '.join(config)}>>>(out, in, w, h, d);"
        if not self.shared_bytes and c.chance(0.15):
            wrapped = "kernel<<<g, b>>>(out, in, w, h, d);"
            helpers = [f"static void start(dim3 g, dim3 b, {parameters}) {{", wrapped, "}"]
            call = f"start({', '.join(config)}, out, in, w, h, d);"
        host = [*self.host, call]
        entry = f"{parameters}, int threads, bool fast"
        if c.chance(0.25) and "width" not in "".join(checks):
            helpers += [f"static void step({entry}) {{", *host, "}"]
            host = ["step(out, in, w, h, d, threads, fast);"]
        if c.chance(0.2):
            fixed = [f"{s} = {c.pick('32', '64', '100', '256', '70')};" for s in self.sizes[:2]]
            checks = fixed + checks
        closing = ["}"] * sum(line.endswith("{") for line in checks)
        lines = [f"__global__ void {bounds}kernel({parameters}) {{", *body, "}", *helpers]
        lines += [f"void run({entry}) {{", *checks, *host, *closing, "}"]
        text = f"namespace {name} {{\n{indented(lines)}}}\n"
        return Program(name, text, self.rank, self.max_threads, c.mistake)


def indented(lines: list[str]) -> str:
    text, depth = "", 0
    for line in lines:
        depth -= line == "}"
        text += "  " * depth + line + "\n"
        depth += line.endswith("{")
    return text


def generate(seed: int, number: int) -> Program:
    """Two programs in five are correct. The others have one mistake, of each kind in turn."""
    rng = random.Random(f"{seed}/{number}")
    kinds = [kind for owned in MISTAKES.values() for kind in owned]
    turn, place = divmod(number, 5)
    mistake = kinds[(3 * turn + place) % len(kinds)] if place < 3 else None
    while True:
        choices = Choices(rng, mistake, rng.choice(["int", "int", "int", "unsigned", "size_t"]))
        program = Builder(choices).build(f"p{number}")
        if choices.made or not mistake:
            return program
