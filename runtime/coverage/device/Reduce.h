// Turns the bit planes that kernels marked into counts, corners and map tiles. Reduce.cu spreads
// these functions over the GPU; they also compile for the host, where they are tested.
#ifndef DIMCHECK_COVERAGE_DEVICE_REDUCE_H
#define DIMCHECK_COVERAGE_DEVICE_REDUCE_H

#include <dimcheck/detail/marks.h>

namespace dimcheck::coverage {

using detail::Ledger;
using detail::U32;
using detail::U64;

constexpr U32 kReduceBlock = 256;
/// Corners are counted in this many consecutive chunks, so that they can be listed in order.
constexpr U32 kCornerChunks = 4096;

using Point = detail::Triple<U64>;

/// The planes of one call. Bits are in row-major order over `stored`, with no gaps.
struct Marks {
  const Ledger *ledger;
  const U64 *planes;
  U64 planeWords; ///< With a spare word at the end.
  Point stored;   ///< The extent and its padding.
  Point extent;
  Point begin, end; ///< The expected box.
  U32 slots;        ///< How many may have been used.
};

/// A number for each thing that can be true of an element: a count, or a mask of 64 elements.
struct Tally {
  U64 missed, repeated, across, atomic, outside;
  U64 padding; ///< The part of `outside` that is not in the extent.
};

/// The start of a workspace, which one small copy brings back.
struct Header {
  Ledger ledger;
  Tally counts;
  U32 slots;
};

/// Elements of one map tile in each state that the map shows.
struct Tile {
  U64 missed, multiple, outside;
};

/// The map shows the extent with its slices one below the other.
struct Tiling {
  U64 tileWidth, tileHeight;
  U32 columns, rows;
};

DIMCHECK_HOST_DEVICE U64 ceilDiv(U64 a, U64 b) { return (a + b - 1) / b; }

DIMCHECK_HOST_DEVICE U32 popCount(U64 bits) {
#ifdef __CUDA_ARCH__
  return __popcll(bits);
#else
  return __builtin_popcountll(bits);
#endif
}

DIMCHECK_HOST_DEVICE bool hasShift(const Marks &marks) {
  return (marks.begin.x | marks.begin.y | marks.begin.z) != 0;
}

DIMCHECK_HOST_DEVICE U64 volume(const Point &size) { return size.x * size.y * size.z; }

/// Of the 64 columns from `x`, those before `limit`.
DIMCHECK_HOST_DEVICE U64 columnsBefore(U64 limit, U64 x) {
  if (limit <= x)
    return 0;
  return limit - x >= 64 ? ~0ULL : (1ULL << (limit - x)) - 1;
}

/// Where a plane keeps its n-th 64 bits. Applied twice, it gives n again.
DIMCHECK_HOST_DEVICE U64 scatterWord(U64 word) { return detail::scatter(2 * word) / 2; }

/// Reads Marks in *strips*: up to 64 elements of one row, numbered in memory order.
class MarkReader {
public:
  DIMCHECK_HOST_DEVICE explicit MarkReader(const Marks &marks)
      : marks(marks), stripsInRow(ceilDiv(marks.stored.x, 64)),
        irregular(marks.ledger->irregular != 0) {}

  DIMCHECK_HOST_DEVICE U64 strips() const { return stripsInRow * marks.stored.y * marks.stored.z; }

  DIMCHECK_HOST_DEVICE Point start(U64 strip) const {
    const U64 row = strip / stripsInRow;
    return pointAt((strip - row * stripsInRow) * 64, row);
  }

  /// Masks of the 64 elements from `at`.
  DIMCHECK_HOST_DEVICE Tally classify(Point at) const {
    const U64 index = (at.z * marks.stored.y + at.y) * marks.stored.x + at.x;
    Bits bits = combine([&](U32 plane) { return read(plane, index); });
    bits.covered &= columnsBefore(marks.stored.x, at.x);
    const U64 wanted = expected(at);
    return {wanted & ~bits.covered, wanted & bits.repeated, wanted & bits.across,
            wanted & bits.atomic,   bits.covered & ~wanted, bits.covered & ~inExtent(at)};
  }

  /// Counts one of `parts` equal parts of the elements; only the sum of all parts has a meaning.
  /// Every call pays for this, so it skips words that are covered just once without working out
  /// where they lie. For that, whatever is not expected counts as outside until found uncovered.
  DIMCHECK_HOST_DEVICE Tally count(U64 part, U64 parts) const {
    Tally counts = {};
    for (U64 word = part; word < marks.planeWords; word += parts) {
      const Bits bits =
          combine([&](U32 plane) { return marks.planes[plane * marks.planeWords + word]; });
      if ((~bits.covered | bits.repeated | bits.across | bits.atomic) != 0)
        countWord(counts, bits, scatterWord(word) * 64);
    }
    if (part == 0) {
      const Point &begin = marks.begin, &end = marks.end;
      counts.outside +=
          volume(marks.stored) - volume({end.x - begin.x, end.y - begin.y, end.z - begin.z});
      counts.padding += volume(marks.stored) - volume(marks.extent);
    }
    return counts;
  }

  /// A mask of the *corners* among the 64 elements from `at`: expected elements where an odd number
  /// of the 2 x 2 x 2 cube ending there was missed. Regular patterns have few, and they determine
  /// the missed set exactly.
  DIMCHECK_HOST_DEVICE U64 corners(Point at) const {
    const U64 wanted = expected(at);
    if (wanted == 0)
      return 0;
    U64 odd = 0;
    for (U64 dz = 0; dz <= 1 && dz <= at.z; ++dz) {
      for (U64 dy = 0; dy <= 1 && dy <= at.y; ++dy) {
        const U64 missed = classify({at.x, at.y - dy, at.z - dz}).missed;
        const U64 before = at.x == 0 ? 0 : classify({at.x - 1, at.y - dy, at.z - dz}).missed;
        odd ^= missed ^ (missed << 1 | (before & 1));
      }
    }
    return odd & wanted;
  }

  /// Calls add(tile number, Tile) for each tile that the strip from `at` has something to add to.
  template <class Add>
  DIMCHECK_HOST_DEVICE void addToTiles(Point at, const Tiling &tiling, Add add) const {
    const Tally bits = classify(at);
    const U64 multiple = bits.repeated | bits.across;
    const U64 outside = bits.outside & ~bits.padding;
    const U64 row = (at.z * marks.extent.y + at.y) / tiling.tileHeight;
    U64 rest = bits.missed | multiple | outside;
    for (U64 column = at.x / tiling.tileWidth; rest != 0; ++column) {
      const U64 part = rest & columnsBefore((column + 1) * tiling.tileWidth, at.x);
      add(row * tiling.columns + column,
          Tile{popCount(bits.missed & part), popCount(multiple & part), popCount(outside & part)});
      rest &= ~part;
    }
  }

private:
  struct Bits {
    U64 covered, repeated, across, atomic;
  };

  /// What the planes say together. wordOf(plane) gives the same 64 elements of each.
  template <class WordOf> DIMCHECK_HOST_DEVICE Bits combine(WordOf wordOf) const {
    Bits bits = {};
    if (irregular)
      bits = {wordOf(detail::kCovered), wordOf(detail::kRepeated), wordOf(detail::kAcross),
              wordOf(detail::kAtomic)};
#ifdef __CUDA_ARCH__
#pragma unroll 1
#endif
    for (U32 slot = 0; slot < marks.slots; ++slot) {
      const U64 home = wordOf(detail::kHome + 2 * slot);
      const U64 shifted = hasShift(marks) ? wordOf(detail::kShifted + 2 * slot) : 0;
      const U64 away = irregular ? wordOf(detail::kAway + slot) : 0;
      bits.repeated |= (home & shifted) | ((home | shifted) & away);
      bits.across |= bits.covered & (home | shifted | away);
      bits.covered |= home | shifted | away;
    }
    return bits;
  }

  /// `bits` are the 64 elements from `index`, which may span rows.
  DIMCHECK_HOST_DEVICE void countWord(Tally &counts, const Bits &bits, U64 index) const {
    const U64 row = index / marks.stored.x;
    U64 wanted = 0, real = 0;
    Point at = pointAt(index - row * marks.stored.x, row);
    for (U64 done = 0; done < 64; at = {0, at.y + 1, at.z}) {
      if (at.y == marks.stored.y)
        at = {0, 0, at.z + 1};
      wanted |= expected(at) << done;
      real |= inExtent(at) << done;
      done += marks.stored.x - at.x;
    }
    const U64 uncovered = ~bits.covered & columnsBefore(volume(marks.stored), index);
    counts.missed += popCount(wanted & uncovered);
    counts.repeated += popCount(wanted & bits.repeated);
    counts.across += popCount(wanted & bits.across);
    counts.atomic += popCount(wanted & bits.atomic);
    counts.outside -= popCount(~wanted & uncovered);
    counts.padding -= popCount(~real & uncovered);
  }

  /// `row` counts through all slices.
  DIMCHECK_HOST_DEVICE Point pointAt(U64 x, U64 row) const {
    const U64 z = row < marks.stored.y ? 0 : row / marks.stored.y;
    return {x, row - z * marks.stored.y, z};
  }

  DIMCHECK_HOST_DEVICE U64 inExtent(Point at) const {
    return at.y < marks.extent.y ? columnsBefore(marks.extent.x, at.x) : 0;
  }

  DIMCHECK_HOST_DEVICE U64 expected(Point at) const {
    if (at.y < marks.begin.y || at.y >= marks.end.y || at.z < marks.begin.z || at.z >= marks.end.z)
      return 0;
    return columnsBefore(marks.end.x, at.x) & ~columnsBefore(marks.begin.x, at.x);
  }

  DIMCHECK_HOST_DEVICE U64 read(U32 plane, U64 index) const {
    const U64 *words = marks.planes + plane * marks.planeWords;
    const U32 shift = index % 64;
    const U64 low = words[scatterWord(index / 64)] >> shift;
    return shift == 0 ? low : low | words[scatterWord(index / 64 + 1)] << (64 - shift);
  }

  const Marks &marks;
  U64 stripsInRow;
  bool irregular;
};

} // namespace dimcheck::coverage

#endif
