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

/// The first object at \p Pointer, which may be to an array.
static Value pointee(Machine &M, const Value &Pointer) {
  Region *First = M.Objects.locate(M.Objects.asPointer(Pointer), /*Bytes=*/1);
  return First ? M.Objects.pointerTo(First) : M.Objects.temporary(M.Objects.anyInput());
}

/// Gives \p Object the members that only \p Maker sets, from the one that it has \p Made. A zero is
/// left out: it is there for other code to fill in.
static void adopt(Machine &M, const KeptValues::Setter &Maker, const Value &Made,
                  const Value &Object) {
  Value Whole = Maker.Function->getReturnType()->isRecordType()
                    ? Made
                    : M.Objects.read(pointee(M, Made).Target);
  for (const FieldDecl *Field : Maker.Class->fields())
    if (Value Part = M.Objects.field(Whole, keyOf(Field, M.Terms));
        M.File.indexOf(Field)->writes().soleWriter(Field) == Maker.Function &&
        !(Part.isNumber() && Part.Number->is(0)))
      M.Objects.write(M.Objects.child(Object.Target, keyOf(Field, M.Terms)), Part);
}

/// Runs \p Kept, as the program has before it came to \p Entry, on the object that both have.
static void applySetter(Machine &M, const KeptValues::Setter &Kept, const FunctionDecl *Entry,
                        const Invocation &Entered) {
  const FunctionDecl *Setter = Kept.Function;
  const RecordDecl *Class = Kept.Class;
  Value Object = Entered.This;
  if (const ParmVarDecl *Given = parameterFor(Entry, Class);
      Class && Given && Entry->getDeclContext() != Class)
    Object = pointee(M, Entered.Arguments[Given->getFunctionScopeIndex()]);
  auto Quiet = M.Flow.rehearse();
  ControlFlow::Point Start = M.Flow.here();
  Invocation Call;
  const ParmVarDecl *Own = nullptr;
  if (Setter->isCXXInstanceMember())
    Call.This = M.Scope.frame().This = Object;
  else if (Class)
    Own = parameterFor(Setter, Class);
  for (const ParmVarDecl *Parameter : Setter->parameters())
    Call.Arguments.push_back(Parameter == Own ? Object : entryParameter(M, Parameter, 0));
  std::optional<Value> Result = inlineCall(M, Call, Setter);
  if (!Result || !M.Flow.reachable())
    return M.Flow.rewind(Start);
  // Whatever other code changes may have changed since.
  const Writes &Written = M.File.indexOf(Setter)->writes();
  auto MayHaveChanged = [&](const ValueDecl *D) {
    return Written.hasWriterBesides(D, Setter) && !M.File.kept().isKept(D);
  };
  if (Own || Call.This.isPointer()) {
    for (const FieldDecl *Field : Class->fields())
      if (MayHaveChanged(Field))
        M.Objects.write(M.Objects.child(Object.Target, keyOf(Field, M.Terms)),
                        M.Objects.field(M.Objects.anyInput(), keyOf(Field, M.Terms)));
  } else if (Class) {
    adopt(M, Kept, *Result, Object);
  }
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
  for (const ParmVarDecl *Parameter : Entry->parameters())
    Call.Arguments.push_back(entryParameter(M, Parameter, Call.Arguments.size(), Lost));
  if (M.Host && Lost == Reason::None)
    for (const KeptValues::Setter &Setter : M.File.kept().setters())
      applySetter(M, Setter, Entry, Call);
  enter(M, Call);
  if (M.Kernel && M.Steps.spent())
    M.Kernel->cutShort("the kernel is too large");
}

} // namespace dimcheck
