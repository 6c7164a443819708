#ifndef DIMCHECK_TOOL_MESSAGES_H
#define DIMCHECK_TOOL_MESSAGES_H

#include "llvm/ADT/Twine.h"
#include <string>

namespace dimcheck::tool {

/// \p Text with control characters replaced, so that it can neither start a line of its own nor
/// drive a terminal.
std::string printable(llvm::StringRef Text);

/// Such as "1 file" and "2 files".
std::string counted(size_t Count, llvm::StringRef One, llvm::StringRef Many);

/// Messages about the run itself, on standard error. Findings go to standard output.
void printNote(const llvm::Twine &Text);
void printError(const llvm::Twine &Text);

} // namespace dimcheck::tool

#endif
