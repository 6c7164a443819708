// Kernels that the exact replica cannot judge: their threads run for long, or load before the
// guard.
#include "Scenario.cuh"

constexpr int bodies = 1000;
constexpr int manyRounds = 200000;

__device__ float pull(const float *in, int i, int rounds) {
  float sum = 0;
  for (int j = 0; j < rounds; ++j)
    sum += in[j % bodies] * i;
  return sum;
}

__global__ void attract(float *out, const float *in, int n, int rounds) {
  if (column() < n)
    out[column()] = pull(in, column(), rounds);
}

__global__ void accumulate(volatile float *out, int n, int rounds) {
  for (int j = 0; column() < n && j < rounds; ++j)
    out[column()] += j;
}

__global__ void farthest(int *result, const float *in, const float *others, int n, int rounds) {
  if (column() < n)
    atomicMax(result, pull(others, in[column()], rounds));
}

SCENARIO(longThreads) {
  attract<<<3, threads>>>(buffer(bodies), buffer(bodies), bodies, manyRounds);
  CHECK(cudaDeviceSynchronize());
  accumulate<<<3, threads>>>(buffer(bodies), bodies, manyRounds);
  CHECK(cudaDeviceSynchronize());
  farthest<<<3, threads>>>(buffer<int>(1), buffer(bodies), buffer(bodies), bodies, manyRounds);
}

SCENARIO(longNeighbour) {
  float *data = buffer(bodies);
  line<<<3, threads>>>(data, bodies);
  attract<<<4, threads>>>(buffer(bodies), data, bodies, manyRounds);
}

__global__ void attractInStrides(float *out, const float *in, int n, int stride, int steps,
                                 int rounds) {
  for (int step = 0; step < steps; ++step)
    for (int i = column(); i < n; i += stride)
      out[i] = pull(in, i + step, rounds);
}

/// Its place comes from a short loop.
__global__ void attractFrom(float *out, const float *in, const int *offsets, int parts, int n,
                            int rounds) {
  int i = column();
#pragma unroll 1
  for (int part = 0; part < parts; ++part)
    i += offsets[part];
  if (i < n)
    out[i] = pull(in, i, rounds);
}

SCENARIO(correctLongThreads) {
  attractInStrides<<<1, 32>>>(buffer(bodies), buffer(bodies), 330, 32, 2, manyRounds / 2);
  CHECK(cudaDeviceSynchronize());
  float *out = buffer(bodies);
  const float *in = buffer(bodies);
  for (const int parts : {0, 4}) {
    attractFrom<<<2, threads>>>(out, in, buffer(4, threads / 2), parts, bodies, manyRounds);
    CHECK(cudaDeviceSynchronize());
  }
}

__global__ void throughTile(float *out, const float4 *padded, int n) {
  __shared__ float tile[threads];
  const float4 own = padded[column()];
  tile[threadIdx.x] = own.x + own.w;
  __syncthreads();
  if (column() < n)
    out[column()] = tile[threadIdx.x ^ 1];
}

__global__ void whereClear(float *out, const int *flags, int n) {
  if (flags[column()] == 0 && column() < n)
    out[column()] = 1;
}

SCENARIO(loadBeforeGuard) {
  throughTile<<<roundedDown, threads>>>(buffer(count), buffer<float4>(count + threads), count);
}

SCENARIO(correctLoadBeforeGuard) {
  throughTile<<<roundedUp, threads>>>(buffer(count), buffer<float4>(count + 2 * threads), count);
  whereClear<<<4, threads>>>(buffer(2000), buffer(2000, 1), 2000);
}
