// The launches that a report lists.
#ifndef DIMCHECK_COVERAGE_LAUNCHLOG_H
#define DIMCHECK_COVERAGE_LAUNCHLOG_H

#include "coverage/Summary.h"
#include "hook/Observers.h"

#include <array>
#include <map>
#include <mutex>
#include <optional>

namespace dimcheck::coverage {

/// Counts launches by kernel and shape for as long as it lives, if the hook is live.
class LaunchLog : hook::Observer {
public:
  LaunchLog();

  /// Stops counting.
  Launches finish();

private:
  void onLaunchBegin(const hook::LaunchEvent &event) override;

  std::mutex mutex;
  std::map<std::pair<std::array<U32, 8>, std::string>, std::size_t> positions;
  Launches launches;
  std::optional<hook::ScopedObserver> observing;
};

} // namespace dimcheck::coverage

#endif
