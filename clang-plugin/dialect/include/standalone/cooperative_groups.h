// The groups of threads within one launch, for machines with no toolkit. The analysis knows these
// functions by name.
#ifndef DIMCHECK_COOPERATIVE_GROUPS_H
#define DIMCHECK_COOPERATIVE_GROUPS_H
#pragma clang system_header

#include "cuda_runtime.h"

#ifdef __CUDA__
namespace cooperative_groups {

class thread_group {
public:
  __device__ unsigned long long size() const;
  __device__ unsigned long long num_threads() const;
  __device__ unsigned long long thread_rank() const;
  __device__ void sync() const;
};

class grid_group : public thread_group {
public:
  __device__ static unsigned long long size();
  __device__ static unsigned long long num_threads();
  __device__ static unsigned long long thread_rank();
  __device__ static unsigned long long num_blocks();
  __device__ static unsigned long long block_rank();
  __device__ static dim3 group_dim();
  __device__ static dim3 dim_blocks();
  __device__ static dim3 block_index();
  __device__ bool is_valid() const;
};

class thread_block : public thread_group {
public:
  __device__ static unsigned size();
  __device__ static unsigned num_threads();
  __device__ static unsigned thread_rank();
  __device__ static dim3 group_dim();
  __device__ static dim3 dim_threads();
  __device__ static dim3 group_index();
  __device__ static dim3 thread_index();
};

class cluster_group : public thread_group {
public:
  __device__ static unsigned size();
  __device__ static unsigned num_threads();
  __device__ static unsigned thread_rank();
  __device__ static unsigned num_blocks();
  __device__ static unsigned block_rank();
  __device__ static dim3 dim_blocks();
  __device__ static dim3 block_index();
  template <class __T> __device__ static __T *map_shared_rank(__T *address, int rank);
};

class coalesced_group : public thread_group {
public:
  __device__ unsigned meta_group_rank() const;
  __device__ unsigned meta_group_size() const;
  template <class __T> __device__ __T shfl(__T value, int lane) const;
  template <class __T> __device__ __T shfl_down(__T value, unsigned delta) const;
  template <class __T> __device__ __T shfl_up(__T value, unsigned delta) const;
  __device__ int all(int predicate) const;
  __device__ int any(int predicate) const;
  __device__ unsigned ballot(int predicate) const;
};

template <unsigned __Size, class __Parent = void> class thread_block_tile : public coalesced_group {
public:
  __device__ static constexpr unsigned size() { return __Size; }
  __device__ static constexpr unsigned num_threads() { return __Size; }
  __device__ static unsigned thread_rank();
  template <class __T> __device__ __T shfl_xor(__T value, unsigned mask) const;
};

__device__ grid_group this_grid();
__device__ cluster_group this_cluster();
__device__ thread_block this_thread_block();
__device__ coalesced_group coalesced_threads();
__device__ thread_group tiled_partition(const thread_group &parent, unsigned size);
template <unsigned __Size> __device__ thread_block_tile<__Size> tiled_partition(const thread_group &);
__device__ void sync(const thread_group &group);

} // namespace cooperative_groups
#endif

#endif
