#ifndef DIMCHECK_TOOL_PROJECT_LIBRARIES_H
#define DIMCHECK_TOOL_PROJECT_LIBRARIES_H

#include "tool/project/Unit.h"

namespace dimcheck::tool {

/// Has \p Source read the built-in declarations of CUB, Thrust and cooperative groups, if they seem
/// to have all that it uses. The toolkit's own take many times as long as the rest of a file.
/// \p Names are those that its text takes from the libraries, as in Outline.
void preferBuiltInLibraries(Unit &Source, const std::set<llvm::StringRef> &Names,
                            llvm::StringRef SupportDir);

/// \p Source with the toolkit's own headers for those.
Unit withRealLibraries(Unit Source);

} // namespace dimcheck::tool

#endif
