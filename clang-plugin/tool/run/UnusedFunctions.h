#ifndef DIMCHECK_TOOL_RUN_UNUSEDFUNCTIONS_H
#define DIMCHECK_TOOL_RUN_UNUSEDFUNCTIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

namespace dimcheck::tool {

/// The names of the free functions in \p Headers that \p Uses cannot lead to, and that neither hold
/// nor lead to anything that a check looks at. It reads tokens alone, and errs towards too few.
/// A null must follow each text.
llvm::StringSet<> findUnusedFunctions(llvm::ArrayRef<llvm::StringRef> Uses,
                                      llvm::ArrayRef<llvm::StringRef> Headers);

} // namespace dimcheck::tool

#endif
