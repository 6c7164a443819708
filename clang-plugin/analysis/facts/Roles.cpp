#include "analysis/facts/Roles.h"
#include "analysis/facts/Device.h"
#include "model/Traversal.h"
#include "llvm/ADT/Sequence.h"

namespace dimcheck {

bool isQuotient(const Shape &Quotient, const Shape &By, TermPool &Terms) {
  return llvm::any_of(llvm::seq(NumAxes), [&](unsigned Axis) {
    Term Divisor = Quotient.Axes[Axis].Divisor;
    Term Threads = By[Axis];
    if (Term Clamped = withoutCasts(Threads);
        Clamped->Kind == Op::Min && Clamped->rhs()->isConstant())
      Threads = Terms.cast(Clamped->rhs(), UnsignedType);
    if (!Divisor || Threads->is(1))
      return false;
    Divisor = Terms.cast(Divisor, UnsignedType);
    if (Divisor->isConstant() && Threads->isConstant() && Threads->Value >= WarpSize)
      return 2 * Divisor->Value > Threads->Value;
    return Divisor == Threads;
  });
}

bool isFixed(Term Size) {
  bool Fixed = true;
  walk(Size, [&](Term T) {
    // What makes a choice is no size, and a clamp leaves a choice among blocks that fit.
    if (T->Type == BoolType ||
        (T->Kind == Op::Min && T->rhs()->isConstant() && T->rhs()->Value <= MaxThreads))
      return false;
    Fixed &= !T->isSize() && !(T->isLeaf() && T->uses(OnOpaque));
    return true;
  });
  return Fixed;
}

bool isBuiltForGrid(const Launch &L) {
  const KernelSummary &Kernel = *L.Kernel;
  Integer Threads = L.Grid[0]->isConstant() && L.Grid[1]->is(1) ? L.Grid[0]->Value : 0;
  if (Threads < WarpSize || Threads % WarpSize != 0 || isFixed(L.Block[0]) ||
      L.Block.Axes[0].Given ||
      (Kernel.Reads & on(Register::BlockDim, 0) && Kernel.MaxThreads != Threads))
    return false;
  auto Strides = [&](Term T) {
    return T->Kind == Op::Mul && withoutCasts(T->lhs())->Kind == Op::Counter &&
           T->rhs()->is(Threads);
  };
  return Kernel.MaxThreads == Threads || llvm::any_of(Kernel.Accesses, [&](const Access &A) {
           if (!A.Offset->uses(on(Register::ThreadIdx, 0)))
             return false;
           return A.isGlobal() ? anyNode(A.Offset, Strides) : A.Target->Bytes == Threads * A.Bytes;
         });
}

} // namespace dimcheck
