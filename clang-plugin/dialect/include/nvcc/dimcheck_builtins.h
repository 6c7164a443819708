// Functions that nvcc knows and clang's CUDA headers lack. Most are templates, so that a real
// declaration from clang, the toolkit or the project takes precedence and never conflicts.
#ifndef DIMCHECK_BUILTINS_H
#define DIMCHECK_BUILTINS_H
#pragma clang system_header

#if __cplusplus >= 201103L
#include <type_traits>

template <class A, class B>
using __dimcheck_number = typename std::enable_if<std::is_arithmetic<decltype(+A())>::value &&
                                                      std::is_arithmetic<decltype(+B())>::value &&
                                                      std::is_scalar<A>::value &&
                                                      std::is_scalar<B>::value,
                                                  decltype(A() + B())>::type;

template <class A, class B> __host__ __dimcheck_number<A, B> min(A a, B b) { return b < a ? b : a; }
template <class A, class B> __host__ __dimcheck_number<A, B> max(A a, B b) { return a < b ? b : a; }
#endif

__host__ unsigned umin(unsigned, unsigned);
__host__ unsigned umax(unsigned, unsigned);
__host__ long long llmin(long long, long long);
__host__ long long llmax(long long, long long);
__host__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ unsigned long long ullmax(unsigned long long, unsigned long long);

template <class T> __device__ float __tanhf(T);

#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false

#define DIMCHECK_LOAD(NAME) template <class T> __device__ T NAME(const T *);
#define DIMCHECK_STORE(NAME) template <class T, class V> __device__ void NAME(T *, V);
DIMCHECK_LOAD(__ldca)
DIMCHECK_LOAD(__ldcg)
DIMCHECK_LOAD(__ldcs)
DIMCHECK_LOAD(__ldcv)
DIMCHECK_LOAD(__ldlu)
DIMCHECK_STORE(__stcg)
DIMCHECK_STORE(__stcs)
DIMCHECK_STORE(__stwb)
DIMCHECK_STORE(__stwt)
#undef DIMCHECK_LOAD
#undef DIMCHECK_STORE

#endif
