// Thrust's complex numbers, which stand apart because the standard ones are slow to read.
#pragma once
#pragma clang system_header

#include "thrust.h"
#include <complex>

#define __DIMCHECK_ANYWHERE __host__ __device__

namespace thrust {

template <class __T> struct alignas(2 * sizeof(__T)) complex {
  using value_type = __T;
  __T __parts[2];
  complex() = default;
  __DIMCHECK_ANYWHERE complex(const __T &, const __T & = __T());
  template <class __U> __DIMCHECK_ANYWHERE complex(const complex<__U> &);
  template <class __U> __DIMCHECK_ANYWHERE complex(const std::complex<__U> &);
  operator std::complex<__T>() const;
  __DIMCHECK_ANYWHERE __T real() const;
  __DIMCHECK_ANYWHERE __T imag() const;
  __DIMCHECK_ANYWHERE void real(__T);
  __DIMCHECK_ANYWHERE void imag(__T);
  template <class __U> __DIMCHECK_ANYWHERE complex &operator+=(const __U &);
  template <class __U> __DIMCHECK_ANYWHERE complex &operator-=(const __U &);
  template <class __U> __DIMCHECK_ANYWHERE complex &operator*=(const __U &);
  template <class __U> __DIMCHECK_ANYWHERE complex &operator/=(const __U &);
};

#define __DIMCHECK_BINARY(__name, __result)                                                        \
  template <class __T, class __U>                                                                  \
  __DIMCHECK_ANYWHERE __result __name(const complex<__T> &, const complex<__U> &);                 \
  template <class __T, class __U>                                                                  \
  __DIMCHECK_ANYWHERE __result __name(const complex<__T> &, const __U &);                          \
  template <class __T, class __U>                                                                  \
  __DIMCHECK_ANYWHERE __result __name(const __T &, const complex<__U> &);
#define __DIMCHECK_WIDER complex<typename std::common_type<__T, __U>::type>
__DIMCHECK_BINARY(operator+, __DIMCHECK_WIDER) __DIMCHECK_BINARY(operator-, __DIMCHECK_WIDER)
__DIMCHECK_BINARY(operator*, __DIMCHECK_WIDER) __DIMCHECK_BINARY(operator/, __DIMCHECK_WIDER)
__DIMCHECK_BINARY(pow, __DIMCHECK_WIDER)
__DIMCHECK_BINARY(operator==, bool) __DIMCHECK_BINARY(operator!=, bool)
template <class __T, class __U = __T>
__DIMCHECK_ANYWHERE __DIMCHECK_WIDER polar(const __T &, const __U & = __U());
#undef __DIMCHECK_WIDER
#undef __DIMCHECK_BINARY

#define __DIMCHECK_UNARY(__name, __result)                                                         \
  template <class __T> __DIMCHECK_ANYWHERE __result __name(const complex<__T> &);
__DIMCHECK_UNARY(abs, __T) __DIMCHECK_UNARY(arg, __T) __DIMCHECK_UNARY(norm, __T)
__DIMCHECK_UNARY(operator-, complex<__T>) __DIMCHECK_UNARY(conj, complex<__T>)
__DIMCHECK_UNARY(exp, complex<__T>) __DIMCHECK_UNARY(log, complex<__T>)
__DIMCHECK_UNARY(sqrt, complex<__T>) __DIMCHECK_UNARY(sin, complex<__T>)
__DIMCHECK_UNARY(cos, complex<__T>)
#undef __DIMCHECK_UNARY

} // namespace thrust

#undef __DIMCHECK_ANYWHERE
