// `probes first` times the first launch of each of several kernels, which is when dimcheck probes.
// `probes steps N` times N steps of a small simulation. It knows nothing of dimcheck; probes.py
// runs it under each tool.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string>

namespace {

using Clock = std::chrono::steady_clock;

constexpr int side = 1000;
constexpr int count = side * side;
constexpr int threads = 256;
constexpr int blocks = (count + threads - 1) / threads;
const dim3 tile(16, 16);
const dim3 tiles((side + 15) / 16, (side + 15) / 16);

__device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }

template <int Copy> __global__ void guarded(float *out, int n, float time) {
  if (column() < n)
    out[column()] += time;
}

__global__ void unguarded(float *out) { out[column()] = 1; }

__global__ void unguardedCopy(float *out, const float *in) { out[column()] = in[column()]; }

__global__ void strided(float *out, int n) {
  for (int i = column(); i < n; i += gridDim.x * blockDim.x)
    out[i] *= 0.5F;
}

__global__ void stencil(float *out, const float *in, int n) {
  if (const int i = row() * n + column();
      column() > 0 && row() > 0 && column() < n - 1 && row() < n - 1)
    out[i] = 0.25F * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
}

__global__ void reduce(float *sum, const float *in, int n) {
  float value = column() < n ? in[column()] : 0;
  for (int half = warpSize / 2; half > 0; half /= 2)
    value += __shfl_down_sync(~0U, value, half);
  if (threadIdx.x % warpSize == 0)
    atomicAdd(sum, value);
}

__global__ void product(float *c, const float *a, int n) {
  __shared__ float left[16][16], right[16][16];
  const int x = threadIdx.x, y = threadIdx.y;
  float sum = 0;
  for (int k = 0; k < n; k += 16) {
    left[y][x] = row() < n && k + x < n ? a[row() * n + k + x] : 0;
    right[y][x] = column() < n && k + y < n ? a[(k + y) * n + column()] : 0;
    __syncthreads();
    for (int i = 0; i < 16; ++i)
      sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row() < n && column() < n)
    c[row() * n + column()] = sum;
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "probes: %s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

template <typename Work> void printMilliseconds(const char *name, Work work) {
  check(cudaDeviceSynchronize());
  const auto start = Clock::now();
  work();
  check(cudaDeviceSynchronize());
  std::printf("%s: %f\n", name,
              std::chrono::duration<double, std::milli>(Clock::now() - start).count());
}

} // namespace

int main(int argc, char **argv) {
  float *a = nullptr, *b = nullptr, *c = nullptr, *sum = nullptr;
  check(cudaMalloc(&a, count * sizeof(float)));
  check(cudaMalloc(&b, count * sizeof(float)));
  check(cudaMalloc(&c, count * sizeof(float)));
  check(cudaMalloc(&sum, sizeof(float)));
  check(cudaMemset(a, 0, count * sizeof(float)));

  if (argc == 3 && argv[1] == std::string("steps")) {
    printMilliseconds("steps", [&, steps = std::atoi(argv[2])] {
      for (int step = 0; step < steps; ++step) {
        guarded<0><<<blocks, threads>>>(a, count, step);
        stencil<<<tiles, tile>>>(b, a, side);
        strided<<<512, threads>>>(b, count);
        product<<<tiles, tile>>>(a, b, side);
        reduce<<<blocks, threads>>>(sum, a, count);
        check(cudaDeviceSynchronize());
      }
    });
    return 0;
  }
  printMilliseconds("first in the process", [&] { guarded<0><<<blocks, threads>>>(a, count, 1); });
  printMilliseconds("guarded", [&] { guarded<1><<<blocks, threads>>>(a, count, 1); });
  printMilliseconds("the same, new arguments",
                    [&] { guarded<1><<<blocks, threads>>>(a, count, 2); });
  printMilliseconds("unguarded", [&] { unguarded<<<count / threads, threads>>>(b); });
  printMilliseconds("unguarded, on a prefix",
                    [&] { unguardedCopy<<<blocks / 2, threads>>>(b, a); });
  printMilliseconds("grid-stride loop", [&] { strided<<<512, threads>>>(b, count); });
  printMilliseconds("2D stencil", [&] { stencil<<<tiles, tile>>>(b, a, side); });
  printMilliseconds("reduction", [&] { reduce<<<blocks, threads>>>(sum, a, count); });
  printMilliseconds("tiled matrix product", [&] { product<<<tiles, tile>>>(b, a, side); });
  printMilliseconds("a short grid", [&] { guarded<2><<<blocks - 1, threads>>>(c, count, 1); });
}
