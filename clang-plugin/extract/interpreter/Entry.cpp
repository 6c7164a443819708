// Starts an evaluation.

#include "extract/interpreter/Evaluation.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {
static Value entryParameter(Machine &M, const ParmVarDecl *Parameter, unsigned Index,
                            Reason Lost = Reason::None) {
  Source *From = Lost == Reason::None ? M.Objects.source(M.Kernel ? Op::Parameter : Op::Input, "")
                                      : M.Objects.unknown(Lost, "a caller was not followed").Rest;
  From->Name = nameOf(Parameter);
  From->Index = Index;
  if (M.Scope.frame().Function->isMain() && Index == 0)
    From->Origin = InputKind::Arguments;
  Value V = Value::lazy(From);
  return Parameter->getType()->isReferenceType() && !M.Kernel
             ? M.Objects.pointerTo(M.Objects.object(nameOf(Parameter), V))
             : typed(M, V, Parameter->getType());
}

/// The constructor that makes every \p Class, if the file shows all that can change its members.
static const CXXConstructorDecl *onlyConstructor(const CXXRecordDecl *Class) {
  const CXXConstructorDecl *Only = nullptr;
  for (const CXXConstructorDecl *Constructor : Class->ctors()) {
    if (Constructor->isCopyOrMoveConstructor() || !Constructor->isUserProvided())
      continue;
    if (Only)
      return nullptr;
    Only = Constructor;
  }
  return Only;
}

/// Any object of the class. Members that only its construction sets have the values that it gives.
static Value entryObject(Machine &M, const CXXMethodDecl *Method) {
  const CXXRecordDecl *Class = Method->getParent();
  Value Object = M.Objects.temporary(M.Objects.lazy(Op::Input, ""));
  if (isa<CXXConstructorDecl>(Method) || Class->isLambda() || Class->isAggregate())
    return Object;
  bool AllVisible = !Class->hasFriends() && llvm::all_of(Class->methods(), [](const auto *Other) {
    return !Other->isUserProvided() || Other->isDefined() || Other->isConst();
  });
  SmallVector<const FieldDecl *> Fixed;
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType().isConstQualified() ||
        (((AllVisible && Field->getAccess() == AS_private) || M.File.kept().needConstructor()) &&
         !M.File.isModified(Field)))
      Fixed.push_back(Field);

  auto Quiet = M.Flow.rehearse();
  Invocation Construction;
  Construction.This = M.Scope.frame().This = M.Objects.temporary(M.Objects.lazy(Op::Input, ""));
  if (const CXXConstructorDecl *Constructor = onlyConstructor(Class)) {
    const FunctionDecl *Definition = M.File.definitionOf(Constructor, false);
    if (!Definition || Fixed.empty())
      return Object;
    for (const ParmVarDecl *Parameter : Definition->parameters())
      Construction.Arguments.push_back(entryParameter(M, Parameter, 0));
    if (!inlineCall(M, Construction, Definition))
      return Object;
    // Code elsewhere could change a size that was kept as given, but it would then disagree with
    // the members that were computed from it.
    Value Made = M.Objects.read(Construction.This.Target);
    for (const FieldDecl *Field : Class->fields())
      if (Term Kept = M.Objects.field(Made, keyOf(Field, M.Terms)).Number;
          Kept && Field->getType()->isIntegerType() && withoutCasts(Kept)->isSize() &&
          !M.File.isModified(Field) && !llvm::is_contained(Fixed, Field))
        Fixed.push_back(Field);
  } else if (!Class->hasUserDeclaredConstructor()) {
    for (const FieldDecl *Field : Fixed)
      if (const Expr *Init = Field->getInClassInitializer())
        M.Objects.write(M.Objects.child(Construction.This.Target, keyOf(Field, M.Terms)),
                        evaluate(M, Init));
  }
  for (const FieldDecl *Field : Fixed)
    M.Objects.write(
        M.Objects.child(Object.Target, keyOf(Field, M.Terms)),
        M.Objects.field(M.Objects.read(Construction.This.Target), keyOf(Field, M.Terms)));
  return Object;
}

/// Runs \p Setter, as the program has before it came to the entry. A method runs on \p Object.
static void applySetter(Machine &M, const FunctionDecl *Setter, const Value &Object) {
  auto Quiet = M.Flow.rehearse();
  ControlFlow::Point Start = M.Flow.here();
  Invocation Call;
  if (Setter->isCXXInstanceMember())
    Call.This = M.Scope.frame().This = Object;
  for (const ParmVarDecl *Parameter : Setter->parameters())
    Call.Arguments.push_back(entryParameter(M, Parameter, 0));
  if (!inlineCall(M, Call, Setter) || !M.Flow.reachable())
    return M.Flow.rewind(Start);
  // Whatever other code changes may have changed since.
  const Writes &Written = M.File.indexOf(Setter)->writes();
  auto MayHaveChanged = [&](const ValueDecl *D) {
    return Written.hasWriterBesides(D, Setter) && !M.File.kept().isKept(D);
  };
  if (Call.This.isPointer())
    for (const FieldDecl *Field : cast<CXXMethodDecl>(Setter)->getParent()->fields())
      if (MayHaveChanged(Field))
        M.Objects.write(M.Objects.child(Object.Target, keyOf(Field, M.Terms)),
                        M.Objects.field(M.Objects.anyInput(), keyOf(Field, M.Terms)));
  for (const auto &[D, Place] : M.Scope.statics())
    if (const auto *Variable = dyn_cast<VarDecl>(D); Variable && MayHaveChanged(Variable))
      M.Objects.write(Place.Target, initialContents(M, Variable));
}

void run(Machine &M, const FunctionDecl *Entry, Reason Lost) {
  static constexpr uint64_t KernelSteps = 100000;
  static constexpr uint64_t HostSteps = UINT64_MAX / 4;
  auto Limit = M.Steps.allow(M.Kernel ? KernelSteps : HostSteps);
  auto Unit = M.At.enter(Entry);
  Frame Outermost;
  Outermost.Function = Entry;
  auto Inside = M.Scope.push(Outermost);
  Invocation Call;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Entry); Method && Method->isInstance()) {
    if (Lost != Reason::None) {
      Call.This = M.Objects.temporary(M.Objects.unknown(Lost, "a caller was not followed"));
    } else if (Method->getParent()->isDependentContext()) {
      Call.This =
          M.Objects.temporary(M.Objects.unknown(Reason::NotInstantiated, DependsOnArguments));
    } else {
      Call.This = entryObject(M, Method);
    }
  }
  if (M.Host && Lost == Reason::None)
    for (const FunctionDecl *Setter : M.File.kept().setters())
      applySetter(M, Setter, Call.This);
  for (const ParmVarDecl *Parameter : Entry->parameters())
    Call.Arguments.push_back(entryParameter(M, Parameter, Call.Arguments.size(), Lost));
  enter(M, Call);
  if (M.Kernel && M.Steps.spent())
    M.Kernel->cutShort("the kernel is too large");
}

} // namespace dimcheck
