// One Jacobi step for Laplace's equation on a 256 x 256 plate, through a shared-memory tile.
//
// The launch has a bug: its grid and block are written with the comma operator. The program
// compiles, reports no CUDA error and exits 0, having updated almost none of the plate.

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>
#include <vector>

constexpr int N = 256;
constexpr int TILE = 16;

// Sets each point to the mean of its four neighbours. Beyond the plate's edge the value is 0.
__global__ void laplace(const float *in, float *out, int n) {
  __shared__ float tile[TILE + 2][TILE + 2];
  const int col = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int x = threadIdx.x + 1;
  const int y = threadIdx.y + 1;
  const bool inside = row < n && col < n;

  tile[y][x] = inside ? in[row * n + col] : 0.0f;
  if (x == 1)
    tile[y][0] = inside && col > 0 ? in[row * n + col - 1] : 0.0f;
  if (x == TILE)
    tile[y][TILE + 1] = inside && col + 1 < n ? in[row * n + col + 1] : 0.0f;
  if (y == 1)
    tile[0][x] = inside && row > 0 ? in[(row - 1) * n + col] : 0.0f;
  if (y == TILE)
    tile[TILE + 1][x] = inside && row + 1 < n ? in[(row + 1) * n + col] : 0.0f;
  __syncthreads();

  if (inside)
    out[row * n + col] =
        0.25f * (tile[y - 1][x] + tile[y + 1][x] + tile[y][x - 1] + tile[y][x + 1]);
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "laplace: %s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

int main() {
  std::vector<float> plate(N * N, 1.0f);
  const size_t bytes = plate.size() * sizeof(float);
  float *in = nullptr;
  float *out = nullptr;
  check(cudaMalloc(&in, bytes));
  check(cudaMalloc(&out, bytes));
  check(cudaMemcpy(in, plate.data(), bytes, cudaMemcpyHostToDevice));
  check(cudaMemset(out, 0, bytes));

  dim3 grid = (N / TILE, N / TILE);
  dim3 block = (TILE, TILE);
  laplace<<<grid, block>>>(in, out, N);
  check(cudaGetLastError());

  check(cudaMemcpy(plate.data(), out, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(in));
  check(cudaFree(out));

  int updated = 0;
  for (float value : plate)
    updated += value != 0.0f;
  std::printf("updated %d of %d points\n", updated, N * N);
  return 0;
}
