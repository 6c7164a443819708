#ifndef DIMCHECK_HOOK_OBSERVERLIST_H
#define DIMCHECK_HOOK_OBSERVERLIST_H

#include "hook/Events.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <shared_mutex>
#include <vector>

namespace dimcheck::hook {

/// Thread-safe, and takes no lock while it is empty.
class ObserverList {
public:
  void add(Observer &observer) {
    const std::unique_lock lock(mutex);
    observers.push_back(&observer);
    empty = false;
  }

  /// Waits for the calls in progress.
  void remove(Observer &observer) {
    const std::unique_lock lock(mutex);
    observers.erase(std::find(observers.begin(), observers.end(), &observer));
    empty = observers.empty();
  }

  bool isEmpty() const { return empty; }

  template <typename Event> void send(void (Observer::*method)(const Event &), const Event &event) {
    if (empty)
      return;
    const std::shared_lock lock(mutex);
    for (Observer *observer : observers)
      (observer->*method)(event);
  }

private:
  std::shared_mutex mutex;
  std::vector<Observer *> observers;
  std::atomic<bool> empty = true;
};

} // namespace dimcheck::hook

#endif
