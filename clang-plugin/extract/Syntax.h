#ifndef DIMCHECK_EXTRACT_SYNTAX_H
#define DIMCHECK_EXTRACT_SYNTAX_H

#include "model/Launch.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include <optional>

// Small questions about declarations, types and source text.

namespace dimcheck {

inline Location encode(clang::SourceLocation Loc) { return Loc.getRawEncoding(); }
inline clang::SourceLocation decode(Location Loc) {
  return clang::SourceLocation::getFromRawEncoding(Loc);
}

/// The same for all copies that macros make of one piece of text in one use.
using Place = std::pair<Location, Location>;
Place placeOf(Location Loc, const clang::SourceManager &SM);

/// Empty for an operator, a constructor or an unnamed declaration.
llvm::StringRef nameOf(const clang::NamedDecl *D);
/// The name of a class type. Empty for other types.
llvm::StringRef recordName(clang::QualType Type);
inline bool isDim3(clang::QualType Type) { return recordName(Type) == "dim3"; }
/// The outermost namespace around \p D.
llvm::StringRef libraryOf(const clang::Decl *D);
/// Declared by the compiler or in a system header.
bool isSystem(const clang::Decl *D);
/// Whether \p D belongs to C, C++ or CUDA, which mark the functions that do not return.
bool alwaysReturns(const clang::NamedDecl *D);
/// Whether \p D starts as zero, or as its class makes it by default.
bool startsEmpty(const clang::VarDecl *D);
/// Whether \p Function takes references only to make an object of them, as std::make_shared does.
bool onlyMakesObject(const clang::FunctionDecl *Function);
/// Whether \p D is a variable in device memory.
bool isOnDevice(const clang::VarDecl *D);
/// Whether code that is given a pointer to \p Pointee could change a size through it.
bool holdsState(clang::QualType Pointee);
/// The key of a field in a record Value.
llvm::StringRef keyOf(const clang::FieldDecl *Field, TermPool &Terms);
/// Whether \p Record is a union whose members have one type, and so are names for one value.
bool hasOnlySynonyms(const clang::RecordDecl *Record);

/// Empty for anything but an arithmetic or enumeration type of at most 64 bits.
std::optional<NumberType> numberType(clang::QualType Type, const clang::ASTContext &Context);
/// One where the size is not known.
Integer sizeOf(clang::QualType Type, const clang::ASTContext &Context);
/// The size of what a pointer to \p Type leads to, through any arrays. Zero where that is not
/// known.
Integer elementBytes(clang::QualType Type, const clang::ASTContext &Context);
/// Whether \p Type is an integer that is neither a flag nor an enumeration.
inline bool isCount(clang::QualType Type) {
  return Type->isIntegerType() && !Type->isBooleanType() && !Type->isEnumeralType();
}
std::optional<Integer> constantValue(const clang::Expr *E, const clang::ASTContext &Context);

/// Clang keeps no body for an instance in which any statement fails. If \p D is such a kernel, this
/// is its template, in which whatever depends on no type can still be evaluated. Otherwise null.
const clang::FunctionDecl *patternOfFailedKernel(const clang::Decl *D);

/// The function, or the template's own, that \p E names within a template. Null unless there is
/// one.
const clang::FunctionDecl *onlyFunctionNamedBy(const clang::Expr *E);
/// The same for what \p Call calls, if its arguments can be matched to the parameters.
const clang::FunctionDecl *onlyCandidateOf(const clang::CallExpr *Call);

/// The characters of \p E in a file. Invalid if it is only part of a macro's expansion.
clang::CharSourceRange fileRange(const clang::Expr *E, const clang::ASTContext &Context);
/// The text of \p E on one line.
std::string textOf(const clang::Expr *E, const clang::ASTContext &Context);

/// \p E without parentheses, conversions, temporaries and copies.
const clang::Expr *written(const clang::Expr *E);

/// The CUDA runtime functions that launch a kernel.
enum class LaunchForm { None, Chevrons, ArgumentArray, Config, ConfigAndArray, GraphNode };
LaunchForm launchForm(const clang::CallExpr *Call);
/// What stands between `<<<` and `>>>`, with the defaults. Empty if that failed to parse.
llvm::ArrayRef<const clang::Expr *> configurationOf(const clang::CallExpr *Launch);

} // namespace dimcheck

#endif
