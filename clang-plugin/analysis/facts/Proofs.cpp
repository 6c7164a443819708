#include "analysis/facts/Proofs.h"
#include "analysis/facts/Device.h"
#include "analysis/facts/IndexForm.h"

namespace dimcheck {

/// Chains the digits of \p Form, each with the stride that those below it fill. The result is how
/// far they reach together, and \p Form keeps the digits that do not fit.
static Polynomial chainDigits(const BoundLaunch &Bound, IndexForm &Form, Integer Unit) {
  llvm::erase_if(Form.Digits, [&](const Digit &D) {
    Term Count = Bound.extentOf(D.Leaf);
    return Count && Count->is(1);
  });
  Polynomial Filled = Polynomial::constant(Unit);
  while (true) {
    const Digit *Next = llvm::find_if(
        Form.Digits, [&](const Digit &D) { return D.Stride == Filled && Bound.extentOf(D.Leaf); });
    if (Next == Form.Digits.end())
      return Filled;
    Filled = Filled * Polynomial::of(Bound.extentOf(Next->Leaf));
    Form.Digits.erase(Next);
  }
}

/// Whether all that is left of \p Form is a loop that steps by \p Filled.
static bool endsInLoop(const IndexForm &Form, const Polynomial &Filled) {
  return Form.Digits.size() == 1 && Form.Digits[0].Leaf->Kind == Op::Counter &&
         Form.Digits[0].Stride == Filled;
}

bool provesDense(const BoundLaunch &Bound, Term Index, Integer Unit) {
  IndexForm Form(Bound.withShape(Index));
  Polynomial Filled = chainDigits(Bound, Form, Unit);
  return Form.isLinear() && (Form.Digits.empty() || endsInLoop(Form, Filled));
}

/// Whether each guard of \p A sees the digits of \p Coordinate only through that.
static bool onlyTestsWhole(TermPool &Terms, const BoundAccess &A, const Extent &E) {
  TermSet Digits = directLeavesOf(E.Coordinate, OnVarying);
  Substitution Without{{E.Coordinate, Terms.input(E.Coordinate->Type, "")}};
  return llvm::none_of(A.Guards, [&](const Guard &G) {
    return G.Condition != E.Condition && G.Condition->uses(E.Coordinate->Direct & OnVarying) &&
           intersect(directLeavesOf(Terms.substitute(G.Condition, Without), OnVarying), Digits);
  });
}

Reach provenReach(const BoundLaunch &Bound, const BoundAccess &A, const Extent &E) {
  IndexForm Form(Bound.withShape(E.Coordinate));
  if (!Form.isLinear() || !onlyTestsWhole(Bound.Terms, A, E))
    return Reach::Unproved;
  Polynomial Filled = chainDigits(Bound, Form, 1);
  if (!Form.Digits.empty())
    return endsInLoop(Form, Filled) && A.loopEndedBy(E) ? Reach::Covers : Reach::Unproved;
  Polynomial Spare = Filled + Form.Base - Polynomial::of(Bound.withShape(E.Limit)) -
                     Polynomial::constant(E.Inclusive);
  // A limit that leaves much of a fixed launch idle may not be the one that it was sized for.
  if (std::optional<Integer> Idle = Spare.constantValue(), All = Filled.constantValue();
      Idle && All && *Idle >= WarpSize && 4 * *Idle >= *All)
    return Reach::Dense;
  return Spare.isNonNegative() ? Reach::Covers : Reach::Dense;
}

} // namespace dimcheck
