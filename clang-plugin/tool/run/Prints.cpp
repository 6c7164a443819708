#include "tool/run/Prints.h"
#include "clang/Basic/OperatorPrecedence.h"

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {

/// How many of \p Words, which follow \p Before, are such a statement.
static size_t lengthOfPrint(const Word &Before, ArrayRef<Word> Words,
                            const TextDeclarations &Text) {
  constexpr llvm::StringLiteral Streams[] = {"cerr", "clog", "cout"};
  constexpr llvm::StringLiteral Queries[] = {
      "c_str", "count", "cudaGetErrorName", "cudaGetErrorString", "setfill", "setprecision",
      "setw",  "size",  "sizeof",           "to_string",          "what"};
  size_t Stream = Words.front().Text == "std" ? 2 : 0;
  if (Stream + 1 >= Words.size() || Words[Stream + 1].Kind != tok::lessless ||
      !is_contained(Streams, Words[Stream].Text) ||
      !(Before.Text == "else" ||
        is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::r_paren, tok::colon},
                     Before.Kind)))
    return 0;
  int Depth = 0;
  for (auto [At, Each] : enumerate(Words)) {
    if (Each.Kind == tok::semi)
      return Depth == 0 ? At : 0;
    Depth += (Each.Kind == tok::l_paren) - (Each.Kind == tok::r_paren);
    bool Calls =
        Each.Kind == tok::l_paren && !is_contained(Queries, Words[At - 1].Text) &&
        is_contained({tok::raw_identifier, tok::greater, tok::r_square}, Words[At - 1].Kind);
    bool Changes = is_contained({tok::plusplus, tok::minusminus}, Each.Kind) ||
                   getBinOpPrecedence(Each.Kind, true, true) == prec::Assignment;
    bool StartsAnother = At > Stream && is_contained(Streams, Each.Text);
    if (Depth < 0 || Calls || Changes || StartsAnother ||
        is_contained({tok::l_brace, tok::r_brace, tok::comma}, Each.Kind) ||
        Text.StructuralMacros.contains(Each.Text))
      break;
  }
  return 0;
}

std::vector<ArrayRef<Word>> findPrints(ArrayRef<Word> Code, const TextDeclarations &Text) {
  std::vector<ArrayRef<Word>> Prints;
  for (size_t At = 1; At < Code.size(); ++At)
    if (size_t Length = lengthOfPrint(Code[At - 1], Code.drop_front(At), Text))
      Prints.push_back(Code.slice(At, Length));
  return Prints;
}

} // namespace dimcheck::tool
