// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- | %{check}
// RUN: %if dimcheck %{ %outcomes %s %}

#include <algorithm>

__global__ void work(float *data) { data[threadIdx.x] = 0; }

template <int Id> __global__ void stage(float *data) { data[threadIdx.x] = Id; }

constexpr int Large = 64 << 10;
constexpr auto Limit = cudaFuncAttributeMaxDynamicSharedMemorySize;

void oneByteTooMany(float *data) {
  work<<<1, 128, (48 << 10) + 1>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'work': it asks for 49153 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void atTheLimit(float *data) {
  work<<<1, 128, 48 << 10>>>(data); // launch-limits: clean
}

void throughRuntimeCall(float *data) {
  void *arguments[] = {&data};
  cudaLaunchKernel((void *)stage<1>, dim3(1), dim3(128), arguments, Large, 0); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void throughPointer(float *data, bool second) {
  auto kernel = second ? stage<2> : stage<3>;
  kernel<<<1, 128, Large>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void throughConfiguration(float *data) {
  cudaLaunchConfig_t config{};
  config.gridDim = 1;
  config.blockDim = 128;
  config.dynamicSmemBytes = Large;
  cudaLaunchKernelEx(&config, stage<4>, data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void otherInstanceIsRaised(float *data) {
  cudaFuncSetAttribute(stage<5>, Limit, Large);
  stage<6><<<1, 128, Large>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void otherAttributeIsSet(float *data) {
  cudaFuncSetAttribute(stage<7>, cudaFuncAttributePreferredSharedMemoryCarveout, 100);
  stage<7><<<1, 128, Large>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void cachePreferenceIsSet(float *data) {
  cudaFuncSetCacheConfig(stage<8>, cudaFuncCachePreferShared);
  stage<8><<<1, 128, Large>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void onOneBranch(float *data, bool wide) {
  int columns = wide ? 256 : 64;
  stage<9><<<1, 128, 64 * columns * sizeof(float)>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': with wide = 1, it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void raised(float *data) {
  cudaFuncSetAttribute(stage<10>, Limit, Large);
  stage<10><<<1, 128, Large>>>(data); // launch-limits: clean
}

// Silent: the limit lasts, so any function may raise it.
void setUp() { cudaFuncSetAttribute((const void *)stage<11>, Limit, Large); }

void raisedElsewhere(float *data) {
  stage<11><<<1, 128, Large>>>(data); // launch-limits: clean
}

// Silent: code out of sight is given the kernel.
void allowLargeTiles(void (*kernel)(float *));

void handedOver(float *data) {
  allowLargeTiles(stage<12>);
  stage<12><<<1, 128, Large>>>(data); // launch-limits: clean
}

// Silent: it works at small sizes, so it belongs to size-limit.
void growsWithData(float *data, int n) {
  stage<13><<<1, 128, n * sizeof(float)>>>(data); // launch-limits: clean
}

__global__ void both(float *data) {
  __shared__ float fixed[8192];
  extern __shared__ float more[];
  fixed[threadIdx.x] = more[threadIdx.x] = 1;
  __syncthreads();
  data[threadIdx.x] = fixed[127 - threadIdx.x];
}

void staticCounts(float *data) {
  both<<<1, 128, 32 << 10>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'both': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void deviceMaximum(float *data) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  stage<16><<<1, 128, device.sharedMemPerBlockOptin>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': with sharedMemPerBlockOptin = 166912, it asks for 166912 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void sweep(float *data) {
  for (int bytes = 1024; bytes <= 65536; bytes *= 2)
    stage<17><<<1, 128, bytes>>>(data); // launch-limits: finding
    // CHECK: :[[@LINE-1]]:5: warning: the driver refuses this launch of 'stage': with bytes = 65536, it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

void atLeast(float *data, int n) {
  stage<18><<<1, 128, 50000 + n * sizeof(float)>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': with n = 256, it asks for 51024 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
}

template <typename Kernel> static void start(Kernel kernel, float *data, int bytes) {
  kernel<<<1, 128, bytes>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'stage': it asks for 65536 bytes of shared memory, and the limit is 49152 unless cudaFuncSetAttribute raises it [dimcheck-launch-limits]
  // CHECK: :[[@LINE+3]]:36: note: reached through this call
}

void throughWrapper(float *data) { start(stage<19>, data, Large); }

void raisedTooLittle(float *data, bool most) {
  cudaFuncSetAttribute(stage<20>, cudaFuncAttributeMaxDynamicSharedMemorySize, Large);
  stage<20><<<1, 128, Large>>>(data); // launch-limits: clean
  stage<20><<<1, 128, Large + 4>>>(data); // launch-limits: finding
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} it asks for 65540 bytes of shared memory, and the limit is 65536 unless cudaFuncSetAttribute raises it further
  cudaFuncSetAttribute(stage<21>, cudaFuncAttributeMaxDynamicSharedMemorySize, Large);
  if (most)
    cudaFuncSetAttribute(stage<21>, cudaFuncAttributeMaxDynamicSharedMemorySize, 2 * Large);
  stage<21><<<1, 128, 2 * Large>>>(data); // launch-limits: clean
}
