#include <dimcheck/coverage.h>

#include "coverage/LaunchLog.h"
#include "coverage/Reduction.h"

#include <algorithm>
#include <mutex>

namespace dimcheck::coverage {
namespace {

using detail::ProbeRegistration;
using detail::ProbeState;

/// The files with probes that are loaded now.
struct Registry {
  std::mutex mutex;
  std::vector<const ProbeRegistration *> files;
  U64 everAdded = 0;
};

/// Never destroyed: files register and leave during static construction and destruction.
Registry &registry() {
  static auto *const instance = new Registry;
  return *instance;
}

struct Probes {
  std::vector<CUdeviceptr> states;
  const char *error = nullptr;
  U64 everAdded = 0;
};

Probes locateProbes() {
  const std::lock_guard lock(registry().mutex);
  Probes probes;
  probes.everAdded = registry().everAdded;
  for (const ProbeRegistration *file : registry().files) {
    void *address = nullptr;
    if (const char *error = file->locate(&address))
      probes.error = error;
    else if (address != nullptr)
      probes.states.push_back(reinterpret_cast<CUdeviceptr>(address));
  }
  return probes;
}

Probes requireProbes() {
  Probes probes = locateProbes();
  if (probes.error != nullptr)
    throw Error(std::string("dimcheck: countVisits cannot use the GPU: ") + probes.error);
  if (probes.states.empty()) {
    throw Error(
        "dimcheck: countVisits found no probe compiled in: a kernel must call DIMCHECK_VISIT "
        "in a file built for this GPU with DIMCHECK_ENABLED=1, which linking "
        "dimcheck::runtime defines");
  }
  return probes;
}

ProbeState probeState(const Workspace &workspace, const Layout &layout, U32 firstLaunch) {
  const auto narrow = [](const Point &point) {
    return detail::Triple<U32>{static_cast<U32>(point.x), static_cast<U32>(point.y),
                               static_cast<U32>(point.z)};
  };
  ProbeState state = {};
  if (layout.elements() <= 1ULL << 31)
    state.smallExtent = narrow(layout.stored);
  state.firstLaunch = firstLaunch;
  state.planes = devicePointer<U32>(workspace.plane(0));
  state.planeWords = workspace.marks().planeWords * 2;
  state.ledger = devicePointer<Ledger>(workspace.header());
  state.lastVisitor = devicePointer<U64>(workspace.tables());
  state.extent = layout.stored;
  state.shift = narrow(workspace.marks().begin);
  return state;
}

/// Copies `state` to every file in the default stream. A later wait on that stream completes it.
void setProbes(const Probes &probes, const ProbeState &state) {
  for (CUdeviceptr address : probes.states)
    DIMCHECK_CHECKED(cuMemcpyHtoDAsync, address, &state, sizeof(state), nullptr);
}

/// Leaves the probes off whatever happens, and on success the count under way.
void runWithProbes(Gpu &gpu, const Workspace &workspace, const Probes &probes,
                   const ProbeState &state, const std::function<void()> &body) {
  try {
    setProbes(probes, state);
    Gpu::settle();
    gpu.run(body);
    startCount(gpu, workspace, state.firstLaunch);
    // A library may have come or gone.
    const Probes now = locateProbes();
    if (now.everAdded != probes.everAdded)
      throw Error("dimcheck: a library with probes was loaded during countVisits; load it first");
    setProbes(now, {});
  } catch (...) {
    for (CUdeviceptr address : locateProbes().states)
      DIMCHECK_DRIVER(cuMemsetD8)(address, 0, sizeof(ProbeState));
    DIMCHECK_DRIVER(cuCtxSynchronize)();
    throw;
  }
}

Summary countVisits(const Extent &extent, const std::function<void()> &body) {
  const ExclusiveCall exclusive;
  const Layout layout = indexLayout(extent);
  const Probes probes = requireProbes();
  Gpu gpu;
  const U64 visitorBytes = layout.elements() * sizeof(U64);
  Workspace workspace(gpu, extent, layout, visitorBytes);

  Summary summary(Method::Visits, extent);
  LaunchLog log;
  runWithProbes(gpu, workspace, probes, probeState(workspace, layout, nextLaunchId(gpu)), body);
  workspace.recycle(finishCount(gpu, workspace, summary), visitorBytes);
  summary.launches = log.finish();
  // Under Nsight Compute the hook seems live but hears of no launch.
  if (summary.launches.distinct.empty() && summary.counts.missed < extent.expected().size())
    summary.launches.known = false;
  return summary;
}

} // namespace
} // namespace dimcheck::coverage

namespace dimcheck::detail {

ProbeRegistration::ProbeRegistration(Locate locate) : locate(locate) {
  coverage::Registry &registry = coverage::registry();
  const std::lock_guard lock(registry.mutex);
  registry.files.push_back(this);
  ++registry.everAdded;
}

ProbeRegistration::~ProbeRegistration() {
  coverage::Registry &registry = coverage::registry();
  const std::lock_guard lock(registry.mutex);
  registry.files.erase(std::find(registry.files.begin(), registry.files.end(), this));
}

Coverage countVisits(const Extent &extent, const std::function<void()> &body) {
  return Coverage(coverage::countVisits(extent, body));
}

} // namespace dimcheck::detail
