// Grids that are short, and correct ones that look it. A comment "HERE name" marks a line that a
// report must point to.
#include "Scenario.cuh"
#include "hook/Driver.h"

#include <dimcheck/runtime.h>

__global__ void plane(float *out, int width, int height) {
  if (column() < width && row() < height)
    out[row() * width + column()] = 1;
}

__global__ void volume(float *out, int n) {
  if (column() < n && row() < n && blockIdx.z < n)
    out[(blockIdx.z * n + row()) * n + column()] = 1;
}

__global__ void interior(float *out, int n) {
  if (column() > 0 && row() > 0 && column() < n - 1 && row() < n - 1)
    out[row() * n + column()] = 1;
}

__global__ void clear(float *out, int n) {
  if (column() < n)
    out[column()] = 0;
}

__device__ float blockSum(float value) {
  __shared__ float part[threads];
  part[threadIdx.x] = value;
  for (unsigned half = threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half];
  }
  return part[threadIdx.x];
}

__global__ void total(float *result, const float *in, int n) {
  const float sum = blockSum(column() < n ? in[column()] : 0);
  if (threadIdx.x == 0)
    atomicAdd(result, sum);
}

__global__ void partialSums(float *results, const float *in, int n) {
  const float sum = blockSum(column() < n ? in[column()] : 0);
  if (threadIdx.x == 0)
    results[blockIdx.x] = sum;
}

__global__ void histogram(int *bins, const int *in, int n) {
  if (column() < n)
    atomicAdd(&bins[in[column()]], 1);
}

__global__ void compact(int *out, int *size, const int *in, int n) {
  if (column() < n && in[column()] != 0)
    out[atomicAdd(size, 1)] = 1;
}

__global__ void product(float *c, const float *a, const float *b, int n) {
  __shared__ float left[16][16], right[16][16];
  float sum = 0;
  for (int k = 0; k < n; k += 16) {
    const int x = threadIdx.x, y = threadIdx.y;
    left[y][x] = row() < n && k + x < n ? a[row() * n + k + x] : 0;
    right[y][x] = column() < n && k + y < n ? b[(k + y) * n + column()] : 0;
    __syncthreads();
    for (int i = 0; i < 16; ++i)
      sum += left[y][i] * right[i][x];
    __syncthreads();
  }
  if (row() < n && column() < n)
    c[row() * n + column()] = sum;
}

__global__ void counted(float *const *out, const int *n) {
  if (column() < *n)
    (*out)[column()] = 1;
}

__constant__ int limit;
__constant__ float weights[4] = {1, 2, 3, 4};
__device__ float table[count];

__global__ void inVariables() {
  if (column() < limit)
    table[column()] = weights[column() % 4];
}

__global__ void filter(float *out, int n, int taps) {
  if (column() >= n)
    return;
  float sum = 0;
  for (int i = 0; i < taps; ++i)
    sum += weights[i] * column();
  out[column()] = sum;
}

/// Its warps meet, some of them with lanes that have returned.
__global__ void smooth(float *out, int n) {
  if (column() >= n)
    return;
  float value = out[column()];
  for (int step = 1; step < n % 7; step *= 2)
    value += __shfl_up_sync(~0U, value, step);
  __syncthreads();
  out[column()] = value;
}

__global__ void iterate(float *out, int n, int rounds) {
  if (column() >= n)
    return;
  float x = column();
  for (int i = 0; i < rounds; ++i)
    x = x * 0.5F + i;
  out[column()] = x;
}

__global__ void throughLargeFrame(float *out, int n) {
  if (column() >= n)
    return;
  volatile float own[1024];
  own[threadIdx.x] = 1;
  out[column()] = own[threadIdx.x];
}

__device__ __noinline__ void put(float *place, float value) { *place = value; }
__device__ __noinline__ void putRoot(float *place, float value) { put(place, sqrtf(value) / 3); }

__global__ void throughCalls(float *out, int n) {
  if (column() < n)
    putRoot(out + column(), column());
}

SCENARIO(calls) { throughCalls<<<roundedDown, threads>>>(buffer(count), count); }

SCENARIO(roundedDown) {
  float *out = buffer(count);
  line<<<roundedDown, threads>>>(out, count); // HERE rounded
  CHECK(cudaPeekAtLastError());
}

SCENARIO(shapes) {
  const dim3 tile(16, 16);
  plane<<<dim3(4, 16), tile>>>(buffer(256 * 64), 256, 64);
  plane<<<16, tile>>>(buffer(256 * 256), 256, 256);
  plane<<<dim3(15, 11), tile>>>(buffer(250 * 190), 250, 190);
  volume<<<dim3(2, 2), tile>>>(buffer(32 * 32 * 32), 32);
  interior<<<dim3(3, 100), 32>>>(buffer(100 * 100), 100);
  line<<<65535, threads>>>(buffer(20000000), 20000000);
}

SCENARIO(reductions) {
  total<<<roundedDown, threads>>>(buffer(1), buffer(count, 1.0F), count);
  partialSums<<<roundedDown, threads>>>(buffer(roundedDown), buffer(count, 1.0F), count);
  histogram<<<roundedDown, threads>>>(buffer<int>(4), buffer(count, 2), count);
  compact<<<roundedDown, threads>>>(buffer<int>(count), buffer<int>(1), buffer(count, 2), count);
}

SCENARIO(longBlocks) {
  const int n = 200;
  product<<<dim3(12, 13), dim3(16, 16)>>>(buffer(n * n), buffer(n * n), buffer(n * n), n);
  iterate<<<roundedDown, threads>>>(buffer(count), count, 2000);
  throughLargeFrame<<<roundedDown, threads>>>(buffer(count), count);
}

SCENARIO(longGrid) { iterate<<<1 << 16, threads>>>(buffer((1 << 24) + 1), (1 << 24) + 1, 4000); }

SCENARIO(constantTable) { filter<<<roundedDown, threads>>>(buffer(count), count, 4); }

SCENARIO(partialWarp) { smooth<<<roundedDown, threads>>>(buffer(count), count - 1); }

SCENARIO(boundsInMemory) {
  counted<<<roundedDown, threads>>>(buffer(1, buffer(count)), buffer(1, count));
  buffers.clear(); // One holds an address.
  CHECK(cudaMemcpyToSymbol(limit, &count, sizeof count));
  inVariables<<<roundedDown, threads>>>();
}

SCENARIO(kindsOfMemory) {
  float *managed = nullptr, *pinned = nullptr, *pooled = nullptr;
  CHECK(cudaMallocManaged(&managed, count * sizeof(float)));
  CHECK(cudaMallocHost(&pinned, count * sizeof(float)));
  CHECK(cudaMallocAsync(&pooled, count * sizeof(float), nullptr));
  line<<<roundedDown, threads>>>(managed, count);
  line<<<roundedDown - 1, threads>>>(pinned, count);
  line<<<roundedDown - 2, threads>>>(pooled, count);
}

SCENARIO(betweenFullPasses) {
  float *out = buffer(count);
  clear<<<roundedUp, threads>>>(out, count);
  for (int i = 0; i < 100; ++i)
    line<<<roundedDown, threads>>>(out, count);
  clear<<<roundedUp, threads>>>(out, count);
}

SCENARIO(largerCount) {
  float *out = buffer(count);
  line<<<roundedDown, threads>>>(out, roundedDown * threads);
  line<<<roundedDown, threads>>>(out, count); // HERE larger
}

SCENARIO(lateInTheRun) {
  float *out = buffer(count);
  for (int i = 0; i < 3000; ++i)
    line<<<roundedDown, threads>>>(out, i < 2000 ? 1 + i : count);
}

SCENARIO(everyCall) {
  struct {
    float *out;
    int n;
  } packed = {nullptr, count};
  void *arguments[] = {&packed.out, &packed.n};
  unsigned blocks = 10;
  const auto grid = [&] {
    packed.out = buffer(count);
    return ++blocks;
  };
  const auto *stub = reinterpret_cast<const void *>(line);
  cudaLaunchKernel(stub, grid(), threads, arguments);            // HERE call
  cudaLaunchCooperativeKernel(stub, grid(), threads, arguments); // HERE call
  const cudaLaunchConfig_t config = {grid(), threads, 64, newStream(), nullptr, 0};
  cudaLaunchKernelEx(&config, line, packed.out, count); // HERE call
  CHECK(cudaDeviceSynchronize());

  CUfunction f = nullptr;
  CHECK(cudaGetFuncBySymbol(&f, reinterpret_cast<void *>(line)));
  std::size_t bytes = sizeof(float *) + sizeof(int);
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &packed, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  const auto launch = DIMCHECK_DRIVER(cuLaunchKernel);
  launch(f, grid(), 1, 1, threads, 1, 1, 0, nullptr, nullptr, extra); // HERE call
}

template <typename Body> static cudaGraphExec_t captured(Body body) {
  cudaStream_t stream = newStream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  body(stream);
  CHECK(cudaStreamEndCapture(stream, &graph));
  CHECK(cudaGraphInstantiate(&executable, graph));
  CHECK(cudaGraphDestroy(graph));
  return executable;
}

/// A graph of one node, whose grid is changed after it is instantiated.
static cudaGraphExec_t updated(int before, int after) {
  float *out = buffer(count);
  int n = count;
  void *arguments[] = {&out, &n};
  cudaKernelNodeParams parameters = {
      reinterpret_cast<void *>(line), dim3(before), threads, 0, arguments, nullptr};
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaGraphCreate(&graph, 0));
  CHECK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters));
  CHECK(cudaGraphInstantiate(&executable, graph));
  parameters.gridDim = after;
  CHECK(cudaGraphExecKernelNodeSetParams(executable, node, &parameters));
  return executable;
}

SCENARIO(graphs) {
  float *out = buffer(count);
  cudaGraphExec_t executable = captured([&](cudaStream_t stream) {
    clear<<<roundedUp, threads, 0, stream>>>(out, count);
    line<<<roundedDown, threads, 0, stream>>>(out, count);
  });
  for (int i = 0; i < 3; ++i)
    CHECK(cudaGraphLaunch(executable, nullptr));          // HERE graph
  CHECK(cudaGraphLaunch(updated(roundedUp, 7), nullptr)); // HERE graph
}

SCENARIO(correctGraphs) {
  CHECK(cudaGraphLaunch(updated(7, roundedUp), nullptr));
  float **out = buffer(1, buffer(count));
  int *n = buffer(1, count);
  buffers.clear();
  // The count is right only once the first node has run.
  CHECK(cudaGraphLaunch(captured([&](cudaStream_t stream) {
                          CHECK(cudaMemsetAsync(n, 0, sizeof(int), stream));
                          counted<<<1, threads, 0, stream>>>(out, n);
                        }),
                        nullptr));
}

SCENARIO(interface) {
  float *out = buffer(count);
  for (const int blocks : {roundedDown, roundedUp, roundedDown}) {
    line<<<blocks, threads>>>(out, count);
    std::printf("%zu findings\n", dimcheck::checkNow().size());
  }
  {
    const dimcheck::ScopedDisable deliberate;
    line<<<1, threads>>>(out, count);
  }
  std::printf("%zu findings\n", dimcheck::checkNow().size());
}

SCENARIO(refusedAndShort) {
  line<<<1, threads, 100 << 10>>>(buffer(count), count);
  line<<<count / (1 << 20), threads>>>(buffer(count), count);
}

SCENARIO(oneRow) { plane<<<roundedUp, threads>>>(buffer(count), count, 1); }

SCENARIO(flat) { plane<<<16, 16>>>(buffer(256 * 256), 256, 256); }

__global__ void strided(float *out, int n) {
  for (int i = column(); i < n; i += gridDim.x * blockDim.x)
    out[i] += 1;
}

__global__ void stridedByArgument(float *out, int n, int stride) {
  for (int i = column(); i < n; i += stride)
    out[i] += 1;
}

__global__ void stridedTotal(float *result, const float *in, int n) {
  float own = 0;
  for (int i = column(); i < n; i += gridDim.x * blockDim.x)
    own += in[i];
  if (const float sum = blockSum(own); threadIdx.x == 0)
    atomicAdd(result, sum);
}

__global__ void stridedPartialSums(float *results, const float *in, int n) {
  if (blockIdx.x * blockDim.x >= n)
    return;
  float own = 0;
  for (int i = column(); i < n; i += gridDim.x * blockDim.x)
    own += in[i];
  if (const float sum = blockSum(own); threadIdx.x == 0)
    results[blockIdx.x] = sum;
}

__global__ void bothHalves(float *out, int n) {
  if (column() < n)
    out[column()] = 1;
  if (column() + n / 2 < n)
    out[column() + n / 2] = 1;
}

__global__ void linearised(float *out, int n) {
  if (const int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x; i < n)
    out[i] = 1;
}

__global__ void fromQueue(float *out, int *next, int n) {
  for (int i = column(); i < n; i = gridDim.x * blockDim.x + atomicAdd(next, 1))
    out[i] = 1;
}

__global__ void unguarded(float *a, float *b) {
  a[column()] = 1;
  b[column()] = 1;
}

__global__ void whereSet(float *out, const int *flags) {
  if (flags[column()] != 0)
    out[column()] = 1;
}

__global__ void wraps(float *out) { out[blockIdx.x % 4 * blockDim.x + threadIdx.x] = 1; }

SCENARIO(wholeGrids) {
  line<<<roundedUp, threads>>>(buffer(count), count);
  line<<<4, threads>>>(buffer(count), 1000); // A prefix.
  plane<<<dim3(16, 12), dim3(16, 16)>>>(buffer(250 * 190), 250, 190);
  total<<<roundedUp, threads>>>(buffer(1), buffer(count, 1.0F), count);
  strided<<<7, threads>>>(buffer(count), count);
  stridedByArgument<<<7, threads>>>(buffer(count), count, 7 * threads);
  stridedTotal<<<64, threads>>>(buffer(1), buffer(count, 1.0F), count);
  stridedPartialSums<<<64, threads>>>(buffer(roundedUp), buffer(count, 1.0F), count);
  bothHalves<<<8, threads>>>(buffer(4096), 4096);
  linearised<<<dim3(20, 20), threads>>>(buffer(count), count);
}

SCENARIO(noGuards) {
  unguarded<<<4, threads>>>(buffer(2000), buffer(2000));
  wraps<<<4, threads>>>(buffer(4 * threads));
  int *flags = buffer<int>(1 << 22);
  CHECK(cudaMemset(flags, 1, 8192));
  whereSet<<<4, threads>>>(buffer(1 << 22), flags);
}

SCENARIO(persistent) { fromQueue<<<4, threads>>>(buffer(count), buffer<int>(1), count); }

__global__ void chunk(float *out, int first, int n) {
  if (first + column() < n)
    out[first + column()] += 1;
}

__global__ void tileAt(float *out, int left, int top, int n) {
  if (left + column() < n && top + row() < n)
    out[(top + row()) * n + left + column()] += 1;
}

__global__ void tail(float *out, int first) { out[first + threadIdx.x] = 2; }

SCENARIO(chunks) {
  constexpr int blocks = 100, size = blocks * threads;
  float *out = buffer(count);
  for (int first = 0; first < count; first += size)
    chunk<<<blocks, threads>>>(out, first, count);
  dimcheck::checkNow();
  for (int first = 3 * size; first >= 0; first -= size)
    chunk<<<blocks, threads>>>(out, first, count);
  dimcheck::checkNow();
  for (int first = 0; first < count; first += size)
    line<<<blocks, threads, 0, newStream()>>>(out + first, count - first);
  CHECK(cudaDeviceSynchronize());
  for (int top = 0; top < 300; top += 64)
    for (int left = 0; left < 300; left += 64)
      tileAt<<<dim3(4, 4), dim3(16, 16)>>>(out, left, top, 300);
}

SCENARIO(boundaries) {
  float *before = buffer(count), *after = buffer(count);
  tail<<<1, count % threads>>>(before, roundedDown * threads);
  line<<<roundedDown, threads>>>(before, count);
  dimcheck::checkNow();
  line<<<roundedDown, threads>>>(after, count);
  tail<<<1, count % threads>>>(after, roundedDown * threads);
}
