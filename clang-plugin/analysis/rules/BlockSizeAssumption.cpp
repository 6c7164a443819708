// A kernel that works only for some blocks, and a launch that can give it another.

#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Sizing.h"
#include "analysis/rules/Rules.h"
#include "analysis/search/Boundaries.h"

namespace dimcheck {

using Assumed = BlockFinding::Kind;
using Found = std::optional<BlockFinding>;

static BlockFinding broken(Assumed What, Location Loc, const Buffer *Target = nullptr,
                           Integer Value = 0) {
  BlockFinding Result;
  Result.What = What;
  Result.Loc = Loc;
  Result.Target = Target;
  Result.Value = Value;
  return Result;
}

/// A primitive that was instantiated for another block, or an assertion that this one fails.
static Found findStatedBlock(Facts &F, const Sample &S) {
  for (const Collective &C : F.Bound.Collectives) {
    KnownGuards Guards = knownGuards(C, OnShape, DataGuards::Ignore);
    // A primitive that only some threads call may be meant for just those.
    if (C.How != Collective::Kind::Primitive || !C.Block[0] || C.Block == S.Block ||
        Guards.Unknown ||
        llvm::any_of(Guards.Modelled, [](Term T) { return T->uses(on(Register::ThreadIdx)); }) ||
        F.Search.find(S, C, Guards.Modelled) != Answer::Found)
      continue;
    BlockFinding Result = broken(Assumed::Primitive, C.Loc);
    Result.Name = C.Name;
    Result.Expected = C.Block;
    return Result;
  }
  for (const Guard &Asserted : F.Bound.Kernel.Assertions)
    if (Term T = F.Bound.bind(Asserted.Condition); T->uses(on(Register::BlockDim)) &&
                                                   !T->reaches(~on(Register::BlockDim)) &&
                                                   F.Values.fails(T))
      return broken(Assumed::Asserted, Asserted.Loc);
  return std::nullopt;
}

/// The half that \p Load reaches across, in a loop where threads below it read `slot[t + half]`.
static const Extent *halfOf(const BoundAccess &Load, TermPool &Terms, Extent &Half) {
  if (Load.isGlobal() || Load.How != Access::Kind::Load || Load.Loops.empty() || !Load.isLocated())
    return nullptr;
  for (const Guard &G : Load.Guards) {
    Term T = G.Condition;
    if (T->Kind != Op::Less || T->uses(OnOpaque) || !T->lhs()->uses(on(Register::ThreadIdx)) ||
        T->rhs()->uses(OnThread) || withoutCasts(T->rhs())->Kind != Op::Shr ||
        !directLeavesOf(T->rhs(), OnCounter).contains(Load.Loops.back().Counter))
      continue;
    Polynomial Across =
        Polynomial::of(Terms.wide(Op::Add, T->lhs(), T->rhs())) * Polynomial::constant(Load.Bytes);
    if ((Polynomial::of(Load.Offset) - Across).partOn(OnVarying).products().empty()) {
      Half = {T->lhs(), T->rhs(), T, false, false, G.Loc};
      return &Half;
    }
  }
  return nullptr;
}

/// A halving loop leaves a slot behind when it halves an odd number, unless other code reads that.
static Found findLostSlot(Facts &F, const Sample &S) {
  for (const BoundAccess &Load : F.Bound.Accesses) {
    Extent Half;
    if (!halfOf(Load, F.Terms, Half))
      continue;
    const Loop &Around = Load.Loops.back();
    for (Integer Round = 0;; ++Round) {
      F.Values.set(Around.Counter, Round);
      Integer Before = F.Values.value(Half.Limit).value_or(0);
      F.Values.set(Around.Counter, Round + 1);
      Integer After = F.Values.value(Half.Limit).value_or(0);
      if (After <= 0 || After >= Before || F.Values.fails(Around.Condition))
        break;
      if (2 * After >= Before || Before > volume(S.Block))
        continue;
      Integer Lost =
          F.Values.range(IndexForm(Load.Offset).Base.term(F.Terms)).Low + 2 * After * Load.Bytes;
      auto Rescues = [&](const BoundAccess &Other) {
        return Other.Target == Load.Target && Other.How == Access::Kind::Load &&
               Other.Order >= Load.Order - 2 && Other.terms().size() != Load.terms().size() &&
               F.Search.touches(S, Other, Lost) != Answer::None;
      };
      if (llvm::none_of(F.Bound.Accesses, Rescues))
        return broken(Assumed::PowerOfTwo, Half.Loc, Load.Target, Lost / Load.elementBytes());
      break;
    }
  }
  return std::nullopt;
}

/// A shuffle in which the first lane of a partial warp takes in a lane that the block lacks.
static Found findAbsentLane(Facts &F, const Sample &S) {
  Integer Lanes = volume(S.Block) % WarpSize;
  if (Lanes == 0 || S.Block[0] != volume(S.Block))
    return std::nullopt;
  for (const Collective &C : F.Bound.Collectives) {
    KnownGuards Guards = knownGuards(C, OnVarying, DataGuards::Heed);
    if (C.How != Collective::Kind::Shuffle || !C.Mask || !C.SourceLane || !C.Result ||
        Guards.Unknown || C.SourceLane->uses(OnOpaque) ||
        !F.Values.range(F.Terms.cast(C.Mask, UnsignedType)).is(UnsignedType.max()))
      continue;
    Guards.Modelled.push_back(F.Terms.binary(Op::LessEqual, F.Terms.constant(Lanes), C.SourceLane));
    Guards.Modelled.push_back(F.Terms.binary(Op::Less, C.SourceLane, F.Terms.constant(WarpSize)));
    if (F.Search.find(S, C, Guards.Modelled, [&](Box &Space) {
          Space.set(F.Terms.special(Register::ThreadIdx, 0), S.Block[0] - Lanes, S.Block[0] - 1);
        }) == Answer::Found)
      return broken(Assumed::WholeWarps, C.Loc, nullptr, F.Values.range(C.SourceLane).Low);
  }
  return std::nullopt;
}

/// Rows of a block that store values of their own to slots which only threadIdx.x chooses.
static Found findSharedRank(Facts &F, const Sample &S) {
  for (unsigned Axis = 1; Axis < NumAxes; ++Axis) {
    Dependencies Row = on(Register::ThreadIdx, Axis);
    for (const BoundAccess &A : F.Bound.Accesses) {
      if (S.Block[Axis] == 1 || A.isGlobal() || A.How != Access::Kind::Store || !A.isLocated() ||
          !A.Stored || !A.Stored->reaches(Row) || A.Target->Name.empty() ||
          !A.Offset->uses(on(Register::ThreadIdx, 0)) || llvm::any_of(A.terms(), [&](Term T) {
            return T->reaches(Row) && !T->uses(on(Register::BlockIdx));
          }))
        continue;
      KnownGuards Guards = knownGuards(A, OnVarying, DataGuards::Heed);
      if (!Guards.Unknown &&
          F.Search.findAt(S, A, Guards.Modelled, F.Terms.special(Register::ThreadIdx, Axis), 1) ==
              Answer::Found)
        return broken(Assumed::OneRow, A.Loc, A.Target, Axis);
    }
  }
  return std::nullopt;
}

/// Whether a thread of \p Block might write the byte at \p Offset of \p Target, whatever the sizes.
static Answer mayWrite(Facts &F, Sample S, const Dim3 &Block, const Buffer *Target,
                       Integer Offset) {
  S.Block = Block;
  Answer Result = Answer::None;
  for (const BoundAccess &A : F.Bound.Accesses) {
    bool Aliases = A.Target->Name.empty() || (A.Target->Where == Buffer::Space::DynamicShared &&
                                              Target->Where == A.Target->Where);
    if (A.isGlobal() || A.How == Access::Kind::Load || (A.Target != Target && !Aliases) ||
        Result == Answer::Found)
      continue;
    BoundAccess Unbounded = A;
    llvm::erase_if(Unbounded.Guards,
                   [](const Guard &G) { return G.Condition->uses(on(Register::BlockIdx)); });
    Answer Touched =
        A.Target->Name.empty() ? Answer::GaveUp : F.Search.touches(S, Unbounded, Offset);
    Result = Touched == Answer::None ? Result : Touched;
  }
  return Result;
}

/// A slot that the block's first thread reads, and that only a larger block would write.
static Found findUnwrittenSlot(Facts &F, const Sample &S) {
  auto FirstThread = [&](Box &Space) {
    for (Register R : {Register::BlockIdx, Register::ThreadIdx})
      for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
        Space.pin(F.Terms.special(R, Axis), 0);
  };
  for (const BoundAccess &Load : F.Bound.Accesses) {
    if (Load.isGlobal() || Load.How != Access::Kind::Load || !Load.isLocated() || !Load.Capacity ||
        Load.Offset->uses(OnInput))
      continue;
    KnownGuards Guards = knownGuards(Load, OnVarying, DataGuards::Heed);
    if (Guards.Unknown || llvm::any_of(Guards.Modelled, [](Term T) {
          return T->uses(OnInput) && T->uses(OnCounter) && !T->uses(on(Register::BlockIdx));
        }))
      continue;
    Guards.Modelled.push_back(F.Terms.binary(Op::LessEqual, F.Search.probe(0), Load.Offset));
    auto ReadsFrom = [&](Integer Offset) {
      F.Search.probe(Offset);
      return F.Search.find(S, Load, Guards.Modelled, FirstThread) == Answer::Found;
    };
    if (!ReadsFrom(0))
      continue;
    Integer Last = Load.Offset->uses(OnCounter)
                       ? lastThat(0, F.Values.range(Load.Capacity).Low, ReadsFrom)
                       : F.Values.range(Load.Offset).Low;
    Dim3 Wider{MaxThreads, S.Block[1], S.Block[2]};
    if (Last < F.Values.range(Load.Capacity).Low &&
        mayWrite(F, S, S.Block, Load.Target, Last) == Answer::None &&
        mayWrite(F, S, Wider, Load.Target, Last) == Answer::Found)
      return broken(Assumed::MoreThreads, Load.Loc, Load.Target, Last / Load.elementBytes());
  }
  return std::nullopt;
}

Outcome judgeBlockSizeAssumption(Facts &F) {
  const BoundLaunch &Bound = F.Bound;
  if (Bound.Collectives.empty() && Bound.Kernel.Assertions.empty() &&
      llvm::all_of(Bound.Accesses, [](const BoundAccess &A) { return A.isGlobal(); }))
    return Outcome::undecided(Bound.Kernel.HiddenReads);
  Outcome Result = Outcome::clean(Basis::Sampled);
  Result.doubt(F.Roles.doubtAboutHidden(Bound.Block.sizes()));
  llvm::SmallVector<Dim3> Seen;
  bool IsFixed = inputsOf(Bound.Block.sizes()).empty();
  for (const Sample &S : IsFixed ? F.Tried.usual() : F.Tried.all()) {
    if (!S.runs() || S.Huge || llvm::is_contained(Seen, S.Block))
      continue;
    F.Tried.enter(S);
    if (!isBlockOfProgram(F)) {
      Result.doubt({Reason::UnseenCaller, "a caller chooses the block", Bound.L.Site});
      continue;
    }
    Seen.push_back(S.Block);
    for (auto *Find :
         {findStatedBlock, findLostSlot, findAbsentLane, findSharedRank, findUnwrittenSlot}) {
      Found Broken = Find(F, S);
      Doubt Why = Broken ? F.Roles.doubtAbout(Bound.Block.sizes()) : Doubt();
      Result.doubt(Why);
      if (Broken && !Why) {
        Broken->At = F.Tried.witness(S);
        return Outcome::finding(*Broken);
      }
    }
  }
  if (F.Values.isSpent())
    Result.doubt(outOfSteps(Bound.L.Site));
  Result.doubt(Bound.Kernel.HiddenReads);
  return Result;
}

} // namespace dimcheck
