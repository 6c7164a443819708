// PyTorch's number types, and their names at run time.
#pragma once
#pragma clang system_header

namespace c10 {

#define DIMCHECK_MIXED(R, A, B)                                                                    \
  C10_HOST_DEVICE R operator+(A, B); C10_HOST_DEVICE R operator-(A, B);                            \
  C10_HOST_DEVICE R operator*(A, B); C10_HOST_DEVICE R operator/(A, B);
#define DIMCHECK_COMPOUND(A, B)                                                                    \
  C10_HOST_DEVICE A &operator+=(A &, const B &); C10_HOST_DEVICE A &operator-=(A &, const B &);    \
  C10_HOST_DEVICE A &operator*=(A &, const B &); C10_HOST_DEVICE A &operator/=(A &, const B &);
#define DIMCHECK_SHORT_FLOAT(Name, Bits, ...)                                                      \
  struct Name {                                                                                    \
    Bits x;                                                                                        \
    struct from_bits_t {};                                                                         \
    C10_HOST_DEVICE static constexpr from_bits_t from_bits() { return {}; }                        \
    Name() = default;                                                                              \
    C10_HOST_DEVICE constexpr Name(Bits bits, from_bits_t) : x(bits) {}                            \
    C10_HOST_DEVICE Name(float value);                                                             \
    C10_HOST_DEVICE operator float() const;                                                        \
    __VA_ARGS__                                                                                    \
  };                                                                                               \
  C10_HOST_DEVICE Name operator-(const Name &);                                                    \
  DIMCHECK_MIXED(Name, const Name &, const Name &)                                                 \
  DIMCHECK_MIXED(float, Name, float) DIMCHECK_MIXED(float, float, Name)                            \
  DIMCHECK_MIXED(double, Name, double) DIMCHECK_MIXED(double, double, Name)                        \
  DIMCHECK_MIXED(Name, Name, int) DIMCHECK_MIXED(Name, int, Name)                                  \
  DIMCHECK_MIXED(Name, Name, int64_t) DIMCHECK_MIXED(Name, int64_t, Name)                          \
  DIMCHECK_COMPOUND(Name, Name) DIMCHECK_COMPOUND(float, Name)
DIMCHECK_SHORT_FLOAT(Half, unsigned short,
                     C10_HOST_DEVICE Half(const __half &value);
                     C10_HOST_DEVICE operator __half() const;)
DIMCHECK_SHORT_FLOAT(BFloat16, unsigned short,
                     C10_HOST_DEVICE BFloat16(const __nv_bfloat16 &value);
                     explicit C10_HOST_DEVICE operator __nv_bfloat16() const;)
DIMCHECK_SHORT_FLOAT(Float8_e4m3fn, uint8_t)
DIMCHECK_SHORT_FLOAT(Float8_e4m3fnuz, uint8_t)
DIMCHECK_SHORT_FLOAT(Float8_e5m2, uint8_t)
DIMCHECK_SHORT_FLOAT(Float8_e5m2fnuz, uint8_t)
#undef DIMCHECK_SHORT_FLOAT
#undef DIMCHECK_COMPOUND
#undef DIMCHECK_MIXED

template <class T> struct alignas(2 * sizeof(T)) complex {
  using value_type = T;
  T real_, imag_;
  complex() = default;
  C10_HOST_DEVICE constexpr complex(const T &re, const T &im = T()) : real_(re), imag_(im) {}
  template <class U> C10_HOST_DEVICE complex(const complex<U> &other);
  C10_HOST_DEVICE constexpr T real() const { return real_; }
  C10_HOST_DEVICE constexpr T imag() const { return imag_; }
  C10_HOST_DEVICE void real(T value);
  C10_HOST_DEVICE void imag(T value);
#define DIMCHECK_OPERATOR(op)                                                                      \
  C10_HOST_DEVICE complex &operator op##=(const complex &);                                        \
  friend C10_HOST_DEVICE complex operator op(complex a, const complex &b) { return a op## = b; }
  DIMCHECK_OPERATOR(+) DIMCHECK_OPERATOR(-) DIMCHECK_OPERATOR(*) DIMCHECK_OPERATOR(/)
#undef DIMCHECK_OPERATOR
  C10_HOST_DEVICE complex operator-() const;
  C10_HOST_DEVICE bool operator==(const complex &) const;
  C10_HOST_DEVICE bool operator!=(const complex &) const;
};

#define DIMCHECK_SCALAR_TYPES(_)                                                                   \
  _(uint8_t, Byte, 0) _(int8_t, Char, 1) _(int16_t, Short, 2) _(int, Int, 3) _(int64_t, Long, 4)   \
  _(c10::Half, Half, 5) _(float, Float, 6) _(double, Double, 7)                                    \
  _(c10::complex<c10::Half>, ComplexHalf, 8) _(c10::complex<float>, ComplexFloat, 9)               \
  _(c10::complex<double>, ComplexDouble, 10) _(bool, Bool, 11) _(c10::BFloat16, BFloat16, 15)      \
  _(c10::Float8_e5m2, Float8_e5m2, 23) _(c10::Float8_e4m3fn, Float8_e4m3fn, 24)                    \
  _(c10::Float8_e5m2fnuz, Float8_e5m2fnuz, 25) _(c10::Float8_e4m3fnuz, Float8_e4m3fnuz, 26)        \
  _(uint16_t, UInt16, 27) _(uint32_t, UInt32, 28) _(uint64_t, UInt64, 29)

#define DIMCHECK_ENUMERATOR(Type, Name, Value) Name = Value,
enum class ScalarType : int8_t { DIMCHECK_SCALAR_TYPES(DIMCHECK_ENUMERATOR) Undefined = 46 };
#undef DIMCHECK_ENUMERATOR

template <class T> struct CppTypeToScalarType;
namespace impl {
template <ScalarType N> struct ScalarTypeToCPPType;
template <ScalarType N> using ScalarTypeToCPPTypeT = typename ScalarTypeToCPPType<N>::type;
} // namespace impl
#define DIMCHECK_NAME(Type, Name, Value)                                                           \
  constexpr ScalarType k##Name = ScalarType::Name;                                                 \
  template <> struct CppTypeToScalarType<Type> : std::integral_constant<ScalarType, k##Name> {};   \
  template <> struct impl::ScalarTypeToCPPType<k##Name> { using type = Type; static type t; };
DIMCHECK_SCALAR_TYPES(DIMCHECK_NAME)
#undef DIMCHECK_NAME

const char *toString(ScalarType t);
size_t elementSize(ScalarType t);
bool isFloatingType(ScalarType t);
bool isComplexType(ScalarType t);
bool isIntegralType(ScalarType t, bool includeBool);
ScalarType promoteTypes(ScalarType a, ScalarType b);
std::ostream &operator<<(std::ostream &stream, ScalarType scalar_type);

class Scalar {
public:
  Scalar();
  template <class T, class = std::enable_if_t<std::is_convertible_v<T, double>>> Scalar(T value);
  template <class T> T to() const;
  bool toBool() const;
  int toInt() const;
  int64_t toLong() const;
  float toFloat() const;
  double toDouble() const;
};

template <class To, class From> C10_HOST_DEVICE To convert(From f) { return static_cast<To>(f); }

} // namespace c10

namespace at {
using namespace c10;

template <class T> struct OpMathType {
  using type = std::conditional_t<std::is_class_v<T> && sizeof(T) <= 2, float, T>;
};
template <class T> using opmath_type = typename OpMathType<T>::type;
template <class T, bool is_cuda> struct AccumulateType {
  using type = std::conditional_t<std::is_integral_v<T> && !std::is_same_v<T, bool>, int64_t,
      std::conditional_t<std::is_same_v<T, float> && !is_cuda, double, opmath_type<T>>>;
};
template <class T, bool is_cuda> using acc_type = typename AccumulateType<T, is_cuda>::type;
ScalarType toAccumulateType(ScalarType type, bool is_cuda);
ScalarType toOpMathType(ScalarType type);
} // namespace at

namespace std {
template <class T> C10_HOST_DEVICE T real(const c10::complex<T> &z);
template <class T> C10_HOST_DEVICE T imag(const c10::complex<T> &z);
template <class T> C10_HOST_DEVICE T abs(const c10::complex<T> &z);
template <class T> C10_HOST_DEVICE T norm(const c10::complex<T> &z);
template <class T> C10_HOST_DEVICE c10::complex<T> conj(const c10::complex<T> &z);
template <class T> C10_HOST_DEVICE c10::complex<T> exp(const c10::complex<T> &z);
template <class T> C10_HOST_DEVICE c10::complex<T> sqrt(const c10::complex<T> &z);

#define DIMCHECK_LIMITS(Type)                                                                      \
  template <> class numeric_limits<Type> : public numeric_limits<float> {                          \
  public:                                                                                          \
    C10_HOST_DEVICE static Type min(), max(), lowest(), epsilon(), infinity(), quiet_NaN();        \
  };
DIMCHECK_LIMITS(c10::Half)
DIMCHECK_LIMITS(c10::BFloat16)
#undef DIMCHECK_LIMITS
} // namespace std
