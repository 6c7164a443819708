#ifndef DIMCHECK_TOOL_RUN_IDLEUNIT_H
#define DIMCHECK_TOOL_RUN_IDLEUNIT_H

#include "tool/Results.h"
#include "tool/project/Unit.h"

namespace dimcheck::tool {

/// The result of \p Source, whose text has nothing to check, from a search for its headers alone.
/// Nothing if clang finds one of the user's whose text was not seen, so that it must be parsed
/// after all.
std::optional<FileResult> passOverIdleUnit(const Unit &Source, llvm::StringRef SupportDir);

} // namespace dimcheck::tool

#endif
