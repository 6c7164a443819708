// Cooperative groups: the groups of threads within one launch. The analysis knows these functions
// by name.
#pragma once
#pragma clang system_header

#include <cuda_runtime.h>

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
  __device__ static dim3 thread_index();
  __device__ static dim3 dim_threads();
  __device__ static unsigned long long num_clusters();
  __device__ static unsigned long long cluster_rank();
  __device__ static dim3 dim_clusters();
  __device__ static dim3 cluster_index();
  __device__ bool is_valid() const;
  using arrival_token = unsigned;
  __device__ arrival_token barrier_arrive() const;
  __device__ void barrier_wait(arrival_token &&) const;
};

class thread_block : public thread_group {
public:
  __device__ static unsigned size();
  __device__ static unsigned num_threads();
  __device__ static unsigned thread_rank();
  __device__ static dim3 group_dim();
  __device__ static dim3 dim_threads();
  __device__ static void sync();
  __device__ static dim3 group_index();
  __device__ static dim3 thread_index();
  struct arrival_token {};
  __device__ arrival_token barrier_arrive() const;
  __device__ void barrier_wait(arrival_token &&) const;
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
  __device__ static dim3 thread_index();
  __device__ static dim3 dim_threads();
  __device__ static void sync();
  template <class __T> __device__ static __T *map_shared_rank(__T *__address, int __rank);
  __device__ static unsigned query_shared_rank(const void *__address);
  struct arrival_token {};
  __device__ static arrival_token barrier_arrive();
  __device__ static void barrier_wait(arrival_token && = {});
};

// What a coalesced group and a tile both have.
#define __DIMCHECK_WARP_GROUP                                                                      \
  __device__ unsigned meta_group_rank() const;                                                     \
  __device__ unsigned meta_group_size() const;                                                     \
  template <class __T> __device__ __T shfl(__T __value, int __lane) const;                         \
  template <class __T> __device__ __T shfl_down(__T __value, unsigned __delta) const;              \
  template <class __T> __device__ __T shfl_up(__T __value, unsigned __delta) const;                \
  template <class __T> __device__ unsigned match_any(__T __value) const;                           \
  template <class __T> __device__ unsigned match_all(__T __value, int &__all) const;               \
  __device__ int all(int __predicate) const;                                                       \
  __device__ int any(int __predicate) const;                                                       \
  __device__ unsigned ballot(int __predicate) const;

class coalesced_group : public thread_group {
public:
  __device__ unsigned size() const;
  __device__ unsigned num_threads() const;
  __device__ unsigned thread_rank() const;
  __DIMCHECK_WARP_GROUP
};

template <unsigned __Size> class __tile : public thread_group {
public:
  __device__ static constexpr unsigned size() { return __Size; }
  __device__ static constexpr unsigned num_threads() { return __Size; }
  __device__ static unsigned thread_rank();
  template <class __T> __device__ __T shfl_xor(__T __value, unsigned __mask) const;
  __DIMCHECK_WARP_GROUP
};
#undef __DIMCHECK_WARP_GROUP

template <unsigned __Size, class __Parent = void> class thread_block_tile : public __tile<__Size> {
public:
  __device__ operator thread_block_tile<__Size>() const;
};
template <unsigned __Size> class thread_block_tile<__Size> : public __tile<__Size> {};

__device__ grid_group this_grid();
__device__ cluster_group this_cluster();
__device__ thread_block this_thread_block();
__device__ coalesced_group coalesced_threads();
__device__ thread_group tiled_partition(const thread_group &__parent, unsigned __size);
__device__ coalesced_group tiled_partition(const coalesced_group &__parent, unsigned __size);
template <unsigned __Size, class __G>
__device__ thread_block_tile<__Size, __G> tiled_partition(const __G &__parent);
template <class __G, class __L> __device__ coalesced_group labeled_partition(const __G &, __L);
template <class __G> __device__ coalesced_group binary_partition(const __G &, bool);
template <class __G> __device__ void sync(const __G &);

#define __DIMCHECK_OPERATION(__name)                                                               \
  template <class __T> struct __name { __device__ __T operator()(__T, __T) const; };
__DIMCHECK_OPERATION(plus) __DIMCHECK_OPERATION(less) __DIMCHECK_OPERATION(greater)
__DIMCHECK_OPERATION(bit_and) __DIMCHECK_OPERATION(bit_or) __DIMCHECK_OPERATION(bit_xor)
#undef __DIMCHECK_OPERATION

template <class __G, class __T, class __F>
__device__ auto reduce(const __G &, __T &&__value, __F &&__f) -> decltype(__f(__value, __value));
template <class __G, class __T, class... __F>
__device__ __T inclusive_scan(const __G &, __T, __F...);
template <class __G, class __T, class... __F>
__device__ __T exclusive_scan(const __G &, __T, __F...);

template <class __G, class... __A> __device__ void memcpy_async(const __G &, __A...);
template <class __G> __device__ void wait(const __G &);
template <unsigned, class __G> __device__ void wait_prior(const __G &);

// What copies of the grid's own barrier use.
#define _CG_ASM_PTR_CONSTRAINT "l"
namespace details {
__device__ bool bar_has_flipped(unsigned __before, unsigned __now);
}

} // namespace cooperative_groups
#endif
