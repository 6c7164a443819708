// Tells from the tokens around a name what kind of thing it is.

#include "dialect/recovery/AbsentNames.h"
#include "clang/AST/Decl.h"
#include "clang/Basic/CharInfo.h"

using namespace clang;

namespace dimcheck::dialect {

using Index = TokenLog::Index;

/// Bounds the depth of the tree of names.
static constexpr unsigned MaxQualifiers = 16;

AbsentName &AbsentNames::scope(ArrayRef<std::string> Path) {
  AbsentName *Name = &Global;
  for (const std::string &Part : Path) {
    auto [Inner, IsNew] = Name->Nested.try_emplace(Part);
    Name = &Inner->second;
    Name->IsDeclared |= IsNew;
  }
  return *Name;
}

std::vector<std::string> pathOf(const Decl &D) {
  std::vector<std::string> Path;
  for (const Decl *Part = &D; !isa<TranslationUnitDecl>(Part);
       Part = cast<Decl>(Part->getDeclContext()->getRedeclContext())) {
    const auto *Named = dyn_cast<NamedDecl>(Part);
    if (!Named || !Named->getIdentifier())
      return {};
    Path.insert(Path.begin(), Named->getName().str());
  }
  return Path;
}

static bool beginsDeclaration(const Token &Tok) {
  return Tok.isOneOf(tok::kw_void, tok::kw_bool, tok::kw_char, tok::kw_short, tok::kw_int,
                     tok::kw_long, tok::kw_float, tok::kw_double, tok::kw_unsigned, tok::kw_signed,
                     tok::kw_auto, tok::kw_static, tok::kw_inline, tok::kw_constexpr,
                     tok::kw_extern, tok::kw_virtual, tok::kw_explicit, tok::kw_typename,
                     tok::kw_struct, tok::kw_class, tok::kw_template, tok::kw_namespace);
}

static Index afterQualifiers(const TokenLog &Tokens, Index At) {
  while (Tokens[At].isOneOf(tok::kw_const, tok::kw_volatile, tok::kw_restrict, tok::kw___attribute))
    At = Tokens[At].is(tok::kw___attribute) ? Tokens.afterBrackets(At + 1) : At + 1;
  return At;
}

/// The token after a name such as `a::b<c>::d`.
static Index afterName(const TokenLog &Tokens, Index At) {
  for (;; ++At) {
    auto Arguments = Tokens.templateArguments(++At);
    At = Arguments ? Arguments->End : At;
    if (Tokens[At].isNot(tok::coloncolon) || Tokens.nameAt(At + 1).empty())
      return At;
  }
}

/// Whether a whole declaration, type and all, follows the name at \p At.
static bool isSpecifier(const TokenLog &Tokens, Index At) {
  Index Next = afterQualifiers(Tokens, At + 1);
  if (beginsDeclaration(Tokens[Next]))
    return true;
  if (Tokens.nameAt(Next).empty())
    return false;
  Index Rest = afterQualifiers(Tokens, afterName(Tokens, Next));
  if (Tokens[At - 1].isOneOf(tok::kw_class, tok::kw_struct))
    return Tokens[Rest].isOneOf(tok::l_brace, tok::colon);
  return beginsDeclaration(Tokens[Rest]) ||
         Tokens[Rest].isOneOf(tok::identifier, tok::star, tok::amp, tok::kw_operator);
}

static Role specifierRole(const TokenLog &Tokens, Index At) {
  auto EndsHead = [&](Index I) {
    return Tokens[I].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::equal, tok::eof);
  };
  auto SaysTarget = [&](Index I) {
    return llvm::is_contained({"global", "device", "host"}, Tokens.nameAt(I)) &&
           Tokens[I - 1].is(tok::l_paren);
  };
  while (!EndsHead(At - 1))
    --At;
  bool HasParameters = false;
  for (; !EndsHead(At); ++At) {
    if (SaysTarget(At))
      return Role::Specifier;
    HasParameters |= Tokens[At].is(tok::l_paren);
  }
  return HasParameters ? Role::FunctionQualifier : Role::Specifier;
}

/// Whether \p At begins a parameter of a function, rather than an argument.
static bool beginsParameter(const TokenLog &Tokens, Index At) {
  constexpr Index MaxDistance = 1000;
  if (!Tokens[At - 1].isOneOf(tok::l_paren, tok::comma))
    return false;
  Index Open = At - 1;
  for (int Depth = 0; Open > At - MaxDistance; --Open) {
    Depth += Tokens[Open].is(tok::r_paren) - Tokens[Open].is(tok::l_paren);
    if (Depth < 0 || Tokens[Open].isOneOf(tok::semi, tok::l_brace, tok::eof))
      break;
  }
  if (Tokens[Open].isNot(tok::l_paren) ||
      Tokens[Open - 1].isOneOf(tok::kw_if, tok::kw_while, tok::kw_switch))
    return false;
  return Tokens[Tokens.afterBrackets(Open)].isOneOf(tok::l_brace, tok::kw_const) ||
         beginsDeclaration(Tokens[Open - 2]) || Tokens[Open - 2].is(tok::identifier);
}

/// Whether the name from \p Begin up to \p End can only be a type.
static bool isType(const TokenLog &Tokens, Index Begin, Index End) {
  const Token &Before = Tokens[Begin - 1];
  if (Before.isOneOf(tok::kw_new, tok::kw_typename, tok::kw_typedef, tok::kw_const))
    return true;
  Index Next = afterQualifiers(Tokens, End);
  if (Tokens[Next].isOneOf(tok::identifier, tok::kw_operator))
    return true;
  // A cast, as in `(T)x`, or an alias.
  if (Before.is(tok::l_paren) && Tokens[Next].is(tok::r_paren) &&
      Tokens[Next + 1].isOneOf(tok::identifier, tok::numeric_constant) &&
      !Tokens[Begin - 2].isOneOf(tok::kw_if, tok::kw_while, tok::identifier))
    return true;
  if (Before.is(tok::equal) && Tokens[Begin - 3].is(tok::kw_using))
    return true;
  if (!Tokens[Next].isOneOf(tok::star, tok::amp, tok::ampamp))
    return false;
  return Before.isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::kw_static, tok::eof) ||
         beginsParameter(Tokens, Begin) ||
         Tokens[Next + 1].isOneOf(tok::r_paren, tok::greater, tok::comma, tok::kw_const,
                                  tok::kw_restrict);
}

bool isUsedAsType(const TokenLog &Tokens, Index At) {
  return !Tokens[At - 1].isOneOf(tok::period, tok::arrow, tok::coloncolon) &&
         (Tokens[At + 1].is(tok::coloncolon) || isType(Tokens, At, afterName(Tokens, At)));
}

static bool isDefinition(const TokenLog &Tokens, Index Open) {
  return Tokens[Open].is(tok::l_paren) &&
         Tokens[afterQualifiers(Tokens, Tokens.afterBrackets(Open))].is(tok::l_brace);
}

static bool isInTemplateArguments(const TokenLog &Tokens, Index Begin) {
  constexpr Index MaxDistance = 64;
  for (Index Open = Begin - 1; Open > Begin - MaxDistance; --Open)
    if (auto Arguments = Tokens.templateArguments(Open))
      if (llvm::is_contained(Arguments->Starts, Begin))
        return true;
  return false;
}

static Role roleOf(const TokenLog &Tokens, Index Begin, Index End) {
  const Token &Before = Tokens[Begin - 1];
  if (Before.is(tok::kw_namespace) ||
      (Before.is(tok::equal) && Tokens[Begin - 3].is(tok::kw_namespace)))
    return Role::Namespace;
  if (Before.isOneOf(tok::kw_public, tok::kw_protected, tok::kw_private) ||
      (Before.is(tok::colon) && Tokens[End].is(tok::l_brace)))
    return Role::Base;
  if (End == Begin + 1 && isSpecifier(Tokens, Begin))
    return specifierRole(Tokens, Begin);
  if (isType(Tokens, Begin, End) || Tokens[End].is(tok::l_brace))
    return Role::Type;
  if (Tokens[End].is(tok::lesslessless))
    return Role::Kernel;
  if (Tokens[End].is(tok::l_paren))
    return Role::Function;
  return Before.is(tok::kw_using) || isInTemplateArguments(Tokens, Begin) ? Role::TemplateArgument
                                                                          : Role::Value;
}

static void addParameters(const TokenLog &Tokens, ArrayRef<Index> Arguments, AbsentName &Name) {
  std::vector<bool> &Parameters = Name.Parameters ? *Name.Parameters : Name.Parameters.emplace();
  Parameters.resize(std::max(Parameters.size(), Arguments.size()));
  for (auto [Position, Start] : llvm::enumerate(Arguments))
    if (Tokens[Start].isLiteral() ||
        Tokens[Start].isOneOf(tok::kw_true, tok::kw_false, tok::kw_sizeof, tok::minus,
                              tok::l_paren))
      Parameters[Position] = true;
}

void readUse(const TokenLog &Tokens, Index At, AbsentName &Name, Role Least) {
  Index Begin = At;
  while (Tokens[Begin - 1].is(tok::coloncolon))
    Begin -= Tokens.nameAt(Begin - 2).empty() ? 1 : 2;
  AbsentName *Last = &Name;
  Index End = At + 1;
  for (unsigned Depth = 0;; ++Depth) {
    if (auto Arguments = Tokens.templateArguments(End)) {
      addParameters(Tokens, Arguments->Starts, *Last);
      End = Arguments->End;
    }
    if (Tokens[End].isNot(tok::coloncolon) || Depth == MaxQualifiers)
      break;
    Index Inner = End + 1 + Tokens[End + 1].is(tok::kw_template);
    StringRef Part = Tokens.nameAt(Inner);
    // A constructor, a destructor, an operator, or a member that the user defines.
    if (Part.empty() || Part == Tokens.nameAt(At) || isDefinition(Tokens, Inner + 1)) {
      Last->Is = std::max(Last->Is, Role::Base);
      return;
    }
    Last = &Last->Nested[Part.str()];
    At = Inner;
    End = Inner + 1;
    Least = Role::Scope;
  }
  Last->Is = std::max({Last->Is, Least, roleOf(Tokens, Begin, End)});
  Last->IsElement |= !Tokens.nameAt(End).empty() && Tokens[End + 1].is(tok::l_square) &&
                     Tokens[End + 2].isNot(tok::r_square);
  // Each product with an object costs hundreds of overloads, and this one is likely a constant.
  Last->Uses.AsOperand |= Last->Is == Role::Value &&
                          llvm::none_of(Tokens.nameAt(At), isLowercase) &&
                          (Tokens[End].isOneOf(tok::star, tok::slash, tok::percent) ||
                           Tokens[Begin - 1].isOneOf(tok::slash, tok::percent) ||
                           (Tokens[Begin - 1].is(tok::star) &&
                            Tokens[Begin - 2].isOneOf(tok::identifier, tok::numeric_constant)));
  if (Tokens[End].is(tok::l_paren))
    End = Tokens.afterBrackets(End);
  Last->Uses.AsObject |= Tokens[End].isOneOf(tok::period, tok::arrow, tok::l_square);
}

void readTemplatesAsArguments(const TokenLog &Tokens, AbsentNames &Names) {
  llvm::StringMap<llvm::SmallVector<size_t, 2>> Positions; // By the template that takes them.
  for (Index At = 0; At < Tokens.size(); ++At) {
    auto Known = Positions.find(Tokens.nameAt(At));
    auto List = Tokens[At].is(tok::kw_template) || Known != Positions.end()
                    ? Tokens.templateArguments(At + 1)
                    : std::nullopt;
    if (!List)
      continue;
    if (Known == Positions.end()) {
      Index Declared = List->End - 1;
      while (!Tokens[Declared + 1].isOneOf(tok::l_paren, tok::l_brace, tok::semi, tok::colon,
                                           tok::eof))
        Declared = Tokens[Declared + 1].is(tok::kw___attribute)
                       ? Tokens.afterBrackets(Declared + 2) - 1
                       : Declared + 1;
      for (auto [Position, Start] : llvm::enumerate(List->Starts))
        if (Tokens[Start].is(tok::kw_template) && !Tokens.nameAt(Declared).empty())
          Positions[Tokens.nameAt(Declared)].push_back(Position);
      continue;
    }
    for (size_t Position : Known->second)
      if (Position < List->Starts.size())
        if (auto Given = Names.Global.Nested.find(Tokens.nameAt(List->Starts[Position]));
            Given != Names.Global.Nested.end() && Given->second.Is == Role::TemplateArgument &&
            !Given->second.Parameters)
          Given->second.Parameters.emplace();
  }
}

static bool beginsStatement(const TokenLog &Tokens, Index Member) {
  while (Tokens[Member - 1].isOneOf(tok::period, tok::arrow))
    Member -= 2;
  return Tokens[Member - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::r_paren,
                                    tok::kw_else);
}

void readMembers(const TokenLog &Tokens, const llvm::DenseSet<SourceLocation> &Real,
                 AbsentNames &Names) {
  for (Index At = 0; At < Tokens.size(); ++At) {
    if (!Tokens[At].isOneOf(tok::period, tok::arrow))
      continue;
    Index Name = At + 1 + Tokens[At + 1].is(tok::kw_template);
    if (Tokens.nameAt(Name).empty() || Real.contains(Tokens[Name].getLocation()))
      continue;
    AbsentMember &Member = Names.Members[Tokens.nameAt(Name).str()];
    // These are fields of CUDA's vectors, and often methods of a library's.
    Member.MustBeField |= llvm::is_contained({"x", "y", "z", "w"}, Tokens.nameAt(Name));
    Index End = Name + 1;
    if (auto Arguments = Tokens.templateArguments(End);
        Arguments && Tokens[Arguments->End].is(tok::l_paren)) {
      Member.TemplateArguments.insert(Arguments->Starts.size());
      End = Arguments->End;
    }
    if (Tokens[End].isNot(tok::l_paren))
      continue;
    Member.IsCalled = true;
    Member.IsStatement |=
        Tokens[Tokens.afterBrackets(End)].is(tok::semi) && beginsStatement(Tokens, Name);
  }
}

} // namespace dimcheck::dialect
