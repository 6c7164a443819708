#include "coverage/Reduction.h"

#include "coverage/Images.h"
#include "coverage/Map.h"
#include "hook/Observers.h"

#include <algorithm>
#include <numeric>

namespace dimcheck::coverage {
namespace {

constexpr U64 kChunkTableBytes = aligned((kCornerChunks + 1) * sizeof(U64));
constexpr U64 kScratchBytes = kChunkTableBytes + kMaxCorners * sizeof(Point);
static_assert(sizeof(Tile) * kMapSide * kMapSide <= kScratchBytes);

void loadReduction(ContextState &state) {
  if (state.reduction == nullptr) {
    check(DIMCHECK_DRIVER(cuModuleLoadData)(&state.reduction, dimcheckReduceImage),
          "cannot load its kernels on this GPU");
  }
  if (state.scratch == 0) {
    check(DIMCHECK_DRIVER(cuMemAlloc)(&state.scratch, kScratchBytes), "too little device memory");
  }
  if (state.pinned == nullptr)
    DIMCHECK_CHECKED(cuMemAllocHost, &state.pinned, sizeof(Header));
}

template <class... Arguments>
void launch(Gpu &gpu, const char *kernel, U32 blocks, Arguments... arguments) {
  const hook::ScopedInternal unseen;
  CUfunction function = nullptr;
  DIMCHECK_CHECKED(cuModuleGetFunction, &function, gpu.state().reduction, kernel);
  void *pointers[] = {&arguments...};
  DIMCHECK_CHECKED(cuLaunchKernel, function, blocks, 1, 1, kReduceBlock, 1, 1, 0, nullptr, pointers,
                   nullptr);
}

template <class T> std::vector<T> download(CUdeviceptr from, U64 count) {
  std::vector<T> values(count);
  DIMCHECK_CHECKED(cuMemcpyDtoH, values.data(), from, count * sizeof(T));
  return values;
}

U32 blocksToFill(const Gpu &gpu) {
  return gpu.attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT) *
         gpu.attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR) / kReduceBlock;
}

std::vector<Tile> drawTiles(Gpu &gpu, const Marks &marks, const Tiling &tiling) {
  const CUdeviceptr tiles = gpu.state().scratch;
  const U64 count = U64{tiling.columns} * tiling.rows;
  DIMCHECK_CHECKED(cuMemsetD8Async, tiles, 0, count * sizeof(Tile), nullptr);
  launch(gpu, "dimcheckDrawTiles", blocksToFill(gpu), marks, tiling, tiles);
  return download<Tile>(tiles, count);
}

Regions findMissed(Gpu &gpu, const Marks &marks, const Box &expected) {
  constexpr U32 kBlocks = kCornerChunks * 32 / kReduceBlock;
  const CUdeviceptr chunks = gpu.state().scratch;
  const CUdeviceptr list = chunks + kChunkTableBytes;
  DIMCHECK_CHECKED(cuMemsetD8Async, chunks, 0, kChunkTableBytes, nullptr);
  launch(gpu, "dimcheckCountCorners", kBlocks, marks, chunks);

  std::vector<U64> starts = download<U64>(chunks, kCornerChunks + 1);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), U64{0});
  DIMCHECK_CHECKED(cuMemcpyHtoD, chunks, starts.data(), starts.size() * sizeof(U64));
  const U64 listed = std::min<U64>(starts.back(), kMaxCorners);
  launch(gpu, "dimcheckListCorners", kBlocks, marks, chunks, listed, list);
  return findRegions(download<Point>(list, listed), listed == starts.back(), expected);
}

} // namespace

U32 nextLaunchId(Gpu &gpu) {
  loadReduction(gpu.state());
  launch(gpu, "dimcheckNextLaunch", 1, reinterpret_cast<CUdeviceptr>(gpu.state().pinned));
  Gpu::settle();
  return *static_cast<const U32 *>(gpu.state().pinned);
}

void markNonzero(Gpu &gpu, const Workspace &workspace, CUdeviceptr table) {
  loadReduction(gpu.state());
  launch(gpu, "dimcheckMarkNonzero", blocksToFill(gpu), table, volume(workspace.marks().stored),
         workspace.plane(detail::kCovered));
}

void startCount(Gpu &gpu, const Workspace &workspace, std::optional<U32> firstLaunch) {
  loadReduction(gpu.state());
  Marks marks = workspace.marks();
  marks.slots = firstLaunch ? detail::kSlots : 0;
  launch(gpu, "dimcheckCount", blocksToFill(gpu), marks, firstLaunch.value_or(0),
         workspace.header());
  DIMCHECK_CHECKED(cuMemcpyDtoHAsync, gpu.state().pinned, workspace.header(), sizeof(Header),
                   nullptr);
}

Header finishCount(Gpu &gpu, const Workspace &workspace, Summary &summary) {
  DIMCHECK_CHECKED(cuStreamSynchronize, nullptr);
  const Header header = *static_cast<const Header *>(gpu.state().pinned);
  Marks marks = workspace.marks();
  marks.slots = header.slots;

  const Tally &counts = header.counts;
  summary.counts = counts;
  summary.visitsBeyondExtent = header.ledger.visitsBeyondExtent;
  if (counts.missed + counts.repeated + counts.across + counts.outside - counts.padding != 0)
    summary.tiles = drawTiles(gpu, marks, tilingFor(summary.extent));
  if (counts.missed != 0)
    summary.missed = findMissed(gpu, marks, summary.extent.expected());
  return header;
}

} // namespace dimcheck::coverage
