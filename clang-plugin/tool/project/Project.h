#ifndef DIMCHECK_TOOL_PROJECT_PROJECT_H
#define DIMCHECK_TOOL_PROJECT_PROJECT_H

#include "tool/Options.h"
#include "tool/project/Database.h"
#include "tool/project/FlagInference.h"

namespace dimcheck::tool {

/// What the command line asks to have analysed.
struct Project {
  /// Sorted by file. A file that the build compiles in several ways is here once for each.
  std::vector<Unit> Units;
  /// Further sources, in which the units' kernels and helpers may be defined. Their flags are
  /// completed on demand.
  std::vector<Unit> Others;
  /// The entries of the compile database that are not CUDA.
  std::vector<DatabaseEntry> HostEntries;
  std::unique_ptr<FlagInference> Inference;
  /// The one that holds all the units, with those left out because they have not changed.
  std::string Folder;
};

/// Fails on a usage error. Trouble with a single file is left in its Unit::Failure.
llvm::Expected<Project> loadProject(const Options &Opts);

/// \p Source with its flags inferred and its includes followed, if that has not been done.
Unit completed(Unit Source, FlagInference &Inference);

/// The flags with which clang reads \p Source.
std::vector<std::string> clangFlags(const Unit &Source, llvm::StringRef SupportDir);

} // namespace dimcheck::tool

#endif
