#ifndef DIMCHECK_PROBE_MANNER_H
#define DIMCHECK_PROBE_MANNER_H

#include <cstdint>

namespace dimcheck::probe {

/// How closely a replica follows its kernel. The others are for where the exact one cannot tell.
enum class Manner : std::uint8_t {
  Exact,
  /// Each loop ends after a few rounds. A loop that strides reaches the next block's work in its
  /// second, so this still shows whether a thread that runs for long would get there.
  Hurried,
  /// Each global load gives zero and touches nothing, so blocks differ by their index alone. This
  /// shows a guard that comes after a load.
  Blind,
};

/// Enough for a loop over the dimensions of an array to run in full.
constexpr std::uint32_t hurriedRounds = 8;

} // namespace dimcheck::probe

#endif
