// What only traceWrites does: bytes, layouts, kinds of store, and what it must refuse.
#include "GpuTest.cuh"

#include <optional>
#include <thread>

namespace {

using namespace dimcheck;

struct Particle {
  float x, y, z;
};

template <class T> __global__ void store(T *out) { out[globalX()] = T{}; }

/// Each thread stores to `count` bytes, twice.
__global__ void storeBytes(volatile char *out, int stride, int count) {
  for (int i = 0; i < 2 * count; ++i)
    out[globalX() * stride + i % count] = 1;
}

__global__ void increment(float *data) { data[globalX()] += 1; }
__global__ void copy(const float *in, float *out) { out[globalX()] = in[globalX()]; }
__global__ void histogram(unsigned *bins) { atomicAdd(&bins[threadIdx.x % 8], 1); }
__global__ void takeTickets(unsigned *bins, unsigned *tickets) {
  tickets[threadIdx.x] = atomicExch(&bins[threadIdx.x % 8], 1);
}

/// The pointer may be to shared or to global memory, so this is a generic store.
__global__ void storeGeneric(float *out, bool toShared) {
  __shared__ float staged[32];
  float *volatile target = toShared ? staged : out;
  target[threadIdx.x] = 1;
}

__global__ void storePitched(char *out, size_t pitch) {
  reinterpret_cast<float *>(out + blockIdx.x * pitch)[threadIdx.x] = 1;
}

__global__ void waitFor(volatile int *flag, float *out) {
  while (*flag == 0) {
  }
  out[0] = 1;
}

__global__ void release(volatile int *flag, float *out) {
  *flag = 1;
  out[1] = 1;
}

struct Graph {
  Graph(cudaStream_t stream, float *data) {
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    increment<<<1, 32, 0, stream>>>(data);
    cudaStreamEndCapture(stream, &graph);
    EXPECT_EQ(cudaGraphInstantiate(&exec, graph), cudaSuccess);
  }
  ~Graph() {
    cudaGraphExecDestroy(exec);
    cudaGraphDestroy(graph);
  }
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
};

float first(const float *data) {
  float value = -1;
  EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
  cudaMemcpy(&value, data, sizeof(value), cudaMemcpyDeviceToHost);
  return value;
}

using Trace = GpuTest;

TEST_F(Trace, VectorStoresSpanElements) {
  const Buffer<float> out(130);
  const auto body = [&] { store<<<1, 32>>>(reinterpret_cast<float4 *>(out.data)); };
  EXPECT_THAT(traceWrites(out.data, {130}, body), HasCounts(2, 0));
  EXPECT_THAT(traceWrites(reinterpret_cast<char *>(out.data), {520}, body), HasCounts(8, 0));
  // A view that starts and ends in the middle of a vector.
  EXPECT_THAT(traceWrites(out.data + 1, {5}, body), CoveredExactlyOnce());
  EXPECT_THAT(traceWrites(reinterpret_cast<char *>(out.data) + 3, {30}, body),
              CoveredExactlyOnce());
}

TEST_F(Trace, RepeatsAreJudgedByTheByte) {
  const Buffer<Particle> out(32);
  const auto bytes = [&](int threads, int stride, int count) {
    return traceWrites(out.data, {32}, [&] {
      storeBytes<<<1, threads>>>(reinterpret_cast<char *>(out.data), stride, count);
    });
  };
  EXPECT_THAT(bytes(384, 1, 1), CoveredExactlyOnce()); // A thread for each byte.
  EXPECT_THAT(bytes(96, 4, 4), CoveredExactlyOnce());  // For each field.
  EXPECT_THAT(bytes(32, 12, 1), CoveredExactlyOnce()); // One byte covers an element.
  EXPECT_THAT(bytes(31, 12, 13), HasCounts(0, 30));    // Each runs one byte into the next.
}

TEST_F(Trace, UpdatesCountButLoadsAndCopiesDoNot) {
  const Buffer<float> a(64), b(64);
  EXPECT_THAT(traceWrites(a.data, {64}, [&] { increment<<<2, 32>>>(a.data); }),
              CoveredExactlyOnce());
  EXPECT_EQ(first(a.data), 1);
  const Coverage read = traceWrites(a.data, {64}, [&] {
    copy<<<2, 32>>>(a.data, b.data);
    cudaMemset(a.data, 0, 63 * sizeof(float) + 1);
    cudaMemset2D(a.data, 32, 0, 12, 8);
    cudaMemcpy(a.data, b.data, 64 * sizeof(float), cudaMemcpyDeviceToDevice);
    cudaMemcpy2D(a.data, 32, b.data, 16, 12, 8, cudaMemcpyDeviceToDevice);
  });
  EXPECT_THAT(read, HasCounts(64, 0));
  EXPECT_EQ(read.launches().size(), 1U);
}

TEST_F(Trace, AtomicsCoverButDoNotRepeat) {
  const Buffer<unsigned> bins(10), tickets(64);
  const Coverage added = traceWrites(bins.data, {10}, [&] { histogram<<<4, 64>>>(bins.data); });
  EXPECT_THAT(added, HasCounts(2, 0));
  EXPECT_EQ(added.atomic(), 8U);
  const auto exchange = [&] { takeTickets<<<1, 64>>>(bins.data, tickets.data); };
  EXPECT_THAT(traceWrites(bins.data, {10}, exchange), HasCounts(2, 0));
  EXPECT_EQ(traceWrites(tickets.data, {64}, exchange).atomic(), 0U);
}

TEST_F(Trace, GenericStores) {
  const Buffer<float> out(32);
  for (bool toShared : {false, true}) {
    EXPECT_THAT(traceWrites(out.data, {32}, [&] { storeGeneric<<<1, 32>>>(out.data, toShared); }),
                HasCounts(toShared ? 32 : 0, 0));
  }
}

TEST_F(Trace, BulkCopiesAreTracedAndTensorStoresRefused) {
  int major = 0;
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  if (major < 9)
    GTEST_SKIP() << "needs compute capability 9";
  const Buffer<unsigned> out(260);
  for (bool reduce : {false, true}) {
    const auto trace = [&] {
      return traceWrites(out.data, {260}, [&] { fillByBulkCopy(out.data, reduce); });
    };
    if (CUDART_VERSION < 12090) {
      EXPECT_THAT(trace, Refuses("need CUDA 12.9"));
      continue;
    }
    const Coverage written = trace();
    EXPECT_THAT(written, HasCounts(4, 0));
    EXPECT_EQ(written.atomic(), reduce ? 256U : 0U);
  }
  EXPECT_THAT([&] { traceWrites(out.data, {260}, launchWithTensorStore); }, Refuses("tensor map"));
}

TEST_F(Trace, PaddingIsCountedApart) {
  float *out = nullptr;
  size_t pitch = 0;
  ASSERT_EQ(cudaMallocPitch(&out, &pitch, 30 * sizeof(float), 10), cudaSuccess);
  const Extent extent = Extent(30, 10).pitchBytes(pitch);
  const auto body = [&] { storePitched<<<10, 32>>>(reinterpret_cast<char *>(out), pitch); };
  EXPECT_THAT(traceWrites(out, extent, body), HasCounts(0, 0, 0, 20));
  EXPECT_THAT(traceWrites(out, extent.expect({{1, 1}, {29, 9}}), body),
              HasCounts(0, 0, 0, 320 - 28 * 8));
  cudaFree(out);
}

__device__ float table[32];

TEST_F(Trace, EveryKindOfDeviceMemory) {
  float *managed = nullptr, *pooled = nullptr, *symbol = nullptr;
  cudaMallocManaged(&managed, sizeof(table));
  cudaMallocAsync(&pooled, sizeof(table), nullptr);
  cudaGetSymbolAddress(reinterpret_cast<void **>(&symbol), table);
  for (float *out : {managed, pooled, symbol}) {
    const auto body = [&] { store<<<1, 32>>>(out); };
    // A new thread has no context yet.
    std::thread([&] { EXPECT_THAT(traceWrites(out, {32}, body), CoveredExactlyOnce()); }).join();
    EXPECT_THAT([&] { traceWrites(out, {33}, body); }, Refuses("larger than the allocation"));
  }
  cudaFree(managed);
  cudaFree(pooled);
}

TEST_F(Trace, BadPointers) {
  const Buffer<float> device(100);
  std::vector<float> host(100);
  float *pinned = nullptr;
  cudaMallocHost(&pinned, 400);
  EXPECT_THAT([&] { traceWrites(host.data(), {100}, [] {}); }, Refuses("host pointer"));
  EXPECT_THAT([&] { traceWrites(pinned, {100}, [] {}); }, Refuses("host pointer"));
  EXPECT_THAT([&] { traceWrites(device.data + 1, {100}, [] {}); }, Refuses("400 bytes, and 396"));
  cudaFreeHost(pinned);
  EXPECT_THAT(traceWrites(device.data, {100}, [&] { store<<<1, 100>>>(device.data); }),
              CoveredExactlyOnce());
}

TEST_F(Trace, StreamsStillRunTogether) {
  const Buffer<float> out(2);
  const Buffer<int> flag(1);
  const Stream one, other;
  // CUDA itself waits for running kernels before it loads one lazily.
  cudaFuncAttributes loaded;
  cudaFuncGetAttributes(&loaded, release);
  const auto body = [&] {
    waitFor<<<1, 1, 0, one.handle>>>(flag.data, out.data);
    release<<<1, 1, 0, other.handle>>>(flag.data, out.data);
  };
  EXPECT_THAT(traceWrites(out.data, {2}, body), CoveredExactlyOnce());
}

TEST_F(Trace, AnEarlierGraphIsRefusedAndStillRuns) {
  const Buffer<float> data(32);
  const Stream stream;
  const Graph graph(stream.handle, data.data);
  const auto direct = [&] { increment<<<1, 32, 0, stream.handle>>>(data.data); };
  const auto replay = [&] { EXPECT_EQ(cudaGraphLaunch(graph.exec, stream.handle), cudaSuccess); };
  EXPECT_THAT([&] { traceWrites(data.data, {32}, replay); }, Refuses("CUDA graph"));
  EXPECT_THAT(traceWrites(data.data, {32}, direct), CoveredExactlyOnce());
  replay();
  ASSERT_EQ(first(data.data), 3);
  const auto mixed = [&] {
    direct();
    replay();
    direct();
  };
  EXPECT_THAT([&] { traceWrites(data.data, {32}, mixed); }, Refuses("CUDA graph"));
  EXPECT_EQ(first(data.data), 6);
}

TEST_F(Trace, AGraphMadeDuringTheCallOutlivesIt) {
  const Buffer<float> data(64);
  const Stream stream;
  std::optional<Graph> graph;
  const auto body = [&] {
    increment<<<1, 32, 0, stream.handle>>>(data.data);
    graph.emplace(stream.handle, data.data);
    increment<<<1, 32, 0, stream.handle>>>(data.data + 32);
  };
  EXPECT_THAT(traceWrites(data.data, {64}, body), CoveredExactlyOnce());
  cudaGraphLaunch(graph->exec, stream.handle);
  EXPECT_EQ(first(data.data), 2);
}

TEST_F(Trace, AGraphUpdatedDuringTheCallOutlivesIt) {
  const Buffer<float> data(32), other(32);
  const Stream stream;
  const Graph graph(stream.handle, other.data), update(stream.handle, data.data);
  const auto body = [&] {
    increment<<<1, 32, 0, stream.handle>>>(data.data);
    cudaGraphExecUpdateResultInfo result;
    EXPECT_EQ(cudaGraphExecUpdate(graph.exec, update.graph, &result), cudaSuccess);
  };
  EXPECT_THAT(traceWrites(data.data, {32}, body), CoveredExactlyOnce());
  cudaGraphLaunch(graph.exec, stream.handle);
  EXPECT_EQ(first(data.data), 2);
}

TEST_F(Trace, ACaptureSurvivesALaunchBesideIt) {
  const Buffer<float> data(32);
  const Stream captured, direct;
  const auto body = [&] {
    cudaGraph_t graph = nullptr;
    cudaStreamBeginCapture(captured.handle, cudaStreamCaptureModeGlobal);
    increment<<<1, 32, 0, direct.handle>>>(data.data);
    EXPECT_EQ(cudaStreamEndCapture(captured.handle, &graph), cudaSuccess);
    cudaGraphDestroy(graph);
  };
  EXPECT_THAT([&] { traceWrites(data.data, {32}, body); }, Refuses("being captured"));
  EXPECT_EQ(first(data.data), 1);
}

TEST_F(Trace, AChildKernelIsRefused) {
  const Buffer<float> out(32);
  EXPECT_THAT([&] { traceWrites(out.data, {32}, [&] { fillFromChildKernel(out.data); }); },
              Refuses("device code"));
  EXPECT_EQ(first(out.data), 1);
}

TEST_F(Trace, AScatteredPatternKeepsItsCountAndItsFirstRegions) {
  const Buffer<char> out(1 << 21);
  const Coverage even =
      traceWrites(out.data, {1 << 21}, [&] { storeBytes<<<1 << 12, 256>>>(out.data, 2, 1); });
  EXPECT_THAT(even, HasCounts(1 << 20, 0));
  EXPECT_FALSE(even.missedRegionsComplete());
  ASSERT_EQ(even.missedRegions().size(), 65536U);
  EXPECT_EQ(even.missedRegions().back(), Box({131071}, {131072}));
}

} // namespace
