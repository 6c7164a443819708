#ifndef DIMCHECK_ANALYSIS_RULES_BLOCK_BLOCKTRIAL_H
#define DIMCHECK_ANALYSIS_RULES_BLOCK_BLOCKTRIAL_H

#include "analysis/facts/Facts.h"
#include "analysis/facts/SharedSlots.h"
#include "analysis/rules/Findings.h"
#include <set>

namespace dimcheck {

/// Tries the block of one sample against each thing that kernels assume of theirs. Each test
/// returns whether it has found that the assumption is broken.
class BlockTrial {
public:
  BlockTrial(Facts &F, const Sample &S) : F(F), S(S) {}

  /// The assumptions whose harm depends on the block alone.
  bool tryShape();
  /// Those whose harm shows only at some sizes.
  bool trySizes();

  Evidence<BlockFinding> Result;
  /// What the witness must name besides the shape.
  llvm::SmallVector<Term> About;

private:
  using Assumed = BlockFinding::Kind;

  bool broken(Assumed What, Location Loc, const Buffer *Target = nullptr, Integer Value = 0);
  bool broken(const BlockFinding &Found);
  /// The block does not fit, but no harm was shown.
  void suspect(llvm::StringRef Text, Location Loc);
  Term threadIdx(unsigned Axis) const { return F.Terms.special(Register::ThreadIdx, Axis); }
  void inFirstBlock(Box &Space) const;
  void inFirstThread(Box &Space) const;

  // Counts.cpp
  bool failsAssertion();
  bool misfitsPrimitive(const Collective &C);
  bool isTakenInBetween(const BoundAccess &A, Integer Threads, Integer Step) const;
  bool stridesForOtherBlock(const BoundAccess &A);

  // Warps.cpp
  bool readsAbsentLane(const Collective &C);
  bool addsTwiceForWarp(const BoundAccess &Atomic);
  std::optional<Integer> loadedOnlyByLaterWarp(const BoundAccess &Load) const;
  bool dropsLaterWarps();

  // Slots.cpp
  std::optional<Integer> highestOffset(const BoundAccess &A, llvm::SmallVector<Term, 8> Guards,
                                       Threads::Adjustment Among) const;
  Answer findWriter(const BoundAccess &Load, Integer Offset, const Dim3 &Block) const;
  Dim3 largerBlock() const;
  bool needsMoreThreads(const BoundAccess &Load, Integer Offset);
  bool isCombined(const BoundAccess &Load, Integer Lane) const;
  bool losesOddSlot(const BoundAccess &Load);
  bool sharesRank(const BoundAccess &Store);
  bool readsUnwrittenSlot(const BoundAccess &Load);
  bool usesUnfilledTable(const BoundAccess &Use);
  bool writesUnreadSlot(const BoundAccess &Store);
  bool leavesSecondRoot(const BoundAccess &Store);

  Facts &F;
  const Sample &S;
  /// The bytes of shared memory that some thread may write.
  std::set<std::pair<const Buffer *, Integer>> Written;
};

} // namespace dimcheck

#endif
