// The standard and Thrust classes that carry sizes and pointers. Their bodies are not read.

#include "extract/Interpreter.h"

using namespace clang;

namespace dimcheck {

static StringRef elementKey(Interpreter &I, StringRef Class, unsigned Index) {
  if (Class == "pair")
    return Index == 0 ? "first" : "second";
  return I.Objects.indexKey(Index);
}

/// The arguments of \p Call as a pair or tuple. A tuple of references holds pointers.
static Value pack(Interpreter &I, const Invocation &Call, StringRef Class, bool ByReference) {
  Members Fields;
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index)
    Fields.emplace_back(elementKey(I, Class, Index),
                        ByReference ? Call.Arguments[Index] : argumentValue(I, Call, Index));
  return Value::record(std::move(Fields));
}

static bool isTuple(StringRef Class) { return Class == "pair" || Class == "tuple"; }

static std::optional<Value> callTupleFunction(Interpreter &I, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  if (Name == "make_tuple" || Name == "tie")
    return pack(I, Call, "tuple", Name == "tie");
  const TemplateArgumentList *Arguments = Call.Callee->getTemplateSpecializationArgs();
  if (Name != "get" || Call.Written.size() != 1 || !Arguments ||
      Arguments->get(0).getKind() != TemplateArgument::Integral)
    return std::nullopt;
  StringRef Class = recordName(Call.Written[0]->getType());
  Region *Tuple = I.Objects.locate(I.Objects.asPointer(Call.Arguments[0]), 1);
  if (!isTuple(Class) || !Tuple || Tuple->Device)
    return std::nullopt;
  return I.Objects.pointerTo(I.Objects.child(
      Tuple, elementKey(I, Class, Arguments->get(0).getAsIntegral().getZExtValue())));
}

std::optional<Value> assignTied(Interpreter &I, const Invocation &Call) {
  const auto *Assignment = dyn_cast<CXXOperatorCallExpr>(Call.Call);
  if (!Assignment || Assignment->getOperator() != OO_Equal)
    return std::nullopt;
  const auto *Tie = dyn_cast<CallExpr>(written(Assignment->getArg(0)));
  if (!Tie || nameOf(Tie->getDirectCallee()) != "tie" || !isSystem(Tie->getDirectCallee()))
    return std::nullopt;
  Value Places = I.Objects.read(Call.This.Target);
  Value From = argumentValue(I, Call, 0);
  for (unsigned Index = 0; Index < Tie->getNumArgs(); ++Index) {
    QualType Type = Tie->getArg(Index)->getType();
    Value V = I.Objects.field(From, elementKey(I, recordName(Call.Written[0]->getType()), Index));
    I.store(I.Objects.field(Places, I.Objects.indexKey(Index)), I.typed(V, Type), Type, Call.Call);
  }
  return Call.This;
}

static std::optional<Value> construct(Interpreter &I, const Invocation &Call, StringRef Class,
                                      Term Each) {
  if (Call.Written.empty())
    return std::nullopt;
  Value Object = argumentValue(I, Call, 0);
  if (isTuple(Class) && Call.Written.size() > 1)
    Object = pack(I, Call, Class, /*ByReference=*/false);
  else if (Class.contains("vector") && Object.isNumber() && Each && !I.Kernel)
    Object = sequence(Object, allocation(I, Call, Call.This.Target->Name,
                                         I.Terms.wide(Op::Mul, Object.Number, Each)));
  else if (!(Class.ends_with("_ptr") && Object.isPointer()) &&
           !(Class == "vector" && Object.Fields &&
             recordName(Call.Written[0]->getType()) == "initializer_list"))
    return std::nullopt;
  I.Objects.write(Call.This.Target, Object);
  return Value();
}

/// The sequence that a std::array is.
static Value elementsOf(Interpreter &I, const Invocation &Call,
                        const ClassTemplateSpecializationDecl *Array) {
  const TemplateArgumentList &Arguments = Array->getTemplateArgs();
  if (Array->field_empty() || Arguments.size() != 2 ||
      Arguments[1].getKind() != TemplateArgument::Integral)
    return {};
  Region *Elements = I.Objects.child(Call.This.Target, keyOf(*Array->field_begin(), I.Terms));
  Elements->IsArray = true;
  return sequence(Value::number(I.Terms.constant(Arguments[1].getAsIntegral().getZExtValue())),
                  I.Objects.pointerTo(Elements));
}

static std::optional<Value> callSequence(Interpreter &I, const Invocation &Call,
                                         const Value &Object, Term Each) {
  StringRef Name = nameOf(Call.Callee);
  Value Size = I.Objects.field(Object, "#size");
  Value Data = I.Objects.field(Object, "#data");
  if (!Size.isNumber() || !Data.isPointer())
    return std::nullopt;
  if (Name == "size" || Name == "data")
    return I.resultOf(Call.Call, Name == "size" ? Size : Data);
  if (Name == "empty")
    return Value::number(I.Terms.negation(Size.Number));
  // Iterators and references that are classes are not followed.
  bool Walks = (Name == "begin" || Name == "end") && Call.Call->getType()->isPointerType();
  bool Picks = Call.Callee->getOverloadedOperator() == OO_Subscript && Call.Call->isGLValue();
  if (!Walks && !Picks)
    return std::nullopt;
  if (Name != "begin")
    Data.Number =
        I.Terms.wide(Op::Mul, I.Objects.asNumber(Picks ? Call.Arguments[0] : Size, LongType), Each);
  return Data;
}

/// Gives size(), length() and empty() one answer, for a container whose contents are not known.
static std::optional<Value> askSize(Interpreter &I, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  const auto *Member = dyn_cast<CXXMemberCallExpr>(Call.Call);
  Region *Object = Call.This.Target;
  Value Contents = I.Objects.read(Object);
  if (!Member || !Call.Written.empty() || !llvm::is_contained({"size", "length", "empty"}, Name) ||
      !Contents.Rest || Contents.Rest->Kind != Op::Input)
    return std::nullopt;
  Value &Size = I.Answers[{1, reinterpret_cast<uintptr_t>(Object),
                           reinterpret_cast<uintptr_t>(Call.This.Number), Object->Root->Version}];
  if (!Size.isNumber()) {
    const Expr *Written = Member->getImplicitObjectArgument();
    Size = Value::number(I.Terms.input(
        {64, false, false}, textOf(Written, I.context()) +
                                (Written->getType()->isPointerType() ? "->" : ".") + "size()"));
  }
  return Name == "empty" ? Value::number(I.Terms.negation(Size.Number))
                         : I.resultOf(Call.Call, Size);
}

std::optional<Value> callContainer(Interpreter &I, const Invocation &Call) {
  if (!isSystem(Call.Callee))
    return std::nullopt;
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Method)
    return callTupleFunction(I, Call);
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent());
  if (!Class || !Call.This.isPointer() || Call.This.Target->Device)
    return std::nullopt;
  if (Call.This.Target->IsArray)
    return I.Kernel ? std::nullopt : askSize(I, Call);

  const TemplateArgument &Element = Class->getTemplateArgs()[0];
  Term Each = Element.getKind() == TemplateArgument::Type
                  ? I.Terms.constant(sizeOf(Element.getAsType(), I.context()))
                  : nullptr;
  if (isa<CXXConstructorDecl>(Method))
    return construct(I, Call, nameOf(Class), Each);
  Value Object =
      nameOf(Class) == "array" ? elementsOf(I, Call, Class) : I.Objects.read(Call.This.Target);
  if (nameOf(Method) == "get" && Object.isPointer())
    return Object;
  if (Object.Fields && Each)
    if (std::optional<Value> Result = callSequence(I, Call, Object, Each))
      return Result;
  return I.Kernel ? std::nullopt : askSize(I, Call);
}

} // namespace dimcheck
