#include "Scenario.cuh"

__global__ void line(float *out, int n) {
  if (const int i = column(); i < n)
    out[i] += 1;
}

int main(int argc, char **argv) {
  if (argc != 2 || scenarios.count(argv[1]) == 0) {
    for (const auto &scenario : scenarios)
      std::puts(scenario.first.c_str());
    return 2;
  }
  scenarios[argv[1]]();
  std::printf("pending: %s\n", cudaGetErrorName(cudaGetLastError()));
  CHECK(cudaDeviceSynchronize());
  for (const auto &[pointer, bytes] : buffers) {
    std::string contents(bytes, '\0');
    CHECK(cudaMemcpy(contents.data(), pointer, bytes, cudaMemcpyDefault));
    std::printf("%zx\n", std::hash<std::string>()(contents));
  }
}
