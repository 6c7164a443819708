#include "coverage/Causes.h"

#include <algorithm>
#include <optional>

namespace dimcheck::coverage {
namespace {

using Cause = std::optional<std::string>;
using std::to_string;

constexpr const char *kAxisNames[] = {"x", "y", "z"};

Index toIndex(const Dim3 &dims) { return {dims.x, dims.y, dims.z}; }

Index threadsOf(const LaunchRecord &launch) {
  return {U64{launch.grid.x} * launch.block.x, U64{launch.grid.y} * launch.block.y,
          U64{launch.grid.z} * launch.block.z};
}

template <class Predicate> const LaunchRecord *findLaunch(const Summary &summary, Predicate holds) {
  const std::vector<LaunchRecord> &launches = summary.launches.distinct;
  const auto found = std::find_if(launches.begin(), launches.end(), holds);
  return found == launches.end() ? nullptr : &*found;
}

/// Where the covered elements end on each axis, if they fill a box from the first expected one.
std::optional<Index> coveredCorner(const Summary &summary) {
  Box covered = summary.extent.expected();
  for (const Box &region : summary.missed.boxes) {
    for (int axis = 0; axis < 3; ++axis) {
      Index onEdge = covered.begin;
      onEdge[axis] = region.begin[axis];
      if (onEdge == region.begin)
        covered.end[axis] = std::min(covered.end[axis], region.begin[axis]);
    }
  }
  const auto overlaps = [&](const Box &region) {
    return region.begin[0] < covered.end[0] && region.begin[1] < covered.end[1] &&
           region.begin[2] < covered.end[2];
  };
  if (covered.size() + summary.counts.missed != summary.extent.expected().size() ||
      std::any_of(summary.missed.boxes.begin(), summary.missed.boxes.end(), overlaps))
    return std::nullopt;
  return covered.end;
}

/// `reach` is where coverage ends. For an interior it may end before it begins.
Cause missingAxis(const Summary &summary, const Index &reach) {
  const Box expected = summary.extent.expected();
  for (int axis = 1; axis < summary.extent.rank(); ++axis) {
    if (reach[axis] > expected.begin[axis] + 1 || reach[axis] == expected.end[axis])
      continue;
    const auto isFlat = [&](const LaunchRecord &launch) { return threadsOf(launch)[axis] == 1; };
    const std::string outcome =
        std::string(", so the kernel never gets past its first ") + (axis == 1 ? "row" : "slice");
    if (findLaunch(summary, isFlat) != nullptr) {
      return std::string("missing axis: the launch has one thread in ") + kAxisNames[axis] +
             outcome + "; look for (a, b) where dim3(a, b) was meant";
    }
    if (!summary.launches.known && reach[axis] == expected.begin[axis] + 1)
      return std::string("missing axis: the launch seems to have no ") + kAxisNames[axis] + outcome;
  }
  return std::nullopt;
}

Cause exchangedAxes(const Summary &summary, const Index &reach) {
  const Index size = summary.extent.expected().end;
  for (const auto &axes : {std::pair(0, 1), std::pair(0, 2), std::pair(1, 2)}) {
    const int a = axes.first, b = axes.second;
    // Exchanging leaves one axis short, and only if the sizes differ.
    const int longer = size[a] > size[b] ? a : b;
    const int shorter = a + b - longer;
    if (b >= summary.extent.rank() || reach[longer] == size[longer] ||
        reach[shorter] != size[shorter] || size[a] == size[b])
      continue;
    const auto explains = [&](const LaunchRecord &launch) {
      const Index grid = toIndex(launch.grid), block = toIndex(launch.block);
      const Index threads = threadsOf(launch);
      const bool roundedDown =
          grid[longer] == size[longer] / block[longer] && reach[longer] == threads[longer];
      const bool gridExchanged =
          (threads[shorter] >= size[longer] || grid[shorter] * block[longer] >= size[longer]) &&
          reach[longer] == threads[longer];
      const bool indicesExchanged =
          threads[longer] >= size[longer] && reach[longer] == threads[shorter];
      return !roundedDown && (gridExchanged || indicesExchanged);
    };
    if (summary.launches.known ? findLaunch(summary, explains) != nullptr
                               : reach[longer] == size[shorter]) {
      return std::string("exchanged axes: coverage in ") + kAxisNames[longer] + " stops at " +
             to_string(reach[longer]) + " of " + to_string(size[longer]) +
             ", which fits the size of " + kAxisNames[shorter] + "; " + kAxisNames[a] + " and " +
             kAxisNames[b] + " are swapped in the grid or in the kernel";
    }
  }
  return std::nullopt;
}

Cause truncatedGrid(const Summary &summary, const Index &reach) {
  const Index size = summary.extent.expected().end;
  for (int axis = 0; axis < summary.extent.rank(); ++axis) {
    if (reach[axis] == size[axis])
      continue;
    std::string fact = std::string("truncated grid: coverage in ") + kAxisNames[axis] +
                       " stops at " + to_string(reach[axis]) + " of " + to_string(size[axis]);
    const U64 begin = summary.extent.expected().begin[axis];
    const LaunchRecord *launch = findLaunch(summary, [&](const LaunchRecord &candidate) {
      const U64 threads = threadsOf(candidate)[axis];
      return reach[axis] % threads == 0 || (reach[axis] - begin) % threads == 0;
    });
    if (launch != nullptr) {
      const U64 blocks = toIndex(launch->grid)[axis];
      const U64 perBlock = reach[axis] / blocks;
      return fact + ", where the launch's " + to_string(blocks) +
             (blocks == 1 ? " block ends" : " blocks end") +
             (size[axis] - reach[axis] < perBlock ? "; round the division up" : "");
    }
    if (!summary.launches.known)
      return fact;
  }
  return std::nullopt;
}

/// A 1D launch over a 2D or 3D buffer, with too few threads.
Cause truncatedLinearGrid(const Summary &summary) {
  const Index &size = summary.extent.sizes();
  const Index &first = summary.missed.boxes.front().begin;
  const U64 reached = (first[2] * size[1] + first[1]) * size[0] + first[0];
  const U64 total = size[0] * size[1] * size[2];
  const auto endsThere = [&](const LaunchRecord &launch) {
    const Index threads = threadsOf(launch);
    return threads[0] == reached && threads[1] == 1 && threads[2] == 1 && reached > size[0];
  };
  if (summary.extent.rank() == 1 || reached + summary.counts.missed != total ||
      findLaunch(summary, endsThere) == nullptr)
    return std::nullopt;
  return "truncated grid: the launch has " + to_string(reached) + " threads for " +
         to_string(total) + " elements";
}

Cause nothingCovered(const Summary &summary) {
  if (summary.launches.known && summary.launches.distinct.empty())
    return "no kernel ran: none was launched, or CUDA refused the launch (see cudaGetLastError)";
  // An interior leaves out the first row, which is all that a flat launch reaches.
  const Box expected = summary.extent.expected();
  Index reach = expected.end;
  for (int axis = 1; axis < 3; ++axis)
    reach[axis] = expected.begin[axis] > 0 ? expected.begin[axis] : reach[axis];
  if (Cause cause = missingAxis(summary, reach))
    return cause;
  if (summary.counts.outside + summary.visitsBeyondExtent != 0)
    return std::nullopt;
  if (summary.method == Method::Writes)
    return "no kernel stored to this buffer; memset and memcpy do not count";
  return std::string("no probe was reached: ") +
         (summary.launches.known ? "" : "no kernel ran, or ") +
         "the kernel has no DIMCHECK_VISIT, or its file was compiled without DIMCHECK_ENABLED";
}

Cause whyMissed(const Summary &summary) {
  if (summary.counts.missed == summary.extent.expected().size())
    return nothingCovered(summary);
  if (summary.missed.boxes.empty() || !summary.missed.complete)
    return std::nullopt;
  if (Cause cause = truncatedLinearGrid(summary))
    return cause;
  const std::optional<Index> reach = coveredCorner(summary);
  if (!reach)
    return std::nullopt;
  for (const auto explain : {missingAxis, exchangedAxes, truncatedGrid}) {
    if (Cause cause = explain(summary, *reach))
      return cause;
  }
  return std::nullopt;
}

Cause whyRepeated(const Summary &summary) {
  const U64 covered = summary.extent.expected().size() - summary.counts.missed;
  if (summary.counts.repeated == 0)
    return std::nullopt;
  if (summary.counts.repeated < covered)
    return "repeated work: the indices of some threads overlap";
  for (int axis = 1; axis < 3; ++axis) {
    const LaunchRecord *launch = findLaunch(
        summary, [&](const LaunchRecord &candidate) { return threadsOf(candidate)[axis] > 1; });
    if (launch != nullptr && summary.extent.sizes()[axis] == 1) {
      return "repeated work: the launch has " + to_string(threadsOf(*launch)[axis]) +
             " threads in " + kAxisNames[axis] + ", an axis that the kernel seems not to use";
    }
  }
  return "repeated work: several threads compute each index; does the kernel use every axis of its "
         "grid and block?";
}

Cause whyOutside(const Summary &summary) {
  if (summary.visitsBeyondExtent != 0)
    return "missing guard: threads visit points beyond the extent";
  if (summary.counts.padding != 0)
    return "stores into padding: a guard is missing, or the kernel does not use this pitch";
  return std::nullopt;
}

} // namespace

std::vector<std::string> likelyCauses(const Summary &summary) {
  std::vector<std::string> causes;
  for (const auto explain : {whyMissed, whyRepeated, whyOutside}) {
    if (Cause cause = explain(summary))
      causes.push_back(std::move(*cause));
  }
  return causes;
}

} // namespace dimcheck::coverage
