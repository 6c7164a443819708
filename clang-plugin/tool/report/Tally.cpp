#include "tool/report/Tally.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

namespace dimcheck::tool {

std::vector<CheckTally> tallyChecks(const Report &Results) {
  std::vector<CheckTally> Tallies;
  for (const Launch &Site : Results.Launches) {
    for (const CheckVerdict &Verdict : Site.Report.Verdicts) {
      auto Own =
          llvm::find_if(Tallies, [&](const CheckTally &T) { return T.Check == Verdict.Check; });
      if (Own == Tallies.end())
        Own = Tallies.insert(Own, {Verdict.Check, {}});
      ++Own->Counts[static_cast<size_t>(Verdict.Result)];
    }
  }
  return Tallies;
}

Reason commonestDoubt(const Report &Results) {
  std::map<Reason, size_t> Counts{{Reason::None, 0}};
  for (const Launch &Site : Results.Launches)
    Counts[Site.Report.Doubt.Why] += !Site.Report.Decided;
  return llvm::max_element(Counts, llvm::less_second())->first;
}

} // namespace dimcheck::tool
