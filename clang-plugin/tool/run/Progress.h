#ifndef DIMCHECK_TOOL_RUN_PROGRESS_H
#define DIMCHECK_TOOL_RUN_PROGRESS_H

#include "llvm/Support/raw_ostream.h"
#include <chrono>

namespace dimcheck::tool {

/// Shows how many files are done: in place on a terminal, and as a line now and then in a CI log.
class Progress {
public:
  using Clock = std::chrono::steady_clock;
  enum Style { Hidden, InPlace, Lines };

  /// What suits standard error.
  static Style suitableStyle();

  Progress(size_t Total, Style Shown, llvm::raw_ostream &OS);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  void advance(Clock::time_point Now = Clock::now());

private:
  void show(Clock::time_point Now);

  size_t Total;
  Style Shown;
  llvm::raw_ostream &OS;
  size_t Done = 0;
  Clock::time_point Last = Clock::now();
};

} // namespace dimcheck::tool

#endif
