// The index space that coverage is measured over. <dimcheck/coverage.h> includes this.
#ifndef DIMCHECK_EXTENT_H
#define DIMCHECK_EXTENT_H

#include <dimcheck/runtime.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <ostream>
#include <string>
#include <type_traits>

namespace dimcheck {

namespace detail {

/// A size or coordinate of any integer type, so that braces never narrow.
struct Count {
  template <class T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
  Count(T number) : value(static_cast<std::uint64_t>(number)) {
    if constexpr (std::is_signed_v<T>) {
      if (number < 0)
        throw Error("dimcheck: a size or coordinate is negative: " + std::to_string(number));
    }
  }
  std::uint64_t value;
};

} // namespace detail

/// Coordinates or sizes in x, y and z. x is the column: it varies fastest in memory.
using Index = std::array<std::uint64_t, 3>;

/// The elements from `begin` up to, but not including, `end`.
struct Box {
  Index begin = {0, 0, 0};
  Index end = {1, 1, 1};

  Box() = default;
  /// From two corners of one to three coordinates: Box({1, 1}, {width - 1, height - 1}).
  Box(std::initializer_list<detail::Count> first, std::initializer_list<detail::Count> last) {
    if (first.size() != last.size() || first.size() == 0 || first.size() > begin.size())
      throw Error("dimcheck: a Box takes two corners, each of the same one to three coordinates");
    for (std::size_t axis = 0; axis < first.size(); ++axis) {
      begin[axis] = first.begin()[axis].value;
      end[axis] = last.begin()[axis].value;
    }
  }

  /// The number of elements.
  std::uint64_t size() const {
    std::uint64_t count = 1;
    for (std::size_t axis = 0; axis < begin.size(); ++axis)
      count *= end[axis] > begin[axis] ? end[axis] - begin[axis] : 0;
    return count;
  }

  friend bool operator==(const Box &a, const Box &b) {
    return a.begin == b.begin && a.end == b.end;
  }
  friend bool operator!=(const Box &a, const Box &b) { return !(a == b); }
  friend std::ostream &operator<<(std::ostream &out, const Box &box) {
    for (std::size_t axis = 0; axis < box.begin.size(); ++axis)
      out << (axis == 0 ? "[" : " x [") << box.begin[axis] << ", " << box.end[axis] << ')';
    return out;
  }
};

/// One to three sizes, in elements: {n}, {width, height} or {width, height, depth}.
class Extent {
public:
  Extent(detail::Count width) : axes(1), lengths{width.value, 1, 1} {}
  /// Lets a bare integer stand for a 1D extent.
  template <class T, std::enable_if_t<std::is_integral_v<T>, int> = 0>
  Extent(T width) : Extent(detail::Count(width)) {}
  Extent(detail::Count width, detail::Count height)
      : axes(2), lengths{width.value, height.value, 1} {}
  Extent(detail::Count width, detail::Count height, detail::Count depth)
      : axes(3), lengths{width.value, height.value, depth.value} {}

  /// A copy whose rows start `bytes` apart, as from cudaMallocPitch or in a wider array.
  [[nodiscard]] Extent pitchBytes(detail::Count bytes) const {
    Extent copy = *this;
    copy.rowBytes = bytes.value;
    return copy;
  }
  /// A copy whose slices start `bytes` apart, as in a taller array: a whole number of rows.
  [[nodiscard]] Extent slicePitchBytes(detail::Count bytes) const {
    Extent copy = *this;
    copy.sliceBytes = bytes.value;
    return copy;
  }
  /// A copy in which only `box` is to be covered.
  [[nodiscard]] Extent expect(const Box &box) const {
    Extent copy = *this;
    copy.narrowed = box;
    return copy;
  }

  int rank() const { return axes; }
  const Index &sizes() const { return lengths; }
  std::optional<std::uint64_t> pitch() const { return rowBytes; }
  std::optional<std::uint64_t> slicePitch() const { return sliceBytes; }
  Box expected() const {
    return narrowed.value_or(Box({0, 0, 0}, {lengths[0], lengths[1], lengths[2]}));
  }

private:
  int axes;
  Index lengths;
  std::optional<std::uint64_t> rowBytes;
  std::optional<std::uint64_t> sliceBytes;
  std::optional<Box> narrowed;
};

} // namespace dimcheck

#endif
