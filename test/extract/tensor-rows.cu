// RUN: %outcomes %s

// A block for each row, and no guard on the rows.

#include <numeric>
#include <torch/extension.h>

using Cube = torch::PackedTensorAccessor32<float, 3>;

__global__ void copyRows(Cube in, Cube out) {
  int m = blockIdx.y * 64 + threadIdx.x;
  if (m < in.size(1))
    for (int c = 0; c < in.size(2); ++c)
      out[blockIdx.x][m][c] = in[blockIdx.x][m][c];
}

void everyRow(at::Tensor x, at::Tensor y) {
  dim3 grid(x.size(0), (x.size(1) + 63) / 64);
  Cube in = x.packed_accessor32<float, 3>(), out = y.packed_accessor32<float, 3>();
  copyRows<<<grid, 64>>>(in, out); // grid-coverage: clean
}

void lastRowLeft(at::Tensor x, at::Tensor y) {
  dim3 grid(x.size(0) > 1 ? x.size(0) - 1 : x.size(0), (x.size(1) + 63) / 64);
  Cube in = x.packed_accessor32<float, 3>(), out = y.packed_accessor32<float, 3>();
  copyRows<<<grid, 64>>>(in, out); // grid-coverage: finding
}

// Neither tensor's layout is known.
__global__ void copyFirstFew(Cube in, Cube out) {
  out[blockIdx.x][1][threadIdx.x] = in[blockIdx.x][2][threadIdx.x] * in.size(1);
}

void unknownLayout(at::Tensor x, at::Tensor y) {
  Cube in = x.packed_accessor32<float, 3>(), out = y.packed_accessor32<float, 3>();
  copyFirstFew<<<x.size(0), 4>>>(in, out); // grid-coverage: undecided no-guard
}

__global__ void scatter(float *out, const float *in, const int *to, int rows, int n, int m) {
  for (int i = threadIdx.x; i < m; i += blockDim.x)
    atomicAdd(&out[blockIdx.x * n + to[blockIdx.x * m + i]], in[blockIdx.x * m + i]);
}

void scatterAll(float *out, const float *in, const int *to, int rows, int n, int m) {
  scatter<<<rows, 128>>>(out, in, to, rows, n, m); // grid-coverage: undecided no-guard
}

void scatterAllButOne(float *out, const float *in, const int *to, int rows, int n, int m) {
  int blocks = rows > 1 ? rows - 1 : rows;
  scatter<<<blocks, 128>>>(out, in, to, rows, n, m); // grid-coverage: finding
}

// The widest vector that divides a row.
__global__ void clearVectors(float *out, int vectors) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < vectors)
    out[i] = 0;
}

void inVectors(float *a, float *b, int n) {
  int vectors = n / std::gcd(8, n);
  clearVectors<<<(vectors + 63) / 64, 64>>>(a, vectors); // grid-coverage: clean
  clearVectors<<<(n / 8 + 63) / 64, 64>>>(b, vectors);   // grid-coverage: finding
}

// Nothing says how many axes the tensor has, but the blocks go through its first.
__global__ void firstOfRow(const float *in, float *out, int width) {
  out[blockIdx.x * width + threadIdx.x] = in[blockIdx.x * width];
}

void throughPointers(at::Tensor x, at::Tensor y) {
  int rows = x.size(0), width = x.size(1), fewer = rows > 1 ? rows - 1 : rows;
  float *in = x.data_ptr<float>(), *out = y.data_ptr<float>();
  firstOfRow<<<fewer, width>>>(in, out, width);    // grid-coverage: finding
}

void allThroughPointers(at::Tensor x, at::Tensor y) {
  int rows = x.size(0), width = x.size(1);
  float *in = x.data_ptr<float>(), *out = y.data_ptr<float>();
  firstOfRow<<<rows, width>>>(in, out, width);     // grid-coverage: undecided no-guard
  firstOfRow<<<rows - 1, width>>>(in, out, width); // grid-coverage: undecided no-guard
}
