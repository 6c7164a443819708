#ifndef DIMCHECK_TOOL_RUN_RUN_H
#define DIMCHECK_TOOL_RUN_RUN_H

#include "tool/Results.h"
#include "tool/project/Project.h"

namespace dimcheck::tool {

/// Analyses every unit in parallel, with progress on a terminal. The results are in their order.
std::vector<FileResult> analyseProject(const Project &Sources, const Options &Opts);

} // namespace dimcheck::tool

#endif
