#include "dialect/recovery/Recovery.h"
#include "dialect/StandInMark.h"
#include "dialect/recovery/KnownLibraries.h"
#include "dialect/recovery/Relevance.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"

using namespace clang;

namespace dimcheck::dialect {
namespace {

using Index = TokenLog::Index;

/// After the first few, a parse must bear on the file itself or on one with device code.
constexpr unsigned SureParses = 3, MaxParses = 8;
/// Over all parses. It stands for their time, and is the same in every run.
constexpr size_t MaxAstBytes = size_t(400) << 20, MaxAstBytesAfterSure = 40 << 20;
constexpr size_t MaxFailures = 20000;

constexpr unsigned UnknownTypes[] = {
    diag::err_unknown_typename, diag::err_typename_nested_not_found, diag::err_expected_class_name};
constexpr unsigned UnknownNames[] = {diag::err_undeclared_var_use,
                                     diag::err_no_member,
                                     diag::err_no_template,
                                     diag::err_no_member_template,
                                     diag::err_expected_namespace_name,
                                     diag::err_missing_type_specifier,
                                     diag::err_typecheck_decl_incomplete_type};
constexpr unsigned IncompleteTypes[] = {
    diag::err_call_incomplete_argument, diag::err_call_function_incomplete_return,
    diag::err_call_incomplete_return, diag::err_incomplete_member_access};
constexpr unsigned Clashes[] = {diag::err_redefinition,
                                diag::err_redefinition_different_kind,
                                diag::err_redefinition_different_typedef,
                                diag::err_redefinition_different_type,
                                diag::err_redeclaration_different_type,
                                diag::err_ambiguous_reference};
constexpr unsigned VaryingBounds[] = {diag::err_expr_not_cce, diag::err_cuda_vla,
                                      diag::err_vla_decl_in_file_scope,
                                      diag::err_vla_decl_has_static_storage};
constexpr unsigned NotTypes[] = {diag::err_template_arg_must_be_type,
                                 diag::err_template_arg_must_be_type_suggest};

std::optional<std::vector<std::string>> scopeOf(const Diagnostic &Info) {
  for (unsigned Argument = 0; Argument < Info.getNumArgs(); ++Argument) {
    if (Info.getArgKind(Argument) == DiagnosticsEngine::ak_qualtype &&
        Info.getID() != diag::err_typecheck_decl_incomplete_type)
      return std::nullopt;
    if (Info.getArgKind(Argument) != DiagnosticsEngine::ak_declcontext)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a diagnostic holds its arguments so.
    const auto *Scope = cast<Decl>(reinterpret_cast<DeclContext *>(Info.getRawArg(Argument)));
    if (isa<TranslationUnitDecl, NamespaceDecl>(Scope) || isStandIn(Scope))
      return pathOf(*Scope);
    return std::nullopt;
  }
  return std::vector<std::string>();
}

/// The path of a stand-in that \p Class derives from. Empty if there is none.
std::vector<std::string> absentBaseOf(const CXXRecordDecl *Class) {
  if (!Class || !Class->hasDefinition())
    return {};
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    if (auto Path = isStandIn(Parent) ? pathOf(*Parent) : absentBaseOf(Parent); !Path.empty())
      return Path;
  }
  return {};
}

/// The same for the class in which \p Info finds no member.
std::vector<std::string> absentBaseOf(const Diagnostic &Info) {
  if (Info.getID() != diag::err_no_member ||
      Info.getArgKind(1) != DiagnosticsEngine::ak_declcontext)
    return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a diagnostic holds its arguments so.
  return absentBaseOf(dyn_cast<CXXRecordDecl>(reinterpret_cast<DeclContext *>(Info.getRawArg(1))));
}

/// The path of the class that \p Info finds incomplete, if the user has only declared it.
std::vector<std::string> incompleteClassOf(const Diagnostic &Info) {
  for (unsigned Argument = 0; Argument < Info.getNumArgs(); ++Argument) {
    if (Info.getArgKind(Argument) != DiagnosticsEngine::ak_qualtype)
      continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a diagnostic holds its arguments so.
    auto Type = QualType::getFromOpaquePtr(reinterpret_cast<void *>(Info.getRawArg(Argument)));
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (Class && Class->getKind() == Decl::CXXRecord && !Class->isUnion() &&
        Class->getDeclContext()->isFileContext() &&
        !Info.getSourceManager().isInSystemHeader(Class->getLocation()))
      return pathOf(*Class);
  }
  return {};
}

/// Calls \p Visit with each name in \p Scope that is spelt \p Wanted, at any depth.
void forEachNamed(AbsentName &Scope, StringRef Wanted,
                  llvm::function_ref<void(AbsentName &)> Visit) {
  for (auto &[Name, Absent] : Scope.Nested) {
    if (Name == Wanted)
      Visit(Absent);
    forEachNamed(Absent, Wanted, Visit);
  }
}

void defineKnownNames(AbsentName &Scope, const std::set<std::string> &MissingHeaders) {
  for (auto &[Name, Absent] : Scope.Nested) {
    if (Absent.Is != Role::Value && Absent.Nested.empty())
      Absent.Definition = defineKnownName(Name, MissingHeaders);
    defineKnownNames(Absent, MissingHeaders);
  }
}

/// A scope that the user opens as a namespace, if only after its first use, is not a class.
void readNamespaces(const TokenLog &Tokens, AbsentName &Global) {
  for (Index At = 0; At < Tokens.size(); ++At)
    if (Tokens[At].is(tok::kw_namespace))
      for (++At; Tokens[At].isOneOf(tok::identifier, tok::coloncolon); ++At)
        forEachNamed(Global, Tokens.nameAt(At), [](AbsentName &Scope) {
          if (Scope.Is == Role::Base)
            Scope.Is = Role::Namespace;
        });
}

void readCaseLabels(const TokenLog &Tokens, AbsentName &Global) {
  for (Index At = 0; At < Tokens.size(); ++At) {
    if (Tokens[At].isNot(tok::kw_case))
      continue;
    while (Tokens[At + 1].isOneOf(tok::identifier, tok::coloncolon))
      ++At;
    if (Tokens[At + 1].is(tok::colon))
      forEachNamed(Global, Tokens.nameAt(At), [](AbsentName &Label) {
        Label.IsEnumerator = Label.Is == Role::Value || Label.Is == Role::TemplateArgument;
      });
  }
}

std::vector<std::string> qualifiersOf(const TokenLog &Tokens, Index At) {
  std::vector<std::string> Path;
  for (; Tokens[At - 1].is(tok::coloncolon) && Tokens[At - 2].is(tok::identifier); At -= 2)
    Path.insert(Path.begin(), Tokens.nameAt(At - 2).str());
  return Path;
}

/// The start of `NAME(...)` around \p At, if it stands where a declaration should, or else -1.
Index macroAround(const TokenLog &Tokens, Index At) {
  auto EndsDeclaration = [&](Index I) {
    return Tokens[I].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof);
  };
  Index Start = At;
  while (!EndsDeclaration(Start - 1))
    --Start;
  // Such macros often follow each other with no semicolon.
  while (!Tokens.nameAt(Start).empty() && Tokens[Start + 1].is(tok::l_paren)) {
    Index End = Tokens.afterBrackets(Start + 1);
    if (At < End)
      return Start;
    Start = End;
  }
  return -1;
}

Index chevronsBefore(const TokenLog &Tokens, Index At) {
  while (!Tokens[At].isOneOf(tok::lesslessless, tok::eof))
    --At;
  return At;
}

} // namespace

std::string Recovery::declarations() const {
  std::string Text;
  for (const std::string &Header : Headers)
    Text += includeIfPresent(Header);
  if (!Edited.empty())
    Text += macrosOfEdits();
  return Text + declareStandIns(Names);
}

void Recovery::watch(Preprocessor &PP) {
  Tokens = {};
  Tokens.record(PP, Templates);
  copyMainFile(PP.getSourceManager());
}

std::string Recovery::start(ASTContext &Context) {
  ++Parses;
  Spent += std::exchange(LatestBytes, 0);
  Failures.clear();
  Included = Headers;
  BytesAtStart = Context.getASTAllocatedMemory();
  applyEdits(Context.getSourceManager());
  return declarations();
}

void Recovery::noteError(const Diagnostic &Info, const Sema &Analysis) {
  if (Failures.size() == MaxFailures || Info.getLocation().isInvalid())
    return;
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  bool IsIncomplete = llvm::is_contained(IncompleteTypes, Info.getID());
  Failures.push_back({Info.getID(), Info.getLocation(), Message.str().str(),
                      IsIncomplete ? incompleteClassOf(Info) : scopeOf(Info), absentBaseOf(Info),
                      Analysis.CurContext->getRedeclContext()->isFileContext(),
                      Analysis.CurContext->isRecord()});
}

void Recovery::addName(const Failure &Error, Index At, const SourceManager &Sources) {
  std::vector<std::string> Path = Error.Scope.value_or(std::vector<std::string>());
  Role Least = llvm::is_contained(UnknownTypes, Error.Id) ? Role::Type : Role::Scope;
  if (Index Macro = Error.IsOutsideFunctions ? macroAround(Tokens, At) : -1; Macro >= 0) {
    At = Macro;
    Path.clear();
    Least = Tokens[Tokens.afterBrackets(At + 1)].is(tok::l_brace) ? Role::DefiningMacro
                                                                  : Role::DeclaringMacro;
  } else if (!Error.IsOutsideFunctions && !Error.IsInClass && isMacroStatement(Tokens, At)) {
    Least = Role::StatementMacro;
  } else if (Error.Id == diag::err_typecheck_decl_incomplete_type &&
             Tokens[At - 2].isOneOf(tok::kw_class, tok::kw_struct) &&
             Tokens[At + 1].isOneOf(tok::l_brace, tok::colon)) {
    --At; // `class EXPORT Name {` was read as a variable.
  } else if (Error.Id == diag::err_typecheck_decl_incomplete_type ||
             Error.Id == diag::err_missing_type_specifier ||
             Tokens[At - 1].isOneOf(tok::period, tok::arrow)) {
    return;
  } else if (Error.Id == diag::err_expected_namespace_name ||
             Error.Id == diag::err_expected_class_name) {
    // These errors do not say where the name was looked for.
    Path = qualifiersOf(Tokens, At);
  }

  // After an unknown template, a parameter's name is read as an operand.
  if (Error.IsOutsideFunctions && Error.Id == diag::err_undeclared_var_use &&
      Tokens[At - 1].isOneOf(tok::greater, tok::amp, tok::star) &&
      Tokens[At + 1].isOneOf(tok::comma, tok::r_paren))
    return;
  StringRef Name = Tokens.nameAt(At);
  if (Name.empty() || (Path.empty() && Clashing.count(Name)) ||
      (Path.empty() && Tokens[At - 1].is(tok::coloncolon) &&
       Tokens[At - 2].isOneOf(tok::identifier, tok::greater)))
    return;
  if (auto Import = Imports.find(Name); Path.empty() && Import != Imports.end())
    Path = Import->second;
  std::vector<std::string> Likely = Path.empty() && Tokens[At + 1].is(tok::coloncolon)
                                        ? likelyHeaders(Name, Tokens.nameAt(At + 2))
                                        : likelyHeaders(Path.empty() ? "" : Path.front(), Name);
  if (llvm::any_of(Likely, [&](const std::string &Header) { return !Included.count(Header); })) {
    Headers.insert(Likely.begin(), Likely.end());
    return;
  }
  auto [Entry, IsNew] = Names.scope(Path).Nested.try_emplace(Name.str());
  readUse(Tokens, At, Entry->second, Least);
  Entry->second.LacksSemicolon |= Least == Role::StatementMacro && Tokens[At + 1].isNot(tok::semi);
  if (auto [File, Offset] = Sources.getDecomposedLoc(Sources.getFileLoc(Error.Loc)); IsNew)
    if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
      HiddenErrors.push_back({Entry->getName().str(), Offset, Error.Message});
}

/// The user has declared the class at \p Path, and left it to an absent header to define it.
void Recovery::defineClass(ArrayRef<std::string> Path) {
  if (Path.empty() || MissingHeaders.empty() || Clashing.count(Path.back()))
    return;
  AbsentName &Class = Names.scope(Path.drop_back()).Nested[Path.back()];
  Class.Is = std::max(Class.Is, Role::Type);
  Class.Uses.AsObject = true;
}

/// Clang has taken the `<` after a member, in the expression at \p At, for a comparison.
void Recovery::readMemberTemplate(Index At) {
  auto Selects = [&](Index I) {
    return Tokens[I].isOneOf(tok::period, tok::arrow, tok::coloncolon);
  };
  for (At -= Selects(At - 1); !Tokens[At].isOneOf(tok::semi, tok::l_brace, tok::comma, tok::eof);
       ++At) {
    if (Tokens[At].isOneOf(tok::l_paren, tok::l_square))
      At = Tokens.afterBrackets(At) - 1;
    auto Arguments = Tokens.templateArguments(At + 2);
    if (Selects(At) && Arguments && Tokens[Arguments->End].is(tok::l_paren)) {
      Templates.emplace(Tokens[At].getKind(), Tokens.nameAt(At + 1));
      return;
    }
  }
}

/// A stand-in template was given a value where it was guessed to take a type.
void Recovery::markValueParameter(Index Argument) {
  constexpr Index MaxDistance = 200;
  for (Index Open = Argument - 1; Open > Argument - MaxDistance; --Open) {
    auto Arguments = Tokens.templateArguments(Open);
    if (!Arguments || Arguments->End <= Argument)
      continue;
    size_t Position =
        llvm::upper_bound(Arguments->Starts, Argument) - Arguments->Starts.begin() - 1;
    forEachNamed(Names.Global, Tokens.nameAt(Open - 1), [&](AbsentName &Template) {
      if (Template.Parameters && Position < Template.Parameters->size())
        (*Template.Parameters)[Position] = true;
    });
    return;
  }
}

/// Sets \p Mark on the absent macros before the first declaration of the function at \p Named.
void Recovery::markQualifiers(Index Named, bool AbsentName::*Mark, const SourceManager &Sources) {
  Index At = 0;
  while (At < Named && Tokens.nameAt(At) != Tokens.nameAt(Named))
    ++At;
  for (; !Tokens[At].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::eof); --At) {
    auto [File, Offset] = Sources.getDecomposedExpansionLoc(Tokens[At].getLocation());
    auto Macro = Names.Global.Nested.find(Sources.getBufferData(File).substr(Offset).take_while(
        [](char C) { return isAsciiIdentifierContinue(C); }));
    if (Macro != Names.Global.Nested.end() && Macro->second.Is == Role::FunctionQualifier)
      Macro->second.*Mark = true;
  }
}

/// The C++ library has asked a stand-in what it allocates.
void Recovery::readAllocator(const Failure &Error, const SourceManager &Sources) {
  if (Error.Id != diag::err_typename_nested_not_found || !Error.Scope || Error.Scope->empty())
    return;
  StringRef Name = Error.Scope->back();
  if (StringRef(Error.Message).contains("'value_type'") &&
      Sources.getFilename(Error.Loc).contains("alloc"))
    forEachNamed(Names.Global, Name, [](AbsentName &Type) { Type.IsAllocator = true; });
}

/// Notes a name that the user declares at \p At. If that failed, it seems absent for one parse.
void Recovery::readDeclaration(Index At) {
  StringRef Name = Tokens.nameAt(At);
  const Token &Before = Tokens[At - 1], &After = Tokens[At + 1];
  if (Name.empty())
    return;
  if ((Before.is(tok::kw_using) && After.is(tok::equal)) ||
      (Before.isOneOf(tok::kw_struct, tok::kw_class) && After.isOneOf(tok::l_brace, tok::colon))) {
    Clashing.insert(Name.str());
  } else if (Before.is(tok::coloncolon) && After.is(tok::semi)) {
    std::vector<std::string> Path = qualifiersOf(Tokens, At);
    if (Tokens[At - 1 - 2 * static_cast<Index>(Path.size())].is(tok::kw_using))
      Imports[Name.str()] = Path;
  }
}

void Recovery::learnFrom(const Failure &Error, Index At, const SourceManager &Sources) {
  if (!Error.Base.empty() && Tokens[At - 1].isOneOf(tok::period, tok::arrow)) {
    Names.scope(Error.Base).Inherited.insert(Tokens.nameAt(At).str());
  } else if (llvm::is_contained(UnknownTypes, Error.Id) ||
             llvm::is_contained(UnknownNames, Error.Id)) {
    if (Error.Scope)
      addName(Error, At, Sources);
  } else if (llvm::is_contained(IncompleteTypes, Error.Id)) {
    if (Error.Scope)
      defineClass(*Error.Scope);
  } else if (llvm::is_contained(Clashes, Error.Id)) {
    if (Names.Global.Nested.erase(Tokens.nameAt(At).str()))
      Clashing.insert(Tokens.nameAt(At).str());
  } else if (Error.Id == diag::err_param_redefinition) {
    // `f(float *RESTRICT, float *RESTRICT)` has two parameters without names.
    if (Tokens[At - 1 - Tokens[At - 1].is(tok::kw_const)].is(tok::star))
      Names.Global.Nested[Tokens.nameAt(At).str()].Is = Role::Specifier;
  } else if (llvm::is_contained(NotTypes, Error.Id)) {
    markValueParameter(At);
  } else if (Error.Id == diag::err_function_template_spec_no_match) {
    narrowToDevice(At, Sources);
  } else if (Error.Id == diag::err_typecheck_invalid_operands ||
             Error.Id == diag::err_ovl_no_viable_function_in_call) {
    readRegistersAsVectors(At, Sources);
    Names.HasMixedExtremes |=
        Tokens.nameAt(At) == "std" && llvm::is_contained({"min", "max"}, Tokens.nameAt(At + 2));
  } else if (Error.Id == diag::err_template_instantiate_undefined &&
             StringRef(Error.Message).contains("'std::")) {
    std::vector<std::string> Standard = likelyHeaders("std", "");
    Headers.insert(Standard.begin(), Standard.end());
  } else if (llvm::is_contained(VaryingBounds, Error.Id)) {
    // The size of a class would be wrong.
    if (!Error.IsInClass && !Names.Global.Nested.empty())
      replaceBounds(At, Sources);
  } else if (Error.Id == diag::err_func_returning_array_function) {
    if (!Tokens.nameAt(At - 1).empty() && Tokens[At].is(tok::l_paren) &&
        Names.Global.Nested.count(Tokens.nameAt(At + 1)))
      Names.Global.Nested[Tokens.nameAt(At - 1).str()].Is = Role::NamingMacro;
  } else if (Error.Id == diag::err_shared_var_init) {
    markAsShared(At, Sources);
  } else if (Error.Id == diag::err_cuda_ovl_target) {
    // A macro that only a function's earlier declaration has says nothing of where it runs.
    markQualifiers(At, &AbsentName::IsExport, Sources);
  } else if (Error.Id == diag::err_kern_call_not_global_function) {
    markQualifiers(Tokens.kernelBefore(chevronsBefore(Tokens, At)), &AbsentName::MarksKernel,
                   Sources);
  } else if (Error.Id == diag::err_for_range_invalid) {
    Names.Members["begin"].IsCalled = Names.Members["end"].IsCalled = true;
  } else if (Error.Id == diag::err_typecheck_call_not_function) {
    readAsField(At, Sources);
  } else if (Error.Id == diag::err_template_nontype_parm_bad_structural_type) {
    // The error is at the parameter's name, or where that would be.
    forEachNamed(Names.Global, Tokens.nameAt(At - 1),
                 [](AbsentName &Type) { Type.Uses.AsConstant = true; });
  } else if (Error.Id == diag::err_bound_member_function ||
             Error.Id == diag::err_ovl_unresolvable || Error.Id == diag::err_template_kw_missing) {
    readMemberTemplate(At);
    while (Tokens[At + 1].isOneOf(tok::period, tok::arrow))
      At += 2;
    if (auto Member = Names.Members.find(Tokens.nameAt(At)); Member != Names.Members.end())
      Member->second.MustBeField = true;
  }
}

bool Recovery::learn(const ASTContext &Context, ArrayRef<const FunctionDecl *> Functions) {
  const SourceManager &Sources = Context.getSourceManager();
  LatestBytes = Context.getASTAllocatedMemory() - BytesAtStart;
  if (Parses >= MaxParses ||
      Spent + LatestBytes > (Parses < SureParses ? MaxAstBytes : MaxAstBytesAfterSure) ||
      (Failures.empty() && Names.Global.Nested.empty()) ||
      !(WantsEveryFunction || mayLaunch(Tokens)))
    return false;
  // Every error after such a header may come of it.
  size_t Known = Headers.size();
  findNestedStandardHeaders(*Context.getTranslationUnitDecl(), Headers);
  if (Headers.size() > Known)
    return true;
  auto Before = std::pair(declarations(), Edited);
  size_t KnownTemplates = Templates.size();
  if (!Names.Global.Nested.empty())
    readValueUses(Functions, Names);
  llvm::DenseMap<SourceLocation, Index> Positions;
  for (const Failure &Error : Failures)
    Positions[Error.Loc] = -1;
  for (Index At = 0; At < Tokens.size(); ++At) {
    if (auto Own = Positions.find(Tokens[At].getLocation());
        Own != Positions.end() && Own->second < 0)
      Own->second = At;
    readDeclaration(At);
  }
  for (const Failure &Error : Failures) {
    if (Index At = Positions[Error.Loc]; At >= 0)
      learnFrom(Error, At, Sources);
    else
      readAllocator(Error, Sources);
  }

  // The parser skips much after an error, so look at the other uses of what it has found.
  for (Index At = 0; At < Tokens.size() && !Names.Global.Nested.empty(); ++At)
    if (auto Known = Names.Global.Nested.find(Tokens.nameAt(At));
        Known != Names.Global.Nested.end() && !Known->second.IsDeclared &&
        Known->second.Is != Role::Value && isUsedAsType(Tokens, At))
      readUse(Tokens, At, Known->second, Role::Scope);
  readMacros(Tokens, Names);
  if (!Names.Global.Nested.empty())
    readMembers(Tokens, findRealMembers(Functions), Names);
  readTemplatesAsArguments(Tokens, Names);
  readNamespaces(Tokens, Names.Global);
  readCaseLabels(Tokens, Names.Global);
  defineKnownNames(Names.Global, MissingHeaders);
  std::string After = declarations();
  return Before.second != Edited || Included != Headers || Templates.size() > KnownTemplates ||
         (Before.first != After &&
          (Parses < SureParses ||
           isNearLaunches(changedNames(Before.first, After), Tokens, Sources)));
}

void acceptUndeclaredMembers(Decl &Declaration) {
  auto IsInvalid = [](const ParmVarDecl *Parameter) { return Parameter->isInvalidDecl(); };
  if (auto *Function = dyn_cast<FunctionDecl>(&Declaration)) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    if ((Method ? isStandIn(Method->getParent()) : bool(Function->getQualifier())) &&
        llvm::none_of(Function->parameters(), IsInvalid))
      Function->setInvalidDecl(false);
  } else if (isa<NamespaceDecl, LinkageSpecDecl>(Declaration)) {
    for (Decl *Member : cast<DeclContext>(Declaration).noload_decls())
      acceptUndeclaredMembers(*Member);
  }
}

} // namespace dimcheck::dialect
