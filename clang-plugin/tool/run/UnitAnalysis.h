#ifndef DIMCHECK_TOOL_RUN_UNITANALYSIS_H
#define DIMCHECK_TOOL_RUN_UNITANALYSIS_H

#include "extract/DefinitionFinder.h"
#include "tool/Results.h"
#include "tool/run/Parse.h"

namespace dimcheck::tool {

/// Parses \p Source and runs its checks. It frees little, so it belongs in a worker.
FileResult analyseUnit(const Unit &Source, llvm::StringRef SupportDir,
                       const HeaderFinder &Precompiled, const DefinitionFinder &Finder);

} // namespace dimcheck::tool

#endif
