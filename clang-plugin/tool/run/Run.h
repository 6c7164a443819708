#ifndef DIMCHECK_TOOL_RUN_RUN_H
#define DIMCHECK_TOOL_RUN_RUN_H

#include "tool/Results.h"
#include "tool/project/Project.h"

namespace dimcheck::tool {

/// Analyses in parallel every unit that the cache lacks, and shows progress. The results are in the
/// units' order.
llvm::Expected<std::vector<FileResult>> analyseProject(const Project &Sources, const Options &Opts);

} // namespace dimcheck::tool

#endif
