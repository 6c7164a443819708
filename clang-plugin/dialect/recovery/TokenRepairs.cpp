#include "dialect/recovery/TokenRepairs.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace dimcheck::dialect {

/// Has the parser read \p Word and then \p Tok.
static void putBefore(Token &Tok, StringRef Word, Preprocessor &PP) {
  // A parse that may be taken back has already kept the token as it was.
  if (PP.isBacktrackEnabled())
    return;
  auto Next = std::make_unique<Token[]>(1);
  Next[0] = Tok;
  PP.EnterTokenStream(std::move(Next), 1, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  IdentifierInfo *Name = PP.getIdentifierInfo(Word);
  Tok.setKind(Name->getTokenID());
  Tok.setIdentifierInfo(Name);
}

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
  if (BeginsShape && Tok.is(tok::l_brace))
    putBefore(Tok, "dim3", PP);
}

void TemplateKeywords::repair(Token &Tok, Preprocessor &PP) {
  tok::TokenKind Before = std::exchange(Previous, Tok.getKind());
  if (Known.empty() || Tok.isNot(tok::identifier) ||
      !Known.count({Before, Tok.getIdentifierInfo()->getName().str()}))
    return;
  // Another class may have a field of that name, but its comparisons have a space.
  if (PP.getSourceManager().getCharacterData(Tok.getLocation())[Tok.getLength()] == '<')
    putBefore(Tok, "template", PP);
}

} // namespace dimcheck::dialect
