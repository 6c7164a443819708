#ifndef DIMCHECK_HOOK_REPEATCACHE_H
#define DIMCHECK_HOOK_REPEATCACHE_H

#include "hook/Events.h"

#include <array>
#include <atomic>

namespace dimcheck::hook {

using LaunchCounter = std::atomic<std::uint64_t>;

/// One thread's recent launches that need only be counted if they come again, as nearly all do.
/// The driver leaves the CPU's caches cold, so the checker's lock and maps cost 5% of a launch.
class RepeatCache {
public:
  /// Empties every thread's cache.
  static void forgetAll() { ++currentEpoch; }

  /// Counts the launch if it is a repeat. Otherwise calls `judge`, which returns the counter for
  /// repeats of this launch, or null if they must be judged too.
  template <typename Judge> void count(const CUfunc_st *function, const Shape &shape, Judge judge) {
    Entry &entry = entries[slotOf(function, shape)];
    const std::uint64_t epoch = currentEpoch;
    if (entry.epoch == epoch && entry.function == function && entry.shape == shape)
      entry.counter->fetch_add(1, std::memory_order_relaxed);
    else if (LaunchCounter *counter = judge())
      entry = {epoch, function, counter, shape};
  }

private:
  struct Entry {
    std::uint64_t epoch = 0;
    const CUfunc_st *function = nullptr;
    LaunchCounter *counter = nullptr;
    Shape shape;
  };

  static constexpr unsigned slotBits = 6;

  static std::size_t slotOf(const CUfunc_st *function, const Shape &shape) {
    constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;
    const std::uint64_t key = reinterpret_cast<std::uintptr_t>(function) + shape.grid.x +
                              (std::uint64_t{shape.grid.y} << 32);
    return (key * goldenRatio) >> (64 - slotBits);
  }

  static inline std::atomic<std::uint64_t> currentEpoch = 1;
  std::array<Entry, 1U << slotBits> entries;
};

} // namespace dimcheck::hook

#endif
