// How the analysis learns that only some instances of a generic lambda were made.

#ifndef DIMCHECK_DIALECT_SAMPLEDCODE_H
#define DIMCHECK_DIALECT_SAMPLEDCODE_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"

namespace dimcheck {

/// No attribute can be written on the file itself, so those that it has are these marks.
inline bool isSampled(clang::SourceLocation Loc, const clang::ASTContext &Context) {
  const clang::SourceManager &Sources = Context.getSourceManager();
  return llvm::any_of(Context.getTranslationUnitDecl()->specific_attrs<clang::AnnotateAttr>(),
                      [&](const clang::Attr *Mark) {
                        clang::CharSourceRange Range = Sources.getExpansionRange(Mark->getRange());
                        return Loc.isValid() &&
                               Sources.isPointWithin(Sources.getExpansionLoc(Loc), Range.getBegin(),
                                                     Range.getEnd());
                      });
}

inline void markAsSampled(clang::SourceRange Code, clang::ASTContext &Context) {
  if (!isSampled(Code.getEnd(), Context))
    Context.getTranslationUnitDecl()->addAttr(
        clang::AnnotateAttr::CreateImplicit(Context, "dimcheck.sampled", nullptr, 0, Code));
}

} // namespace dimcheck

#endif
