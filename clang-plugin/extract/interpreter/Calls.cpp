// Enters functions and constructs objects.

#include "dialect/StandInMark.h"
#include "extract/Launches.h"
#include "extract/interpreter/Evaluation.h"
#include "extract/interpreter/UnseenCalls.h"
#include "extract/libraries/Libraries.h"
#include "clang/AST/ASTLambda.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

/// For each call from an entry point that leads to launches, with all that it calls.
static constexpr uint64_t LauncherSteps = 2000000;
/// For any other host function.
static constexpr uint64_t HelperSteps = 4000;
/// For a constructor or a setter that runs before the entry, with no call in the source.
static constexpr uint64_t SetUpSteps = 40000;
/// For a function of a library, which is only read if it is small.
static constexpr uint64_t LibrarySteps = 3000;

static void initialiseMembers(Machine &M, const CXXConstructorDecl *Constructor) {
  Region *Object = M.Objects.locate(M.Objects.asPointer(M.Scope.frame().This), 1);
  for (const CXXCtorInitializer *Initializer : Constructor->inits()) {
    Value V = evaluate(M, Initializer->getInit());
    if (!Object)
      continue;
    Region *Owner = Object;
    if (const IndirectFieldDecl *Nested = Initializer->getIndirectMember())
      for (const NamedDecl *Unnamed : Nested->chain().drop_back())
        Owner = M.Objects.child(Owner, keyOf(cast<FieldDecl>(Unnamed), M.Terms));
    if (const FieldDecl *Field = Initializer->getAnyMember())
      M.Objects.write(M.Objects.child(Owner, keyOf(Field, M.Terms)), V);
    else if (V.Fields)
      for (const auto &[Key, Inherited] : *V.Fields)
        M.Objects.write(M.Objects.child(Object, Key), Inherited);
  }
}

void enter(Machine &M, const Invocation &Call) {
  Frame &Callee = M.Scope.frame();
  Callee.This = Call.This;
  for (auto [Parameter, Argument] : llvm::zip(Callee.Function->parameters(), Call.Arguments)) {
    Value V = Argument;
    unsigned Index = Parameter->getFunctionScopeIndex();
    V.From.Passed |=
        V.isNumber() && Index < Call.Written.size() && !Call.Written[Index]->isDefaultArgument();
    V.From.Division = nullptr;
    Callee.Variables[Parameter] = Parameter->getType()->isReferenceType()
                                      ? M.Objects.asPointer(V)
                                      : M.Objects.pointerTo(M.Objects.object(nameOf(Parameter), V));
  }
  Region *Closure = isLambdaCallOperator(Callee.Function) && Call.This.isPointer()
                        ? M.Objects.locate(Call.This, 1)
                        : nullptr;
  if (Closure) {
    for (const LambdaCapture &Capture :
         cast<CXXMethodDecl>(Callee.Function)->getParent()->captures()) {
      if (Capture.capturesVLAType())
        continue;
      Region *Slot = M.Objects.child(
          Closure, Capture.capturesThis() ? "this" : nameOf(Capture.getCapturedVar()));
      bool Copied =
          Capture.getCaptureKind() == LCK_ByCopy || Capture.getCaptureKind() == LCK_StarThis;
      (Capture.capturesThis() ? Callee.This : Callee.Variables[Capture.getCapturedVar()]) =
          Copied ? M.Objects.pointerTo(Slot) : M.Objects.asPointer(M.Objects.read(Slot));
    }
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee.Function))
    initialiseMembers(M, Constructor);
  execute(M, Callee.Function->getBody());
}

std::optional<Value> inlineCall(Machine &M, const Invocation &Call,
                                const FunctionDecl *Definition) {
  bool Launcher = M.File.leadsToLaunch(Definition);
  bool Library = isSystem(Definition);
  if (!M.Flow.reachable() || M.Scope.isActive(Definition) ||
      ((M.Host || Library) && !Launcher && M.File.isTooCostly(Definition)))
    return std::nullopt;
  std::optional<KernelRecorder::Mark> Recorded;
  if (M.Kernel && Library)
    Recorded = M.Kernel->mark();
  ControlFlow::Join End = M.Flow.open();
  {
    uint64_t Own = M.Kernel || Launcher ? LauncherSteps : Call.Call ? HelperSteps : SetUpSteps;
    auto Limit = M.Steps.allow(Library ? LibrarySteps : Own);
    auto Unit = M.At.enter(Definition);
    Frame Callee;
    Callee.Function = Definition;
    Callee.Call = &Call;
    Callee.CalledAt = M.At.here();
    Callee.Return = &End;
    auto Inside = M.Scope.push(Callee);
    enter(M, Call);
    if (!M.Steps.spent())
      return M.Flow.close(End);
  }
  if (!M.Steps.spent())
    M.File.noteTooCostly(Definition);
  M.Flow.rewind(End.Start);
  if (Recorded)
    M.Kernel->undo(*Recorded);
  return std::nullopt;
}

Value argumentValue(Machine &M, const Invocation &Call, unsigned Index) {
  const Expr *E = Call.Written[Index];
  return E->isGLValue() ? load(M, Call.Arguments[Index], E->getType(), E) : Call.Arguments[Index];
}

void noteDestructor(Machine &M, QualType Type) {
  const CXXRecordDecl *Class = M.Host ? Type->getAsCXXRecordDecl() : nullptr;
  if (!Class || !Class->hasDefinition() || Class->hasTrivialDestructor())
    return;
  if (Class->isAnyDestructorNoReturn())
    M.Flow.fail();
  else if (!alwaysReturns(Class) && Class->hasUserDeclaredDestructor())
    M.Flow.mayFail(M.At.here());
}

/// Whether \p Type is a dim3, or a plain struct with one, such as a grid and a block together.
static bool holdsShape(QualType Type) {
  const CXXRecordDecl *Class = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return isDim3(Type) ||
         (Class && Class->hasDefinition() && Class->isAggregate() &&
          llvm::any_of(Class->fields(), [](const FieldDecl *F) { return isDim3(F->getType()); }));
}

/// Whether a call into another file looks like one that computes a launch's shape, or that gives
/// a local object its sizes.
static bool mayComputeShape(Machine &M, const Invocation &Call) {
  auto IsInteger = [](const ParmVarDecl *P) { return P->getType()->isIntegerType(); };
  ArrayRef<ParmVarDecl *> Parameters = Call.Callee->parameters();
  QualType Result = Call.Callee->getReturnType();
  if (holdsShape(Result) || llvm::any_of(Parameters, [](const ParmVarDecl *P) {
        QualType Output = P->getType()->getPointeeType();
        return holdsShape(Output) && !Output.isConstQualified();
      }))
    return true;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee)) {
    if (Method->isConst() && Result->isIntegerType() && !Method->hasBody() && !isSystem(Method))
      return M.File.followsGetter();
    return !Method->isConst() && Call.This.isPointer() && !Call.This.Target->Root->Preexisting &&
           llvm::any_of(Parameters, IsInteger) && !Method->hasBody() && !isSystem(Method) &&
           M.File.followsSetter();
  }
  return Result->isIntegerType() && !Result->isEnumeralType() && !Parameters.empty() &&
         llvm::all_of(Parameters, IsInteger);
}

/// Whether \p Call can leave nothing behind that a size could come from.
static bool changesNothing(Machine &M, const Invocation &Call, const FunctionDecl *Definition) {
  auto Exposes = [](const ParmVarDecl *Parameter, const Value &V) {
    QualType Pointee = Parameter->getType()->getPointeeType();
    if (Pointee.isNull())
      return Parameter->getType()->isRecordType() && !isDim3(Parameter->getType());
    return holdsState(Pointee) || (!Pointee.isConstQualified() && V.isPointer() &&
                                   !V.Target->IsArray && !V.NonNull->is(0));
  };
  return Definition->getReturnType()->isVoidType() && !Call.This.isPointer() &&
         !M.File.indexOf(Definition)->mayChangeGlobals(Definition) &&
         llvm::none_of(llvm::zip(Definition->parameters(), Call.Arguments),
                       [&](auto Passed) { return std::apply(Exposes, Passed); });
}

/// The function that \p Call runs. Null if that depends on the object's dynamic type.
static const FunctionDecl *targetOf(const Invocation &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call.Call);
  if (!Method || !Method->isVirtual())
    return Call.Callee;
  const auto *Named = Member ? dyn_cast<MemberExpr>(Member->getCallee()->IgnoreParens()) : nullptr;
  if (Named && Named->hasQualifier())
    return Method;
  return Member ? Method->getDevirtualizedMethod(Member->getImplicitObjectArgument(), false)
                : nullptr;
}

static Value invoke(Machine &M, const Invocation &Call) {
  if (!M.Flow.reachable())
    return {};
  if (Call.Callee && Call.Callee->isNoReturn()) {
    require(M, M.Terms.boolean(false));
    return {};
  }
  const FunctionDecl *Callee = targetOf(Call);
  const FunctionDecl *Definition =
      Callee ? M.File.definitionOf(Callee, M.Kernel || mayComputeShape(M, Call)) : nullptr;
  if (Definition && M.Flow.rehearsing() && M.Host && M.File.leadsToLaunch(Definition) &&
      changesNothing(M, Call, Definition))
    return {};
  std::optional<Value> Result;
  if (Definition) {
    unsigned FirstId = M.Terms.size();
    Result = inlineCall(M, Call, Definition);
    if (Result && M.Host)
      Result = nameIfFree(M, Call, answerAsBefore(M, Call, std::move(*Result), FirstId));
    else if (Result)
      Result = askHostIfLost(M, Call, std::move(*Result));
  } else if (Callee) {
    Result = callLibrary(M, Call);
  }
  if (Result)
    return *Result;
  if (M.Host && Callee)
    M.File.noteUnseenCall(Callee, M.At.here());
  return M.Kernel ? callUnseenOnDevice(M, Call) : callUnseenOnHost(M, Call);
}

static Invocation evaluateOperands(Machine &M, const CallExpr *E) {
  Invocation Call;
  Call.Call = E;
  Call.Callee = E->getDirectCallee();
  Call.Written = {E->getArgs(), E->getNumArgs()};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(E)) {
    const Expr *Object = Member->getImplicitObjectArgument();
    llvm::SaveAndRestore Inside(M.Scope.frame().Converting,
                                convertsToCount(Method) ? Object->IgnoreParenImpCasts() : nullptr);
    llvm::SaveAndRestore Named(M.Scope.frame().Entering, Object->IgnoreParenImpCasts());
    Call.This = M.Objects.asPointer(evaluate(M, Object));
  } else if (isa<CXXOperatorCallExpr>(E) && Method && Method->isImplicitObjectMemberFunction()) {
    Call.This = M.Objects.asPointer(evaluate(M, Call.Written.front()));
    Call.Written = Call.Written.drop_front();
  } else if (!Call.Callee) {
    Call.Callee = M.Objects.asPointer(read(M, E->getCallee())).Target->Function;
  }
  for (const Expr *Argument : Call.Written)
    Call.Arguments.push_back(Argument->isGLValue() ? M.Objects.asPointer(evaluate(M, Argument))
                                                   : read(M, Argument));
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

Value evaluateCall(Machine &M, const CallExpr *E) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(E->getDirectCallee());
  if (std::optional<Register> R = Method ? builtinRegister(Method->getParent()) : std::nullopt) {
    StringRef Name = nameOf(Method);
    if (M.Host)
      return unsupported(M, E, "the place of the thread that makes a launch");
    return Name.empty() ? M.Kernel->readRegisters(*R)
                        : Value::number(M.Kernel->readRegister(*R, Name.back() - 'x'));
  }
  if (launchForm(E) != LaunchForm::None && M.Host && M.At.isHome()) {
    recordLaunch(M, E);
    return resultOf(M, E, M.Objects.zero());
  }
  Invocation Call = evaluateOperands(M, E);
  if (launchForm(E) == LaunchForm::Chevrons && M.Kernel) {
    // A child grid has indices of its own, and is judged as a launch of its own.
    for (const Expr *Size : configurationOf(E))
      evaluate(M, Size);
    for (const Value &Argument : Call.Arguments)
      M.Kernel->access(Access::Kind::Escape, Argument, 1, E);
    return {};
  }
  if (std::optional<Value> Tied =
          Method && M.Flow.reachable() ? assignInLibrary(M, Call) : std::nullopt)
    return *Tied;
  if (Method && (Method->isCopyAssignmentOperator() || Method->isMoveAssignmentOperator()) &&
      (Method->isDefaulted() || isSystem(Method) || isStandIn(Method)) &&
      Call.Written.size() == 1) {
    const Expr *From = Call.Written.front();
    store(M, Call.This,
          From->isGLValue() ? load(M, Call.Arguments[0], From->getType(), From) : Call.Arguments[0],
          From->getType(), E);
    return Call.This;
  }
  return invoke(M, Call);
}

static Value constructDim3(Machine &M, const CXXConstructExpr *E) {
  Value X = read(M, E->getArg(0));
  if (E->getNumArgs() != NumAxes || X.Fields)
    return X;
  std::array<Value, NumAxes> Sizes{X, read(M, E->getArg(1)), read(M, E->getArg(2))};
  // A plain conversion chooses nothing: the integer's own definition did.
  bool Conversion = E->getParenOrBraceRange().isInvalid() && !E->getArg(0)->isDefaultArgument();
  for (Value &Size : Sizes) {
    Size.From.Chosen = Conversion && X.From.Chosen ? X.From.Chosen : M.At.locationOf(E);
    for (const CommaChain *Comma = Size.From.Commas; Comma; Comma = Comma->Next)
      M.File.index().commas().addIndirect(Comma->Item);
  }
  return triple(Sizes[0], Sizes[1], Sizes[2]);
}

Value construct(Machine &M, const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  // A copy that is made out of sight is like its original too.
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isDefaulted() || isSystem(Constructor) || isStandIn(Constructor) ||
       !Constructor->hasBody()))
    return read(M, E->getArg(0));
  // One stand-in converts to another as a view of the same thing.
  if (isStandIn(Constructor) && E->getNumArgs() == 1 && isStandIn(E->getArg(0)->getType()) &&
      E->getArg(0)->getType()->isRecordType())
    return read(M, E->getArg(0));
  if (isDim3(E->getType()) && E->getNumArgs() > 0)
    return constructDim3(M, E);
  Value Initial = E->requiresZeroInitialization() ? M.Objects.zero() : Value();
  if (Constructor->isTrivial())
    return Initial;
  if (E->getType()->isArrayType())
    return M.Objects.untracked(nullptr);

  Invocation Call;
  Call.Call = E;
  Call.Callee = Constructor;
  Call.This = M.Objects.pointerTo(M.Objects.object(
      M.Scope.frame().Declaring ? nameOf(M.Scope.frame().Declaring) : "", Initial));
  Call.Written = {E->getArgs(), E->getNumArgs()};
  for (const Expr *Argument : Call.Written)
    Call.Arguments.push_back(Argument->isGLValue() ? M.Objects.asPointer(evaluate(M, Argument))
                                                   : read(M, Argument));
  invoke(M, Call);
  return M.Objects.read(Call.This.Target);
}

Value constructInherited(Machine &M, const CXXInheritedCtorInitExpr *E) {
  if (!M.Scope.frame().Call)
    return unsupported(M, E, "an inherited constructor");
  Invocation Call = *M.Scope.frame().Call;
  Call.Callee = E->getConstructor();
  Call.This = M.Objects.temporary({});
  invoke(M, Call);
  return M.Objects.read(Call.This.Target);
}

} // namespace dimcheck
