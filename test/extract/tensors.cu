// RUN: %outcomes %s

// A tensor's sizes, count, strides and memory belong together.

#include "Inputs/clear.cuh"
#include <torch/extension.h>

int blocks(int64_t n) { return (n + 127) / 128; }

void countOfKnownRank(at::Tensor t) {
  TORCH_CHECK(t.dim() == 2);
  float *x = t.data_ptr<float>();
  clear<<<blocks(t.size(0) * t.size(-1)), 128>>>(x, t.numel()); // grid-coverage: clean
}

void rowsForElements(at::Tensor t) {
  TORCH_CHECK(t.dim() == 2);
  clear<<<blocks(t.size(0)), 128>>>(t.data_ptr<float>(), t.numel()); // grid-coverage: finding
}

// It may always be a vector.
void rankNotStated(at::Tensor t) {
  clear<<<blocks(t.size(0)), 128>>>(t.data_ptr<float>(), t.numel()); // grid-coverage: undecided
}

void shapeIsCarried(const at::Tensor &t) {
  at::Tensor out = torch::zeros_like(t.contiguous());
  clear<<<blocks(t.numel()), 128>>>(out.data_ptr<float>(), out.numel()); // grid-coverage: clean
}

void viewed(const at::Tensor &t) {
  at::Tensor v = t.view({-1, 4});
  clear<<<blocks(v.size(0)), 128>>>(v.data_ptr<float>(), t.numel()); // grid-coverage: finding
}

void sameSizes(at::Tensor a, at::Tensor b) {
  TORCH_CHECK(a.sizes() == b.sizes());
  clear<<<blocks(a.numel()), 128>>>(b.data_ptr<float>(), b.numel()); // grid-coverage: clean
}

void checkedMultiple(at::Tensor t) {
  TORCH_CHECK(t.numel() % 128 == 0);
  clear<<<t.numel() / 128, 128>>>(t.data_ptr<float>(), t.numel()); // grid-coverage: clean
}

void tooSmall(int n, at::TensorOptions options) {
  at::Tensor out = at::empty({n, 2}, options);
  clear<<<blocks(3 * n), 128>>>(out.data_ptr<float>(), 3 * n); // bounds-guard: finding
}

__global__ void clearRows(at::PackedTensorAccessor32<float, 2> out) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column < out.size(1))
    out[blockIdx.y][column] = 0;
}

void accessors(at::Tensor a, at::Tensor b) {
  dim3 whole(blocks(a.size(1)), a.size(0)), floored(b.size(1) / 128, b.size(0));
  clearRows<<<whole, 128>>>(a.packed_accessor32<float, 2>());   // bounds-guard: clean
  clearRows<<<floored, 128>>>(b.packed_accessor32<float, 2>()); // grid-coverage: finding
}

template <class T> __global__ void staged(T *x) {
  extern __shared__ char bytes[];
  T *slots = reinterpret_cast<T *>(bytes);
  slots[threadIdx.x] = x[threadIdx.x];
}

// Each way to ask for the type gives one answer, and data_ptr() holds the tensor to it.
void bytesFollowTheType(at::Tensor p, at::Tensor g) {
  int bytes = 128 * (p.type().scalarType() == at::kDouble ? 8 : 4);
  AT_DISPATCH_FLOATING_TYPES(g.scalar_type(), "", [&] {
    staged<<<1, 128, bytes>>>(p.data_ptr<scalar_t>()); // shared-bounds: clean
  });
}

void bytesFollowAnotherType(at::Tensor p, at::Tensor g) {
  int bytes = 128 * (g.dtype() == at::kDouble ? 8 : 4);
  staged<<<1, 128, bytes>>>(p.data_ptr<double>()); // shared-bounds: finding
}

void bytesFollowTheDtype(at::Tensor p) {
  int bytes = 128 * (p.dtype() != at::kDouble ? 4 : 8);
  staged<<<1, 128, bytes>>>(p.data_ptr<double>()); // shared-bounds: clean
}

void oneStaysOnTheHost(at::Tensor x, at::Tensor offsets) {
  TORCH_CHECK(x.is_cuda() && !offsets.is_cuda());
  clear<<<x.numel() / 128, 128>>>(x.data_ptr<float>(), x.numel()); // grid-coverage: finding
}

template <int Each, typename T> __global__ void clearRuns(T *x, int n) {
  int first = (blockIdx.x * blockDim.x + threadIdx.x) * Each;
  for (int i = first; i < first + Each && i < n; ++i)
    x[i] = 0;
}

void elementSizeFollowsTheType(at::Tensor t) {
  int each = 16 / t.element_size();
  int grid = (t.numel() + 128 * each - 1) / (128 * each);
  clearRuns<4><<<grid, 128>>>(t.data_ptr<float>(), t.numel()); // grid-coverage: clean
}

void elementSizeOfAnotherType(at::Tensor t) {
  int each = 16 / t.element_size();
  int grid = (t.numel() + 128 * each - 1) / (128 * each);
  clearRuns<4><<<grid, 128>>>(t.data_ptr<at::Half>(), t.numel()); // grid-coverage: finding
}

__global__ void number(float *x, int n, int width) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] = i % width;
}

// Whatever other axes it has, its count need be no multiple of the block.
void countBesideOneSize(at::Tensor t) {
  int n = t.numel();
  number<<<n / 128, 128>>>(t.data_ptr<float>(), n, t.size(1)); // grid-coverage: finding
}

// It may always be a list of points.
void countForOneSize(at::Tensor t) {
  clear<<<blocks(t.numel() / 3), 128>>>(t.data_ptr<float>(), t.size(0)); // grid-coverage: undecided
}

void countedOnTheDevice(at::Tensor counts, float *x) {
  int n = counts.sum().item<int>();
  clear<<<n / 128, 128>>>(x, n); // grid-coverage: finding
}

void permuted(at::Tensor t) {
  at::Tensor p = t.permute({1, 0}).contiguous();
  clear<<<blocks(t.size(1)), 128>>>(p.data_ptr<float>(), p.size(0)); // grid-coverage: clean
  clear<<<blocks(p.size(0)), 128>>>(p.data_ptr<float>(), t.numel()); // grid-coverage: finding
}

void countSurvives(at::Tensor t) {
  at::Tensor s = t.squeeze().transpose(0, 1).contiguous();
  clear<<<blocks(t.numel()), 128>>>(s.data_ptr<float>(), s.numel()); // grid-coverage: clean
}
