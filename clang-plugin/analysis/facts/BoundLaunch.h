#ifndef DIMCHECK_ANALYSIS_FACTS_BOUNDLAUNCH_H
#define DIMCHECK_ANALYSIS_FACTS_BOUNDLAUNCH_H

#include "analysis/facts/BoundAccess.h"
#include "llvm/ADT/MapVector.h"

namespace dimcheck {

/// A launch joined with its kernel. Each unknown size of the host is released: it becomes an input
/// that may take any value, so that a launch can be right whatever it is.
class BoundLaunch {
public:
  /// \p Grid, \p Block and the conditions \p Reaching need not be \p L's own, so that others can be
  /// tried.
  BoundLaunch(const Launch &L, const Shape &Grid, const Shape &Block, llvm::ArrayRef<Term> Reaching,
              TermPool &Terms);

  /// \p T, of the host or the kernel, with the arguments in place and the unknowns released.
  Term bind(Term T) const { return T ? Terms.substitute(T, Bindings) : nullptr; }
  /// \p T with the launch's own extents for blockDim and gridDim.
  Term withShape(Term T) const { return Terms.substitute(T, Extents); }
  /// The number of values that \p R takes on \p Axis.
  const Dimension &dimension(Register R, unsigned Axis) const {
    return (R == Register::ThreadIdx ? Block : Grid).Axes[Axis];
  }
  /// The extent of \p Leaf if it is threadIdx or blockIdx. Otherwise null.
  Term extentOf(Term Leaf) const;
  llvm::SmallVector<Term, 6> sizes() const;
  /// The sizes of the grid that \p T reads other than to place its own block, as `i < gridDim.x`
  /// does.
  llvm::SmallVector<Term, NumAxes> gridLimitsIn(Term T) const;
  /// The variable of the kernel that holds \p T.
  Definition definitionOf(Term T) const;

  const Launch &L;
  const KernelSummary &Kernel;
  TermPool &Terms;
  Shape Grid;
  Shape Block;
  Term SharedBytes = nullptr;
  /// Those of the host, and what the kernel asserts of its sizes.
  llvm::SmallVector<Term> Conditions;
  /// Those that can happen and that some rule can use, without repeats. Loads come last.
  std::vector<BoundAccess> Accesses;
  std::vector<Collective> Collectives;
  /// The unknown that each released input stands for.
  llvm::SmallMapVector<Term, Term, 4> Released;

private:
  struct BoundGuard {
    Term Condition = nullptr;
    std::optional<Extent> States;
  };

  void releaseLoopLimits();
  void releaseUnknowns();
  void bindShape(Shape &S);
  llvm::ArrayRef<BoundGuard> partsOf(Term Condition) const;
  /// Binds the guards and loops of \p E. False if the launch's arguments rule it out.
  bool bindEvent(Event &E, llvm::SmallVectorImpl<Extent> &Stated) const;
  void bindAccesses();
  void bindCollectives();
  void inferCapacities();
  void addClosingExtents();

  // Caches, which no answer depends on.
  mutable Substitution Bindings;
  mutable Substitution Extents;
  mutable llvm::DenseMap<Term, llvm::SmallVector<BoundGuard, 1>> Parts;
};

} // namespace dimcheck

#endif
