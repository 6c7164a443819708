#include "analysis/search/Valuation.h"
#include "model/Arithmetic.h"
#include <algorithm>

namespace dimcheck {

void Valuation::clear() { Cleared = UniformChanged = ++Changed; }

void Valuation::setExact(bool On) {
  Exact = On;
  UniformChanged = ++Changed;
}

Valuation::Slot &Valuation::slot(Term T) {
  if (T->Id >= Slots.size())
    Slots.resize(T->Id + 1);
  return Slots[T->Id];
}

void Valuation::set(Term Leaf, Integer Low, Integer High) {
  Slot &S = slot(Leaf);
  if (S.Stamp == Cleared && S.Known.Low == Low && S.Known.High == High)
    return;
  S = {{Low, High, Leaf}, Cleared};
  ++Changed;
  if (!Leaf->uses(OnVarying))
    UniformChanged = Changed;
}

static Range anyValue(NumberType Type, Term Widest) { return {Type.min(), Type.max(), Widest}; }

/// Operands are older than their term, so they have slots too, and no reference dangles.
inline const Range &Valuation::evaluate(Term T) {
  Slot &S = Slots[T->Id];
  uint64_t Current = T->isLeaf() ? Cleared : T->uses(OnVarying) ? Changed : UniformChanged;
  if (S.Stamp < Current)
    refresh(T, S, Current);
  return S.Known;
}

void Valuation::refresh(Term T, Slot &S, uint64_t Current) {
  if (T->isConstant()) {
    S = {{T->Value, T->Value}, UINT64_MAX};
  } else if (T->isLeaf()) {
    S.Known = T->uses(OnOpaque) ? anyValue(T->Type, T) : Range{0, T->Type.max(), T};
  } else {
    ++Work;
    S.Stamp = Current;
    if (T->Kind == Op::And || T->Kind == Op::Or || T->Kind == Op::Select)
      computeLogic(T, S.Known);
    else
      compute(T, S.Known);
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

void Valuation::computeLogic(Term T, Range &Result) {
  const Range &A = evaluate(T->lhs());
  bool Absorbing = T->Kind == Op::Or;
  if (T->Kind == Op::Select && A.isPoint()) {
    Result = evaluate(T->Operands[A.Low ? 1 : 2]);
  } else if (T->Kind == Op::Select) {
    const Range &Then = evaluate(T->Operands[1]);
    const Range &Else = evaluate(T->Operands[2]);
    Result = {std::min(Then.Low, Else.Low), std::max(Then.High, Else.High), A.Widest};
  } else if (A.is(Absorbing)) {
    Result = A;
  } else {
    const Range &B = evaluate(T->rhs());
    bool SplitsBetter = !B.isPoint() && (!A.Widest || A.Widest->uses(OnOpaque));
    Result = A.isPoint() || B.is(Absorbing) || SplitsBetter ? B : A;
  }
}

void Valuation::compute(Term T, Range &Result) {
  static constexpr Range None;
  const Range &A = evaluate(T->lhs());
  const Range &B = T->rhs() ? evaluate(T->rhs()) : None;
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
