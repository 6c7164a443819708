// A loop's stride is judged on data that outgrows the grid, however large that is.
// RUN: %tidy %s -- | FileCheck %s --implicit-check-not='{{warning|error}}:'
// RUN: %if dimcheck %{ %outcomes %s %}

#include <algorithm>

#define FIRST (blockIdx.x * blockDim.x + threadIdx.x)
#define THREADS (gridDim.x * blockDim.x)

__global__ void skips(float *x, int first, int n) {
  for (int i = first + FIRST; i < n; i += 2 * THREADS)
    x[i] = 0;
}
void fixed(float *x, int n) {
  skips<<<1024, 256>>>(x, 0, n); // index-formula: finding
  // CHECK: :[[@LINE-1]]:3: warning: the index of 'skips' has gaps in this launch; with n = 524289, 1024 blocks of 256 threads skip 'i' = 262144
}
void capped(float *x, int n) {
  skips<<<std::min((n + 255) / 256, 4096), 256>>>(x, 0, n); // index-formula: finding
  // CHECK: :[[@LINE-1]]:3: warning: {{.*}} with n = 2097153, 4096 blocks of 256 threads skip 'i' = 1048576
}
void inTurns(float *x, int n) {
  skips<<<1024, 256>>>(x, 0, n);          // index-formula: undecided
  skips<<<1024, 256>>>(x, 1024 * 256, n); // index-formula: undecided
}
void onEachDevice(float *x, int n, int rank) {
  skips<<<1024, 256>>>(x, rank * 1024 * 256, n); // index-formula: undecided
}

__global__ void repeats(float *x, int n) {
  for (int i = FIRST; i < n; i += THREADS / 2)
    x[i] += 1;
}
void halfStride(float *x, int n) {
  repeats<<<1024, 256>>>(x, n); // index-formula: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'repeats' collide {{.*}} both take 'i' = 131072
}

__global__ void unrolled(float *x, int n) {
  for (int i = FIRST; i < n; i += 4 * THREADS)
    for (int j = 0; j < 4; ++j)
      if (int at = i + j * THREADS; at < n)
        x[at] = 0;
}
void inFours(float *x, int n) {
  unrolled<<<1024, 256>>>(x, n); // grid-coverage: clean
}

// The limit may lie in device memory.
struct Settings {
  int count;
};
__constant__ Settings settings;
__global__ void toSetting(float *x) {
  for (int i = FIRST; i < settings.count; i += THREADS)
    x[i] = 0;
}
__global__ void byBlocks(float *x, const int *count) {
  for (int i = FIRST; i < *count; i += gridDim.x)
    x[i] += 1;
}
void loaded(float *x, const int *count) {
  toSetting<<<64, 256>>>(x);      // grid-coverage: clean
  byBlocks<<<64, 256>>>(x, count); // index-formula: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'byBlocks' collide {{.*}} both take 'i' = 64
}
void smallBuffer() {
  float *x;
  cudaMalloc(&x, 100 * sizeof(float));
  toSetting<<<64, 256>>>(x); // bounds-guard: undecided
}

__global__ void breaks(float *x, int n) {
  for (int i = FIRST;; i += 2 * THREADS) {
    if (i >= n)
      break;
    x[i] = 0;
  }
}
__global__ void fourRounds(float *x, int n) {
  for (int round = 0; round < 4; ++round)
    if (int i = FIRST + round * THREADS; i < n)
      x[i] = 0;
}
void otherLoops(float *x, int n) {
  breaks<<<1024, 256>>>(x, n); // index-formula: finding
  // CHECK: :[[@LINE-1]]:3: warning: the index of 'breaks' has gaps {{.*}} skip 'i' = 262144
}
void enoughRounds(float *x, int n) {
  fourRounds<<<(n + 1023) / 1024, 256>>>(x, n); // grid-coverage: clean
}
void tooFewRounds(float *x, int n) {
  fourRounds<<<std::min((n + 1023) / 1024, 4096), 256>>>(x, n); // grid-coverage: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'fourRounds' is too small in x; with n = 4194305,
}
void truncated(float *x, int n) {
  fourRounds<<<n / 1024, 256>>>(x, n); // grid-coverage: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'fourRounds' is too small in x; with n = 1025, one block of 256 threads leaves 'i' = 1024 unreached
}

__global__ void givenRounds(float *x, int n, int rounds) {
  for (int round = 0; round < rounds; ++round)
    if (int i = FIRST + round * blockDim.x * gridDim.x; i < n)
      x[i] = 0;
}
void roundsUp(float *x, int n) {
  givenRounds<<<64, 256>>>(x, n, (n + 16383) / 16384); // grid-coverage: clean
}
void roundsDown(float *x, int n) {
  givenRounds<<<64, 256>>>(x, n, n / 16384); // grid-coverage: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'givenRounds' is too small in x; with n = 16385,
}

__global__ void looksAhead(float *x, int n) {
  for (int i = FIRST; i < n; i += 2 * THREADS)
    x[i] = x[i + THREADS] = 0;
}
void inPairs(int n) {
  float *x;
  cudaMalloc(&x, n * sizeof(float));
  looksAhead<<<512, 256>>>(x, n); // bounds-guard: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'looksAhead' runs past a buffer
}

__global__ void twoJobs(float *x, int n, float *y, int m) {
  if (int i = FIRST; i < n)
    x[i] = 0;
  for (int i = FIRST; i < m; i += THREADS)
    y[i] = 0;
}
void besideLoop(float *x, int n, float *y, int m) {
  twoJobs<<<n / 256, 256>>>(x, n, y, m); // grid-coverage: finding
  // CHECK: :[[@LINE-1]]:3: warning: this launch of 'twoJobs' is too small in x; with n = 257,
}

__global__ void sumPairs(float *total, const float *x, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x * 2 + threadIdx.x; i < n; i += 2 * THREADS)
    sum += x[i] + (i + blockDim.x < n ? x[i + blockDim.x] : 0);
  atomicAdd(total, sum);
}
__global__ void loadsHalf(float *x, int n) {
  for (int i = FIRST; i < n; i += 2 * THREADS)
    x[i] = x[i + THREADS] = 0;
}
void unrolledByHand(float *total, float *x, int n) {
  sumPairs<<<1024, 256>>>(total, x, n); // grid-coverage: clean
  loadsHalf<<<1024, 256>>>(x, n); // grid-coverage: clean
}

template <int Items> __global__ void warpRows(float *x, int rows, int width) {
  int row = blockIdx.x * 4 + threadIdx.y;
  for (int item = 0; item < Items; ++item)
    if (int column = threadIdx.x + item * 32; row < rows && column < width)
      x[row * width + column] = 0;
}
void byWidth(float *x, int rows, int width) {
  dim3 grid((rows + 3) / 4), block(32, 4);
  if (width <= 64)
    warpRows<2><<<grid, block>>>(x, rows, width); // grid-coverage: clean
  else if (width <= 256)
    warpRows<4><<<grid, block>>>(x, rows, width); // grid-coverage: finding
  // CHECK: :[[@LINE-1]]:5: warning: {{.*}}width = 129
}

__global__ void wideRows(float *x, int width) {
  for (int column = threadIdx.x; column < width; column += 2 * blockDim.x)
    x[blockIdx.x * width + column] = 0;
}
void largeBlock(float *x, int rows, int width) {
  wideRows<<<rows, 1024>>>(x, width); // index-formula: finding
  // CHECK: :[[@LINE-1]]:3: warning: the index of 'wideRows' has gaps {{.*}} skips 'column' = 1024
}

__global__ void stagesRow(float *x, int width) {
  __shared__ float row[1024];
  for (int column = threadIdx.x; column < width; column += blockDim.x)
    row[column] = x[blockIdx.x * width + column];
  __syncthreads();
  if (threadIdx.x == 0)
    x[blockIdx.x * width] = row[width - 1];
}
void boundedRow(float *x, int rows, int width) {
  if (width <= 2048)
    stagesRow<<<rows, 256>>>(x, width); // shared-bounds: finding
  // CHECK: :[[@LINE-1]]:5: warning: this launch of 'stagesRow' runs past shared memory
}

__global__ void inHugeTile(float *x) {
  extern __shared__ float huge[];
  for (int i = threadIdx.x; i < 200000; i += blockDim.x)
    huge[i] = x[i];
}
void neverFits(float *x) {
  cudaFuncSetAttribute(inHugeTile, cudaFuncAttributeMaxDynamicSharedMemorySize, 400000);
  inHugeTile<<<1, 256, 400000>>>(x); // shared-bounds: undecided
}
