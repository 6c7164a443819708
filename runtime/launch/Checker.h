// Applies the rules to a process's launches, and remembers what they found.
#ifndef DIMCHECK_LAUNCH_CHECKER_H
#define DIMCHECK_LAUNCH_CHECKER_H

#include "hook/Refusal.h"
#include "launch/Kernels.h"
#include "launch/ShortAxis.h"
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
  /// Returns the launch's counter if a repeat of it could change nothing but that count.
  hook::LaunchCounter *onLaunch(const hook::LaunchEvent &event);
  void onRefusal(const hook::RefusalEvent &event);

  /// The probe found no work left beyond a launch on this axis.
  void onCoveredAxis(const std::string &signature, const Dim3 &block, unsigned axis);
  /// It found some on these. An axis that is missing altogether is left to that finding.
  void onShortGrid(const LaunchRecord &launch, std::vector<ShortAxis> axes,
                   const report::Stack &stack);

  /// What the launch's kernel certainly does, whether it is judged or not; 0 if that is unknown.
  Features featuresOf(const hook::LaunchEvent &event) const;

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

  /// What the probe has found of such a series.
  struct Probed {
    Features covered = 0;
    std::vector<ShortAxis> shortAxes; ///< Since the last check.
  };
  using ProbedKey = std::tuple<std::string, std::uint32_t, std::uint32_t, std::uint32_t>;

  Probed &probedOf(const std::string &signature, const Dim3 &block);
  void judgeMissingAxes(const Kernel &kernel, const Series &launches);

  // Each returns whether the launch is under suspicion.
  bool trackMissingAxes(const Kernel &kernel, const hook::LaunchEvent &event);
  bool checkUnusedAxes(const Kernel &kernel, const hook::LaunchEvent &event);

  /// Releases the lock first.
  void announce(std::unique_lock<std::mutex> &lock);

  FindingCallback onFinding;
  mutable std::mutex mutex;
  Kernels kernels;
  std::map<SeriesKey, Series> series;
  std::map<ProbedKey, Probed> probed;
  report::Ledger ledger;
  std::uint64_t refused = 0;
};

} // namespace dimcheck::launch

#endif
