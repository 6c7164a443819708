// The commonly used part of GLM, for checkouts that lack it: projects often keep it as a submodule.
// Vectors can hold sizes and indices, so what makes or changes one has a body. This must parse as
// C++11, as GLM does.
#pragma once
#pragma clang system_header

#include <cassert>
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#define GLM_VERSION 1001
#ifdef __CUDACC__
#pragma clang force_cuda_host_device begin
#endif

namespace glm {

using std::size_t;
typedef int length_t;
typedef unsigned uint;
#define DIMCHECK_INTEGERS(Bits)                                                                    \
  typedef std::int##Bits##_t int##Bits, i##Bits, int##Bits##_t;                                    \
  typedef std::uint##Bits##_t uint##Bits, u##Bits, uint##Bits##_t;
DIMCHECK_INTEGERS(8) DIMCHECK_INTEGERS(16) DIMCHECK_INTEGERS(32) DIMCHECK_INTEGERS(64)
#undef DIMCHECK_INTEGERS
enum qualifier { packed_highp, packed_mediump, packed_lowp,
                 highp = packed_highp, mediump, lowp, defaultp = highp };
typedef qualifier precision;

template <length_t __L, class __T, qualifier __Q = defaultp> struct vec;
template <length_t __C, length_t __R, class __T, qualifier __Q = defaultp> struct mat;
template <class __T, qualifier __Q = defaultp> struct qua;
template <class __T> using __number = typename std::enable_if<std::is_arithmetic<__T>::value, __T>::type;

#define DIMCHECK_OPERATORS(_, ...)                                                                 \
  _(+, __VA_ARGS__) _(-, __VA_ARGS__) _(*, __VA_ARGS__) _(/, __VA_ARGS__) _(%, __VA_ARGS__)        \
  _(&, __VA_ARGS__) _(|, __VA_ARGS__) _(^, __VA_ARGS__) _(<<, __VA_ARGS__) _(>>, __VA_ARGS__)
#define DIMCHECK_EACH_2(_, op) _(x, op) _(y, op)
#define DIMCHECK_EACH_3(_, op) DIMCHECK_EACH_2(_, op) _(z, op)
#define DIMCHECK_EACH_4(_, op) DIMCHECK_EACH_3(_, op) _(w, op)
#define DIMCHECK_FROM_NUMBER(part, op) part op __T(__v);
#define DIMCHECK_FROM_VECTOR(part, op) part op __T(__v.part);
#define DIMCHECK_COMPOUND(op, L)                                                                   \
  template <class __U, class = __number<__U>> vec &operator op##=(__U __v) {                       \
    DIMCHECK_EACH_##L(DIMCHECK_FROM_NUMBER, op##=) return *this;                                   \
  }                                                                                                \
  template <class __U> vec &operator op##=(const vec<L, __U, __Q> &__v) {                          \
    DIMCHECK_EACH_##L(DIMCHECK_FROM_VECTOR, op##=) return *this;                                   \
  }
#define DIMCHECK_VECTOR(L)                                                                         \
  typedef __T value_type;                                                                          \
  typedef length_t length_type;                                                                    \
  static constexpr length_t length() { return L; }                                                 \
  vec() = default;                                                                                 \
  constexpr explicit vec(__T __v) : DIMCHECK_ALL_##L(__v) {}                                       \
  template <length_t __L, class __U, qualifier __P, class = typename std::enable_if<(__L >= L)>::type> \
  vec(const vec<__L, __U, __P> &__v) { DIMCHECK_EACH_##L(DIMCHECK_FROM_VECTOR, =) }                \
  __T &operator[](length_t);                                                                       \
  const __T &operator[](length_t) const;                                                           \
  DIMCHECK_OPERATORS(DIMCHECK_COMPOUND, L)
#define DIMCHECK_ALL_2(v) x(v), y(v)
#define DIMCHECK_ALL_3(v) DIMCHECK_ALL_2(v), z(v)
#define DIMCHECK_ALL_4(v) DIMCHECK_ALL_3(v), w(v)

template <class __T, qualifier __Q> struct vec<2, __T, __Q> {
  union { __T x, r, s; };
  union { __T y, g, t; };
  template <class __X, class __Y> constexpr vec(__X __x, __Y __y) : x(__T(__x)), y(__T(__y)) {}
  DIMCHECK_VECTOR(2)
};
template <class __T, qualifier __Q> struct vec<3, __T, __Q> {
  union { __T x, r, s; };
  union { __T y, g, t; };
  union { __T z, b, p; };
  template <class __X, class __Y, class __Z>
  constexpr vec(__X __x, __Y __y, __Z __z) : x(__T(__x)), y(__T(__y)), z(__T(__z)) {}
  template <class __A, class __B> vec(const __A &, const __B &);
  DIMCHECK_VECTOR(3)
};
template <class __T, qualifier __Q> struct vec<4, __T, __Q> {
  union { __T x, r, s; };
  union { __T y, g, t; };
  union { __T z, b, p; };
  union { __T w, a, q; };
  template <class __X, class __Y, class __Z, class __W>
  constexpr vec(__X __x, __Y __y, __Z __z, __W __w) : x(__T(__x)), y(__T(__y)), z(__T(__z)), w(__T(__w)) {}
  template <class __A, class __B> vec(const __A &, const __B &);
  template <class __A, class __B, class __C> vec(const __A &, const __B &, const __C &);
  DIMCHECK_VECTOR(4)
};

#define DIMCHECK_V vec<__L, __T, __Q>
#define DIMCHECK_OF_V template <length_t __L, class __T, qualifier __Q>
#define DIMCHECK_BINARY(op, ...)                                                                   \
  DIMCHECK_OF_V DIMCHECK_V operator op(DIMCHECK_V __a, const DIMCHECK_V &__b) { return __a op##= __b; } \
  DIMCHECK_OF_V DIMCHECK_V operator op(DIMCHECK_V __a, __T __b) { return __a op##= __b; }          \
  DIMCHECK_OF_V DIMCHECK_V operator op(__T __a, const DIMCHECK_V &__b) { return DIMCHECK_V(__a) op##= __b; }
DIMCHECK_OPERATORS(DIMCHECK_BINARY, )
DIMCHECK_OF_V DIMCHECK_V operator-(const DIMCHECK_V &);
DIMCHECK_OF_V DIMCHECK_V operator+(const DIMCHECK_V &);
DIMCHECK_OF_V bool operator==(const DIMCHECK_V &, const DIMCHECK_V &);
DIMCHECK_OF_V bool operator!=(const DIMCHECK_V &, const DIMCHECK_V &);

#define DIMCHECK_M mat<__C, __R, __T, __Q>
#define DIMCHECK_OF_M template <length_t __C, length_t __R, class __T, qualifier __Q>
DIMCHECK_OF_M struct mat {
  typedef __T value_type;
  typedef vec<__R, __T, __Q> col_type;
  typedef vec<__C, __T, __Q> row_type;
  static constexpr length_t length() { return __C; }
  mat() = default;
  explicit mat(__T);
  template <length_t __D, length_t __S, class __U, qualifier __P> mat(const mat<__D, __S, __U, __P> &);
  mat(const col_type &, const col_type &, const col_type & = {}, const col_type & = {});
  template <class... __U, class = typename std::enable_if<sizeof...(__U) == __C * __R>::type> mat(__U...);
  col_type &operator[](length_t);
  const col_type &operator[](length_t) const;
  template <class __U> mat &operator+=(const __U &);
  template <class __U> mat &operator-=(const __U &);
  template <class __U> mat &operator*=(const __U &);
  template <class __U> mat &operator/=(const __U &);

private:
  col_type __columns[__C];
};
template <length_t __C, length_t __R, length_t __D, class __T, qualifier __Q>
mat<__D, __R, __T, __Q> operator*(const DIMCHECK_M &, const mat<__D, __C, __T, __Q> &);
DIMCHECK_OF_M vec<__R, __T, __Q> operator*(const DIMCHECK_M &, const typename DIMCHECK_M::row_type &);
DIMCHECK_OF_M vec<__C, __T, __Q> operator*(const typename DIMCHECK_M::col_type &, const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M operator*(const DIMCHECK_M &, __T);
DIMCHECK_OF_M DIMCHECK_M operator*(__T, const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M operator/(const DIMCHECK_M &, __T);
DIMCHECK_OF_M DIMCHECK_M operator+(const DIMCHECK_M &, const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M operator-(const DIMCHECK_M &, const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M operator-(const DIMCHECK_M &);
DIMCHECK_OF_M bool operator==(const DIMCHECK_M &, const DIMCHECK_M &);
DIMCHECK_OF_M bool operator!=(const DIMCHECK_M &, const DIMCHECK_M &);
DIMCHECK_OF_M mat<__R, __C, __T, __Q> transpose(const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M inverse(const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M inverseTranspose(const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M matrixCompMult(const DIMCHECK_M &, const DIMCHECK_M &);
DIMCHECK_OF_M DIMCHECK_M outerProduct(const vec<__R, __T, __Q> &, const vec<__C, __T, __Q> &);
DIMCHECK_OF_M __T determinant(const DIMCHECK_M &);

#define DIMCHECK_Q qua<__T, __Q>
#define DIMCHECK_V3 vec<3, __T, __Q>
#define DIMCHECK_M4 mat<4, 4, __T, __Q>
#define DIMCHECK_OF_T template <class __T, qualifier __Q>
DIMCHECK_OF_T struct qua {
  typedef __T value_type;
  __T x, y, z, w;
  qua() = default;
  constexpr qua(__T __w, __T __x, __T __y, __T __z) : x(__x), y(__y), z(__z), w(__w) {}
  qua(__T, const DIMCHECK_V3 &);
  qua(const DIMCHECK_V3 &);
  template <class __U, qualifier __P> qua(const qua<__U, __P> &);
  template <length_t __L> qua(const mat<__L, __L, __T, __Q> &);
  __T &operator[](length_t);
  const __T &operator[](length_t) const;
  template <class __U> qua &operator+=(const __U &);
  template <class __U> qua &operator-=(const __U &);
  template <class __U> qua &operator*=(const __U &);
  template <class __U> qua &operator/=(const __U &);
};
DIMCHECK_OF_T DIMCHECK_Q operator-(const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_Q operator+(const DIMCHECK_Q &, const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_Q operator-(const DIMCHECK_Q &, const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_Q operator*(const DIMCHECK_Q &, const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_Q operator*(const DIMCHECK_Q &, const __T &);
DIMCHECK_OF_T DIMCHECK_Q operator*(const __T &, const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_Q operator/(const DIMCHECK_Q &, const __T &);
DIMCHECK_OF_V DIMCHECK_V operator*(const DIMCHECK_Q &, const DIMCHECK_V &);
DIMCHECK_OF_V DIMCHECK_V rotate(const DIMCHECK_Q &, const DIMCHECK_V &);
DIMCHECK_OF_T DIMCHECK_Q conjugate(const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_Q inverse(const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_Q angleAxis(const __T &, const DIMCHECK_V3 &);
DIMCHECK_OF_T DIMCHECK_Q slerp(const DIMCHECK_Q &, const DIMCHECK_Q &, __T);
DIMCHECK_OF_T mat<3, 3, __T, __Q> mat3_cast(const DIMCHECK_Q &);
DIMCHECK_OF_T mat<3, 3, __T, __Q> toMat3(const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_M4 mat4_cast(const DIMCHECK_Q &);
DIMCHECK_OF_T DIMCHECK_M4 toMat4(const DIMCHECK_Q &);
DIMCHECK_OF_M DIMCHECK_Q quat_cast(const DIMCHECK_M &);

DIMCHECK_OF_T DIMCHECK_M4 translate(const DIMCHECK_M4 &, const DIMCHECK_V3 &);
DIMCHECK_OF_T DIMCHECK_M4 scale(const DIMCHECK_M4 &, const DIMCHECK_V3 &);
DIMCHECK_OF_T DIMCHECK_M4 rotate(const DIMCHECK_M4 &, __T, const DIMCHECK_V3 &);
DIMCHECK_OF_T DIMCHECK_M4 lookAt(const DIMCHECK_V3 &, const DIMCHECK_V3 &, const DIMCHECK_V3 &);
template <class __T> mat<4, 4, __T> perspective(__T, __T, __T, __T);
template <class __T> mat<4, 4, __T> ortho(__T, __T, __T, __T, __T = 0, __T = 0);

// Functions of a number, or of each part of a vector. As in GLM, the standard ones are the same
// function, so that a call is not ambiguous after `using namespace glm`.
#define DIMCHECK_STANDARD(name) using std::name; DIMCHECK_OF_V DIMCHECK_V name(const DIMCHECK_V &);
DIMCHECK_STANDARD(acos) DIMCHECK_STANDARD(asin) DIMCHECK_STANDARD(atan) DIMCHECK_STANDARD(ceil)
DIMCHECK_STANDARD(cos) DIMCHECK_STANDARD(exp) DIMCHECK_STANDARD(exp2) DIMCHECK_STANDARD(floor)
DIMCHECK_STANDARD(log) DIMCHECK_STANDARD(log2) DIMCHECK_STANDARD(round) DIMCHECK_STANDARD(sin)
DIMCHECK_STANDARD(sqrt) DIMCHECK_STANDARD(tan) DIMCHECK_STANDARD(tanh) DIMCHECK_STANDARD(trunc)
DIMCHECK_STANDARD(abs)
using std::pow;
using std::isinf;
using std::isnan;
template <class __T> constexpr __number<__T> min(__T __a, __T __b) { return __b < __a ? __b : __a; }
template <class __T> constexpr __number<__T> max(__T __a, __T __b) { return __a < __b ? __b : __a; }
template <class __T> constexpr __number<__T> clamp(__T __v, __T __low, __T __high) {
  return glm::min(glm::max(__v, __low), __high);
}
template <class __T> __number<__T> atan(__T, __T);
template <class __T> __number<__T> mod(__T, __T);
template <class __T> __number<__T> step(__T, __T);
#define DIMCHECK_OF_TWO(name)                                                                      \
  DIMCHECK_OF_V DIMCHECK_V name(const DIMCHECK_V &, const DIMCHECK_V &);                           \
  DIMCHECK_OF_V DIMCHECK_V name(const DIMCHECK_V &, __T);
DIMCHECK_OF_TWO(min) DIMCHECK_OF_TWO(max) DIMCHECK_OF_TWO(mod) DIMCHECK_OF_TWO(pow)
DIMCHECK_OF_TWO(atan) DIMCHECK_OF_TWO(step)
DIMCHECK_OF_V DIMCHECK_V clamp(const DIMCHECK_V &, const DIMCHECK_V &, const DIMCHECK_V &);
DIMCHECK_OF_V DIMCHECK_V clamp(const DIMCHECK_V &, __T, __T);
template <class __T> __T saturate(__T);
template <class __T> __T degrees(__T);
template <class __T> __T radians(__T);
template <class __T> __T fract(__T);
template <class __T> __T sign(__T);
template <class __T> __T inversesqrt(__T);
template <class __T, class __U> __T mix(__T, __T, __U);
template <class __T, class __U> __T lerp(const __T &, const __T &, const __U &);
template <class __T, class __U> __U smoothstep(__T, __T, __U);

DIMCHECK_OF_V DIMCHECK_V normalize(const DIMCHECK_V &);
DIMCHECK_OF_V DIMCHECK_V cross(const DIMCHECK_V &, const DIMCHECK_V &);
DIMCHECK_OF_V DIMCHECK_V reflect(const DIMCHECK_V &, const DIMCHECK_V &);
DIMCHECK_OF_V DIMCHECK_V refract(const DIMCHECK_V &, const DIMCHECK_V &, __T);
DIMCHECK_OF_V __T length(const DIMCHECK_V &);
DIMCHECK_OF_V __T length2(const DIMCHECK_V &);
DIMCHECK_OF_V __T compMax(const DIMCHECK_V &);
DIMCHECK_OF_V __T compMin(const DIMCHECK_V &);
DIMCHECK_OF_V __T dot(const DIMCHECK_V &, const DIMCHECK_V &);
DIMCHECK_OF_V __T distance(const DIMCHECK_V &, const DIMCHECK_V &);
DIMCHECK_OF_V __T distance2(const DIMCHECK_V &, const DIMCHECK_V &);
template <class __T, class... __U> bool intersectRayPlane(const __T &, __U &&...);
template <class __T, class... __U> bool intersectRaySphere(const __T &, __U &&...);
template <class __T, class... __U> bool intersectRayTriangle(const __T &, __U &&...);
DIMCHECK_OF_T DIMCHECK_Q normalize(const DIMCHECK_Q &);
DIMCHECK_OF_T __T length(const DIMCHECK_Q &);
DIMCHECK_OF_T __T dot(const DIMCHECK_Q &, const DIMCHECK_Q &);

#define DIMCHECK_COMPARISON(name) DIMCHECK_OF_V vec<__L, bool, __Q> name(const DIMCHECK_V &, const DIMCHECK_V &);
DIMCHECK_COMPARISON(equal) DIMCHECK_COMPARISON(notEqual) DIMCHECK_COMPARISON(lessThan)
DIMCHECK_COMPARISON(lessThanEqual) DIMCHECK_COMPARISON(greaterThan) DIMCHECK_COMPARISON(greaterThanEqual)
DIMCHECK_OF_V vec<__L, bool, __Q> isnan(const DIMCHECK_V &);
DIMCHECK_OF_V vec<__L, bool, __Q> isinf(const DIMCHECK_V &);
DIMCHECK_OF_V bool any(const DIMCHECK_V &);
DIMCHECK_OF_V bool all(const DIMCHECK_V &);

template <class __T> constexpr __T pi() { return __T(3.14159265358979323846); }
template <class __T> constexpr __T two_pi() { return 2 * pi<__T>(); }
template <class __T> constexpr __T half_pi() { return pi<__T>() / 2; }
template <class __T> constexpr __T one_over_pi() { return 1 / pi<__T>(); }
template <class __T> constexpr __T epsilon() { return std::numeric_limits<__T>::epsilon(); }
template <class __T> typename __T::value_type *value_ptr(__T &);
template <class __T> const typename __T::value_type *value_ptr(const __T &);
template <class __T> qua<__T> make_quat(const __T *);

#define DIMCHECK_MATRICES(C, R)                                                                    \
  typedef mat<C, R, float> mat##C##x##R, fmat##C##x##R;                                            \
  typedef mat<C, R, double> dmat##C##x##R;                                                         \
  template <class __T> mat<C, R, __T> make_mat##C##x##R(const __T *);
#define DIMCHECK_NAMES(L)                                                                          \
  typedef vec<L, float> vec##L, fvec##L, f32vec##L, highp_vec##L;                                  \
  typedef vec<L, double> dvec##L, f64vec##L;                                                       \
  typedef vec<L, int> ivec##L, i32vec##L;                                                          \
  typedef vec<L, uint> uvec##L, u32vec##L;                                                         \
  typedef vec<L, bool> bvec##L;                                                                    \
  typedef vec<L, uint8> u8vec##L;                                                                  \
  typedef vec<L, uint16> u16vec##L;                                                                \
  typedef mat<L, L, float> mat##L, fmat##L;                                                        \
  typedef mat<L, L, double> dmat##L;                                                               \
  template <class __T, qualifier __Q = defaultp> using tvec##L = vec<L, __T, __Q>;                 \
  template <class __T> vec<L, __T> make_vec##L(const __T *);                                       \
  template <class __T> mat<L, L, __T> make_mat##L(const __T *);                                    \
  DIMCHECK_MATRICES(L, 2) DIMCHECK_MATRICES(L, 3) DIMCHECK_MATRICES(L, 4)
DIMCHECK_NAMES(2) DIMCHECK_NAMES(3) DIMCHECK_NAMES(4)
typedef qua<float> quat, fquat;
typedef qua<double> dquat;

} // namespace glm

#ifdef __CUDACC__
#pragma clang force_cuda_host_device end
#endif
