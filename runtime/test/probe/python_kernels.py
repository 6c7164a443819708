"""Tests for `pytest --dimcheck` to run: each kind of kernel, with a whole grid and a short one."""

import pytest

COUNT = 100_000
WHOLE = (COUNT + 255) // 256
FILL = """
extern "C" __global__ void fill(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 1;
}
"""
LAUNCHER = """
void launch(long out, int n, int blocks) { fill<<<blocks, 256>>>((float *)out, n); }
"""
BINDING = """
#include <pybind11/pybind11.h>
void launch(long out, int n, int blocks);
PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("launch", launch); }
"""
grids = pytest.mark.parametrize("blocks", [WHOLE, WHOLE - 1], ids=["whole", "short"])


@pytest.fixture(scope="module")
def extension(tmp_path_factory):
    from torch.utils.cpp_extension import load

    folder = tmp_path_factory.mktemp("extension")
    sources = {folder / "binding.cpp": BINDING, folder / "fill.cu": FILL + LAUNCHER}
    for path, text in sources.items():
        path.write_text(text)
    return load("filling", list(map(str, sources)), build_directory=str(folder))


@grids
def test_extension(extension, blocks):
    import torch

    out = torch.zeros(COUNT, device="cuda")
    extension.launch(out.data_ptr(), COUNT, blocks)  # HERE launch
    assert out.sum() == min(COUNT, blocks * 256)


@grids
def test_triton(blocks):
    import torch
    from triton_kernel import double

    out = torch.ones(COUNT, device="cuda")
    double[(blocks,)](out, COUNT, BLOCK=256)  # HERE launch
    assert out.sum() == COUNT + min(COUNT, blocks * 256)


@grids
def test_cupy(blocks):
    import cupy

    out = cupy.zeros(COUNT, cupy.float32)
    cupy.RawKernel(FILL, "fill")((blocks,), (256,), (out, cupy.int32(COUNT)))  # HERE launch
    assert out.get().sum() == min(COUNT, blocks * 256)
