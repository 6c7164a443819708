#include "analysis/facts/AxisUse.h"
#include "analysis/facts/IndexForm.h"

namespace dimcheck {

/// The extents of the launch that \p T scales an index by, other than that axis's own blockIdx.
static Dependencies extentsScaling(Term T) {
  if (T->Kind == Op::Unknown)
    return T->Reach & OnShape;
  Dependencies Found = 0;
  for (unsigned Axis = 0; Axis < NumAxes && T->Kind == Op::Mul; ++Axis) {
    Dependencies Sizes = on(Register::BlockDim, Axis) | on(Register::GridDim, Axis);
    for (auto [Size, Other] : {std::pair(T->lhs(), T->rhs()), std::pair(T->rhs(), T->lhs())})
      if (!Size->uses(OnVarying) && Other->uses(OnVarying & ~on(Register::BlockIdx, Axis)))
        Found |= Size->Direct & Sizes;
  }
  return Found;
}

/// The extent of the launch that \p T compares with 1, if it does.
static Dependencies extentComparedWithOne(Term T) {
  if (!llvm::is_contained({Op::Equal, Op::Less, Op::LessEqual}, T->Kind))
    return 0;
  for (auto [Size, Other] : {std::pair(T->lhs(), T->rhs()), std::pair(T->rhs(), T->lhs())})
    if (Other->is(1) && withoutCasts(Size)->isLeaf())
      return Size->Direct & OnShape;
  return 0;
}

void AxisUse::visit(Term Root, const BoundAccess *Store, llvm::SmallPtrSetImpl<Term> &Seen) {
  walk(Root, [&](Term T) {
    if (!T->reaches(OnThread | OnShape) || !Seen.insert(T).second)
      return false;
    Adapted |= extentsScaling(T);
    if (Dependencies Asked = Store ? extentComparedWithOne(T) : 0)
      for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
        if (!AsksIfFlat[Axis] &&
            (Asked & (on(Register::BlockDim, Axis) | on(Register::GridDim, Axis))))
          AsksIfFlat[Axis] = {Reason::NoGuard, "the kernel lays its data out for a flat launch too",
                              Store->Loc};
    Tiling Sum{T->Direct & on(Register::BlockIdx), T->Direct & on(Register::ThreadIdx),
               T->Direct & on(Register::BlockDim)};
    if (Store && T->Kind == Op::Add && llvm::has_single_bit(Sum.Block) &&
        llvm::has_single_bit(Sum.Thread) &&
        T->lhs()->uses(on(Register::BlockIdx)) != T->rhs()->uses(on(Register::BlockIdx)) &&
        T->lhs()->uses(on(Register::ThreadIdx)) != T->rhs()->uses(on(Register::ThreadIdx)))
      Tilings.push_back(Sum);
    return !T->isLeaf();
  });
}

AxisUse::AxisUse(const BoundLaunch &Bound) : Reads(Bound.Kernel.Reads) {
  llvm::SmallPtrSet<Term, 32> Seen;
  llvm::SmallPtrSet<Term, 8> SeenLoops;
  // Stores come first, so each sum that one has is met there.
  for (const BoundAccess &A : Bound.Accesses)
    if (A.writesGlobal())
      visit(A.Offset, &A, Seen);
  for (const BoundAccess &A : Bound.Accesses) {
    visit(A.Offset, /*Store=*/nullptr, Seen);
    if (Dependencies Threads = A.Offset->Direct & on(Register::ThreadIdx);
        llvm::has_single_bit(Threads))
      Alone |= Threads;
    for (const Loop &Around : A.Loops) {
      Term Goes = Around.Condition;
      if (!SeenLoops.insert(Goes).second)
        continue;
      visit(Goes, /*Store=*/nullptr, Seen);
      if (!Goes->uses(OnThread))
        Adapted |= Goes->Reach & OnShape;
      for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
        if (Dependencies Grid = on(Register::GridDim, Axis);
            Goes->reaches(Grid) && (Goes->uses(OnUnknown) || stridesBy(Goes, Grid)))
          Strided |= Grid;
    }
  }
}

bool AxisUse::tiles(unsigned Axis) const {
  return llvm::any_of(Tilings, [&](const Tiling &T) {
    return T.Block == on(Register::BlockIdx, Axis) && T.Thread == on(Register::ThreadIdx, Axis);
  });
}

bool AxisUse::standsForOther(unsigned Axis) const {
  return llvm::any_of(Tilings, [&](const Tiling &T) {
    return T.Thread == on(Register::ThreadIdx, Axis) && llvm::has_single_bit(T.Width) &&
           T.Width != on(Register::BlockDim, Axis);
  });
}

bool AxisUse::hasStandIn(Register R, unsigned Axis) const {
  bool InBlock = R == Register::ThreadIdx;
  Register Partner = InBlock ? Register::BlockIdx : Register::ThreadIdx;
  return (Reads & on(Partner) & ~on(Partner, Axis)) && llvm::any_of(Tilings, [&](const Tiling &T) {
           return (InBlock ? T.Block : T.Thread) == on(Partner, Axis) &&
                  (InBlock ? T.Thread : T.Block) != on(R, Axis);
         });
}

} // namespace dimcheck
