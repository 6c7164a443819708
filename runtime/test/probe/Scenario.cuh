// What the probe's GPU scenarios share. `probe-scenarios NAME` runs one, and then prints a hash of
// every buffer and the pending error. test_probe.py says what dimcheck must report.
#ifndef DIMCHECK_TEST_PROBE_SCENARIO_CUH
#define DIMCHECK_TEST_PROBE_SCENARIO_CUH

#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#define CHECK(call)                                                                                \
  if (const int status = (call)) {                                                                 \
    std::fprintf(stderr, "%s failed with %d\n", #call, status);                                    \
    std::exit(3);                                                                                  \
  }

#define SCENARIO(name)                                                                             \
  static void name##Scenario();                                                                    \
  static const bool name##IsListed = scenarios.emplace(#name, name##Scenario).second;              \
  static void name##Scenario()

inline std::map<std::string, void (*)()> scenarios;
inline std::vector<std::pair<void *, std::size_t>> buffers;

constexpr int count = 100000;
constexpr int threads = 256;
constexpr int roundedDown = count / threads;
constexpr int roundedUp = roundedDown + 1;

template <typename T = float> T *buffer(std::size_t size, T value = {}) {
  T *pointer = nullptr;
  const std::vector<T> values(size, value);
  CHECK(cudaMalloc(&pointer, size * sizeof(T)));
  CHECK(cudaMemcpy(pointer, values.data(), size * sizeof(T), cudaMemcpyHostToDevice));
  CHECK(cudaDeviceSynchronize());
  buffers.emplace_back(pointer, size * sizeof(T));
  return pointer;
}

inline cudaStream_t newStream() {
  cudaStream_t stream = nullptr;
  CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  return stream;
}

__device__ __forceinline__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ __forceinline__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void line(float *out, int n);

#endif
