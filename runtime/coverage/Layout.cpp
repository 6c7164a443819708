#include "coverage/Layout.h"

#include <sstream>

namespace dimcheck::coverage {
namespace {

[[noreturn]] void refuse(const Extent &extent, const std::string &reason) {
  throw Error("dimcheck: the extent " + sizesText(extent) + ' ' + reason);
}

U64 multiply(const Extent &extent, U64 a, U64 b) {
  U64 product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > kMaxSize)
    refuse(extent, "is too large: its size overflows the limit of 2^56");
  return product;
}

void checkSizes(const Extent &extent) {
  const Box box = extent.expected();
  for (std::uint64_t size : extent.sizes()) {
    if (size == 0)
      refuse(extent, "is empty");
  }
  for (std::size_t axis = 0; axis < box.end.size(); ++axis) {
    const bool empty = box.begin[axis] >= box.end[axis];
    if (empty || box.end[axis] > extent.sizes()[axis]) {
      std::ostringstream reason;
      reason << (empty ? "expects the empty box " : "does not contain the expected box ") << box;
      refuse(extent, reason.str());
    }
  }
}

Point toPoint(const Index &index) { return {index[0], index[1], index[2]}; }

} // namespace

Layout bufferLayout(const Extent &extent, U64 elementBytes) {
  checkSizes(extent);
  if (elementBytes == 0)
    throw Error("dimcheck: the element size is 0");
  const Point size = toPoint(extent.sizes());
  const U64 rowBytes = multiply(extent, size.x, elementBytes);
  const U64 pitch = extent.pitch().value_or(rowBytes);
  if (pitch < rowBytes) {
    refuse(extent, "has rows of " + std::to_string(rowBytes) + " bytes, but a pitch of only " +
                       std::to_string(pitch) + " bytes");
  }
  const U64 sliceBytes = multiply(extent, pitch, size.y);
  const U64 slicePitch = extent.slicePitch().value_or(sliceBytes);
  if (slicePitch < sliceBytes || slicePitch % pitch != 0) {
    refuse(extent, "has a slice pitch of " + std::to_string(slicePitch) + " bytes, which is not " +
                       std::to_string(size.y) + " or more whole rows of " + std::to_string(pitch));
  }
  const U64 paddedBytes = multiply(extent, slicePitch, size.z);
  const U64 usedBytes = paddedBytes - (slicePitch - sliceBytes) - (pitch - rowBytes);
  return {
      {ceilDiv(pitch, elementBytes), slicePitch / pitch, size.z}, pitch, usedBytes, paddedBytes};
}

Layout indexLayout(const Extent &extent) {
  checkSizes(extent);
  const Point size = toPoint(extent.sizes());
  const U64 elements = multiply(extent, multiply(extent, size.x, size.y), size.z);
  return {size, size.x, elements, elements};
}

Marks marksFor(const Extent &extent, const Layout &layout) {
  constexpr U64 kAlignment = detail::kPlaneAlignment / sizeof(U64);
  Marks marks = {};
  marks.planeWords = ceilDiv(ceilDiv(layout.elements(), 64) + 1, kAlignment) * kAlignment;
  marks.stored = layout.stored;
  marks.extent = toPoint(extent.sizes());
  marks.begin = toPoint(extent.expected().begin);
  marks.end = toPoint(extent.expected().end);
  return marks;
}

std::string sizesText(const Extent &extent) {
  std::string text = std::to_string(extent.sizes()[0]);
  for (int axis = 1; axis < extent.rank(); ++axis)
    text += " x " + std::to_string(extent.sizes()[axis]);
  return text;
}

} // namespace dimcheck::coverage
