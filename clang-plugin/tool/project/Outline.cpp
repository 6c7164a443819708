#include "tool/project/Outline.h"
#include "dialect/RawTokens.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/STLExtras.h"

using namespace clang;

namespace dimcheck::tool {
namespace {

StringRef takeWord(StringRef &Text) {
  Text = Text.ltrim();
  StringRef Word = Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

/// X for the conditions `X`, `X == 1`, `defined X` and `defined(X)`, unless the compiler owns the
/// name.
StringRef testedMacro(StringRef Condition) {
  StringRef Name = takeWord(Condition);
  if (Name == "defined") {
    Condition.consume_front("(");
    Name = takeWord(Condition);
    Condition = Condition.ltrim(") \t\r");
  } else if (Condition.consume_front("==") && takeWord(Condition) != "1") {
    return "";
  }
  bool IsAlone = Condition.empty() || Condition.starts_with("/");
  return IsAlone && !Name.empty() && isLetter(Name.front()) ? Name : "";
}

bool namesCudaSupport(StringRef Macro) {
  constexpr llvm::StringLiteral Endings[] = {"USE_CUDA",    "HAVE_CUDA",   "HAS_CUDA",
                                             "WITH_CUDA",   "ENABLE_CUDA", "GOOGLE_CUDA",
                                             "CUDA_ENABLED"};
  return llvm::any_of(Endings, [&](StringRef Ending) { return Macro.ends_with(Ending); });
}

} // namespace

Outline outlineDirectives(StringRef Source) {
  Outline Result;
  std::vector<StringRef> Open; // The macro that each enclosing conditional tests, or empty.
  Source.consume_front("\xEF\xBB\xBF");
  while (!Source.empty()) {
    StringRef Line;
    std::tie(Line, Source) = Source.split('\n');
    Line = Line.ltrim();
    if (!Line.consume_front("#"))
      continue;
    StringRef Directive = takeWord(Line);
    if (Directive == "define") {
      Result.Defines.push_back(takeWord(Line).str());
    } else if (Directive == "include" && (Line.starts_with("<") || Line.starts_with("\""))) {
      StringRef Name = Line.drop_front().take_until([](char C) { return C == '>' || C == '"'; });
      Result.Includes.push_back({Name.str(), Line.front() == '<'});
      if (Name.starts_with("cuda_runtime") && !Open.empty() && !Open.back().empty())
        Result.CudaSwitches.push_back(Open.back().str());
    } else if (Directive.starts_with("if")) {
      Open.push_back(Directive == "ifndef" ? "" : testedMacro(Line));
      if (namesCudaSupport(Open.back()))
        Result.CudaSwitches.push_back(Open.back().str());
    } else if (Directive.starts_with("el") && !Open.empty()) {
      Open.back() = "";
    } else if (Directive == "endif" && !Open.empty()) {
      Open.pop_back();
    }
  }
  return Result;
}

std::vector<StringRef> outlineDefinitions(StringRef Source) {
  // A definition is a name, then parentheses, then a brace before any semicolon.
  std::vector<StringRef> Names;
  StringRef Previous, Called;
  unsigned Depth = 0;
  dialect::forEachRawToken(Source, [&](const Token &Tok, size_t) {
    if (Tok.is(tok::l_paren) && Depth++ == 0) {
      Called = Previous;
    } else if (Tok.is(tok::r_paren) && Depth > 0) {
      --Depth;
    } else if (Tok.isOneOf(tok::l_brace, tok::semi)) {
      if (Tok.is(tok::l_brace) && Depth == 0 && !Called.empty())
        Names.push_back(Called);
      Called = "";
      Depth = 0;
    }
    Previous = Tok.is(tok::raw_identifier) ? Tok.getRawIdentifier() : "";
  });
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());
  return Names;
}

} // namespace dimcheck::tool
