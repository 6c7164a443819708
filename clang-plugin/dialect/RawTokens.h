#ifndef DIMCHECK_DIALECT_RAWTOKENS_H
#define DIMCHECK_DIALECT_RAWTOKENS_H

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

namespace dimcheck::dialect {

/// Lexes \p Source as C++ without preprocessing it, and calls \p Visit with each token and the
/// offset of its end. The last token is the end of the file. A null must follow \p Source.
template <typename Visitor> void forEachRawToken(llvm::StringRef Source, Visitor Visit) {
  clang::LangOptions Language;
  Language.CPlusPlus = Language.CPlusPlus11 = Language.CPlusPlus14 = true;
  Language.LineComment = Language.RawStringLiterals = true;
  clang::Lexer Lex(clang::SourceLocation(), Language, Source.begin(), Source.begin(), Source.end());
  clang::Token Tok;
  do {
    Lex.LexFromRawLexer(Tok);
    Visit(Tok, static_cast<size_t>(Lex.getBufferLocation() - Source.begin()));
  } while (Tok.isNot(clang::tok::eof));
}

} // namespace dimcheck::dialect

#endif
