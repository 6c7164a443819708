#include "extract/ParseGaps.h"
#include "extract/Syntax.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace dimcheck {

using Tokens = SmallVector<Token, 8>;

static StringRef wordOf(const Token &T) {
  return T.is(tok::raw_identifier) ? T.getRawIdentifier() : "";
}

/// The tokens that start from \p Begin up to \p End, without directives and what they enclose.
static Tokens lex(SourceLocation Begin, SourceLocation End, const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  auto [File, From] = SM.getDecomposedLoc(Begin);
  auto [EndFile, To] = SM.getDecomposedLoc(End);
  Tokens Result;
  if (Begin.isInvalid() || File != EndFile || From >= To)
    return Result;
  StringRef Text = SM.getBufferData(File);
  Lexer Raw(SM.getLocForStartOfFile(File), Context.getLangOpts(), Text.begin(), Text.begin() + From,
            Text.end());
  bool InDirective = false;
  bool AfterHash = false;
  std::optional<size_t> Conditional;
  Token T;
  for (Raw.LexFromRawLexer(T); T.isNot(tok::eof) && SM.getFileOffset(T.getLocation()) < To;
       Raw.LexFromRawLexer(T)) {
    if (T.isAtStartOfLine())
      InDirective = T.is(tok::hash);
    StringRef Directive = InDirective && AfterHash ? wordOf(T) : "";
    if (Conditional && (Directive.starts_with("el") || Directive == "endif"))
      Result.truncate(*Conditional);
    if (Directive.starts_with("el") || (!Conditional && Directive.starts_with("if")))
      Conditional = Result.size();
    AfterHash = T.is(tok::hash);
    if (!InDirective)
      Result.push_back(T);
  }
  return Result;
}

static bool mayChange(const Token *Before, const Token *After) {
  return (Before && Before->isOneOf(tok::amp, tok::plusplus, tok::minusminus, tok::star,
                                    tok::greatergreater)) ||
         !After || !After->isOneOf(tok::plus, tok::minus, tok::star, tok::slash, tok::percent);
}

static ParseGap gapOf(const Tokens &Lost) {
  ParseGap Gap;
  bool Tests = llvm::any_of(Lost, [](const Token &T) { return wordOf(T) == "if"; });
  for (size_t I = 0; I < Lost.size(); ++I) {
    if (Lost[I].is(tok::lesslessless))
      Gap.Launches.push_back(Lost[I].getLocation());
    else if (Lost[I].is(tok::raw_identifier) &&
             (Tests ||
              mayChange(I ? &Lost[I - 1] : nullptr, I + 1 < Lost.size() ? &Lost[I + 1] : nullptr)))
      Gap.Names.push_back(wordOf(Lost[I]));
  }
  return Gap;
}

/// Drops `NAME` or `NAME(...)` from the end of \p Lost.
static void dropLastMacro(Tokens &Lost) {
  for (int Depth = 0; !Lost.empty();) {
    Token Last = Lost.pop_back_val();
    Depth += Last.is(tok::r_paren) - Last.is(tok::l_paren);
    if (Depth == 0 && Last.isNot(tok::l_paren))
      break;
  }
}

std::optional<ParseGap> gapBefore(const CompoundStmt *Block, unsigned Index,
                                  const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  SourceLocation Last = Index ? Block->body_begin()[Index - 1]->getEndLoc() : Block->getLBracLoc();
  SourceLocation Next =
      Index < Block->size() ? Block->body_begin()[Index]->getBeginLoc() : Block->getRBracLoc();
  if (Last.isInvalid() || Next.isInvalid())
    return std::nullopt;
  Tokens Lost = lex(SM.getExpansionRange(Last).getEnd(), SM.getExpansionLoc(Next), Context);
  if (!Lost.empty())
    Lost.erase(Lost.begin());
  if (const auto *Rest =
          Index < Block->size() ? dyn_cast<NullStmt>(Block->body_begin()[Index]) : nullptr;
      Rest && Rest->hasLeadingEmptyMacro() && Next.isFileID())
    dropLastMacro(Lost);
  if (llvm::none_of(Lost, [](const Token &T) { return T.is(tok::raw_identifier); }))
    return std::nullopt;
  return gapOf(Lost);
}

static Tokens tokensOf(SourceRange Range, const ASTContext &Context) {
  CharSourceRange InFile = Context.getSourceManager().getExpansionRange(Range);
  return lex(InFile.getBegin(), InFile.getEnd().getLocWithOffset(1), Context);
}

ParseGap gapOver(SourceRange Range, const ASTContext &Context) {
  return gapOf(tokensOf(Range, Context));
}

bool isTypoCorrection(const DeclRefExpr *Ref, const ASTContext &Context) {
  StringRef Name = nameOf(Ref->getDecl());
  const SourceManager &SM = Context.getSourceManager();
  SmallString<32> Buffer;
  if (Name.empty() || Ref->getDecl()->isImplicit() || Ref->getLocation().isInvalid())
    return false;
  StringRef Spelt =
      Lexer::getSpelling(SM.getSpellingLoc(Ref->getLocation()), Buffer, SM, Context.getLangOpts());
  // Clang corrects at most a third of a name. A reference that it makes up, as for a lambda's
  // `[&]`, is at some other token.
  return Spelt != Name && Spelt.edit_distance(Name) <= Spelt.size() / 3;
}

} // namespace dimcheck
