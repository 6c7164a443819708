// How the analysis recognises what dimcheck declared in place of an absent header.

#ifndef DIMCHECK_DIALECT_STANDINMARK_H
#define DIMCHECK_DIALECT_STANDINMARK_H

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"

namespace dimcheck {

inline constexpr llvm::StringLiteral StandInAnnotation = "dimcheck.absent";
/// In place of `__shared__`, on a variable whose constructor clang refuses there.
inline constexpr llvm::StringLiteral SharedAnnotation = "dimcheck.shared";

/// In place of an array's bound that only an absent header would make a constant. It is rare
/// in real code, and small, since clang evaluates each field of each element of a static array.
inline constexpr unsigned UnknownExtent = 251;

inline bool hasUnknownExtent(clang::QualType Type) {
  const auto *Array =
      llvm::dyn_cast_or_null<clang::ConstantArrayType>(Type->getAsArrayTypeUnsafe());
  return Array && (Array->getSize() == UnknownExtent || hasUnknownExtent(Array->getElementType()));
}

inline bool hasAnnotation(const clang::Decl *D, llvm::StringRef Text) {
  return llvm::any_of(D->specific_attrs<clang::AnnotateAttr>(),
                      [&](const auto *Mark) { return Mark->getAnnotation() == Text; });
}

/// Whether \p D is a stand-in or a member of one. Only its name is the user's: it may really be a
/// macro, and its type, value and effects are unknown.
inline bool isStandIn(const clang::Decl *D) {
  if (!D)
    return false;
  if (hasAnnotation(D, StandInAnnotation))
    return true;
  // The user's own definition of a member is real code.
  return !D->isOutOfLine() &&
         isStandIn(llvm::dyn_cast_or_null<clang::CXXRecordDecl>(D->getDeclContext()));
}

/// Whether \p Type, or the element of that array, is a stand-in, whose size is unknown.
inline bool isStandIn(clang::QualType Type) {
  if (Type.isNull())
    return false;
  if (hasUnknownExtent(Type))
    return true;
  if (const auto *Alias = Type->getAs<clang::TypedefType>())
    return isStandIn(Alias->getDecl()) || isStandIn(Alias->desugar());
  if (const clang::ArrayType *Array = Type->getAsArrayTypeUnsafe())
    return isStandIn(Array->getElementType());
  return isStandIn(Type->getAsCXXRecordDecl());
}

} // namespace dimcheck

#endif
