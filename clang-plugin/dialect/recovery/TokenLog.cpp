#include "dialect/recovery/TokenLog.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace dimcheck::dialect {
namespace {

/// Keeps the search for a closing bracket from taking quadratic time.
constexpr TokenLog::Index MaxSpan = 2000;

class UserCodeTracker : public PPCallbacks {
public:
  UserCodeTracker(const SourceManager &Sources, bool &InUserCode)
      : Sources(Sources), InUserCode(InUserCode) {}

  void FileChanged(SourceLocation Loc, FileChangeReason, SrcMgr::CharacteristicKind Kind,
                   FileID) override {
    InUserCode = !SrcMgr::isSystem(Kind) && Sources.getFileEntryRefForID(Sources.getFileID(Loc));
  }

private:
  const SourceManager &Sources;
  bool &InUserCode;
};

int anglesClosedBy(const Token &Tok) {
  return Tok.is(tok::greater) + 2 * Tok.is(tok::greatergreater) +
         3 * Tok.is(tok::greatergreatergreater);
}

} // namespace

void TokenLog::record(Preprocessor &PP, const MemberTemplates &Templates) {
  PP.addPPCallbacks(std::make_unique<UserCodeTracker>(PP.getSourceManager(), InUserCode));
  PP.setTokenWatcher([this, &PP, Shapes = BracedShapes(),
                      Keywords = TemplateKeywords(Templates)](const Token &Tok) mutable {
    if (!InUserCode || Tok.isAnnotation())
      return;
    Tokens.push_back(Tok);
    // There is only one watcher, and what it is shown is the parser's own token.
    Shapes.repair(const_cast<Token &>(Tok), PP);
    Keywords.repair(const_cast<Token &>(Tok), PP);
  });
}

const Token TokenLog::Outside = [] {
  Token Tok;
  Tok.startToken();
  Tok.setKind(tok::eof);
  return Tok;
}();

StringRef TokenLog::nameAt(Index At) const {
  return (*this)[At].is(tok::identifier) ? Tokens[At].getIdentifierInfo()->getName() : "";
}

TokenLog::Index TokenLog::afterBrackets(Index Open) const {
  Index At = Open;
  for (int Depth = 0; At < std::min(size(), Open + MaxSpan) && (At == Open || Depth > 0); ++At)
    Depth += Tokens[At].isOneOf(tok::l_paren, tok::l_square, tok::l_brace) -
             Tokens[At].isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
  return At;
}

std::optional<TokenLog::TemplateArguments> TokenLog::templateArguments(Index Open) const {
  if ((*this)[Open].isNot(tok::less))
    return std::nullopt;
  TemplateArguments Result;
  if (!anglesClosedBy((*this)[Open + 1]))
    Result.Starts.push_back(Open + 1);
  int Depth = 1;
  for (Index At = Open + 1; At < std::min(size(), Open + MaxSpan); ++At) {
    const Token &Tok = Tokens[At];
    if (Tok.isOneOf(tok::l_paren, tok::l_square))
      At = afterBrackets(At) - 1;
    else if (Tok.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::r_paren, tok::r_square,
                         tok::ampamp, tok::pipepipe, tok::equal, tok::question))
      break;
    else if (Tok.is(tok::comma) && Depth == 1)
      Result.Starts.push_back(At + 1);
    Depth += Tok.is(tok::less) - anglesClosedBy(Tok);
    if (Depth <= 0) {
      Result.End = At + (Depth == 0);
      return Result;
    }
  }
  return std::nullopt;
}

TokenLog::Index TokenLog::kernelBefore(Index Chevron) const {
  for (Index At = Chevron - 1;; At -= 2) {
    for (int Depth = 0; At > std::max<Index>(0, Chevron - MaxSpan); --At) {
      const Token &Tok = Tokens[At];
      bool IsOpen = Depth > 0;
      Depth += anglesClosedBy(Tok) + Tok.is(tok::r_paren) - Tok.isOneOf(tok::less, tok::l_paren);
      if (Depth <= 0 && !(IsOpen && Tok.is(tok::less)))
        break;
    }
    if ((*this)[At - 1].isNot(tok::coloncolon) || nameAt(At - 2).empty())
      return At;
  }
}

} // namespace dimcheck::dialect
