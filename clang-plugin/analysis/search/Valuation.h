#ifndef DIMCHECK_ANALYSIS_SEARCH_VALUATION_H
#define DIMCHECK_ANALYSIS_SEARCH_VALUATION_H

#include "model/Term.h"
#include "llvm/ADT/PagedVector.h"
#include <array>
#include <optional>

namespace dimcheck {

/// Contains every value that a term can take.
struct Range {
  Integer Low = 0;
  Integer High = 0;
  /// The leaf that contributes most to the width, and so is the best to split.
  Term Widest = nullptr;
  /// A value on the way was too large for its type.
  bool Wrapped = false;
  /// That was in signed arithmetic, where C++ gives no result.
  bool Undefined = false;

  // Clang tests 128-bit equality with vector loads, which stall on a value that was just stored.
  bool isPoint() const { return Low >= High; }
  bool is(Integer Value) const { return Low >= Value && High <= Value; }
};

/// Evaluates terms over ranges of their leaves, under C++'s rules for each integer type.
class Valuation {
public:
  /// Frees every leaf. A free input is any value of its type that is not negative.
  void clear();
  void set(Term Leaf, Integer Low, Integer High);
  void set(Term Leaf, Integer Value) { set(Leaf, Value, Value); }
  /// Whether values outgrow their types instead of wrapping.
  void setExact(bool On);

  Range range(Term T);
  /// Empty unless \p T has a single value.
  std::optional<Integer> value(Term T);
  /// Whether wrapping changes \p T, as it does not in `int((blockIdx.x - 1) * 8)`.
  bool overflows(Term T);
  /// Whether \p T is only large because a negative value on the way was taken as unsigned.
  bool underflows(Term T);
  bool holds(Term Condition) { return range(Condition).is(1); }
  bool fails(Term Condition) { return range(Condition).is(0); }

  /// How many nodes have been evaluated. Budgets count this, so that results repeat.
  uint64_t work() const { return Work; }
  /// Starts a new budget. Searches ask isSpent() between steps, and give up in good order.
  void grant(uint64_t Steps) { WorkLimit = Work + Steps; }
  bool isSpent() const { return Work > WorkLimit; }

private:
  struct Slot {
    Range Known;
    uint64_t Stamp = 0;
    /// A bit for each leaf that was read. Leaves share bits once there are too many.
    uint64_t Reads = 0;
  };

  Slot &slot(Term T);
  // Ranges are computed in their slots, since copying one costs more than most operations do.
  const Range &evaluate(Term T);
  void refresh(Term T, Slot &S);
  void claimBit(Slot &OfLeaf);
  bool isUnaffected(const Slot &S) const;
  const Range &read(Term Operand, Slot &Into);
  void compute(Term T, Slot &S);
  void computeLogic(Term T, Slot &S);
  void fit(Range &R, Term T) const;

  /// Most terms are steps of the host code, and are never evaluated.
  llvm::PagedVector<Slot, 64> Slots;
  /// When the leaves were last freed, any leaf set, and a leaf set that all threads share.
  uint64_t Cleared = 1;
  uint64_t Changed = 1;
  uint64_t UniformChanged = 1;
  /// When all that was computed last became void, and when a leaf with each bit was last set.
  uint64_t Voided = 1;
  std::array<uint64_t, 64> SetAt{};
  unsigned BitsClaimed = 0;
  uint64_t Work = 0;
  uint64_t WorkLimit = UINT64_MAX;
  bool Exact = false;
};

} // namespace dimcheck

#endif
