#ifndef DIMCHECK_TOOL_PROJECT_SETUPSCRIPT_H
#define DIMCHECK_TOOL_PROJECT_SETUPSCRIPT_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace dimcheck::tool {

/// What a setup.py spells out for a CUDA build on Linux.
struct SetupScript {
  /// "-DNAME=VALUE" and "-UNAME". A macro that is given different values is left out.
  std::vector<std::string> Macros;
  /// Relative to the script, unless absolute. They may not exist.
  std::vector<std::string> IncludeDirs;
};

/// Reads the literals of \p Source, which is never run.
SetupScript readSetupScript(llvm::StringRef Source);

} // namespace dimcheck::tool

#endif
