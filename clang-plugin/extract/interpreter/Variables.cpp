// Declares and finds variables.

#include "dialect/StandInMark.h"
#include "extract/interpreter/Evaluation.h"
#include "model/Traversal.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace dimcheck {
/// Whether the initialiser of \p D gives the value that it has whenever it is read.
static bool keepsInitialValue(const VarDecl *D, Extraction &File) {
  if (D->getType().isConstant(D->getASTContext()) || D->getType()->isReferenceType())
    return true;
  // A variable that starts empty, and that another file can name, is there to be set by it.
  if (D->isExternallyVisible() && startsEmpty(D))
    return false;
  return !File.isModified(D);
}

static bool isShared(const VarDecl *D) {
  return D->hasAttr<CUDASharedAttr>() || hasAnnotation(D, SharedAnnotation);
}

static Value deviceVariable(Machine &M, const VarDecl *D) {
  Buffer::Space Where = Buffer::Space::Global;
  if (isShared(D))
    Where = D->hasExternalStorage() ? Buffer::Space::DynamicShared : Buffer::Space::Shared;
  const ASTContext &Context = M.At.context();
  Integer Each = elementBytes(D->getType(), Context);
  bool Sized = Each && Where != Buffer::Space::DynamicShared && !D->getType()->isIncompleteType();
  Value Place =
      M.Objects.pointerTo(M.Objects.buffer({Where, nameOf(D), M.At.locationOf(D->getLocation()),
                                            Sized ? sizeOf(D->getType(), Context) : 0, Each}));
  if (Where == Buffer::Space::Global && M.At.isHome()) {
    Place.Copied = M.Objects.source(Op::Parameter, nameOf(D));
    Place.Copied->Symbol = D;
    Place.Copied->Within = Place.Target;
  }
  return Place;
}

static Value anyContents(Machine &M, const VarDecl *D) {
  if (isStandIn(D))
    return M.Objects.unknown(Reason::Unparsed,
                             "'" + nameOf(D) + "' is declared in an absent header");
  if (D->getType().isConstQualified() && D->getType()->isIntegerType() && !D->getAnyInitializer())
    return M.Objects.unknown(Reason::SetElsewhere, "another file defines '" + nameOf(D) + "'");
  if (M.File.isConstrained(D))
    return M.Objects.unknown(Reason::SetElsewhere, M.File.kept().noteRead(D));
  return M.Objects.anyInput();
}

Value initialContents(Machine &M, const VarDecl *D) {
  Value Contents = anyContents(M, D);
  Contents.Rest->Name = nameOf(D);
  return Contents;
}

static Value global(Machine &M, const VarDecl *D) {
  const VarDecl *Defined = nullptr;
  const Expr *Init = D->getAnyInitializer(Defined);
  if (M.Kernel && !(Init && D->getType().isConstant(M.At.context())) && !isStandIn(D))
    return deviceVariable(M, D);
  Value Place = M.Objects.temporary(initialContents(M, D));
  Place.Target->Name = nameOf(D);
  Place.Target->Preexisting = true;
  M.Scope.bindStatic(D, Place);
  bool IsUnset = M.Host && M.File.kept().isUnset(D);
  if (IsUnset && !Init)
    Place.Target->Contents = M.Objects.zero();
  if (Init && (IsUnset || keepsInitialValue(Defined, M.File))) {
    llvm::SaveAndRestore Naming(M.Scope.frame().Declaring, D);
    Value V = evaluate(M, Init);
    if (D->getType()->isReferenceType())
      return M.Objects.asPointer(V);
    if (M.Flow.reachable())
      Place.Target->Contents = V;
  }
  return Place;
}

Value variable(Machine &M, const ValueDecl *D, const Expr *At) {
  if (Value Known = M.Scope.find(D); Known.isPointer())
    return Known;
  if (D->isInvalidDecl() && !patternOfFailedKernel(D))
    return evaluateBroken(M, At);
  if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
    Value Pointer = M.Objects.temporary({});
    Pointer.Target->Function = Function;
    M.Scope.bindStatic(D, Pointer);
    return Pointer;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(D); Binding && Binding->getBinding())
    return evaluate(M, Binding->getBinding());
  if (const auto *Variable = dyn_cast<VarDecl>(D);
      Variable && (!Variable->hasLocalStorage() || isShared(Variable) ||
                   Variable->isUsableInConstantExpressions(M.At.context()))) {
    Value Place = global(M, Variable);
    M.Scope.bindStatic(D, Place);
    return Place;
  }
  if (const auto *Parameter = dyn_cast<NonTypeTemplateParmDecl>(D);
      Parameter && Parameter->getDepth() == 0 && Parameter->getIndex() < M.Instance.size() &&
      M.Instance[Parameter->getIndex()].getKind() == TemplateArgument::Integral)
    return typed(M,
                 Value::number(M.Terms.constant(
                     M.Instance[Parameter->getIndex()].getAsIntegral().getExtValue())),
                 At->getType());
  if (isa<NonTypeTemplateParmDecl>(D) && M.Instance.empty())
    return resultOf(M, At, M.Objects.unknown(Reason::NotInstantiated, DependsOnArguments));
  if (isa<EnumConstantDecl>(D))
    if (std::optional<Integer> Constant = constantValue(At, M.At.context()))
      return resultOf(M, At, Value::number(M.Terms.constant(*Constant)));
  return unsupported(M, At, "'" + nameOf(D) + "'");
}

void noteDefinition(Machine &M, const Value &V, StringRef Name, SourceLocation Loc) {
  if (Name.empty() || isSystem(M.Scope.frame().Function))
    return;
  if (M.Kernel && V.isNumber())
    M.Kernel->define(V.Number, Name, M.At.locationOf(Loc));
  else if (V.isNumber() && withoutCasts(V.Number)->Kind == Op::Unknown)
    M.Terms.label(withoutCasts(V.Number), M.Terms.save(Name));
  else if (V.isLazy() && V.Rest->Name.empty())
    V.Rest->Name = Name;
}

/// Forgets which division gave \p V, since changing that division would change more than a launch.
static Value shared(Value V) {
  V.From.Division = nullptr;
  if (!V.Fields || V.Fields->size() != NumAxes)
    return V;
  Members Fields = *V.Fields;
  for (auto &Entry : Fields)
    Entry.second.From.Division = nullptr;
  return Value::record(std::move(Fields), V.Rest);
}

/// \p V as an earlier call computed it, from sizes of its own that met the same conditions. Inputs
/// from \p FirstId on belong to the computation itself.
static Value fromEarlierCall(Machine &M, Value V, unsigned FirstId) {
  Substitution Earlier;
  for (Term Input : inputsOf(M.Objects.summaryOf(V)))
    if (Input->isSize() && Input->Id < FirstId)
      Earlier[Input] =
          M.Terms.input(Input->Type, "an earlier " + Input->Name, InputKind::Earlier, Input->Id);
  if (Earlier.empty())
    return V;
  for (const Guard &G : llvm::to_vector(M.Flow.conditions()))
    M.Flow.assume(M.Terms.substitute(G.Condition, Earlier), G.Loc);
  auto Replace = [&](Value &Part) {
    if (Part.isNumber()) {
      Part.Number = M.Terms.substitute(Part.Number, Earlier);
      Part.From = {Part.From.Chosen};
    }
  };
  Replace(V);
  if (!V.Fields)
    return V;
  Members Fields = *V.Fields;
  llvm::for_each(llvm::make_second_range(Fields), Replace);
  return Value::record(std::move(Fields), V.Rest);
}

/// A static local keeps the value that the first call gave it.
static void declareStatic(Machine &M, const VarDecl *D) {
  if (M.Kernel || !D->hasInit() || D->hasConstantInitialization() ||
      D->getType()->isReferenceType() || M.Scope.find(D).isPointer())
    return;
  unsigned FirstId = M.Terms.size();
  Region *Place = variable(M, D, D->getInit()).Target;
  const Frame *Entry = &M.Scope.frame();
  while (Entry->Caller)
    Entry = Entry->Caller;
  if (!Place || Entry->Function->isMain() || M.Flow.rehearsing())
    return;
  Place->Contents = fromEarlierCall(M, Place->Contents, FirstId);
  Place->Contents.From.Chosen = M.At.locationOf(D->getLocation());
}

void declare(Machine &M, const VarDecl *D) {
  if (D->isStaticLocal())
    declareStatic(M, D);
  if (!D->hasLocalStorage() || isShared(D))
    return;
  llvm::SaveAndRestore Naming(M.Scope.frame().Declaring, D);
  // A template has no conversion from a place to what it holds.
  bool IsUnconverted = D->getType()->isDependentType() && !D->getType()->isReferenceType();
  Value V = IsUnconverted ? read(M, D->getInit()) : evaluate(M, D->getInit());
  if (D->isInvalidDecl() || D->getType()->containsErrors()) {
    if (M.Kernel)
      M.Kernel->unseenCode(Reason::Unparsed, KernelFailedToParse);
    V = M.Objects.unknown(Reason::Unparsed, FailedToParse);
  } else if (D->getType()->isReferenceType()) {
    M.Scope.frame().Variables[D] = M.Objects.asPointer(V);
    return;
  }
  if (M.Host && M.File.index().references(D) != 1)
    V = shared(std::move(V));
  if (!V.From.Chosen)
    V.From.Chosen = M.At.locationOf(D->getLocation());
  noteDefinition(M, V, nameOf(D), D->getLocation());
  M.Scope.frame().Variables[D] = M.Objects.pointerTo(M.Objects.object(nameOf(D), std::move(V)));
  noteDestructor(M, D->getType());
}

void forgetVariables(Machine &M, const Value &Like,
                     llvm::function_ref<bool(const VarDecl *)> Chosen) {
  auto Forget = [&](const Decl *D, const Value &Place) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && !Variable->getType().isConstQualified() && Chosen(Variable))
      M.Objects.forgetPointees(Place, Like);
  };
  for (const auto &[D, Place] : M.Scope.frame().Variables)
    Forget(D, Place);
  for (const auto &[D, Place] : M.Scope.statics())
    Forget(D, Place);
}

} // namespace dimcheck
