// Parts of the libraries that cost much of a parse, and change nothing that a check sees.

#ifndef DIMCHECK_TOOL_RUN_LEANLIBRARIES_H
#define DIMCHECK_TOOL_RUN_LEANLIBRARIES_H

#include "clang/AST/Decl.h"
#include "clang/Lex/Preprocessor.h"

namespace dimcheck::tool {

/// Has `static_assert` stand for nothing within the standard library. Its assertions hold in code
/// that compiles, and instantiate many traits.
void dropLibraryAssertions(clang::Preprocessor &PP);

/// If \p Class is one of the toolkit's 16-bit floating-point types, has it become an integer by way
/// of `float`. Clang tries each of a dozen conversions for each of some 300 built-in operators.
void dropHalfConversions(clang::TagDecl &Class);

} // namespace dimcheck::tool

#endif
