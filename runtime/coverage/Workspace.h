// The device memory of one call: the ledger, the bit planes, and tables that depend on the method.
#ifndef DIMCHECK_COVERAGE_WORKSPACE_H
#define DIMCHECK_COVERAGE_WORKSPACE_H

#include "coverage/Gpu.h"
#include "coverage/Layout.h"

namespace dimcheck::coverage {

/// Rounds up, so that what follows starts a cache line.
constexpr U64 aligned(U64 bytes) { return (bytes + 255) / 256 * 256; }

/// Starts out all zero, once the default stream has caught up. Allocating and clearing it would
/// cost more than many kernels do, so one of modest size is kept, and the next call clears what was
/// used.
class Workspace {
public:
  /// Throws Error if the device has too little memory.
  Workspace(Gpu &gpu, const Extent &extent, const Layout &layout, U64 tableBytes);
  ~Workspace();
  Workspace(const Workspace &) = delete;
  Workspace &operator=(const Workspace &) = delete;

  CUdeviceptr header() const { return base; }
  CUdeviceptr plane(U32 number) const;
  CUdeviceptr tables() const { return plane(detail::kPlanes); }
  const Marks &marks() const { return planeMarks; }

  /// Offers it to the next call. `used` tells which planes were used, and only the first
  /// `usedTableBytes` of the tables were.
  void recycle(const Header &used, U64 usedTableBytes);

private:
  void allocate();

  Gpu &gpu;
  Marks planeMarks;
  CUdeviceptr base = 0;
  U64 bytes = 0;
};

} // namespace dimcheck::coverage

#endif
