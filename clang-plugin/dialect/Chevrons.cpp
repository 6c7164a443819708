#include "dialect/Chevrons.h"
#include "dialect/RawTokens.h"
#include <algorithm>
#include <array>
#include <vector>

using namespace clang;

namespace dimcheck::dialect {
namespace {

/// The offsets of the three characters of `<<<` or `>>>`.
using Chevron = std::array<size_t, 3>;

/// False proves that there is nothing to repair, and costs far less than lexing.
bool mayHaveSplitChevron(StringRef Source) {
  bool HasLaunch = false;
  for (size_t At = Source.find('<'); At != StringRef::npos; At = Source.find('<', At + 1)) {
    StringRef Rest = Source.substr(At + 1);
    StringRef Next = Rest.ltrim(" \t\r\n\\");
    if (Rest.starts_with("</") || Rest.starts_with("< /") ||
        (Next.starts_with("<") && Next.size() != Rest.size()))
      return true;
    HasLaunch |= Rest.starts_with("<<");
  }
  if (!HasLaunch)
    return false;
  for (size_t At = Source.find('>'); At != StringRef::npos; At = Source.find('>', At + 1)) {
    StringRef Next = Source.substr(At + 1).ltrim(" \t\r\n\\");
    if (Next.starts_with("/") || (Next.starts_with(">") && Next.data() != Source.data() + At + 1))
      return true;
  }
  return false;
}

/// Finds the chevrons of launches, however they are spaced.
std::vector<Chevron> findChevrons(const std::string &Source) {
  std::vector<Chevron> Found;
  std::vector<size_t> Run; // Consecutive angle brackets that point the same way.
  bool AfterOperator = false;
  bool InLaunch = false;
  unsigned BraceDepth = 0;
  auto EndRun = [&] {
    // `operator<< <T>` names a template, and `>> >` outside a launch closes three.
    if (Run.size() == 3 && Source[Run[0]] == '<' && !AfterOperator) {
      Found.push_back({Run[0], Run[1], Run[2]});
      InLaunch = true;
      BraceDepth = 0;
    } else if (Run.size() >= 3 && Source[Run[0]] == '>' && InLaunch) {
      Found.push_back({Run.end()[-3], Run.end()[-2], Run.end()[-1]});
    }
    Run.clear();
  };

  forEachRawToken(Source, [&](const Token &Tok, size_t End) {
    if (Tok.isOneOf(tok::less, tok::lessless, tok::greater, tok::greatergreater)) {
      char Bracket = Tok.isOneOf(tok::less, tok::lessless) ? '<' : '>';
      if (!Run.empty() && Source[Run[0]] != Bracket)
        EndRun();
      for (size_t At = End - Tok.getLength(); At < End; ++At)
        if (Source[At] == Bracket)
          Run.push_back(At);
      return;
    }
    EndRun();
    AfterOperator = Tok.is(tok::raw_identifier) && Tok.getRawIdentifier() == "operator";
    if (Tok.is(tok::l_brace))
      ++BraceDepth;
    else if (Tok.is(tok::r_brace) && BraceDepth > 0)
      --BraceDepth;
    else if (Tok.is(tok::semi) && BraceDepth == 0)
      InLaunch = false;
  });
  return Found;
}

} // namespace

std::optional<std::string> repairChevrons(StringRef Source) {
  if (!mayHaveSplitChevron(Source))
    return std::nullopt;
  std::string Repaired = Source.str();
  for (const Chevron &Brackets : findChevrons(Repaired)) {
    char *Text = Repaired.data();
    for (size_t I = 1; I < Brackets.size(); ++I)
      std::rotate(Text + Brackets[0] + I, Text + Brackets[I], Text + Brackets[I] + 1);
  }
  if (Repaired == Source)
    return std::nullopt;
  return Repaired;
}

} // namespace dimcheck::dialect
