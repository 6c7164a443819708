#include "coverage/Regions.h"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace dimcheck::coverage {
namespace {

U64 coordinate(const Point &point, int axis) {
  return axis == 0 ? point.x : axis == 1 ? point.y : point.z;
}

/// Along one axis the missed set changes only where there are corners. Between two such places it
/// is a prism, whose cross-section has the corners met so far, with pairs cancelled.
class Sweep {
public:
  explicit Sweep(const Box &expected) : expected(expected) {}

  void along(int axis, const std::vector<Point> &corners, Box box) {
    const auto inSection = [axis](const Point &a, const Point &b) {
      return axis == 2 ? std::tie(a.y, a.x) < std::tie(b.y, b.x) : axis == 1 && a.x < b.x;
    };
    std::vector<Point> section;
    for (auto first = corners.begin(); first != corners.end() && regions.complete;) {
      const U64 here = coordinate(*first, axis);
      const auto next = std::find_if(first, corners.end(), [&](const Point &point) {
        return coordinate(point, axis) != here;
      });
      std::vector<Point> toggled;
      std::set_symmetric_difference(section.begin(), section.end(), first, next,
                                    std::back_inserter(toggled), inSection);
      section = std::move(toggled);
      box.begin[axis] = here;
      box.end[axis] = next == corners.end() ? expected.end[axis] : coordinate(*next, axis);
      if (axis > 0)
        along(axis - 1, section, box);
      else if (!section.empty())
        add(box);
      first = next;
    }
  }

  Regions regions;

private:
  void add(const Box &box) {
    if (regions.boxes.size() < kMaxRegions)
      regions.boxes.push_back(box);
    else
      regions.complete = false;
  }

  const Box &expected;
};

/// The parts of `boxes` that come before `limit` in memory. None starts in a later slice.
std::vector<Box> clipBefore(const std::vector<Box> &boxes, const Point &limit) {
  std::vector<Box> clipped;
  for (const Box &box : boxes) {
    if (box.end[2] <= limit.z) {
      clipped.push_back(box);
      continue;
    }
    Box rows = box;
    rows.end = {box.end[0], std::min<U64>(box.end[1], limit.y), limit.z + 1};
    Box lastRow = rows;
    lastRow.begin[1] = std::max<U64>(box.begin[1], limit.y);
    lastRow.end[0] = std::min<U64>(box.end[0], limit.x);
    lastRow.end[1] = std::min<U64>(box.end[1], limit.y + 1);
    for (const Box &part : {rows, lastRow}) {
      if (part.size() != 0)
        clipped.push_back(part);
    }
  }
  std::sort(clipped.begin(), clipped.end(), [](const Box &a, const Box &b) {
    return std::lexicographical_compare(a.begin.rbegin(), a.begin.rend(), b.begin.rbegin(),
                                        b.begin.rend());
  });
  clipped.resize(std::min(clipped.size(), kMaxRegions));
  return clipped;
}

} // namespace

Regions findRegions(const std::vector<Point> &corners, bool allCorners, const Box &expected) {
  Sweep sweep(expected);
  sweep.along(2, corners, expected);
  if (allCorners)
    return std::move(sweep.regions);
  return {clipBefore(sweep.regions.boxes, corners.back()), false};
}

std::string describeRegion(const Box &region, const Extent &extent) {
  const char *const nouns[] = {extent.rank() == 1 ? "element" : "column", "row", "slice"};
  const Box expected = extent.expected();
  std::string text;
  for (int axis = 0; axis < extent.rank(); ++axis) {
    const U64 first = region.begin[axis];
    const U64 last = region.end[axis] - 1;
    if (first == expected.begin[axis] && last + 1 == expected.end[axis])
      continue;
    text += text.empty() ? "" : " of ";
    text += nouns[axis];
    text += first == last ? ' ' + std::to_string(first)
                          : "s " + std::to_string(first) + '-' + std::to_string(last);
  }
  return text.empty() ? "everything" : text;
}

std::string describeRegions(const Regions &regions, const Extent &extent, std::size_t limit) {
  const std::size_t shown = std::min(limit, regions.boxes.size());
  std::string text;
  for (std::size_t i = 0; i < shown; ++i)
    text += (i == 0 ? "" : "; ") + describeRegion(regions.boxes[i], extent);
  if (!regions.complete)
    return text + "; and many more";
  if (shown < regions.boxes.size())
    return text + "; and " + std::to_string(regions.boxes.size() - shown) + " more";
  return text;
}

} // namespace dimcheck::coverage
