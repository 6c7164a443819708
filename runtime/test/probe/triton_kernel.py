import triton
import triton.language as tl


@triton.jit
def double(data, n, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.store(data + offsets, 2 * tl.load(data + offsets, mask=offsets < n), mask=offsets < n)
