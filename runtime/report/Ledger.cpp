#include "report/Ledger.h"

namespace dimcheck::report {

void Ledger::raise(Kind kind, std::string_view signature, std::string key,
                   const std::function<Draft()> &draft) {
  const auto [entry, isNew] = indexByKey.try_emplace({kind, std::move(key)});
  std::optional<std::size_t> &index = entry->second;
  if (isNew && !suppressions.matches(kind, signature)) {
    reported.push_back(makeFinding(draft()));
    index = reported.size() - 1;
    recent[*index] = reported.back();
  } else if (index && recent.count(*index) == 0) {
    recent[*index] = makeFinding(draft());
  }
}

std::vector<Finding> Ledger::takeUnannounced() {
  std::vector<Finding> fresh;
  for (; announced < reported.size(); ++announced)
    fresh.push_back(reported[announced]);
  return fresh;
}

std::vector<Finding> Ledger::takeRecent() {
  std::vector<Finding> findings;
  findings.reserve(recent.size());
  for (auto &entry : recent)
    findings.push_back(std::move(entry.second));
  recent.clear();
  return findings;
}

} // namespace dimcheck::report
