// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

#include <algorithm>

// Limits need no kernel body.
__global__ void work(float *data);
__global__ void __launch_bounds__(256) bounded(float *data) {}
template <int Threads> __global__ void __launch_bounds__(Threads, 2) tuned(float *data) {}

void tooManyThreads(float *data) {
  work<<<1, 2048>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:13: note: the block is (2048, 1, 1) here
}

void cube(float *data) {
  constexpr int Edge = 16;
  const dim3 block(Edge, Edge, Edge);
  work<<<dim3(4, 4, 4), block>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the block has 4096 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-3]]:14: note: 'block' is (16, 16, 16) here
}

void blockDepth(float *data) {
  work<<<1, dim3(1, 1, 128)>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the block's z extent is 128, and the limit is 64 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:13: note: the block is (1, 1, 128) here
}

void gridHeight(float *data) {
  work<<<dim3(1, 1 << 16), 32>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the grid's y extent is 65536, and the limit is 65535 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (1, 65536, 1) here
}

void zeroForUnused(float *data) {
  dim3 grid(64, 64, 0);
  work<<<grid, dim3(16, 16)>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the grid's z extent is 0 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-3]]:8: note: 'grid' is (64, 64, 0) here
}

void roundsToZero(float *data) {
  const int particles = 100, threads = 128;
  work<<<particles / threads, threads>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the grid's x extent is 0 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (0, 1, 1) here
}

void overLaunchBounds(float *data) {
  bounded<<<8, dim3(32, 16)>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'bounded': the block has 512 threads, and the kernel's launch bounds allow 256 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:16: note: the block is (32, 16, 1) here
  // CHECK: :9:35: note: the launch bounds are set here
}

void templateBounds(float *data) {
  tuned<128><<<8, 256>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'tuned': the block has 256 threads, and the kernel's launch bounds allow 128 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:19: note: the block is (256, 1, 1) here
  // CHECK: :10:58: note: the launch bounds are set here
}

void oneBranch(float *data, int n) {
  int threads = 256;
  if (n > 100000)
    threads = 2048;
  work<<<64, threads>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': with n = 100001, the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-3]]:5: note: 'threads' is (2048, 1, 1) here
}

void switchCase(float *data, int mode) {
  dim3 block;
  switch (mode) {
  case 0:
    block = dim3(32, 32);
    break;
  case 1:
    block = dim3(64, 32);
    break;
  default:
    return;
  }
  work<<<1, block>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': with mode = 1, the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-10]]:13: note: 'block' is (64, 32, 1) here
}

// Every size that gets this far is too large.
void refusedForAllInputs(float *data, int n) {
  if (n <= 1024)
    return;
  work<<<1, n>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': with n = 1025, the block has 1025 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:13: note: 'n' is (1025, 1, 1) here
}

void clampsEachAxis(float *data) {
  int width = 1920, height = 1080;
  work<<<1, dim3(std::min(width, 1024), std::min(height, 1024))>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the block has 1048576 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:13: note: the block is (1024, 1024, 1) here
}

void deviceMaximumSquared(float *data) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  work<<<1, dim3(device.maxThreadsPerBlock, device.maxThreadsPerBlock)>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the block has 1048576 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:13: note: the block is (1024, 1024, 1) here
}

static void withThreads(float *data, int threads) {
  work<<<10, threads>>>(data);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': the block has 1536 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:14: note: 'threads' is (1536, 1, 1) here
  // CHECK: :[[@LINE+4]]:3: note: reached through this call
}
void visibleCaller(float *data) {
  withThreads(data, 512);
  withThreads(data, 1536);
}

// Silent: exactly at each limit.
void atTheLimits(float *data) {
  work<<<dim3(2147483647, 65535, 65535), 1024>>>(data);
  work<<<1, dim3(4, 4, 64)>>>(data);
  bounded<<<1, dim3(16, 16)>>>(data);
}

// Silent: clamped.
void clamped(float *data) {
  int threads = 4096;
  if (threads > 1024)
    threads = 1024;
  work<<<1, threads>>>(data);
}

void halvedUntilLegal(float *data) {
  dim3 block(64, 64);
  while (block.x * block.y > 1024)
    block.y /= 2;
  work<<<1, block>>>(data);
}

void clampedByDevice(float *data) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  work<<<1, std::min(5000, device.maxThreadsPerBlock)>>>(data);
}

// Silent: never reached.
template <int Threads> void ifItFits(float *data) {
  if (Threads <= 1024)
    work<<<1, Threads>>>(data);
}
template void ifItFits<2048>(float *);

void sweep(float *data) {
  for (int threads = 32; threads <= 1024; threads *= 2)
    work<<<1, threads>>>(data);
}

void emptyRemainder(float *data) {
  const int n = 4096, rest = n % 256;
  if (rest)
    work<<<1, rest>>>(data);
}

// Silent: a function out of sight may change the value.
void tune(int *threads);
void tunedElsewhere(float *data) {
  int threads = 0;
  tune(&threads);
  work<<<1, threads>>>(data);
}

int globalThreads = 0;
void parseArguments(int requested) { globalThreads = requested; }
void mutableGlobal(float *data) { work<<<1, globalThreads>>>(data); }

// Silent: it works at small sizes, so it belongs to size-limit.
void growsWithData(float *data, int n) { work<<<1, n>>>(data); }

constexpr __host__ __device__ int threadsFor(int architecture) {
  return architecture < 800 ? 256 : 64;
}

__global__ void __launch_bounds__(threadsFor(800)) tuned(float *out) { out[threadIdx.x] = 0; }

// A build for an older architecture has other bounds.
void blockForEachArchitecture(float *out, int architecture) {
  tuned<<<1, threadsFor(architecture)>>>(out);
}

// Silent: no sample takes the branch that has work, which does not make the empty one the only one.
void emptyUnlessKeyed(float *data, unsigned a, unsigned b) {
  bool opens = ((a * 2654435761u) ^ (b * 40503u)) == 0x9e3779b1 && (a ^ b) % 1000003 == 77777;
  work<<<1, opens ? 128 : 0>>>(data);
}
