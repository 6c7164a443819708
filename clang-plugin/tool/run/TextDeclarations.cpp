#include "tool/run/TextDeclarations.h"
#include "dialect/RawTokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace dimcheck::tool {
namespace {

constexpr size_t MaxNesting = 16;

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
    tok::TokenKind Kind = Head[At].Kind;
    StringRef Text = Head[At].Text;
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

/// Whether \p Name takes parentheses in a declaration and is not what that declares.
bool isSpecifier(StringRef Name) {
  return (Name.starts_with("__") && Name.ends_with("__")) ||
         is_contained({"__asm", "__attribute", "__declspec", "__nonnull", "__pragma", "__typeof",
                       "alignas", "decltype", "noexcept", "sizeof", "throw"},
                      Name);
}

bool isOfLoopHint(const Word &Each) { return Each.Text.contains("unroll") || Each.Text == "loop"; }

/// Whether \p Each, before a name with parentheses, makes a statement of it, as in a file that is
/// included within a function.
bool isOfStatement(const Word &Each) {
  return is_contained({"delete", "do", "else", "new", "return", "throw"}, Each.Text) ||
         !is_contained({tok::raw_identifier, tok::coloncolon, tok::star, tok::amp, tok::ampamp,
                        tok::tilde, tok::string_literal, tok::l_paren},
                       Each.Kind);
}

TextDeclaration memberOf(StringRef Class, ArrayRef<Word> Words) {
  TextDeclaration Member{Words, "", Class};
  Member.IsInClass = !Class.empty();
  return Member;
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
  if (First == "typedef" || First == "extern")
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
  for (auto [Text, Into] : zip_equal(Texts, Declared))
    Code.push_back(Storage.emplace_back(readWords(Text, Into)));
  findStructuralMacros();
  for (auto [Words, Into] : zip_equal(Code, Declared))
    readDeclarations(Words, Into);
  for (std::vector<TextDeclaration> &OfText : Declared)
    for (TextDeclaration &D : OfText) {
      if (!D.Extent.empty() && any_of(D.Extent.drop_front(), std::mem_fn(&Word::FollowsInclude)))
        D.Extent = {};
      if (D.Name.empty() && D.Class.empty() && !D.Extent.empty())
        D.Class = operandClassOf(D);
    }
}

/// Only macros have been declared so far.
void TextDeclarations::findStructuralMacros() {
  DenseMap<StringRef, SmallVector<StringRef, 1>> Users;
  SmallVector<StringRef> Pending;
  for (const std::vector<TextDeclaration> &OfText : Declared)
    for (const TextDeclaration &Macro : OfText)
      for (const Word &Each : Macro.Words)
        if (Macros.contains(Each.Text))
          Users[Each.Text].push_back(Macro.Name);
        else if (!isPlain(Each))
          Pending.push_back(Macro.Name);
  while (!Pending.empty())
    if (StringRef Name = Pending.pop_back_val(); StructuralMacros.insert(Name).second)
      append_range(Pending, Users.lookup(Name));
}

/// The one class of these texts that the operator \p D takes, which it then belongs to. Otherwise
/// empty.
StringRef TextDeclarations::operandClassOf(const TextDeclaration &D) const {
  StringRef Found;
  for (const Word &Each : D.Words.drop_until([](const Word &W) { return W.Text == "operator"; })
                              .take_until([](const Word &W) { return W.Kind == tok::l_brace; }))
    if (AllClasses.contains(Each.Text) &&
        !is_contained({StringRef(), Each.Text}, std::exchange(Found, Each.Text)))
      return "";
  return Found;
}

/// Whether \p Each can neither open nor end a declaration. A library's macro in capitals may.
bool TextDeclarations::isPlain(const Word &Each) const {
  if (Each.Kind != tok::raw_identifier)
    return !is_contained({tok::l_brace, tok::r_brace, tok::semi, tok::hashhash}, Each.Kind);
  if (Macros.contains(Each.Text))
    return !StructuralMacros.contains(Each.Text);
  return Each.Text != "_Pragma" && (!Each.Text.contains('_') || any_of(Each.Text, isLower));
}

/// The words of \p Text outside directives. Its macros go to \p Into.
std::vector<Word> TextDeclarations::readWords(StringRef Text, std::vector<TextDeclaration> &Into) {
  std::vector<Word> Outside, Directive;
  Branches Conditions;
  bool HasIncluded = false;
  SmallVector<bool> IsCall; // For each open bracket: whether a comma in it only separates.
  dialect::forEachRawToken(Text, [&](const Token &Tok, size_t End) {
    if ((Tok.isAtStartOfLine() || Tok.is(tok::eof)) && !Directive.empty()) {
      if (Directive.size() > 2 && Directive[1].Text == "define") {
        Macros.insert(Directive[2].Text);
        Into.push_back(
            {ArrayRef(Storage.emplace_back(Directive)).drop_front(3), Directive[2].Text});
        Into.back().IsMacro = true;
      }
      StringRef Kind = Directive.size() > 1 ? Directive[1].Text : "";
      // A loop's hint must go where the loop goes.
      if (Kind == "pragma" && any_of(Directive, isOfLoopHint))
        append_range(Outside, Directive);
      HasIncluded |= Kind == "include";
      Conditions.see(Kind);
      Directive.clear();
    }
    std::vector<Word> &To = Directive.empty() && Tok.isNot(tok::hash) ? Outside : Directive;
    Word Last = To.empty() ? Word{tok::eof, ""} : To.back();
    Word Next{Tok.getKind(), "", unsigned(End - Tok.getLength()), Tok.getLength()};
    if (Tok.isOneOf(tok::raw_identifier, tok::numeric_constant))
      Next.Text = Text.slice(End - Tok.getLength(), End);
    else if (Tok.is(tok::l_paren))
      IsCall.push_back(
          (Last.Kind == tok::raw_identifier && Last.Text != "return" &&
           !(&To == &Directive && To.size() == 3 && Tok.hasLeadingSpace())) ||
          (To.size() > 1 && To.end()[-2].Text == "operator") ||
          is_contained({tok::r_paren, tok::r_square, tok::greater, tok::greatergreater},
                       Last.Kind));
    else if (Tok.is(tok::r_paren) && !IsCall.empty())
      IsCall.pop_back();
    else if (Tok.is(tok::comma) && !IsCall.empty() && !IsCall.back())
      Next.Text = CommaMark;
    else if (Tok.is(tok::less) && Last.Kind == tok::lessless)
      Next.Text = LaunchMark;
    if (&To == &Outside) {
      Conditions.see(Next);
      Next.FollowsInclude = std::exchange(HasIncluded, false);
    }
    To.push_back(Next);
  });
  return Outside;
}

void TextDeclarations::readDeclarations(ArrayRef<Word> Words, std::vector<TextDeclaration> &Into) {
  SmallVector<StringRef> Classes{""}; // Empty for a namespace.
  SmallVector<size_t> Heads;          // Their places in Into.
  bool IsRest = false;                // Of a declaration that has had a class in it.
  size_t Start = 0;
  int Depth = 0;
  for (auto [At, Each] : enumerate(Words)) {
    ArrayRef<Word> Own = Words.slice(Start, At + 1 - Start);
    StringRef Class = Depth == 0 && Each.Kind == tok::l_brace ? classOpenedBy(Own, Macros) : "";
    if (!Class.empty() || (Depth == 0 && Each.Kind == tok::l_brace && opensNamespace(Own))) {
      // A class cannot be there without the one around it.
      if (!Classes.back().empty())
        Into.push_back(
            memberOf(Class, Storage.emplace_back(1, Word{tok::raw_identifier, Classes.back()})));
      Heads.push_back(Into.size());
      Into.push_back({Own, "", Class});
      Classes.push_back(Class);
    } else if (Depth == 0 && Each.Kind == tok::r_brace && Classes.size() > 1) {
      Class = Classes.pop_back_val();
      TextDeclaration &Head = Into[Heads.pop_back_val()];
      IsRest = !Class.empty();
      if (!Class.empty())
        readClassHead(Head, Each);
      // Each class around a word is another look at it.
      if (Classes.size() > MaxNesting)
        Head.Extent = {};
      Into.push_back({Own, "", Class});
      // An object that is declared with its class does not name it.
      if (!Class.empty() && Words[At + 1].Kind != tok::semi)
        Into.push_back({Storage.emplace_back(1, Word{tok::raw_identifier, Class})});
    } else if (Depth += nesting(Each); Depth < 0) {
      break;
    } else if (Depth == 0 && is_contained({tok::semi, tok::r_brace, tok::eof}, Each.Kind)) {
      classify(Own, Classes.back(), Into);
      // A constructor's braces may only be those of an initialiser.
      if (std::exchange(IsRest, Each.Kind == tok::r_brace && !Into.back().IsFunction) ||
          (Each.Kind == tok::r_brace &&
           is_contained({tok::comma, tok::l_brace, tok::ellipsis}, Words[At + 1].Kind)))
        Into.back().Extent = {};
    } else if (Depth > 0 || Each.Kind != tok::colon || Own.size() != 2) { // As in `public:`.
      continue;
    }
    Start = At + 1;
  }
  // A macro or a condition has hidden a bracket, so any word may belong to any declaration.
  if (Depth != 0 || Classes.size() != 1)
    Into.push_back({Words});
}

/// Lets the class that \p Head opens and \p End closes be left out, unless it is a specialisation,
/// which a library may use unnamed, or a macro may hide where it starts.
void TextDeclarations::readClassHead(TextDeclaration &Head, const Word &End) {
  SmallVector<size_t, 16> Outer = outerWords(Head.Words);
  const Word &Name = Head.Words[Outer.back() - 1];
  AllClasses.insert(Head.Class);
  if (Head.Words[Outer.back()].Kind == tok::colon)
    DerivedClasses.insert(Head.Class);
  if (Name.Kind == tok::raw_identifier &&
      all_of(drop_end(Outer), [&](size_t At) { return isPlain(Head.Words[At]); }))
    Head.Extent = {Head.Words.begin(), &End + 1};
}

static bool says(ArrayRef<Word> Words, ArrayRef<size_t> Outer, StringRef Text) {
  return any_of(Outer, [&](size_t At) { return Words[At].Text == Text; });
}

/// Whether the words around \p Named are surely one function's. Otherwise they may be a macro, a
/// pointer to a function, or two heads under an `#if`.
static bool isOneFunction(ArrayRef<Word> Words, ArrayRef<size_t> Outer, const size_t *Named) {
  auto IsCalled = [&](size_t At) {
    return Words[At].Kind == tok::l_paren && At > 0 && !isSpecifier(Words[At - 1].Text);
  };
  if (Named == Outer.begin() || says(Words, Outer, "try") || says(Words, Outer, "friend") ||
      std::any_of(Outer.begin(), Named, [&](size_t At) { return isOfStatement(Words[At]); }))
    return false;
  return Words[Outer.back()].Text == "operator" ||
         (count_if(Outer, IsCalled) == 1 &&
          !is_contained({tok::star, tok::amp}, Words[Named[1] + 1].Kind));
}

/// The function that \p Words declare within \p Class, and whose name is the outer word \p Named.
static TextDeclaration functionOf(StringRef Class, ArrayRef<Word> Words, ArrayRef<size_t> Outer,
                                  const size_t *Named) {
  TextDeclaration Function = memberOf(Class, Words);
  bool IsFriend = says(Words, Outer, "friend");
  const size_t *Scope = Named - (Named != Outer.begin() && Words[Named[-1]].Kind == tok::tilde);
  if (!IsFriend && Scope - Outer.begin() > 1 && Words[Scope[-1]].Kind == tok::coloncolon)
    Function.Class = Words[Scope[-2]].Text;
  if (StringRef Name = Words[*Named].Text;
      !IsFriend && Name != Function.Class && Name != "operator")
    Function.Name = Name;
  Function.IsFunction = Words.back().Kind == tok::r_brace && !IsFriend;
  Function.IsConst = says(Words, {Named, Outer.end()}, "const");
  // With a scope and no body, it may be a call.
  if ((Function.Class == Class || Function.IsFunction) && isOneFunction(Words, Outer, Named))
    Function.Extent = Words;
  return Function;
}

void TextDeclarations::noteVariables(ArrayRef<Word> Words, ArrayRef<size_t> Outer) {
  auto Says = [&](StringRef Text) { return says(Words, Outer, Text); };
  if (any_of(ArrayRef<StringRef>{"constexpr", "template", "typedef", "using"}, Says) ||
      (Says("const") && none_of(Outer, [&](size_t At) { return Words[At].Kind == tok::star; })))
    return;
  for (auto [Each, Next] :
       zip(Words.take_front(Outer.empty() ? 1 : Outer.back() + 1), Words.drop_front()))
    if (Each.Kind == tok::raw_identifier &&
        is_contained({tok::equal, tok::semi, tok::l_square, tok::comma}, Next.Kind))
      Variables.insert(Each.Text);
}

void TextDeclarations::classify(ArrayRef<Word> Words, StringRef Class,
                                std::vector<TextDeclaration> &Into) {
  TextDeclaration Whole = memberOf(Class, Words);
  SmallVector<size_t, 16> Outer = outerWords(Words);
  auto Says = [&](StringRef Text) { return says(Words, Outer, Text); };
  // The last name before parentheses, which the others only qualify.
  const size_t *Named = nullptr;
  for (const size_t &At : ArrayRef(Outer).drop_back(!Outer.empty())) {
    tok::TokenKind Kind = Words[At].Kind;
    StringRef Text = Words[At].Text;
    bool IsCalled = Words[(&At)[1]].Kind == tok::l_paren;
    // A macro may declare anything, and does so here whatever the rest is called.
    if (Kind == tok::raw_identifier && Macros.contains(Text))
      Into.push_back(memberOf(Class, IsCalled ? Words : Words.slice(At, 1)));
    else if (Kind == tok::raw_identifier && IsCalled && !isSpecifier(Text))
      Named = &At;
  }
  const Word &Last = Words[Outer.empty() ? 0 : Outer.back()];
  if (Last.Text == "operator")
    Named = &Outer.back();

  if (StringRef Alias = aliasIn(Words, Outer, /*HasCall=*/Named != nullptr); !Alias.empty()) {
    Whole.Name = Alias;
    if (Class.empty())
      Whole.Extent = Words;
  } else if (Named && !Says("typedef") && (Named != Outer.begin() || !Class.empty())) {
    Whole = functionOf(Class, Words, Outer, Named);
    if (!Whole.Name.empty() && (Says("virtual") || Says("override")))
      VirtualMethods.insert(Whole.Name);
  }
  if (any_of(Outer, [&](size_t At) { return &Words[At] != &Last && !isPlain(Words[At]); }))
    Whole.Extent = {};
  if (Class.empty() && (Whole.Name.empty() || (!Named && Says("extern"))) && !Whole.IsFunction)
    noteVariables(Words, Outer);
  Into.push_back(Whole);
}

} // namespace dimcheck::tool
