// RUN: %outcomes %s

// Whatever a guard protects is an effect, and what decides the index keeps its formula.

#include <cooperative_groups.h>
#include <cub/block/block_store.cuh>
#include <cuda/atomic>
#include <cuda/std/span>
#include <cuda_fp16.h>
#include <thrust/device_ptr.h>
#include <thrust/iterator/permutation_iterator.h>

namespace cg = cooperative_groups;

#define GUARDED(name, parameter, effect)                                                           \
  __global__ void name(parameter, int n) {                                                         \
    int i = blockIdx.x * blockDim.x + threadIdx.x;                                                 \
    if (i < n)                                                                                     \
      effect;                                                                                      \
  }

GUARDED(viaSpan, cuda::std::span<int> x, x[i] = 0)
GUARDED(viaDevicePtr, thrust::device_ptr<int> x, x[i] = 0)
GUARDED(viaAtomicRef, int *x, cuda::atomic_ref<int>(x[i]).fetch_add(1))
GUARDED(viaHalf, __half *x, x[i] += __float2half(1))
GUARDED(viaMemcpy, char *x, memcpy(x + 4 * i, &i, 4))
GUARDED(viaPtx, int *x, asm volatile("st.global.s32 [%0], %1;" ::"l"(x + i), "r"(i)))
GUARDED(viaOutParameter, float *x, sincosf(1, x + 2 * i, x + 2 * i + 1))
GUARDED(viaSurface, cudaSurfaceObject_t x, surf1Dwrite(1.f, x, 4 * i))

void effects(int *x, __half *h, char *c, float *f, cudaSurfaceObject_t s, int n) {
  viaSpan<<<n / 64, 64>>>({x, size_t(n)}, n);                    // grid-coverage: finding
  viaDevicePtr<<<n / 64, 64>>>(thrust::device_ptr<int>(x), n);   // grid-coverage: finding
  viaAtomicRef<<<n / 64, 64>>>(x, n);                            // grid-coverage: finding
  viaHalf<<<n / 64, 64>>>(h, n);                                 // grid-coverage: finding
  viaMemcpy<<<n / 64, 64>>>(c, n);                               // grid-coverage: finding
  viaPtx<<<n / 64, 64>>>(x, n);                                  // grid-coverage: finding
  viaOutParameter<<<n / 64, 64>>>(f, n);                         // grid-coverage: finding
  viaSurface<<<n / 64, 64>>>(s, n);                              // grid-coverage: finding
}

__global__ void storeTile(int *x, int n) {
  int items[4] = {};
  int first = blockIdx.x * 256;
  if (first < n)
    cub::BlockStore<int, 64, 4>().Store(x + first, items, n - first);
}

void tiles(int *x, int *y, int n) {
  storeTile<<<(n + 255) / 256, 64>>>(x, n); // grid-coverage: clean
  storeTile<<<n / 256, 64>>>(y, n);         // grid-coverage: finding
}

__global__ void rowForEachWarp(int *x, int rows) {
  int row = blockIdx.x * 4 + __shfl_sync(~0u, threadIdx.x / 32, 0);
  if (row < rows)
    x[row * 32 + threadIdx.x % 32] = 0;
}

__global__ void tileOfTile(int *x, int n) {
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  auto quad = cg::tiled_partition<4>(warp);
  int i = blockIdx.x * 128 + warp.meta_group_rank() * 32 + quad.meta_group_rank() * 4 +
          quad.thread_rank();
  if (i < n)
    x[i] = 0;
}

__global__ void roundsInFloat(int *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < int(ceilf(n / 16.f)))
    x[i] = 0;
}

__global__ void jumpsToEnd(int *x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    goto end;
  x[i] = 0;
end:
  __syncthreads();
}

struct Shape {
  int sizes[3];
};

__global__ void sizeInArray(int *x, Shape shape) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < shape.sizes[1])
    x[i] = 0;
}

void formulas(int *a, int *b, int *c, int *d, int *e, int *f, int n) {
  rowForEachWarp<<<(n + 3) / 4, 128>>>(a, n);     // grid-coverage: clean
  rowForEachWarp<<<n / 4, 128>>>(b, n);           // grid-coverage: finding
  tileOfTile<<<(n + 127) / 128, 128>>>(c, n);     // index-formula: clean
  roundsInFloat<<<n / 16 / 64, 64>>>(d, n);       // grid-coverage: finding
  jumpsToEnd<<<n / 64, 64>>>(e, n);               // grid-coverage: finding
  sizeInArray<<<n / 64, 64>>>(f, {{1, n, 1}});    // grid-coverage: finding
}

// An iterator's operators may come from a base that holds nothing.
template <class Iterator> __global__ void throughIterator(Iterator x, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    x[i] += 1;
}
void permuted(float *x, int *order, int n) {
  auto items = thrust::make_permutation_iterator(x, order);
  throughIterator<<<n / 256, 256>>>(items, n); // grid-coverage: finding
}
