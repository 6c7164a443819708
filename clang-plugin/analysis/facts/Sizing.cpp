#include "analysis/facts/Sizing.h"
#include "analysis/facts/Facts.h"
#include "analysis/facts/IndexForm.h"
#include "llvm/ADT/Sequence.h"

namespace dimcheck {

bool fitsBlock(const Facts &F, Term Index) {
  TermSet Scales = scalingInputs(Index);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (Index->uses(on(Register::ThreadIdx, Axis)) && !Index->uses(on(Register::BlockDim, Axis)) &&
        !isSubset(F.Roles.active(F.Bound.Block[Axis]), Scales))
      return false;
  return isSubset(Scales, inputsOf(F.Bound.Block.sizes()));
}

/// Whether the blocks that the inputs \p Own call for are on another axis of the grid.
static bool isSizedOnOtherAxis(const Facts &F, unsigned Axis, const TermSet &Own) {
  if (Own.empty() || F.Bound.Grid.Axes[Axis].Divisor)
    return false;
  return llvm::any_of(F.Bound.Grid.Axes, [&](const Dimension &Other) {
    return Other.Divisor && F.Values.range(Other.Divisor).Low >= WarpSize &&
           isSubset(Own, inputsOf(Other.Size)) && isSubset(inputsOf(Other.Size), Own);
  });
}

/// The inputs that \p Blocks has other than through \p Threads.
static TermSet dividedInputs(const Facts &F, Term Blocks, Term Threads) {
  TermSet Found;
  bool Clamps = anyNode(Threads, [](Term T) {
    return T->Kind == Op::Min ||
           (T->Kind == Op::Select &&
            intersect(inputsOf(T->lhs()), inputsOf({T->Operands[1], T->Operands[2]})));
  });
  // An input that only picks one of several blocks cannot be what the count is divided by.
  TermSet Scales = F.Roles.active(Threads);
  walk(Blocks, [&](Term T) {
    if (T->Kind == Op::Input && (Clamps || !Scales.contains(T)))
      Found.insert(T);
    return !T->isLeaf() && T != withoutCasts(Threads);
  });
  // Nor is a block that was asked for, if its clamp to a limit says that it may be too large.
  Term Least = withoutCasts(Threads);
  for (unsigned Side = 0; Side < 2 && Least->Kind == Op::Min; ++Side) {
    Term Asked = withoutCasts(Least->Operands[Side]);
    if (!intersect(inputsOf(Least->Operands[1 - Side]), inputsOf(Blocks)) &&
        anyNode(Blocks,
                [&](Term T) { return T->Kind == Op::Div && withoutCasts(T->rhs()) == Asked; }))
      Found.remove(Asked);
  }
  return Found;
}

/// Whether the host picks a block of \p Threads because a size other than \p Own fits in it.
static bool isPickedForOtherSize(const Facts &F, Term Threads, const TermSet &Own) {
  return Threads->isConstant() && llvm::any_of(F.Bound.Conditions, [&](Term Condition) {
           if ((Condition->Kind != Op::Less && Condition->Kind != Op::LessEqual) ||
               !Condition->rhs()->is(Threads->Value + (Condition->Kind == Op::Less)))
             return false;
           Term Size = withoutCasts(Condition->lhs());
           return Size->isSize() && !Own.contains(Size);
         });
}

/// Whether \p Coordinate grows with a block that is handed in, and the grid counts on no size of
/// it. The caller's block may then be what makes the grid suffice.
static bool leavesItToBlock(const Facts &F, Term Coordinate, const TermSet &Guarded) {
  return llvm::any_of(llvm::seq(NumAxes), [&](unsigned Axis) {
    Term Threads = withoutCasts(F.Bound.Block[Axis]), Divisor = F.Bound.Grid.Axes[Axis].Divisor;
    return Coordinate->uses(on(Register::BlockDim, Axis)) && Threads->isSize() &&
           !Guarded.contains(Threads) && !inputsOf(F.Bound.Grid.sizes()).contains(Threads) &&
           !(Divisor && Divisor->isConstant());
  });
}

/// Whether the guard of \p E adds a margin to a size, and \p Blocks divides that size without it.
/// The host may allow for the widest margin, by a constant.
static bool leavesOutMargin(Term Blocks, const Extent &E) {
  TermSet Divided;
  walk(Blocks, [&](Term T) {
    if (T->Kind == Op::Div || T->Kind == Op::Shr)
      Divided.set_union(inputsOf(T->lhs()));
    return !T->isLeaf();
  });
  bool HasSize = false, HasMargin = false;
  Polynomial Limit = Polynomial::of(E.Condition->rhs());
  for (const Polynomial::Product &Part : Limit.products()) {
    if (Part.Atoms.size() != 1)
      continue;
    Term Addend = withoutCasts(Part.Atoms[0]);
    HasSize |= intersect(inputsOf(Addend), Divided);
    HasMargin |= Addend->isSize() && !Divided.contains(Addend) && inputsOf(Blocks).contains(Addend);
  }
  return HasSize && HasMargin;
}

bool sharesOut(const Facts &F, const Extent &E) {
  TermSet Limit = inputsOf(E.Limit);
  if (Limit.empty() || !F.Roles.ofShape().empty() || !isSubset(inputsOf(E.Coordinate), Limit))
    return false;
  IndexForm Form(E.Coordinate);
  // Threads that each take one item, that far apart, only sample the data.
  if (llvm::none_of(Form.Digits, [](const Digit &D) { return D.Stride.constantValue() == 1; }))
    return false;
  return llvm::any_of(Form.Digits, [&](const Digit &D) {
    return D.Leaf->uses(on(Register::BlockIdx)) && anyNode(D.Stride.term(F.Terms), [&](Term T) {
             return (T->Kind == Op::Div || T->Kind == Op::Shr) &&
                    isSubset(Limit, inputsOf(T->lhs()));
           });
  });
}

bool isSizedFor(const Facts &F, const Sample &S, const BoundAccess &A, const Extent &E, Register R,
                unsigned Axis) {
  const Dimension &Sized = F.Bound.dimension(R, Axis);
  if (Sized.Given || leavesOutMargin(Sized.Size, E))
    return false;
  if (R == Register::BlockIdx && sharesOut(F, E))
    return true;
  Term C = E.Coordinate;
  TermSet Own = inputsOf({C, E.Limit});
  if (R == Register::ThreadIdx && isPickedForOtherSize(F, Sized.Size, Own))
    return false;
  TermSet Guarded = Own;
  for (const Extent &Other : A.Extents)
    Guarded.set_union(inputsOf({Other.Coordinate, Other.Limit}));
  for (const BoundAccess &Sibling : F.Bound.Accesses)
    for (const Extent &Other : Sibling.Extents)
      if (Other.Coordinate == C && Sibling.Target == A.Target)
        Guarded.set_union(inputsOf(Other.Limit));

  // A loop over a further dimension states its extent too. A count that takes real arithmetic, such
  // as a filter's width, is no dimension.
  for (const Loop &Around : A.Loops)
    if (A.Extents.size() > 1 && !Around.Condition->uses(OnOpaque) && A.Offset->uses(OnCounter) &&
        !anyNode(Around.Condition, [](Term T) { return T->Type.Float; }))
      Guarded.set_union(inputsOf(Around.Condition));
  // An index that runs on through another axis of the grid reaches as far as that is long.
  for (unsigned Other = 0; Other < NumAxes; ++Other)
    if (Other != Axis && C->uses(on(Register::BlockIdx, Other)) &&
        C->uses(on(Register::GridDim, Axis)) &&
        llvm::any_of(F.Roles.active(F.Bound.Grid[Other]),
                     [&](Term Input) { return Input->isSize() && !Guarded.contains(Input); }))
      return false;
  TermSet Sizing = inputsOf(Sized.Size);
  TermSet Threads = inputsOf(F.Bound.Block[Axis]);
  if (R == Register::BlockIdx && leavesItToBlock(F, C, Guarded))
    return false;
  if (C->uses(on(Register::BlockDim, Axis))) {
    // What sizes the block only tunes the launch, unless it is also the count that is divided.
    TermSet Counted = dividedInputs(F, Sized.Size, F.Bound.Block[Axis]);
    Sizing.remove_if([&](Term Input) {
      return Threads.contains(Input) && !Guarded.contains(Input) && !Counted.contains(Input);
    });
  } else if (!isSubset(Threads, Own) && C->uses(on(Register::ThreadIdx, Axis))) {
    return false;
  }
  // An input that only picks a branch, such as a flag, sizes nothing.
  TermSet Chosen = F.Roles.active({Sized.Size, F.Bound.Block[Axis]});
  Sizing.remove_if([&](Term Input) {
    return !isDataSize(Input) || (!Guarded.contains(Input) && !Chosen.contains(Input) &&
                                  (Input->Type == BoolType || !Chosen.empty()));
  });
  // A static local keeps the grid for the size that an earlier call had.
  auto IsEarlier = [&](Term Input) {
    return Input->Origin == InputKind::Earlier &&
           llvm::any_of(Own, [&](Term Now) { return Now->Id == Input->Value; });
  };
  if (!Sizing.empty() && llvm::all_of(Sizing, IsEarlier))
    return true;
  if (!isSubset(Sizing, Guarded))
    return R == Register::BlockIdx && isSizedOnOtherAxis(F, Axis, Own);

  // An option that is not given has its default.
  if (llvm::all_of(F.Roles.active({C, E.Limit}), [&](Term Input) {
        return F.Roles.ofShape().contains(Input) || F.Roles.isCapped(Input) || !isDataSize(Input) ||
               (Input->Origin == InputKind::Iteration && !Sizing.empty());
      }))
    return true;
  // Two sizes that are sides of one buffer owe each other nothing.
  if (A.Capacity && !A.Inferred && R == Register::BlockIdx && !Sizing.empty() &&
      Polynomial::of(A.Capacity).products().size() == 1 && isSubset(Own, inputsOf(A.Capacity)) &&
      isSubset(Sizing, inputsOf(A.Capacity)))
    return true;
  // The limit is free. That is a mistake if a fixed number of blocks numbers its threads as if it
  // were enough, or if the axis was sized from another axis's limit or from one of its factors.
  if (!inputsOf(C).empty() || R != Register::BlockIdx)
    return false;
  // A constant quotient was sized for a capacity, which the limit may never pass.
  if (Sizing.empty() && Sized.Divisor && S.Grid[Axis] > 1)
    return false;
  if (Sizing.empty())
    return S.Grid[Axis] > 1 || (Axis > 0 && !C->uses(on(Register::BlockIdx, 0)));
  return Own.size() == 1 ? A.Extents.size() > 1
                         : isSubset(Sizing, F.Roles.active(E.Limit)) &&
                               Polynomial::of(E.Limit).products().size() == 1;
}

bool isFixedByMode(const Facts &F, unsigned Axis, Term Limit) {
  TermSet Sizes = inputsOf(Limit);
  Sizes.set_union(F.Roles.space().neighbours(Sizes));
  bool Skipped = false;
  // A mode that changes the first axis too makes another shape, which may be the wrong one.
  TermSet NoModes = Axis > 0 ? inputsOf(F.Bound.Grid[0]) : TermSet();
  NoModes.set_union(Sizes);
  Term Size = withoutCasts(F.Bound.Grid[Axis]);
  while (Size->Kind == Op::Select && !Size->lhs()->uses(~OnInput)) {
    bool Holds = F.Values.holds(Size->lhs());
    Skipped |= !intersect(inputsOf(Size->lhs()), NoModes) &&
               intersect(inputsOf(Size->Operands[Holds ? 2 : 1]), Sizes);
    Size = withoutCasts(Size->Operands[Holds ? 1 : 2]);
  }
  return Skipped && Size->is(1);
}

Doubt doubtAboutSingle(const Facts &F, Term Size) {
  if (llvm::none_of(inputsOf(Size),
                    [&](Term Input) { return isDataSize(Input) && !F.Roles.isCapped(Input); }))
    return {};
  return {Reason::NotReached, "no input was found that needs a second block", F.Bound.L.Site};
}

bool isTiedToShape(const Facts &F, Term Limit) {
  TermSet Tied = F.Roles.ofShape();
  Tied.set_union(F.Roles.space().neighbours(Tied));
  return isSubset(F.Roles.uncappedSizesOf(Limit), Tied);
}

bool isBlockOfProgram(const Facts &F) {
  return llvm::all_of(F.Bound.Block.sizes(), [&](Term Threads) {
    TermSet Sizes = F.Roles.active(Threads);
    Sizes.remove_if([](Term Input) { return !Input->isSize(); });
    auto Rounds = [](Term T) {
      return (T->Kind == Op::Min && T->rhs()->isConstant()) ||
             (T->Kind == Op::Mul && T->rhs()->isConstant() &&
              withoutCasts(T->lhs())->Kind == Op::Div);
    };
    return Sizes.empty() || anyNode(Threads, Rounds);
  });
}

/// The size of the group whose start \p T is, as in `i / 6 * 6` or `i - i % 6`. Otherwise one.
static Integer groupStartedBy(Term T) {
  if (T->isLeaf() || !T->rhs() || !T->uses(OnThread))
    return 1;
  Term Left = withoutCasts(T->lhs()), Right = withoutCasts(T->rhs());
  if (T->Kind == Op::Sub && Right->Kind == Op::Rem && Right->rhs()->isConstant())
    return std::max<Integer>(Right->rhs()->Value, 1);
  return T->Kind == Op::Mul && Right->isConstant() && Left->Kind == Op::Div &&
                 Left->rhs()->is(Right->Value)
             ? std::max<Integer>(Right->Value, 1)
             : 1;
}

bool catersFor(const Facts &F, const Sample &S, const BoundAccess &A) {
  static constexpr Integer Round = 256;
  if (volume(S.Block) < WarpSize && !inputsOf(F.Bound.Block.sizes()).empty())
    return false;
  // A kernel that works on groups of elements is written for whole ones.
  if (A.isGlobal() && !inputsOf(A.Capacity).empty() && anyNode(A.Offset, [&](Term T) {
        return F.Values.range(A.Capacity).Low / A.elementBytes() % groupStartedBy(T) != 0;
      }))
    return false;
  // A cap says how large a size gets, but not that it may end within a vector.
  bool Whole = A.Bytes <= 4 || F.Values.range(A.Capacity).Low % A.Bytes == 0;
  return llvm::all_of(F.Roles.active(A.Capacity), [&](Term Input) {
    return !Input->isSize() || (Whole && F.Roles.isCapped(Input)) || F.Roles.isHeld(Input) ||
           (F.Values.range(Input).Low > 0 && F.Values.range(Input).Low % Round == 0) ||
           (A.isGlobal()
                ? F.Roles.roundsUp(Input)
                : volume(S.Block) % Round == 0 && inputsOf(F.Bound.Block[1]).contains(Input));
  });
}

} // namespace dimcheck
