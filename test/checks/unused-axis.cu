// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

#include <cooperative_groups.h>

__global__ void axpy(float a, const float *x, float *y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] += a * x[i];
}

void squareBlock(const float *x, float *y, int n) {
  dim3 block(16, 16);
  axpy<<<(n + 15) / 16, block>>>(2, x, y, n);
  // CHECK: :[[@LINE-1]]:3: warning: 'axpy' never reads 'threadIdx.y', but with n = 256, this launch has 16 threads along it, which repeat one another's stores [dimcheck-unused-axis]
  // CHECK: :[[@LINE-3]]:8: note: 'block' is (16, 16, 1) here
  // CHECK: :[[@LINE-8]]:5: note: this store is repeated 16 times
}

// The batch was put on the grid, but the kernel was never taught about it.
void batchOnGrid(const float *x, float *y, int n, int batch) {
  dim3 grid((n + 127) / 128, batch);
  axpy<<<grid, 128>>>(2, x, y, n);
  // CHECK: :[[@LINE-1]]:3: warning: 'axpy' never reads 'blockIdx.y', but with n = 256 and batch = 256, this launch has 256 blocks along it, which repeat one another's stores [dimcheck-unused-axis]
  // CHECK: :[[@LINE-3]]:8: note: 'grid' is (2, 256, 1) here
  // CHECK: :10:5: note: this store is repeated 256 times
}

void depth(const float *x, float *y) {
  axpy<<<dim3(4, 1, 3), 256>>>(2, x, y, 1024);
  // CHECK: :[[@LINE-1]]:3: warning: 'axpy' never reads 'blockIdx.z', but this launch has 3 blocks along it, which repeat one another's stores [dimcheck-unused-axis]
  // CHECK: :[[@LINE-2]]:10: note: the grid is (4, 1, 3) here
  // CHECK: :10:5: note: this store is repeated 3 times
}

__global__ void bumpLocal(int *counts) { counts[threadIdx.x] += 1; }
void manyBlocks(int *counts) {
  bumpLocal<<<8, 64>>>(counts);
  // CHECK: :[[@LINE-1]]:3: warning: 'bumpLocal' never reads 'blockIdx.x', but this launch has 8 blocks along it, which repeat one another's stores [dimcheck-unused-axis]
  // CHECK: :[[@LINE-2]]:15: note: the grid is (8, 1, 1) here
  // CHECK: :[[@LINE-5]]:42: note: this store is repeated 8 times
}

__global__ void bumpBlock(int *counts) { counts[blockIdx.x]++; }
void manyThreads(int *counts) {
  bumpBlock<<<8, 64>>>(counts);
  // CHECK: :[[@LINE-1]]:3: warning: 'bumpBlock' never reads 'threadIdx.x', but this launch has 64 threads along it, which repeat one another's stores [dimcheck-unused-axis]
  // CHECK: :[[@LINE-2]]:18: note: the block is (64, 1, 1) here
  // CHECK: :[[@LINE-5]]:42: note: this store is repeated 64 times
}

// Silent: the extra extents are 1.
void explicitOnes(const float *x, float *y, int n) {
  axpy<<<dim3((n + 127) / 128, 1, 1), dim3(128, 1, 1)>>>(2, x, y, n);
}

void oneByCondition(const float *x, float *y, int n, int batch) {
  if (batch != 1)
    return;
  axpy<<<dim3((n + 127) / 128, batch), 128>>>(2, x, y, n);
}

// Silent: repeated atomics may be a count.
__global__ void tally(int *counts) { atomicAdd(&counts[threadIdx.x], 1); }
void atomics(int *counts) { tally<<<dim3(4, 4), 32>>>(counts); }

// Silent: each thread draws its work from a queue.
__global__ void drain(int *next, float *out, int n) {
  for (int item = atomicAdd(next, 1); item < n; item = atomicAdd(next, 1))
    out[item] = item;
}
void workQueue(int *next, float *out, int n) { drain<<<32, 128>>>(next, out, n); }

// Silent: the blocks draw tickets, and share them through shared memory.
__global__ void ticketed(unsigned *next, float *out) {
  __shared__ unsigned ticket;
  if (threadIdx.x == 0)
    ticket = atomicInc(next, ~0u);
  __syncthreads();
  out[ticket * blockDim.x + threadIdx.x] = 0;
}
void tickets(unsigned *next, float *out) { ticketed<<<64, 128>>>(next, out); }

// Silent: nothing is stored.
__global__ void spin(long long cycles) {
  for (long long start = clock64(); clock64() - start < cycles;) {
  }
}
void noStores() { spin<<<dim3(8, 8), 256>>>(1000); }

// Silent: the axis is read, if only to elect a writer.
__global__ void firstRowWrites(float *out) {
  if (threadIdx.y == 0)
    out[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}
void elected(float *out) { firstRowWrites<<<4, dim3(32, 8)>>>(out); }

// Silent: a thread's rank covers all axes.
__global__ void ranked(float *out) { out[cooperative_groups::this_grid().thread_rank()] = 0; }
void groupRank(float *out) { ranked<<<dim3(2, 2), dim3(8, 8)>>>(out); }

// Silent: a function whose body is not visible may read the axis.
__device__ int currentRow();
__global__ void viaExternal(float *out) { out[currentRow() * 32 + threadIdx.x] = 0; }
void hiddenRead(float *out) { viaExternal<<<1, dim3(32, 8)>>>(out); }

// Silent: the store is switched off in this launch.
__global__ void optional(float *out, int *debug) {
  out[threadIdx.y * 32 + threadIdx.x + blockIdx.x * 256] = 0;
  if (debug)
    *debug = 1;
}
void switchedOff(float *out) { optional<<<4, dim3(32, 8)>>>(out, nullptr); }

// The second axis takes what the device's longest grid cannot hold, and that may be any length.
struct Limits {
  int longestGrid;
};
__global__ void clearSpilled(float *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 0;
}
void spilled(float *out, int rows, int columns, const Limits &limits) {
  int n = rows * columns;
  int blocks = (n + 255) / 256;
  dim3 grid(blocks);
  if (blocks > limits.longestGrid) {
    grid.y = (blocks + limits.longestGrid - 1) / limits.longestGrid;
    grid.x = (blocks + grid.y - 1) / grid.y;
  }
  clearSpilled<<<grid, 256>>>(out, n);
}

// The whole shape is handed in, one number at a time.
__global__ void clearImage(float *out, int width) {
  out[(blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x] = 0;
}
void handedIn(float *out, int width, int gx, int gy, int gz, int bx, int by, int bz) {
  clearImage<<<dim3(gx, gy, gz), dim3(bx, by, bz)>>>(out, width);
}
