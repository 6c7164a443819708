#ifndef DIMCHECK_TOOL_PROJECT_SELECTION_H
#define DIMCHECK_TOOL_PROJECT_SELECTION_H

#include "tool/Options.h"
#include "llvm/Support/Error.h"

namespace dimcheck::tool {

/// What the paths on the command line stand for. They may be all that a pull request touches.
struct Selection {
  /// The folders, and the files that may be CUDA.
  std::vector<std::string> Checked;
  /// The files whose dependents are checked too, wherever in the project those are.
  std::vector<std::string> WithDependents;
  /// The files that are deleted, or in another language.
  std::vector<std::string> Skipped;
};

/// Fails for a path that never existed. Its paths are canonical.
llvm::Expected<Selection> sortInputs(const Options &Opts);

/// The folder in which to look for the dependents of \p File.
std::string projectAround(llvm::StringRef File);

} // namespace dimcheck::tool

#endif
