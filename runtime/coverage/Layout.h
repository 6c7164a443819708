// Checks an Extent, and works out where its elements lie in memory and in the bit planes.
#ifndef DIMCHECK_COVERAGE_LAYOUT_H
#define DIMCHECK_COVERAGE_LAYOUT_H

#include "coverage/device/Reduce.h"

#include <dimcheck/extent.h>

#include <string>

namespace dimcheck::coverage {

/// The most elements or bytes in an extent. Sums of a few such sizes cannot overflow.
constexpr U64 kMaxSize = 1ULL << 56;

struct Layout {
  Point stored;    ///< The extent and its padding, in elements.
  U64 pitch;       ///< Bytes from row to row.
  U64 usedBytes;   ///< Up to the end of the last element.
  U64 paddedBytes; ///< Up to the end of the padding after it.

  U64 elements() const { return volume(stored); }
};

/// Both throw Error for an extent that is empty, too large or at odds with itself.
Layout bufferLayout(const Extent &extent, U64 elementBytes);
/// An index space has no padding, so pitches are ignored.
Layout indexLayout(const Extent &extent);

/// Everything in Marks but the pointers.
Marks marksFor(const Extent &extent, const Layout &layout);

/// As in "256 x 128".
std::string sizesText(const Extent &extent);

} // namespace dimcheck::coverage

#endif
