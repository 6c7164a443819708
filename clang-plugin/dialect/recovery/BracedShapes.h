#ifndef DIMCHECK_DIALECT_RECOVERY_BRACEDSHAPES_H
#define DIMCHECK_DIALECT_RECOVERY_BRACEDSHAPES_H

#include "clang/Lex/Token.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace dimcheck::dialect {

/// nvcc accepts `k<<<{x, y}, {16, 16}>>>`, and clang does not. The text has no room for a `dim3`
/// before each brace, so this puts one among the tokens.
class BracedShapes {
public:
  /// Call it with each token that \p PP is about to give the parser. It may change \p Tok.
  void repair(clang::Token &Tok, clang::Preprocessor &PP);

private:
  unsigned ShapesLeft = 0;
  int Depth = 0;
  bool AtStart = false;
};

} // namespace dimcheck::dialect

#endif
