#ifndef DIMCHECK_TOOL_RUN_PRINTS_H
#define DIMCHECK_TOOL_RUN_PRINTS_H

#include "tool/run/TextDeclarations.h"

namespace dimcheck::tool {

/// The statements in \p Code that only print to a standard stream, without their semicolons. Each
/// `<<` there has dozens of templates for candidates.
std::vector<llvm::ArrayRef<Word>> findPrints(llvm::ArrayRef<Word> Code,
                                             const TextDeclarations &Text);

} // namespace dimcheck::tool

#endif
