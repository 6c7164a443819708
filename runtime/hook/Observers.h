// Watching the process's one Sanitizer API subscription for the length of a call.
#ifndef DIMCHECK_HOOK_OBSERVERS_H
#define DIMCHECK_HOOK_OBSERVERS_H

#include "hook/Events.h"

#include <string>

namespace dimcheck::hook {

/// Why no event will arrive ("no CUDA driver was found"), or empty if the hook is live.
std::string whyUnavailable();

/// Sends every thread's events to `observer`. Throws Error if the hook is not live. The destructor
/// waits for calls in progress, so neither end may run inside an observer.
class ScopedObserver {
public:
  explicit ScopedObserver(Observer &observer);
  ~ScopedObserver();
  ScopedObserver(const ScopedObserver &) = delete;
  ScopedObserver &operator=(const ScopedObserver &) = delete;

private:
  Observer &observer;
};

/// Hides this thread's launches from the checker and from all observers: for dimcheck's own
/// kernels.
class ScopedInternal {
public:
  ScopedInternal();
  ~ScopedInternal();
  ScopedInternal(const ScopedInternal &) = delete;
  ScopedInternal &operator=(const ScopedInternal &) = delete;
};

} // namespace dimcheck::hook

#endif
