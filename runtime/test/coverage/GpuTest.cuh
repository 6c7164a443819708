// What the GPU tests share.
#ifndef DIMCHECK_TEST_COVERAGE_GPUTEST_CUH
#define DIMCHECK_TEST_COVERAGE_GPUTEST_CUH

#include "Library.h"

#include <dimcheck/gtest.h>
#include <dimcheck/probe.h>

#include <cuda_runtime.h>

#include <functional>

/// Many of these launches are wrong on purpose, so the launch checker is off.
class GpuTest : public testing::Test {
  void SetUp() override {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
      GTEST_SKIP() << "no GPU";
  }
  dimcheck::ScopedDisable unjudged;
};

/// Cleared device memory.
template <class T> class Buffer {
public:
  explicit Buffer(size_t count) {
    EXPECT_EQ(cudaMalloc(&data, count * sizeof(T)), cudaSuccess);
    cudaMemset(data, 0, count * sizeof(T));
  }
  ~Buffer() { cudaFree(data); }
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;

  T *data = nullptr;
};

struct Stream {
  Stream() { cudaStreamCreateWithFlags(&handle, cudaStreamNonBlocking); }
  ~Stream() { cudaStreamDestroy(handle); }
  cudaStream_t handle = nullptr;
};

inline auto HasCounts(uint64_t missed, uint64_t repeated, uint64_t across = 0,
                      uint64_t outside = 0) {
  using dimcheck::Coverage;
  using testing::Property;
  return testing::AllOf(Property("missed", &Coverage::missed, missed),
                        Property("repeated", &Coverage::repeated, repeated),
                        Property("acrossLaunches", &Coverage::acrossLaunches, across),
                        Property("outside", &Coverage::outside, outside));
}

inline auto Refuses(const char *words) {
  return testing::ThrowsMessage<dimcheck::Error>(testing::HasSubstr(words));
}

__device__ inline size_t globalX() { return blockIdx.x * size_t{blockDim.x} + threadIdx.x; }

/// Writes and visits out[begin, end), with a kernel in PropertyTest.cu.
void fillFromOtherFile(float *out, int begin, int end);

#endif
