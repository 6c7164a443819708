#include "analysis/facts/BoundAccess.h"
#include "analysis/facts/IndexForm.h"

namespace dimcheck {

/// Moves what varies from the limit of \p E to its coordinate, as from `k < n - base`.
static bool gatherCoordinate(TermPool &Terms, Extent &E) {
  if (Term Rest = withoutCasts(E.Limit); Rest->Kind == Op::Sub && !Rest->lhs()->uses(OnVarying)) {
    E.Coordinate = withoutCasts(Terms.wide(Op::Add, Rest->rhs(), E.Coordinate));
    E.Limit = Rest->lhs();
    return true;
  }
  Polynomial Excess = Polynomial::of(E.Coordinate) - Polynomial::of(E.Limit);
  Polynomial Varying = Excess.partOn(OnVarying);
  if (Varying.partOn(on(Register::BlockIdx)).products().empty() ||
      llvm::any_of(Varying.products(), [](const auto &Part) { return Part.Factor < 0; }))
    return false;
  E.Coordinate = withoutCasts(Varying.term(Terms));
  E.Limit = (Varying - Excess).term(Terms);
  return E.Limit->uses(OnInput);
}

std::optional<Extent> extentOf(TermPool &Terms, Term Condition) {
  if ((Condition->Kind != Op::Less && Condition->Kind != Op::LessEqual) ||
      !Condition->uses(OnThread) || Condition->uses(OnOpaque) || Condition->lhs()->Type.Float)
    return std::nullopt;
  Extent E{withoutCasts(Condition->lhs()), Condition->rhs(), Condition,
           Condition->Kind == Op::LessEqual};
  if (E.Limit->uses(OnVarying) && !gatherCoordinate(Terms, E))
    return std::nullopt;
  // `i - n < 0` is `i < n`.
  if (Term Excess = E.Coordinate; Excess->Kind == Op::Sub && E.Limit->is(0) &&
                                  Excess->rhs()->uses(OnInput) && !Excess->rhs()->uses(OnVarying)) {
    E.Coordinate = withoutCasts(Excess->lhs());
    E.Limit = Excess->rhs();
  }
  // `i / width < height` is `i < height * width`.
  if (Term Row = E.Coordinate; Row->Kind == Op::Div && !E.Inclusive && Row->rhs()->uses(OnInput) &&
                               !Row->rhs()->uses(OnVarying)) {
    E.Coordinate = withoutCasts(Row->lhs());
    E.Limit = Terms.wide(Op::Mul, E.Limit, Row->rhs());
  }
  return E;
}

/// Whether \p Condition tests something that each thread along \p About has of its own.
static bool testsOwnItem(Term Condition, Dependencies About) {
  return llvm::any_of(directLeavesOf(Condition, OnOpaque), [&](Term Leaf) {
    return (Leaf->reaches(About) && Leaf->reaches(OnData)) ||
           (Leaf->Why == Reason::LoopValue && !Condition->uses(About) && !Leaf->reaches(About));
  });
}

KnownGuards knownGuards(const Event &E, Dependencies About, DataGuards Data) {
  KnownGuards Result;
  for (const Guard &G : E.Guards) {
    Term T = G.Condition;
    if (!T->uses(OnOpaque))
      Result.Modelled.push_back(T);
    else if (!Result.Unknown && !(Data == DataGuards::IgnoreOwnItem && testsOwnItem(T, About)) &&
             (T->uses(About) || (T->uses(OnUnknown) && T->reaches(About | OnInput)) ||
              ((Data == DataGuards::Heed || T->uses(OnExchange)) && T->reaches(About))))
      Result.Unknown = &G;
  }
  return Result;
}

Doubt doubtOf(Term T, llvm::StringRef Part, Location Loc) {
  if (!T->uses(OnUnknown))
    return {Reason::DependsOnData, Part.str() + " depends on data", Loc};
  Term Unknown = directLeavesOf(T, OnUnknown).front();
  return {Unknown->Why, (Part + " is not known: " + Unknown->Name).str(),
          Unknown->Value ? static_cast<Location>(Unknown->Value) : Loc};
}

llvm::SmallVector<Term, 8> BoundAccess::terms() const {
  llvm::SmallVector<Term, 8> All{Offset};
  for (const Guard &G : Guards)
    All.push_back(G.Condition);
  return All;
}

bool BoundAccess::endsLoop(Term Condition) const {
  return llvm::any_of(Loops, [&](const Loop &Around) {
    return anyNode(Around.Condition, [&](Term Part) { return Part == Condition; });
  });
}

bool BoundAccess::hasExtent(Term Coordinate) const {
  return llvm::any_of(Extents, [&](const Extent &E) { return E.Coordinate == Coordinate; });
}

bool BoundAccess::hasExtentOn(Dependencies Registers) const {
  return llvm::any_of(Extents, [&](const Extent &E) { return E.Coordinate->uses(Registers); });
}

const Loop *BoundAccess::loopEndedBy(const Extent &E) const {
  TermSet Counters = directLeavesOf(E.Coordinate, OnCounter);
  for (const Loop &Around : llvm::reverse(Loops))
    if (Counters.contains(Around.Counter))
      return anyNode(Around.Condition, [&](Term T) { return T == E.Coordinate; }) ? &Around
                                                                                  : nullptr;
  return nullptr;
}

bool BoundAccess::hasFixedRounds(const Extent &E) const {
  TermSet Counters = directLeavesOf(E.Coordinate, OnCounter);
  return Counters.size() == 1 && llvm::any_of(Guards, [&](const Guard &G) {
           return G.Condition->Direct == OnCounter && G.Condition->Kind == Op::Less &&
                  directLeavesOf(G.Condition, OnCounter).contains(Counters.front());
         });
}

TermSet BoundAccess::startOf(const Extent &E) const {
  TermSet Start;
  const Loop *Inner = loopEndedBy(E);
  if (!Inner)
    return Start;
  size_t InnerLeaves = leavesOf(E.Coordinate, OnThread).size();
  for (const Extent &Outer : Extents)
    if (TermSet Own = leavesOf(Outer.Coordinate, OnThread);
        Own.size() < InnerLeaves && Inner != loopEndedBy(Outer))
      Start.set_union(Own);
  Start.remove_if([&](Term Leaf) { return !E.Coordinate->reaches(Leaf->Direct); });
  return Start;
}

bool BoundAccess::isPartition(const Extent &E) const {
  return E.Coordinate->uses(on(Register::BlockIdx)) &&
         E.Coordinate->uses(on(Register::ThreadIdx)) && stridesBy(E.Coordinate, OnShape) &&
         loopEndedBy(E);
}

} // namespace dimcheck
