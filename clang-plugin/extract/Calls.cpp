// The part of Interpreter that enters functions and constructs objects.

#include "extract/Interpreter.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

static constexpr uint64_t KernelSteps = 100000;
/// For each call from an entry point that leads to launches, with all that it calls.
static constexpr uint64_t LauncherSteps = 2000000;
/// For any other host function.
static constexpr uint64_t HelperSteps = 4000;

Value Interpreter::entryParameter(const ParmVarDecl *Parameter, unsigned Index) {
  Source *From = Objects.source(Kernel ? Op::Parameter : Op::Input, nameOf(Parameter));
  From->Index = Index;
  if (Current->Function->isMain() && Index == 0)
    From->Origin = InputKind::Arguments;
  Value V = Value::lazy(From);
  return Parameter->getType()->isReferenceType() && !Kernel
             ? Objects.pointerTo(Objects.object(nameOf(Parameter), V))
             : typed(V, Parameter->getType());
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
Value Interpreter::entryObject(const CXXMethodDecl *Method) {
  const CXXRecordDecl *Class = Method->getParent();
  Value Object = temporary(Objects.lazy(Op::Input, ""));
  if (isa<CXXConstructorDecl>(Method) || Class->isLambda() || Class->isAggregate())
    return Object;
  bool AllVisible = !Class->hasFriends() && llvm::all_of(Class->methods(), [](const auto *Other) {
    return !Other->isUserProvided() || Other->isDefined() || Other->isConst();
  });
  SmallVector<const FieldDecl *> Fixed;
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType().isConstQualified() ||
        (AllVisible && Field->getAccess() == AS_private && !File.Index.isModified(Field)))
      Fixed.push_back(Field);

  llvm::SaveAndRestore Quiet(Rehearsing, true);
  Invocation Construction;
  Construction.This = Current->This = temporary(Objects.lazy(Op::Input, ""));
  if (const CXXConstructorDecl *Constructor = onlyConstructor(Class)) {
    const FunctionDecl *Definition = File.definitionOf(Constructor, false);
    if (!Definition || Fixed.empty())
      return Object;
    for (const ParmVarDecl *Parameter : Definition->parameters())
      Construction.Arguments.push_back(entryParameter(Parameter, 0));
    if (!inlineCall(Construction, Definition))
      return Object;
  } else if (!Class->hasUserDeclaredConstructor()) {
    for (const FieldDecl *Field : Fixed)
      if (const Expr *Init = Field->getInClassInitializer())
        Objects.write(Objects.child(Construction.This.Target, keyOf(Field, Terms)), evaluate(Init));
  }
  for (const FieldDecl *Field : Fixed)
    Objects.write(Objects.child(Object.Target, keyOf(Field, Terms)),
                  Objects.field(Objects.read(Construction.This.Target), keyOf(Field, Terms)));
  return Object;
}

void Interpreter::run(const FunctionDecl *Entry) {
  Context = &Entry->getASTContext();
  if (Kernel)
    StepLimit = KernelSteps;
  Frame Outermost;
  Outermost.Function = Entry;
  Current = &Outermost;
  Invocation Call;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Entry); Method && Method->isInstance())
    Call.This = entryObject(Method);
  for (const ParmVarDecl *Parameter : Entry->parameters())
    Call.Arguments.push_back(entryParameter(Parameter, Call.Arguments.size()));
  enter(Outermost, Call);
  if (Kernel && Steps > StepLimit)
    Kernel->Unmodelled = {Reason::TooComplex, "the kernel is too large", 0};
  Current = nullptr;
}

void Interpreter::initialiseMembers(const CXXConstructorDecl *Constructor) {
  Region *Object = Objects.locate(Objects.asPointer(Current->This), 1);
  for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
    Value V = evaluate(Initializer->getInit());
    if (!Object)
      continue;
    if (const FieldDecl *Field = Initializer->getAnyMember())
      Objects.write(Objects.child(Object, keyOf(Field, Terms)), V);
    else if (V.Fields)
      for (const auto &[Key, Inherited] : *V.Fields)
        Objects.write(Objects.child(Object, Key), Inherited);
  }
}

/// Binds the parameters and captures of the current frame, and runs its body.
void Interpreter::enter(Frame &Callee, const Invocation &Call) {
  Callee.This = Call.This;
  for (auto [Parameter, Argument] : llvm::zip(Callee.Function->parameters(), Call.Arguments)) {
    Value V = Argument;
    V.From.Division = nullptr;
    Callee.Variables[Parameter] = Parameter->getType()->isReferenceType()
                                      ? Objects.asPointer(V)
                                      : Objects.pointerTo(Objects.object(nameOf(Parameter), V));
  }
  Region *Closure = isLambdaCallOperator(Callee.Function) && Call.This.isPointer()
                        ? Objects.locate(Call.This, 1)
                        : nullptr;
  if (Closure) {
    for (const LambdaCapture &Capture :
         cast<CXXMethodDecl>(Callee.Function)->getParent()->captures()) {
      if (Capture.capturesVLAType())
        continue;
      Region *Slot = Objects.child(
          Closure, Capture.capturesThis() ? "this" : nameOf(Capture.getCapturedVar()));
      bool Copied =
          Capture.getCaptureKind() == LCK_ByCopy || Capture.getCaptureKind() == LCK_StarThis;
      (Capture.capturesThis() ? Callee.This : Callee.Variables[Capture.getCapturedVar()]) =
          Copied ? Objects.pointerTo(Slot) : Objects.asPointer(Objects.read(Slot));
    }
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee.Function))
    initialiseMembers(Constructor);
  execute(Callee.Function->getBody());
}

std::optional<Value> Interpreter::inlineCall(const Invocation &Call,
                                             const FunctionDecl *Definition) {
  for (const Frame *Active = Current; Active; Active = Active->Caller)
    if (Active->Function == Definition)
      return std::nullopt;
  bool Launcher = File.Index.leadsToLaunch(Definition);
  if (!Flow.reachable() || (!Kernel && !Launcher && File.TooCostly.contains(Definition)))
    return std::nullopt;

  uint64_t Wanted = Steps + (Launcher ? LauncherSteps : HelperSteps);
  llvm::SaveAndRestore Budget(StepLimit, Kernel ? StepLimit : std::min(StepLimit, Wanted));
  llvm::SaveAndRestore From(ForeignCall, Call.Call ? locationOf(Call.Call) : ForeignCall);
  llvm::SaveAndRestore<const ASTContext *> Unit(Context, &Definition->getASTContext());
  llvm::SaveAndRestore<const VarDecl *> Naming(Declaring, nullptr);
  ControlFlow::Join End = Flow.open();
  Frame Callee;
  Callee.Function = Definition;
  Callee.Caller = Current;
  Callee.Call = &Call;
  Callee.Return = &End;
  llvm::SaveAndRestore Inside(Current, &Callee);
  enter(Callee, Call);
  if (Steps <= StepLimit)
    return Flow.close(End);
  if (StepLimit == Wanted)
    File.TooCostly.insert(Definition);
  Flow.rewind(End.Start);
  return std::nullopt;
}

/// Whether a call into another file looks like one that computes a launch's shape, or that gives
/// a local object its sizes.
static bool mayComputeShape(const Invocation &Call) {
  auto IsInteger = [](const ParmVarDecl *P) { return P->getType()->isIntegerType(); };
  ArrayRef<ParmVarDecl *> Parameters = Call.Callee->parameters();
  QualType Result = Call.Callee->getReturnType();
  if (isDim3(Result))
    return true;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee))
    return !Method->isConst() && Call.This.isPointer() && !Call.This.Target->Root->Preexisting &&
           llvm::any_of(Parameters, IsInteger);
  return Result->isIntegerType() && !Result->isEnumeralType() && !Parameters.empty() &&
         llvm::all_of(Parameters, IsInteger);
}

/// Whether \p Call can leave nothing behind that a size could come from.
static bool changesNothing(const Interpreter &I, const Invocation &Call,
                           const FunctionDecl *Definition) {
  auto Exposes = [](const ParmVarDecl *Parameter, const Value &V) {
    QualType Pointee = Parameter->getType()->getPointeeType();
    if (Pointee.isNull())
      return Parameter->getType()->isRecordType() && !isDim3(Parameter->getType());
    return holdsState(Pointee) || (!Pointee.isConstQualified() && V.isPointer() &&
                                   !V.Target->IsArray && !V.NonNull->is(0));
  };
  return Definition->getReturnType()->isVoidType() && !Call.This.isPointer() &&
         !I.File.Index.mayChangeGlobals(Definition) &&
         llvm::none_of(llvm::zip(Definition->parameters(), Call.Arguments),
                       [&](auto Passed) { return std::apply(Exposes, Passed); });
}

Value Interpreter::invoke(const Invocation &Call) {
  if (!Flow.reachable())
    return {};
  const FunctionDecl *Callee = Call.Callee;
  if (Callee && Callee->isNoReturn()) {
    Flow.stop();
    return {};
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  bool Virtual = Method && Method->isVirtual() && !isa<CXXConstructorDecl>(Method);
  const FunctionDecl *Definition =
      Callee && !Virtual ? File.definitionOf(Callee, Kernel || mayComputeShape(Call)) : nullptr;
  if (Definition && Rehearsing && !Kernel && File.Index.leadsToLaunch(Definition) &&
      changesNothing(*this, Call, Definition))
    return {};
  std::optional<Value> Result;
  if (Definition) {
    Result = inlineCall(Call, Definition);
    if (Result && !Kernel)
      Result = nameIfFree(*this, Call, std::move(*Result));
  } else if (Callee) {
    Result = callStandardLibrary(*this, Call);
    if (!Result)
      Result = callContainer(*this, Call);
    if (!Result)
      Result = Kernel ? callDeviceLibrary(*this, Call) : callHostLibrary(*this, Call);
  }
  return Result ? *Result : callOpaque(*this, Call);
}

Invocation Interpreter::evaluateOperands(const CallExpr *E) {
  Invocation Call;
  Call.Call = E;
  Call.Callee = E->getDirectCallee();
  Call.Written = {E->getArgs(), E->getNumArgs()};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E)) {
    Call.This = Objects.asPointer(evaluate(Member->getImplicitObjectArgument()));
  } else if (isa<CXXOperatorCallExpr>(E) && Method && Method->isImplicitObjectMemberFunction()) {
    Call.This = Objects.asPointer(evaluate(Call.Written.front()));
    Call.Written = Call.Written.drop_front();
  } else if (!Call.Callee) {
    Call.Callee = Objects.asPointer(read(E->getCallee())).Target->Function;
  }
  for (const Expr *Argument : Call.Written)
    Call.Arguments.push_back(Argument->isGLValue() ? Objects.asPointer(evaluate(Argument))
                                                   : read(Argument));
  return Call;
}

/// The register that `threadIdx` and its kin stand for, given their class.
static std::optional<Register> builtinRegister(const CXXRecordDecl *Class) {
  return llvm::StringSwitch<std::optional<Register>>(nameOf(Class))
      .Case("__cuda_builtin_threadIdx_t", Register::ThreadIdx)
      .Case("__cuda_builtin_blockIdx_t", Register::BlockIdx)
      .Case("__cuda_builtin_blockDim_t", Register::BlockDim)
      .Case("__cuda_builtin_gridDim_t", Register::GridDim)
      .Default(std::nullopt);
}

Value Interpreter::evaluateCall(const CallExpr *E) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(E->getDirectCallee());
  if (std::optional<Register> R = Method ? builtinRegister(Method->getParent()) : std::nullopt) {
    StringRef Name = nameOf(Method);
    return Name.empty() ? readRegisters(*R, E)
                        : Value::number(readRegister(*R, Name.back() - 'x', E));
  }
  if (launchForm(E) != LaunchForm::None && !Kernel && Context == &File.Context) {
    recordLaunch(*this, E);
    return resultOf(E, Objects.zero());
  }
  Invocation Call = evaluateOperands(E);
  if (launchForm(E) == LaunchForm::Chevrons && Kernel) {
    // A child grid has indices of its own, and is judged as a launch of its own.
    for (const Expr *Size : configurationOf(E))
      evaluate(Size);
    for (const Value &Argument : Call.Arguments)
      recordAccess(Access::Kind::Escape, Argument, 1, E);
    return {};
  }
  if (std::optional<Value> Tied =
          Method && Flow.reachable() ? assignTied(*this, Call) : std::nullopt)
    return *Tied;
  if (Method && (Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator()) &&
      (Method->isDefaulted() || isSystem(Method)) && Call.Written.size() == 1) {
    const Expr *From = Call.Written.front();
    store(Call.This,
          From->isGLValue() ? load(Call.Arguments[0], From->getType(), From) : Call.Arguments[0],
          From->getType(), E);
    return Call.This;
  }
  return invoke(Call);
}

Value Interpreter::constructDim3(const CXXConstructExpr *E) {
  Value X = read(E->getArg(0));
  if (E->getNumArgs() != NumAxes || X.Fields)
    return X;
  std::array<Value, NumAxes> Sizes{X, read(E->getArg(1)), read(E->getArg(2))};
  // A plain conversion chooses nothing: the integer's own definition did.
  bool Conversion = E->getParenOrBraceRange().isInvalid() && !E->getArg(0)->isDefaultArgument();
  for (Value &Size : Sizes) {
    Size.From.Chosen = Conversion && X.From.Chosen ? X.From.Chosen : locationOf(E);
    for (const CommaChain *Comma = Size.From.Commas; Comma; Comma = Comma->Next)
      File.Index.commas().addIndirect(Comma->Item);
  }
  return triple(Sizes[0], Sizes[1], Sizes[2]);
}

Value Interpreter::construct(const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isDefaulted() || isSystem(Constructor)))
    return read(E->getArg(0));
  if (isDim3(E->getType()) && E->getNumArgs() > 0)
    return constructDim3(E);
  Value Initial = E->requiresZeroInitialization() ? Objects.zero() : Value();
  if (Constructor->isTrivial())
    return Initial;
  if (E->getType()->isArrayType())
    return Objects.unknown("a value comes from a table");

  Invocation Call;
  Call.Call = E;
  Call.Callee = Constructor;
  Call.This = Objects.pointerTo(Objects.object(Declaring ? nameOf(Declaring) : "", Initial));
  Call.Written = {E->getArgs(), E->getNumArgs()};
  for (const Expr *Argument : Call.Written)
    Call.Arguments.push_back(Argument->isGLValue() ? Objects.asPointer(evaluate(Argument))
                                                   : read(Argument));
  invoke(Call);
  return Objects.read(Call.This.Target);
}

} // namespace dimcheck
