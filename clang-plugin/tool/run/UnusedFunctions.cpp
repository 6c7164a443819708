#include "tool/run/UnusedFunctions.h"
#include "dialect/RawTokens.h"
#include "llvm/ADT/DenseSet.h"

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {
namespace {

/// Stands among the words for a launch, or for a comma that may be an operator.
constexpr llvm::StringLiteral OfInterest = "<<<";

struct Word {
  tok::TokenKind Kind;
  StringRef Text; ///< Of a name or a number, and OfInterest.
};

/// What the headers define, and what else they mention.
struct Graph {
  DenseMap<StringRef, std::vector<StringRef>> Mentions; ///< By each function and macro.
  DenseSet<StringRef> Functions, Macros;
  std::vector<StringRef> Roots;
  /// Whether one is ever assigned matters to every launch that reads it.
  std::vector<StringRef> Variables;
  bool Pastes = false;
};

void addTexts(std::vector<StringRef> &To, ArrayRef<Word> Words) {
  for (const Word &Each : Words)
    if (!Each.Text.empty())
      To.push_back(Each.Text);
}

/// The words of \p Text outside directives. Those of directives go to \p Into.
std::vector<Word> readWords(StringRef Text, Graph &Into) {
  std::vector<Word> Code, Directive;
  SmallVector<bool> IsCall; // For each open bracket: whether a comma in it only separates.
  dialect::forEachRawToken(Text, [&](const Token &Tok, size_t End) {
    if ((Tok.isAtStartOfLine() || Tok.is(tok::eof)) && !Directive.empty()) {
      if (Directive.size() > 2 && Directive[1].Text == "define") {
        Into.Macros.insert(Directive[2].Text);
        addTexts(Into.Mentions[Directive[2].Text], ArrayRef(Directive).drop_front(3));
      }
      Directive.clear();
    }
    std::vector<Word> &To = Directive.empty() && Tok.isNot(tok::hash) ? Code : Directive;
    Word Last = To.empty() ? Word{tok::eof, ""} : To.back();
    Word Next{Tok.getKind(), ""};
    if (Tok.isOneOf(tok::raw_identifier, tok::numeric_constant))
      Next.Text = Text.slice(End - Tok.getLength(), End);
    else if (Tok.is(tok::l_paren))
      IsCall.push_back(
          (Last.Kind == tok::raw_identifier && Last.Text != "return" &&
           !(&To == &Directive && To.size() == 3 && Tok.hasLeadingSpace())) ||
          is_contained({tok::r_paren, tok::r_square, tok::greater, tok::greatergreater},
                       Last.Kind));
    else if (Tok.is(tok::r_paren) && !IsCall.empty())
      IsCall.pop_back();
    else if ((Tok.is(tok::comma) && !IsCall.empty() && !IsCall.back()) ||
             (Tok.is(tok::less) && Last.Kind == tok::lessless))
      Next.Text = OfInterest;
    Into.Pastes |= Tok.is(tok::hashhash);
    To.push_back(Next);
  });
  return Code;
}

/// Sorts the declaration that \p Words starts with into \p Into, and returns its length.
size_t readDeclaration(ArrayRef<Word> Words, Graph &Into) {
  StringRef Function;
  std::vector<StringRef> Declared;
  bool IsOther = false, IsConstant = false;
  int Depth = 0;
  size_t End = 0;
  for (; End + 1 < Words.size(); ++End) {
    auto [Kind, Text] = Words[End];
    if (Depth == 0 && Kind == tok::l_brace && End > 0 &&
        (Words[End - 1].Kind == tok::string_literal ||
         any_of(Words.take_front(End), [](Word Each) { return Each.Text == "namespace"; }))) {
      IsOther = IsConstant = true;
      break;
    }
    Depth += (Kind == tok::l_brace || Kind == tok::l_paren) -
             (Kind == tok::r_brace || Kind == tok::r_paren);
    if (Depth > 0)
      continue;
    if (Depth < 0 || Kind == tok::semi || Kind == tok::r_brace)
      break;
    tok::TokenKind After = Words[End + 1].Kind;
    IsOther |= Text == "operator" || (Kind == tok::equal && Words.front().Text != "template");
    IsConstant |= is_contained({"constexpr", "template", "typedef", "using"}, Text);
    if (Kind != tok::raw_identifier)
      continue;
    if (After == tok::l_paren && !Text.starts_with("__") &&
        !is_contained({"decltype", "noexcept", "sizeof", "throw"}, Text))
      Function = Text;
    else if (is_contained({tok::equal, tok::semi, tok::l_square, tok::comma}, After))
      Declared.push_back(Text);
  }

  ArrayRef<Word> Own = Words.take_front(End + 1);
  const Word *Body = find_if(Own, [](Word Each) { return Each.Kind == tok::l_brace; });
  if (!IsOther && !Function.empty() && Body != Own.end() && Own.back().Kind == tok::r_brace &&
      (Body[-1].Kind == tok::r_paren || Body[-1].Text == "noexcept")) {
    Into.Functions.insert(Function);
    addTexts(Into.Mentions[Function], Own);
    for (const Word &Each : make_range(Own.begin(), Body))
      if (!Each.Text.empty() && Each.Text != Function)
        Into.Roots.push_back(Each.Text);
  } else {
    addTexts(Into.Roots, Own);
    if (!IsConstant)
      append_range(Into.Variables, Declared);
  }
  return Own.size();
}

/// Adds to \p Reached all that \p Edges leads to from \p Pending.
void spread(std::vector<StringRef> Pending,
            const DenseMap<StringRef, std::vector<StringRef>> &Edges,
            DenseSet<StringRef> &Reached) {
  while (!Pending.empty()) {
    StringRef Name = Pending.back();
    Pending.pop_back();
    if (auto Next = Edges.find(Name); Reached.insert(Name).second && Next != Edges.end())
      append_range(Pending, Next->second);
  }
}

/// Whether `##` could make \p Name of pieces that start and end with some of \p Words.
bool mayBePasted(StringRef Name, const DenseSet<StringRef> &Words) {
  size_t Cut = 1;
  while (Cut < Name.size() && !Words.contains(Name.take_front(Cut)))
    ++Cut;
  while (Cut < Name.size() && !Words.contains(Name.drop_front(Cut)))
    ++Cut;
  return Cut < Name.size();
}

} // namespace

StringSet<> findUnusedFunctions(ArrayRef<StringRef> Uses, ArrayRef<StringRef> Headers) {
  Graph All;
  for (StringRef Text : Headers) {
    std::vector<Word> Words = readWords(Text, All);
    for (ArrayRef<Word> Rest = Words; !Rest.empty();)
      Rest = Rest.drop_front(readDeclaration(Rest, All));
  }
  for (StringRef Text : Uses)
    addTexts(All.Roots, readWords(Text, All));

  // A function that launches a kernel matters whoever calls it, and so do its callers.
  DenseMap<StringRef, std::vector<StringRef>> Users;
  std::vector<StringRef> Marks = All.Variables;
  for (const auto &[Owner, Names] : All.Mentions) {
    for (StringRef Name : Names) {
      Users[Name].push_back(Owner);
      if (Name == OfInterest || Name == "dim3" || Name == "__global__" || Name.contains("Launch"))
        Marks.push_back(Name);
    }
  }
  DenseSet<StringRef> Marked, Used;
  spread(std::move(Marks), Users, Marked);
  append_range(All.Roots, Marked);
  // What seemed to be a function's name may be a macro that defines one under another.
  copy_if(All.Functions, std::back_inserter(All.Roots),
          [&](StringRef Name) { return All.Macros.contains(Name); });
  for (std::vector<StringRef> More = std::move(All.Roots); !More.empty();) {
    spread(std::exchange(More, {}), All.Mentions, Used);
    for (StringRef Name : All.Functions)
      if (All.Pastes && !Used.contains(Name) && mayBePasted(Name, Used))
        More.push_back(Name);
  }

  StringSet<> Unused;
  for (StringRef Name : All.Functions)
    if (!Used.contains(Name))
      Unused.insert(Name);
  return Unused;
}

} // namespace dimcheck::tool
