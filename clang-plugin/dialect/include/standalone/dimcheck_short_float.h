// What cuda_fp16.h and cuda_bf16.h share. PyTorch switches their operators and conversions off.
#pragma once
#pragma clang system_header
#include "cuda_runtime.h"

#define DIMCHECK_HD __host__ __device__
#define DIMCHECK_CONVERSIONS(T)                                                                    \
  template <class __From, class = char[__is_class(__From) ? -1 : 1],                               \
            class = decltype(__From() * 1.0f)> DIMCHECK_HD T(__From);                              \
  DIMCHECK_HD operator float() const;
#define DIMCHECK_OPERATOR(T, op)                                                                   \
  DIMCHECK_HD T operator op(const T &, const T &);                                                 \
  DIMCHECK_HD T &operator op##=(T &, const T &);
#define DIMCHECK_OPERATORS(T)                                                                      \
  DIMCHECK_OPERATOR(T, +) DIMCHECK_OPERATOR(T, -) DIMCHECK_OPERATOR(T, *) DIMCHECK_OPERATOR(T, /)  \
  DIMCHECK_HD T operator-(const T &);                                                              \
  DIMCHECK_HD bool operator==(const T &, const T &), operator!=(const T &, const T &),             \
      operator<(const T &, const T &), operator>(const T &, const T &),                            \
      operator<=(const T &, const T &), operator>=(const T &, const T &);

// T is the type, T2 its pair, and N and N2 their names within those of functions.
#define DIMCHECK_SHORT_FLOAT_FUNCTIONS(T, T2, N, N2)                                               \
  struct __align__(4) T2 {                                                                         \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    DIMCHECK_HD T2(const T &, const T &);                                                          \
  };                                                                                               \
  DIMCHECK_HD T __float2##N(float), __float2##N##_rn(float), __float2##N##_rz(float),              \
      __double2##N(double), __int2##N##_rn(int), __uint2##N##_rn(unsigned),                        \
      __short_as_##N(short), __ushort_as_##N(unsigned short), __low2##N(T2), __high2##N(T2);       \
  DIMCHECK_HD T2 __float2##N2##_rn(float), __floats2##N2##_rn(float, float),                       \
      __float22##N2##_rn(float2), __halves2##N2(T, T), __##N##2##N2(T), __low2##N2(T2),            \
      __high2##N2(T2), make_##N2(T, T);                                                            \
  DIMCHECK_HD float __##N##2float(T), __low2float(T2), __high2float(T2);                           \
  DIMCHECK_HD float2 __##N2##2float2(T2);                                                          \
  DIMCHECK_HD int __##N##2int_rn(T), __##N##2int_rz(T), __hisinf(T);                               \
  DIMCHECK_HD short __##N##_as_short(T);                                                           \
  DIMCHECK_HD unsigned short __##N##_as_ushort(T);                                                 \
  DIMCHECK_HD T __hadd(T, T), __hsub(T, T), __hmul(T, T), __hdiv(T, T), __hmax(T, T),              \
      __hmin(T, T), __hfma(T, T, T), __hneg(T), __habs(T), hexp(T), hlog(T), hsqrt(T), hrsqrt(T),  \
      hrcp(T), hsin(T), hcos(T), hfloor(T), hceil(T);                                              \
  DIMCHECK_HD T2 __hadd2(T2, T2), __hsub2(T2, T2), __hmul2(T2, T2), __h2div(T2, T2),               \
      __hmax2(T2, T2), __hmin2(T2, T2), __hfma2(T2, T2, T2), __hneg2(T2), __habs2(T2), h2exp(T2),  \
      h2log(T2), h2sqrt(T2), h2rsqrt(T2), h2rcp(T2);                                               \
  DIMCHECK_HD bool __heq(T, T), __hne(T, T), __hlt(T, T), __hle(T, T), __hgt(T, T), __hge(T, T),   \
      __hisnan(T);
