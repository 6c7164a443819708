// The kernels of scenarios.cu: one for each way of indexing that the rules tell apart.
#ifndef DIMCHECK_TEST_GPU_KERNELS_CUH
#define DIMCHECK_TEST_GPU_KERNELS_CUH

__global__ void empty() {}

__global__ void line(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void __launch_bounds__(128) bounded(float *out) { out[threadIdx.x] = 1; }

__global__ void plane(float *out, int n) {
  out[(blockIdx.y * blockDim.y + threadIdx.y) * n + blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void volume(float *out, int n) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * n + y) * n + x] = 1;
}

__global__ void oneTile(float *out) { out[threadIdx.y * 16 + threadIdx.x] = 1; }

__device__ __noinline__ unsigned row() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void throughCallee(float *out, int n) {
  out[row() * n + blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void strided(float *out, unsigned n) {
  for (unsigned y = blockIdx.y * blockDim.y + threadIdx.y; y < n; y += gridDim.y * blockDim.y)
    for (unsigned x = blockIdx.x * blockDim.x + threadIdx.x; x < n; x += gridDim.x * blockDim.x)
      out[y * n + x] = 1;
}

__global__ void linearised(float *out) {
  const unsigned block = blockIdx.y * gridDim.x + blockIdx.x;
  out[(block * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = 1;
}

__global__ void rankInBatch(float *out) {
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[((blockIdx.z * 4 + blockIdx.y) * 4 + blockIdx.x) * 64 + rank] = 1;
}

__global__ void reverse(float *data) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[255 - threadIdx.x];
}

__global__ void queue(float *out, unsigned *next) { out[atomicAdd(next, 1)] = 1; }

__global__ void countThreads(unsigned *count) { atomicAdd(count, 1); }

__global__ void byLane(float *out) {
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  out[lane] = 1;
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900
__global__ void __cluster_dims__(2, 1, 1) inPairs(float *out) { out[threadIdx.x] = 1; }

__global__ void byClusterRank(float *out) {
  unsigned rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  out[rank * blockDim.x + threadIdx.x] = 1;
}
#else
__global__ void inPairs(float *) {}
__global__ void byClusterRank(float *) {}
#endif

#endif
