#ifndef DIMCHECK_TOOL_REPORT_REPORT_H
#define DIMCHECK_TOOL_REPORT_REPORT_H

#include "tool/Results.h"
#include <set>

namespace dimcheck::tool {

/// The results of a whole run, in a stable order. What several units share, such as a header's
/// findings and launches, is here once.
struct Report {
  /// Without their findings and launches.
  std::vector<FileResult> Files;
  std::vector<Finding> Findings;
  std::vector<Launch> Launches;
  /// The findings that a baseline accepts, which are not among the others.
  std::vector<Finding> Baselined;
  /// The files whose failure a baseline accepts.
  std::set<std::string> ExpectedFailures;
  /// A description of each baseline entry that nothing matches any more.
  std::vector<std::string> Stale;

  size_t countFiles(Status State) const;
  size_t countUndecided() const;
  bool hasUnexpectedFailure() const;
};

/// \p Results are sorted by file.
Report mergeResults(std::vector<FileResult> Results);

} // namespace dimcheck::tool

#endif
