// The picture of an extent: a small grid of tiles, drawn as text or as SVG.
#ifndef DIMCHECK_COVERAGE_MAP_H
#define DIMCHECK_COVERAGE_MAP_H

#include "coverage/Summary.h"

#include <string>
#include <vector>

namespace dimcheck::coverage {

/// Tiles on each side of a map, at most.
constexpr U32 kMapSide = 64;

Tiling tilingFor(const Extent &extent);

/// What a cell shows: the first of these that is true of it.
enum class Shade { Missed, PartlyMissed, Multiple, Outside, Once, NotExpected };

struct ShadeStyle {
  char symbol;
  const char *colour;
  const char *meaning;
};

const ShadeStyle &styleOf(Shade shade);

class Map {
public:
  /// Merges rows of tiles until there are at most `maxRows`.
  Map(const Summary &summary, U32 maxRows);

  const Tiling &tiling() const { return cellTiling; }
  Shade at(U32 column, U32 row) const { return cells[row * cellTiling.columns + column]; }
  /// The shades that occur, for a legend.
  std::vector<Shade> shades() const;

private:
  Tiling cellTiling;
  std::vector<Shade> cells;
};

/// Lines for a terminal, each ending in a newline.
std::string mapText(const Summary &summary);

std::string mapSvg(const Summary &summary);

} // namespace dimcheck::coverage

#endif
