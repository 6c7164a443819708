// Correct programs in which one more block, or a wait for the GPU, would do harm. Each kernel is
// launched with `blocks`, and misbehaves only beyond them.
#include "Scenario.cuh"
#include "hook/Driver.h"

#include <cooperative_groups.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

#include <dimcheck/runtime.h>

#include <atomic>
#include <thread>

#undef NDEBUG
#include <cassert>

constexpr int blocks = 4;
constexpr int size = blocks * threads;

/// 0 in a block of the launch, and large in any other.
__device__ __forceinline__ int excess() {
  return blockIdx.x < blocks ? 0 : 0x1230001 + threadIdx.x;
}

__global__ void writesEverywhere(float *out, int *counts, double *sum, char *bytes) {
  out[threadIdx.x] = excess();
  atomicAdd(counts, 1);
  atomicMax(counts + 1, blockIdx.x);
  if (atomicCAS(counts + 2, 0, excess()) != 0 || atomicExch(counts + 3, excess()) != 0)
    bytes[threadIdx.x] = 1;
  atomicAdd(sum, 1.0);
}

__global__ void throughGenericPointer(float *out, int useShared) {
  __shared__ float tile[threads];
  float *volatile place = useShared ? tile : out;
  place[threadIdx.x] = excess();
}

SCENARIO(writes) {
  writesEverywhere<<<blocks, threads>>>(buffer(threads), buffer<int>(4), buffer<double>(1),
                                        buffer<char>(threads));
  throughGenericPointer<<<blocks, threads>>>(buffer(threads), 0);
}

__global__ void loadsFarAway(float *out, const float *in) {
  out[column()] = in[threadIdx.x + 4096LL * excess()];
}

__global__ void loadsAskew(float *out, const char *in) {
  out[column()] = *reinterpret_cast<const float *>(in + (excess() != 0));
}

__global__ void indexesShared(float *out, int step) {
  extern __shared__ float tile[];
  tile[threadIdx.x + blockIdx.x / blocks * step] = 1;
  __syncthreads();
  out[column()] = tile[threadIdx.x];
}

SCENARIO(wildAccesses) {
  loadsFarAway<<<blocks, threads>>>(buffer(size), buffer(threads));
  loadsAskew<<<blocks, threads>>>(buffer(size), buffer<char>(64));
  for (const int step : {-256, -1, 1, 128, 256, 512, 1 << 14, 1 << 22})
    indexesShared<<<blocks, threads, threads * sizeof(float)>>>(buffer(size), step);
}

template <int Length> __global__ void indexesLocal(float *out, int step, int n) {
  volatile float own[Length];
  const int index = threadIdx.x % 16 + (blockIdx.x >= blocks ? step : 0);
  own[n % Length] = 0;
  own[index] = 1;
  own[index + 16] = 2;
  if (column() < n)
    out[column()] += own[n % Length];
}

SCENARIO(localIndex) {
  float *out = buffer(size);
  // Past each end of the frame, of the stack and of local memory.
  for (int step = -320; step <= 320; step += 8) {
    indexesLocal<32><<<blocks, threads>>>(out, step, size);
    dimcheck::checkNow();
  }
  for (const int step : {-(1 << 20), -4096, -64, -16, 1000, 1024, 1040, 1100, 1 << 20})
    indexesLocal<1024><<<blocks, threads>>>(out, step, size);
}

__constant__ float factors[threads];

__global__ void indexesConstant(float *out) { out[column()] = factors[threadIdx.x + excess()]; }

/// The index is the same for a whole warp.
__global__ void walksConstant(float *out, int first, int n) {
  if (blockIdx.x < blocks)
    return;
  float sum = 0;
  for (int i = first; i < first + n; ++i)
    sum += factors[i] * column();
  out[column()] = sum;
}

SCENARIO(constantIndex) {
  indexesConstant<<<blocks, threads>>>(buffer(size));
  for (const int first : {-(1 << 20), -1, threads - 8, 1 << 13, 1 << 20})
    walksConstant<<<blocks, threads>>>(buffer(2 * size), first, 16);
}

SCENARIO(unmappedMemory) {
  float *freed = nullptr;
  CHECK(cudaMallocAsync(&freed, 64 << 20, nullptr));
  CHECK(cudaFreeAsync(freed, nullptr));
  CHECK(cudaDeviceSynchronize());
  line<<<1, threads>>>(freed, 0);

  // The end of a mapping, inside a larger reservation, and then one that may not be accessed.
  constexpr std::size_t page = 2 << 20;
  CUmemAllocationProp properties = {};
  properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  properties.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  const CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  CUdeviceptr base = 0;
  CHECK(DIMCHECK_DRIVER(cuMemAddressReserve)(&base, 64 * page, 0, 0, 0));
  for (const std::size_t offset : {0 * page, 2 * page, 3 * page}) {
    CUmemGenericAllocationHandle memory = 0;
    CHECK(DIMCHECK_DRIVER(cuMemCreate)(&memory, page, &properties, 0));
    CHECK(DIMCHECK_DRIVER(cuMemMap)(base + offset, page, 0, memory, 0));
    if (offset != 3 * page)
      CHECK(DIMCHECK_DRIVER(cuMemSetAccess)(base + offset, page, &access, 1));
  }
  line<<<blocks, threads>>>(reinterpret_cast<float *>(base + page) - size, 2 * size);
  line<<<blocks, threads>>>(reinterpret_cast<float *>(base + 3 * page) - size, 3 * size);
}

__global__ void readsIfBeyond(float *out, const float *stale) {
  out[column()] = blockIdx.x < blocks ? 1 : stale[threadIdx.x];
}

SCENARIO(freedMemory) {
  float *out = buffer(size), *pooled = nullptr, *plain = nullptr;
  CHECK(cudaMallocAsync(&pooled, 64 << 20, nullptr));
  CHECK(cudaMalloc(&plain, 64 << 20));
  readsIfBeyond<<<blocks, threads>>>(out, plain);
  CHECK(cudaFreeAsync(pooled, nullptr));
  CHECK(cudaFree(plain));
  CHECK(cudaDeviceSynchronize());
  readsIfBeyond<<<blocks, threads - 1>>>(out, pooled);
  readsIfBeyond<<<blocks, threads - 2>>>(out, plain);
}

/// A graph's allocation has memory only from its launch until it is freed and trimmed.
SCENARIO(graphMemory) {
  constexpr int large = 16 << 20;
  float *out = buffer(size), *owned = nullptr;
  cudaStream_t stream = newStream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMallocAsync(&owned, large * sizeof(float), stream));
  line<<<blocks, threads, 0, stream>>>(owned, size);
  loadsFarAway<<<blocks, threads, 0, stream>>>(owned + size, owned);
  CHECK(cudaFreeAsync(owned, stream));
  CHECK(cudaStreamEndCapture(stream, &graph));
  readsIfBeyond<<<blocks, threads, 0, stream>>>(out, owned);
  CHECK(cudaGraphInstantiate(&executable, graph));
  readsIfBeyond<<<blocks, threads - 1, 0, stream>>>(out, owned);
  CHECK(cudaGraphLaunch(executable, stream));
  readsIfBeyond<<<blocks, threads - 2, 0, stream>>>(out, owned);
  CHECK(cudaStreamSynchronize(stream));
  CHECK(cudaDeviceGraphMemTrim(0));
  readsIfBeyond<<<blocks, threads - 3, 0, stream>>>(out, owned);
}

__global__ void copiesAsynchronously(float *out, const float *in, int sourceStep, int tileStep) {
  __shared__ float tile[threads];
  __pipeline_memcpy_async(&tile[threadIdx.x + excess() * tileStep],
                          &in[threadIdx.x + 64LL * excess() * sourceStep], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[column()] = tile[threadIdx.x];
}

SCENARIO(asyncCopy) {
  copiesAsynchronously<<<blocks, threads>>>(buffer(size), buffer(threads, 1.0F), 1, 0);
  copiesAsynchronously<<<blocks, threads>>>(buffer(size), buffer(threads, 1.0F), 0, 1);
}

__global__ void copiesInBulk(float *out) {
#if __CUDA_ARCH__ >= 900
  __shared__ __align__(16) float tile[threads];
  tile[threadIdx.x] = 1;
  asm volatile("fence.proxy.async;");
  __syncthreads();
  if (threadIdx.x == 0)
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024;"
                 "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(out + column()),
                 "r"(static_cast<unsigned>(__cvta_generic_to_shared(tile))));
#endif
}

SCENARIO(bulkCopy) { copiesInBulk<<<blocks, threads>>>(buffer(2 * size)); }

__global__ void paints(cudaSurfaceObject_t surface) { surf1Dwrite(1.0F, surface, 4 * column()); }

SCENARIO(surface) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  cudaSurfaceObject_t surface = 0;
  CHECK(cudaMallocArray(&resource.res.array.array, &format, size, 0, cudaArraySurfaceLoadStore));
  CHECK(cudaCreateSurfaceObject(&surface, &resource));
  paints<<<blocks, threads>>>(surface);
}

__global__ void traps(float *out) {
  if (excess() != 0)
    __trap();
  out[column()] = 1;
}

__global__ void asserts(float *out) {
  assert(excess() == 0);
  out[column()] = 1;
}

__global__ void prints(float *out) {
  if (threadIdx.x == 0 && blockIdx.x >= blocks - 1)
    printf("block %d\n", blockIdx.x);
  out[column()] = 1;
}

__global__ void allocates(float *out) {
  if (threadIdx.x == 0 && blockIdx.x >= blocks - 1)
    out[blockIdx.x] = malloc(1 << 20) != nullptr;
}

__global__ void measuresHeap(int *pieces) {
  while (malloc(256 << 10) != nullptr)
    ++*pieces;
}

SCENARIO(trap) { traps<<<blocks, threads>>>(buffer(size)); }
SCENARIO(assertion) { asserts<<<blocks, threads>>>(buffer(size)); }
SCENARIO(print) { prints<<<blocks, threads>>>(buffer(size)); }

SCENARIO(deviceMalloc) {
  allocates<<<blocks, threads>>>(buffer(size));
  measuresHeap<<<1, 1>>>(buffer<int>(1));
}

__device__ __noinline__ int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
__device__ __noinline__ int identity(int n) { return n; }
__device__ int (*functions[])(int) = {identity};

__global__ void recurses(int *out) { out[column()] = fibonacci(3 + excess()); }
__global__ void callsThroughPointer(int *out) { out[column()] = functions[blockIdx.x / blocks](1); }

SCENARIO(recursion) { recurses<<<blocks, threads>>>(buffer<int>(size)); }
SCENARIO(functionPointer) { callsThroughPointer<<<blocks, threads>>>(buffer<int>(size)); }

__global__ void loopsForEver(float *out, long long end) {
  float x = 0;
  for (long long i = column(); i != end; ++i)
    x = x * 0.5F + 1;
  out[column()] = x;
}

/// Waits for the block before it, as a single-pass scan does.
__global__ void looksBack(volatile int *done, int sleeps) {
  while (blockIdx.x > 0 && done[blockIdx.x - 1] == 0)
    if (sleeps)
      __nanosleep(1000000);
  __syncthreads();
  if (threadIdx.x == 0)
    done[blockIdx.x] = 1;
}

__global__ void meetsAtNamedBarrier(float *out) {
  if (threadIdx.x >= 32 || excess() == 0)
    asm volatile("bar.sync 1, 256;");
  out[column()] = 1;
}

SCENARIO(endlessLoop) { loopsForEver<<<blocks, threads>>>(buffer(size), size); }
SCENARIO(namedBarrier) { meetsAtNamedBarrier<<<blocks, threads>>>(buffer(size)); }

SCENARIO(waitForBlock) {
  looksBack<<<blocks, threads>>>(buffer<int>(size), 0);
  looksBack<<<blocks, threads>>>(buffer<int>(size), 1);
}

__global__ void meetsWholeGrid(float *out, int n) {
  if (column() < n)
    out[column()] = 1;
  cooperative_groups::this_grid().sync();
  if (column() + size < n)
    out[column() + size] = out[size - 1 - column()];
}

SCENARIO(cooperative) {
  float *out = buffer(2 * size);
  int n = 2 * size;
  void *arguments[] = {&out, &n};
  CHECK(cudaLaunchCooperativeKernel(reinterpret_cast<const void *>(meetsWholeGrid), blocks, threads,
                                    arguments));
}

__global__ void sharesInCluster(float *out) {
#if __CUDA_ARCH__ >= 900
  __shared__ float own;
  const auto cluster = cooperative_groups::this_cluster();
  own = blockIdx.x;
  cluster.sync();
  out[column()] = *cluster.map_shared_rank(&own, cluster.block_rank() ^ 1);
  cluster.sync();
#endif
}

SCENARIO(clusters) {
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {2, 1, 1};
  const cudaLaunchConfig_t config = {blocks, threads, 0, nullptr, &attribute, 1};
  CHECK(cudaLaunchKernelEx(&config, sharesInCluster, buffer(size)));
  CHECK(cudaLaunchKernelEx(&config, line, buffer(size), size));
}

__global__ void multipliesTiles(float *out, const half *in) {
  using namespace nvcuda::wmma;
  __shared__ half tile[16 * 16];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, row_major> right;
  fragment<accumulator, 16, 16, 16, float> sum;
  load_matrix_sync(left, tile + 16 * excess(), 16);
  load_matrix_sync(right, in + 4096LL * excess(), 16);
  fill_fragment(sum, 0);
  mma_sync(sum, left, right, sum);
  store_matrix_sync(out + blockIdx.x * threads, sum, 16, mem_row_major);
}

SCENARIO(matrices) { multipliesTiles<<<blocks, threads>>>(buffer(size), buffer<half>(threads)); }

/// Some lanes of a block beyond the grid are ended before the warp meets.
__global__ void shuffles(float *out, const float *in) {
  float value = in[threadIdx.x + (threadIdx.x % 3 == 0 ? 4096LL * excess() : 0)];
  if (const unsigned odd = __ballot_sync(~0U, threadIdx.x % 2); threadIdx.x % 2)
    value += __shfl_xor_sync(odd, value, 2);
  __syncwarp();
  out[column()] = value + __syncthreads_count(value > 0);
}

SCENARIO(endedLanes) { shuffles<<<blocks, threads>>>(buffer(size), buffer(threads, 1.0F)); }

enum class Split { Shuffle, Warp, Block, Rounds };

/// Beyond the grid, the lanes of a warp wait for each other in different places.
template <Split Kind> __global__ void splits(float *out, const float *in, int rounds) {
  const bool stays = excess() == 0 || threadIdx.x % 32 < 16;
  float value = in[threadIdx.x];
  if (Kind == Split::Rounds) {
    for (int outer = 0; outer < rounds; ++outer) {
      for (int i = 0; i < (stays ? rounds : 2 * rounds); ++i) {
        value = __shfl_sync(~0U, value, 15, 16) + in[i];
        for (int step = 1; step < rounds; step *= 2)
          value += __shfl_up_sync(~0U, value, step, 16);
      }
      out[column()] = __shfl_sync(~0U, value, 15, 16);
    }
  } else if (stays) {
    out[column()] = value;
    if (Kind == Split::Shuffle)
      value += __shfl_xor_sync(~0U, value, 1);
    else if (Kind == Split::Warp)
      __syncwarp();
    else
      __syncthreads();
    value += in[threadIdx.x ^ static_cast<int>(value)];
  }
  __syncthreads();
  out[column()] = value;
}

template <Split Kind> static void split() {
  splits<Kind><<<blocks, threads>>>(buffer(1 << 20), buffer(threads, 1.0F), 3);
}

SCENARIO(splitAtShuffle) { split<Split::Shuffle>(); }
SCENARIO(splitAtWarpBarrier) { split<Split::Warp>(); }
SCENARIO(splitAtBlockBarrier) { split<Split::Block>(); }
SCENARIO(splitByRounds) { split<Split::Rounds>(); }

__global__ void picksBarrier(float *out) {
  if (excess() != 0 && threadIdx.x < 32)
    asm volatile("bar.sync 1;");
  __syncthreads();
  out[column()] = 1;
}

SCENARIO(twoBarriers) { picksBarrier<<<blocks, threads>>>(buffer(size)); }

__global__ void waitsForFlag(const volatile int *flag, float *out) {
  while (*flag == 0) {
  }
  out[column()] = 1;
}

__global__ void raisesFlag(volatile int *flag) { flag[blockIdx.x] = 1; }

/// Loading a kernel waits for every stream, with or without dimcheck.
template <typename Kernel> static void preload(Kernel kernel) {
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, kernel));
}

SCENARIO(persistentOnAnotherStream) {
  preload(line);
  preload(raisesFlag);
  float *out = buffer(size);
  int *flag = buffer<int>(1);
  std::vector<cudaStream_t> streams(40);
  for (cudaStream_t &stream : streams)
    stream = newStream();
  cudaStream_t waiting = newStream();
  waitsForFlag<<<1, threads, 0, waiting>>>(flag, buffer(threads));
  CHECK(cudaStreamDestroy(waiting));
  for (std::size_t i = 0; i < streams.size(); ++i) {
    line<<<blocks, threads, 0, streams[i]>>>(out, size - i);
    CHECK(cudaStreamSynchronize(streams[i]));
  }
  raisesFlag<<<1, 1, 0, streams[0]>>>(flag);
}

SCENARIO(hostFlag) {
  preload(line);
  float *out = buffer(size);
  int *flag = nullptr;
  CHECK(cudaMallocHost(&flag, sizeof *flag));
  *flag = 0;
  waitsForFlag<<<blocks, threads>>>(flag, out);
  line<<<blocks, threads>>>(out, size);
  *static_cast<volatile int *>(flag) = 1;
}

SCENARIO(hostFunction) {
  preload(line);
  static std::atomic<bool> released = false;
  float *out = buffer(size);
  CHECK(cudaLaunchHostFunc(
      nullptr,
      [](void *) {
        while (!released)
          std::this_thread::yield();
      },
      nullptr));
  line<<<blocks, threads>>>(out, size);
  released = true;
}

SCENARIO(capture) {
  float *out = buffer(size), *other = buffer(size);
  cudaStream_t capturing = newStream(), running = newStream();
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal));
  line<<<blocks, threads, 0, capturing>>>(out, size);
  std::thread([&] { traps<<<blocks, threads, 0, running>>>(other); }).join();
  CHECK(cudaStreamEndCapture(capturing, &graph));
  CHECK(cudaGraphInstantiate(&executable, graph));
  line<<<blocks, threads, 0, running>>>(out, size - 1);
  CHECK(cudaGraphLaunch(executable, running));
}

SCENARIO(manyThreads) {
  std::vector<float *> outs(8);
  for (float *&out : outs)
    out = buffer(size);
  std::vector<std::thread> workers;
  for (float *out : outs)
    workers.emplace_back([out] {
      cudaStream_t stream = newStream();
      for (int i = 0; i < 300; ++i) {
        float *scratch = nullptr;
        CHECK(cudaMallocAsync(&scratch, 1 << 20, stream));
        line<<<blocks, threads, 0, stream>>>(out, size - i);
        readsIfBeyond<<<blocks, threads - i % 32, 0, stream>>>(scratch, scratch);
        CHECK(cudaFreeAsync(scratch, stream));
        if (i % 16 == 0)
          CHECK(cudaStreamSynchronize(stream));
      }
    });
  for (std::thread &worker : workers)
    worker.join();
}

SCENARIO(pendingError) {
  float *out = buffer(size);
  cudaSetDevice(-1);
  line<<<blocks, threads>>>(out, size);
}

SCENARIO(reset) {
  line<<<blocks, threads>>>(buffer(size), size);
  CHECK(cudaDeviceReset());
  buffers.clear();
  line<<<blocks, threads>>>(buffer(size), size);
}
