// Compiled to cubins for CubinTest.cpp, which says what the scan must find in each kernel.
#include <cstdio>

__device__ __noinline__ unsigned row() { return blockIdx.y * blockDim.y + threadIdx.y; }
__device__ __noinline__ unsigned rowOffset(unsigned width) { return row() * width; }
__device__ __noinline__ unsigned layer() { return threadIdx.z; }
__device__ __noinline__ unsigned noLayer() { return 0; }
__device__ unsigned (*layerTable[])() = {layer, noLayer};

#define SPECIAL_REGISTER(name)                                                                     \
  ([] {                                                                                            \
    unsigned value;                                                                                \
    asm volatile("mov.u32 %0, %%" name ";" : "=r"(value));                                         \
    return value;                                                                                  \
  }())

extern "C" {

__global__ void empty() {}
__global__ void greet() { printf("hello\n"); }

__global__ void line(float *out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

__global__ void plane(float *out, int width) {
  out[(blockIdx.y * blockDim.y + threadIdx.y) * width + blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

__global__ void volume(float *out, int n) {
  const unsigned x = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned y = blockIdx.y * blockDim.y + threadIdx.y;
  const unsigned z = blockIdx.z * blockDim.z + threadIdx.z;
  out[(z * n + y) * n + x] = 1;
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

__global__ void gridDepth(unsigned *out) { *out = gridDim.z; }

__global__ void throughCallees(float *out, int width) { out[rowOffset(width) + threadIdx.x] = 1; }
__global__ void throughPointer(float *out, int i) { out[layerTable[i]() + threadIdx.x] = 1; }

__global__ void reverse(float *data) {
  __shared__ float tile[256];
  tile[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = tile[255 - threadIdx.x];
}

__global__ void queue(float *out, unsigned *next) { out[atomicAdd(next, 1)] = 1; }

__global__ void blockQueue(float *out, const unsigned *step) {
  __shared__ unsigned next;
  next = 0;
  __syncthreads();
  out[atomicAdd(&next, step[blockIdx.x])] = 1;
}

__global__ void sum(float *total, const float *in) { atomicAdd(total, in[threadIdx.x]); }

__global__ void sharedSum(float *out) {
  __shared__ float total;
  atomicAdd(&total, out[threadIdx.x]);
  __syncthreads();
  out[threadIdx.x] = total;
}

__constant__ float weights[64];
__global__ void lookUp(float *out) { out[threadIdx.x] = weights[threadIdx.x]; }

__global__ void swap(unsigned long long *out) { out[1] = atomicCAS(out, 0, blockIdx.x); }

__global__ void stop(int *out) {
  if (*out != 0)
    __trap();
  __nanosleep(100);
  *out = __shfl_down_sync(out[1], out[2], 1);
}

__global__ void meetInPairs(int *out) {
  asm volatile("bar.sync 1, 64;");
  *out = 1;
}

__global__ void paint(cudaSurfaceObject_t surface) { surf2Dwrite(1.0f, surface, 0, 0); }

__global__ void byLane(float *out) { out[SPECIAL_REGISTER("laneid")] = 1; }
__global__ void byProcessor(float *out) { out[SPECIAL_REGISTER("smid")] = 1; }

#if __CUDA_ARCH__ >= 900
__global__ void byCluster(float *out) { out[SPECIAL_REGISTER("clusterid.x")] = 1; }
__global__ void byClusterRank(float *out) { out[SPECIAL_REGISTER("cluster_ctarank")] = 1; }
__global__ void byClusterBlock(float *out) { out[SPECIAL_REGISTER("cluster_ctaid.y")] = 1; }

#define TENSOR_COPY(instruction)                                                                   \
  asm volatile(instruction " [%0, {0}], [%1];" ::"l"(map), "r"(shared) : "memory")
__global__ void tensorStore(const void *map, unsigned shared) {
  TENSOR_COPY("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group");
}
__global__ void tensorAdd(const void *map, unsigned shared) {
  TENSOR_COPY("cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group");
}
#endif

#ifdef __CUDACC_RDC__
__global__ void parent(float *out) { plane<<<1, dim3(4, 4)>>>(out, 4); }
#endif

} // extern "C"
