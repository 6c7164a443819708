#include "extract/interpreter/UnseenCalls.h"
#include "dialect/StandInMark.h"
#include "model/Print.h"

using namespace clang;

namespace dimcheck {
std::string calleeName(const Invocation &Call) {
  return Call.Callee ? "'" + Call.Callee->getNameAsString() + "'" : "a function pointer";
}

bool isOutput(const Invocation &Call, unsigned Index) {
  const Expr *Argument = Call.Written[Index];
  QualType Type = Argument->getType();
  if (Argument->isGLValue())
    return !Type.isConstQualified() && !isa<MaterializeTemporaryExpr>(Argument) &&
           !(onlyMakesObject(Call.Callee) && (Type->isArithmeticType() || isDim3(Type)));
  return Type->isPointerType() && !Type->getPointeeType().isConstQualified();
}

Region *addressedBy(const Invocation &Call, unsigned Index, const Value &Operand) {
  const Expr *Argument = Call.Written[Index];
  QualType Pointee = Argument->getType()->getPointeeType();
  return isStandIn(Call.Callee) && isa<MaterializeTemporaryExpr>(Argument) && !Pointee.isNull() &&
                 !Pointee.isConstQualified() && Operand.isPointer() && !Operand.Target->Device &&
                 !Operand.Target->IsArray && !Call.Callee->isOverloadedOperator()
             ? Operand.Target
             : nullptr;
}

bool changesObject(const Invocation &Call) {
  static constexpr std::array<StringRef, 8> Accessors{"data",  "begin", "end", "at",
                                                      "front", "back",  "get", "operator[]"};
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  return Call.This.isPointer() && !(Method && Method->isConst()) &&
         !(Method && isSystem(Method) && llvm::is_contained(Accessors, Method->getNameAsString()));
}

SmallVector<Value> operandValues(Machine &M, const Invocation &Call) {
  SmallVector<Value> Values;
  // A stream reads into its operand, whatever that held before.
  bool Extracts = !M.Kernel && Call.Callee &&
                  Call.Callee->getOverloadedOperator() == OO_GreaterGreater &&
                  Call.Call->isGLValue();
  for (auto [Argument, V] : llvm::zip(Call.Written, Call.Arguments))
    Values.push_back(Extracts ? Value()
                     : Argument->isGLValue() && !Argument->getType()->isFunctionType()
                         ? load(M, V, Argument->getType(), Argument)
                         : V);
  return Values;
}

const CXXRecordDecl *closureOf(const Expr *Argument) {
  const CXXRecordDecl *Class = Argument->getType()->getAsCXXRecordDecl();
  return Class && Class->isLambda() ? Class : nullptr;
}

bool convertsToCount(const CXXMethodDecl *Method) {
  return isa_and_nonnull<CXXConversionDecl>(Method) && isStandIn(Method) &&
         Method->getReturnType()->isSpecificBuiltinType(BuiltinType::Int);
}

/// How the host and a kernel both know what \p Call asks. Empty if it may be no plain question.
static std::string keyOfProperty(Machine &M, const Invocation &Call, const CXXMethodDecl *Method) {
  StringRef Name = nameOf(Method);
  if (!Name.empty() && Call.Written.empty())
    return (Name + "()").str();
  if (convertsToCount(Method))
    return "#()";
  // In a kernel, `x[0]` and `x.at(0)` are more often elements to store to.
  bool IsNumber = Call.Call->getType()->isIntegerType() || M.Scope.frame().Converting == Call.Call;
  bool Selects =
      !Name.empty() || llvm::is_contained({OO_Call, OO_Subscript}, Method->getOverloadedOperator());
  if (!isStandIn(Method) || !Selects || Call.Written.size() > 1 || (M.Kernel && !IsNumber))
    return "";
  if (Call.Written.empty())
    return "#call()";
  Value Axis = argumentValue(M, Call, 0);
  if (!Axis.isNumber() || !Axis.Number->isConstant() || Axis.Number->Type.Float)
    return "";
  return (Name.empty() ? "#[" + toString(Axis.Number->Value) + "]()"
                       : Name.str() + "(" + toString(Axis.Number->Value) + ")");
}

Value propertyOf(Machine &M, const Invocation &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Callee);
  if (!Method || !Method->isConst() || !Call.This.isPointer() || Call.This.Target->Device)
    return {};
  std::string Key = keyOfProperty(M, Call, Method);
  if (Key.empty())
    return {};
  const Region *Place =
      M.Objects.locate(Call.This, sizeOf(Method->getFunctionObjectParameterType(), M.At.context()));
  Value Object = Place ? M.Objects.read(Place) : Value();
  if (!Object.isLazy() ||
      !llvm::is_contained({Op::Input, Op::Parameter, Op::Unknown}, Object.Rest->Kind))
    return {};
  Value Result = M.Objects.property(Object, M.Terms.save(Key));
  if (M.Host && !Result.Rest->AsNumber && Result.Rest->Children.empty())
    Result.Rest->Name = M.Terms.save(M.Scope.nameFor(Call.Call));
  return Result;
}

bool mayBeMacro(const Invocation &Call) {
  return isStandIn(Call.Callee) && !Call.This.isPointer() && !Call.Callee->isOverloadedOperator();
}

} // namespace dimcheck
