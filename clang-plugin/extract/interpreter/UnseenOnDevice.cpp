// What is assumed of a device call whose body is not evaluated.

#include "dialect/StandInMark.h"
#include "extract/interpreter/UnseenCalls.h"

using namespace clang;

namespace dimcheck {

/// Records that unseen code is given the device addresses in \p V.
static void escape(Machine &M, const Value &V, const Expr *At) {
  M.Kernel->access(Access::Kind::Escape, V, 1, At);
  if (V.Fields)
    for (const auto &Entry : *V.Fields)
      escape(M, Entry.second, At);
}

/// Whether \p Type may lead to memory other than its own.
static bool holdsPointer(QualType Type, unsigned Depth = 0) {
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Depth > 6)
    return Type->getBaseElementTypeUnsafe()->isPointerType() || Type->isReferenceType() || Class;
  return isStandIn(Class) ||
         llvm::any_of(
             Class->fields(),
             [&](const FieldDecl *Field) { return holdsPointer(Field->getType(), Depth + 1); }) ||
         llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
           return holdsPointer(Base.getType(), Depth + 1);
         });
}

/// The type of the object that a method is called on. The method's own class may be an empty base.
static QualType objectType(const Invocation &Call) {
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call.Call))
    return Operator->getArg(0)->IgnoreParenImpCasts()->getType();
  return cast<CXXMethodDecl>(Call.Callee)->getFunctionObjectParameterType();
}

/// Whether the call is given an object from the kernel's parameters that may lead to memory.
static bool takesHandle(Machine &M, const Invocation &Call, ArrayRef<Value> Operands) {
  auto IsHandle = [](const Value &V, QualType Type) {
    return V.Rest && V.Rest->Kind == Op::Parameter && holdsPointer(Type);
  };
  if (Call.This.isPointer() && isa_and_nonnull<CXXMethodDecl>(Call.Callee) &&
      IsHandle(M.Objects.read(Call.This.Target), objectType(Call)))
    return true;
  return llvm::any_of(llvm::zip(Call.Written, Operands), [&](auto Passed) {
    return IsHandle(std::get<1>(Passed), std::get<0>(Passed)->getType());
  });
}

/// An assignment operator of a number type, such as half, changes its first operand and no more.
static std::optional<Value> assignNumber(Machine &M, const Invocation &Call, const Value &Result) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call.Call);
  if (!Operator || !(Operator->isAssignmentOp() || Operator->getOperator() == OO_PlusPlus ||
                     Operator->getOperator() == OO_MinusMinus))
    return std::nullopt;
  QualType Type = Operator->getArg(0)->IgnoreImpCasts()->getType();
  if (!isStandIn(Call.Callee) && holdsPointer(Type))
    return std::nullopt;
  Value Place = Call.This.isPointer() ? Call.This : Call.Arguments.front();
  if (Call.This.isPointer() && Operator->getOperator() != OO_Equal)
    load(M, Place, Type, Operator->getArg(0));
  store(M, Place, typed(M, Result, Type), Type, Operator->getArg(0));
  return Call.Call->isGLValue() ? Place : Result;
}

Value askHostIfLost(Machine &M, const Invocation &Call, Value Result) {
  if (!Result.isNumber() || Result.Number->Type.Float || !Result.Number->uses(OnUnknown) ||
      Result.Number->reaches(OnThread) || !Call.Callee->hasAttr<CUDAHostAttr>())
    return Result;
  Value Property = propertyOf(M, Call);
  return Property.isLazy() && Property.Rest->Kind == Op::Parameter
             ? resultOf(M, Call.Call, Property)
             : Result;
}

Value callUnseenOnDevice(Machine &M, const Invocation &Call) {
  bool System = Call.Callee && isSystem(Call.Callee);
  bool StandIn = isStandIn(Call.Callee);
  if (Value Property = propertyOf(M, Call);
      Property.Is != Value::Kind::None &&
      (System || StandIn || Call.Call->getType()->isPointerType()))
    return resultOf(M, Call.Call, Property);

  SmallVector<Value> Operands = operandValues(M, Call);
  bool Handle = takesHandle(M, Call, Operands);
  if (Call.This.isPointer())
    Operands.push_back(Call.This.Target->Device ? Call.This : M.Objects.read(Call.This.Target));
  Term From = M.Objects.summaryOf(Operands);
  Reason Why = StandIn ? Reason::Unparsed : Reason::OpaqueCall;
  std::string Text = "the kernel calls " + calleeName(Call) + ", which is not followed";
  // Collective primitives number the block's threads themselves.
  StringRef Library = System ? libraryOf(Call.Callee) : "";
  bool Together = Library == "cub" || Library == "nvcuda" || Library == "cooperative_groups";
  if (Together && !isa<CXXConstructExpr>(Call.Call))
    M.Kernel->noteReads(on(Register::ThreadIdx));
  // These do nothing but with what they are given.
  bool Contained = System || (StandIn && !mayBeMacro(Call));
  bool Exchanges = System && (Together || (Call.Written.empty() && !Call.This.isPointer()));
  Value Result = Contained ? M.Objects.lazy(Exchanges ? Op::Exchange : Op::Data, "data", From)
                           : M.Objects.unknown(Why, Text, From);
  if (Contained)
    if (std::optional<Value> Assigned = assignNumber(M, Call, Result))
      return *Assigned;

  bool TakesClosure = llvm::any_of(Call.Written, [](const Expr *Argument) {
    return closureOf(Argument) && closureOf(Argument)->capture_size() > 0;
  });
  bool Refers = Call.Call->isGLValue() && !isa<CXXConstructExpr>(Call.Call) && (Handle || !System);
  if (!Contained || TakesClosure)
    M.Kernel->unseenCode(Why, Text);
  else if (Handle && !Refers)
    M.Kernel->unseenStore(Why, Text);
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index) {
    const Value &Passed = Call.Arguments[Index];
    escape(M, Operands[Index], Call.Call);
    if (Region *Addressed = addressedBy(Call, Index, Operands[Index]))
      M.Objects.forget(Addressed, Result);
    if (!isOutput(Call, Index) || !Passed.isPointer())
      continue;
    if (Call.Written[Index]->isGLValue())
      escape(M, Passed, Call.Call);
    // A macro is far more often given an index than it changes one.
    if (!StandIn || !Operands[Index].isNumber() ||
        !Operands[Index].Number->uses(OnVarying | OnParameter))
      M.Objects.forget(Passed.Target, Result);
  }
  if (changesObject(Call)) {
    escape(M, Operands.back(), Call.Call);
    M.Objects.forget(Call.This.Target, Result);
  } else if (const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
             Method && Call.This.isPointer()) {
    M.Kernel->access(Access::Kind::Load, Call.This,
                     sizeOf(Method->getFunctionObjectParameterType(), M.At.context()), Call.Call);
  }
  // A macro with no arguments has the kernel's variables to go by.
  if (mayBeMacro(Call) && Call.Callee->getReturnType()->isVoidType())
    From = M.Terms.wide(Op::Add, M.Terms.special(Register::BlockIdx, 0),
                        M.Terms.special(Register::ThreadIdx, 0));
  if (mayBeMacro(Call) && M.Scope.discards(Call.Call) && From && From->reaches(OnThread) &&
      llvm::all_of(Operands, [](const Value &V) { return V.isNumber(); }))
    mayReturn(M, Why, Text, From);
  return Refers ? M.Objects.asPointer(Result) : resultOf(M, Call.Call, Result);
}

} // namespace dimcheck
