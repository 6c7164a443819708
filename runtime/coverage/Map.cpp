#include "coverage/Map.h"

#include <algorithm>

namespace dimcheck::coverage {
namespace {

constexpr U32 kTerminalRows = 16;

/// How much of the box's range on one axis lies before `limit`.
U64 before(const Box &box, int axis, U64 limit) {
  return std::clamp<U64>(limit, box.begin[axis], box.end[axis]) - box.begin[axis];
}

/// How many expected rows there are among the first `rows` of the stacked slices.
U64 expectedRows(const Extent &extent, U64 rows) {
  const Box box = extent.expected();
  const U64 slice = rows / extent.sizes()[1];
  const bool sliceExpected = slice >= box.begin[2] && slice < box.end[2];
  return before(box, 2, slice) * (box.end[1] - box.begin[1]) +
         (sliceExpected ? before(box, 1, rows % extent.sizes()[1]) : 0);
}

Shade shadeOf(const Tile &tile, U64 expected) {
  if (tile.missed != 0)
    return tile.missed == expected ? Shade::Missed : Shade::PartlyMissed;
  if (tile.multiple != 0)
    return Shade::Multiple;
  if (tile.outside != 0)
    return Shade::Outside;
  return expected != 0 ? Shade::Once : Shade::NotExpected;
}

} // namespace

Tiling tilingFor(const Extent &extent) {
  const U64 width = extent.sizes()[0];
  const U64 height = extent.sizes()[1] * extent.sizes()[2];
  const U64 tileWidth = ceilDiv(width, kMapSide);
  const U64 tileHeight = ceilDiv(height, kMapSide);
  return {tileWidth, tileHeight, static_cast<U32>(ceilDiv(width, tileWidth)),
          static_cast<U32>(ceilDiv(height, tileHeight))};
}

const ShadeStyle &styleOf(Shade shade) {
  // Okabe and Ito's colours, which stay distinct for colour-blind readers.
  static constexpr ShadeStyle kStyles[] = {
      {'.', "#d55e00", "missed"},         {':', "#f0e442", "partly missed"},
      {'2', "#cc79a7", "more than once"}, {'o', "#0072b2", "outside"},
      {'#', "#009e73", "once"},           {'-', "#dddddd", "not expected"}};
  return kStyles[static_cast<int>(shade)];
}

Map::Map(const Summary &summary, U32 maxRows) : cellTiling(tilingFor(summary.extent)) {
  const U64 merged = ceilDiv(cellTiling.rows, maxRows);
  const U64 columns = cellTiling.columns;
  cellTiling.rows = static_cast<U32>(ceilDiv(cellTiling.rows, merged));
  cellTiling.tileHeight *= merged;

  std::vector<Tile> sums(cellTiling.rows * columns);
  for (U64 i = 0; i < summary.tiles.size(); ++i) {
    Tile &sum = sums[i / columns / merged * columns + i % columns];
    sum.missed += summary.tiles[i].missed;
    sum.multiple += summary.tiles[i].multiple;
    sum.outside += summary.tiles[i].outside;
  }
  const Box box = summary.extent.expected();
  for (U64 i = 0; i < sums.size(); ++i) {
    const U64 x = i % columns * cellTiling.tileWidth;
    const U64 y = i / columns * cellTiling.tileHeight;
    const U64 width = before(box, 0, x + cellTiling.tileWidth) - before(box, 0, x);
    const U64 height =
        expectedRows(summary.extent, y + cellTiling.tileHeight) - expectedRows(summary.extent, y);
    cells.push_back(shadeOf(sums[i], width * height));
  }
}

std::vector<Shade> Map::shades() const {
  std::vector<Shade> present = cells;
  std::sort(present.begin(), present.end());
  present.erase(std::unique(present.begin(), present.end()), present.end());
  return present;
}

std::string mapText(const Summary &summary) {
  const Map map(summary, kTerminalRows);
  const Tiling &tiling = map.tiling();
  const int rank = summary.extent.rank();
  std::string text = "map, " + std::to_string(tiling.tileWidth);
  text += rank > 1 ? " x " + std::to_string(tiling.tileHeight) : "";
  text += rank > 2 ? " to a character, slice below slice:" : " to a character:";
  for (Shade shade : map.shades())
    text += std::string("  ") + styleOf(shade).symbol + ' ' + styleOf(shade).meaning;
  for (U32 row = 0; row < tiling.rows; ++row) {
    text += "\n  ";
    for (U32 column = 0; column < tiling.columns; ++column)
      text += styleOf(map.at(column, row)).symbol;
  }
  return text + '\n';
}

} // namespace dimcheck::coverage
