#ifndef DIMCHECK_TOOL_CACHE_RESULTCACHE_H
#define DIMCHECK_TOOL_CACHE_RESULTCACHE_H

#include "tool/cache/Observations.h"
#include "tool/cache/Store.h"
#include "tool/run/Definitions.h"

namespace dimcheck::tool {

/// Keeps each unit's result, in its wire form, with the log of what its worker observed. An entry
/// is found by the unit's path, flags and configuration and the build of dimcheck, and is used only
/// if every observation still holds.
class ResultCache {
public:
  ResultCache(Store Entries, const Project &Sources, const Options &Opts, DefinitionIndex &Index);

  std::optional<std::string> find(const Unit &Source);

  /// Keeps a log that several units rest on, such as that of their precompiled headers, and returns
  /// its key.
  std::string share(llvm::StringRef Log);
  void keep(const Unit &Source, llvm::StringRef Result, llvm::StringRef Log);

  const Store &store() const { return Entries; }

private:
  std::string keyOf(const Unit &Source) const;
  bool holds(const Observation &Seen);
  bool holds(llvm::StringRef Log);
  uint64_t ask(Observation::Question Asked, llvm::StringRef Subject);

  Store Entries;
  const Project &Sources;
  const Options &Opts;
  DefinitionIndex &Index;
  /// What every key of this run has in common.
  std::string Setting;

  /// What is known today of one subject, so that no question is asked twice.
  struct Known {
    std::optional<uint64_t> Stamp, Answer;
  };
  llvm::StringMap<Known> Today[Observation::Shared + 1];
};

} // namespace dimcheck::tool

#endif
