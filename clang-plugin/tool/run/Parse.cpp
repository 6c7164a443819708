#include "tool/run/Parse.h"
#include "dialect/Installation.h"
#include "dialect/Preprocessing.h"
#include "dialect/recovery/ExecutionSpaces.h"
#include "dialect/recovery/Instantiation.h"
#include "tool/Files.h"
#include "tool/cache/Observations.h"
#include "tool/project/Project.h"
#include "tool/run/LeanLibraries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/DiagnosticAST.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck::tool {
namespace {

constexpr size_t MaxErrorsKept = 20;

/// After these, clang keeps the code as it is written. nvcc accepts `%laneid` for `%%laneid`, a
/// missing `template` or `this->` and a variable that hides a template's parameter, and only warns
/// of a misplaced `#pragma unroll`.
constexpr unsigned HarmlessErrors[] = {
    diag::err_asm_invalid_escape,           diag::err_missing_dependent_template_keyword,
    diag::err_template_param_shadow,        diag::err_pp_file_not_found_angled_include_not_fatal,
    diag::err_pragma_loop_precedes_nonloop, diag::err_found_in_dependent_base};

/// nvcc lets a kernel call a `constexpr` function that may throw, such as `std::array::at`. A
/// built-in template has no body, which clang wants if it is given a lambda.
constexpr unsigned HarmlessInLibraries[] = {diag::err_ref_bad_target,
                                            diag::err_undefined_internal_type};

/// Code that nvcc accepts gives these, whichever headers it has.
constexpr unsigned DialectErrors[] = {
    diag::err_cuda_ovl_target, diag::err_member_decl_does_not_match, diag::err_shared_var_init};

/// A further header could cure these, and UnknownNames.
constexpr unsigned MissingDeclarations[] = {
    diag::err_ovl_no_viable_function_in_call, diag::err_typecheck_invalid_operands,
    diag::err_typecheck_decl_incomplete_type, diag::err_template_instantiate_undefined,
    diag::err_incomplete_member_access,       diag::err_incomplete_nested_name_spec,
    diag::err_expected_namespace_name,        diag::err_expected_class_name};

constexpr unsigned NameClashes[] = {diag::err_ambiguous_reference, diag::err_ovl_ambiguous_call,
                                    diag::err_redefinition, diag::err_redefinition_different_kind,
                                    diag::err_redefinition_different_typedef};

constexpr unsigned UnknownNames[] = {
    diag::err_undeclared_var_use, diag::err_unknown_typename,
    diag::err_no_template,        diag::err_no_member,
    diag::err_no_member_template, diag::err_typename_nested_not_found};

template <typename Consumer> class Skipping : public Consumer {
public:
  template <typename... Arguments>
  Skipping(Parse &Owner, SkippedCode &Skipped, Arguments &&...ForConsumer)
      : Consumer(std::forward<Arguments>(ForConsumer)...), Owner(Owner), Skipped(Skipped) {}

  bool shouldSkipFunctionBody(Decl *Function) override {
    if (FunctionDecl *Definition = Function->getAsFunction())
      Owner.mendDefinition(*Definition);
    return Skipped.skipBody(*Function, Owner.compiler().getPreprocessor());
  }
  void HandleTagDeclDefinition(TagDecl *Class) override { dropHalfConversions(*Class); }
  void HandleCXXImplicitFunctionInstantiation(FunctionDecl *Function) override {
    Skipped.trimInstantiation(*Function);
  }

private:
  Parse &Owner;
  SkippedCode &Skipped;
};

/// Leaves out the lists that serve only diagnostics. Each user of the precompiled headers would
/// load every declaration in them.
class LeanGenerator : public PCHGenerator {
public:
  using PCHGenerator::PCHGenerator;

  void InitializeSema(Sema &S) override {
    Analysis = &S;
    PCHGenerator::InitializeSema(S);
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    auto &Unused = Analysis->UnusedFileScopedDecls;
    Unused.erase(Unused.begin(nullptr, /*LocalOnly=*/true), Unused.end());
    Analysis->UnusedLocalTypedefNameCandidates.clear();
    Analysis->DeclsToCheckForDeferredDiags.clear();
    Analysis->VTableUses.clear();
    PCHGenerator::HandleTranslationUnit(Context);
  }

private:
  Sema *Analysis = nullptr;
};

/// Calls a function at the end of the file, while templates can still be instantiated.
class AtEndOfFile : public SemaConsumer {
public:
  explicit AtEndOfFile(std::function<void()> Work) : Work(std::move(Work)) {}

  void InitializeSema(Sema &Analysis) override {
    Analysis.addExternalSource(llvm::makeIntrusiveRefCnt<Hook>(std::move(Work)));
  }

private:
  struct Hook : ExternalSemaSource {
    explicit Hook(std::function<void()> Work) : Work(std::move(Work)) {}
    void
    ReadPendingInstantiations(SmallVectorImpl<std::pair<ValueDecl *, SourceLocation>> &) override {
      Work();
    }
    std::function<void()> Work;
  };

  std::function<void()> Work;
};

class ConsumerAction : public ASTFrontendAction {
public:
  using Factory = std::function<std::unique_ptr<ASTConsumer>()>;
  ConsumerAction(TranslationUnitKind Kind, Factory Make) : Kind(Kind), Make(std::move(Make)) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
    return Make();
  }
  TranslationUnitKind getTranslationUnitKind() override { return Kind; }

  TranslationUnitKind Kind;
  Factory Make;
};

class UserFileRecorder : public PPCallbacks {
public:
  UserFileRecorder(const SourceManager &Sources, std::vector<FileEntryRef> &Files)
      : Sources(Sources), Files(Files) {}

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind Kind,
                        FileID, SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !SrcMgr::isSystem(Kind))
      if (OptionalFileEntryRef Entry = Sources.getFileEntryRefForID(File))
        Files.push_back(*Entry);
  }

private:
  const SourceManager &Sources;
  std::vector<FileEntryRef> &Files;
};

void collectFunctions(const Decl *Declaration, std::vector<const FunctionDecl *> &Found) {
  if (const auto *Function = dyn_cast<FunctionDecl>(Declaration)) {
    if (Function->doesThisDeclarationHaveABody())
      Found.push_back(Function);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Declaration)) {
    collectFunctions(Template->getTemplatedDecl(), Found);
    if (Template->isThisDeclarationADefinition())
      for (const FunctionDecl *Instance : Template->specializations())
        collectFunctions(Instance, Found);
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(Declaration)) {
    collectFunctions(Class->getTemplatedDecl(), Found);
  } else if (const auto *Scope = dyn_cast<DeclContext>(Declaration)) {
    for (const Decl *Member : Scope->decls())
      collectFunctions(Member, Found);
  }
}

/// Whether \p Message is about a name that CUB, Thrust or their kin should have.
bool lacksLibraryName(StringRef Message) {
  constexpr llvm::StringLiteral Marks[] = {"cub'",   "cub::",   "'thrust", "'cooperative_groups",
                                           "'cuda'", "'cuda::", "'CUB_",   "'THRUST_"};
  // Where the name was looked for, or else the name.
  StringRef Subject = Message.substr(Message.drop_back().rfind('\''));
  return llvm::any_of(Marks, [&](StringRef Mark) { return Subject.contains(Mark); });
}

std::string messageOf(const Diagnostic &Info) {
  SmallString<128> Message;
  Info.FormatDiagnostic(Message);
  return Message.str().str();
}

bool isHarmless(const Diagnostic &Info) {
  return llvm::is_contained(HarmlessErrors, Info.getID()) ||
         (llvm::is_contained(HarmlessInLibraries, Info.getID()) &&
          Info.getSourceManager().isInSystemHeader(Info.getLocation()));
}

} // namespace

Parse::Parse(const Unit &Source, SkippedCode Skipped, StringRef SupportDir, StringRef Precompiled,
             dialect::Recovery *Repairs)
    : Repairs(Repairs),
      LibrariesDir(Source.Flags.BuiltInLibraries ? SupportDir.str() + "/libraries/" : ""),
      Skipped(std::move(Skipped)) {
  if (Repairs)
    Repairs->include(Source.ImpliedHeaders);
  std::vector<std::string> Flags = clangFlags(Source, SupportDir);
  std::vector<const char *> Command = {dialect::clangPath().c_str(),
                                       "-resource-dir",
                                       dialect::clangResourceDir().c_str(),
                                       "-fsyntax-only",
                                       "-Wno-everything",
                                       "-w"};
  for (const std::string &Flag : Flags)
    Command.push_back(Flag.c_str());
  // The driver would read a megabyte of whichever toolkit it finds, to choose these two.
  if (Source.IsCuda)
    Command.insert(Command.end(), {"--cuda-path=/dev/null", "--cuda-feature=+ptx80", "-Xclang",
                                   "-fcuda-allow-variadic-functions"});
  Command.push_back(Source.File.c_str());

  auto Files = observedFiles();
  DiagnosticOptions ForDriver;
  CreateInvocationOptions Driver;
  Driver.VFS = Files;
  Driver.Diags = CompilerInstance::createDiagnostics(*Files, ForDriver, this, false);
  std::shared_ptr<CompilerInvocation> Invocation = createInvocation(Command, Driver);
  if (!Invocation || ErrorCount > 0)
    return;
  Invocation->getFrontendOpts().SkipFunctionBodies = true;
  PreprocessorOptions &Preprocessing = Invocation->getPreprocessorOpts();
  Preprocessing.ImplicitPCHInclude = Precompiled;
  if (!Source.UsesMuchOfStd && Precompiled.empty())
    Preprocessing.addMacroDef("DIMCHECK_FEW_STANDARD_HEADERS");
  // It was made during this run, for flags that differ only in ways that cannot affect it.
  Preprocessing.DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;

  Compiler = std::make_unique<CompilerInstance>(std::move(Invocation));
  Compiler->setVirtualFileSystem(Files);
  Compiler->createDiagnostics(this, /*ShouldOwnClient=*/false);
}

Parse::~Parse() {
  if (Action)
    Action->EndSourceFile();
}

bool Parse::begin(std::unique_ptr<FrontendAction> With) {
  if (!Compiler || !Compiler->createTarget() ||
      !With->BeginSourceFile(*Compiler, Compiler->getFrontendOpts().Inputs.front()))
    return false;
  Action = std::move(With);
  Preprocessor &PP = Compiler->getPreprocessor();
  Skipped.trimHeaders(PP.getSourceManager());
  dropLibraryAssertions(PP);
  dialect::keepAssertions(PP);
  dialect::readNvccDialect(PP);
  // As readNvccDialect() does, but for C and C++ too.
  PP.getDiagnostics().setSeverity(diag::err_pp_file_not_found, diag::Severity::Error, {});
  PP.addPPCallbacks(std::make_unique<UserFileRecorder>(PP.getSourceManager(), UserFiles));
  if (Repairs)
    Repairs->watch(PP);
  if (Restart)
    Restart->install(*Compiler);
  else if (Repairs)
    PP.setPredefines(PP.getPredefines() + "\n" + Repairs->start(Compiler->getASTContext()));
  return true;
}

bool Parse::begin(Repeat Again) {
  auto InstantiateUnused = [this, Again] {
    if (!Repairs || IsAbandoned)
      return;
    // Instantiations are much of a parse's cost, and of no use if another parse follows.
    if (Again == Repeat::Always || (Again == Repeat::IfHeaderIsMissing && !MissingHeaders.empty()))
      IsAbandoned = !std::exchange(HasAsked, true) && couldImprove();
    if (IsAbandoned) {
      Compiler->getSema().PendingInstantiations.clear();
      return;
    }
    Compiler->getSema().PerformPendingInstantiations();
    llvm::SaveAndRestore Guessing(IsGuessing, true);
    dialect::instantiateUnusedLaunchers(Compiler->getSema(), userFunctions());
  };
  return begin(std::make_unique<ConsumerAction>(TU_Complete, [this, InstantiateUnused] {
    return std::make_unique<Skipping<AtEndOfFile>>(*this, Skipped, InstantiateUnused);
  }));
}

void Parse::run() {
  if (llvm::Error Failure = Action->Execute())
    Fatal = Problem{{}, toString(std::move(Failure))};
  if (!Repairs)
    return;
  restoreHiddenErrors();
  MayBlameLibraries = MayBlameLibraries && readsBuiltInLibraries();
  for (Decl *Declaration : userDecls())
    dialect::acceptUndeclaredMembers(*Declaration);
}

bool Parse::readsBuiltInLibraries() const {
  if (!Action || LibrariesDir.empty())
    return false;
  const SourceManager &Sources = Compiler->getSourceManager();
  return std::any_of(Sources.fileinfo_begin(), Sources.fileinfo_end(), [&](const auto &File) {
    return File.first.getName().starts_with(LibrariesDir);
  });
}

void Parse::mendDefinition(FunctionDecl &Definition) {
  SourceLocation Name = Definition.getLocation();
  bool WasRefused = Definition.isInvalidDecl();
  if (Compiler->getSourceManager().isInSystemHeader(Name) || (WasRefused && Mismatch != Name) ||
      !dialect::inheritExecutionSpace(Definition, Compiler->getSema()) || !WasRefused)
    return;
  --ErrorCount;
  llvm::erase_if(Errors, [&](const Problem &Error) { return Error.Loc == Name; });
}

/// A stand-in hides an error from the parser, but must not hide it from the user.
void Parse::restoreHiddenErrors() {
  SourceManager &Sources = Compiler->getSourceManager();
  std::vector<Problem> Restored;
  for (const auto &Hidden : Repairs->hiddenErrors().take_front(MaxErrorsKept))
    if (OptionalFileEntryRef File = Sources.getFileManager().getOptionalFileRef(Hidden.File))
      Restored.push_back(
          {Sources.getComposedLoc(Sources.translateFile(*File), Hidden.Offset), Hidden.Message});
  Errors.insert(Errors.begin(), Restored.begin(), Restored.end());
  Errors.resize(std::min(Errors.size(), MaxErrorsKept));
  ErrorCount += Repairs->hiddenErrors().size();
  CurableErrors += Repairs->hiddenErrors().size();
  for (const auto &Hidden : Repairs->hiddenErrors())
    MayBlameLibraries |= !LibrariesDir.empty() && lacksLibraryName(Hidden.Message);
}

StringRef Parse::originalText(FileID File) const {
  const SourceManager &Sources = Compiler->getSourceManager();
  StringRef Untrimmed = Skipped.untrimmed(Sources.getFileEntryForID(File));
  return Untrimmed.empty() ? Repairs->originalText(File, Sources) : Untrimmed;
}

bool Parse::mayBlameTorch() const {
  constexpr llvm::StringLiteral Marks[] = {"'at'", "'at::", "'c10",   "'torch",
                                           "'AT_", "'C10_", "'TORCH_"};
  return llvm::any_of(Errors, [&](const Problem &Error) {
    return llvm::any_of(Marks,
                        [&](StringRef Mark) { return StringRef(Error.Message).contains(Mark); });
  });
}

bool Parse::mayBlameHalf() const {
  return llvm::any_of(Errors, [](const Problem &Error) {
    return StringRef(Error.Message).contains("__half") ||
           StringRef(Error.Message).contains("__nv_bfloat16");
  });
}

bool Parse::couldImprove() {
  return IsAbandoned || (Repairs && Action && !Fatal &&
                         Repairs->learn(Compiler->getASTContext(), userFunctions()));
}

void Parse::replaceText(StringRef Text) {
  if (Compiler)
    Compiler->getPreprocessorOpts().addRemappedFile(
        Compiler->getFrontendOpts().Inputs.front().getFile(),
        llvm::MemoryBuffer::getMemBufferCopy(Text).release());
}

std::string Parse::precompile(StringRef Text) {
  if (!Compiler)
    return "";
  replaceText(Text);
  Compiler->getLangOpts().CompilingPCH = true;
  Compiler->getLangOpts().PCHInstantiateTemplates = true;
  auto Output = std::make_shared<PCHBuffer>();
  auto MakeGenerator = [this, Output] {
    return std::make_unique<Skipping<LeanGenerator>>(
        *this, Skipped, Compiler->getPreprocessor(), Compiler->getModuleCache(), "", "", Output,
        Compiler->getCodeGenOpts(), ArrayRef<std::shared_ptr<ModuleFileExtension>>());
  };
  if (begin(std::make_unique<ConsumerAction>(TU_Prefix, MakeGenerator)))
    run();
  if (!Output->IsComplete || ErrorCount > 0 || !MissingHeaders.empty())
    return "";
  return {Output->Data.begin(), Output->Data.end()};
}

bool Parse::concernsBuiltInLibraries(const Diagnostic &Info) const {
  if (LibrariesDir.empty() || Info.getLocation().isInvalid())
    return false;
  const SourceManager &Sources = Info.getSourceManager();
  bool IsWithin =
      Sources.getFilename(Sources.getFileLoc(Info.getLocation())).starts_with(LibrariesDir);
  if (!IsWithin && !llvm::is_contained(UnknownNames, Info.getID()))
    return false;
  // The real ones would not take a stand-in either.
  return IsWithin ? !StringRef(messageOf(Info)).contains("'__dimcheck_")
                  : lacksLibraryName(messageOf(Info));
}

/// Whether \p Info points into precompiled or moved headers, or into what one of their macros
/// expands to.
bool Parse::comesFirst(const Diagnostic &Info) const {
  if (Info.getLocation().isInvalid())
    return false;
  const SourceManager &Sources = Info.getSourceManager();
  SourceLocation Written = Sources.getSpellingLoc(Info.getLocation());
  return Sources.isLoadedSourceLocation(Written) || (Restart && Restart->isMoved(Written));
}

void Parse::HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) {
  DiagnosticConsumer::HandleDiagnostic(Level, Info);
  // A note counts too: it names the overload that did not fit.
  MayBlameLibraries = MayBlameLibraries || (!IsGuessing && concernsBuiltInLibraries(Info));
  if (Level == DiagnosticsEngine::Note) {
    MayBlameHeaders |= IsSuspect && comesFirst(Info);
    CurableErrors -=
        Info.getID() == diag::note_ovl_candidate_bad_target && std::exchange(IsCurable, false);
  }
  if (Level < DiagnosticsEngine::Error)
    return;
  IsSuspect = IsCurable = false;
  if (Info.getID() == diag::err_pp_file_not_found) {
    const std::string &Name = Info.getArgStdStr(0);
    if (!llvm::is_contained(MissingHeaders, Name))
      MissingHeaders.push_back(Name);
    if (Repairs)
      Repairs->noteMissingHeader(Name);
    return;
  }
  if (isHarmless(Info))
    return;
  std::string Message = messageOf(Info);
  MayBlameTrimming = MayBlameTrimming || Skipped.mayBlameTrimming(Message);
  if (Repairs && Compiler && Compiler->hasSema())
    Repairs->noteError(Info, Compiler->getSema());
  if (IsGuessing && Level != DiagnosticsEngine::Fatal)
    return;
  IsCurable = llvm::is_contained(UnknownNames, Info.getID()) ||
              llvm::is_contained(MissingDeclarations, Info.getID());
  CurableErrors += IsCurable;
  // More headers cannot take a name away. Once a name or a header is missing, most errors come of
  // that.
  LacksNames |= !MissingHeaders.empty() ||
                (llvm::is_contained(UnknownNames, Info.getID()) && !Info.getLocation().isMacroID());
  IsSuspect = LacksNames ? llvm::is_contained(NameClashes, Info.getID())
                         : !llvm::is_contained(DialectErrors, Info.getID());
  MayBlameHeaders |= IsSuspect && comesFirst(Info);
  // Nor can they take an overload away, so those that are listed next say nothing.
  IsSuspect &= Info.getID() != diag::err_ovl_no_viable_function_in_call;
  if (llvm::is_contained(DialectErrors, Info.getID()))
    Mismatch = Info.getLocation();
  if (++ErrorCount > MaxErrorsKept && Level != DiagnosticsEngine::Fatal)
    return;
  Errors.push_back({Info.getLocation(), std::move(Message)});
  if (Level == DiagnosticsEngine::Fatal)
    Fatal = Errors.back();
}

std::vector<Decl *> Parse::userDecls() const {
  const SourceManager &Sources = Compiler->getSourceManager();
  std::vector<Decl *> Found;
  for (Decl *Declaration : Compiler->getASTContext().getTranslationUnitDecl()->noload_decls())
    if (Declaration->getLocation().isValid() &&
        !Sources.isInSystemHeader(Declaration->getLocation()))
      Found.push_back(Declaration);
  return Found;
}

std::vector<const FunctionDecl *> Parse::userFunctions() const {
  std::vector<const FunctionDecl *> Found;
  for (const Decl *Declaration : userDecls())
    collectFunctions(Declaration, Found);
  return Found;
}

} // namespace dimcheck::tool
