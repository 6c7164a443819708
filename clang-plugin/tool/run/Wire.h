#ifndef DIMCHECK_TOOL_RUN_WIRE_H
#define DIMCHECK_TOOL_RUN_WIRE_H

#include "tool/Results.h"
#include "tool/run/Checkpoint.h"
#include "llvm/ADT/StringRef.h"

namespace dimcheck::tool {

/// Carries a result from a worker to its parent, the same program. Paths and source lines need not
/// be UTF-8, so JSON would not do.
std::string encodeResult(FileResult Result);
FileResult decodeResult(llvm::StringRef Bytes);

/// The same from a parse to its checkpoint.
std::string encodeLessons(Lessons &Learnt);
void decodeLessons(llvm::StringRef Bytes, Lessons &Learnt);

} // namespace dimcheck::tool

#endif
