#ifndef DIMCHECK_EXTRACT_INTERPRETER_BUDGET_H
#define DIMCHECK_EXTRACT_INTERPRETER_BUDGET_H

#include "model/TermPool.h"
#include "llvm/Support/SaveAndRestore.h"

namespace dimcheck {

/// Bounds the time, memory and stack that an evaluation takes.
class Budget {
public:
  explicit Budget(const TermPool &Terms) : Terms(Terms), TermsCounted(Terms.size()) {}

  /// Counts a step. False once the evaluation in progress must end.
  bool step() {
    static constexpr unsigned MaxNesting = 600;
    if (Nesting > MaxNesting)
      Steps = std::max(Steps, Limit);
    // One step can make many terms, and they are what takes memory.
    static constexpr unsigned TermsPerStep = 4;
    Steps += 1 + (Terms.size() - std::exchange(TermsCounted, Terms.size())) / TermsPerStep;
    return !spent();
  }
  bool spent() const { return Steps > Limit; }
  uint64_t used() const { return Steps; }
  /// The terms that were made since the last step belong to another evaluation.
  void disownTerms() { TermsCounted = Terms.size(); }

  /// Allows at most \p More steps for as long as the result lives.
  [[nodiscard]] auto allow(uint64_t More) {
    return llvm::SaveAndRestore(Limit, std::min(Limit, Steps + More));
  }
  [[nodiscard]] auto nest() { return llvm::SaveAndRestore(Nesting, Nesting + 1); }

private:
  const TermPool &Terms;
  unsigned TermsCounted;
  unsigned Nesting = 0;
  uint64_t Steps = 0;
  uint64_t Limit = UINT64_MAX / 2;
};

} // namespace dimcheck

#endif
