// Rebuilds the missed set from its corners (see MarkReader::corners), and words it as ranges.
#ifndef DIMCHECK_COVERAGE_REGIONS_H
#define DIMCHECK_COVERAGE_REGIONS_H

#include "coverage/device/Reduce.h"

#include <dimcheck/extent.h>

#include <string>
#include <vector>

namespace dimcheck::coverage {

constexpr std::size_t kMaxRegions = 1U << 16;
constexpr std::size_t kMaxCorners = 1U << 18;

struct Regions {
  std::vector<Box> boxes; ///< Disjoint and in memory order. At most kMaxRegions.
  bool complete = true;
};

/// `corners` are in memory order: all of them, or else only the first ones.
Regions findRegions(const std::vector<Point> &corners, bool allCorners, const Box &expected);

/// As in "rows 1-255" or "columns 992-999 of rows 0-991". An axis that is spanned is left out.
std::string describeRegion(const Box &region, const Extent &extent);

/// The first `limit` regions, and how many more there are.
std::string describeRegions(const Regions &regions, const Extent &extent, std::size_t limit);

} // namespace dimcheck::coverage

#endif
