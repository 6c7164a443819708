#ifndef DIMCHECK_TOOL_RUN_WORKERS_H
#define DIMCHECK_TOOL_RUN_WORKERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <functional>
#include <optional>
#include <string>

namespace dimcheck::tool {

/// A file with no name in any folder, so that no way of ending the run can leave it behind.
/// Workers started after it is made share it.
class ScratchFile {
public:
  ScratchFile();
  ScratchFile(const ScratchFile &) = delete;
  ScratchFile &operator=(const ScratchFile &) = delete;
  ~ScratchFile();

  std::string path() const;
  /// Replaces its contents.
  bool write(llvm::StringRef Bytes) const;
  /// Its contents, which the first process to ask gets from \p Make while the others wait.
  std::string readOrMake(llvm::function_ref<std::string()> Make) const;

private:
  int Descriptor;
};

/// The state of a worker at one moment, to which it can go back. A copy of the process goes on from
/// there, while the original waits.
class Snapshot {
public:
  /// Returns nothing in the copy. Returns in the original only if the copy rewinds, with its
  /// message. Otherwise the original ends as the copy does.
  std::optional<std::string> take();

  /// False before take(), and if no process could be started.
  bool canRewind() const { return IsCopy; }
  [[noreturn]] void rewind(llvm::StringRef Message) const;

private:
  ScratchFile Letter;
  bool IsCopy = false;
};

struct Job {
  /// Runs in a process of its own, on a large stack.
  std::function<std::string()> Work;
  /// Runs in this process, with what Work returned or the reason that it did not. The
  /// reason's code is `interrupted` unless the work crashed.
  std::function<void(llvm::Expected<llvm::StringRef>)> Done;
  /// An earlier job that must be done first.
  std::optional<size_t> After;
};

struct WorkerLimits {
  unsigned Processes = 1;
  unsigned Seconds = 0; ///< Of CPU time for one job; 0 means no limit.
  unsigned MiB = 0;     ///< For one job; 0 means no limit.
};

/// Runs \p Jobs, earlier ones first, so that one that crashes, stalls or eats memory harms no
/// other. The caller must have no other threads.
void runJobs(llvm::ArrayRef<Job> Jobs, const WorkerLimits &Limits);

} // namespace dimcheck::tool

#endif
