#ifndef DIMCHECK_TOOL_RUN_UNUSEDFUNCTIONS_H
#define DIMCHECK_TOOL_RUN_UNUSEDFUNCTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

namespace dimcheck::tool {

/// The functions in \p Headers that \p Uses cannot lead to, and that neither hold nor lead to
/// anything that a check looks at. It reads tokens alone, and errs towards too few. Each is given
/// as `class::name`, with no class for a free function and no name for constructors and operators.
/// A call of one of \p Launchers counts as a launch. A null must follow each text.
llvm::StringSet<> findUnusedFunctions(llvm::ArrayRef<llvm::StringRef> Uses,
                                      llvm::ArrayRef<llvm::StringRef> Headers,
                                      const llvm::StringSet<> &Launchers = {});

} // namespace dimcheck::tool

#endif
