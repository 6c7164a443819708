// The commonly used part of libcu++. Its copy of the standard library is the host's own.
#pragma once
#pragma clang system_header

#include "../../nvcc/dimcheck_cmath.h"
#include <cstddef>
#include <cstdint>
#include <cuda_runtime.h>
#include <limits>
#include <type_traits>
#include <utility>

#define __DIMCHECK_ANYWHERE __host__ __device__

namespace cuda {
namespace std {
using namespace ::std;
#if __cplusplus < 202002L
struct identity {
  template <class __T> __DIMCHECK_ANYWHERE constexpr __T &&operator()(__T &&__v) const { return static_cast<__T &&>(__v); }
};
#endif
}

enum thread_scope {
  thread_scope_system = 0,
  thread_scope_device = 1,
  thread_scope_block = 2,
  thread_scope_thread = 10
};
enum memory_order {
  memory_order_relaxed,
  memory_order_consume,
  memory_order_acquire,
  memory_order_release,
  memory_order_acq_rel,
  memory_order_seq_cst
};
__DIMCHECK_ANYWHERE void atomic_thread_fence(memory_order, thread_scope = thread_scope_system);

#define __DIMCHECK_UPDATE(__name)                                                                  \
  __DIMCHECK_ANYWHERE __T __name(__T, memory_order = memory_order_seq_cst) __DIMCHECK_CONST;
#define __DIMCHECK_ATOMIC                                                                          \
  using value_type = __T;                                                                          \
  __DIMCHECK_ANYWHERE __T load(memory_order = memory_order_seq_cst) const;                         \
  __DIMCHECK_ANYWHERE operator __T() const;                                                        \
  __DIMCHECK_ANYWHERE void store(__T, memory_order = memory_order_seq_cst) __DIMCHECK_CONST;       \
  __DIMCHECK_UPDATE(exchange) __DIMCHECK_UPDATE(fetch_add) __DIMCHECK_UPDATE(fetch_sub)            \
  __DIMCHECK_UPDATE(fetch_and) __DIMCHECK_UPDATE(fetch_or) __DIMCHECK_UPDATE(fetch_xor)            \
  __DIMCHECK_UPDATE(fetch_min) __DIMCHECK_UPDATE(fetch_max)                                        \
  template <class... __O>                                                                          \
  __DIMCHECK_ANYWHERE bool compare_exchange_weak(__T &, __T, __O...) __DIMCHECK_CONST;             \
  template <class... __O>                                                                          \
  __DIMCHECK_ANYWHERE bool compare_exchange_strong(__T &, __T, __O...) __DIMCHECK_CONST;           \
  __DIMCHECK_ANYWHERE __T operator=(__T) __DIMCHECK_CONST;                                         \
  __DIMCHECK_ANYWHERE __T operator+=(__T) __DIMCHECK_CONST;                                        \
  __DIMCHECK_ANYWHERE __T operator-=(__T) __DIMCHECK_CONST;                                        \
  __DIMCHECK_ANYWHERE __T operator++() __DIMCHECK_CONST;                                           \
  __DIMCHECK_ANYWHERE __T operator++(int) __DIMCHECK_CONST;
#define __DIMCHECK_CONST
template <class __T, thread_scope = thread_scope_system> struct atomic {
  __T __value;
  atomic() = default;
  __DIMCHECK_ANYWHERE atomic(__T);
  __DIMCHECK_ATOMIC
};
#undef __DIMCHECK_CONST
#define __DIMCHECK_CONST const
template <class __T, thread_scope = thread_scope_system> struct atomic_ref {
  __T *__place;
  __DIMCHECK_ANYWHERE explicit atomic_ref(__T &);
  __DIMCHECK_ATOMIC
};
#undef __DIMCHECK_CONST
#undef __DIMCHECK_ATOMIC
#undef __DIMCHECK_UPDATE

template <thread_scope> struct barrier {
  uint64_t __phase;
  using arrival_token = uint64_t;
  __DIMCHECK_ANYWHERE arrival_token arrive(ptrdiff_t = 1);
  __DIMCHECK_ANYWHERE void wait(arrival_token &&) const;
  __DIMCHECK_ANYWHERE void arrive_and_wait();
  __DIMCHECK_ANYWHERE void arrive_and_drop();
};
template <thread_scope __S> __DIMCHECK_ANYWHERE void init(barrier<__S> *, ptrdiff_t);

enum class pipeline_role { producer, consumer };
template <thread_scope __S, uint8_t __Stages> struct pipeline_shared_state {
  barrier<__S> __barriers[2 * __Stages];
  uint32_t __users;
};
template <thread_scope> struct pipeline {
  __DIMCHECK_ANYWHERE void producer_acquire();
  __DIMCHECK_ANYWHERE void producer_commit();
  __DIMCHECK_ANYWHERE void consumer_wait();
  __DIMCHECK_ANYWHERE void consumer_release();
  __DIMCHECK_ANYWHERE bool quit();
};
__DIMCHECK_ANYWHERE pipeline<thread_scope_thread> make_pipeline();
template <class __G, thread_scope __S, uint8_t __Stages, class... __Role>
__DIMCHECK_ANYWHERE pipeline<__S> make_pipeline(const __G &, pipeline_shared_state<__S, __Stages> *,
                                                __Role...);
template <uint8_t>
__DIMCHECK_ANYWHERE void pipeline_consumer_wait_prior(pipeline<thread_scope_thread> &);

template <size_t __Alignment> struct aligned_size_t {
  size_t value;
  __DIMCHECK_ANYWHERE explicit constexpr aligned_size_t(size_t __size) : value(__size) {}
  __DIMCHECK_ANYWHERE constexpr operator size_t() const { return value; }
};
template <class __Size, class __Sync>
__DIMCHECK_ANYWHERE void memcpy_async(void *, const void *, __Size, __Sync &);
template <class __G, class __Size, class __Sync>
__DIMCHECK_ANYWHERE void memcpy_async(const __G &, void *, const void *, __Size, __Sync &);

} // namespace cuda

#undef __DIMCHECK_ANYWHERE
