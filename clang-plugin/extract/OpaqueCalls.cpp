// What is assumed of a call whose body is not evaluated.

#include "extract/Interpreter.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {

static std::string calleeName(const Invocation &Call) {
  return Call.Callee ? "'" + Call.Callee->getNameAsString() + "'" : "a function pointer";
}

/// Whether the callee may write through argument \p Index.
static bool isOutput(const Invocation &Call, unsigned Index) {
  const Expr *Argument = Call.Written[Index];
  QualType Type = Argument->getType();
  if (Argument->isGLValue())
    return !Type.isConstQualified() && !isa<MaterializeTemporaryExpr>(Argument);
  return Type->isPointerType() && !Type->getPointeeType().isConstQualified();
}

static bool changesObject(const Invocation &Call) {
  static constexpr std::array<StringRef, 8> Accessors{"data",  "begin", "end", "at",
                                                      "front", "back",  "get", "operator[]"};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  return Call.This.isPointer() && !(Method && Method->isConst()) &&
         !(Method && isSystem(Method) && llvm::is_contained(Accessors, Method->getNameAsString()));
}

/// The operands, with what references among them refer to.
static SmallVector<Value> operandValues(Interpreter &I, const Invocation &Call) {
  SmallVector<Value> Values;
  // A stream reads into its operand, whatever that held before.
  bool Extracts = !I.Kernel && Call.Callee &&
                  Call.Callee->getOverloadedOperator() == OO_GreaterGreater &&
                  Call.Call->isGLValue();
  for (auto [Argument, V] : llvm::zip(Call.Written, Call.Arguments))
    if (!Extracts)
      Values.push_back(Argument->isGLValue() && !Argument->getType()->isFunctionType()
                           ? I.load(V, Argument->getType(), Argument)
                           : V);
  return Values;
}

static const CXXRecordDecl *closureOf(const Expr *Argument) {
  const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
  return Class && Class->isLambda() ? Class : nullptr;
}

static Value callOnDevice(Interpreter &I, const Invocation &Call) {
  bool System = Call.Callee && isSystem(Call.Callee);
  bool TakesClosure = llvm::any_of(Call.Written, [](const Expr *Argument) {
    return closureOf(Argument) && closureOf(Argument)->capture_size() > 0;
  });
  if ((!System || TakesClosure) && !I.Kernel->HiddenReads)
    I.Kernel->HiddenReads = {Reason::OpaqueCall,
                             "the kernel calls " + calleeName(Call) + ", which is not followed", 0};

  // Collective primitives number the block's threads themselves.
  StringRef Library = System ? libraryOf(Call.Callee) : "";
  bool Collective = Library == "cub" || Library == "nvcuda" || Library == "cooperative_groups";
  if (Collective)
    I.Kernel->Reads |= on(Register::ThreadIdx);
  Op Kind = Op::Unknown;
  if (System)
    Kind = Collective || Call.Written.empty() ? Op::Exchange : Op::Data;

  SmallVector<Value> Operands = operandValues(I, Call);
  if (Call.This.isPointer())
    Operands.push_back(Call.This.Target->Device ? Call.This : I.Objects.read(Call.This.Target));
  Term From = I.summaryOf(Operands);
  std::string Why = "the result of " + calleeName(Call) + " has no model";
  auto Change = [&](const Value &Pointer, Access::Kind How, Integer Bytes) {
    I.recordAccess(How, Pointer, Bytes, Call.Call);
    if (Pointer.isPointer())
      I.Objects.forget(Pointer.Target, Kind, Why, From);
  };
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index)
    if (isOutput(Call, Index))
      Change(Call.Arguments[Index], Access::Kind::Escape, 1);
  if (changesObject(Call)) {
    // The assignment operators of library number types, such as half.
    bool Assigns = System && isa<CXXOperatorCallExpr>(Call.Call);
    Change(Call.This, Assigns ? Access::Kind::Store : Access::Kind::Escape,
           sizeOf(Call.Call->getType(), I.context()));
  }
  return I.resultOf(Call.Call, I.Objects.lazy(Kind, Why, From));
}

/// A library that is given a lambda calls it sooner or later, with arguments of its own.
static void callClosures(Interpreter &I, const Invocation &Call) {
  for (auto [Argument, V] : llvm::zip(Call.Written, Call.Arguments)) {
    const CXXRecordDecl *Closure = closureOf(Argument);
    if (!Closure)
      continue;
    SmallVector<const FunctionDecl *> Operators{Closure->getLambdaCallOperator()};
    if (const FunctionTemplateDecl *Generic = Closure->getDependentLambdaCallOperator())
      Operators.assign(Generic->spec_begin(), Generic->spec_end());
    Invocation Inner;
    Inner.Call = Call.Call;
    Inner.This = V.isPointer() ? V : I.temporary(V);
    for (const FunctionDecl *Operator : Operators) {
      if (!I.File.Index.leadsToLaunch(Operator))
        continue;
      Inner.Arguments.assign(Operator->getNumParams(),
                             I.Objects.unknown("a library chooses the lambda's arguments"));
      I.inlineCall(Inner, Operator);
    }
    I.Objects.forgetPointees(I.Objects.read(Inner.This.Target), Op::Unknown,
                             "a library calls a lambda that may change it");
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

static bool isUnknown(const Value &V) { return V.isLazy() && V.Rest->Kind == Op::Unknown; }

/// Identifies a call that only asks, so that asking again gives the same input.
static SmallVector<uintptr_t> questionOf(const Invocation &Call) {
  SmallVector<uintptr_t> Key{reinterpret_cast<uintptr_t>(Call.Callee)};
  auto Add = [&](const Value &V) {
    Key.push_back(reinterpret_cast<uintptr_t>(V.Number));
    Key.push_back(reinterpret_cast<uintptr_t>(V.Rest));
    Key.push_back(reinterpret_cast<uintptr_t>(V.Target));
    Key.push_back(V.Target ? V.Target->Root->Version : 0);
  };
  Add(Call.This);
  llvm::for_each(Call.Arguments, Add);
  return Key;
}

static std::string inputName(Interpreter &I, const Invocation &Call) {
  static constexpr size_t MaxLength = 48;
  if (I.Declaring && I.Declaring->getInit() && written(I.Declaring->getInit()) == Call.Call)
    return nameOf(I.Declaring).str();
  bool Assigned = I.Assigning && I.Assigning->getOpcode() == BO_Assign &&
                  written(I.Assigning->getRHS()) == Call.Call;
  std::string Text = textOf(Assigned ? I.Assigning->getLHS() : Call.Call, I.context());
  return Text.size() <= MaxLength || !Call.Callee ? Text : Call.Callee->getNameAsString() + "(...)";
}

static bool isDerived(Term From) {
  return From && (From->reaches(OnUnknown) ||
                  llvm::any_of(inputsOf(From), [](Term Input) { return Input->isSize(); }));
}

/// Whether \p V is unknown because of what it was read from, rather than how it was computed.
static bool isUnknownInput(const Value &V) {
  if (V.isLazy())
    return V.Rest->Kind == Op::Unknown && V.Rest->Name != Unparsed && V.Rest->From &&
           V.Rest->From->reaches(OnInput);
  return V.isNumber() && V.Number->uses(OnUnknown) && V.Number->reaches(OnInput) &&
         unknownIn(V.Number) != Unparsed;
}

Value nameIfFree(Interpreter &I, const Invocation &Call, Value Result) {
  SmallVector<Region *> Outputs;
  SmallVector<Value> Given;
  for (unsigned Index = 0; Index < Call.Written.size() && I.Flow.reachable(); ++Index) {
    const Value &V = Call.Arguments[Index];
    Value Referred = V.isPointer() ? I.Objects.read(V.Target) : V;
    if (V.isPointer() && isOutput(Call, Index) && isUnknownInput(Referred))
      Outputs.push_back(V.Target);
    else if (Call.Written[Index]->getType()->isEnumeralType())
      continue;
    else if (!V.isPointer() || (Call.Written[Index]->isGLValue() && !Referred.isPointer()))
      Given.push_back(Referred);
  }
  if (Call.This.isPointer())
    Given.push_back(I.Objects.read(Call.This.Target));
  bool Returned = Result.isNumber() && isUnknownInput(Result);
  if (!I.Flow.reachable() || (Outputs.empty() && !Returned) || isDerived(I.summaryOf(Given)))
    return Result;
  for (Region *Output : Outputs)
    I.Objects.forget(Output, Op::Input, "");
  if (!Returned)
    return Result;
  // Asking again with the same numbers gives the same input.
  bool OnlyAsks = !Call.This.isPointer() && !Call.Written.empty() &&
                  llvm::all_of(Call.Arguments, [](const Value &V) { return V.isNumber(); });
  Value Fresh = Value::number(I.Terms.input(Result.Number->Type, inputName(I, Call)));
  return OnlyAsks ? I.Answers.try_emplace(questionOf(Call), Fresh).first->second : Fresh;
}

/// Whether \p E names a variable that a library changes unseen, such as optarg.
static bool isLibraryState(const Expr *E) {
  const auto *Ref = dyn_cast<DeclRefExpr>(written(E));
  return Ref && isa<VarDecl>(Ref->getDecl()) && isSystem(Ref->getDecl()) &&
         !Ref->getType().isConstQualified();
}

/// Whether \p Call takes a text that is not spelt out in it, and fills a record: it loads a file.
static bool loadsRecord(const Invocation &Call) {
  bool Path = false;
  bool Record = false;
  for (auto [Index, Argument] : llvm::enumerate(Call.Written)) {
    QualType Pointee = Argument->getType()->getPointeeType();
    if (Pointee.isNull())
      continue;
    Path |= Pointee->isCharType() && Pointee.isConstQualified() &&
            !isa<StringLiteral, PredefinedExpr>(written(Argument));
    Record |= Pointee->isRecordType() && isOutput(Call, Index);
  }
  return Path && Record;
}

static Value callOnHost(Interpreter &I, const Invocation &Call) {
  callClosures(I, Call);
  QualType Type = Call.Call->getType();
  bool System = Call.Callee && isSystem(Call.Callee);
  std::string Why = "the result of " + calleeName(Call) + " is not visible";

  // A result that is computed from sizes, or drawn from a list, is not free.
  SmallVector<Value> Sizes = operandValues(I, Call);
  bool Listed = llvm::any_of(Sizes, isUnknown) ||
                (Call.This.isPointer() && isUnknown(I.Objects.read(Call.This.Target)));
  for (const Value &V : Sizes) {
    if (V.isNumber() && !V.Number->isConstant())
      I.notePosition(V.Number);
    if (!System && Type->isVoidType() && V.isNumber() && V.Number->Type == BoolType &&
        !V.Number->isLeaf())
      I.Flow.assume(I.Terms.unknown(BoolType, calleeName(Call) + " may test them", V.Number), 0);
  }
  // An enumerator picks a case, and leaves the result as free as it was.
  for (auto [Argument, V] : llvm::zip(Call.Written, Sizes))
    if (Argument->getType()->isEnumeralType())
      V = {};
  llvm::erase_if(Sizes, [](const Value &V) { return !V.isNumber(); });
  Term From = I.summaryOf(Sizes);
  // How much is read or copied says nothing about what is.
  bool Derived = isDerived(From) && !loadsRecord(Call) &&
                 !(System && llvm::any_of(Call.Written, [](const Expr *Argument) {
                     return Argument->getType()->isPointerType();
                   }));

  bool Changes = changesObject(Call);
  if (Changes)
    I.Objects.forget(Call.This.Target, Listed ? Op::Unknown : Op::Input, Why);
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index) {
    if (!isOutput(Call, Index))
      continue;
    Region *Output = I.Objects.asPointer(Call.Arguments[Index]).Target;
    if (Derived && !Output->Root->Preexisting)
      I.Objects.forget(Output, Op::Unknown, Why, From);
    else
      I.Objects.forget(Output, Op::Input, Why);
    Changes = true;
  }
  if (!System)
    for (const auto &[D, Place] : I.Globals)
      if (const auto *Variable = dyn_cast<VarDecl>(D);
          Variable && I.File.Index.isModified(Variable) &&
          (Variable->isExternallyVisible() || !Call.Callee || Call.Callee->hasBody()))
        I.Objects.forget(Place.Target, Op::Input, Why);

  if (Type->isVoidType() || isa<CXXConstructExpr>(Call.Call))
    return {};
  // A launch is judged on the paths where the calls before it succeed.
  if (isStatus(Type))
    return I.resultOf(Call.Call, I.Objects.zero());
  if (Listed || isDim3(Type) || (Derived && Type->isArithmeticType() && Call.Call->isPRValue()))
    return I.unknown(Call.Call, Why, From);
  if (Changes || (Call.Written.empty() && !Call.This.isPointer()) ||
      llvm::any_of(Call.Written, isLibraryState))
    return I.resultOf(Call.Call, I.Objects.lazy(Op::Input, inputName(I, Call)));
  Value &Answer = I.Answers[questionOf(Call)];
  if (Answer.Is == Value::Kind::None) {
    Answer = I.resultOf(Call.Call, I.Objects.lazy(Op::Input, inputName(I, Call)));
    if (Answer.isPointer())
      Answer.Target->Root->Preexisting = true;
  }
  return Answer;
}

Value callOpaque(Interpreter &I, const Invocation &Call) {
  return I.Kernel ? callOnDevice(I, Call) : callOnHost(I, Call);
}

} // namespace dimcheck
