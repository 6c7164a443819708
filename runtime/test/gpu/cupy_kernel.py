"""Launches a 2D RawKernel with one row of threads, or with all of them if given "repaired"."""

import sys

import cupy

fill = cupy.RawKernel(
    """extern "C" __global__ void fill(float *out, int n) {
      int x = blockIdx.x * blockDim.x + threadIdx.x;
      int y = blockIdx.y * blockDim.y + threadIdx.y;
      out[y * n + x] = 1;
    }""",
    "fill",
)
out = cupy.zeros((256, 256), cupy.float32)
shape = (16, 16) if "repaired" in sys.argv else (16,)
fill(shape, shape, (out, cupy.int32(256)))  # HERE cupy
print(int(out.sum()))
