#include "dialect/recovery/BracedShapes.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace dimcheck::dialect {

void BracedShapes::repair(Token &Tok, Preprocessor &PP) {
  bool BeginsShape = std::exchange(AtStart, false);
  if (Tok.is(tok::lesslessless)) {
    ShapesLeft = 2;
    Depth = 0;
    AtStart = true;
    return;
  }
  if (ShapesLeft == 0)
    return;
  Depth += Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
           Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
  if (Tok.isOneOf(tok::greatergreatergreater, tok::semi) || Depth < 0)
    ShapesLeft = 0;
  else if (Tok.is(tok::comma) && Depth == 0)
    AtStart = --ShapesLeft > 0;
  // A parse that may be taken back has already kept the token as it was.
  if (!BeginsShape || Tok.isNot(tok::l_brace) || PP.isBacktrackEnabled())
    return;
  auto Brace = std::make_unique<Token[]>(1);
  Brace[0] = Tok;
  PP.EnterTokenStream(std::move(Brace), 1, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  Tok.setKind(tok::identifier);
  Tok.setIdentifierInfo(PP.getIdentifierInfo("dim3"));
}

} // namespace dimcheck::dialect
