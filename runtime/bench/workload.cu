// Prints the microseconds that a launch takes: empty, as a graph node, and of a large stencil.
// It knows nothing of dimcheck; compare.py runs it under each tool.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

namespace {

constexpr int side = 8192;
constexpr int nodes = 100;

__global__ void empty() {}

__global__ void stencil(const float *in, float *out, int n) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
    const int i = y * n + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  }
}

void check(cudaError_t status) {
  if (status != cudaSuccess) {
    std::fprintf(stderr, "workload: %s\n", cudaGetErrorString(status));
    std::exit(EXIT_FAILURE);
  }
}

/// The median wall time of a call, over batches that each end with a wait for the GPU.
template <typename Launch> double microseconds(int batch, Launch launch) {
  using Clock = std::chrono::steady_clock;
  launch();
  check(cudaDeviceSynchronize());
  std::vector<double> times;
  const auto deadline = Clock::now() + std::chrono::milliseconds(200);
  while (times.size() < 3 || Clock::now() < deadline) {
    const auto start = Clock::now();
    for (int i = 0; i < batch; ++i)
      launch();
    check(cudaDeviceSynchronize());
    times.push_back(std::chrono::duration<double, std::micro>(Clock::now() - start).count());
  }
  check(cudaGetLastError());
  std::sort(times.begin(), times.end());
  return times[times.size() / 2] / batch;
}

cudaGraphExec_t emptyGraph() {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  for (int i = 0; i < nodes; ++i)
    empty<<<1, 1, 0, cudaStreamPerThread>>>();
  check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  check(cudaGraphInstantiate(&executable, graph));
  return executable;
}

} // namespace

int main() {
  const std::size_t bytes = sizeof(float) * side * side;
  float *in = nullptr;
  float *out = nullptr;
  check(cudaMalloc(&in, bytes));
  check(cudaMalloc(&out, bytes));
  check(cudaMemset(in, 0, bytes));
  const dim3 block(16, 16);
  const dim3 grid(side / block.x, side / block.y);

  std::printf("empty launch: %f\n", microseconds(2000, [] { empty<<<1, 1>>>(); }));
  std::printf("8192 x 8192 stencil: %f\n",
              microseconds(10, [&] { stencil<<<grid, block>>>(in, out, side); }));
  const cudaGraphExec_t graph = emptyGraph();
  std::printf("empty graph node: %f\n",
              microseconds(20, [&] { check(cudaGraphLaunch(graph, nullptr)); }) / nodes);
}
