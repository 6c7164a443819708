// Runs the kernels of device/Reduce.cu over a workspace.
#ifndef DIMCHECK_COVERAGE_REDUCTION_H
#define DIMCHECK_COVERAGE_REDUCTION_H

#include "coverage/Summary.h"
#include "coverage/Workspace.h"

#include <optional>

namespace dimcheck::coverage {

/// Waits for the GPU, and returns the %gridid that the next launch will have.
U32 nextLaunchId(Gpu &gpu);

/// Marks as covered each element whose word in `table` is nonzero.
void markNonzero(Gpu &gpu, const Workspace &workspace, CUdeviceptr table);

/// Starts counting. Only launches from `firstLaunch` on can have used slots, if any did.
void startCount(Gpu &gpu, const Workspace &workspace, std::optional<U32> firstLaunch);

/// Waits for the default stream. Fills in the summary's counts and, only if they show something
/// wrong, its regions and tiles.
Header finishCount(Gpu &gpu, const Workspace &workspace, Summary &summary);

} // namespace dimcheck::coverage

#endif
