#ifndef DIMCHECK_PROBE_BUDGET_H
#define DIMCHECK_PROBE_BUDGET_H

#include <algorithm>
#include <cstdint>
#include <vector>

namespace dimcheck::probe {

/// Which launches of one kernel to probe: at first each new one, and then ever fewer.
class Budget {
public:
  static constexpr unsigned freeProbes = 16;
  static constexpr unsigned maxProbes = 64;

  /// Counts a launch. `key` gives a hash of its shape and scalar arguments.
  template <typename Key> bool admits(Key key) {
    if (++launches < notBefore || probes == maxProbes)
      return false;
    // A bound in device memory can change though the launch does not.
    constexpr unsigned repeatFactor = 8;
    return launches >= repeatFactor * lastProbed ||
           std::find(keys.begin(), keys.end(), key()) == keys.end();
  }

  /// Pays for an attempt at the last launch.
  void spend() {
    lastProbed = launches;
    if (++probes >= freeProbes)
      notBefore = launches + launches / 3;
  }
  /// The attempt succeeded, so launches with this key are known.
  void remember(std::uint64_t key) { keys.push_back(key); }

  unsigned attempts() const { return probes; }

private:
  std::uint64_t launches = 0;
  std::uint64_t notBefore = 0;
  std::uint64_t lastProbed = 0;
  unsigned probes = 0;
  std::vector<std::uint64_t> keys;
};

} // namespace dimcheck::probe

#endif
