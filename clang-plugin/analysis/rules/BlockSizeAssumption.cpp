// A kernel that works only for some blocks, and a launch that can give it another.

#include "analysis/facts/Sizing.h"
#include "analysis/rules/Rules.h"
#include "analysis/rules/block/BlockTrial.h"

namespace dimcheck {

/// Whether the block is a size of the data, and no setting: it counts blocks too, or the program
/// bounds it and the kernel's indices follow it.
static bool isSizeOfData(const Facts &F, Term Input) {
  auto Divides = [&](Term T) { return T->Kind == Op::Div && inputsOf(T->rhs()).contains(Input); };
  if (llvm::any_of(F.Bound.Grid.sizes(), [&](Term Blocks) { return anyNode(Blocks, Divides); }))
    return false;
  return inputsOf(F.Bound.Grid.sizes()).contains(Input) ||
         (F.Roles.isCapped(Input) && llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
            return A.isGlobal() && directInputsOf(A.terms()).contains(Input);
          }));
}

/// Whether the conditions single out the value of \p Input, as a switch over block sizes does. A
/// caller may never pick a case of less than a warp.
static bool isListed(const Facts &F, const Sample &S, Term Input) {
  bool Alone =
      volume(S.Block) >= WarpSize &&
      llvm::none_of(std::array{-WarpSize, Integer(-1), Integer(1), WarpSize}, [&](Integer Step) {
        Assignment Other = S.Chosen;
        Integer &Value = Other[F.Roles.space().indexOf(Input)];
        Value += Step;
        return Value > 0 && F.Tried.at(Other);
      });
  F.Tried.enter(S);
  return Alone;
}

static bool answersForBlock(const Facts &F, const Sample &S) {
  // What the block is rounded to, such as the lanes of a warp, is no size that may take any value.
  auto RoundsToInput = [](Term T) {
    return T->Kind == Op::Div && withoutCasts(T->rhs())->isSize();
  };
  if (llvm::any_of(F.Bound.Block.sizes(),
                   [&](Term Threads) { return anyNode(Threads, RoundsToInput); }))
    return false;
  return isBlockOfProgram(F) ||
         llvm::all_of(F.Roles.active(F.Bound.Block.sizes()), [&](Term Input) {
           return !Input->isSize() || isSizeOfData(F, Input) || isListed(F, S, Input);
         });
}

/// A kernel may take for granted that its data has a handful of items.
static Doubt doubtAboutTinyBlock(const Facts &F, const Sample &S) {
  static constexpr Integer Handful = 4;
  if (volume(S.Block) >= Handful || F.Roles.active(F.Bound.Block.sizes()).empty())
    return {};
  return {Reason::UnseenCaller, "only data of a few items gives a block that is too small",
          F.Bound.L.Site};
}

/// Where the block follows a size, the boundaries may all be powers of two or whole warps.
static std::vector<Sample> samplesFor(Facts &F) {
  TermSet Inputs = inputsOf(F.Bound.Block.sizes());
  std::vector<Sample> Result = Inputs.empty() ? F.Tried.usual() : F.Tried.all();
  static constexpr Integer OfData[] = {96, 200, 384};
  // The occupancy API suggests this where a multiprocessor holds 1,536 threads.
  static constexpr Integer Suggested[] = {768};
  for (Term Input : Inputs) {
    bool IsSuggested = Input->Origin == InputKind::Device && Input->Value == MaxThreads;
    if (!(Input->isSize() || IsSuggested) || !F.Roles.space().has(Input))
      continue;
    for (Integer Size : IsSuggested ? llvm::ArrayRef(Suggested) : llvm::ArrayRef(OfData)) {
      Assignment Wanted = Result.front().Chosen;
      Wanted[F.Roles.space().indexOf(Input)] = std::min(Size, Input->Type.max());
      if (std::optional<Sample> S = F.Tried.near(Wanted, Input))
        Result.push_back(std::move(*S));
    }
  }
  return Result;
}

/// The sizes of the grid that say which shared slots a block uses, as in `i < gridDim.x`.
static llvm::SmallVector<Term> gridSizesInSlots(const BoundLaunch &Bound) {
  llvm::SmallVector<Term> Sizes;
  for (const BoundAccess &A : Bound.Accesses)
    if (!A.isGlobal())
      for (Term T : A.terms())
        llvm::append_range(Sizes, Bound.gridLimitsIn(T));
  return Sizes;
}

Outcome judgeBlockSizeAssumption(Facts &F) {
  const BoundLaunch &Bound = F.Bound;
  if (Bound.Collectives.empty() && Bound.Kernel.Assertions.empty() &&
      llvm::all_of(Bound.Accesses,
                   [](const BoundAccess &A) { return A.isGlobal() && A.Loops.empty(); }))
    return Outcome::undecided(Bound.Kernel.HiddenReads);
  Outcome Result = Outcome::clean(Basis::Sampled);
  Result.doubt(F.Roles.doubtAboutHidden(Bound.Block.sizes()));
  llvm::SmallVector<Dim3> Seen;
  for (const Sample &S : samplesFor(F)) {
    bool IsNew = !llvm::is_contained(Seen, S.Block);
    if (!S.runs() || S.Huge || (!IsNew && !S.Typical))
      continue;
    F.Tried.enter(S);
    if (!answersForBlock(F, S)) {
      Result.doubt({Reason::UnseenCaller, "a caller chooses the block", Bound.L.Site});
      continue;
    }
    Seen.push_back(S.Block);
    BlockTrial Trial(F, S);
    if (!(IsNew && Trial.tryShape()) && !Trial.trySizes()) {
      Result.doubt(Trial.Result.Why);
      continue;
    }
    llvm::SmallVector<Term> Deciding(Trial.About);
    llvm::append_range(Deciding, Bound.Block.sizes());
    llvm::append_range(Deciding, gridSizesInSlots(Bound));
    if (Doubt Why = F.Roles.doubtAbout(Deciding)) {
      Result.doubt(Why);
    } else if (Doubt Tiny = doubtAboutTinyBlock(F, S)) {
      Result.doubt(Tiny);
    } else if (std::optional<BlockFinding> &Found = Trial.Result.Found) {
      Found->At = F.Tried.witness(S, Trial.About);
      return Outcome::finding(*Found);
    }
  }
  if (F.Values.isSpent())
    Result.doubt(outOfSteps(Bound.L.Site));
  if (Seen.empty())
    Result.doubt({Reason::NotReached, "no size was found at which the launch works", Bound.L.Site});
  Result.doubt(Bound.Kernel.HiddenReads);
  return Result;
}

} // namespace dimcheck
