// The library functions that compute a number from numbers.

#include "model/Arithmetic.h"
#include "extract/libraries/Libraries.h"
#include <cmath>

using namespace clang;

namespace dimcheck {

namespace {

using Numbers = ArrayRef<Term>;

struct Formula {
  llvm::StringLiteral Names;
  unsigned Arguments;
  /// Null where it has none for these operands, which have the type that it computes in.
  Term (*Of)(TermPool &, Numbers);
  /// It rounds a floating-point operand, and may return an integer.
  bool Rounds = false;
};

} // namespace

template <Op Kind> static Term binary(TermPool &Terms, Numbers N) {
  return Terms.binary(Kind, N[0], N[1]);
}
template <Op Kind> static Term unary(TermPool &Terms, Numbers N) {
  return N[0]->Type.Float ? Terms.unary(Kind, N[0]) : N[0];
}

static Term nearest(TermPool &Terms, Numbers N) {
  return N[0]->Type.Float
             ? Terms.unary(Op::Floor, Terms.binary(Op::Add, N[0], Terms.real(0.5, N[0]->Type)))
             : N[0];
}

static Term quotientUp(TermPool &Terms, Numbers N) {
  return Terms.binary(
      Op::Div, Terms.binary(Op::Add, N[0], Terms.binary(Op::Sub, N[1], Terms.constant(1))), N[1]);
}

static Term multipleUp(TermPool &Terms, Numbers N) {
  return Terms.binary(Op::Mul, quotientUp(Terms, N), N[1]);
}
static Term multipleDown(TermPool &Terms, Numbers N) {
  return Terms.binary(Op::Mul, binary<Op::Div>(Terms, N), N[1]);
}
static Term clamp(TermPool &Terms, Numbers N) {
  return Terms.binary(Op::Min, binary<Op::Max>(Terms, N), N[2]);
}

static Term absolute(TermPool &Terms, Numbers N) {
  return Terms.binary(Op::Max, N[0], Terms.binary(Op::Sub, Terms.constant(0, N[0]->Type), N[0]));
}

static Term power(TermPool &Terms, Numbers N) {
  if (!N[0]->Type.Float)
    return nullptr;
  auto Is = [](Term T, double Constant) {
    return T->isConstant() && toDouble(T->Value) == Constant;
  };
  if (N[0]->isConstant() && N[1]->isConstant())
    return Terms.real(std::pow(toDouble(N[0]->Value), toDouble(N[1]->Value)), N[0]->Type);
  if (Is(N[0], 2))
    return Terms.unary(Op::Exp2, N[1]);
  return Is(N[1], 2) ? Terms.binary(Op::Mul, N[0], N[0]) : nullptr;
}

/// With a power of two, as when code picks the widest vector that divides a size.
static Term commonDivisor(TermPool &Terms, Numbers N) {
  static constexpr Integer Widest = 1024;
  auto [Power, Size] = N[0]->isConstant() ? std::pair(N[0], N[1]) : std::pair(N[1], N[0]);
  if (!Power->isConstant() || Power->Value < 1 || Power->Value > Widest ||
      (Power->Value & (Power->Value - 1)) != 0)
    return nullptr;
  Term Result = Terms.constant(1, Size->Type);
  for (Integer Width = 2; Width <= Power->Value; Width *= 2) {
    Term Divisor = Terms.constant(Width, Size->Type);
    Result = Terms.select(Terms.binary(Op::Rem, Size, Divisor), Result, Divisor);
  }
  return Result;
}

static Term highProduct(TermPool &Terms, Numbers N) {
  static constexpr NumberType Wide{64, false, false};
  return Terms.binary(Op::Shr, Terms.binary(Op::Mul, Terms.cast(N[0], Wide), N[1]),
                      Terms.constant(32));
}

template <int Bits> static Term leadingZeros(TermPool &Terms, Numbers N) {
  Term Highest = Terms.cast(Terms.unary(Op::Log2, Terms.cast(N[0], DoubleType)), IntType);
  return Terms.select(N[0], Terms.binary(Op::Sub, Terms.constant(Bits - 1, IntType), Highest),
                      Terms.constant(Bits));
}

static const Formula *formulaFor(StringRef Name, size_t Arguments) {
  static constexpr Formula Table[] = {
      {"min umin llmin ullmin fmin fminf", 2, binary<Op::Min>},
      {"max umax llmax ullmax fmax fmaxf", 2, binary<Op::Max>},
      {"__mul24 __umul24", 2, binary<Op::Mul>},
      {"__umulhi", 2, highProduct},
      {"ceil_div DivideAndRoundUp", 2, quotientUp},
      {"round_up", 2, multipleUp},
      {"round_down", 2, multipleDown},
      {"clamp", 3, clamp},
      {"gcd __gcd", 2, commonDivisor},
      {"abs labs llabs fabs fabsf", 1, absolute},
      {"ceil ceilf __float2int_ru", 1, unary<Op::Ceil>, true},
      {"floor floorf __float2int_rd", 1, unary<Op::Floor>, true},
      {"round roundf lround lroundf llround rint rintf lrint lrintf llrint nearbyint nearbyintf", 1,
       nearest, true},
      {"sqrt sqrtf", 1, unary<Op::Sqrt>},
      {"log logf", 1, unary<Op::Log>},
      {"log2 log2f", 1, unary<Op::Log2>},
      {"exp2 exp2f", 1, unary<Op::Exp2>},
      {"pow powf", 2, power},
      {"clz", 1, leadingZeros<32>, true},
      {"clzl clzll", 1, leadingZeros<64>, true},
  };
  static const llvm::StringMap<const Formula *> ByName = [] {
    llvm::StringMap<const Formula *> Rows;
    for (const Formula &Row : Table)
      for (StringRef Spelling : llvm::split(Row.Names, ' '))
        Rows[Spelling] = &Row;
    return Rows;
  }();
  const Formula *Row = ByName.lookup(Name);
  return Row && Row->Arguments == Arguments ? Row : nullptr;
}

static Meaning applyFormula(Machine &M, const Invocation &Call, const Formula &Row,
                            NumberType Type) {
  SmallVector<Term, 3> Operands;
  Value Result = Value::number(nullptr);
  SmallVector<Value, 3> Values;
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index) {
    if (!numberType(Call.Written[Index]->getType(), M.At.context()))
      return std::nullopt;
    const Value &V = Values.emplace_back(
        typed(M, argumentValue(M, Call, Index), Call.Written[Index]->getType()));
    if (!V.isNumber())
      return std::nullopt;
    Operands.push_back(Row.Rounds && !Type.Float ? V.Number : convert(M, V.Number, Type));
    Result.From.Divisor = Result.From.Divisor ? Result.From.Divisor : V.From.Divisor;
    Result.From.Passed |= V.From.Passed;
  }
  // As with operators, floating-point work in a kernel is data unless it rounds a size.
  if (M.Kernel && Operands[0]->Type.Float && llvm::any_of(Operands, [&](Term T) {
        return !T->isConstant() &&
               (T->isLeaf() || T->uses(OnOpaque) || (T->uses(OnVarying) && !Row.Rounds));
      }))
    return resultOf(M, Call.Call, M.Objects.lazy(Op::Data, "data", M.Objects.summaryOf(Values)));
  Result.Number = Row.Of(M.Terms, Operands);
  if (!Result.Number)
    return std::nullopt;
  Result.Number = M.Terms.cast(Result.Number, Type);
  if (Row.Of == quotientUp)
    Result.From.Divisor = Operands[1];
  return resultOf(M, Call.Call, Result);
}

/// min() or max() of a list in braces.
static Meaning extremeOf(Machine &M, const Invocation &Call, Op Kind) {
  Value Data = M.Objects.field(Call.Arguments[0], "#data");
  Value List = Data.isPointer() ? M.Objects.read(Data.Target) : Value();
  std::optional<NumberType> Type = numberType(Call.Call->getType(), M.At.context());
  if (!List.Fields || !Type || Type->Float)
    return std::nullopt;
  Term Result = nullptr;
  for (const auto &Entry : *List.Fields) {
    Term Next = M.Objects.asNumber(Entry.second, *Type);
    Result = Result ? M.Terms.binary(Kind, Result, Next) : Next;
  }
  return Value::number(Result);
}

Meaning callArithmetic(Machine &M, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  Name.consume_front("__builtin_");
  size_t Count = Call.Written.size();
  if (Call.This.isPointer())
    return std::nullopt;
  if (Name == "div" && Count == 2) {
    std::array<Term, 2> Operands{numberArgument(M, Call, 0), numberArgument(M, Call, 1)};
    return Value::record({{"quot", Value::number(binary<Op::Div>(M.Terms, Operands))},
                          {"rem", Value::number(binary<Op::Rem>(M.Terms, Operands))}});
  }
  if ((Name == "min" || Name == "max") && Count == 1)
    return extremeOf(M, Call, Name == "min" ? Op::Min : Op::Max);
  const Formula *Row = formulaFor(Name, Count);
  std::optional<NumberType> Type =
      Row ? numberType(Call.Call->getType(), M.At.context()) : std::nullopt;
  return Type ? applyFormula(M, Call, *Row, *Type) : std::nullopt;
}

} // namespace dimcheck
