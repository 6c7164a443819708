#ifndef DIMCHECK_TOOL_RUN_PRECOMPILEDHEADERS_H
#define DIMCHECK_TOOL_RUN_PRECOMPILEDHEADERS_H

#include "tool/cache/ResultCache.h"
#include "tool/run/HeaderPlan.h"
#include "tool/run/Workers.h"

namespace dimcheck::tool {

/// The layers of a plan as they get built. A layer that fails to build is merely not used.
class PrecompiledHeaders {
public:
  PrecompiledHeaders(const HeaderPlan &Plan, llvm::StringRef SupportDir, ResultCache *Cache)
      : Plan(Plan), SupportDir(SupportDir), Cache(Cache), Files(Plan.Layers.size()),
        Layers(Plan.Layers.size()) {}

  /// The path of \p Layer or else of its nearest parent that was built, or empty. The worker that
  /// asks then depends on all that was read to build it.
  std::string use(std::optional<size_t> Layer) const;

  Job jobFor(size_t Index);

private:
  struct Built {
    std::string Path;
    std::string LogKey;
  };

  const HeaderPlan &Plan;
  llvm::StringRef SupportDir;
  ResultCache *Cache;
  std::vector<ScratchFile> Files;
  std::vector<Built> Layers;
};

/// A layer that many runs never need, so the first worker that does builds it, for all.
class LateLayer {
public:
  using Planner = std::optional<HeaderLayer> (*)(const Project &);

  /// A worker's first \p FreeUses go without it, as they may well be the only ones.
  LateLayer(const Project &Sources, Planner Plan, llvm::StringRef SupportDir, unsigned FreeUses)
      : Sources(Sources), Plan(Plan), SupportDir(SupportDir), FreeUses(FreeUses) {}

  /// As PrecompiledHeaders::use(), if the layer suits \p Completed. Call it only in a worker.
  std::string use(const Unit &Completed) const;

private:
  const Project &Sources;
  Planner Plan;
  llvm::StringRef SupportDir;
  ScratchFile File, Record;
  mutable std::optional<std::optional<HeaderLayer>> Planned;
  mutable unsigned FreeUses;
};

/// Makes a job's work return two parts: its own bytes, and the log of what it observed.
std::function<std::string()> observed(std::function<std::string()> Work);

} // namespace dimcheck::tool

#endif
