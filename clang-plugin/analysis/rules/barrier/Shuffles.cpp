#include "analysis/rules/barrier/Shuffles.h"
#include "analysis/facts/Device.h"
#include "analysis/facts/SharedSlots.h"
#include "analysis/facts/Sizing.h"

namespace dimcheck {

/// Whether \p Shuffle names all lanes, and its result and source are followed.
static bool isOfWholeWarp(const Collective &Shuffle) {
  return Shuffle.How == Collective::Kind::Shuffle && Shuffle.Result && Shuffle.Mask &&
         Shuffle.Mask->isConstant() &&
         (Shuffle.Mask->Value & UnsignedType.max()) == UnsignedType.max() && Shuffle.SourceLane &&
         !Shuffle.SourceLane->uses(OnOpaque);
}

/// Whether the results of all warps go into one total. Otherwise a warp may be a group of the data,
/// which then comes in whole groups.
static bool addsToTotal(const Facts &F, const Collective &Shuffle, const Guard &Parting) {
  return Parting.Condition->uses(on(Register::BlockIdx)) &&
         llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
           return A.Accumulates && A.Order > Shuffle.Order && A.Stored &&
                  A.Stored->reaches(OnExchange) && !A.Offset->reaches(OnVarying);
         });
}

static Outcome judgeGuard(Facts &F, const Collective &Shuffle, const Guard &Parting,
                          llvm::SmallVector<Term, 8> Conditions) {
  TermPool &Terms = F.Terms;
  Term Own = Terms.special(Register::ThreadIdx, 0);
  Term Lane = Terms.wide(Op::Rem, Own, Terms.constant(WarpSize));
  Term Ahead = Terms.wide(Op::Sub, Shuffle.SourceLane, Lane);
  Term Source = Terms.cast(Terms.wide(Op::Add, Own, Ahead), Own->Type);
  Substitution AtSource{{Own, Source}};
  llvm::SmallVector<Term> Deciding{F.Bound.withShape(Parting.Condition), F.Bound.Block[0]};
  llvm::SmallVector<Term, 8> Guards = Conditions;
  // The first lane has a warp's total, whatever the others do with theirs.
  Conditions.append({Terms.binary(Op::Equal, Lane, Terms.constant(0)),
                     Terms.binary(Op::Less, Shuffle.SourceLane, Terms.constant(WarpSize)),
                     Terms.negation(Terms.substitute(Parting.Condition, AtSource))});
  for (const Sample &S : F.Tried.usual()) {
    F.Tried.enter(S);
    Answer Parts = S.runs() && S.Block[0] % WarpSize == 0 ? F.Search.find(S, Shuffle, Conditions)
                                                          : Answer::None;
    if (Parts == Answer::None)
      continue;
    if (Parts == Answer::GaveUp)
      return Outcome::undecided(outOfSteps(Shuffle.Loc));
    DivergenceFinding Found;
    Found.Waits = Found.Skips = F.Search.current();
    Found.Skips.ThreadIdx[0] = F.Values.range(Source).Low;
    if (!addsToTotal(F, Shuffle, Parting) || mayDiscard(F, Shuffle) || !isBlockOfProgram(F) ||
        F.Roles.doubtAboutHidden(Deciding) || F.Roles.doubtAbout(Deciding))
      return Outcome::undecided(
          {Reason::Unsupported, "a shuffle may read a lane that has left", Shuffle.Loc});
    Found.At = F.Tried.witness(S, Guards);
    Found.Name = Shuffle.Name;
    Found.Barrier = Shuffle.Loc;
    Found.Parting = Parting.Loc;
    Found.Why = DivergenceFinding::Harm::IsRead;
    return Outcome::finding(Found);
  }
  return {};
}

Outcome judgeShuffles(Facts &F) {
  Outcome Result;
  llvm::DenseSet<std::pair<Term, Term>> Tried;
  for (const Collective &Shuffle : llvm::make_filter_range(F.Bound.Collectives, isOfWholeWarp)) {
    KnownGuards Known = knownGuards(Shuffle, on(Register::ThreadIdx), DataGuards::Heed);
    if (Known.Unknown)
      Result.doubt(doubtOf(Known.Unknown->Condition, "a shuffle's guard", Known.Unknown->Loc));
    for (const Guard &G : Shuffle.Guards) {
      if (Known.Unknown || G.Condition->uses(OnOpaque) ||
          !G.Condition->uses(on(Register::ThreadIdx, 0)) ||
          !G.Condition->uses(on(Register::BlockIdx) | OnInput) ||
          !Tried.insert({G.Condition, Shuffle.SourceLane}).second)
        continue;
      Outcome Own = judgeGuard(F, Shuffle, G, Known.Modelled);
      if (Own.found())
        return Own;
      Result.merge(Own);
    }
  }
  return Result;
}

} // namespace dimcheck
