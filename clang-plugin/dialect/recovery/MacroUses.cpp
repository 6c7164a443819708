// Finds the names that stand where only a macro could.

#include "dialect/recovery/AbsentNames.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace dimcheck::dialect {

using Index = TokenLog::Index;

static bool isWord(const Token &Tok) { return !Tok.isAnnotation() && Tok.getIdentifierInfo(); }

/// Marks each absent name that is only ever given plain words, and whose result is called or
/// declared where one of those words is absent too.
static void readNamingMacros(const TokenLog &Tokens, AbsentNames &Names) {
  auto &Absent = Names.Global.Nested;
  std::set<StringRef> Naming, Other;
  for (Index At = 0; At < Tokens.size(); ++At) {
    if (Tokens[At + 1].isNot(tok::l_paren) || !Absent.count(Tokens.nameAt(At)) ||
        Tokens[At - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon))
      continue;
    Index Word = At + 2;
    bool HasAbsent = Absent.count(Tokens.nameAt(Word));
    for (; isWord(Tokens[Word]) && Tokens[Word + 1].is(tok::comma); Word += 2)
      HasAbsent |= Absent.count(Tokens.nameAt(Word + 2)) > 0;
    if (!isWord(Tokens[Word]) || Tokens[Word + 1].isNot(tok::r_paren))
      Other.insert(Tokens.nameAt(At));
    else if (HasAbsent && Tokens[Word + 2].is(tok::l_paren))
      Naming.insert(Tokens.nameAt(At));
  }
  for (StringRef Name : Naming)
    if (!Other.count(Name))
      Absent.find(Name)->second.Is = Role::NamingMacro;
}

static bool isInCapitals(StringRef Name) {
  return !Name.empty() && llvm::none_of(Name, isLowercase);
}

static bool endsType(const Token &Tok) {
  return Tok.isOneOf(tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short, tok::kw_int,
                     tok::kw_long, tok::kw_float, tok::kw_double, tok::star, tok::amp);
}

static bool namesFunction(const TokenLog &Tokens, Index At) {
  return Tokens[At].is(tok::identifier) && !isInCapitals(Tokens.nameAt(At)) &&
         Tokens[At + 1].isOneOf(tok::l_paren, tok::coloncolon);
}

/// The token before the `(` that \p Close ends.
static const Token &beforeParentheses(const TokenLog &Tokens, Index Close) {
  for (int Depth = 1; Depth > 0 && !Tokens[--Close].isOneOf(tok::semi, tok::eof);)
    Depth += Tokens[Close].is(tok::r_paren) - Tokens[Close].is(tok::l_paren);
  return Tokens[Close - 1];
}

/// Whether the name at \p At stands between a `*` and a variable, as in `float *restrict x`.
static bool qualifiesPointer(const TokenLog &Tokens, Index At) {
  Index Before = At - 1 - Tokens[At - 1].is(tok::kw_const);
  Index After = At + 1 + Tokens[At + 1].is(tok::kw_const);
  return Tokens[Before].isOneOf(tok::star, tok::amp) && Tokens[After].is(tok::identifier) &&
         Tokens[After + 1].isOneOf(tok::comma, tok::r_paren, tok::equal, tok::semi);
}

/// What the macro at \p At does, if a declaration around it would be none without one.
static std::optional<Role> roleInDeclaration(const TokenLog &Tokens, Index At) {
  Index Before = At - 1 - Tokens[At - 1].is(tok::kw_const);
  // `int LIB_CALL f(...)`, and `f(...) LIB_NOEXCEPT {`
  if ((endsType(Tokens[At - 1]) && namesFunction(Tokens, At + 1)) ||
      (Tokens[Before].is(tok::r_paren) && Tokens[At + 1].is(tok::l_brace) &&
       Tokens[Before - 1].isNot(tok::r_paren) && Tokens.nameAt(At).size() > 1 &&
       !beforeParentheses(Tokens, Before)
            .isOneOf(tok::kw_alignas, tok::kw_decltype, tok::kw___declspec)) ||
      (Tokens[Before].is(tok::r_paren) && Before < At - 1 && Tokens[At + 1].is(tok::semi)))
    return Role::Specifier;
  if (Tokens[At + 1].isNot(tok::l_paren))
    return std::nullopt;
  Index Name = Tokens.afterBrackets(At + 1);
  if (!namesFunction(Tokens, Name))
    return std::nullopt;
  // `void LIB_BOUNDS(256) f(...)`
  if (endsType(Tokens[At - 1]))
    return Role::DeclaringMacro;
  // `LIB_API(int) f(...) {`
  if (endsType(Tokens[Name - 2]) && Tokens[Name + 1].is(tok::l_paren) &&
      (!Tokens[Name].isAtStartOfLine() || Tokens[Tokens.afterBrackets(Name + 1)].is(tok::l_brace)))
    return Role::TypeMacro;
  return std::nullopt;
}

bool isMacroStatement(const TokenLog &Tokens, Index At) {
  bool HasOwnLine = Tokens[At].isAtStartOfLine() && Tokens[At + 1].is(tok::identifier) &&
                    Tokens[At + 1].isAtStartOfLine();
  // After a cast it is a value.
  bool IsBranch =
      Tokens[At - 1].is(tok::r_paren) && beforeParentheses(Tokens, At - 1).is(tok::kw_if);
  return isInCapitals(Tokens.nameAt(At)) && (HasOwnLine || Tokens[At + 1].is(tok::semi)) &&
         (IsBranch || Tokens[At - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_else));
}

void readMacros(const TokenLog &Tokens, AbsentNames &Names) {
  for (Index At = 0; At < Tokens.size(); ++At) {
    StringRef Name = Tokens.nameAt(At);
    if (!Name.empty() && qualifiesPointer(Tokens, At))
      Names.Global.Nested[Name.str()].Is = Role::Specifier;
    else if (auto Is = isInCapitals(Name) ? roleInDeclaration(Tokens, At) : std::nullopt)
      Names.Global.Nested[Name.str()].Is = *Is;
  }
  readNamingMacros(Tokens, Names);
}

} // namespace dimcheck::dialect
