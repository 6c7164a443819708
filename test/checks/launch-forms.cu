// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

// One mistake, a grid that is too small for its 1000 elements, in every way to write a launch.

template <typename T> __global__ void clear(T *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}

void launchKernel(float *out) {
  int n = 1000;
  void *arguments[] = {&out, &n};
  cudaLaunchKernel((const void *)clear<float>, 3, 256, arguments, 0, nullptr);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:48: note: the grid is (3, 1, 1) here
  // CHECK: :[[@LINE-10]]:3: note: this guard admits values up to 999
}

void typedOverload(float *out) {
  int n = 1000;
  void *arguments[] = {&out, &n};
  cudaLaunchKernel(clear<float>, 3, 256, arguments);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:34: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}

void cooperative(float *out) {
  int n = 1000;
  void *arguments[] = {&out, &n};
  cudaLaunchCooperativeKernel((void *)clear<float>, 3, 256, arguments);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:53: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}

void extended(float *out) {
  cudaLaunchConfig_t config = {};
  config.gridDim = 3;
  config.blockDim = 256;
  cudaLaunchKernelEx(&config, clear<float>, out, 1000);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-4]]:20: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}

void extendedWithArray(float *out) {
  int n = 1000;
  void *arguments[] = {&out, &n};
  const cudaLaunchConfig_t config = {dim3(3), dim3(256)};
  cudaLaunchKernelExC(&config, (const void *)clear<float>, arguments);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:38: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}

void kernelPointer(float *out) {
  auto *kernel = clear<float>;
  kernel<<<3, 256>>>(out, 1000);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:12: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}

// A wrapper is reported at each caller that chooses a wrong shape.
template <typename Kernel, typename... Arguments>
void launch(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  kernel<<<grid, block>>>(arguments...);
}
void variadicWrapper(float *out) {
  launch(clear<float>, 4, 256, out, 1000);
  launch(clear<float>, 3, 256, out, 1000);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:24: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
  // CHECK: :[[@LINE-8]]:3: note: 'clear' is launched here
}

static void clearFloats(float *out, int n, int blocks, int threads) {
  launch(clear<float>, blocks, threads, out, n);
}
void nestedWrappers(float *out) {
  clearFloats(out, 1000, 3, 256);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-5]]:24: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
  // CHECK: :[[@LINE-19]]:3: note: 'clear' is launched here
}

template <typename... Arguments>
void launchPacked(void (*kernel)(Arguments...), dim3 grid, dim3 block, Arguments... arguments) {
  void *pointers[] = {&arguments...};
  cudaLaunchKernel((void *)kernel, grid, block, pointers, 0, nullptr);
}
void wrapperOfApi(float *out) {
  launchPacked(clear<float>, 3, 256, out, 1000);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:30: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
  // CHECK: :[[@LINE-7]]:3: note: 'clear' is launched here
}

void lambda(float *out) {
  auto run = [=](int blocks, int threads) { clear<<<blocks, threads>>>(out, 1000); };
  run(3, 256);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-3]]:53: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
  // CHECK: :[[@LINE-5]]:45: note: 'clear' is launched here
}

#define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)
void macro(float *out) {
  LAUNCH(clear, 3, 256, out, 1000);
  // CHECK: :[[@LINE-1]]:10: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:17: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}

// Three instantiations, one warning.
template <typename T> void clearAll(T *out) {
  clear<<<3, 256>>>(out, 1000);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 3 blocks of 256 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (3, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}
template void clearAll(float *);
template void clearAll(double *);
template void clearAll(int *);

// Only the second instantiation is wrong.
template <int Threads> void clearWith(float *out) {
  clear<<<4, Threads>>>(out, 1000);
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'clear' is too small in x; 4 blocks of 192 threads leave 'i' = 768 unreached [dimcheck-grid-coverage]
  // CHECK: :[[@LINE-2]]:11: note: the grid is (4, 1, 1) here
  // CHECK: :9:3: note: this guard admits values up to 999
}
template void clearWith<256>(float *);
template void clearWith<192>(float *);

// Silent: each kernel goes with its own shape.
__global__ void clearFirst(float *out, int) { *out = 0; }
void chosenTogether(float *out, bool all) {
  auto *kernel = all ? clear<float> : clearFirst;
  kernel<<<all ? 4 : 1, all ? 256 : 1>>>(out, 1000);
}

// Silent: the kernel's body, or the kernel, is out of sight.
__global__ void elsewhere(float *out, int n);
void declaredOnly(float *out) { elsewhere<<<3, 256>>>(out, 1000); }
void anyKernel(void (*kernel)(float *, int), float *out) { kernel<<<3, 256>>>(out, 1000); }

// Silent: switched off for this line.
void suppressed(float *out) {
  clear<<<3, 256>>>(out, 1000); // NOLINT(dimcheck-grid-coverage)
}

struct Plan {
  dim3 grid, block;
};

__global__ void planned(float *out) { out[threadIdx.x] = 0; }

static void carryOut(const Plan &plan, float *out) {
  planned<<<plan.grid, plan.block>>>(out);
}

// Each caller that fills in a plan answers for it.
void twoPlans(float *out) {
  carryOut({1, 2048}, out);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'planned': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:16: note: the block is (2048, 1, 1) here
  // CHECK: :[[@LINE-8]]:3: note: 'planned' is launched here
  carryOut({1, 4096}, out);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'planned': the block has 4096 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-2]]:16: note: the block is (4096, 1, 1) here
  // CHECK: :[[@LINE-12]]:3: note: 'planned' is launched here
}

static void ownShape(float *out, int, int) { planned<<<1, 2048>>>(out); }

// Arguments that only happen to equal the shape did not choose it.
void sameNumbers(float *out) {
  ownShape(out, 1, 2048);
  // CHECK: :[[@LINE-5]]:46: warning: the driver refuses this launch of 'planned': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-6]]:59: note: the block is (2048, 1, 1) here
  // CHECK: :[[@LINE-3]]:3: note: reached through this call
}

static void shapeComesLast(float *out, int, int, int blocks, int threads) {
  dim3 grid;
  grid.x = blocks;
  dim3 block(threads);
  planned<<<grid, block>>>(out);
}

void sameNumbersFirst(float *out) {
  int length = 2048, threads = 2048;
  shapeComesLast(out, 1, length, 1, threads);
  // CHECK: :[[@LINE-1]]:3: warning: the driver refuses this launch of 'planned': the block has 2048 threads, and the limit is 1024 [dimcheck-launch-limits]
  // CHECK: :[[@LINE-8]]:8: note: 'threads' is (2048, 1, 1) here
  // CHECK: :[[@LINE-8]]:3: note: 'planned' is launched here
}
