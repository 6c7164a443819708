// Functions that nvcc knows and clang's CUDA headers lack. Most are templates, so that a real
// declaration from clang, the toolkit or the project takes precedence and never conflicts.
#ifndef DIMCHECK_BUILTINS_H
#define DIMCHECK_BUILTINS_H
#pragma clang system_header

#if __cplusplus >= 201103L
#include <type_traits>

template <class __A, class __B>
using __dimcheck_number = typename std::enable_if<std::is_arithmetic<decltype(+__A())>::value &&
                                                      std::is_arithmetic<decltype(+__B())>::value &&
                                                      std::is_scalar<__A>::value &&
                                                      std::is_scalar<__B>::value,
                                                  decltype(__A() + __B())>::type;

template <class __A, class __B> __host__ __dimcheck_number<__A, __B> min(__A __a, __B __b) { return __b < __a ? __b : __a; }
template <class __A, class __B> __host__ __dimcheck_number<__A, __B> max(__A __a, __B __b) { return __a < __b ? __b : __a; }
#endif

__host__ unsigned umin(unsigned, unsigned);
__host__ unsigned umax(unsigned, unsigned);
__host__ long long llmin(long long, long long);
__host__ long long llmax(long long, long long);
__host__ unsigned long long ullmin(unsigned long long, unsigned long long);
__host__ unsigned long long ullmax(unsigned long long, unsigned long long);

template <class __T> __device__ float __tanhf(__T);

#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false

#define DIMCHECK_LOAD(NAME) template <class __T> __device__ __T NAME(const __T *);
#define DIMCHECK_STORE(NAME) template <class __T, class __V> __device__ void NAME(__T *, __V);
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
