#ifndef DIMCHECK_EXTRACT_DEFINITIONFINDER_H
#define DIMCHECK_EXTRACT_DEFINITIONFINDER_H

#include <functional>

namespace clang {
class FunctionDecl;
} // namespace clang

namespace dimcheck {

/// Finds the body of a kernel or shape helper that this file only declares. The result may belong
/// to another ASTContext, which must outlive the analysis. Null means that none was found.
using DefinitionFinder = std::function<const clang::FunctionDecl *(const clang::FunctionDecl &)>;

} // namespace dimcheck

#endif
