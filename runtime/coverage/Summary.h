// All that a measurement keeps: what Coverage answers from.
#ifndef DIMCHECK_COVERAGE_SUMMARY_H
#define DIMCHECK_COVERAGE_SUMMARY_H

#include "coverage/Regions.h"
#include "coverage/device/Reduce.h"

#include <dimcheck/extent.h>
#include <dimcheck/runtime.h>

#include <vector>

namespace dimcheck::coverage {

enum class Method { Writes, Visits };

struct Launches {
  bool known = false; ///< False if the hook was not live.
  std::vector<LaunchRecord> distinct;
  std::vector<U64> times; ///< For each of `distinct`.
};

struct Summary {
  Summary(Method method, const Extent &extent) : method(method), extent(extent) {}

  Method method;
  Extent extent;
  Tally counts = {};
  U64 visitsBeyondExtent = 0;
  Regions missed;
  std::vector<Tile> tiles; ///< By tilingFor(extent). Empty if every tile is zero.
  Launches launches;
};

} // namespace dimcheck::coverage

#endif
