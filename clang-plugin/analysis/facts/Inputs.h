#ifndef DIMCHECK_ANALYSIS_FACTS_INPUTS_H
#define DIMCHECK_ANALYSIS_FACTS_INPUTS_H

#include "analysis/facts/BoundLaunch.h"
#include "analysis/search/InputSpace.h"

namespace dimcheck {

/// The part that each host input plays in a launch, and what the program assumes of it.
class Inputs {
public:
  Inputs(const BoundLaunch &Bound, Valuation &Values);

  /// Those of the grid and the block.
  const TermSet &ofShape() const { return OfShape; }
  /// Those of the shape, the kernel's extents and the buffers' sizes.
  const TermSet &ofSizes() const { return OfSizes; }

  /// Whether the conditions give \p Input an upper bound.
  bool isCapped(Term Input) const { return Capped.contains(Input); }
  /// The sizes that \p T is a formula of, and that are not capped.
  TermSet uncappedSizesOf(Term T) const;
  /// Whether \p Input stands for a whole extent that was chosen out of sight.
  bool isHidden(Term Input) const { return Hidden.contains(Input); }
  /// Whether \p Input keeps one usual value: it is hidden, or it only tunes the block size.
  bool isHeld(Term Input) const { return Held.contains(Input); }
  /// Whether the grid has room for a last, partial block's worth of \p Input. Kernels need not
  /// cope with odd values of other sizes.
  bool roundsUp(Term Input) const { return RoundedUp.contains(Input); }
  const TermSet &roundedUp() const { return RoundedUp; }
  /// Gives the held inputs their values.
  void hold(Assignment &Chosen) const;

  /// The inputs that decide \p Roots on the branches that the current sample takes.
  TermSet active(llvm::ArrayRef<Term> Roots) const;
  /// Whether \p D is 1 at the current sample because it was given no extent, rather than by
  /// computation.
  bool isFlat(const Dimension &D) const;

  /// Why nothing is known of the extents \p Sizes, if one of them is hidden.
  Doubt doubtAboutHidden(llvm::ArrayRef<Term> Sizes) const;
  /// Why the program may never give \p Roots their values at the current sample: they have an
  /// unknown in them, or code that is not understood may test their inputs.
  Doubt doubtAbout(llvm::ArrayRef<Term> Roots) const;

  InputSpace &space() const { return *Space; }

private:
  TermSet deciding(llvm::ArrayRef<Term> Roots) const;
  bool isMetWithout(Term Factor) const;
  bool isPartOfFreeCount(Term Factor, llvm::ArrayRef<Term> Roots) const;
  void findHeld();
  void collect();
  void findRounded();

  const BoundLaunch &Bound;
  Valuation &Values;
  std::unique_ptr<InputSpace> Space;
  TermSet OfShape;
  TermSet OfSizes;
  TermSet Capped;
  TermSet Hidden;
  TermSet RoundedUp;
  llvm::SmallDenseMap<Term, Integer, 4> Held;
  /// The inputs of each condition that is not understood, once they have been needed.
  mutable llvm::DenseMap<Term, TermSet> TestedBy;
};

/// Whether \p Input is a size of the data, rather than of the device or of the command line.
inline bool isDataSize(Term Input) {
  return Input->Origin != InputKind::Device && Input->Origin != InputKind::Arguments;
}

inline constexpr size_t MaxInputs = 128;

} // namespace dimcheck

#endif
