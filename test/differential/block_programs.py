"""Generates CUDA programs in which each block sums some elements, and mutants that do not.

The comments `// sums` and `// expires` state that intent, for the oracle.
"""

import random

from axes import Choices
from programs import Program, indented

MISTAKES = {
    "divergent-barrier": ["early-return", "barrier-in-guard", "varying-trip-count"],
    "block-size-assumption": [
        "no-power-of-two",
        "partial-warp",
        "other-thread-count",
        "other-stride",
        "rank-is-x",
    ],
}
SYNC = "__syncthreads();"


class Builder:
    def __init__(self, c: Choices) -> None:
        self.c = c
        self.threads = c.rng.choice([64, 128, 256])
        self.method = c.pick("halving", "halving", "interleaved", "serial", "shuffles", "shuffles")
        self.by_rows = c.chance(0.6)
        self.host: list[str] = []
        self.rank, self.size = "threadIdx.x", "blockDim.x"
        self.is_constant = True
        self.block = self.choose_block()

    def choose_block(self) -> str:
        c, most = self.c, self.threads
        needs_power = self.method in ("halving", "interleaved")
        if needs_power and c.errs("no-power-of-two"):
            constant, clamped = most * 3 // 4, f"min((w + 31) / 32 * 32, {2 * most})"
        elif self.method == "shuffles" and c.errs("partial-warp"):
            constant, clamped = most - c.rng.choice([8, 16, 28]), f"min(w, {most})"
        elif needs_power or c.chance(0.5):
            constant, clamped = most, f"w > 100 ? {most} : 32"
        else:
            constant, clamped = most * 3 // 2, f"min((w + 31) / 32 * 32, {most})"
        self.threads = constant
        if self.by_rows and c.chance(0.5):
            self.is_constant = False
            self.host.append(f"int threads = {clamped};")
            return "threads"
        if constant % 32 == 0 and c.chance(0.25):
            self.rank = "threadIdx.y * blockDim.x + threadIdx.x"
            self.size = "(blockDim.x * blockDim.y)"
            return f"dim3(32, {constant // 32})"
        return str(constant)

    def stated(self, mistake: str) -> str:
        """The count of threads, as the kernel spells it."""
        if self.is_constant and self.c.errs(mistake):
            return str(self.c.rng.choice([self.threads // 2, self.threads * 2]))
        return str(self.threads) if self.is_constant and self.c.chance(0.4) else self.size

    def gather(self) -> list[str]:
        """Leaves the thread's part in `v`."""
        c = self.c
        if self.by_rows:
            step = self.stated("other-stride")
            body = ["v += in[blockIdx.x * w + k];"]
            body += [SYNC] if c.errs("varying-trip-count") else []
            return ["float v = 0;", f"for (int k = t; k < w; k += {step}) {{", *body, "}"]
        lines = [f"int i = blockIdx.x * {self.size} + t;"]
        if c.errs("early-return"):
            return [*lines, "if (i >= w) return;", "float v = in[i];"]
        if c.errs("barrier-in-guard"):
            return [*lines, "float v = 0;", "if (i < w) {", "v = in[i];", SYNC, "}"]
        if self.method != "shuffles" and c.chance(0.4):
            return [*lines, "slot[t] = 0;", "if (i >= w) return;", "float v = in[i];"]
        return [*lines, "float v = 0;", "if (i < w) v = in[i];"]

    def warp_sum(self) -> str:
        shuffle = self.c.pick("__shfl_down_sync", "__shfl_xor_sync")
        return f"for (int d = 16; d > 0; d /= 2) v += {shuffle}(0xffffffff, v, d);"

    def combine(self) -> list[str]:
        """Leaves the block's sum in the `v` of its first thread."""
        c, size = self.c, self.stated("other-thread-count")
        r = "threadIdx.x" if self.rank != "threadIdx.x" and c.errs("rank-is-x") else "t"
        if self.method == "shuffles":
            lines = [self.warp_sum(), f"if ({r} % 32 == 0) slot[{r} / 32] = v;", SYNC, "v = 0;"]
            return [*lines, f"if ({r} < {size} / 32) v = slot[{r}];", self.warp_sum()]
        lines = [f"slot[{r}] = v;", SYNC]
        if self.method == "serial":
            return [*lines, f"if (t == 0) for (int k = 1; k < {size}; ++k) v += slot[k];"]
        if self.method == "halving":
            halve = c.pick("s /= 2", "s >>= 1")
            lines += [f"for (int s = {size} / 2; s > 0; {halve}) {{", f"if ({r} < s)"]
        else:
            lines += [f"for (int s = 1; s < {size}; s *= 2) {{", f"if ({r} % (2 * s) == 0)"]
        return [*lines, f"  slot[{r}] += slot[{r} + s];", SYNC, "}", "v = slot[0];"]

    def tiles(self) -> list[str]:
        """The first thread sums a row, which the block stages a tile at a time."""
        size = self.size
        test = "k < w" if self.c.errs("varying-trip-count") else "k - t < w"
        lines = ["float v = 0;", f"for (int k = t; {test}; k += {size}) {{", "// expires"]
        lines += ["float mine = 0;", "if (k < w) mine = in[blockIdx.x * w + k];"]
        lines += ["slot[t] = mine;", SYNC]
        return [*lines, f"if (t == 0) for (int j = 0; j < {size}; ++j) v += slot[j];", SYNC, "}"]

    def build(self, name: str) -> Program:
        c = self.c
        staged = self.by_rows and self.method == "serial" and c.chance(0.5)
        lines = ["__global__ void kernel(float *out, const float *in, int w) {"]
        lines += ["__shared__ float slot[1024];", f"int t = {self.rank};"]
        lines += self.tiles() if staged else self.gather() + self.combine()
        lines += ["if (t == 0) out[blockIdx.x] = v;", "}"]
        lines += ["void run(float *out, const float *in, int w, int h) {"]
        lines += ["if (w < 1 || h < 1) return;"]
        lines += [f"assert(w % {c.pick('32', '256')} == 0);"] if c.chance(0.15) else []
        if self.by_rows:
            grid, intent = "h", "long(w) * h, w"
        else:
            grid, intent = f"(w + {self.threads - 1}) / {self.threads}", f"w, {self.threads}"
        lines += [*self.host, f"// sums {intent}"]
        lines += [f"kernel<<<{grid}, {self.block}>>>(out, in, w);", "}"]
        return Program(name, f"namespace {name} {{\n{indented(lines)}}}\n", 2, 1024, c.mistake)


def generate(seed: int, number: int) -> Program:
    """Two programs in five are correct. The others have one mistake, of each kind in turn."""
    rng = random.Random(f"{seed}/{number}")
    kinds = [kind for owned in MISTAKES.values() for kind in owned]
    turn, place = divmod(number, 5)
    mistake = kinds[(3 * turn + place) % len(kinds)] if place < 3 else None
    while True:
        choices = Choices(rng, mistake, "int")
        program = Builder(choices).build(f"p{number}")
        if choices.made or not mistake:
            return program
