#include "Formula.h"
#include "model/Print.h"
#include <algorithm>
#include <limits>

namespace dimcheck::test {

static constexpr NumberType ShortType{16, true, false};
static constexpr NumberType ByteType{8, false, false};

static Integer convert(Integer Value, NumberType Type) {
  if (Type == BoolType)
    return Value != 0;
  if (Type == ByteType)
    return static_cast<uint8_t>(Value);
  if (Type == ShortType)
    return static_cast<int16_t>(Value);
  if (Type == IntType)
    return static_cast<int32_t>(Value);
  if (Type == UnsignedType)
    return static_cast<uint32_t>(Value);
  return Type.Signed ? Integer(static_cast<int64_t>(Value)) : Integer(static_cast<uint64_t>(Value));
}

template <typename T> static std::optional<Integer> applyAs(Op Kind, Integer Left, Integer Right) {
  const T A = static_cast<T>(Left);
  const T B = static_cast<T>(Right);
  T Result = 0;
  auto Checked = [&](bool Overflows) {
    return Overflows && std::is_signed_v<T> ? std::nullopt : std::optional<Integer>(Result);
  };
  switch (Kind) {
  case Op::Add:
    return Checked(__builtin_add_overflow(A, B, &Result));
  case Op::Sub:
    return Checked(__builtin_sub_overflow(A, B, &Result));
  case Op::Mul:
    return Checked(__builtin_mul_overflow(A, B, &Result));
  case Op::Div:
  case Op::Rem:
    if (B == 0 || (Right == -1 && A == std::numeric_limits<T>::min()))
      return std::nullopt;
    return Kind == Op::Div ? A / B : A % B;
  case Op::Shl:
  case Op::Shr:
    if (Right < 0 || Right >= Integer(8) * sizeof(T) || (Kind == Op::Shl && Left < 0))
      return std::nullopt;
    if (Kind == Op::Shr)
      return A >> B;
    return Checked(__builtin_mul_overflow(A, uint64_t(1) << B, &Result));
  case Op::BitAnd:
    return A & B;
  case Op::BitOr:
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
  default:
    return A == B;
  }
}

std::optional<Integer> Formula::at(const Point &Values) const {
  if (Operands.empty())
    return Kind == Op::Constant ? Value : Values[static_cast<size_t>(Value)];
  std::optional<Integer> A = Operands[0].at(Values);
  if (!A)
    return std::nullopt;
  switch (Kind) {
  case Op::Cast:
    return convert(*A, Type);
  case Op::Not:
    return !*A;
  case Op::And:
    return *A ? Operands[1].at(Values) : A;
  case Op::Or:
    return *A ? A : Operands[1].at(Values);
  case Op::Select:
    return Operands[*A ? 1 : 2].at(Values);
  default:
    break;
  }
  std::optional<Integer> B = Operands[1].at(Values);
  if (!B)
    return std::nullopt;
  NumberType In = Operands[0].Type;
  if (In.Bits == 32)
    return In.Signed ? applyAs<int32_t>(Kind, *A, *B) : applyAs<uint32_t>(Kind, *A, *B);
  return In.Signed ? applyAs<int64_t>(Kind, *A, *B) : applyAs<uint64_t>(Kind, *A, *B);
}

Term Formula::build(TermPool &Terms, const Variables &Leaves) const {
  std::array<Term, 3> Built{};
  for (size_t I = 0; I < Operands.size(); ++I)
    Built[I] = Operands[I].build(Terms, Leaves);
  switch (Kind) {
  case Op::Constant:
    return Terms.constant(Value, Type);
  case Op::Input:
    return Leaves[static_cast<size_t>(Value)];
  case Op::Cast:
    return Terms.cast(Built[0], Type);
  case Op::Not:
    return Terms.negation(Built[0]);
  case Op::Select:
    return Terms.select(Built[0], Built[1], Built[2]);
  default:
    return Terms.binary(Kind, Built[0], Built[1]);
  }
}

std::string Formula::text() const {
  static constexpr std::array Names{"+",   "-",   "*", "/",  "%",  "<<", ">>", "&",  "|", "^",
                                    "min", "max", "<", "<=", "==", "!",  "&&", "||", "?"};
  std::string TypeName = (Type.Signed ? "i" : "u") + std::to_string(Type.Bits);
  if (Operands.empty())
    return (Kind == Op::Input ? "v" : "") + toString(Value) + ":" + TypeName;
  std::string Text = "(";
  Text += Kind == Op::Cast ? TypeName : Names.at(size_t(Kind) - size_t(Op::Add));
  for (const Formula &Operand : Operands)
    Text += " " + Operand.text();
  return Text + ")";
}

static Formula converted(Formula F, NumberType Type) {
  return F.Type == Type ? F : Formula{Op::Cast, Type, 0, {F}};
}

Integer RandomFormulas::value(NumberType Type) {
  static constexpr std::array Powers{3, 5, 8, 15, 31, 32, 63};
  Integer Near = below(4) ? 0 : Integer(1) << Powers[below(Powers.size())];
  return convert(Near + below(8) - (Near || below(3) == 0 ? 4 : 0), Type);
}

Formula RandomFormulas::number(unsigned Depth) {
  static constexpr std::array Types{IntType, IntType, UnsignedType, LongType, SizeType};
  return number(Types[below(Types.size())], Depth);
}

Formula RandomFormulas::number(NumberType Type, unsigned Depth) {
  if (Depth == 0 || below(6) == 0) {
    if (below(3) == 0)
      return {Op::Constant, Type, value(Type), {}};
    unsigned Which = below(VariableTypes.size());
    return converted({Op::Input, VariableTypes[Which], Which, {}}, Type);
  }
  Formula A = number(Type, Depth - 1);
  // Equal operands, and a choice between the two that were compared, are what identities look for.
  Formula B = below(8) ? number(Type, below(Depth)) : A;
  switch (below(12)) {
  case 0:
    return converted(number(Depth - 1), Type);
  case 1:
    return converted(converted(A, std::array{BoolType, ByteType, ShortType}[below(3)]), Type);
  case 2:
    return {Op::Select, Type, 0, {condition(Depth - 1), A, B}};
  case 3: {
    NumberType As = below(2) ? Type : UnsignedType;
    Formula Test{Op::Less, BoolType, 0, {converted(A, As), converted(B, As)}};
    if (below(2))
      std::swap(A, B);
    return {Op::Select, Type, 0, {Test, A, B}};
  }
  case 4:
    return converted(condition(Depth - 1), Type);
  default:
    return {Op(size_t(Op::Add) + below(size_t(Op::Less) - size_t(Op::Add))), Type, 0, {A, B}};
  }
}

Formula RandomFormulas::condition(unsigned Depth) {
  if (Depth == 0 || below(2)) {
    Formula A = number(Depth);
    Op Kind = std::array{Op::Less, Op::LessEqual, Op::Equal}[below(3)];
    return {Kind, BoolType, 0, {A, number(A.Type, below(Depth + 1))}};
  }
  Formula A = condition(Depth - 1);
  Formula B = condition(Depth - 1);
  Formula NotA{Op::Not, BoolType, 0, {A}};
  if (below(4) == 0)
    return NotA;
  if (below(4) == 0)
    B = below(2) ? NotA : Formula{Op::And, BoolType, 0, {NotA, B}};
  return {below(2) ? Op::And : Op::Or, BoolType, 0, {A, B}};
}

Variables makeVariables(TermPool &Terms) {
  Variables Leaves{};
  for (size_t I = 0; I < Leaves.size(); ++I)
    Leaves[I] = Terms.input(VariableTypes[I], "v" + std::to_string(I));
  return Leaves;
}

std::vector<Point> pointsBetween(const Point &Low, const Point &High) {
  std::vector<Point> Points;
  for (Integer A = Low[0]; A <= High[0]; ++A)
    for (Integer B = Low[1]; B <= High[1]; ++B)
      for (Integer C = Low[2]; C <= High[2]; ++C)
        Points.push_back({A, B, C});
  return Points;
}

} // namespace dimcheck::test
