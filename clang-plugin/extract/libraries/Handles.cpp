// Library classes that stand for a pointer or a reference. Their value is that pointer.

#include "extract/libraries/Libraries.h"

using namespace clang;

namespace dimcheck {

static bool isPointerLike(const CXXRecordDecl *Class) {
  static constexpr std::array<StringRef, 9> Names{
      "device_ptr", "pointer",      "normal_iterator", "__normal_iterator", "unique_ptr",
      "shared_ptr", "__shared_ptr", "__wrap_iter",     "annotated_ptr"};
  return llvm::is_contained(Names, nameOf(Class));
}

static bool isReferenceLike(const CXXRecordDecl *Class) {
  return llvm::is_contained({"device_reference", "tagged_reference", "atomic_ref"}, nameOf(Class));
}

static QualType elementOf(const CXXRecordDecl *Class) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || Instance->getTemplateArgs()[0].getKind() != TemplateArgument::Type)
    return {};
  QualType First = Instance->getTemplateArgs()[0].getAsType();
  if (!nameOf(Class).contains("iter"))
    return Class->getASTContext().getBaseElementType(First);
  return isPointerLike(First->getAsCXXRecordDecl()) ? elementOf(First->getAsCXXRecordDecl())
                                                    : First->getPointeeType();
}

/// Operand \p Index of \p Call, counting its object as the first.
static Value operand(Machine &M, const Invocation &Call, unsigned Index) {
  if (Call.This.isPointer() && Index == 0)
    return load(M, Call.This, cast<CXXMethodDecl>(Call.Callee)->getFunctionObjectParameterType(),
                Call.Call);
  return argumentValue(M, Call, Index - Call.This.isPointer());
}

static Meaning applyToPointer(Machine &M, const Invocation &Call, QualType Element) {
  size_t Count = Call.Written.size() + Call.This.isPointer();
  OverloadedOperatorKind Operator = Call.Callee->getOverloadedOperator();
  Value Pointer = M.Objects.asPointer(operand(M, Call, 0), elementBytes(Element, M.At.context()));
  StringRef Name = nameOf(Call.Callee);
  if (Count == 1 && (Operator == OO_Star || Operator == OO_Arrow))
    return Pointer;
  if (Count == 1 && llvm::is_contained({"get", "base", "raw_pointer_cast", "release"}, Name))
    return resultOf(M, Call.Call, Pointer);
  if (isa<CXXConversionDecl>(Call.Callee) && Call.Call->getType()->isBooleanType())
    return Value::number(Pointer.NonNull);

  bool Steps = Operator == OO_PlusPlus || Operator == OO_MinusMinus;
  if (!Steps && Count != 2)
    return std::nullopt;
  const auto *Written = dyn_cast<CXXOperatorCallExpr>(Call.Call);
  if (Written && Written->isComparisonOp() && Operator != OO_Spaceship)
    return comparePointers(M, BinaryOperator::getOverloadedOpcode(Operator), Pointer,
                           M.Objects.asPointer(operand(M, Call, 1)));
  if (Operator == OO_Minus && Call.Call->getType()->isIntegerType())
    return pointerDistance(M, M.Objects.asPointer(operand(M, Call, 1)), Pointer, Element);
  if (Name == "reset" && Call.Written.back()->getType()->isPointerType()) {
    store(M, Call.This, operand(M, Call, 1), Call.Written.back()->getType(), Call.Call);
    return Value();
  }
  bool Changes = Steps || Operator == OO_PlusEqual || Operator == OO_MinusEqual;
  if (!(Changes ? Call.This.isPointer()
                : Operator == OO_Plus || Operator == OO_Minus || Operator == OO_Subscript) ||
      (!Steps && !Call.Written.back()->getType()->isIntegerType()))
    return std::nullopt;
  bool Back = Operator == OO_Minus || Operator == OO_MinusEqual || Operator == OO_MinusMinus;
  Value Moved = advance(
      M, Pointer, Steps ? M.Terms.constant(1) : M.Objects.asNumber(operand(M, Call, 1), LongType),
      Element, Back ? Op::Sub : Op::Add);
  if (!Changes)
    return Moved;
  store(M, Call.This, Moved, cast<CXXMethodDecl>(Call.Callee)->getFunctionObjectParameterType(),
        Call.Call);
  return Call.Call->isGLValue() ? Call.This : Pointer;
}

/// A member of a class that reads and writes one \p Element, which is at \p Place.
static Meaning applyToElement(Machine &M, const Invocation &Call, const Value &Place,
                              QualType Element, bool Atomic) {
  bool Reads = isa<CXXConversionDecl>(Call.Callee) || nameOf(Call.Callee) == "load";
  if (!Atomic && Reads)
    return resultOf(M, Call.Call, load(M, Place, Element, Call.Call));
  if (!Atomic && !Call.Callee->isOverloadedOperator())
    return std::nullopt;
  SmallVector<Value> Operands{Place};
  for (auto [Index, Argument] : llvm::enumerate(Call.Written)) {
    Operands.push_back(argumentValue(M, Call, Index));
    if (isReferenceLike(Argument->getType()->getAsCXXRecordDecl()))
      Operands.back() = load(M, Operands.back(), Element, Argument);
  }
  Term From = M.Objects.summaryOf(Operands);
  if (!Atomic) {
    store(M, Place, M.Objects.untracked(From), Element, Call.Call);
    return Call.Call->isGLValue() ? Call.This : Place;
  }
  Value Result = M.Objects.lazy(Op::Exchange, "an atomic", From);
  Integer Bytes = sizeOf(Element, M.At.context());
  bool Adds =
      llvm::is_contained({OO_PlusEqual, OO_MinusEqual}, Call.Callee->getOverloadedOperator());
  if (Reads)
    M.Kernel->access(Access::Kind::Load, Place, Bytes, Call.Call, From);
  else
    M.Kernel->atomic(Adds ? "fetch_add" : nameOf(Call.Callee), Place, Bytes, Call.Call, From);
  if (nameOf(Call.Callee).starts_with("compare_exchange"))
    M.Objects.forgetPointees(Call.Arguments[0], Result);
  return resultOf(M, Call.Call, Result);
}

static Meaning constructHandle(Machine &M, const Invocation &Call, const CXXRecordDecl *Class) {
  if (Call.Written.empty())
    return std::nullopt;
  QualType Type = Call.Written[0]->getType();
  bool Points =
      isPointerLike(Type->getAsCXXRecordDecl()) || (Type->isPointerType() && isPointerLike(Class));
  if (!Points && !(isReferenceLike(Class) && Call.Written[0]->isGLValue()))
    return std::nullopt;
  M.Objects.write(Call.This.Target, Points ? argumentValue(M, Call, 0) : Call.Arguments[0]);
  return Value();
}

Meaning callHandle(Machine &M, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  if ((Name == "device_pointer_cast" || Name == "raw_pointer_cast") && Call.Written.size() == 1)
    return resultOf(M, Call.Call, M.Objects.asPointer(argumentValue(M, Call, 0)));
  if (Name == "distance" && Call.Written.size() == 2) {
    QualType Type = Call.Written[0]->getType();
    const CXXRecordDecl *Iterator = Type->getAsCXXRecordDecl();
    if (QualType Element = isPointerLike(Iterator) ? elementOf(Iterator) : Type->getPointeeType();
        !Element.isNull())
      return pointerDistance(M, M.Objects.asPointer(argumentValue(M, Call, 0)),
                             M.Objects.asPointer(argumentValue(M, Call, 1)), Element);
  }
  const CXXRecordDecl *Class = classOfObject(Call);
  bool Atomic = M.Kernel && (nameOf(Class) == "atomic" || nameOf(Class) == "atomic_ref") &&
                Call.This.isPointer();
  if (!Atomic && !isPointerLike(Class) &&
      !(isReferenceLike(Class) && nameOf(Class) != "atomic_ref"))
    return std::nullopt;
  QualType Element = elementOf(Class);
  if (Element.isNull() || (Call.Written.empty() && !Call.This.isPointer()))
    return std::nullopt;
  if (isa<CXXConstructorDecl>(Call.Callee))
    return constructHandle(M, Call, Class);
  if (isPointerLike(Class))
    return Call.Callee->isOverloadedOperator() || Call.This.isPointer()
               ? applyToPointer(M, Call, Element)
               : std::nullopt;
  if (!Call.This.isPointer())
    return std::nullopt;
  Value Place = isReferenceLike(Class) ? M.Objects.asPointer(operand(M, Call, 0)) : Call.This;
  return applyToElement(M, Call, Place, Element, Atomic);
}

} // namespace dimcheck
