// The commonly used part of Thrust. The analysis knows the vectors and pointers by name.
#ifndef DIMCHECK_THRUST_H
#define DIMCHECK_THRUST_H
#pragma clang system_header

#include <algorithm>
#include <cuda_runtime.h>
#include <exception>
#include <type_traits>
#include <vector>

#if __has_include(<thrust/version.h>)
#include <thrust/version.h>
#else
#define THRUST_VERSION 300000
#endif

#define __DIMCHECK_ANYWHERE __host__ __device__

namespace thrust {

template <class __A, class __B> struct pair {
  using first_type = __A;
  using second_type = __B;
  __A first;
  __B second;
  pair() = default;
  __DIMCHECK_ANYWHERE pair(const __A &, const __B &);
  template <class __C, class __D> __DIMCHECK_ANYWHERE pair(const pair<__C, __D> &);
};
template <class __A, class __B> __DIMCHECK_ANYWHERE pair<__A, __B> make_pair(__A, __B);

template <class... __T> struct tuple;
template <> struct tuple<> {};
template <class __H, class... __T> struct tuple<__H, __T...> {
  __H __head;
  [[no_unique_address]] tuple<__T...> __tail;
  tuple() = default;
  __DIMCHECK_ANYWHERE tuple(const __H &, const __T &...);
  template <class... __U> __DIMCHECK_ANYWHERE tuple(const tuple<__U...> &);
  template <class... __U> __DIMCHECK_ANYWHERE tuple &operator=(const tuple<__U...> &);
  template <class __A, class __B> __DIMCHECK_ANYWHERE tuple &operator=(const pair<__A, __B> &);
};
template <class... __T> __DIMCHECK_ANYWHERE tuple<__T...> make_tuple(__T...);
template <class... __T> __DIMCHECK_ANYWHERE tuple<__T &...> tie(__T &...);
template <size_t __N, template <class...> class __C, class... __T>
__DIMCHECK_ANYWHERE __type_pack_element<__N, __T...> &get(__C<__T...> &);
template <size_t __N, template <class...> class __C, class... __T>
__DIMCHECK_ANYWHERE const __type_pack_element<__N, __T...> &get(const __C<__T...> &);

template <class __T> __DIMCHECK_ANYWHERE __T min(const __T &, const __T &);
template <class __T> __DIMCHECK_ANYWHERE __T max(const __T &, const __T &);
template <class __T> __DIMCHECK_ANYWHERE void swap(__T &, __T &);

template <class __A, class __R> struct unary_function {};
template <class __A, class __B, class __R> struct binary_function {};
#define __DIMCHECK_OPERATION(__name, __result)                                                     \
  template <class __T = void> struct __name {                                                      \
    template <class __A, class... __B>                                                             \
    __DIMCHECK_ANYWHERE __result operator()(const __A &, const __B &...) const;                    \
  };
#define __DIMCHECK_VALUE typename std::conditional<__is_same(__T, void), __A, __T>::type
__DIMCHECK_OPERATION(plus, __DIMCHECK_VALUE) __DIMCHECK_OPERATION(minus, __DIMCHECK_VALUE)
__DIMCHECK_OPERATION(multiplies, __DIMCHECK_VALUE) __DIMCHECK_OPERATION(divides, __DIMCHECK_VALUE)
__DIMCHECK_OPERATION(minimum, __DIMCHECK_VALUE) __DIMCHECK_OPERATION(maximum, __DIMCHECK_VALUE)
__DIMCHECK_OPERATION(negate, __DIMCHECK_VALUE) __DIMCHECK_OPERATION(identity, __DIMCHECK_VALUE)
__DIMCHECK_OPERATION(equal_to, bool) __DIMCHECK_OPERATION(not_equal_to, bool)
__DIMCHECK_OPERATION(less, bool) __DIMCHECK_OPERATION(less_equal, bool)
__DIMCHECK_OPERATION(greater, bool) __DIMCHECK_OPERATION(greater_equal, bool)
__DIMCHECK_OPERATION(logical_and, bool) __DIMCHECK_OPERATION(logical_or, bool)
__DIMCHECK_OPERATION(logical_not, bool) __DIMCHECK_OPERATION(square, __DIMCHECK_VALUE)
#undef __DIMCHECK_OPERATION
#undef __DIMCHECK_VALUE

struct error_category;
const error_category &cuda_category();
struct system_error : std::exception {
  template <class... __A> system_error(int __code, const error_category &, const __A &...);
};

inline namespace random {
struct default_random_engine {
  using result_type = unsigned;
  __DIMCHECK_ANYWHERE explicit default_random_engine(unsigned __seed = 1);
  __DIMCHECK_ANYWHERE void seed(unsigned __seed = 1);
  __DIMCHECK_ANYWHERE void discard(unsigned long long __count);
  __DIMCHECK_ANYWHERE unsigned operator()();
};
#define __DIMCHECK_DISTRIBUTION(__name, __default)                                                 \
  template <class __T = __default> struct __name {                                                 \
    __DIMCHECK_ANYWHERE explicit __name(__T = 0, __T = 1);                                         \
    template <class __Engine> __DIMCHECK_ANYWHERE __T operator()(__Engine &);                      \
  };
__DIMCHECK_DISTRIBUTION(uniform_int_distribution, int)
__DIMCHECK_DISTRIBUTION(uniform_real_distribution, double)
__DIMCHECK_DISTRIBUTION(normal_distribution, double)
#undef __DIMCHECK_DISTRIBUTION
using minstd_rand = default_random_engine;
} // namespace random

// Each of these builds on those before it.
#include "thrust_memory.h"
#include "thrust_algorithms.h"

} // namespace thrust

#undef __DIMCHECK_ANYWHERE

#endif
