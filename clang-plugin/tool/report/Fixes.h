#ifndef DIMCHECK_TOOL_REPORT_FIXES_H
#define DIMCHECK_TOOL_REPORT_FIXES_H

#include "tool/Results.h"
#include "llvm/ADT/ArrayRef.h"

namespace dimcheck::tool {

struct FixOutcome {
  size_t Applied = 0;     ///< Findings whose fix was written.
  size_t Overlapping = 0; ///< Findings whose fix collides with an earlier one, and was left out.
  size_t FilesChanged = 0;
  std::vector<std::string> HardLinked; ///< The changed files that have other names.
  std::vector<std::pair<std::string, std::string>> Failures; ///< Files, each with the reason.
};

/// Writes each finding's fix, whole or not at all. Every byte outside the fixes is kept, and a
/// file that has changed since its analysis is left alone.
FixOutcome applyFixes(llvm::ArrayRef<Finding> Findings);

} // namespace dimcheck::tool

#endif
