#ifndef DIMCHECK_REPORT_LEDGER_H
#define DIMCHECK_REPORT_LEDGER_H

#include "report/Suppressions.h"
#include "report/Text.h"

#include <functional>
#include <map>
#include <optional>

namespace dimcheck::report {

/// The distinct findings of a process. Not thread-safe.
class Ledger {
public:
  explicit Ledger(Suppressions suppressions) : suppressions(std::move(suppressions)) {}

  /// Notes one occurrence of the finding that `key` names. `draft` is costly, and is called only
  /// for the first occurrence since takeRecent() of a finding that is not suppressed.
  void raise(Kind kind, std::string_view signature, std::string key,
             const std::function<Draft()> &draft);

  /// The findings that are new since the previous call.
  std::vector<Finding> takeUnannounced();
  /// The findings that have occurred since the previous call, new or not.
  std::vector<Finding> takeRecent();

  const std::vector<Finding> &findings() const { return reported; }
  std::size_t suppressed() const { return indexByKey.size() - reported.size(); }

private:
  Suppressions suppressions;
  /// Into `reported`; none for a suppressed finding.
  std::map<std::pair<Kind, std::string>, std::optional<std::size_t>> indexByKey;
  std::vector<Finding> reported;
  std::size_t announced = 0;
  std::map<std::size_t, Finding> recent; ///< Each with the stack of its own occurrence.
};

} // namespace dimcheck::report

#endif
