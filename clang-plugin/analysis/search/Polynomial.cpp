#include "analysis/search/Polynomial.h"
#include "model/Arithmetic.h"

namespace dimcheck {

using Product = Polynomial::Product;

static bool isOlder(Term A, Term B) { return A->Id < B->Id; }

void Polynomial::add(Product New) {
  auto *At = llvm::lower_bound(Products, New, [](const Product &A, const Product &B) {
    return std::lexicographical_compare(A.Atoms.begin(), A.Atoms.end(), B.Atoms.begin(),
                                        B.Atoms.end(), isOlder);
  });
  if (At != Products.end() && At->Atoms == New.Atoms)
    At->Factor += New.Factor;
  else
    At = Products.insert(At, std::move(New));
  if (At->Factor == 0)
    Products.erase(At);
}

Polynomial Polynomial::operator+(const Polynomial &Other) const {
  Polynomial Sum = *this;
  for (const Product &P : Other.Products)
    Sum.add(P);
  return Sum;
}

Polynomial Polynomial::operator*(const Polynomial &Other) const {
  Polynomial Result;
  for (const Product &A : Products) {
    for (const Product &B : Other.Products) {
      Product Both{{}, A.Factor * B.Factor};
      std::merge(A.Atoms.begin(), A.Atoms.end(), B.Atoms.begin(), B.Atoms.end(),
                 std::back_inserter(Both.Atoms), isOlder);
      Result.add(std::move(Both));
    }
  }
  return Result;
}

/// Small enough that the product of three such polynomials neither overflows nor takes long.
static bool isSmall(const Polynomial &P) {
  static constexpr size_t MaxProducts = 24;
  static constexpr size_t MaxDegree = 8;
  static constexpr Integer MaxFactor = Integer(1) << 38;
  return P.products().size() <= MaxProducts && llvm::all_of(P.products(), [](const Product &Part) {
           return Part.Atoms.size() <= MaxDegree && Part.Factor < MaxFactor &&
                  Part.Factor > -MaxFactor;
         });
}

static bool isShiftByConstant(Term T) {
  return T->rhs()->isConstant() && T->rhs()->Value >= 0 && T->rhs()->Value < 32;
}

static Polynomial scaleOfShift(Term T) {
  return Polynomial::constant(Integer(1) << static_cast<int>(T->rhs()->Value));
}

static Polynomial expand(Term T, llvm::SmallDenseMap<Term, Polynomial, 16> &Known) {
  while (T->Kind == Op::Cast && !T->Type.Float && !T->lhs()->Type.Float && T->Type.Bits >= 32)
    T = T->lhs();
  Polynomial Atom({{T}, 1});
  if (T->Type.Float || (T->isLeaf() && !T->isConstant()))
    return Atom;
  if (auto Found = Known.find(T); Found != Known.end())
    return Found->second;
  Polynomial Result = Atom;
  // An unsigned constant near the top of its type is a negative one, converted.
  if (T->isConstant())
    Result = Polynomial::constant(
        T->Type.Bits >= 32 ? NumberType{T->Type.Bits, true, false}.wrap(T->Value) : T->Value);
  else if (T->Kind == Op::Add)
    Result = expand(T->lhs(), Known) + expand(T->rhs(), Known);
  else if (T->Kind == Op::Sub)
    Result = expand(T->lhs(), Known) - expand(T->rhs(), Known);
  else if (T->Kind == Op::Mul)
    Result = expand(T->lhs(), Known) * expand(T->rhs(), Known);
  else if (T->Kind == Op::Shl && isShiftByConstant(T))
    Result = expand(T->lhs(), Known) * scaleOfShift(T);
  return Known[T] = isSmall(Result) ? Result : Atom;
}

/// Puts an index together again from a quotient and its remainder: `i / w * w + i % w` is `i`.
/// False if \p P has no such pair.
static bool recombine(Polynomial &P) {
  llvm::SmallVector<Term, 4> Quotients;
  llvm::SmallVector<Term, 4> Remainders;
  for (const Product &Part : P.products())
    for (Term Atom : Part.Atoms)
      if ((Atom->Kind == Op::Div || Atom->Kind == Op::Rem) && Atom->uses(OnVarying))
        (Atom->Kind == Op::Div ? Quotients : Remainders).push_back(Atom);
  for (Term Remainder : Remainders) {
    for (Term Quotient : Quotients) {
      if (Quotient->Operands != Remainder->Operands)
        continue;
      auto [Scale, Others] = P.split(Remainder);
      auto [Stride, Rest] = Others.split(Quotient);
      if (Stride != Scale * Polynomial::of(Quotient->rhs()))
        continue;
      if (Polynomial Whole = Rest + Scale * Polynomial::of(Quotient->lhs()); isSmall(Whole)) {
        P = std::move(Whole);
        return true;
      }
    }
  }
  return false;
}

Polynomial Polynomial::of(Term T) {
  llvm::SmallDenseMap<Term, Polynomial, 16> Known;
  Polynomial Result = expand(T, Known);
  while (recombine(Result))
    continue;
  return Result;
}

std::optional<Integer> Polynomial::constantValue() const {
  if (Products.empty())
    return 0;
  return Products.back().Atoms.empty() ? std::optional(Products.back().Factor) : std::nullopt;
}

Polynomial Polynomial::partOn(Dependencies Set) const {
  Polynomial Part;
  llvm::copy_if(Products, std::back_inserter(Part.Products),
                [&](const Product &P) { return P.uses(Set); });
  return Part;
}

std::pair<Polynomial, Polynomial> Polynomial::split(Term Atom) const {
  std::pair<Polynomial, Polynomial> Parts;
  for (Product P : Products) {
    auto *Found = llvm::find(P.Atoms, Atom);
    bool Has = Found != P.Atoms.end();
    if (Has)
      P.Atoms.erase(Found);
    (Has ? Parts.first : Parts.second).add(std::move(P));
  }
  return Parts;
}

Term Polynomial::term(TermPool &Terms) const {
  Term Sum = Terms.constant(0);
  for (const Product &P : Products) {
    Term Part = Terms.constant(P.Factor);
    for (Term Atom : P.Atoms)
      Part = Terms.wide(Op::Mul, Atom, Part);
    Sum = Terms.wide(Op::Add, Sum, Part);
  }
  return Sum;
}

std::optional<Integer> Polynomial::value(Valuation &Values) const {
  Integer Sum = 0;
  for (const Product &P : Products) {
    std::optional<Integer> Part = P.Factor;
    for (Term Atom : P.Atoms) {
      std::optional<Integer> Next = Values.value(Atom);
      Part = Part && Next ? compute(Op::Mul, LongType, LongType, *Part, *Next) : std::nullopt;
    }
    if (!Part)
      return std::nullopt;
    Sum += *Part;
  }
  return Sum;
}

namespace {

/// Replaces quotients and choices by bounds on them, outermost first, until only signs are left.
class Prover {
public:
  bool proves(const Polynomial &P);

private:
  bool isNonNegative(Term Atom);
  bool hasNoNegativePart(const Polynomial &P);

  unsigned StepsLeft = 64;
};

} // namespace

bool Prover::isNonNegative(Term Atom) {
  if (Atom->Type.Float || Atom->uses(OnOpaque))
    return false;
  if (Atom->isLeaf() || !Atom->Type.Signed || withoutCasts(Atom)->Type == BoolType)
    return !Atom->isConstant() || Atom->Value >= 0;
  return llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::Shl, Op::Min, Op::Max}, Atom->Kind) &&
         proves(Polynomial::of(Atom->lhs())) && proves(Polynomial::of(Atom->rhs()));
}

bool Prover::hasNoNegativePart(const Polynomial &P) {
  return llvm::all_of(P.products(), [&](const Product &Part) {
    return Part.Factor > 0 && llvm::all_of(Part.Atoms, [&](Term T) { return isNonNegative(T); });
  });
}

static bool hasBounds(Term Atom) {
  return !Atom->Type.Float &&
         (llvm::is_contained({Op::Div, Op::Min, Op::Max, Op::Select}, Atom->Kind) ||
          (Atom->Kind == Op::Shr && isShiftByConstant(Atom)));
}

bool Prover::proves(const Polynomial &P) {
  if (StepsLeft == 0 || !isSmall(P))
    return false;
  --StepsLeft;
  if (hasNoNegativePart(P))
    return true;
  Term Atom = nullptr;
  for (const Product &Part : P.products())
    for (Term T : Part.Atoms)
      if (hasBounds(T) && (!Atom || isOlder(Atom, T)))
        Atom = T;
  if (!Atom)
    return false;

  std::pair<Polynomial, Polynomial> Parts = P.split(Atom);
  const Polynomial &Scale = Parts.first;
  auto HoldsFor = [&](Term Choice) {
    return proves(Scale * Polynomial::of(Choice) + Parts.second);
  };
  if (Atom->Kind == Op::Select)
    return HoldsFor(Atom->Operands[1]) && HoldsFor(Atom->Operands[2]);
  bool Grows = hasNoNegativePart(Scale);
  bool Shrinks = !Grows && hasNoNegativePart(Polynomial() - Scale);
  if (Atom->Kind == Op::Min || Atom->Kind == Op::Max)
    return (Atom->Kind == Op::Max ? Grows : Shrinks)
               ? HoldsFor(Atom->lhs()) || HoldsFor(Atom->rhs())
               : HoldsFor(Atom->lhs()) && HoldsFor(Atom->rhs());

  // For q = n / d with n >= 0 and d > 0, n - d + 1 <= q * d <= n.
  Polynomial Dividend = Polynomial::of(Atom->lhs());
  Polynomial Divisor = Atom->Kind == Op::Div ? Polynomial::of(Atom->rhs()) : scaleOfShift(Atom);
  if (!(Grows || (Shrinks && proves(Dividend))) || !proves(Divisor))
    return false;
  Polynomial Bound = Grows ? Dividend - Divisor + Polynomial::constant(1) : Dividend;
  return proves(Scale * Bound + Divisor * Parts.second);
}

bool Polynomial::isNonNegative() const { return Prover().proves(*this); }

} // namespace dimcheck
