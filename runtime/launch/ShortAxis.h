#ifndef DIMCHECK_LAUNCH_SHORTAXIS_H
#define DIMCHECK_LAUNCH_SHORTAXIS_H

#include <cstdint>

namespace dimcheck::launch {

/// An axis on which the probe found work beyond the grid.
struct ShortAxis {
  unsigned axis = 0;        ///< 0 for x.
  std::uint32_t blocks = 0; ///< That the kernel's guard admits.
  bool isWritten = true;    ///< Whether the first element left out is a result, or else an input.
  std::uint64_t offset = 0; ///< Of that element in its allocation, in bytes.
  std::uint32_t elementBytes = 0;
  std::uint64_t allocationBytes = 0;
};

} // namespace dimcheck::launch

#endif
