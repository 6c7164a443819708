// A kernel that shows, by a guard or by its indexing, that it needs an axis which the launch lacks.

#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Room.h"
#include "analysis/rules/Rules.h"

namespace dimcheck {

/// Whether \p Offset scales threadIdx on \p Axis by the launch's own extent on a lower axis, as
/// `y * blockDim.x + x` does. That is right for any shape.
static bool linearises(Term Offset, unsigned Axis) {
  Dependencies Lower = 0;
  for (unsigned Below = 0; Below < Axis; ++Below)
    Lower |= on(Register::BlockDim, Below) | on(Register::GridDim, Below);
  return anyNode(Offset, [&](Term T) {
    auto Scales = [&](Term Size, Term Index) {
      return Size->uses(Lower) && Index->uses(on(Register::ThreadIdx, Axis));
    };
    return T->Kind == Op::Mul && (Scales(T->lhs(), T->rhs()) || Scales(T->rhs(), T->lhs()));
  });
}

/// The dimension of a shared tile that \p A subscripts by threadIdx on \p Axis alone.
static const Subscript *tileRow(const BoundAccess &A, unsigned Axis) {
  Dependencies Own = on(Register::ThreadIdx, Axis);
  if (A.isGlobal() || A.Subscripts.size() < 2 || A.How != Access::Kind::Store)
    return nullptr;
  const auto *Found = llvm::find_if(A.Subscripts, [&](const Subscript &S) {
    return S.Index->uses(Own) && !S.Index->uses(OnVarying & ~Own);
  });
  return Found == A.Subscripts.end() ? nullptr : Found;
}

static bool usesWholeRow(const BoundAccess &A, unsigned Axis) {
  return A.Offset->uses(on(Register::ThreadIdx, Axis)) &&
         A.Offset->uses(on(Register::BlockIdx, Axis));
}

/// Whether a second row of threads, or of blocks, would store to something that no real thread
/// does.
static bool needsSecondRow(Facts &F, const Sample &S, const BoundAccess &A, Register R,
                           unsigned Axis) {
  KnownGuards Guards = knownGuards(A, on(R, Axis), DataGuards::Ignore);
  if (Guards.Unknown || !A.isLocated())
    return false;
  Box Second = F.Search.of(S, A, A.terms(), [&](Box &B) { B.pin(F.Terms.special(R, Axis), 1); });
  if (solve(F.Values, Second, Guards.Modelled) != Answer::Found)
    return false;
  const Subscript *Row = tileRow(A, Axis);
  if (Row && F.Values.range(Row->Index).High >= Row->Extent)
    return false;
  Integer Offset = F.Values.range(A.Offset).Low;
  if (A.Capacity && Offset >= F.Values.range(A.Capacity).High)
    return false;
  return llvm::all_of(F.Bound.Accesses, [&](const BoundAccess &Other) {
    // A first row that is so long that it runs on into the others is no second row.
    bool RunsOn = Other.Offset == A.Offset && (usesWholeRow(A, Axis) || F.axes().usesAlone(Axis)) &&
                  F.Roles.isFlat(F.Bound.Grid.Axes[Axis]);
    return Other.Target != A.Target || Other.How == Access::Kind::Load || RunsOn ||
           F.Search.touches(S, Other, Offset) == Answer::None;
  });
}

/// Whether a guard compares the row with a limit of its own. The coverage then decides.
static bool isGuardedOn(const Facts &F, unsigned Axis) {
  return llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
    return A.writesGlobal() && llvm::any_of(A.Extents, [&](const Extent &E) {
             return E.Coordinate->uses(on(Register::ThreadIdx, Axis)) &&
                    !E.Coordinate->uses(on(Register::ThreadIdx, 0));
           });
  });
}

/// Whether the rows of \p A are counted from one that the sizes choose, as at an image's far edge.
static bool startsAtLaterRow(const Facts &F, const BoundAccess &A, unsigned Axis) {
  IndexForm Form(A.Offset);
  const Polynomial *Stride = Form.strideOf(F.Terms.special(Register::ThreadIdx, Axis));
  if (!Stride || Stride->products().size() != 1 || Stride->products()[0].Atoms.empty())
    return false;
  llvm::ArrayRef<Term> Row = Stride->products()[0].Atoms;
  return llvm::any_of(Form.Base.products(), [&](const Polynomial::Product &Part) {
    return Part.Atoms.size() == Row.size() + 1 &&
           llvm::all_of(Row, [&](Term Atom) { return llvm::is_contained(Part.Atoms, Atom); });
  });
}

/// For a row that comes from threadIdx, which a launch of one row has no use for.
static std::optional<MissingAxisFinding> findRowOfThreads(Facts &F, const Sample &S,
                                                          unsigned Axis) {
  const BoundLaunch &Bound = F.Bound;
  // One row of threads suits a grid that has a block for each row.
  bool FlatBlock = F.Roles.isFlat(Bound.Block.Axes[Axis]) && !Bound.Grid.Axes[Axis].Passed;
  // Tiles of a fixed size are laid over the data in x, and only one deep.
  bool OneDeep = F.axes().tiles(Axis) && Bound.Block[Axis]->isConstant() &&
                 Bound.Grid.Axes[0].Divisor && F.Roles.isFlat(Bound.Grid.Axes[Axis]);
  for (const BoundAccess &A : Bound.Accesses) {
    const Subscript *Row = FlatBlock ? tileRow(A, Axis) : nullptr;
    bool Indexes = A.stores() && A.Offset->uses(on(Register::ThreadIdx, Axis)) &&
                   !linearises(A.Offset, Axis) && !F.axes().standsForOther(Axis) &&
                   !startsAtLaterRow(F, A, Axis) &&
                   (FlatBlock || (OneDeep && usesWholeRow(A, Axis)));
    if ((Row || Indexes) &&
        needsSecondRow(F, S, A, FlatBlock ? Register::ThreadIdx : Register::BlockIdx, Axis))
      return MissingAxisFinding{F.Tried.witness(S), Axis, std::nullopt, Row ? A.Target : nullptr,
                                Row ? Row->Extent : 0};
  }
  return std::nullopt;
}

/// For a row that comes from blockIdx alone. That is a batch of one, unless the index has room for
/// a passed number of them before the next axis of the grid starts.
static std::optional<MissingAxisFinding> findRowOfBlocks(Facts &F, const Sample &S, unsigned Axis) {
  if (!F.Roles.isFlat(F.Bound.Grid.Axes[Axis]) ||
      (F.Bound.Kernel.Reads & (on(Register::GridDim, Axis) | on(Register::ThreadIdx, Axis))))
    return std::nullopt;
  for (const BoundAccess &A : F.Bound.Accesses) {
    std::optional<Room> Rows = A.stores() && !A.hasExtentOn(on(Register::BlockIdx, Axis))
                                   ? roomOf(F, A, F.Terms.special(Register::BlockIdx, Axis))
                                   : std::nullopt;
    if (Rows && Rows->Above->uses(on(Register::BlockIdx)) && !Rows->Sizes.empty() &&
        Rows->Bytes > Rows->Step && Rows->Bytes % Rows->Step == 0 && Rows->HoldsWholeSteps &&
        F.Values.range(F.Bound.extentOf(Rows->Above)).Low > 1 &&
        !F.Roles.doubtAbout(Rows->Sizes.getArrayRef()) &&
        needsSecondRow(F, S, A, Register::BlockIdx, Axis))
      return MissingAxisFinding{F.Tried.witness(S), Axis, std::nullopt, nullptr, 0};
  }
  return std::nullopt;
}

/// Why silence says nothing about \p Axis, on which the kernel reads \p R and the launch has one.
static Doubt doubtAboutFlat(Facts &F, Register R, unsigned Axis) {
  Dependencies Own = on(R, Axis);
  bool Guarded = llvm::any_of(
      F.Bound.Accesses, [&](const BoundAccess &A) { return A.isGlobal() && A.hasExtentOn(Own); });
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (Guarded || !A.writesGlobal())
      continue;
    if (const Guard *G = knownGuards(A, Own, DataGuards::Ignore).Unknown;
        G && G->Condition->uses(Own))
      return doubtOf(G->Condition, "a guard", G->Loc);
    if (A.Offset->reaches(Own) && !A.isLocated())
      return doubtOf(A.Offset, "a store's index", A.Loc);
    if (A.Offset->uses(Own) && R == Register::BlockIdx)
      return compareWithRoom(F, R, Axis).Why;
    if (R == Register::ThreadIdx && startsAtLaterRow(F, A, Axis))
      return unrelated(A.Loc);
  }
  return {};
}

/// Whether the host makes this launch only where one of the data's sizes is 1.
static bool isChosenForOneLayer(const Facts &F) {
  return llvm::any_of(F.Roles.space().conditions(), [](Term Condition) {
    return Condition->Kind == Op::Equal && Condition->rhs()->is(1) &&
           withoutCasts(Condition->lhs())->isSize() && Condition->lhs()->Type != BoolType;
  });
}

/// Whether a branch chooses the block's extent on \p Axis and not that on x, as in
/// `dim3(32, rgb ? 3 : 1)`. The extent is then a count, and the block not one of another shape.
static bool isChosenAlone(const Shape &Block, unsigned Axis) {
  Term Extent = withoutCasts(Block[Axis]);
  Term Width = withoutCasts(Block[0]);
  return Extent->Kind == Op::Select && (Width->Kind != Op::Select || Width->lhs() != Extent->lhs());
}

static Outcome judgeAxis(Facts &F, unsigned Axis) {
  const BoundLaunch &Bound = F.Bound;
  // At other proportions a row can look unreached merely because the data has one row.
  const Sample *S = llvm::find_if(F.Tried.usual(), [&](const Sample &Each) {
    F.Tried.enter(Each);
    return Each.Typical && Each.runs() &&
           (F.Roles.isFlat(Bound.Block.Axes[Axis]) || F.Roles.isFlat(Bound.Grid.Axes[Axis]));
  });
  Outcome Result = Outcome::clean(Basis::Sampled);
  Result.doubt(F.Roles.doubtAboutHidden({Bound.Grid[Axis], Bound.Block[Axis]}));
  if (S == F.Tried.usual().end())
    return Result;
  std::optional<MissingAxisFinding> Found;
  if ((Bound.Kernel.Reads & on(Register::ThreadIdx, Axis)) && !F.axes().adaptsTo(Axis) &&
      !isGuardedOn(F, Axis))
    Found = findRowOfThreads(F, *S, Axis);
  if (!Found)
    Found = findRowOfBlocks(F, *S, Axis);
  if (Found) {
    if (Doubt Why = F.Roles.doubtAbout({Bound.Grid[Axis], Bound.Block[Axis]}))
      return Outcome::undecided(Why);
    if (const Doubt &Why = F.axes().asksIfFlat(Axis))
      return Outcome::undecided(Why);
    if (isChosenForOneLayer(F) || isChosenAlone(Bound.Block, Axis))
      return Outcome::undecided(unrelated(Bound.L.Site));
    return Outcome::finding(*Found);
  }
  for (Register R : {Register::BlockIdx, Register::ThreadIdx})
    if (S->size(R, Axis) == 1 && S->Grid[Axis] == 1)
      Result.doubt(doubtAboutFlat(F, R, Axis));
  if (F.Values.isSpent())
    Result.doubt(outOfSteps(Bound.L.Site));
  return Result;
}

Outcome judgeMissingAxis(Facts &F) {
  const Evidence<Gap> &Guarded = F.coverage().Axes;
  if (const std::optional<Gap> &Missed = Guarded.Found)
    return Outcome::finding(MissingAxisFinding{Missed->At, Missed->Axis, Missed, nullptr, 0});
  Outcome Result(Guarded);
  const KernelSummary &Kernel = F.Bound.Kernel;
  for (unsigned Axis = 1; Axis < NumAxes; ++Axis) {
    if (!(Kernel.Reads & (on(Register::ThreadIdx, Axis) | on(Register::BlockIdx, Axis))))
      continue;
    Outcome Own = judgeAxis(F, Axis);
    if (Own.found())
      return Own;
    Result.merge(Own);
  }
  Result.doubt(Kernel.HiddenReads);
  return Result;
}

} // namespace dimcheck
