#include "model/Arithmetic.h"
#include "llvm/ADT/bit.h"
#include <algorithm>
#include <cmath>

namespace dimcheck {

Integer fromDouble(double Value) { return llvm::bit_cast<uint64_t>(Value); }
double toDouble(Integer Bits) { return llvm::bit_cast<double>(static_cast<uint64_t>(Bits)); }

static Integer rounded(double Value, NumberType Type) {
  return fromDouble(Type.Bits == 32 ? static_cast<float>(Value) : Value);
}

static std::optional<Integer> computeFloat(Op Kind, NumberType Type, double A, double B) {
  switch (Kind) {
  case Op::Cast:
    if (Type.Float)
      return rounded(A, Type);
    return std::fabs(A) < 0x1p64 ? std::optional(static_cast<Integer>(A)) : std::nullopt;
  case Op::Add:
    return rounded(A + B, Type);
  case Op::Sub:
    return rounded(A - B, Type);
  case Op::Mul:
    return rounded(A * B, Type);
  case Op::Div:
    return rounded(A / B, Type);
  case Op::Min:
    return rounded(std::min(A, B), Type);
  case Op::Max:
    return rounded(std::max(A, B), Type);
  case Op::Floor:
    return rounded(std::floor(A), Type);
  case Op::Ceil:
    return rounded(std::ceil(A), Type);
  case Op::Sqrt:
    return rounded(std::sqrt(A), Type);
  case Op::Log:
    return rounded(std::log(A), Type);
  case Op::Log2:
    return rounded(std::log2(A), Type);
  case Op::Exp2:
    return rounded(std::exp2(A), Type);
  case Op::Less:
    return A < B;
  case Op::LessEqual:
    return A <= B;
  case Op::Equal:
    return A == B;
  default:
    return std::nullopt;
  }
}

std::optional<Integer> compute(Op Kind, NumberType Type, NumberType From, Integer A, Integer B) {
  if (From.Float)
    return computeFloat(Kind, Type, toDouble(A), toDouble(B));
  Integer Product = 0;
  switch (Kind) {
  case Op::Cast:
    return Type.Float ? rounded(static_cast<double>(A), Type) : A;
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Shl:
    if (B < 0 || B > 64)
      return std::nullopt;
    B = Integer(1) << static_cast<int>(B);
    [[fallthrough]];
  case Op::Mul:
    // The bound leaves room to add results without overflowing an Integer.
    if (__builtin_mul_overflow(A, B, &Product) || Product > (Integer(1) << 120) ||
        Product < -(Integer(1) << 120))
      return std::nullopt;
    return Product;
  case Op::Div:
    return B ? std::optional(A / B) : std::nullopt;
  case Op::Rem:
    return B ? std::optional(A % B) : std::nullopt;
  case Op::Shr:
    return B < 0 ? std::nullopt : std::optional(A >> static_cast<int>(std::min<Integer>(B, 127)));
  case Op::BitAnd:
  case Op::And:
    return A & B;
  case Op::BitOr:
  case Op::Or:
    return A | B;
  case Op::BitXor:
    return A ^ B;
  case Op::Min:
    return std::min(A, B);
  case Op::Max:
    return std::max(A, B);
  case Op::Less:
    return A < B;
  case Op::LessEqual:
    return A <= B;
  case Op::Equal:
    return A == B;
  case Op::Not:
    return A == 0;
  default:
    return std::nullopt;
  }
}

} // namespace dimcheck
