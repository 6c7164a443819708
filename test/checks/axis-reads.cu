// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: %tidy %s -- --cuda-host-only | %{check}
// RUN: %tidy %s -- --cuda-device-only | %{check}

// Each kernel reads threadIdx.y indirectly. If that went unseen, the flat launch would lose its
// missing-axis warning, and the launch of 8 rows would gain an unused-axis warning.

#include <cooperative_groups.h>

__device__ int rowInBlock() { return threadIdx.y; }
__device__ int currentRow() { return rowInBlock(); }
__global__ void viaFunctions(float *out, int rows) {
  if (int row = currentRow(); row < rows)
    out[row * 32 + threadIdx.x] = 0;
}
void functions(float *out) {
  viaFunctions<<<1, dim3(32, 8)>>>(out, 8);
  viaFunctions<<<1, 32>>>(out, 8);
  // CHECK: :[[@LINE-1]]:3: warning: 'viaFunctions' indexes in x and y, but this launch has no y extent; it reaches 1 of 8 rows [dimcheck-missing-axis]
  // CHECK: :[[@LINE-2]]:21: note: the block is (32, 1, 1) here
  // CHECK: :[[@LINE-11]]:38: note: the row comes from 'threadIdx.y' here
}

struct ClearRow {
  int rows;
  __device__ void operator()(float *out) const {
    if (threadIdx.y < rows)
      out[threadIdx.y * 32 + threadIdx.x] = 0;
  }
};
template <typename Body> __global__ void apply(Body body, float *out) { body(out); }
void functor(float *out) {
  apply<<<1, dim3(32, 8)>>>(ClearRow{8}, out);
  apply<<<1, 32>>>(ClearRow{8}, out);
  // CHECK: :[[@LINE-1]]:3: warning: 'apply' indexes in x and y, but this launch has no y extent; it reaches 1 of 8 rows [dimcheck-missing-axis]
  // CHECK: :[[@LINE-2]]:14: note: the block is (32, 1, 1) here
  // CHECK: :[[@LINE-10]]:9: note: the row comes from 'threadIdx.y' here
}

void deviceLambda(float *out, int rows) {
  auto body = [=] __device__(float *to) {
    if (threadIdx.y < rows)
      to[threadIdx.y * 32 + threadIdx.x] = 0;
  };
  apply<<<1, dim3(32, rows)>>>(body, out);
  apply<<<1, 32>>>(body, out);
  // CHECK: :[[@LINE-1]]:3: warning: 'apply' indexes in x and y, but this launch has no y extent; with rows = 256, it reaches 1 of 256 rows [dimcheck-missing-axis]
  // CHECK: :[[@LINE-2]]:14: note: the block is (32, 1, 1) here
  // CHECK: :[[@LINE-7]]:9: note: the row comes from 'threadIdx.y' here
}

__global__ void viaGroup(float *out, int rows) {
  dim3 at = cooperative_groups::this_thread_block().thread_index();
  if (at.y < rows)
    out[at.y * 32 + at.x] = 0;
}
void cooperativeGroups(float *out) {
  viaGroup<<<1, dim3(32, 8)>>>(out, 8);
  viaGroup<<<1, 32>>>(out, 8);
  // CHECK: :[[@LINE-1]]:3: warning: 'viaGroup' indexes in x and y, but this launch has no y extent; it reaches 1 of 8 rows [dimcheck-missing-axis]
  // CHECK: :[[@LINE-2]]:17: note: the block is (32, 1, 1) here
  // CHECK: :[[@LINE-9]]:13: note: the row comes from 'threadIdx.y' here
}

__global__ void viaPtx(float *out, int rows) {
  int row;
  asm("mov.u32 %0, %%tid.y;" : "=r"(row));
  if (row < rows)
    out[row * 32 + threadIdx.x] = 0;
}
void inlinePtx(float *out) {
  viaPtx<<<1, dim3(32, 8)>>>(out, 8);
  viaPtx<<<1, 32>>>(out, 8);
  // CHECK: :[[@LINE-1]]:3: warning: 'viaPtx' indexes in x and y, but this launch has no y extent; it reaches 1 of 8 rows [dimcheck-missing-axis]
  // CHECK: :[[@LINE-2]]:15: note: the block is (32, 1, 1) here
  // CHECK: :[[@LINE-9]]:3: note: the row comes from 'threadIdx.y' here
}

__global__ void viaCopy(float *out, int rows) {
  const uint3 at = threadIdx;
  if (at.y < rows)
    out[at.y * 32 + at.x] = 0;
}
void wholeRegister(float *out) {
  viaCopy<<<1, dim3(32, 8)>>>(out, 8);
  viaCopy<<<1, 32>>>(out, 8);
  // CHECK: :[[@LINE-1]]:3: warning: 'viaCopy' indexes in x and y, but this launch has no y extent; it reaches 1 of 8 rows [dimcheck-missing-axis]
  // CHECK: :[[@LINE-2]]:16: note: the block is (32, 1, 1) here
  // CHECK: :[[@LINE-9]]:20: note: the row comes from 'threadIdx.y' here
}
