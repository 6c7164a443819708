// Patches the modules that are launched during traceWrites, and hands each launch its record.
#ifndef DIMCHECK_COVERAGE_TRACER_H
#define DIMCHECK_COVERAGE_TRACER_H

#include "coverage/Gpu.h"
#include "coverage/device/Patch.h"
#include "hook/Observers.h"

#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace dimcheck::coverage {

constexpr U32 kMaxTracedLaunches = 1U << 18;

/// Device memory for a Tracer.
struct TraceTables {
  TracedBuffer buffer;
  CUdeviceptr launches; ///< Room for kMaxTracedLaunches records.
  /// Tables for TracedLaunch::lastWriter. Streams take turns, so that launches which run at the
  /// same time do not displace each other's entries.
  std::vector<CUdeviceptr> writers;
  U64 writerBytes;
};

/// Traces for as long as it lives.
class Tracer : hook::Observer {
public:
  Tracer(Gpu &gpu, TraceTables tables);
  ~Tracer() override;

  /// Stops tracing, and returns the number of launches. Throws Error if any went untraced.
  U32 finish();

private:
  void onLaunchBegin(const hook::LaunchEvent &event) override;
  void onModuleUnload(const hook::ModuleEvent &event) override;
  void onLaunchCall(const hook::LaunchCallEvent &event) override;
  void onGraphCall(const hook::GraphEvent &event) override;

  void trace(const hook::LaunchEvent &event);
  void patch(CUmodule module);
  TracedLaunch nextRecord(const hook::LaunchEvent &event);
  void unpatchAll();

  Gpu &gpu;
  const TraceTables tables;
  const bool hasBulkCopies;

  /// Held while modules change, which waits for launches in progress. So those take only `mutex`.
  std::mutex patchMutex;
  std::mutex mutex; ///< For all that follows.
  std::set<CUmodule> patched;
  std::map<Sanitizer_Stream_st *, std::size_t> tableOfStream;
  std::vector<U64> lastWriterNumber; ///< For each table.
  U32 launches = 0;
  int captures = 0; ///< Stream captures in progress, which waiting for the GPU would break.
  std::string patchFailure = "its module was not patched";
  std::string failure;
  std::optional<hook::ScopedObserver> observing;
};

} // namespace dimcheck::coverage

#endif
