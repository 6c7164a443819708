#include "coverage/LaunchLog.h"

#include "report/Demangle.h"

namespace dimcheck::coverage {

LaunchLog::LaunchLog() {
  launches.known = hook::whyUnavailable().empty();
  if (launches.known)
    observing.emplace(static_cast<hook::Observer &>(*this));
}

void LaunchLog::onLaunchBegin(const hook::LaunchEvent &event) {
  const hook::Shape &shape = event.shape;
  const bool inGraph = event.graphExec != nullptr;
  const std::array<U32, 8> numbers = {shape.grid.x,      shape.grid.y,  shape.grid.z,
                                      shape.block.x,     shape.block.y, shape.block.z,
                                      shape.sharedBytes, inGraph};
  const std::lock_guard lock(mutex);
  const auto [entry, isNew] = positions.try_emplace({numbers, event.mangledName}, positions.size());
  if (isNew) {
    launches.distinct.push_back(
        {report::demangle(event.mangledName), shape.grid, shape.block, shape.sharedBytes, inGraph});
    launches.times.push_back(0);
  }
  ++launches.times[entry->second];
}

Launches LaunchLog::finish() {
  observing.reset();
  return std::move(launches);
}

} // namespace dimcheck::coverage
