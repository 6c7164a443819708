// Which elements did the kernels reach, and with how many threads? Nothing here needs GoogleTest.
#ifndef DIMCHECK_COVERAGE_H
#define DIMCHECK_COVERAGE_H

#include <dimcheck/export.h>
#include <dimcheck/extent.h>
#include <dimcheck/runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace dimcheck {

namespace coverage {
struct Summary;
}

/// The result of traceWrites or countVisits. Every count but outside() is of expected elements: all
/// of the extent, or the box given to Extent::expect.
class DIMCHECK_API Coverage {
public:
  explicit Coverage(coverage::Summary summary);

  const Extent &extent() const;
  /// Elements that no thread wrote or visited.
  std::uint64_t missed() const;
  /// Elements that two threads of one launch visited, or hit with plain stores to the same byte.
  std::uint64_t repeated() const;
  /// Elements that more than one launch wrote or visited.
  std::uint64_t acrossLaunches() const;
  /// Elements that an atomic operation wrote. An atomic covers an element and never repeats it.
  std::uint64_t atomic() const;
  /// Elements reached outside the expected box or in padding, plus each visit beyond the extent.
  std::uint64_t outside() const;

  /// The missed elements as disjoint boxes, in memory order.
  const std::vector<Box> &missedRegions() const;
  /// False if the pattern is so scattered that missedRegions() holds only its start.
  bool missedRegionsComplete() const;
  /// Each distinct kernel and shape, in order of first launch. Empty if launches cannot be seen.
  const std::vector<LaunchRecord> &launches() const;

  bool coveredAtLeastOnce() const { return missed() == 0; }
  bool coveredExactlyOnce() const {
    return missed() == 0 && repeated() == 0 && acrossLaunches() == 0 && outside() == 0;
  }

  /// The counts and the first missed ranges, in one line.
  std::string headline() const;
  /// The counts, missed ranges, launches, likely causes and a map. operator<< prints this.
  std::string report() const;
  /// The map as an SVG document.
  std::string svg() const;
  /// Writes svg() to a file. Throws Error if it cannot.
  void saveSvg(const std::string &path) const;

  friend std::ostream &operator<<(std::ostream &out, const Coverage &coverage) {
    return out << coverage.report();
  }

private:
  std::shared_ptr<const coverage::Summary> summary;
};

/// traceWrites for a buffer whose element type is known only at run time.
DIMCHECK_API Coverage traceWrites(const void *buffer, std::size_t elementBytes,
                                  const Extent &extent, const std::function<void()> &body);

/// Runs `body`, waits for the GPU, and returns which elements of `buffer` its kernels stored to.
/// Throws Error on misuse, or if a kernel faults or cannot be traced. An exception from `body`
/// passes through.
template <class Element, class Body>
Coverage traceWrites(Element *buffer, const Extent &extent, Body &&body) {
  static_assert(!std::is_void_v<Element>,
                "cast the buffer to its element type, or pass the element size after it");
  return traceWrites(const_cast<const std::remove_cv_t<Element> *>(buffer), sizeof(Element), extent,
                     [&body] { static_cast<void>(body()); });
}

namespace detail {
DIMCHECK_API Coverage countVisits(const Extent &extent, const std::function<void()> &body);
}

/// Runs `body`, waits for the GPU, and returns which points its kernels passed to DIMCHECK_VISIT
/// (<dimcheck/probe.h>). Errors are as for traceWrites.
template <class Body> Coverage countVisits(const Extent &extent, Body &&body) {
  return detail::countVisits(extent, [&body] { static_cast<void>(body()); });
}

} // namespace dimcheck

#endif
