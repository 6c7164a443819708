// What nvcc accepts and clang does not, where the text has no room for the word that clang wants.
// Call each repair with every token that the parser is about to get. It may change that token.

#ifndef DIMCHECK_DIALECT_RECOVERY_TOKENREPAIRS_H
#define DIMCHECK_DIALECT_RECOVERY_TOKENREPAIRS_H

#include "clang/Lex/Token.h"
#include <set>
#include <string>

namespace clang {
class Preprocessor;
} // namespace clang

namespace dimcheck::dialect {

/// Puts a `dim3` before each brace of `k<<<{x, y}, {16, 16}>>>`.
class BracedShapes {
public:
  void repair(clang::Token &Tok, clang::Preprocessor &PP);

private:
  unsigned ShapesLeft = 0;
  int Depth = 0;
  bool AtStart = false;
};

/// Names of member templates, each with the `.`, `->` or `::` before it.
using MemberTemplates = std::set<std::pair<clang::tok::TokenKind, std::string>>;

/// Puts `template` before the name in `x.get<2>(i)`, which needs it if the type of `x` depends on a
/// template's argument.
class TemplateKeywords {
public:
  explicit TemplateKeywords(const MemberTemplates &Known) : Known(Known) {}
  void repair(clang::Token &Tok, clang::Preprocessor &PP);

private:
  const MemberTemplates &Known;
  clang::tok::TokenKind Previous = clang::tok::unknown;
};

} // namespace dimcheck::dialect

#endif
