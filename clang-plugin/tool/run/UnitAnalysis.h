#ifndef DIMCHECK_TOOL_RUN_UNITANALYSIS_H
#define DIMCHECK_TOOL_RUN_UNITANALYSIS_H

#include "extract/DefinitionFinder.h"
#include "tool/Results.h"
#include "tool/project/Unit.h"

namespace dimcheck::tool {

/// Parses \p Source and runs its checks. It frees little, so it belongs in a worker.
/// \p Precompiled is the path of headers precompiled for it, or empty.
FileResult analyseUnit(const Unit &Source, llvm::StringRef SupportDir, llvm::StringRef Precompiled,
                       const DefinitionFinder &Finder);

} // namespace dimcheck::tool

#endif
