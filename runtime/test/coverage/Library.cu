#include "Library.h"

#include <dimcheck/probe.h>

namespace {

__global__ void fill(float *out, int begin, int end) {
  const int x = begin + blockIdx.x * blockDim.x + threadIdx.x;
  if (x < end) {
    DIMCHECK_VISIT(x);
    out[x] = 1;
  }
}

__global__ void bulkCopy(unsigned *out, bool reduce) {
#if __CUDA_ARCH__ >= 900
  __shared__ alignas(16) unsigned staged[256];
  staged[threadIdx.x] = 1;
  asm volatile("fence.proxy.async;");
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  const auto from = static_cast<unsigned>(__cvta_generic_to_shared(staged));
  if (reduce) {
    asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%0], [%1], 1024;"
                 :
                 : "l"(out), "r"(from));
  } else {
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], 1024;"
                 :
                 : "l"(out), "r"(from));
  }
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;");
#endif
}

__global__ void tensorStore(const void *map) {
#if __CUDA_ARCH__ >= 900
  if (map != nullptr)
    asm volatile("cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [%0, {0}], [%1];"
                 :
                 : "l"(map), "r"(0));
#endif
}

} // namespace

void launchWithTensorStore() { tensorStore<<<1, 1>>>(nullptr); }

void fillFromLibrary(float *out, int begin, int end) {
  fill<<<(end - begin + 31) / 32, 32>>>(out, begin, end);
}

void fillByBulkCopy(unsigned *out, bool reduce) { bulkCopy<<<1, 256>>>(out, reduce); }
