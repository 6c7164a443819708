#include "analysis/facts/Proofs.h"
#include "analysis/rules/Rules.h"

namespace dimcheck {

/// A guard `i <= n` on a grid that is rounded up for exactly n items. If element n exists the grid
/// misses it at round sizes, and if not the guard lets it be written at all others.
static std::optional<Overrun> findLooseGuard(Facts &F, const BoundAccess &A) {
  if (!A.stores() || A.Capacity || !A.isLocated() || A.Extents.size() != 1)
    return std::nullopt;
  const Extent &E = A.Extents.front();
  Extent Strict = E;
  Strict.Inclusive = false;
  KnownGuards Guards = knownGuards(A, OnThread, DataGuards::Heed);
  if (!E.Inclusive || E.IsExact || !E.Passed || Guards.Unknown ||
      !E.Coordinate->uses(on(Register::BlockIdx)) || !A.Offset->uses(on(Register::BlockIdx)) ||
      inputsOf(E.Limit).empty() || provenReach(F.Bound, A, E) != Reach::Dense ||
      provenReach(F.Bound, A, Strict) != Reach::Covers)
    return std::nullopt;

  Guards.Modelled.push_back(F.Terms.binary(Op::Equal, E.Coordinate, E.Limit));
  auto Reaches = [&](const Sample &S) {
    F.Tried.enter(S);
    return S.runs() && !F.Roles.doubtAbout(E.Limit) &&
           F.Search.find(S, A, Guards.Modelled) == Answer::Found;
  };
  auto Stops = [&](const Sample &S) {
    F.Tried.enter(S);
    return S.runs() && !S.Huge &&
           F.Search.takes(S, A, E.Coordinate, Op::Equal, F.Values.range(E.Limit).Low) ==
               Answer::None;
  };
  llvm::ArrayRef<Sample> All = F.Tried.all();
  const Sample *Past = llvm::find_if(All, Reaches);
  if (Past == All.end() || llvm::none_of(All, Stops))
    return std::nullopt;
  Sample Least = F.Tried.shrink(*Past, Reaches);
  Reaches(Least);
  Overrun Found;
  Found.Stated = Overrun::Source::Grid;
  Found.At = F.Tried.witness(Least, A.terms());
  Found.By = F.Search.current();
  Found.Target = A.Target;
  Found.Writes = true;
  Found.Element = F.Values.range(A.Offset).Low / A.elementBytes();
  Found.Elements = F.Values.range(E.Limit).Low;
  Found.Access = E.Loc;
  return Found;
}

Outcome judgeBoundsGuard(Facts &F) {
  Evidence<Overrun> Result = findOverrun(F, MemoryKind::Global);
  for (const BoundAccess &A : F.Bound.Accesses)
    if (!Result.Found)
      Result.Found = findLooseGuard(F, A);
  Result.doubt(F.Bound.Kernel.HiddenReads);
  return Outcome(Result);
}

} // namespace dimcheck
