// A launch that is wrong as it stands, and right with its grid and block exchanged.

#include "analysis/facts/Roles.h"
#include "analysis/rules/Rules.h"

namespace dimcheck {

static const Witness *witnessOf(const Outcome &O) {
  return std::visit(
      [](const auto &Found) -> const Witness * {
        if constexpr (std::is_same_v<decltype(Found), const std::monostate &>)
          return nullptr;
        else
          return &Found.At;
      },
      O.Found);
}

static const Witness *witnessOf(const Verdict &V) {
  const Outcome *First = llvm::find_if(V.Outcomes, [](const Outcome &O) { return O.found(); });
  return First == V.Outcomes.end() ? nullptr : witnessOf(*First);
}

/// The least size at which the block has too many threads.
static std::optional<LimitFinding> findOversizedBlock(Facts &F) {
  auto TooManyThreads = [&](const Sample &S) {
    if (!S.Refused || !S.Refused->InBlock || S.Refused->Why == Refusal::Kind::Empty || S.Wrapped)
      return false;
    // A count below zero makes a large block too, but a poor witness.
    F.Tried.enter(S);
    return llvm::none_of(F.Bound.Block.sizes(), [&](Term Size) {
      return anyNode(Size, [&](Term T) {
        return T->Kind == Op::Cast && !T->lhs()->Type.Float && F.Values.range(T->lhs()).High < 0;
      });
    });
  };
  llvm::ArrayRef<Sample> All = F.Tried.all();
  const Sample *Large = llvm::find_if(All, TooManyThreads);
  if (Large == All.end())
    return std::nullopt;
  Sample Least = F.Tried.shrink(*Large, TooManyThreads);
  if (!Least.Refused || F.Roles.doubtAbout(F.Bound.Block.sizes()))
    return std::nullopt;
  return LimitFinding{F.Tried.witness(Least), *Least.Refused};
}

/// Whether no thread writes anything, as where a kernel returns at once in a block of another size.
static bool doesNothing(Facts &F) {
  auto Writes = llvm::make_filter_range(F.Bound.Accesses,
                                        [](const BoundAccess &A) { return A.writesGlobal(); });
  return !Writes.empty() && llvm::all_of(Writes, [&](const BoundAccess &A) {
    return llvm::any_of(A.Guards,
                        [&](const Guard &G) { return F.Bound.withShape(G.Condition)->is(0); });
  });
}

Outcome judgeSwappedLaunch(Facts &F) {
  const Launch &L = F.Bound.L;
  if (Doubt Unseen = F.Roles.doubtAboutHidden(F.Bound.sizes()))
    return Outcome::undecided(Unseen);
  if (!(L.Kernel->Reads & on(Register::BlockIdx)) || !llvm::all_of(L.Grid.sizes(), isFixed))
    return {};
  bool Reversed = isQuotient(L.Block, L.Grid, F.Terms) || isBuiltForGrid(L);
  auto CouldBeBlock = [&](const Sample &S) {
    return volume(S.Grid) >= WarpSize && !refusalOf({1, 1, 1}, S.Grid, *L.Kernel);
  };
  if (!Reversed &&
      (isQuotient(L.Grid, L.Block, F.Terms) || llvm::none_of(F.Tried.usual(), CouldBeBlock)))
    return {};

  Outcome Silent = Outcome::clean(Basis::Sampled);
  Verdict AsWritten = tryShape(F);
  const auto *Refused = AsWritten[Check::LaunchLimits].get<LimitFinding>();
  // Any small grid, taken as the block, would mend an overrun of shared memory.
  Outcome Shared = std::exchange(AsWritten[Check::SharedBounds], {});
  // Idle blocks do no harm that an exchange could mend.
  AsWritten[Check::OverLaunch] = {};
  const Witness *Wrong = witnessOf(AsWritten);
  bool Evident = Wrong && volume(Wrong->Grid) >= WarpSize &&
                 (volume(Wrong->Grid) % WarpSize == 0 || Refused) &&
                 !isQuotient(L.Grid, L.Block, F.Terms);
  std::optional<LimitFinding> RefusedWhenLarge = Reversed ? findOversizedBlock(F) : std::nullopt;
  if (!Wrong && RefusedWhenLarge)
    Refused = &*RefusedWhenLarge;
  if (Reversed && !Wrong)
    Wrong = Refused ? &Refused->At : witnessOf(Shared);
  if (!Wrong || !(Reversed || Evident) || refusalOf({1, 1, 1}, Wrong->Grid, *L.Kernel))
    return Silent;

  Facts Exchanged(F, L.Block, L.Grid);
  Verdict Repaired = tryShape(Exchanged);
  const Doubt &Open = Repaired[Check::GridCoverage].Why;
  // A kernel with no guard has no extent that the exchange could miss.
  bool Fits = !Open || Open.Why == Reason::NoGuard;
  if (Repaired.foundAny() || doesNothing(Exchanged) || !Repaired[Check::LaunchLimits].isClean() ||
      !(Fits || (Reversed && (RefusedWhenLarge || Refused))))
    return Silent;
  if (Refused)
    return Outcome::finding(SwapFinding{Refused->At, Refused->Cause});
  return Outcome::finding(SwapFinding{*Wrong, std::nullopt});
}

} // namespace dimcheck
