#include "extract/SourceIndex.h"
#include "extract/ParseGaps.h"
#include "extract/Syntax.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace dimcheck {

const Expr *kernelOperand(const CallExpr *Launch) {
  LaunchForm Form = launchForm(Launch);
  if (Form == LaunchForm::Chevrons)
    return Launch->getCallee();
  if (Form == LaunchForm::GraphNode)
    return Launch->getArg(Launch->getNumArgs() - 1);
  return Launch->getArg(Form == LaunchForm::ArgumentArray ? 0 : 1);
}

SourceIndex::SourceIndex(ASTContext &Context,
                         llvm::function_ref<DefinitionFinder::Lookup> Elsewhere)
    : Context(Context), Elsewhere(Elsewhere), Commas(Context) {
  for (const Decl *D : Context.getTraversalScope())
    scanDeclaration(D);
  // Scanning a function adds those that it calls.
  for (size_t Next = 0; Next != Functions.size();)
    scanFunction(Functions[Next++]);
  addCallers(Launching);
  addCallers(ChangingGlobals);
}

void SourceIndex::scanDeclaration(const Decl *D) {
  if (!D || (!isa<TranslationUnitDecl, LinkageSpecDecl>(D) && isSystem(D)))
    return;
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    for (const ParmVarDecl *Parameter : Function->parameters())
      if (Parameter->hasDefaultArg() && !Parameter->hasUnparsedDefaultArg() &&
          !Parameter->hasUninstantiatedDefaultArg())
        scanVariable(Parameter, Parameter->getDefaultArg());
    if (Function->doesThisDeclarationHaveABody())
      Functions.insert(Function);
  } else if (const auto *Variable = dyn_cast<VarDecl>(D)) {
    scanVariable(Variable, Variable->getInit());
  } else if (const auto *Field = dyn_cast<FieldDecl>(D)) {
    scanVariable(Field, Field->getInClassInitializer());
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    scanDeclaration(Friend->getFriendDecl());
  } else if (const auto *Template = dyn_cast<TemplateDecl>(D)) {
    scanDeclaration(Template->getTemplatedDecl());
    if (const auto *Of = dyn_cast<FunctionTemplateDecl>(D); Of && Of->isCanonicalDecl())
      for (const FunctionDecl *Instance : Of->specializations())
        scanDeclaration(Instance->getDefinition());
    if (const auto *Of = dyn_cast<ClassTemplateDecl>(D); Of && Of->isCanonicalDecl())
      for (const ClassTemplateSpecializationDecl *Instance : Of->specializations())
        if (Instance->getSpecializationKind() == TSK_ImplicitInstantiation)
          scanDeclaration(Instance);
  } else if (const auto *Scope = dyn_cast<DeclContext>(D)) {
    for (const Decl *Member : Scope->decls())
      scanDeclaration(Member);
  }
}

void SourceIndex::scanVariable(const DeclaratorDecl *D, const Expr *Init) {
  if (Init && isDim3(D->getType()))
    Commas.visitInitializer(Init);
  scan(Init);
}

void SourceIndex::scanFunction(const FunctionDecl *Function) {
  Current = Function;
  if (const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
      Pattern && !Function->isInvalidDecl())
    Instantiated.insert(Pattern);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
      if (Initializer->isWritten() && Initializer->getAnyMember() &&
          !Function->isDependentContext())
        Written.noteValue(Initializer->getAnyMember(), Initializer->getInit(), Function);
      scan(Initializer->getInit());
    }
  scan(Function->getBody());
  Current = nullptr;
}

/// Whether the children of \p S are only read, given whether \p S is.
static bool onlyReadsChildren(const Stmt *S, bool OnlyRead) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S))
    return Cast->getCastKind() == CK_LValueToRValue || Cast->getType().isConstQualified() ||
           (OnlyRead && Cast->getCastKind() == CK_ArrayToPointerDecay);
  if (const auto *Call = dyn_cast<CallExpr>(S))
    return onlyMakesObject(Call->getDirectCallee());
  return OnlyRead && isa<ParenExpr, MemberExpr, ConditionalOperator, ArraySubscriptExpr>(S);
}

llvm::DenseSet<const Decl *> variablesExposedIn(const Stmt *Root) {
  llvm::DenseSet<const Decl *> Exposed;
  SmallVector<std::pair<const Stmt *, bool>, 64> Pending{{Root, false}};
  while (!Pending.empty()) {
    auto [S, OnlyRead] = Pending.pop_back_val();
    if (!S)
      continue;
    if (const auto *Ref = dyn_cast<DeclRefExpr>(S); Ref && !OnlyRead)
      Exposed.insert(Ref->getDecl());
    for (const Stmt *Child : S->children())
      Pending.emplace_back(Child, onlyReadsChildren(S, OnlyRead));
  }
  return Exposed;
}

void SourceIndex::scan(const Stmt *Root) {
  SmallVector<std::pair<const Stmt *, bool>, 64> Pending{{Root, false}};
  while (!Pending.empty()) {
    auto [S, OnlyRead] = Pending.pop_back_val();
    if (!S || isa<PseudoObjectExpr>(S))
      continue;
    visit(S, OnlyRead);
    size_t First = Pending.size();
    if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
      for (const Expr *Capture : Lambda->capture_inits())
        Pending.emplace_back(Capture, false);
    } else {
      bool ChildrenOnlyRead = onlyReadsChildren(S, OnlyRead);
      for (const Stmt *Child : S->children())
        Pending.emplace_back(Child, ChildrenOnlyRead);
    }
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

void SourceIndex::visit(const Stmt *S, bool OnlyRead) {
  if (!Current || !Current->isDependentContext()) {
    Written.visit(S, Current);
    Limits.visit(S, Current);
  }
  if (const auto *Ref = dyn_cast<DeclRefExpr>(S)) {
    noteUse(Ref->getDecl(), OnlyRead);
    return;
  }
  Commas.visit(S);
  if (const auto *Overloads = dyn_cast<OverloadExpr>(S))
    for (const NamedDecl *Candidate : Overloads->decls())
      if (const FunctionDecl *Function = Candidate->getUnderlyingDecl()->getAsFunction();
          Function && Function->isTemplated() && !Function->hasAttr<CUDAGlobalAttr>())
        noteCall(Function);
  if (const auto *Member = dyn_cast<MemberExpr>(S)) {
    noteUse(Member->getMemberDecl(), OnlyRead);
  } else if (const auto *Call = dyn_cast<CallExpr>(S)) {
    Uploaded.visit(Call);
    visitCall(Call);
  } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S)) {
    noteCall(Construct->getConstructor());
  } else if (const auto *Lambda = dyn_cast<LambdaExpr>(S)) {
    noteCall(Lambda->getCallOperator());
    if (const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
      for (const FunctionDecl *Instance : Generic->specializations())
        noteCall(Instance);
  } else if (const auto *Declarations = dyn_cast<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls()) {
      if (const auto *Local = dyn_cast<VarDecl>(D); Local && Local->hasInit()) {
        if (isDim3(Local->getType()))
          Commas.visitInitializer(Local->getInit());
      } else if (isa<CXXRecordDecl>(D)) {
        scanDeclaration(D);
      }
    }
  }
}

static Doubt doubtAt(SourceLocation Site, Reason Why) {
  if (Why == Reason::Unparsed)
    return {Why, "some of the code failed to parse", encode(Site)};
  return {Why,
          Why == Reason::NotInstantiated ? "its template is not instantiated in this file"
                                         : "no path to the launch could be followed",
          encode(Site)};
}

void SourceIndex::visitCall(const CallExpr *Call) {
  if (launchForm(Call) == LaunchForm::None || Elsewhere) {
    noteCall(Call->getDirectCallee());
    return;
  }
  bool Dependent = Current && Current->isDependentContext();
  Reason Why = Dependent ? Reason::NotInstantiated : Reason::NotReached;
  Why = Call->containsErrors() ? Reason::Unparsed : Why;
  noteSite(Call->getBeginLoc(), textOf(written(kernelOperand(Call)), Context), Why);
  if (Dependent) {
    Launching.insert(Current);
    Templates.emplace_back(encode(Call->getBeginLoc()), Current);
  } else if (Current) {
    Launching.insert(Current);
    Holders.emplace_back(encode(Call->getBeginLoc()), Current);
    Sites[encode(Call->getBeginLoc())].Why = doubtAt(Call->getBeginLoc(), Why);
  }
}

void SourceIndex::noteSite(SourceLocation Loc, std::string Kernel, Reason Why) {
  Sites.insert({encode(Loc), {encode(Loc), std::move(Kernel), doubtAt(Loc, Why)}});
}

void SourceIndex::noteUse(const ValueDecl *D, bool OnlyRead) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (Variable && Variable->hasLocalStorage()) {
    if (Variable->getType()->isIntegerType() || Variable->getType()->isRecordType())
      ++References[Variable];
    return;
  }
  bool Initialises = isa<FieldDecl>(D) && isa_and_nonnull<CXXConstructorDecl>(Current) &&
                     Current->getDeclContext() == D->getDeclContext();
  // A template has no conversions to tell reads by, but its instantiations do.
  if (!OnlyRead && !Initialises && (Variable || isa<FieldDecl>(D)) &&
      !(Current && Current->isDependentContext()))
    Written.noteExposure(D, Current);
  if (Variable && !isSystem(D) && !D->getType().isConstQualified() &&
      (!OnlyRead || holdsState(D->getType()->getPointeeType())))
    ChangingGlobals.insert(Current);
}

void SourceIndex::noteCall(const FunctionDecl *Callee) {
  const FunctionDecl *Definition = nullptr;
  if (!Callee || (!Callee->hasBody(Definition) && !Callee->isImplicit() && !isSystem(Callee)))
    ChangingGlobals.insert(Current);
  if (Elsewhere && Callee && !Definition && Current && !Current->isDependentContext() &&
      Elsewhere(*Callee))
    Launching.insert(Current);
  if (!Definition || Definition == Current || isSystem(Definition))
    return;
  Functions.insert(Definition);
  // A template that has no instance makes no call, and so other files may be the only callers.
  if (Current && (!Current->isDependentContext() || Definition->isDependentContext() ||
                  Definition->getTemplateSpecializationKind() == TSK_ImplicitInstantiation))
    Callers[Definition].push_back(Current);
}

void SourceIndex::addCallers(llvm::DenseSet<const FunctionDecl *> &Set) const {
  SmallVector<const FunctionDecl *> Pending(Set.begin(), Set.end());
  while (!Pending.empty())
    for (const FunctionDecl *Caller : Callers.lookup(Pending.pop_back_val()))
      if (Set.insert(Caller).second)
        Pending.push_back(Caller);
}

std::vector<const FunctionDecl *>
SourceIndex::launchersBeyond(const llvm::DenseSet<Location> &Reached) const {
  llvm::SetVector<const FunctionDecl *> Result;
  for (auto [Site, Function] : Holders)
    if (!Reached.contains(Site) && Callers.contains(Function))
      Result.insert(Function);
  return {Result.begin(), Result.end()};
}

std::vector<const FunctionDecl *>
SourceIndex::templatesBeyond(const llvm::DenseSet<Location> &Reached) const {
  llvm::DenseSet<const FunctionDecl *> Leading;
  for (auto [Site, Function] : llvm::concat<const Holder>(Holders, Templates))
    if (!Reached.contains(Site))
      Leading.insert(Function);
  addCallers(Leading);
  std::vector<const FunctionDecl *> Result;
  llvm::copy_if(Functions, std::back_inserter(Result), [&](const FunctionDecl *Function) {
    return Leading.contains(Function) && Function->isDependentContext() &&
           !Callers.contains(Function) && !Instantiated.contains(Function) &&
           !Function->isReferenced() && !Function->hasAttr<CUDAGlobalAttr>();
  });
  return Result;
}

Integer SourceIndex::sharedLimitOf(const FunctionDecl *Kernel) const {
  return Limits.limitOf(Kernel, [&](const FunctionDecl *F) { return leadsToLaunch(F); });
}

std::vector<const FunctionDecl *> SourceIndex::entryPoints() const {
  std::vector<const FunctionDecl *> Entries;
  for (const FunctionDecl *Function : Functions) {
    const auto *Method = dyn_cast<CXXMethodDecl>(Function);
    if (Launching.contains(Function) && !Function->isDependentContext() &&
        (!Callers.contains(Function) || (Method && Method->isVirtual())))
      Entries.push_back(Function);
  }
  return Entries;
}

} // namespace dimcheck
