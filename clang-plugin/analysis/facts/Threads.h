#ifndef DIMCHECK_ANALYSIS_FACTS_THREADS_H
#define DIMCHECK_ANALYSIS_FACTS_THREADS_H

#include "analysis/facts/Samples.h"

namespace dimcheck {

struct Thread {
  Dim3 BlockIdx{};
  Dim3 ThreadIdx{};
  bool operator==(const Thread &Other) const {
    return BlockIdx == Other.BlockIdx && ThreadIdx == Other.ThreadIdx;
  }
};

/// The highest value of \p Coordinate that is a place. An unsigned one has those above it by going
/// below zero, as `i - radius` does.
inline Integer lastPlaceOf(Term Coordinate) {
  NumberType Type = Coordinate->Type;
  return Type.max() - (Type.Signed || Type.Bits < 32 ? 0 : 1 << 30);
}

/// Searches among the threads of a sample, which must have been entered. A search that finds a
/// thread leaves the valuation at it.
class Threads {
public:
  using Adjustment = llvm::function_ref<void(Box &)>;

  Threads(TermPool &Terms, Valuation &Values)
      : Terms(Terms), Values(Values), Probe(Terms.input(LongType, "")) {}

  /// The threads of \p S, and the iterations of those loops of \p E that \p Used depend on.
  /// \p Adjust may change the threads' ranges before the iterations are counted.
  Box of(const Sample &S, const Event &E, llvm::ArrayRef<Term> Used,
         Adjustment Adjust = nullptr) const;
  /// A thread for which \p Conditions hold.
  Answer find(const Sample &S, const Event &E, llvm::ArrayRef<Term> Conditions,
              Adjustment Adjust = nullptr) const;
  /// The same, where \p Leaf is \p Index. That may lie beyond the launch.
  Answer findAt(const Sample &S, const Event &E, llvm::ArrayRef<Term> Conditions, Term Leaf,
                Integer Index) const;
  /// A thread that makes \p A touch the byte at \p Offset.
  Answer touches(const Sample &S, const BoundAccess &A, Integer Offset,
                 Adjustment Adjust = nullptr) const;
  /// A thread with a \p Coordinate that \p Value stands in \p Relation to, whatever its guards.
  Answer takes(const Sample &S, const Event &E, Term Coordinate, Op Relation, Integer Value) const;

  /// The thread that the valuation is at.
  Thread current() const;
  /// A term that equals \p Value until the next call, for use in conditions.
  Term probe(Integer Value) const;

private:
  void limitIterations(Box &Space, const Loop &Around) const;

  TermPool &Terms;
  Valuation &Values;
  Term Probe;
};

} // namespace dimcheck

#endif
