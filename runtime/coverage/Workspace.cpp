#include "coverage/Workspace.h"

#include <utility>

namespace dimcheck::coverage {
namespace {

/// A workspace larger than this share of the device's memory is given back.
constexpr U64 kKeptShare = 16;

void clear(CUdeviceptr begin, CUdeviceptr end) {
  DIMCHECK_CHECKED(cuMemsetD8Async, begin, 0, end - begin, nullptr);
}

std::string mebibytes(U64 bytes) { return std::to_string(ceilDiv(bytes, 1U << 20)) + " MiB"; }

} // namespace

Workspace::Workspace(Gpu &gpu, const Extent &extent, const Layout &layout, U64 tableBytes)
    : gpu(gpu), planeMarks(marksFor(extent, layout)) {
  bytes = tables() - base + tableBytes;
  ContextState &state = gpu.state();
  if (state.spareBytes >= bytes) {
    base = std::exchange(state.spare, 0);
    bytes = std::exchange(state.spareBytes, 0);
    clear(base, base + state.spareUsedBytes);
  } else {
    allocate();
  }
  planeMarks.ledger = devicePointer<Ledger>(header());
  planeMarks.planes = devicePointer<U64>(plane(0));
}

Workspace::~Workspace() {
  if (base != 0 && gpu.alive())
    DIMCHECK_DRIVER(cuMemFree)(base);
}

void Workspace::allocate() {
  ContextState &state = gpu.state();
  if (std::exchange(state.spareBytes, 0) != 0)
    DIMCHECK_CHECKED(cuMemFree, std::exchange(state.spare, 0));
  std::size_t available = 0, total = 0;
  DIMCHECK_CHECKED(cuMemGetInfo, &available, &total);
  const CUresult result =
      bytes > available ? CUDA_ERROR_OUT_OF_MEMORY : DIMCHECK_DRIVER(cuMemAlloc)(&base, bytes);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) {
    throw Error("dimcheck: too little device memory: this extent needs " + mebibytes(bytes) +
                " for its marks, and " + mebibytes(available) + " are free");
  }
  check(result, "cuMemAlloc failed");
  clear(base, base + bytes);
}

CUdeviceptr Workspace::plane(U32 number) const {
  return base + aligned(sizeof(Header)) + number * planeMarks.planeWords * sizeof(U64);
}

void Workspace::recycle(const Header &used, U64 usedTableBytes) {
  std::size_t total = 0;
  DIMCHECK_CHECKED(cuDeviceTotalMem, &total, gpu.device());
  if (bytes > total / kKeptShare)
    return;
  const U32 slotPlanes = used.slots == 0 ? 0 : 2 * used.slots - (hasShift(planeMarks) ? 0 : 1);
  const CUdeviceptr usedEnd =
      used.ledger.irregular != 0 ? tables() + usedTableBytes : plane(slotPlanes);
  gpu.state().spareUsedBytes = usedEnd - base;
  gpu.state().spare = std::exchange(base, 0);
  gpu.state().spareBytes = bytes;
}

} // namespace dimcheck::coverage
