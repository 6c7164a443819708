// Whether a launch's extents and its kernel's indices fit each other.
#ifndef DIMCHECK_LAUNCH_AXISRULES_H
#define DIMCHECK_LAUNCH_AXISRULES_H

#include "hook/Events.h"
#include "launch/Features.h"
#include "launch/ShortAxis.h"

#include <string>
#include <vector>

namespace dimcheck::launch {

/// The y and z indices by which the kernel places its work, and which this launch leaves at zero.
/// Empty also where the machine code cannot tell such a kernel from one that is correct.
Features missingIndices(const KernelCode &code, const hook::Shape &shape);

/// The indices that vary in this launch and are never read, so that threads repeat one another.
/// Empty also where the threads have some other way to tell themselves apart.
Features unusedIndices(const KernelCode &code, const hook::Shape &shape);

/// threadIdx and blockIdx of an axis; 0 is x.
inline Features indicesOf(unsigned axis) { return (ThreadX | BlockX) << axis; }

/// The registers in `features` by their names in source: "threadIdx.x", "gridDim.y".
std::vector<std::string> registerNames(Features features);

struct Wording {
  std::string message; ///< Completes "'KERNEL' ...".
  std::string advice;
};

Wording describeMissing(Features missing);
Wording describeUnused(Features unused, const hook::Shape &shape);
Wording describeShort(const std::vector<ShortAxis> &axes, const Dim3 &grid);

} // namespace dimcheck::launch

#endif
