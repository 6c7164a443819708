// What is assumed of a host call whose body is not evaluated.

#include "dialect/SampledCode.h"
#include "dialect/StandInMark.h"
#include "extract/interpreter/UnseenCalls.h"
#include "model/Print.h"
#include "model/Traversal.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace dimcheck {

static bool mayChangeCaptures(const CXXRecordDecl *Closure) {
  llvm::DenseSet<const Decl *> Exposed =
      variablesExposedIn(Closure->getLambdaCallOperator()->getBody());
  return llvm::any_of(Closure->captures(), [&](const LambdaCapture &Capture) {
    return !Capture.capturesVariable() ||
           holdsState(Capture.getCapturedVar()->getType()->getPointeeType()) ||
           (Exposed.contains(Capture.getCapturedVar()) &&
            !Capture.getCapturedVar()->getType().isConstQualified());
  });
}

/// A library that is given a lambda calls it sooner or later, with arguments of its own.
static void callClosures(Machine &M, const Invocation &Call) {
  for (auto [Argument, V] : llvm::zip(Call.Written, Call.Arguments)) {
    const CXXRecordDecl *Closure = closureOf(Argument);
    if (!Closure)
      continue;
    SmallVector<const FunctionDecl *> Operators{Closure->getLambdaCallOperator()};
    if (const FunctionTemplateDecl *Generic = Closure->getDependentLambdaCallOperator())
      Operators.assign(Generic->spec_begin(), Generic->spec_end());
    // A step of a dispatch that was left out leads to none of the instances that were kept.
    if (Call.Callee && Call.Callee->hasSkippedBody() && !isSystem(Call.Callee) &&
        isSampled(Closure->getLambdaCallOperator()->getEndLoc(), Closure->getASTContext()))
      Operators.clear();
    Invocation Inner;
    Inner.Call = Call.Call;
    Inner.This = V.isPointer() ? V : M.Objects.temporary(V);
    for (const FunctionDecl *Operator : Operators) {
      if (!M.File.leadsToLaunch(Operator))
        continue;
      Inner.Arguments.clear();
      for (const ParmVarDecl *Parameter : Operator->parameters()) {
        Inner.Arguments.push_back(
            M.Objects.unknown(Reason::OpaqueCall, "a library chooses the lambda's arguments"));
        Inner.Arguments.back().Rest->Name = nameOf(Parameter);
      }
      inlineCall(M, Inner, Operator);
    }
    if (mayChangeCaptures(Closure))
      M.Objects.forgetPointees(
          M.Objects.read(Inner.This.Target),
          M.Objects.unknown(Reason::OpaqueCall, "a library calls a lambda that may change it"));
  }
}

static bool isStatus(QualType Type) {
  const auto *Enumeration = Type->getAs<EnumType>();
  if (!Enumeration)
    return false;
  const EnumDecl *Definition = Enumeration->getDecl()->getDefinition();
  return Definition && !Definition->enumerators().empty() &&
         nameOf(*Definition->enumerator_begin()).ends_with_insensitive("success");
}

/// Identifies a call that only asks, so that asking again gives the same input.
static Question questionOf(Machine &M, const Invocation &Call) {
  Question Asked(Call.Callee);
  auto Add = [&](Value V) {
    // An object is known by its contents, so that a copy gives the same answer.
    if (Value Object = V.isPointer() && !V.Target->IsArray ? M.Objects.read(V.Target) : Value();
        Object.Rest || Object.Number)
      V = Object;
    Asked.add(V.Number).add(V.Fields.get()).add(V.Rest).add(V.Rest ? V.Rest->age() : 0);
    Asked.add(V.Target).add(V.Target ? V.Target->Root->Version : 0);
  };
  Add(Call.This);
  for (auto [Argument, V] : llvm::zip(Call.Written, Call.Arguments))
    if (const auto *Text = dyn_cast<StringLiteral>(written(Argument)))
      Asked.add(M.Terms.save(Text->getBytes()).data());
    else
      Add(V);
  return Asked;
}

static bool isDerived(Term From) {
  return From && (From->reaches(OnUnknown) ||
                  llvm::any_of(inputsOf(From), [](Term Input) { return Input->isSize(); }));
}

/// Whether \p V is unknown because of what it was read from, rather than how it was computed.
static bool isUnknownInput(const Value &V) {
  if (V.isLazy())
    return V.Rest->Kind == Op::Unknown && V.Rest->Why != Reason::Unparsed && V.Rest->From &&
           V.Rest->From->reaches(OnInput);
  auto IsOfData = [](Term Input) {
    return Input->Origin != InputKind::Device && Input->Type != BoolType;
  };
  return V.isNumber() && V.Number->uses(OnUnknown) && llvm::any_of(inputsOf(V.Number), IsOfData) &&
         !anyNode(V.Number, [](Term T) { return T->Why == Reason::Unparsed; });
}

Value answerAsBefore(Machine &M, const Invocation &Call, Value Result, unsigned FirstId) {
  auto IsObject = [](const Expr *E) { return E->getType()->isRecordType(); };
  // A term is newer than its inputs, so an old one need not be searched.
  if (!Result.isNumber() || Result.Number->Id < FirstId || changesObject(Call) ||
      !(Call.This.isPointer() || llvm::any_of(Call.Written, IsObject)) ||
      llvm::none_of(inputsOf(Result.Number), [&](Term Input) { return Input->Id >= FirstId; }))
    return Result;
  return M.Known.ask(questionOf(M, Call).add(M.Terms.save(toString(Result.Number)).data()),
                     [&] { return Result; });
}

Value nameIfFree(Machine &M, const Invocation &Call, Value Result) {
  SmallVector<Region *> Outputs;
  SmallVector<Value> Given;
  for (unsigned Index = 0; Index < Call.Written.size() && M.Flow.reachable(); ++Index) {
    const Value &V = Call.Arguments[Index];
    Value Referred = V.isPointer() ? M.Objects.read(V.Target) : V;
    if (V.isPointer() && isOutput(Call, Index) && isUnknownInput(Referred))
      Outputs.push_back(V.Target);
    else if (Call.Written[Index]->getType()->isEnumeralType())
      continue;
    else if (!V.isPointer() || (Call.Written[Index]->isGLValue() && !Referred.isPointer()))
      Given.push_back(Referred);
  }
  if (Call.This.isPointer())
    Given.push_back(M.Objects.read(Call.This.Target));
  bool Returned = Result.isNumber() && isUnknownInput(Result);
  if (!M.Flow.reachable() || (Outputs.empty() && !Returned) ||
      isDerived(M.Objects.summaryOf(Given)))
    return Result;
  for (Region *Output : Outputs)
    M.Objects.forget(Output, M.Objects.anyInput());
  if (!Returned)
    return Result;
  if (Value Property = propertyOf(M, Call); Property.isLazy() && Property.Rest->Kind == Op::Input)
    return resultOf(M, Call.Call, Property);
  // Asking again with the same numbers and the same objects gives the same input.
  bool OnlyAsks = (Call.This.isPointer() || !Call.Written.empty()) && Outputs.empty();
  auto Fresh = [&] {
    return Value::number(M.Terms.input(Result.Number->Type, M.Scope.nameFor(Call.Call)));
  };
  return OnlyAsks ? M.Known.ask(questionOf(M, Call), Fresh) : Fresh();
}

/// Whether \p E names a variable that a library changes unseen, such as optarg.
static bool isLibraryState(const Expr *E) {
  const auto *Ref = dyn_cast<DeclRefExpr>(written(E));
  return Ref && isa<VarDecl>(Ref->getDecl()) && isSystem(Ref->getDecl()) &&
         !Ref->getType().isConstQualified();
}

static bool isStandard(const Invocation &Call) { return Call.Callee && alwaysReturns(Call.Callee); }

static bool hasOutputs(const Invocation &Call) {
  return llvm::any_of(llvm::seq<unsigned>(Call.Written.size()),
                      [&](unsigned Index) { return isOutput(Call, Index); });
}

/// A function that is called for no result, and has nothing to change, may be there to test its
/// arguments. Any function may be there to end the program.
static void noteChecks(Machine &M, const Invocation &Call, ArrayRef<Value> Operands) {
  bool Discarded = M.Scope.discards(Call.Call);
  bool MayBeStatement = mayBeMacro(Call) && M.Scope.startsStatement(Call.Call);
  if (isStandard(Call) || !(Discarded || MayBeStatement || isa<CXXTemporaryObjectExpr>(Call.Call)))
    return;
  M.Flow.mayFail(M.At.here());
  if (Call.Callee && isSystem(Call.Callee))
    return;
  bool Prints = Call.Callee && Call.Callee->isVariadic() && !isStandIn(Call.Callee);
  bool OnlyLooks = mayBeMacro(Call)
                       ? Discarded || Call.Call->getType()->isRecordType() || Call.Call->isGLValue()
                       : Discarded && !Prints && !hasOutputs(Call) && !changesObject(Call);
  SmallVector<Value> Tested;
  for (const Value &V : Operands)
    if ((V.isNumber() && V.Number->Type == BoolType && !V.Number->isLeaf()) ||
        (OnlyLooks && !V.isPointer()))
      Tested.push_back(V);
  for (auto [Argument, V] : llvm::zip(Call.Written, Operands))
    if (OnlyLooks && V.isPointer() && Argument->getType()->isPointerType() &&
        Argument->getType()->getPointeeType()->isRecordType())
      Tested.push_back(V);
  if (OnlyLooks)
    Tested.push_back(Call.This);
  if (Term From = M.Objects.contentsOf(Tested); From && From->reaches(OnInput))
    M.Flow.assume(
        M.Objects.unknownCondition(Reason::UnseenCheck, calleeName(Call) + " may test them", From),
        M.At.here());
}

static void noteUses(Machine &M, const Invocation &Call, ArrayRef<Value> Operands) {
  SmallVector<Term> Numbers;
  for (auto [Argument, V] : llvm::zip(Call.Written, Operands))
    if (V.isNumber() && !V.Number->Type.Float && !Argument->getType()->isEnumeralType())
      Numbers.push_back(V.Number);
  for (const Value &V : Operands)
    M.Host->use(V, Numbers);
}

/// Whether \p Call puts what it is given into a library's container, which is then no free input.
static bool fillsContainer(const Invocation &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  return Method && isSystem(Method) && changesObject(Call) &&
         !Method->getParent()->lookup(&Method->getASTContext().Idents.get("size")).empty() &&
         llvm::any_of(Call.Written, [](const Expr *E) { return !E->isDefaultArgument(); });
}

/// Whether \p Call fills memory with a value that it is given, which is then no free input.
static bool fillsMemory(const Invocation &Call) {
  static constexpr std::array<StringRef, 7> Fillers{
      "memset", "__builtin_memset", "bzero", "fill", "fill_n", "iota", "exchange"};
  return Call.Callee && isSystem(Call.Callee) && llvm::is_contained(Fillers, nameOf(Call.Callee));
}

/// Whether \p Call works on real numbers, or on a table whose entries the program has set.
static bool computesFromKnown(Machine &M, const Invocation &Call, ArrayRef<Value> Operands,
                              bool Algorithm) {
  if (Algorithm)
    return llvm::any_of(Operands, [&](const Value &V) {
      Value Table = V.isPointer() && V.Target->IsArray ? M.Objects.read(V.Target) : Value();
      return Table.Fields || (Table.isLazy() && Table.Rest->Kind == Op::Unknown);
    });
  return Call.Callee && isSystem(Call.Callee) && !Call.This.isPointer() && !Operands.empty() &&
         Call.Written.front()->getType()->isRealFloatingType() &&
         llvm::all_of(Operands, [](const Value &V) { return V.isNumber(); });
}

/// Whether \p Call makes or changes an object from whole numbers alone, which then fix its sizes.
static bool constructsFromNumbers(Machine &M, const Invocation &Call, ArrayRef<Value> Operands) {
  auto IsSize = [](const Value &V) {
    return V.isNumber() && V.Number->isConstant() && V.Number->Value > 1;
  };
  bool Resizes = changesObject(Call) && Call.Callee && !isSystem(Call.Callee) &&
                 M.Scope.discards(Call.Call) && llvm::any_of(Operands, IsSize);
  bool Constructs =
      isa<CXXConstructExpr>(Call.Call) || Resizes ||
      (mayBeMacro(Call) && Call.Call->getType()->isRecordType() && Call.Written.size() > 1) ||
      (isStandard(Call) && nameOf(Call.Callee).starts_with("make_"));
  auto Given =
      llvm::make_filter_range(Call.Written, [](const Expr *E) { return !E->isDefaultArgument(); });
  return Constructs && !Given.empty() &&
         llvm::all_of(Given, [](const Expr *E) { return isCount(E->getType()); });
}

/// What a result is computed from, if that makes it other than free: sizes, an unknown object, or
/// the conditions under which an object was set. Otherwise null.
static Term originOf(Machine &M, const Invocation &Call, ArrayRef<Value> Operands) {
  bool Library = Call.Callee && isSystem(Call.Callee);
  bool Algorithm = Library && libraryOf(Call.Callee) == "std" && !Call.This.isPointer() &&
                   Call.Callee->isTemplateInstantiation() && Call.Written.size() > 1 &&
                   !Call.Callee->isOverloadedOperator();
  // How much is read or copied says nothing about what is.
  bool Computes = Library && nameOf(Call.Callee).ends_with("_overflow");
  bool Transfers =
      Library && !Algorithm && !Computes &&
      llvm::any_of(Call.Written, [](const Expr *E) { return E->getType()->isPointerType(); });
  SmallVector<Value> Parts;
  bool Listed = false;
  auto Add = [&](const Value &V) {
    bool Unknown = V.isLazy() && (V.Rest->Kind == Op::Unknown || V.Rest->Kind == Op::Select);
    Listed |= Unknown;
    if (Unknown || (V.isNumber() && !Transfers))
      Parts.push_back(V);
  };
  // An enumerator picks a case, and leaves the result as free as it was.
  for (auto [Argument, V] : llvm::zip(Call.Written, Operands))
    if (!Argument->getType()->isEnumeralType())
      Add(V);
  if (Call.This.isPointer() && !isa<CXXConstructExpr>(Call.Call))
    Add(M.Objects.read(Call.This.Target));
  Listed |= Call.Callee && Call.Call->getType()->isIntegerType() &&
            !Call.Call->getType()->isBooleanType() && M.File.isConstrained(Call.Callee);
  Listed |= fillsMemory(Call) || constructsFromNumbers(M, Call, Operands) ||
            computesFromKnown(M, Call, Operands, Algorithm);
  Listed |= fillsContainer(Call) || (llvm::any_of(Operands,
                                                  [](const Value &V) {
                                                    return V.Fields &&
                                                           V.Fields->front().first == "size()" &&
                                                           V.Fields->front().second.isNumber();
                                                  }) &&
                                     hasOutputs(Call));
  Term From = Algorithm ? M.Objects.contentsOf(Operands) : M.Objects.summaryOf(Parts);
  if (Listed || (Algorithm && From))
    return From ? From : M.Terms.boolean(true);
  return isDerived(From) ? From : nullptr;
}

/// What a function of the user's leaves in \p Output if that holds sizes, which it may only adjust.
/// None otherwise.
static Value adjusted(Machine &M, const Invocation &Call, const Region *Output) {
  if (!Call.Callee || isSystem(Call.Callee) || isStandIn(Call.Callee) || Output->Root->Preexisting)
    return {};
  Term From = M.Objects.summaryOf(M.Objects.read(Output));
  if (!isDerived(From))
    return {};
  return M.Objects.unknown(Reason::OpaqueCall, calleeName(Call) + " may change it", From);
}

/// Whether a stand-in may set the variable that holds \p V. What it does to a size is covered by
/// the doubt on that, which keeps it one value. A macro that gives a result only reads a constant.
static bool isThereToBeSet(Machine &M, const Invocation &Call, const Value &V) {
  if (V.Is == Value::Kind::None)
    return true;
  if (V.isPointer() || V.isLazy() || M.Objects.contentsOf(V))
    return false;
  return M.Scope.discards(Call.Call) || llvm::any_of(nameOf(Call.Callee), isLowercase) ||
         (V.isNumber() && V.Number->Value <= 0);
}

/// A stand-in may leave what was at \p Addressed, as when it broadcasts a size or an option is not
/// given.
static void setThroughAddress(Machine &M, const Invocation &Call, unsigned Index, Region *Addressed,
                              const Value &Derived) {
  Value Old = M.Objects.read(Addressed);
  if (Addressed->Root->Preexisting || isStandIn(Call.Written[Index]->getType()->getPointeeType()))
    return;
  bool FollowsSizes = Derived.isLazy() && Derived.Rest->From->reaches(OnInput);
  if (Old.Is == Value::Kind::None && !FollowsSizes)
    return M.Objects.forget(Addressed, M.Objects.anyInput());
  M.Objects.forget(Addressed,
                   M.Objects.unknown(Reason::Unparsed, calleeName(Call) + " may change it",
                                     M.Objects.summaryOf(Old)));
}

/// False if the call has nothing to change.
static bool changeOutputs(Machine &M, const Invocation &Call, ArrayRef<Value> Operands,
                          const Value &Derived) {
  bool Changes = changesObject(Call);
  if (Changes) {
    bool Streams = Call.Callee && Call.Callee->getOverloadedOperator() == OO_LessLess;
    M.Objects.forget(Call.This.Target,
                     Derived.isLazy() && !Streams ? Derived : M.Objects.anyInput());
  }
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index) {
    if (Region *Addressed = addressedBy(Call, Index, Operands[Index])) {
      setThroughAddress(M, Call, Index, Addressed, Derived);
      Changes = true;
    }
    if (!isOutput(Call, Index))
      continue;
    if (mayBeMacro(Call) && Call.Written[Index]->isGLValue() &&
        !isThereToBeSet(M, Call, Operands[Index]))
      continue;
    Region *Output = M.Objects.asPointer(Call.Arguments[Index]).Target;
    Value New =
        Derived.isLazy() && !Output->Root->Preexisting ? Derived : adjusted(M, Call, Output);
    M.Objects.forget(Output, New.isLazy() ? New : M.Objects.anyInput());
    Changes = true;
  }
  return Changes;
}

/// A call that cannot change its arguments can still write through the addresses within them.
static void noteEscapes(Machine &M, const Invocation &Call, ArrayRef<Value> Operands) {
  for (auto [Argument, V] : llvm::zip(Call.Written, Operands)) {
    QualType Pointee = Argument->getType()->getPointeeType();
    if (!closureOf(Argument) &&
        (Pointee.isNull() || !Pointee.isConstQualified() || Pointee->isRecordType()))
      M.Objects.escape(V);
  }
}

static void changeGlobals(Machine &M, const Invocation &Call) {
  for (const auto &[D, Place] : M.Scope.statics())
    if (const auto *Variable = dyn_cast<VarDecl>(D);
        Variable && !Variable->getType().isConstQualified() && M.File.isModified(Variable) &&
        !isOnDevice(Variable) && !M.File.kept().isKept(Variable) &&
        (Variable->isExternallyVisible() || !Call.Callee || Call.Callee->hasBody()))
      M.Objects.forget(Place.Target, M.File.isConstrained(Variable)
                                         ? M.Objects.unknown(Reason::SetElsewhere,
                                                             M.File.kept().noteRead(Variable))
                                         : M.Objects.anyInput());
}

/// With nothing to read a size from, a function of the user's tells of the device or the build.
static bool tellsOfSetting(const Invocation &Call) {
  return Call.Callee && !isSystem(Call.Callee) && !Call.This.isPointer() &&
         Call.Call->getType()->isIntegerType() && !Call.Call->getType()->isBooleanType() &&
         llvm::all_of(Call.Written,
                      [](const Expr *E) { return E->getType()->isIntegralOrEnumerationType(); });
}

/// Whether \p Call takes a count or a pointer from an object that is an input, and is given nothing
/// else. It is then taken to leave that as it is, whether or not it says `const`.
static bool onlyGets(Machine &M, const Invocation &Call) {
  auto IsInput = [&](const Value &Pointer) {
    Value Object = Pointer.isPointer() ? M.Objects.read(Pointer.Target) : Value();
    return Object.isLazy() && Object.Rest->Kind == Op::Input;
  };
  QualType Type = Call.Call->getType();
  if (!Call.Callee || isSystem(Call.Callee) || Call.Callee->isOverloadedOperator() ||
      !(isCount(Type) || Type->isPointerType()) || M.Scope.discards(Call.Call))
    return false;
  if (Call.This.isPointer())
    return Call.Written.empty() && IsInput(Call.This);
  return Call.Written.size() == 1 && Call.Written[0]->getType()->isPointerType() &&
         Call.Written[0]->getType()->getPointeeType()->isRecordType() && IsInput(Call.Arguments[0]);
}

/// Whether \p Call takes nothing, and gives a reference to an object or a pointer that is not kept.
static bool givesSingleton(Machine &M, const Invocation &Call) {
  QualType Type = Call.Call->getType();
  return Call.Written.empty() && !Call.This.isPointer() &&
         (Type->isPointerType() ? M.Scope.frame().Entering == Call.Call
                                : Call.Call->isLValue() && Type->isRecordType());
}

/// Whether \p Call is of a method of what a function without arguments gives.
static bool asksSingleton(const Invocation &Call) {
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call.Call);
  const Expr *Object =
      Member ? Member->getImplicitObjectArgument()->IgnoreParenImpCasts() : nullptr;
  const auto *Getter = dyn_cast_or_null<CallExpr>(Object);
  return Getter && Getter->getNumArgs() == 0 && !isa<CXXMemberCallExpr>(Getter);
}

/// The one object that holds \p Property, for code that assigns to it.
static Value objectHolding(Machine &M, const Value &Property) {
  return M.Known.ask(Question(Property.Rest), [&] {
    Value Place = M.Objects.temporary(Property);
    Place.Target->Preexisting = true;
    return Place;
  });
}

Value callUnseenOnHost(Machine &M, const Invocation &Call) {
  callClosures(M, Call);
  SmallVector<Value> Operands = operandValues(M, Call);
  noteUses(M, Call, Operands);
  noteChecks(M, Call, Operands);
  Term From = originOf(M, Call, Operands);
  auto Unknown = [&] {
    Reason Why = isStandIn(Call.Callee) ? Reason::Unparsed : Reason::OpaqueCall;
    return M.Objects.unknown(
        Call.Callee && Call.Callee->hasBody() && !isSystem(Call.Callee) ? Reason::TooComplex : Why,
        "the result of " + calleeName(Call) + " is not visible", From);
  };
  bool Gets = onlyGets(M, Call);
  bool Changes = !Gets && changeOutputs(M, Call, Operands, From ? Unknown() : Value());
  noteEscapes(M, Call, Operands);
  if (!Call.Callee || !isSystem(Call.Callee))
    changeGlobals(M, Call);

  QualType Type = Call.Call->getType();
  if (Type->isVoidType() || isa<CXXConstructExpr>(Call.Call))
    return {};
  // A launch is judged on the paths where the calls before it succeed.
  if (isStatus(Type) && (!From || isStandard(Call) || hasOutputs(Call)))
    return resultOf(M, Call.Call, M.Objects.zero());
  if (Value Property = propertyOf(M, Call);
      Property.Is != Value::Kind::None && !isDim3(Type) && !M.File.isConstrained(Call.Callee))
    return isStandIn(Call.Callee) && Call.Call->isGLValue() && Property.isLazy()
               ? objectHolding(M, Property)
               : resultOf(M, Call.Call, Property);

  // What a function allocates or finds for a size has contents of its own.
  bool Allocates =
      Type->isPointerType() && !(isStandard(Call) && Call.Callee->isTemplateInstantiation());
  bool Free = !isDim3(Type) && !tellsOfSetting(Call) && (!From || Allocates);
  auto Make = [&] {
    Value Result = Free ? M.Objects.anyInput() : Unknown();
    if (!M.Scope.discards(Call.Call))
      Result.Rest->Name = M.Terms.save(M.Scope.nameFor(Call.Call));
    if (const Source *Object =
            Free && Call.This.isPointer() ? M.Objects.read(Call.This.Target).Rest : nullptr;
        Object && Object->Owner)
      Result.Rest->Owner = Object->Owner;
    Result = resultOf(M, Call.Call, Result);
    if (Result.isPointer())
      Result.Target->Root->Preexisting = true;
    return Result;
  };
  // What takes nothing gives something new each time, unless it refers to a singleton.
  bool Draws = Free && Call.Written.empty() && !Call.This.isPointer() && !givesSingleton(M, Call);
  if (Changes || (From && Allocates) || Draws || llvm::any_of(Call.Written, isLibraryState))
    return Make();
  // It may read the next of several values, but not in the middle of a launch, nor of a singleton.
  if (Gets && (changesObject(Call) || hasOutputs(Call)) && !M.Scope.frame().Launching &&
      !asksSingleton(Call))
    M.Known.forget(questionOf(M, Call));
  return M.Known.ask(questionOf(M, Call), Make);
}

} // namespace dimcheck
