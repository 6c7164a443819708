#ifndef DIMCHECK_DIALECT_PREPROCESSING_H
#define DIMCHECK_DIALECT_PREPROCESSING_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace dimcheck::dialect {

/// What the parser reads in place of the user's file \p Source, if that differs. It has the same
/// length, so fix-its apply to the original.
std::optional<std::string> repairSource(llvm::StringRef Source);

/// Makes \p PP accept `<< <` and `>> >` outside system headers, see the launches that are hidden
/// from device code, and carry on after a missing header or many errors, where clang would stop
/// instantiating templates and so lose launches. The errors are still reported. Call it before
/// lexing starts; later calls, and calls for languages other than CUDA, do nothing.
void readNvccDialect(clang::Preprocessor &PP);

/// Has `#define NDEBUG` do nothing, since assertions tell what sizes are possible. It is not for a
/// parse that other checks share.
void keepAssertions(clang::Preprocessor &PP);

} // namespace dimcheck::dialect

#endif
