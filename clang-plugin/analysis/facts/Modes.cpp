#include "analysis/facts/Modes.h"

namespace dimcheck {

Term Modes::given(Term Mode, Term T) {
  Substitution &Known = ByMode[Mode];
  if (Known.empty())
    Known = {{Mode, Terms.boolean(true)}, {Terms.negation(Mode), Terms.boolean(false)}};
  return Terms.substitute(T, Known);
}

/// The condition of the host's by which \p Test chooses a limit, or one of two guards. Null if
/// neither choice states an extent of the grid.
Term Modes::modeOf(Term Test) {
  auto [Entry, IsNew] = ModeOfGuard.try_emplace(Test);
  if (!IsNew)
    return Entry->second;
  Term Choice = Test;
  if (Test->Kind == Op::Less || Test->Kind == Op::LessEqual)
    Choice = withoutCasts(Test->rhs());
  else if (Test->Kind == Op::Or && Test->lhs()->Kind == Op::And)
    Choice = Test->lhs();
  if (!llvm::is_contained({Op::Select, Op::And, Op::Or}, Choice->Kind) ||
      Choice->lhs()->Direct != OnInput)
    return nullptr;
  llvm::SmallVector<Term> Parts;
  for (Term Side : {Choice->lhs(), Terms.negation(Choice->lhs())})
    appendConjuncts(Terms, given(Side, Test), Parts);
  if (llvm::any_of(Parts, [&](Term Part) {
        return Part->uses(on(Register::BlockIdx)) && extentOf(Terms, Part);
      }))
    Entry->second = Choice->lhs();
  return Entry->second;
}

/// \p A where \p Mode holds. Empty if it cannot happen then.
std::optional<BoundAccess> Modes::inMode(BoundAccess A, const Guard &Mode) {
  llvm::SmallVector<Extent, 2> Before = std::exchange(A.Extents, {});
  for (const Guard &G : std::exchange(A.Guards, {Mode})) {
    llvm::SmallVector<Term> Parts;
    appendConjuncts(Terms, given(Mode.Condition, G.Condition), Parts);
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
        New->OfOneMode = true;
        New->Loc = G.Loc;
        A.Extents.push_back(*New);
      }
    }
  }
  A.Offset = given(Mode.Condition, A.Offset);
  for (Subscript &S : A.Subscripts)
    S.Index = given(Mode.Condition, S.Index);
  for (Loop &Around : A.Loops)
    Around.Condition = given(Mode.Condition, Around.Condition);
  return A;
}

llvm::SmallVector<BoundAccess, 1> Modes::split(BoundAccess A) {
  for (const Guard &G : A.Guards) {
    Dependencies Blocks = G.Condition->Direct & on(Register::BlockIdx);
    Term Mode = A.isGlobal() && Blocks && !A.hasExtentOn(Blocks) ? modeOf(G.Condition) : nullptr;
    if (!Mode)
      continue;
    llvm::SmallVector<BoundAccess, 1> Cases;
    for (Term Side : {Mode, Terms.negation(Mode)})
      if (std::optional<BoundAccess> Case = inMode(A, {Side, G.Loc}))
        Cases.push_back(std::move(*Case));
    return Cases;
  }
  return {std::move(A)};
}

} // namespace dimcheck
