#include "analysis/facts/Modes.h"

namespace dimcheck {

/// A condition of the host's by which \p Test chooses between guards, or between limits. Null if
/// there is none.
static Term modeOf(Term Test) {
  Term Mode = nullptr;
  walk(Test, [&](Term T) {
    if (Mode || T->isLeaf() || !T->uses(OnVarying | OnOpaque))
      return false;
    if (T->Kind == Op::Select || T->Kind == Op::And || T->Kind == Op::Or)
      for (Term Operand : {T->rhs(), T->lhs()})
        if (Operand->Type == BoolType && Operand->Direct == OnInput)
          Mode = Operand;
    return true;
  });
  return Mode;
}

/// \p A where \p Mode holds. Empty if it cannot happen then.
static std::optional<BoundAccess> inMode(TermPool &Terms, BoundAccess A, const Guard &Mode) {
  Substitution Known{{Mode.Condition, Terms.boolean(true)},
                     {Terms.negation(Mode.Condition), Terms.boolean(false)}};
  llvm::SmallVector<Extent, 2> Before = std::exchange(A.Extents, {});
  for (const Guard &G : std::exchange(A.Guards, {Mode})) {
    llvm::SmallVector<Term> Parts;
    appendConjuncts(Terms, Terms.substitute(G.Condition, Known), Parts);
    for (Term Part : Parts) {
      if (Part->is(0))
        return std::nullopt;
      A.Guards.push_back({Part, G.Loc});
      const Extent *Same =
          llvm::find_if(Before, [&](const Extent &E) { return E.Condition == Part; });
      if (Same != Before.end()) {
        A.Extents.push_back(*Same);
      } else if (std::optional<Extent> New = extentOf(Terms, Part)) {
        New->Passed = New->Limit->uses(OnInput);
        New->Loc = G.Loc;
        A.Extents.push_back(*New);
      }
    }
  }
  A.Offset = Terms.substitute(A.Offset, Known);
  for (Subscript &S : A.Subscripts)
    S.Index = Terms.substitute(S.Index, Known);
  for (Loop &Around : A.Loops)
    Around.Condition = Terms.substitute(Around.Condition, Known);
  return A;
}

llvm::SmallVector<BoundAccess, 1> splitByMode(TermPool &Terms, BoundAccess A) {
  for (const Guard &G : A.Guards) {
    Dependencies Blocks = G.Condition->Direct & on(Register::BlockIdx);
    Term Mode = A.isGlobal() && Blocks && !A.hasExtentOn(Blocks) ? modeOf(G.Condition) : nullptr;
    if (!Mode)
      continue;
    llvm::SmallVector<BoundAccess, 1> Cases;
    for (Term Side : {Mode, Terms.negation(Mode)})
      if (std::optional<BoundAccess> Case = inMode(Terms, A, {Side, G.Loc}))
        Cases.push_back(std::move(*Case));
    if (llvm::any_of(Cases, [&](const BoundAccess &Case) { return Case.hasExtentOn(Blocks); }))
      return Cases;
  }
  return {std::move(A)};
}

} // namespace dimcheck
