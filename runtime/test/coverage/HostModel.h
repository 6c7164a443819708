// Marks elements as kernels would, and reduces them with the GPU's own code, on the host.
#ifndef DIMCHECK_TEST_COVERAGE_HOSTMODEL_H
#define DIMCHECK_TEST_COVERAGE_HOSTMODEL_H

#include "coverage/Layout.h"
#include "coverage/Map.h"
#include "coverage/Summary.h"

#include <dimcheck/coverage.h>

#include <functional>

namespace dimcheck::coverage {

class HostModel {
public:
  using Where = std::function<bool(U64 x, U64 y, U64 z)>;

  /// Elements are 4 bytes.
  explicit HostModel(const Extent &extent, Method method = Method::Writes)
      : summary(method, extent), layout(bufferLayout(extent, 4)), marks(marksFor(extent, layout)),
        planes(marks.planeWords * detail::kPlanes) {
    summary.launches.known = true;
    ledger.irregular = 1;
    marks.slots = detail::kSlots;
  }

  HostModel &mark(U32 plane, const Where &where) {
    const Point &size = layout.stored;
    for (U64 i = 0; i < layout.elements(); ++i) {
      if (where(i % size.x, i / size.x % size.y, i / size.x / size.y))
        planes[plane * marks.planeWords + scatterWord(i / 64)] |= 1ULL << i % 64;
    }
    return *this;
  }
  HostModel &cover(const Where &where) { return mark(detail::kCovered, where); }
  HostModel &coverUpTo(U64 width, U64 height = 1, U64 depth = 1) {
    return cover([=](U64 x, U64 y, U64 z) { return x < width && y < height && z < depth; });
  }

  HostModel &launch(Dim3 grid, Dim3 block, const std::string &kernel = "kernel(float*)") {
    summary.launches.distinct.push_back({kernel, grid, block});
    summary.launches.times.push_back(1);
    return *this;
  }
  HostModel &withoutHook() {
    summary.launches = {};
    return *this;
  }
  HostModel &visitBeyond(U64 visits) {
    summary.visitsBeyondExtent = visits;
    return *this;
  }

  Coverage reduce(std::size_t maxCorners = kMaxCorners) {
    marks.ledger = &ledger;
    marks.planes = planes.data();
    const MarkReader reader(marks);
    const Tiling tiling = tilingFor(summary.extent);
    Summary result = summary;
    result.counts = reader.count(0, 1);
    std::vector<Point> corners;
    for (U64 strip = 0; strip < reader.strips(); ++strip) {
      const Point at = reader.start(strip);
      for (U64 bits = reader.corners(at); bits != 0; bits &= bits - 1)
        corners.push_back({at.x + __builtin_ctzll(bits), at.y, at.z});
      reader.addToTiles(at, tiling, [&](U64 number, const Tile &part) {
        result.tiles.resize(U64{tiling.columns} * tiling.rows);
        result.tiles.at(number).missed += part.missed;
        result.tiles[number].multiple += part.multiple;
        result.tiles[number].outside += part.outside;
      });
    }
    const bool allCorners = corners.size() <= maxCorners;
    corners.resize(std::min(corners.size(), maxCorners));
    result.missed = findRegions(corners, allCorners, summary.extent.expected());
    return Coverage(result);
  }

private:
  Summary summary;
  Layout layout;
  Marks marks;
  Ledger ledger = {};
  std::vector<U64> planes;
};

} // namespace dimcheck::coverage

#endif
