#ifndef DIMCHECK_TOOL_REPORT_TALLY_H
#define DIMCHECK_TOOL_REPORT_TALLY_H

#include "tool/report/Report.h"
#include <numeric>

namespace dimcheck::tool {

/// How many launches ended in each outcome of one check.
struct CheckTally {
  std::string Check;
  std::array<size_t, static_cast<size_t>(CheckVerdict::Kind::Finding) + 1> Counts{};

  size_t operator[](CheckVerdict::Kind Result) const { return Counts[static_cast<size_t>(Result)]; }
  size_t judged() const {
    return std::accumulate(Counts.begin(), Counts.end(), size_t{0}) -
           (*this)[CheckVerdict::Kind::Undecided];
  }
};

/// In the order in which launches list their checks.
std::vector<CheckTally> tallyChecks(const Report &Results);

/// The reason that leaves the most launches undecided.
Reason commonestDoubt(const Report &Results);

} // namespace dimcheck::tool

#endif
