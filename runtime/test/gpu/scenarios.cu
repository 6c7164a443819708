// Right and wrong launches. `scenarios NAME` makes one group of them, and test_gpu.py says what
// dimcheck must report. A comment "HERE name" marks a line that a report must point to.
#include "hook/Driver.h"
#include "kernels.cuh"

#include <dimcheck/runtime.h>

#include <cstdlib>
#include <fstream>
#include <iostream>
#include <map>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

namespace {

constexpr int n = 256;
const dim3 tile(16, 16);
const dim3 tiles(16, 16);
float *out = nullptr;
unsigned *counter = nullptr;
int width = n;
const void *const planeStub = reinterpret_cast<const void *>(plane);
void *planeArguments[] = {&out, &width};

#define CHECK(call)                                                                                \
  if (const int status = (call)) {                                                                 \
    std::cerr << #call << " failed with " << status << '\n';                                       \
    std::exit(3);                                                                                  \
  }

void allocate() {
  CHECK(cudaMalloc(&out, n * n * 16 * sizeof(float)));
  CHECK(cudaMalloc(&counter, sizeof(unsigned)));
  CHECK(cudaMemset(counter, 0, sizeof(unsigned)));
}

template <typename Kernel, typename... Arguments>
void launchInClusters(Kernel kernel, dim3 grid, unsigned clusterWidth, Arguments... arguments) {
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {clusterWidth, 1, 1};
  const cudaLaunchConfig_t config = {grid, 32, 0, nullptr, &attribute, 1};
  cudaLaunchKernelEx(&config, kernel, arguments...);
}

void replay(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  CHECK(cudaGraphInstantiate(&executable, graph));
  CHECK(cudaGraphUpload(executable, nullptr));
  for (int i = 0; i < 3; ++i)
    CHECK(cudaGraphLaunch(executable, nullptr)); // HERE replay
}

void capturePlane(dim3 grid, dim3 block) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  CHECK(cudaStreamCreate(&stream));
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  plane<<<grid, block, 96, stream>>>(out, n); // HERE capture
  if (cudaStreamEndCapture(stream, &graph) == cudaSuccess)
    replay(graph);
}

void addPlaneNode(dim3 grid, dim3 block) {
  cudaGraph_t graph = nullptr;
  cudaGraphNode_t node = nullptr;
  CHECK(cudaGraphCreate(&graph, 0));
  const cudaKernelNodeParams parameters = {
      reinterpret_cast<void *>(plane), grid, block, 80, planeArguments, nullptr};
  if (cudaGraphAddKernelNode(&node, graph, nullptr, 0, &parameters) == cudaSuccess) // HERE node
    replay(graph);
}

/// One launch in each of seven ways, with a block of `width`, `width + 1`, ... threads.
void launchEveryWay(unsigned width, unsigned height) {
  const auto block = [&] { return dim3(width++, height); };
  plane<<<1, block(), 64>>>(out, n);                                      // HERE way
  cudaLaunchKernel(planeStub, 1, block(), planeArguments, 64);            // HERE way
  cudaLaunchCooperativeKernel(planeStub, 1, block(), planeArguments, 64); // HERE way
  const cudaLaunchConfig_t config = {1, block(), 64, nullptr, nullptr, 0};
  cudaLaunchKernelEx(&config, plane, out, n); // HERE way

  CUfunction f = nullptr;
  CHECK(cudaGetFuncBySymbol(&f, reinterpret_cast<void *>(plane)));
  const auto launch = DIMCHECK_DRIVER(cuLaunchKernel);
  const auto launchCooperative = DIMCHECK_DRIVER(cuLaunchCooperativeKernel);
  const auto launchEx = DIMCHECK_DRIVER(cuLaunchKernelEx);
  launch(f, 1, 1, 1, width++, height, 1, 64, nullptr, planeArguments, nullptr);   // HERE way
  launchCooperative(f, 1, 1, 1, width++, height, 1, 64, nullptr, planeArguments); // HERE way
  const CUlaunchConfig driverConfig = {1, 1, 1, width, height, 1, 64, nullptr, nullptr, 0};
  launchEx(&driverConfig, f, planeArguments, nullptr); // HERE way
}

void breakEachLimit() {
  const auto printError = [] { std::cout << cudaGetErrorName(cudaGetLastError()) << '\n'; };
  plane<<<4, dim3(64, 64)>>>(out, n); // HERE threads
  printError();
  line<<<0, 256>>>(out); // HERE empty
  printError();
  volume<<<1, dim3(1, 1, 128)>>>(out, n);
  printError();
  plane<<<dim3(1, 70000), tile>>>(out, n);
  printError();
  bounded<<<1, 256>>>(out);
  printError();
  reverse<<<1, 256, 100 << 10>>>(out);
  printError();
  cudaLaunchCooperativeKernel(planeStub, dim3(1000, 1000), tile, planeArguments);
  printError();
}

void launchCorrectly() {
  plane<<<tiles, tile>>>(out, n);
  plane<<<dim3(16, 1), tile>>>(out, n);
  plane<<<1, 256>>>(out, n); // Excused by the next, which has the same block.
  plane<<<dim3(1, n), 256>>>(out, n);
  volume<<<dim3(2, 2, 2), dim3(4, 4, 4)>>>(out, 8);
  throughCallee<<<tiles, tile>>>(out, n);
  strided<<<16, 16>>>(out, n);
  linearised<<<16, 16>>>(out);
  oneTile<<<1, tile>>>(out);
  rankInBatch<<<dim3(4, 4), 64>>>(out);
  queue<<<dim3(4, 4), tile>>>(out, counter);
  byLane<<<1, 32>>>(out);
  countThreads<<<4, tile>>>(counter);
  empty<<<tiles, tile>>>();
}

long residentKilobytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * sysconf(_SC_PAGESIZE) / 1024;
}

/// Each thread has a stream, and ever new grids.
void launchFromEightThreads(int first, int last) {
  std::vector<std::thread> threads;
  for (int t = 0; t < 8; ++t)
    threads.emplace_back([=] {
      for (int i = first; i < last; ++i)
        empty<<<dim3(1 + i % 500, 1 + t + i / 30000), 1, 0, cudaStreamPerThread>>>();
      CHECK(cudaStreamSynchronize(cudaStreamPerThread));
    });
  for (std::thread &thread : threads)
    thread.join();
  std::cout << residentKilobytes() << '\n';
}

void useInterface() {
  dimcheck::setFindingCallback(
      [](const dimcheck::Finding &finding) { std::cout << "callback " << finding.kind << '\n'; });
  const auto launches = dimcheck::recordLaunches([] {
    const dimcheck::ScopedDisable deliberate;
    plane<<<16, 16, 32>>>(out, n);
    std::thread([] { line<<<2, 64>>>(out); }).join();
    line<<<0, 1>>>(out);
    capturePlane(tiles, tile);
    addPlaneNode(dim3(8, 8), tile);
  });
  for (const dimcheck::LaunchRecord &launch : launches)
    std::cout << launch << (launch.inGraph ? " in a graph\n" : "\n");
  for (int test = 0; test < 3; ++test) {
    if (test > 0)
      plane<<<16, 16>>>(out, n);
    const std::size_t findings = dimcheck::checkNow().size();
    std::cout << "checkNow " << findings << '\n';
  }
}

const std::map<std::string, void (*)()> scenarios = {
    {"none", [] {}},
    {"correct", launchCorrectly},
    {"limits", breakEachLimit},
    {"interface", useInterface},
    {"every-way-flat", [] { launchEveryWay(16, 1); }},
    {"every-way-refused", [] { launchEveryWay(64, 64); }},
    {"captured-flat", [] { capturePlane(16, 16); }},
    {"captured-refused", [] { capturePlane(4, dim3(64, 64)); }},
    {"node-flat", [] { addPlaneNode(16, 16); }},
    {"node-refused", [] { addPlaneNode(4, dim3(64, 64)); }},
    {"missing",
     [] {
       plane<<<tiles, tile>>>(out, n);
       for (int i = 1; i < 5; ++i)
         plane<<<i, 16>>>(out, n); // HERE missing
       throughCallee<<<16, 16>>>(out, n);
       volume<<<dim3(2, 2), dim3(4, 4)>>>(out, 8);
       oneTile<<<1, 16>>>(out);
     }},
    {"unused",
     [] {
       line<<<4, tile>>>(out); // HERE unused
       reverse<<<1, dim3(256, 2)>>>(out);
       reverse<<<4, 256>>>(out);
     }},
    {"clusters",
     [] {
       launchInClusters(byClusterRank, 4, 4, out);
       CHECK(cudaGetLastError());
       launchInClusters(line, 7, 2, out);
       launchInClusters(line, 32, 32, out);
       inPairs<<<3, 32>>>(out);
     }},
    {"million",
     [] {
       launchFromEightThreads(0, 12500);
       launchFromEightThreads(12500, 125000);
     }},
    {"reset",
     [] {
       line<<<4, 64>>>(out);
       CHECK(cudaDeviceReset());
       allocate();
       line<<<4, 64>>>(out);
       plane<<<16, 16>>>(out, n);
     }},
};

} // namespace

int main(int argc, char **argv) {
  if (argc == 1) {
    cudaDeviceProp device = {};
    CHECK(cudaGetDeviceProperties(&device, 0));
    std::cout << device.major << device.minor << '\n';
    return 0;
  }
  // A second argument has a child do the work, as a death test would.
  if (int status = 0; argc > 2 && fork() != 0)
    return wait(&status) > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 4;
  allocate();
  scenarios.at(argv[1])();
  CHECK(cudaDeviceSynchronize());
}
