// What traceWrites and countVisits must agree on, and what only probes do.
#include "GpuTest.cuh"

#include <thread>

namespace {

using namespace dimcheck;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

__global__ void laplace(const float *in, float *out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n)
    return;
  DIMCHECK_VISIT(x, y);
  const int i = y * n + x;
  out[i] = 0.25f * ((x > 0 ? in[i - 1] : 0) + (x + 1 < n ? in[i + 1] : 0) +
                    (y > 0 ? in[i - n] : 0) + (y + 1 < n ? in[i + n] : 0));
}

/// Indexes with `Index`, which may be too narrow.
template <class T, class Index = size_t> __global__ void fill(T *out, size_t n) {
  const auto x = static_cast<Index>(globalX());
  if (x < n) {
    DIMCHECK_VISIT(x);
    out[x] = 1;
  }
}

__global__ void hitFirst(float *out) {
  DIMCHECK_VISIT(0);
  *out = 1;
}

__global__ void unguarded() { DIMCHECK_VISIT(static_cast<int>(threadIdx.x) - 2); }

__global__ void fault() { *static_cast<volatile int *>(nullptr) = 1; }

struct BothWays : GpuTest, testing::WithParamInterface<bool> {
  template <class T>
  Coverage measure(const Buffer<T> &buffer, const Extent &extent,
                   const std::function<void()> &body) {
    return GetParam() ? traceWrites(buffer.data, extent, body) : countVisits(extent, body);
  }

  void expectUsable() {
    const Buffer<float> out(100);
    EXPECT_THAT(measure(out, {100}, [&] { fill<<<3, 32>>>(out.data, 100); }), HasCounts(4, 0));
  }
};

INSTANTIATE_TEST_SUITE_P(, BothWays, testing::Bool(),
                         [](const auto &info) { return info.param ? "Writes" : "Visits"; });

TEST_P(BothWays, LaplaceBug) {
  const Buffer<float> in(256 * 256), out(256 * 256);
  const auto run = [&](dim3 grid, dim3 block) {
    return measure(out, {256, 256}, [&] {
      cudaMemset(out.data, 0, 256 * 256 * sizeof(float));
      laplace<<<grid, block>>>(in.data, out.data, 256);
    });
  };
  const Coverage bug = run(16, 16);
  EXPECT_THAT(bug, HasCounts(65280, 0));
  EXPECT_THAT(bug.report(), AllOf(HasSubstr("rows 1-255"), HasSubstr("missing axis"),
                                  HasSubstr("laplace("), HasSubstr("::::\n  ....")));
  EXPECT_THAT(bug.launches(), ElementsAre(AllOf(HasGrid(16), HasBlock(16))));
  EXPECT_THAT(run({16, 16}, {16, 16}), CoveredExactlyOnce());
  EXPECT_THAT(run({8, 8}, {32, 32}), CoveredExactlyOnce());
}

TEST_P(BothWays, SquareBlockOnALinearKernel) {
  const Buffer<float> out(4096);
  const Coverage bug = measure(out, {4096}, [&] { fill<<<256, dim3(16, 16)>>>(out.data, 4096); });
  EXPECT_THAT(bug, HasCounts(0, 4096));
  EXPECT_THAT(bug.report(), HasSubstr("repeated work"));
  EXPECT_THAT(measure(out, {4096}, [&] { fill<<<16, 256>>>(out.data, 4096); }),
              CoveredExactlyOnce());
}

TEST_P(BothWays, TruncatedGrid) {
  const Buffer<float> out(1000);
  const Coverage bug = measure(out, {1000}, [&] { fill<<<1000 / 256, 256>>>(out.data, 1000); });
  EXPECT_THAT(bug.missedRegions(), ElementsAre(Box({768}, {1000})));
  EXPECT_THAT(bug.report(), AllOf(HasSubstr("elements 768-999"), HasSubstr("truncated grid")));
  EXPECT_THAT(measure(out, {1000}, [&] { fill<<<4, 256>>>(out.data, 1000); }),
              CoveredExactlyOnce());
}

TEST_P(BothWays, CountsNeverWrap) {
  const Buffer<float> out(2);
  for (int blocks : {1, 256})
    EXPECT_THAT(measure(out, {2}, [&] { hitFirst<<<blocks, 256>>>(out.data); }), HasCounts(1, 1));
}

TEST_P(BothWays, OverFourBillionElements) {
  constexpr size_t kWrap = size_t{1} << 32, kCount = kWrap + 1000;
  size_t available = 0, total = 0;
  cudaMemGetInfo(&available, &total);
  if (available < 13 * kCount)
    GTEST_SKIP() << "needs 52 GiB of device memory";
  const Buffer<char> out(kCount);
  const Coverage truncated =
      measure(out, {kCount}, [&] { fill<<<kCount / 256, 256>>>(out.data, kCount); });
  EXPECT_THAT(truncated, HasCounts(232, 0));
  EXPECT_THAT(truncated.missedRegions(), ElementsAre(Box({kWrap + 768}, {kCount})));
  const auto overflowing = [&] { fill<char, unsigned><<<kCount / 256, 256>>>(out.data, kCount); };
  EXPECT_THAT(measure(out, {kCount}, overflowing), HasCounts(1000, 768));
}

TEST_P(BothWays, TwoFilesAndASharedLibrary) {
  const Buffer<float> out(300);
  const auto body = [&] {
    fill<<<1, 100>>>(out.data, 100);
    fillFromOtherFile(out.data, 100, 200);
    fillFromLibrary(out.data, 195, 300);
  };
  EXPECT_THAT(measure(out, {300}, body), HasCounts(0, 0, 5));
}

TEST_P(BothWays, ManyLaunchesFromManyThreads) {
  const Buffer<float> out(640);
  const Coverage coverage = measure(out, {640}, [&] {
    std::vector<std::thread> threads;
    for (int i = 0; i < 8; ++i) {
      threads.emplace_back([&, i] {
        const Stream stream;
        for (int step = 0; step < 200; ++step) {
          fill<<<10, 60, 0, stream.handle>>>(out.data, 640);
          // Other modules are met while launches are under way.
          if (step == 100 && i < 2)
            (i == 0 ? fillFromLibrary : fillFromOtherFile)(out.data, 0, 32);
        }
      });
    }
    for (std::thread &thread : threads)
      thread.join();
  });
  EXPECT_THAT(coverage, HasCounts(40, 0, 600));
  EXPECT_THAT(coverage.report(), HasSubstr("1600 times"));
}

TEST_P(BothWays, EachStreamKeepsItsOwnRepeats) {
  const Buffer<float> out(1 << 16);
  const Stream one, other;
  const auto body = [&] {
    fill<<<128, dim3(256, 2), 0, one.handle>>>(out.data, 1 << 15);
    fill<<<256, 256, 0, other.handle>>>(out.data, 1 << 16);
  };
  EXPECT_THAT(measure(out, {1 << 16}, body), HasCounts(0, 1 << 15, 1 << 15));
}

TEST_P(BothWays, CooperativeLaunch) {
  const Buffer<float> out(4096);
  float *data = out.data;
  size_t count = 4096;
  void *arguments[] = {&data, &count};
  const auto body = [&] {
    EXPECT_EQ(cudaLaunchCooperativeKernel(reinterpret_cast<const void *>(&fill<float>), 4, 1024,
                                          arguments, 0, cudaStreamPerThread),
              cudaSuccess);
  };
  EXPECT_THAT(measure(out, {4096}, body), CoveredExactlyOnce());
}

TEST_P(BothWays, OnlyTheCallIsMeasuredAndOnlyItsLaunchesAreSeen) {
  const Buffer<float> out(1 << 20);
  const Stream stream;
  const auto whole = [&] { fill<<<4096, 256, 0, stream.handle>>>(out.data, 1 << 20); };
  const auto launches = recordLaunches([&] {
    whole();
    EXPECT_THAT(measure(out, {1 << 20}, whole), CoveredExactlyOnce());
    whole();
    const Coverage idle = measure(out, {1 << 20}, [] {});
    EXPECT_THAT(idle, HasCounts(1 << 20, 0));
    EXPECT_THAT(idle.report(), HasSubstr("no kernel ran"));
  });
  EXPECT_EQ(launches.size(), 3U);
}

TEST_P(BothWays, APendingErrorStaysPending) {
  const Buffer<float> out(8);
  EXPECT_THAT(measure(out, {8}, [&] { fill<<<1, 2048>>>(out.data, 8); }), HasCounts(8, 0));
  const cudaError_t pending = cudaPeekAtLastError();
  EXPECT_NE(pending, cudaSuccess);
  expectUsable();
  EXPECT_EQ(cudaGetLastError(), pending);
}

TEST_P(BothWays, NestedCall) {
  const Buffer<float> out(8);
  EXPECT_THAT([&] { measure(out, {8}, [&] { countVisits({8}, [] {}); }); }, Refuses("nested"));
  expectUsable();
}

TEST_P(BothWays, ThrowingBody) {
  const Buffer<float> out(100);
  const auto body = [&] {
    fill<<<4, 32>>>(out.data, 100);
    throw std::logic_error("mine");
  };
  EXPECT_THROW(measure(out, {100}, body), std::logic_error);
  fill<<<4, 32>>>(out.data, 100);
  expectUsable();
}

TEST_P(BothWays, TooLittleMemory) {
  size_t available = 0, total = 0;
  cudaMemGetInfo(&available, &total);
  const Buffer<char> out(total / 8);
  EXPECT_THAT([&] { measure(out, {total / 8}, [] {}); }, Refuses("too little device memory"));
  expectUsable();
}

TEST_P(BothWays, ResetBetweenAndDuringCalls) {
  expectUsable();
  cudaDeviceReset();
  expectUsable();
  {
    const Buffer<float> out(8);
    const auto body = [&] {
      fill<<<1, 8>>>(out.data, 8);
      cudaDeviceReset();
    };
    EXPECT_THAT([&] { measure(out, {8}, body); }, Refuses("reset"));
  }
  expectUsable();
}

// A fault leaves CUDA unusable for the rest of the process, so it gets a process of its own.
TEST_P(BothWays, FaultingKernel) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto scenario = [&] {
    const Buffer<float> out(8);
    EXPECT_THAT([&] { measure(out, {8}, [] { fault<<<1, 1>>>(); }); }, Refuses("a kernel faulted"));
    EXPECT_THAT([&] { measure(out, {8}, [] {}); }, Refuses("illegal memory access"));
    std::exit(HasFailure());
  };
  EXPECT_EXIT(scenario(), testing::ExitedWithCode(0), "");
}

using Probes = GpuTest;

TEST_F(Probes, CountVisitsBeyondTheExtent) {
  EXPECT_THAT(countVisits({20}, [] { unguarded<<<1, 32>>>(); }), HasCounts(0, 0, 0, 2 + 10));
}

TEST_F(Probes, WorkInAnEarlierGraph) {
  const Buffer<float> out(96);
  const Stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t exec = nullptr;
  cudaStreamBeginCapture(stream.handle, cudaStreamCaptureModeGlobal);
  fill<<<2, 32, 0, stream.handle>>>(out.data, 96);
  fill<<<1, 16, 0, stream.handle>>>(out.data, 96);
  cudaStreamEndCapture(stream.handle, &graph);
  ASSERT_EQ(cudaGraphInstantiate(&exec, graph), cudaSuccess);
  for (int call = 0; call < 2; ++call)
    EXPECT_THAT(countVisits({96}, [&] { cudaGraphLaunch(exec, stream.handle); }),
                HasCounts(32, 0, 16));
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
}

TEST_F(Probes, WorkInAChildKernel) {
  const Buffer<float> out(32);
  EXPECT_THAT(countVisits({32}, [&] { fillFromChildKernel(out.data); }), CoveredExactlyOnce());
}

} // namespace
