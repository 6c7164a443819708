// Apart from the rest, because many extensions define these names themselves.
#pragma once
#pragma clang system_header
#include <dimcheck/torch.h>

#define CUDA_KERNEL_LOOP_TYPE(i, n, index_type)                                                    \
  for (index_type i = static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x; i < (n);        \
       i += blockDim.x * gridDim.x)
#define CUDA_KERNEL_LOOP(i, n) CUDA_KERNEL_LOOP_TYPE(i, n, int)

namespace at::cuda::detail {
constexpr int CUDA_NUM_THREADS = 1024;

inline int GET_BLOCKS(const int64_t N, const int64_t max_threads_per_block = CUDA_NUM_THREADS) {
  TORCH_INTERNAL_ASSERT(N > 0)
  return static_cast<int>((N - 1) / max_threads_per_block + 1);
}
} // namespace at::cuda::detail
