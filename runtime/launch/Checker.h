// Applies the rules to a process's launches, and remembers what they found.
#ifndef DIMCHECK_LAUNCH_CHECKER_H
#define DIMCHECK_LAUNCH_CHECKER_H

#include "hook/Refusal.h"
#include "launch/Kernels.h"
#include "report/Ledger.h"

#include <mutex>

namespace dimcheck::launch {

/// Thread-safe. Events must come on the thread that caused them, whose stack goes into the report.
class Checker {
public:
  /// `onFinding` gets each distinct finding once, with no lock held.
  Checker(bool exemptVendors, report::Suppressions suppressions, FindingCallback onFinding);

  void onModuleLoad(const hook::ModuleEvent &event);
  void onModuleUnload(const hook::ModuleEvent &event);
  void onLaunch(const hook::LaunchEvent &event);
  void onRefusal(const hook::RefusalEvent &event);

  /// Judges missing axes, and returns the findings about the launches since the previous call.
  std::vector<Finding> checkNow();

  report::Summary summary() const;

private:
  /// The launches of one kernel with one block shape.
  struct Series {
    Features missing = 0; ///< What every one of them has lacked.
    bool launchedSinceCheck = false;
    LaunchRecord first;
    report::Stack firstStack;
  };
  using SeriesKey = std::tuple<const Kernel *, std::uint32_t, std::uint32_t, std::uint32_t>;

  void trackMissingAxes(const Kernel &kernel, const hook::LaunchEvent &event);
  void checkUnusedAxes(const Kernel &kernel, const hook::LaunchEvent &event);
  void announce(std::unique_lock<std::mutex> &lock);

  FindingCallback onFinding;
  mutable std::mutex mutex;
  Kernels kernels;
  std::map<SeriesKey, Series> series;
  report::Ledger ledger;
  std::uint64_t refused = 0;
};

} // namespace dimcheck::launch

#endif
