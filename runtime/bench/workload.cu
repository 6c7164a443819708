// For each case that is named on its input, prints the microseconds that one launch takes.
// It knows nothing of dimcheck; compare.py runs it under each tool.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>

namespace {

constexpr int side = 8192;
constexpr int nodes = 100;

__global__ void empty() {}

__global__ void scale(float *data, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    data[i] *= 2;
}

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

/// The wall time of a call, over a batch that ends with a wait for the GPU.
template <typename Launch> double microseconds(int batch, Launch launch) {
  using Clock = std::chrono::steady_clock;
  launch(); // Takes the GPU over from the process that had it.
  check(cudaDeviceSynchronize());
  const auto start = Clock::now();
  for (int i = 0; i < batch; ++i)
    launch();
  check(cudaDeviceSynchronize());
  check(cudaGetLastError());
  return std::chrono::duration<double, std::micro>(Clock::now() - start).count() / batch;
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
  const cudaGraphExec_t graph = emptyGraph();

  for (std::string name; std::cin >> name; std::cout << std::endl) {
    if (name == "empty")
      std::cout << microseconds(2000, [] { empty<<<1, 1>>>(); });
    else if (name == "changing")
      std::cout << microseconds(2000, [i = 0]() mutable { empty<<<1 + i++ % 500, 1>>>(); });
    else if (name == "guarded")
      std::cout << microseconds(2000,
                                [&, i = 0]() mutable { scale<<<1, 32>>>(out, 1 + i++ % 32); });
    else if (name == "stencil")
      std::cout << microseconds(10, [&] { stencil<<<grid, block>>>(in, out, side); });
    else
      std::cout << microseconds(20, [&] { check(cudaGraphLaunch(graph, nullptr)); }) / nodes;
  }
}
