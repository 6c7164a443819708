// RUN: cp %s %t.cu && %tidy --fix %t.cu -- \
// RUN:   | FileCheck %s --implicit-check-not='{{warning|error|note}}:'
// RUN: diff -u %s %t.cu

// In each launch the shape as written would do harm, so --fix must leave the file as it is.

__global__ void scale(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    data[i] *= 2;
}

__global__ void total(const float *data, int n, float *sum) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(sum, data[i]);
}

__global__ void anyShape(float *data, int w, int h) {
  for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < h; y += gridDim.y * blockDim.y)
    for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < w; x += gridDim.x * blockDim.x)
      data[y * w + x] = 0;
}

void tooManyThreads(float *data, int w, int h) {
  dim3 block = (64, 64);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (64, 1, 1), not (64, 64, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+1]]:3: note: no fix is offered, because with the shape as written it would exceed a limit, with 4096 where 1024 is the most
  anyShape<<<1, block>>>(data, w, h);
}

// The grid's comma alone is safe to fix, but a launch is fixed as a whole.
void judgedTogether(float *data, int w, int h) {
  dim3 grid = (4, 4);
  // CHECK: :[[@LINE-1]]:16: warning: comma operator makes this shape (4, 1, 1), not (4, 4, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+4]]:3: note: no fix is offered, because with the shape as written it would exceed a limit, with 2048 where 1024 is the most
  dim3 block = (64, 32);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (32, 1, 1), not (64, 32, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+1]]:3: note: no fix is offered, because with the shape as written it would exceed a limit, with 2048 where 1024 is the most
  anyShape<<<grid, block>>>(data, w, h);
}

void repeatsStores(float *data, int n) {
  dim3 block = (16, 16);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (16, 1, 1), not (16, 16, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+1]]:3: note: no fix is offered, because with the shape as written 'scale' never reads 'threadIdx.y', so threads would repeat one another's work
  scale<<<(n + block.x - 1) / block.x, block>>>(data, n);
}

void repeatsAtomics(float *data, int n, float *sum) {
  dim3 block = (8, 8);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (8, 1, 1), not (8, 8, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+1]]:3: note: no fix is offered, because with the shape as written 'total' never reads 'threadIdx.y', so threads would repeat one another's work
  total<<<(n + 7) / 8, block>>>(data, n, sum);
}

// One launch would gain from the fix, and the other would be harmed.
void sharedByTwoLaunches(float *data, int n) {
  dim3 block = (32, 32);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (32, 1, 1), not (32, 32, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+2]]:3: note: no fix is offered, because with the shape as written 'scale' never reads 'threadIdx.y', so threads would repeat one another's work
  anyShape<<<1, block>>>(data, n, n);
  scale<<<(n + 31) / 32, block>>>(data, n);
}

__global__ void staged(float *data) {
  __shared__ float slots[16];
  int id = threadIdx.y * blockDim.x + threadIdx.x;
  slots[id] = data[id];
  __syncthreads();
  data[id] = slots[0];
}
void overrunsSharedMemory(float *data) {
  dim3 block = (16, 16);
  // CHECK: :[[@LINE-1]]:17: warning: comma operator makes this shape (16, 1, 1), not (16, 16, 1) [dimcheck-dim3-comma]
  // CHECK: :[[@LINE+1]]:3: note: no fix is offered, because with the shape as written threads would go past the end of 'slots'
  staged<<<1, block>>>(data);
}
