// The functions of <dimcheck/runtime.h>.
#include "hook/Observers.h"
#include "report/Demangle.h"
#include "report/Json.h"
#include "session/Session.h"

namespace dimcheck {
namespace {

class Recorder : public hook::Observer {
public:
  std::vector<LaunchRecord> launches;

private:
  void onLaunchBegin(const hook::LaunchEvent &event) override {
    LaunchRecord record{report::demangle(event.mangledName), event.shape.grid, event.shape.block,
                        event.shape.sharedBytes, event.graphExec != nullptr};
    const std::lock_guard lock(mutex);
    launches.push_back(std::move(record));
  }

  std::mutex mutex;
};

} // namespace

std::vector<LaunchRecord> recordLaunches(const std::function<void()> &body) {
  Recorder recorder;
  {
    const hook::ScopedObserver watching(recorder);
    body();
  }
  return std::move(recorder.launches);
}

std::vector<Finding> checkNow() { return session::current().checkNow(); }

ScopedDisable::ScopedDisable() {
  ++session::disableDepth();
  hook::RepeatCache::forgetAll();
}

ScopedDisable::~ScopedDisable() { --session::disableDepth(); }

FindingCallback setFindingCallback(FindingCallback callback) {
  return session::current().exchangeCallback(std::move(callback));
}

} // namespace dimcheck

// For the pytest plugin. Each text lasts until the thread calls the same function again.

/// checkNow(), as a JSON array.
extern "C" DIMCHECK_API const char *dimcheck_check_now() {
  thread_local std::string text;
  return (text = dimcheck::report::jsonFindings(dimcheck::checkNow())).c_str();
}

/// Why launches cannot be seen; empty if they can.
extern "C" DIMCHECK_API const char *dimcheck_why_unchecked() {
  thread_local std::string text;
  return (text = dimcheck::hook::whyUnavailable()).c_str();
}
