// Threads that leave before a shuffle that reads them, or before a store that is theirs to make.
// RUN: %tidy %s -- | FileCheck %s --implicit-check-not='{{warning|error}}:'
// RUN: %if dimcheck %{ %outcomes %s %}

#include <cassert>

__device__ float warpSum(float v, unsigned mask = ~0U) {
  for (int ahead = 16; ahead > 0; ahead /= 2)
    v += __shfl_down_sync(mask, v, ahead);
  return v;
}

template <bool Leaves> __global__ void sum(float *total, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (Leaves && i >= n)
    return;
  float v = warpSum(i < n ? x[i] : 0);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, v);
}
void anySize(float *total, const float *x, int n) {
  sum<true><<<(n + 255) / 256, 256>>>(total, x, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'sum' diverge at '__shfl_down_sync' in this launch; with n = 1000, thread 224 of block 3 reaches it, but thread 240 of block 3 does not, and its lane is read [dimcheck-divergent-barrier]
  sum<false><<<(n + 255) / 256, 256>>>(total, x, n); // divergent-barrier: clean
}
void wholeWarps(float *total, const float *x, int n) {
  assert(n % 32 == 0);
  sum<true><<<(n + 255) / 256, 256>>>(total, x, n); // divergent-barrier: clean
}

__global__ void sumInRounds(float *total, const float *x, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (float v = warpSum(x[i]); threadIdx.x % 32 == 0)
      atomicAdd(total, v);
}
__global__ void sumRows(float *totals, const float *x, int rows) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (row >= rows)
    return;
  if (float v = warpSum(x[row * 32 + threadIdx.x % 32]); threadIdx.x % 32 == 0)
    totals[row] = v;
}
__global__ void sumPresent(float *total, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float v = x[i];
  for (int ahead = 16; ahead > 0; ahead /= 2)
    if (float other = __shfl_down_sync(~0U, v, ahead); i + ahead < n)
      v += other;
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, v);
}
__global__ void scaleGroups(float *x, int n) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    x[i] /= __shfl_sync(~0U, warpSum(x[i]), 0);
}
void inGroups(float *x, int n) {
  scaleGroups<<<(n + 255) / 256, 256>>>(x, n); // divergent-barrier: undecided
}
void others(float *total, const float *x, int n) {
  sumInRounds<<<64, 256>>>(total, x, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'sumInRounds' diverge at '__shfl_down_sync'
  sumRows<<<(n + 7) / 8, 256>>>(total, x, n);       // divergent-barrier: clean
  sumPresent<<<(n + 255) / 256, 256>>>(total, x, n); // divergent-barrier: undecided
}

template <bool Leaves> __global__ void transpose(float *to, const float *from, int w, int h) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  if (x < w && y < h)
    tile[threadIdx.y][threadIdx.x] = from[y * w + x];
  else if (Leaves)
    return;
  __syncthreads();
  x = blockIdx.y * 32 + threadIdx.x;
  y = blockIdx.x * 32 + threadIdx.y;
  if (x < h && y < w)
    to[y * h + x] = tile[threadIdx.x][threadIdx.y];
}
void turn(float *to, const float *from, int w, int h) {
  dim3 grid((w + 31) / 32, (h + 31) / 32), block(32, 32);
  transpose<true><<<grid, block>>>(to, from, w, h); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'transpose' diverge at '__syncthreads' in this launch; with w = 1000 and h = 1000, {{.*}} thread (8, 0) of block (31, 0) does not, and leaves element 992008 of 'to' unwritten [dimcheck-divergent-barrier]
  // CHECK: :[[@LINE-6]]:{{.*}} note: that thread would store it here
  transpose<false><<<grid, block>>>(to, from, w, h); // divergent-barrier: clean
}

__global__ void copySome(float *to, int kept, const float *from, int n) {
  __shared__ float tile[256];
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  tile[threadIdx.x] = from[i];
  __syncthreads();
  if (int j = blockIdx.x * 256 + threadIdx.x; j < kept)
    to[j] = tile[threadIdx.x];
}
void sizeOfItsOwn(float *to, int kept, const float *from, int n) {
  copySome<<<(n + 255) / 256, 256>>>(to, kept, from, n); // divergent-barrier: clean
}

__global__ void sumOfKept(float *total, const float *in) {
  float v = in[blockIdx.x * blockDim.x + threadIdx.x];
  if (v < 0)
    return;
  for (int ahead = 16; ahead > 0; ahead /= 2)
    v += __shfl_down_sync(~0U, v, ahead);
  if (threadIdx.x % 32 == 0)
    atomicAdd(total, v);
}
void dataDecides(float *total, const float *in, int rows) {
  sumOfKept<<<rows, 128>>>(total, in); // divergent-barrier: undecided depends-on-data
}

#include <cuda/atomic>

__global__ void sumByOperator(cuda::atomic<float> *total, const float *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  float v = warpSum(x[i]);
  if (threadIdx.x % 32 == 0)
    *total += v;
}
void addsByOperator(cuda::atomic<float> *total, const float *x, int n) {
  sumByOperator<<<(n + 255) / 256, 256>>>(total, x, n); // divergent-barrier: finding
  // CHECK: :[[@LINE-1]]:3: warning: threads of 'sumByOperator' diverge at '__shfl_down_sync'
}
