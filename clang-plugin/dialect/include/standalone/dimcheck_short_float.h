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

#define DIMCHECK_ROUNDED(R, name, A)                                                               \
  DIMCHECK_HD R name##_rn(A), name##_rz(A), name##_ru(A), name##_rd(A);
#define DIMCHECK_WHOLE(T, N, I, name)                                                              \
  DIMCHECK_ROUNDED(T, __##name##2##N, I) DIMCHECK_ROUNDED(I, __##N##2##name, T)
#define DIMCHECK_ARITHMETIC(T, T2, name)                                                           \
  DIMCHECK_HD T __h##name(T, T), __h##name##_rn(T, T), __h##name##_sat(T, T);                      \
  DIMCHECK_HD T2 __h##name##2(T2, T2), __h##name##2_rn(T2, T2), __h##name##2_sat(T2, T2);
#define DIMCHECK_MATH(T, T2, name) DIMCHECK_HD T h##name(T); DIMCHECK_HD T2 h2##name(T2);
#define DIMCHECK_COMPARISON(T, T2, name)                                                           \
  DIMCHECK_HD bool __h##name(T, T), __h##name##u(T, T), __hb##name##2(T2, T2), __hb##name##u2(T2, T2);\
  DIMCHECK_HD T2 __h##name##2(T2, T2), __h##name##u2(T2, T2);                                      \
  DIMCHECK_HD unsigned __h##name##2_mask(T2, T2), __h##name##u2_mask(T2, T2);

// T is the type, T2 its pair, and N and N2 their names within those of functions.
#define DIMCHECK_SHORT_FLOAT_FUNCTIONS(T, T2, N, N2)                                               \
  struct __align__(4) T2##_raw { unsigned short x, y; };                                           \
  struct __align__(4) T2 {                                                                         \
    T x, y;                                                                                        \
    T2() = default;                                                                                \
    DIMCHECK_HD T2(const T &, const T &);                                                          \
    DIMCHECK_HD T2(const T2##_raw &);                                                              \
    DIMCHECK_HD operator T2##_raw() const;                                                         \
  };                                                                                               \
  DIMCHECK_ROUNDED(T, __float2##N, float)                                                          \
  DIMCHECK_WHOLE(T, N, short, short) DIMCHECK_WHOLE(T, N, unsigned short, ushort)                  \
  DIMCHECK_WHOLE(T, N, int, int) DIMCHECK_WHOLE(T, N, unsigned, uint)                              \
  DIMCHECK_WHOLE(T, N, long long, ll) DIMCHECK_WHOLE(T, N, unsigned long long, ull)                \
  DIMCHECK_HD T __float2##N(float), __double2##N(double), __short_as_##N(short),                   \
      __ushort_as_##N(unsigned short), __low2##N(T2), __high2##N(T2);                              \
  DIMCHECK_HD T2 __float2##N2##_rn(float), __floats2##N2##_rn(float, float),                       \
      __float22##N2##_rn(float2), __halves2##N2(T, T), __##N##2##N2(T), __low2##N2(T2),            \
      __high2##N2(T2), __lows2##N2(T2, T2), __highs2##N2(T2, T2), __lowhigh2highlow(T2),           \
      make_##N2(T, T);                                                                             \
  DIMCHECK_HD float __##N##2float(T), __low2float(T2), __high2float(T2);                           \
  DIMCHECK_HD float2 __##N2##2float2(T2);                                                          \
  DIMCHECK_HD short __##N##_as_short(T);                                                           \
  DIMCHECK_HD unsigned short __##N##_as_ushort(T);                                                 \
  DIMCHECK_ARITHMETIC(T, T2, add) DIMCHECK_ARITHMETIC(T, T2, sub) DIMCHECK_ARITHMETIC(T, T2, mul)  \
  DIMCHECK_HD T __hdiv(T, T), __hmax(T, T), __hmin(T, T), __hmax_nan(T, T), __hmin_nan(T, T),      \
      __hfma(T, T, T), __hfma_relu(T, T, T), __hfma_sat(T, T, T), __hneg(T), __habs(T);            \
  DIMCHECK_HD T2 __h2div(T2, T2), __hmax2(T2, T2), __hmin2(T2, T2), __hmax2_nan(T2, T2),           \
      __hmin2_nan(T2, T2), __hfma2(T2, T2, T2), __hfma2_relu(T2, T2, T2), __hfma2_sat(T2, T2, T2), \
      __hneg2(T2), __habs2(T2), __hisnan2(T2);                                                     \
  DIMCHECK_MATH(T, T2, ceil) DIMCHECK_MATH(T, T2, cos) DIMCHECK_MATH(T, T2, exp)                   \
  DIMCHECK_MATH(T, T2, exp2) DIMCHECK_MATH(T, T2, floor) DIMCHECK_MATH(T, T2, log)                 \
  DIMCHECK_MATH(T, T2, log2) DIMCHECK_MATH(T, T2, rcp) DIMCHECK_MATH(T, T2, rint)                  \
  DIMCHECK_MATH(T, T2, rsqrt) DIMCHECK_MATH(T, T2, sin) DIMCHECK_MATH(T, T2, sqrt)                 \
  DIMCHECK_MATH(T, T2, tanh) DIMCHECK_MATH(T, T2, trunc)                                           \
  DIMCHECK_COMPARISON(T, T2, eq) DIMCHECK_COMPARISON(T, T2, ne) DIMCHECK_COMPARISON(T, T2, lt)     \
  DIMCHECK_COMPARISON(T, T2, le) DIMCHECK_COMPARISON(T, T2, gt) DIMCHECK_COMPARISON(T, T2, ge)     \
  DIMCHECK_HD int __hisinf(T);                                                                     \
  DIMCHECK_HD bool __hisnan(T);
