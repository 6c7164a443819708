#include "analysis/search/Valuation.h"
#include "model/Arithmetic.h"
#include "llvm/ADT/bit.h"
#include <algorithm>

namespace dimcheck {

void Valuation::clear() {
  Cleared = Voided = UniformChanged = ++Changed;
  BitsClaimed = 0;
}

void Valuation::setExact(bool On) {
  Exact = On;
  Voided = UniformChanged = ++Changed;
}

void Valuation::claimBit(Slot &OfLeaf) {
  OfLeaf.Stamp = Cleared;
  OfLeaf.Reads = uint64_t(1) << BitsClaimed++ % SetAt.size();
}

Valuation::Slot &Valuation::slot(Term T) {
  if (T->Id >= Slots.size())
    Slots.resize(T->Id + 1);
  return Slots[T->Id];
}

void Valuation::set(Term Leaf, Integer Low, Integer High) {
  Slot &S = slot(Leaf);
  if (S.Stamp != Cleared)
    claimBit(S);
  else if (S.Known.Low == Low && S.Known.High == High)
    return;
  S.Known = {Low, High, Leaf};
  SetAt[llvm::countr_zero(S.Reads)] = ++Changed;
  if (!Leaf->uses(OnVarying))
    UniformChanged = Changed;
}

static Range anyValue(NumberType Type, Term Widest) { return {Type.min(), Type.max(), Widest}; }

/// Operands are older than their term, so they have slots too, and no reference dangles.
inline const Range &Valuation::evaluate(Term T) {
  Slot &S = Slots[T->Id];
  uint64_t Current = T->isLeaf() ? Cleared : T->uses(OnVarying) ? Changed : UniformChanged;
  if (S.Stamp < Current)
    refresh(T, S);
  return S.Known;
}

inline const Range &Valuation::read(Term Operand, Slot &Into) {
  const Range &Result = evaluate(Operand);
  Into.Reads |= Slots[Operand->Id].Reads;
  return Result;
}

/// Whether no leaf that \p S was computed from has been set since.
inline bool Valuation::isUnaffected(const Slot &S) const {
  if (S.Stamp < Voided)
    return false;
  for (uint64_t Bits = S.Reads; Bits; Bits &= Bits - 1)
    if (SetAt[llvm::countr_zero(Bits)] > S.Stamp)
      return false;
  return true;
}

void Valuation::refresh(Term T, Slot &S) {
  if (T->isConstant()) {
    S = {{T->Value, T->Value}, UINT64_MAX};
  } else if (T->isLeaf()) {
    S.Known = T->uses(OnOpaque) ? anyValue(T->Type, T) : Range{0, T->Type.max(), T};
    claimBit(S);
  } else {
    ++Work;
    bool Holds = isUnaffected(S);
    S.Stamp = Changed;
    if (Holds)
      return;
    S.Reads = 0;
    if (T->Kind == Op::And || T->Kind == Op::Or || T->Kind == Op::Select)
      computeLogic(T, S);
    else
      compute(T, S);
  }
}

Range Valuation::range(Term T) {
  slot(T);
  return evaluate(T);
}

std::optional<Integer> Valuation::value(Term T) {
  Range R = range(T);
  return R.isPoint() ? std::optional(R.Low) : std::nullopt;
}

bool Valuation::overflows(Term T) {
  Range Actual = range(T);
  if (!Actual.Wrapped)
    return false;
  setExact(true);
  bool Same = range(T).is(Actual.Low);
  setExact(false);
  return !Same;
}

bool Valuation::underflows(Term T) {
  if (range(T).Low <= IntType.max())
    return false;
  setExact(true);
  bool IsNegative = range(T).High < 0;
  setExact(false);
  return IsNegative;
}

static double width(const Range &R) { return static_cast<double>(R.High - R.Low); }
static double magnitude(const Range &R) { return static_cast<double>(std::max(R.High, -R.Low)); }

static Term widestOf(Op Kind, const Range &A, const Range &B) {
  if (A.isPoint() || B.isPoint())
    return A.isPoint() ? B.Widest : A.Widest;
  if (Kind == Op::Mul)
    return width(A) * magnitude(B) >= width(B) * magnitude(A) ? A.Widest : B.Widest;
  if (Kind == Op::Div || Kind == Op::Rem || Kind == Op::Shl || Kind == Op::Shr)
    return B.Widest;
  return width(A) >= width(B) ? A.Widest : B.Widest;
}

using Bounds = std::optional<std::pair<Integer, Integer>>;

/// For an operation that is monotonic in each operand.
static Bounds corners(Op Kind, const Range &A, const Range &B) {
  Bounds Result;
  for (Integer X : {A.Low, A.High}) {
    for (Integer Y : {B.Low, B.High}) {
      std::optional<Integer> V = compute(Kind, LongType, LongType, X, Y);
      if (!V)
        return std::nullopt;
      Result = Result ? std::pair(std::min(Result->first, *V), std::max(Result->second, *V))
                      : std::pair(*V, *V);
      if (B.isPoint())
        break;
    }
  }
  return Result;
}

static Bounds remainder(const Range &A, Integer Low, Integer High) {
  if (Low <= 0)
    return std::nullopt;
  if (A.Low < 0)
    return {{1 - High, High - 1}};
  if (Low == High && A.Low / Low == A.High / Low)
    return {{A.Low % Low, A.High % Low}};
  return {{0, std::min(A.High, High - 1)}};
}

static bool isPowerOfTwo(Integer V) { return V > 0 && (V & (V - 1)) == 0; }

static Bounds bounds(Term T, const Range &A, const Range &B) {
  switch (T->Kind) {
  case Op::Cast:
    return {{A.Low, A.High}};
  case Op::Add:
    return {{A.Low + B.Low, A.High + B.High}};
  case Op::Sub:
    return {{A.Low - B.High, A.High - B.Low}};
  case Op::Div:
    return B.Low > 0 || B.High < 0 ? corners(Op::Div, A, B) : std::nullopt;
  case Op::Rem:
    return remainder(A, B.Low, B.High);
  case Op::BitAnd:
    if (A.Low >= 0 && B.isPoint() && isPowerOfTwo(B.Low + 1))
      return remainder(A, B.Low + 1, B.Low + 1);
    if (A.Low >= 0 && B.isPoint() && isPowerOfTwo(T->Type.wrap(~B.Low) + 1))
      return corners(Op::BitAnd, A, B);
    if (A.Low < 0 && B.Low < 0)
      return std::nullopt;
    return {{0, std::min(A.Low < 0 ? B.High : A.High, B.Low < 0 ? A.High : B.High)}};
  case Op::BitOr:
  case Op::BitXor:
    if (A.Low < 0 || B.Low < 0)
      return std::nullopt;
    return {{std::max<Integer>({0, A.Low - B.High, B.Low - A.High}), A.High + B.High}};
  case Op::Less:
    return {{A.High < B.Low, A.Low < B.High}};
  case Op::LessEqual:
    return {{A.High <= B.Low, A.Low <= B.High}};
  case Op::Equal:
    return {{0, A.Low <= B.High && B.Low <= A.High}};
  case Op::Not:
    return {{0, 1}};
  default:
    return corners(T->Kind, A, B);
  }
}

void Valuation::fit(Range &R, Term T) const {
  NumberType Type = T->Type;
  if (Exact || Type.Float || (R.Low >= Type.min() && R.High <= Type.max()))
    return;
  R.Wrapped |= R.Low > Type.max();
  R.Undefined |= R.isPoint() && Type.Signed && T->Kind != Op::Cast;
  Integer Low = Type.wrap(R.Low);
  Integer High = Low + (R.High - R.Low);
  R.Low = High <= Type.max() ? Low : Type.min();
  R.High = std::min(High, Type.max());
}

void Valuation::computeLogic(Term T, Slot &S) {
  Range &Result = S.Known;
  const Range &A = read(T->lhs(), S);
  bool Absorbing = T->Kind == Op::Or;
  if (T->Kind == Op::Select && A.isPoint()) {
    Result = read(T->Operands[A.Low ? 1 : 2], S);
  } else if (T->Kind == Op::Select) {
    const Range &Then = read(T->Operands[1], S);
    const Range &Else = read(T->Operands[2], S);
    Result = {std::min(Then.Low, Else.Low), std::max(Then.High, Else.High), A.Widest};
  } else if (A.is(Absorbing)) {
    Result = A;
  } else {
    const Range &B = read(T->rhs(), S);
    bool SplitsBetter = !B.isPoint() && (!A.Widest || A.Widest->uses(OnOpaque));
    Result = A.isPoint() || B.is(Absorbing) || SplitsBetter ? B : A;
  }
}

void Valuation::compute(Term T, Slot &S) {
  Range &Result = S.Known;
  static constexpr Range None;
  const Range &A = read(T->lhs(), S);
  const Range &B = T->rhs() ? read(T->rhs(), S) : None;
  Bounds Found;
  if (A.isPoint() && B.isPoint()) {
    if (auto V = dimcheck::compute(T->Kind, T->Type, T->lhs()->Type, A.Low, B.Low))
      Found = {*V, *V};
  } else if (!T->Type.Float && !T->lhs()->Type.Float) {
    Found = bounds(T, A, B);
  }
  Term Widest = widestOf(T->Kind, A, B);
  if (!Found) {
    Result = anyValue(T->Type, Widest);
    return;
  }
  Result = {Found->first, Found->second, Widest, A.Wrapped || B.Wrapped,
            A.Undefined || B.Undefined};
  fit(Result, T);
}

} // namespace dimcheck
