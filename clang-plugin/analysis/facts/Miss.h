#ifndef DIMCHECK_ANALYSIS_FACTS_MISS_H
#define DIMCHECK_ANALYSIS_FACTS_MISS_H

#include "analysis/facts/Facts.h"
#include "analysis/facts/GapSearch.h"
#include "analysis/facts/Neighbours.h"

namespace dimcheck {

/// What the extra block or thread reaches at one sample.
struct Miss : Stop {
  enum class Cause { None, MissingAxis, Hole, Tail };

  bool IsHole = false;
  /// Real threads have the same coordinate, and only the element is new.
  bool ByElement = false;
  /// Real threads have the same coordinate, but fail another guard, as in the halo of a tile.
  bool InHalo = false;
  /// The iteration of each loop within one item's work. In another, a neighbour may touch the same
  /// element, as it does under a stencil, and that is still its own work.
  Box Turns;
  Cause Why = Cause::None;
  /// Why the kernel or the host may not be at fault, even if the sample can occur.
  Doubt Excuse;
  /// The excuse is that nothing ties the grid to this guard, and there is no other.
  bool IsOnlyUnsized = false;
};

/// Asks what one more block, or one more thread, would do. If it would pass every guard of an
/// access, and reach something that no real thread does, the launch misses that.
class MissFinder {
public:
  MissFinder(Facts &F, const Claim &Asked);

  /// The miss at \p S with its cause, which is None if there is no miss.
  Miss at(const Sample &S);
  /// Whether a search has run out of steps, at any sample so far.
  bool gaveUp() const { return GaveUp; }
  llvm::ArrayRef<Term> guards() const { return Guards.Modelled; }

  /// Whether the coordinate strides by the grid for a number of rounds that all threads share.
  bool countsRounds() const;

  Answer passesAt(const Sample &S, Integer Index) {
    return F.Search.findAt(S, A, Guards.Modelled, Extra, Index);
  }
  bool passesFarAway(const Sample &S) {
    static constexpr Integer FarAway = 1 << 12;
    return passesAt(S, 2 * S.Grid[Axis] + FarAway) == Answer::Found;
  }
  Answer takes(const Sample &S, Op Relation, Integer Value) {
    return F.Search.takes(S, A, C, Relation, Value);
  }

private:
  Answer findMiss(const Sample &S, Miss &M);
  Answer examine(const Sample &S, Miss &M);
  Answer isNew(const Sample &S, Miss &M, bool OnlyLimit);
  Answer isTouchedAnyway(const Sample &S, Miss &M);
  bool takesOtherShare(const Sample &S, const BoundAccess &Other) const;
  bool takesFurtherItem(const Sample &S, const BoundAccess &Access) const;
  bool mirrors(const BoundAccess &Other);
  bool ignoresLimit() const;
  bool lacksAxis(const Miss &M) const;
  bool isPartOfItem(const Miss &M) const;
  bool foldsInPlace(const Sample &S) const;
  Integer highestTaken(const Sample &S);
  bool expectsOneBlock() const;
  bool takesTurns(const Sample &S) const;
  bool startsFurtherIn(const Miss &M) const;
  Integer itemsForEachThread(const Sample &S, unsigned Across) const;
  bool limitMayCountElements(const Sample &S) const;
  void explain(const Sample &S, Miss &M);

  Facts &F;
  Valuation &Values;
  const Claim &Asked;
  const BoundAccess &A;
  const Extent &E;
  Term C;
  Register R;
  unsigned Axis;
  Term Extra;
  KnownGuards Guards;
  /// Of the loops that no extent ends, and so lie within one item's work.
  llvm::SmallVector<Term, 2> InnerCounters;
  llvm::SmallDenseMap<const BoundAccess *, bool> Mirrors;
  bool GaveUp = false;
};

} // namespace dimcheck

#endif
