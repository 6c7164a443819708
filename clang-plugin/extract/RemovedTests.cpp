#include "extract/RemovedTests.h"
#include "extract/Syntax.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace dimcheck {

/// Whether \p S is what is left of an assertion that is turned off.
static bool doesNothing(const Stmt *S, const ASTContext &Context) {
  auto IsFalse = [&](const Expr *E) { return constantValue(E, Context) == 0; };
  if (!S || isa<NullStmt>(S))
    return true;
  if (const auto *E = dyn_cast<Expr>(S))
    return !E->containsErrors() && !E->HasSideEffects(Context);
  if (const auto *Loop = dyn_cast<WhileStmt>(S))
    return IsFalse(Loop->getCond());
  if (const auto *If = dyn_cast<IfStmt>(S); If && IsFalse(If->getCond()))
    return doesNothing(If->getElse(), Context);
  return isa<CompoundStmt, DoStmt>(S) &&
         llvm::all_of(S->children(), [&](const Stmt *Part) { return doesNothing(Part, Context); });
}

/// As SourceManager::getFileLoc(), but the last token of a macro's call rather than the first.
static SourceLocation endInFile(SourceLocation Loc, const SourceManager &SM) {
  while (Loc.isMacroID())
    Loc = SM.isMacroArgExpansion(Loc) ? SM.getImmediateSpellingLoc(Loc)
                                      : SM.getImmediateExpansionRange(Loc).getEnd();
  return Loc;
}

/// Whether \p Call, `NAME(...)`, may rule out large sizes or remainders. In a branch of an `#if`
/// that was skipped, a comparison is no sign of an assertion.
static bool restrictsSizes(ArrayRef<Token> Call, bool MayBeSkipped, bool OnDevice) {
  StringRef Name = Call.front().getRawIdentifier();
  ArrayRef<Token> Arguments = Call.drop_front(2);
  auto Has = [&](auto... Kinds) {
    return llvm::any_of(Arguments, [&](const Token &T) { return (T.is(Kinds) || ...); });
  };
  bool Asserts = Name.contains_insensitive("assert");
  if (Arguments.front().is(tok::string_literal) || (MayBeSkipped && !Asserts))
    return false;
  if (Name == "assert" && !MayBeSkipped)
    return true;
  // A kernel mostly asserts that an index is in range, which says nothing of the grid.
  if (OnDevice)
    return Has(tok::percent);
  for (auto [T, Next] : llvm::zip(Arguments, Arguments.drop_front()))
    if (T.isOneOf(tok::greater, tok::greaterequal) && Next.isNot(tok::numeric_constant))
      return true;
  return Has(tok::percent, tok::equalequal, tok::less, tok::lessequal) ||
         (Asserts && Has(tok::amp, tok::l_paren));
}

/// Adds the identifiers of the assertions whose tokens start from \p Begin up to \p End.
static void addNames(SourceLocation Begin, SourceLocation End, bool OnDevice,
                     const ASTContext &Context, SmallVectorImpl<StringRef> &Names) {
  const SourceManager &SM = Context.getSourceManager();
  if (Begin.isInvalid() || End.isInvalid())
    return;
  auto [File, From] = SM.getDecomposedLoc(Begin);
  auto [EndFile, To] = SM.getDecomposedLoc(End);
  StringRef Text = SM.getBufferData(File);
  if (File != EndFile || !Text.slice(From, To).contains('('))
    return;

  Lexer Raw(SM.getLocForStartOfFile(File), Context.getLangOpts(), Text.begin(), Text.begin() + From,
            Text.end());
  SmallVector<Token> Call;
  bool MayBeSkipped = false;
  unsigned Depth = 0;
  for (Token T; !Raw.LexFromRawLexer(T) && SM.getFileOffset(T.getLocation()) < To;) {
    MayBeSkipped |= T.is(tok::hash);
    if (Depth == 0 && T.isNot(tok::l_paren))
      Call.clear();
    Call.push_back(T);
    Depth += T.is(tok::l_paren);
    if (T.isNot(tok::r_paren) || Depth == 0)
      continue;
    --Depth;
    if (Depth == 0 && Call.front().is(tok::raw_identifier) &&
        restrictsSizes(Call, MayBeSkipped, OnDevice))
      for (const Token &Part : llvm::drop_begin(Call))
        if (Part.is(tok::raw_identifier))
          Names.push_back(Part.getRawIdentifier());
  }
}

SmallVector<StringRef> namesInRemovedTests(const CompoundStmt *Block, unsigned Index, bool OnDevice,
                                           const ASTContext &Context) {
  const SourceManager &SM = Context.getSourceManager();
  const Stmt *Next = Index < Block->size() ? Block->body_begin()[Index] : nullptr;
  SourceLocation Before =
      Index ? Block->body_begin()[Index - 1]->getEndLoc() : Block->getLBracLoc();
  SourceLocation Start = Next ? Next->getBeginLoc() : Block->getRBracLoc();
  SmallVector<StringRef> Names;
  addNames(endInFile(Before, SM), SM.getFileLoc(Start), OnDevice, Context, Names);
  if (Next && Start.isMacroID() && doesNothing(Next, Context))
    addNames(SM.getFileLoc(Start), endInFile(Start, SM).getLocWithOffset(1), OnDevice, Context,
             Names);
  return Names;
}

} // namespace dimcheck
