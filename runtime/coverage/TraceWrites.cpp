#include <dimcheck/coverage.h>

#include "coverage/LaunchLog.h"
#include "coverage/Reduction.h"
#include "coverage/Tracer.h"

#include <algorithm>
#include <iterator>

namespace dimcheck::coverage {
namespace {

/// Each stream gets a table of writers, up to this many and as long as they fit in the budget.
constexpr U64 kMaxWriterTables = 4;
constexpr U64 kWriterTableBudget = 256U << 20;

struct Allocation {
  int device = 0;
  unsigned managed = 0;
  U64 bytesLeft = 0; ///< From the user's pointer to the end.
};

Allocation findAllocation(CUdeviceptr address) {
  Allocation allocation;
  unsigned type = 0;
  CUdeviceptr start = 0;
  std::size_t size = 0;
  CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                                 CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                 CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                                 CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  void *values[] = {&type, &allocation.managed, &allocation.device, &start, &size};
  DIMCHECK_CHECKED(cuPointerGetAttributes, std::size(names), names, values, address);
  if (type != CU_MEMORYTYPE_DEVICE && allocation.managed == 0) {
    throw Error("dimcheck: traceWrites needs device or managed memory, but the buffer is a host "
                "pointer, or has been freed");
  }
  allocation.bytesLeft = start + size - address;
  return allocation;
}

/// Where the tables lie, as offsets from the first, which is lastLaunch. The launch records are
/// last, as few are used.
struct TablePlan {
  TablePlan(const Layout &layout, U64 tracedBytes)
      : writerBytes(aligned(tracedBytes * sizeof(U32))),
        writerTables(std::clamp<U64>(kWriterTableBudget / writerBytes, 1, kMaxWriterTables)),
        writers(aligned(layout.elements() * sizeof(U32))),
        launches(writers + writerTables * writerBytes) {}

  U64 bytes(U64 launchCount) const { return launches + launchCount * sizeof(TracedLaunch); }

  TraceTables at(CUdeviceptr base, const TracedBuffer &buffer) const {
    TraceTables tables = {buffer, base + launches, {}, writerBytes};
    for (U64 i = 0; i < writerTables; ++i)
      tables.writers.push_back(base + writers + i * writerBytes);
    return tables;
  }

  U64 writerBytes;
  U64 writerTables;
  U64 writers;
  U64 launches;
};

void checkFit(const Extent &extent, const Layout &layout, const Allocation &allocation,
              const Gpu &gpu) {
  if (layout.usedBytes > allocation.bytesLeft) {
    throw Error("dimcheck: the extent " + sizesText(extent) +
                " is larger than the allocation: it " + "spans " +
                std::to_string(layout.usedBytes) + " bytes, and " +
                std::to_string(allocation.bytesLeft) + " follow the pointer");
  }
  if (allocation.managed == 0 && allocation.device != gpu.device()) {
    throw Error("dimcheck: the buffer is on device " + std::to_string(allocation.device) +
                ", but the current device is " + std::to_string(gpu.device()));
  }
}

Summary traceWrites(CUdeviceptr address, U64 elementBytes, const Extent &extent,
                    const std::function<void()> &body) {
  const ExclusiveCall exclusive;
  if (address == 0)
    throw Error("dimcheck: traceWrites was given a null pointer");
  const Layout layout = bufferLayout(extent, elementBytes);
  initDriver();
  const Allocation allocation = findAllocation(address);
  Gpu gpu(allocation.device);
  checkFit(extent, layout, allocation, gpu);

  const U64 tracedBytes = std::min(layout.paddedBytes, allocation.bytesLeft);
  const TablePlan plan(layout, tracedBytes);
  Workspace workspace(gpu, extent, layout, plan.bytes(kMaxTracedLaunches));
  const TracedBuffer buffer = {address,
                               tracedBytes,
                               divisor(layout.pitch),
                               divisor(elementBytes),
                               layout.stored.x,
                               devicePointer<U32>(workspace.plane(0)),
                               workspace.marks().planeWords * 2,
                               devicePointer<U32>(workspace.tables())};
  Ledger ledger = {};
  ledger.irregular = 1;
  DIMCHECK_CHECKED(cuMemcpyHtoDAsync, workspace.header(), &ledger, sizeof(ledger), nullptr);
  Gpu::settle();

  Summary summary(Method::Writes, extent);
  LaunchLog log;
  Tracer tracer(gpu, plan.at(workspace.tables(), buffer));
  gpu.run(body);
  const U32 launches = tracer.finish();
  summary.launches = log.finish();
  markNonzero(gpu, workspace, workspace.tables());
  startCount(gpu, workspace, std::nullopt);
  workspace.recycle(finishCount(gpu, workspace, summary), plan.bytes(launches));
  return summary;
}

} // namespace
} // namespace dimcheck::coverage

namespace dimcheck {

Coverage traceWrites(const void *buffer, std::size_t elementBytes, const Extent &extent,
                     const std::function<void()> &body) {
  return Coverage(
      coverage::traceWrites(reinterpret_cast<CUdeviceptr>(buffer), elementBytes, extent, body));
}

} // namespace dimcheck
