// Compares the axes that a kernel reads with those that its launch has.

#include "analysis/Questions.h"

namespace dimcheck {

using DataGuards = BoundAccess::DataGuards;

/// Whether the kernel scales anything but blockIdx by its extent on \p Axis. It then numbers or
/// strides its threads for whatever extent it is given.
static bool adaptsTo(const KernelSummary &Kernel, unsigned Axis) {
  Dependencies Sizes = on(Register::BlockDim, Axis) | on(Register::GridDim, Axis);
  auto Adapts = [&](Term T) {
    if (T->Kind != Op::Mul)
      return T->Kind == Op::Unknown && T->reaches(Sizes);
    auto Scales = [&](Term Size, Term Other) {
      return Size->uses(Sizes) && !Size->uses(OnVarying) &&
             Other->uses(OnVarying & ~on(Register::BlockIdx, Axis));
    };
    return Scales(T->lhs(), T->rhs()) || Scales(T->rhs(), T->lhs());
  };
  return (Kernel.Reads & Sizes) && llvm::any_of(Kernel.Accesses, [&](const Access &A) {
           return anyNode(A.Offset, Adapts) || llvm::any_of(A.Loops, [&](const Loop &Around) {
                    return Around.Condition->reaches(Sizes) &&
                           (anyNode(Around.Condition, Adapts) || !Around.Condition->uses(OnThread));
                  });
         });
}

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

/// Moves the valuation to a thread of a second row, which passes the guards of \p A.
static bool enterSecondRow(LaunchCase &Case, const Sample &S, const BoundAccess &A, Register R,
                           unsigned Axis) {
  auto Guards = A.modelledGuards(on(R, Axis), DataGuards::Ignore);
  if (!Guards || A.Offset->uses(OnOpaque))
    return false;
  Box Row = Case.threads(S, A, A.terms(), [&](Box &B) { B.pin(Case.Terms.special(R, Axis), 1); });
  return solve(Case.Values, Row, *Guards) == Answer::Found;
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

/// Whether the kernel uses threadIdx on \p Axis other than within a thread's number.
static bool usesRowAlone(const KernelSummary &Kernel, unsigned Axis) {
  return llvm::any_of(Kernel.Accesses, [&](const Access &A) {
    return (A.Offset->Direct & on(Register::ThreadIdx)) == on(Register::ThreadIdx, Axis);
  });
}

/// Whether \p Offset takes threadIdx on \p Axis as a column, as `blockIdx.x * blockDim.x +
/// threadIdx.y` does.
static bool takesAsColumn(Term Offset, unsigned Axis) {
  return anyNode(Offset, [&](Term T) {
    return T->Direct ==
           (on(Register::BlockIdx, 0) | on(Register::BlockDim, 0) | on(Register::ThreadIdx, Axis));
  });
}

/// Whether a second row of threads, or of blocks, would store to something that no real thread
/// does.
static bool needsSecondRow(LaunchCase &Case, const Sample &S, const BoundAccess &A, Register R,
                           unsigned Axis) {
  if (!enterSecondRow(Case, S, A, R, Axis))
    return false;
  const Subscript *Row = tileRow(A, Axis);
  if (Row && Case.Values.range(Row->Index).High >= Row->Extent)
    return false;
  Integer Offset = Case.Values.range(A.Offset).Low;
  if (A.Capacity && Offset >= Case.Values.range(A.Capacity).High)
    return false;
  return llvm::all_of(Case.Accesses, [&](const BoundAccess &Other) {
    // A first row that is so long that it runs on into the others is no second row.
    bool RunsOn = Other.Offset == A.Offset &&
                  (usesWholeRow(A, Axis) || usesRowAlone(Case.Kernel, Axis)) &&
                  Case.isFlat(Case.Grid.Axes[Axis]);
    return Other.Target != A.Target || Other.How == Access::Kind::Load || RunsOn ||
           touches(Case, S, Other, Offset) == Answer::None;
  });
}

/// Whether the blocks are tiles of a fixed size, laid along x only.
static bool tilesOneStrip(const LaunchCase &Case, const BoundAccess &A, unsigned Axis) {
  return usesWholeRow(A, Axis) && Case.Block[Axis]->isConstant() && Case.Grid.Axes[0].Divisor;
}

/// Whether a guard compares the row with a limit of its own. The search for gaps then decides.
static bool isGuardedOn(const LaunchCase &Case, unsigned Axis) {
  return llvm::any_of(Case.Accesses, [&](const BoundAccess &A) {
    return A.stores() && llvm::any_of(A.Extents, [&](const Extent &E) {
             return E.Coordinate->uses(on(Register::ThreadIdx, Axis)) &&
                    !E.Coordinate->uses(on(Register::ThreadIdx, 0));
           });
  });
}

/// \p Offset for the first thread of the block that is one step along \p Axis, if one is given.
static Term offsetOfBlock(TermPool &Terms, Term Offset, std::optional<unsigned> Axis) {
  Substitution Indices;
  for (Term Leaf : leavesOf(Offset, OnVarying))
    Indices[Leaf] = Terms.constant(Axis && Leaf->uses(on(Register::BlockIdx, *Axis)), Leaf->Type);
  return Terms.substitute(Offset, Indices);
}

/// Whether \p A lays out a passed number of rows in each plane, as `(blockIdx.z * rows +
/// blockIdx.y) * width` does. One row in each of several planes is then no batch of one.
static bool skipsRows(LaunchCase &Case, const Sample &S, const BoundAccess &A) {
  if (!A.stores() || !isNumbering(A.Offset) || !A.Offset->uses(on(Register::BlockIdx, 1)) ||
      A.Offset->uses(on(Register::ThreadIdx, 1) | on(Register::GridDim)))
    return false;
  Term Row = offsetOfBlock(Case.Terms, A.Offset, 1);
  Term Plane = offsetOfBlock(Case.Terms, A.Offset, 2);
  Integer First = Case.Values.range(offsetOfBlock(Case.Terms, A.Offset, std::nullopt)).Low;
  Integer RowBytes = Case.Values.range(Row).Low - First;
  Integer PlaneBytes = Case.Values.range(Plane).Low - First;
  return RowBytes > 0 && PlaneBytes > RowBytes && PlaneBytes % RowBytes == 0 &&
         isSubset(inputsOf(Row), inputsOf(Plane)) && !isSubset(inputsOf(Plane), inputsOf(Row)) &&
         needsSecondRow(Case, S, A, Register::BlockIdx, 1);
}

static Outcome<MissingAxisFinding> findSkippedRows(LaunchCase &Case) {
  auto Planes = llvm::find_if(Case.Samples, [](const Sample &S) {
    return S.Typical && S.runs() && S.Grid[1] == 1 && S.Grid[2] > 1;
  });
  if (Planes == Case.Samples.end() || !Case.Grid[1]->is(1) ||
      (Case.Kernel.Reads & on(Register::GridDim, 1)))
    return {};
  Case.enter(*Planes);
  for (const BoundAccess &A : Case.Accesses)
    if (!Case.outOfSteps() && skipsRows(Case, *Planes, A))
      return {MissingAxisFinding{Case.witness(*Planes), 1, std::nullopt, nullptr, 0, A.Loc}, ""};
  return {};
}

Outcome<MissingAxisFinding> findUnguardedAxis(LaunchCase &Case) {
  for (unsigned Axis = 1; Axis < NumAxes; ++Axis) {
    if (!(Case.Kernel.Reads & on(Register::ThreadIdx, Axis)) || adaptsTo(Case.Kernel, Axis) ||
        Case.L.WarmsUp || isGuardedOn(Case, Axis))
      continue;
    for (const Sample &S : Case.Samples) {
      if (!S.Typical || !S.runs())
        continue;
      Case.enter(S);
      bool FlatBlock = Case.isFlat(Case.Block.Axes[Axis]);
      if (!FlatBlock && !Case.isFlat(Case.Grid.Axes[Axis]))
        continue;
      for (const BoundAccess &A : Case.Accesses) {
        const Subscript *Row = FlatBlock ? tileRow(A, Axis) : nullptr;
        bool Indexes = A.stores() && A.Offset->uses(on(Register::ThreadIdx, Axis)) &&
                       !linearises(A.Offset, Axis) && !takesAsColumn(A.Offset, Axis) &&
                       (FlatBlock || tilesOneStrip(Case, A, Axis));
        if (Case.outOfSteps())
          return {std::nullopt, TooHard.str()};
        if ((Row || Indexes) &&
            needsSecondRow(Case, S, A, FlatBlock ? Register::ThreadIdx : Register::BlockIdx, Axis))
          return {MissingAxisFinding{Case.witness(S), Axis, std::nullopt, Row ? A.Target : nullptr,
                                     Row ? Row->Extent : 0, A.Loc},
                  ""};
      }
      // At other proportions a row can look unreached merely because the data has one row.
      break;
    }
  }
  return findSkippedRows(Case);
}

/// Whether the program evidently asks for more than one on this axis.
static bool isDeliberate(const LaunchCase &Case, const Dimension &D, unsigned Axis) {
  Term Size = withoutCasts(D.Size);
  // A bare count of blocks or threads may always be one.
  return !D.Given &&
         !llvm::any_of(inputsOf(Size), [&](Term Input) { return Case.isHidden(Input); }) &&
         (Axis > 0 || Size->Kind != Op::Input ||
          llvm::any_of(Case.L.Arguments, [&](const auto &Argument) {
            return withoutCasts(Argument.second) == Size;
          }));
}

static const BoundAccess *repeatedStore(LaunchCase &Case, const Sample &S, Repeats Counted) {
  for (const BoundAccess &A : Case.Accesses) {
    // Threads that draw their work from a counter or from each other need no index.
    if (!A.stores() || (A.How == Access::Kind::Atomic && Counted == Repeats::PlainStores) ||
        llvm::any_of(A.terms(), [](Term T) {
          return T->reaches(OnExchange) ||
                 (T->reaches(OnUnknown) && T->reaches(OnVarying | OnData));
        }))
      continue;
    auto Guards = A.modelledGuards(0, DataGuards::Ignore);
    if (Guards && solve(Case.Values, Case.threads(S, A, *Guards), *Guards) == Answer::Found)
      return &A;
  }
  return nullptr;
}

Outcome<UnusedAxisFinding> findUnusedAxis(LaunchCase &Case, Repeats Counted, bool AtAnySize) {
  for (unsigned Axis : {1, 2, 0}) {
    for (Register R : {Register::ThreadIdx, Register::BlockIdx}) {
      bool InBlock = R == Register::ThreadIdx;
      if ((Case.Kernel.Reads & on(R, Axis)) ||
          !isDeliberate(Case, (InBlock ? Case.Block : Case.Grid).Axes[Axis], Axis))
        continue;
      for (const Sample &S : Case.Samples) {
        if (!S.runs() || (S.Huge && !AtAnySize) || S.size(R, Axis) == 1)
          continue;
        if (!Case.Kernel.HiddenReads.Text.empty())
          return {std::nullopt, Case.Kernel.HiddenReads.Text};
        Case.enter(S);
        if (const BoundAccess *Store = repeatedStore(Case, S, Counted))
          return {UnusedAxisFinding{Case.witness(S, Store->terms()), InBlock, Axis, Store->Loc},
                  ""};
        if (Case.outOfSteps())
          return {std::nullopt, TooHard.str()};
      }
    }
  }
  return {};
}

bool mixesAxes(const LaunchCase &Case, const UnusedAxisFinding &Unused) {
  Register Kind = Unused.InBlock ? Register::ThreadIdx : Register::BlockIdx;
  Register Partner = Unused.InBlock ? Register::BlockIdx : Register::ThreadIdx;
  // `blockIdx.y * blockDim.y + threadIdx.x`: a sum of the partner and the wrong axis.
  auto Mixes = [&](Term T) {
    Dependencies Indices = T->Direct & OnThread;
    return T->Kind == Op::Add && (Indices & on(Partner)) == on(Partner, Unused.Axis) &&
           (Indices & on(Kind)) != 0;
  };
  auto Pairs = [&](Term T) {
    return T->Kind == Op::Add && T->uses(on(Partner) & ~on(Partner, Unused.Axis)) &&
           T->uses(on(Kind));
  };
  return llvm::any_of(Case.Accesses, [&](const BoundAccess &A) {
    return A.stores() && anyNode(A.Offset, Mixes) && anyNode(A.Offset, Pairs);
  });
}

} // namespace dimcheck
