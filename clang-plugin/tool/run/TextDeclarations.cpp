#include "tool/run/TextDeclarations.h"
#include "dialect/RawTokens.h"

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {
namespace {

int nesting(const Word &Each) {
  return (Each.Kind == tok::l_brace || Each.Kind == tok::l_paren) -
         (Each.Kind == tok::r_brace || Each.Kind == tok::r_paren);
}

int angles(const Word &Each) {
  return (Each.Kind == tok::less) - (Each.Kind == tok::greater) -
         2 * (Each.Kind == tok::greatergreater);
}

/// The places of the words of \p Words that no brackets enclose, up to a body or an initialiser.
/// Of a pair of brackets only the opening parenthesis or brace is among them.
SmallVector<size_t, 16> outerWords(ArrayRef<Word> Words) {
  SmallVector<size_t, 16> Outer;
  int Depth = 0, Angles = 0;
  for (auto [At, Each] : enumerate(Words)) {
    if (Depth == 0 && Angles == 0 && angles(Each) == 0) {
      Outer.push_back(At);
      if (is_contained({tok::l_brace, tok::equal, tok::colon}, Each.Kind) ||
          Each.Text == "operator")
        break;
    }
    Depth += nesting(Each);
    Angles = Depth > 0 ? Angles : std::max(0, Angles + angles(Each));
  }
  return Outer;
}

/// The name of the class that \p Head, which ends with a brace, begins to define. Empty if none.
StringRef classOpenedBy(ArrayRef<Word> Head, const DenseSet<StringRef> &Macros) {
  StringRef Name;
  bool IsClass = false;
  SmallVector<size_t, 16> Outer = outerWords(Head);
  for (size_t At : ArrayRef(Outer).drop_back(!Outer.empty())) {
    auto [Kind, Text] = Head[At];
    if (Text == "enum" || Text == "typedef")
      return "";
    if (is_contained({"struct", "class", "union"}, Text))
      IsClass = true;
    else if (IsClass && Text != "final" && !Macros.contains(Text))
      Name = Kind == tok::raw_identifier ? Text : "";
  }
  return !Name.empty() && is_contained({tok::l_brace, tok::colon}, Head[Outer.back()].Kind) ? Name
                                                                                            : "";
}

bool opensNamespace(ArrayRef<Word> Head) {
  return (Head.size() > 1 && Head.drop_back().back().Kind == tok::string_literal) ||
         any_of(Head, [](const Word &Each) { return Each.Text == "namespace"; });
}

/// The one name that \p Words only gives to something else, or declares ahead. Empty if none.
StringRef aliasIn(ArrayRef<Word> Words, ArrayRef<size_t> Outer, bool HasCall) {
  if (Outer.size() < 3)
    return "";
  StringRef First = Words.front().Text, Name = Words[Outer.end()[-2]].Text;
  tok::TokenKind End = Words[Outer.back()].Kind;
  if (First == "using")
    return Words[1].Text == "namespace" ? "" : Name;
  if (End != tok::semi || HasCall)
    return "";
  if (First == "typedef")
    return any_of(Outer, [&](size_t At) { return Words[At].Kind == tok::comma; }) ? "" : Name;
  return is_contained({"struct", "class"}, Words[Outer.end()[-3]].Text) ? Name : "";
}

/// Where each branch of an `#if` opens the same bracket, only the first may count.
class Branches {
public:
  void see(StringRef Directive) {
    if (Directive.starts_with("if"))
      Open.push_back({Depth, isRepeating()});
    else if (Directive.starts_with("el") && !Open.empty())
      Open.back().second |= Open.back().first != Depth;
    else if (Directive == "endif" && !Open.empty())
      Open.pop_back();
  }

  void see(Word &Each) {
    if (isRepeating() && nesting(Each) != 0)
      Each.Kind = tok::unknown;
    Depth += nesting(Each);
  }

private:
  bool isRepeating() const { return !Open.empty() && Open.back().second; }

  int Depth = 0;
  /// The depth at each `#if`, and whether an earlier branch has changed it.
  SmallVector<std::pair<int, bool>> Open;
};

} // namespace

TextDeclarations::TextDeclarations(ArrayRef<StringRef> Texts) : Declared(Texts.size()) {
  SmallVector<ArrayRef<Word>> Code;
  for (auto [Text, Into] : zip_equal(Texts, Declared))
    Code.push_back(Storage.emplace_back(readWords(Text, Into)));
  for (auto [Words, Into] : zip_equal(Code, Declared))
    readDeclarations(Words, Into);
}

/// The words of \p Text outside directives. Its macros go to \p Into.
std::vector<Word> TextDeclarations::readWords(StringRef Text, std::vector<TextDeclaration> &Into) {
  std::vector<Word> Code, Directive;
  Branches Conditions;
  SmallVector<bool> IsCall; // For each open bracket: whether a comma in it only separates.
  dialect::forEachRawToken(Text, [&](const Token &Tok, size_t End) {
    if ((Tok.isAtStartOfLine() || Tok.is(tok::eof)) && !Directive.empty()) {
      if (Directive.size() > 2 && Directive[1].Text == "define") {
        Macros.insert(Directive[2].Text);
        Into.push_back(
            {ArrayRef(Storage.emplace_back(Directive)).drop_front(3), Directive[2].Text});
        Into.back().IsMacro = true;
      }
      Conditions.see(Directive.size() > 1 ? Directive[1].Text : "");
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
    else if (Tok.is(tok::comma) && !IsCall.empty() && !IsCall.back())
      Next.Text = CommaMark;
    else if (Tok.is(tok::less) && Last.Kind == tok::lessless)
      Next.Text = LaunchMark;
    if (&To == &Code)
      Conditions.see(Next);
    To.push_back(Next);
  });
  return Code;
}

void TextDeclarations::readDeclarations(ArrayRef<Word> Words, std::vector<TextDeclaration> &Into) {
  SmallVector<StringRef> Classes{""}; // Empty for a namespace.
  size_t Start = 0;
  int Depth = 0;
  for (auto [At, Each] : enumerate(Words)) {
    ArrayRef<Word> Own = Words.slice(Start, At + 1 - Start);
    StringRef Class = Depth == 0 && Each.Kind == tok::l_brace ? classOpenedBy(Own, Macros) : "";
    if (!Class.empty() || (Depth == 0 && Each.Kind == tok::l_brace && opensNamespace(Own))) {
      Into.push_back({Own, "", Class});
      Classes.push_back(Class);
    } else if (Depth == 0 && Each.Kind == tok::r_brace && Classes.size() > 1) {
      Class = Classes.pop_back_val();
      Into.push_back({Own, "", Class});
      // An object that is declared with its class does not name it.
      if (!Class.empty() && Words[At + 1].Kind != tok::semi)
        Into.push_back({Storage.emplace_back(1, Word{tok::raw_identifier, Class})});
    } else if (Depth += nesting(Each); Depth < 0) {
      break;
    } else if (Depth == 0 && is_contained({tok::semi, tok::r_brace, tok::eof}, Each.Kind)) {
      classify(Own, Classes.back(), Into);
    } else if (Depth > 0 || Each.Kind != tok::colon || Own.size() != 2) { // As in `public:`.
      continue;
    }
    Start = At + 1;
  }
  // A macro or a condition has hidden a bracket, so any word may belong to any declaration.
  if (Depth != 0 || Classes.size() != 1)
    Into.push_back({Words});
}

void TextDeclarations::classify(ArrayRef<Word> Words, StringRef Class,
                                std::vector<TextDeclaration> &Into) {
  TextDeclaration Whole{Words, "", Class};
  SmallVector<size_t, 16> Outer = outerWords(Words);
  auto Says = [&](StringRef Text) {
    return any_of(Outer, [&](size_t At) { return Words[At].Text == Text; });
  };
  // The last name before parentheses, which the others only qualify.
  const size_t *Named = nullptr;
  for (const size_t &At : ArrayRef(Outer).drop_back(!Outer.empty())) {
    auto [Kind, Text] = Words[At];
    bool IsCalled = Words[(&At)[1]].Kind == tok::l_paren;
    // A macro may declare anything, and does so here whatever the rest is called.
    if (Kind == tok::raw_identifier && Macros.contains(Text))
      Into.push_back({IsCalled ? Words : Words.slice(At, 1), "", Class});
    else if (Kind == tok::raw_identifier && IsCalled && !Text.starts_with("__") &&
             !is_contained({"decltype", "noexcept", "sizeof", "throw"}, Text))
      Named = &At;
  }
  const Word &Last = Words[Outer.empty() ? 0 : Outer.back()];
  if (Last.Text == "operator")
    Named = &Outer.back();

  if (StringRef Alias = aliasIn(Words, Outer, /*HasCall=*/Named != nullptr); !Alias.empty()) {
    Whole.Name = Alias;
  } else if (Named && !Says("typedef") && (Named != Outer.begin() || !Class.empty())) {
    const size_t *Scope = Named - (Named != Outer.begin() && Words[Named[-1]].Kind == tok::tilde);
    if (Scope - Outer.begin() > 1 && Words[Scope[-1]].Kind == tok::coloncolon)
      Whole.Class = Words[Scope[-2]].Text;
    if (Says("friend"))
      Whole.Class = Class;
    else if (StringRef Name = Words[*Named].Text; Name != Whole.Class && Name != "operator")
      Whole.Name = Name;
    Whole.IsFunction = Words.back().Kind == tok::r_brace && !Says("friend");
    Whole.IsConst = std::any_of(Named, std::as_const(Outer).end(),
                                [&](size_t At) { return Words[At].Text == "const"; });
    if (!Whole.Name.empty() && (Says("virtual") || Says("override")))
      VirtualMethods.insert(Whole.Name);
  }
  bool IsConstant = any_of(ArrayRef<StringRef>{"constexpr", "template", "typedef", "using"}, Says);
  if (Class.empty() && Whole.Name.empty() && !Whole.IsFunction && !IsConstant)
    for (auto [Each, Next] : zip(Words, Words.drop_front()))
      if (Each.Kind == tok::raw_identifier && &Each <= &Last &&
          is_contained({tok::equal, tok::semi, tok::l_square, tok::comma}, Next.Kind))
        Variables.insert(Each.Text);
  Into.push_back(Whole);
}

} // namespace dimcheck::tool
