// The standard and Thrust classes that carry sizes and pointers. Their bodies are not read.

#include "extract/libraries/Libraries.h"

using namespace clang;

namespace dimcheck {

static constexpr NumberType SizeType{64, false, false};

static StringRef elementKey(Machine &M, StringRef Class, unsigned Index) {
  if (Class == "pair")
    return Index == 0 ? "first" : "second";
  return M.Objects.indexKey(Index);
}

/// The arguments of \p Call as a pair or tuple. A tuple of references holds pointers.
static Value pack(Machine &M, const Invocation &Call, StringRef Class, bool ByReference) {
  Members Fields;
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index)
    Fields.emplace_back(elementKey(M, Class, Index),
                        ByReference ? Call.Arguments[Index] : argumentValue(M, Call, Index));
  return Value::record(std::move(Fields));
}

static bool isTuple(StringRef Class) { return Class == "pair" || Class == "tuple"; }

static Meaning callTupleFunction(Machine &M, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  if (Name == "make_tuple" || Name == "tie")
    return pack(M, Call, "tuple", Name == "tie");
  const TemplateArgumentList *Arguments = Call.Callee->getTemplateSpecializationArgs();
  if (Name != "get" || Call.Written.size() != 1 || !Arguments ||
      Arguments->get(0).getKind() != TemplateArgument::Integral)
    return std::nullopt;
  StringRef Class = recordName(Call.Written[0]->getType());
  Region *Tuple = M.Objects.locate(M.Objects.asPointer(Call.Arguments[0]), 1);
  if (!isTuple(Class) || !Tuple || Tuple->Device)
    return std::nullopt;
  return M.Objects.pointerTo(M.Objects.child(
      Tuple, elementKey(M, Class, Arguments->get(0).getAsIntegral().getZExtValue())));
}

Meaning assignTied(Machine &M, const Invocation &Call) {
  const auto *Assignment = cast<CXXOperatorCallExpr>(Call.Call);
  const auto *Tie = dyn_cast<CallExpr>(written(Assignment->getArg(0)));
  if (!Tie || nameOf(Tie->getDirectCallee()) != "tie" || !isSystem(Tie->getDirectCallee()))
    return std::nullopt;
  Value Places = M.Objects.read(Call.This.Target);
  Value From = argumentValue(M, Call, 0);
  for (unsigned Index = 0; Index < Tie->getNumArgs(); ++Index) {
    QualType Type = Tie->getArg(Index)->getType();
    Value V = M.Objects.field(From, elementKey(M, recordName(Call.Written[0]->getType()), Index));
    store(M, M.Objects.field(Places, M.Objects.indexKey(Index)), typed(M, V, Type), Type,
          Call.Call);
  }
  return Call.This;
}

static Value newVector(Machine &M, const Invocation &Call, Value Size, Term Each) {
  Value Data = allocation(M, Call.This.Target->Name, M.Terms.wide(Op::Mul, Size.Number, Each));
  if (Call.Written.size() > 1 && Call.Written[1]->getType()->isIntegerType())
    M.Objects.write(Data.Target,
                    M.Objects.untracked(M.Objects.summaryOf(argumentValue(M, Call, 1))));
  return sequence(std::move(Size), std::move(Data));
}

static Meaning construct(Machine &M, const Invocation &Call, StringRef Class, Term Each) {
  if (Call.Written.empty())
    return std::nullopt;
  Value Object = argumentValue(M, Call, 0);
  if (isTuple(Class) && Call.Written.size() > 1)
    Object = pack(M, Call, Class, /*ByReference=*/false);
  else if (Class.contains("vector") && Object.isNumber() && Each && M.Host)
    Object = newVector(M, Call, Object, Each);
  else if (Class.contains("vector") && recordName(Call.Written[0]->getType()).contains("vector") &&
           Each && M.Host)
    Object = newVector(
        M, Call, Value::number(M.Objects.asNumber(M.Objects.property(Object, "size()"), SizeType)),
        Each);
  else if (Class != "vector" || !Object.Fields ||
           recordName(Call.Written[0]->getType()) != "initializer_list")
    return std::nullopt;
  M.Objects.write(Call.This.Target, Object);
  return Value();
}

/// The sequence that a std::array is.
static Value elementsOf(Machine &M, Region *Object, const ClassTemplateSpecializationDecl *Array) {
  const TemplateArgumentList &Arguments = Array->getTemplateArgs();
  if (Array->field_empty() || Arguments.size() != 2 ||
      Arguments[1].getKind() != TemplateArgument::Integral)
    return {};
  Region *Elements = M.Objects.child(Object, keyOf(*Array->field_begin(), M.Terms));
  Elements->IsArray = true;
  return sequence(Value::number(M.Terms.constant(Arguments[1].getAsIntegral().getZExtValue())),
                  M.Objects.pointerTo(Elements));
}

static Meaning callSequence(Machine &M, const Invocation &Call, const Value &Object, Term Each) {
  StringRef Name = nameOf(Call.Callee);
  auto Size = [&] { return M.Objects.asNumber(M.Objects.property(Object, "size()"), SizeType); };
  auto At = [&](Term Index) {
    Value Data = M.Objects.asPointer(M.Objects.field(Object, "#data"));
    Data.Number = M.Terms.wide(Op::Add, Data.Number, M.Terms.wide(Op::Mul, Index, Each));
    return Data;
  };
  if (Name == "size" || Name == "length")
    return numberResult(M, Call, Size());
  if (Name == "empty")
    return Value::number(M.Terms.negation(Size()));
  if (llvm::is_contained({"data", "begin", "cbegin", "front"}, Name))
    return At(M.Terms.constant(0));
  if (Name == "end" || Name == "cend")
    return At(Size());
  if (Name == "back")
    return At(M.Terms.wide(Op::Sub, Size(), M.Terms.constant(1)));
  if ((Name == "at" || Call.Callee->getOverloadedOperator() == OO_Subscript) &&
      Call.Written.size() == 1) {
    Term Index = numberArgument(M, Call, 0);
    // The element exists, or the program has gone wrong before any launch.
    if (M.Host && Index->isConstant() && Size()->Kind == Op::Input)
      require(M, M.Terms.binary(Op::Less, M.Terms.cast(Index, SizeType), Size()));
    return At(Index);
  }
  return std::nullopt;
}

Meaning callContainer(Machine &M, const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  if (!Method)
    return callTupleFunction(M, Call);
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Method->getParent());
  if (!Class || !Call.This.isPointer() || Call.This.Target->Device)
    return std::nullopt;
  const TemplateArgument &Element = Class->getTemplateArgs()[0];
  Term Each = Element.getKind() == TemplateArgument::Type
                  ? M.Terms.constant(sizeOf(Element.getAsType(), M.At.context()))
                  : nullptr;
  StringRef Kind = nameOf(Class);
  if (isa<CXXConstructorDecl>(Method))
    return construct(M, Call, Kind, Each);
  Region *Place =
      M.Objects.locate(Call.This, sizeOf(Method->getFunctionObjectParameterType(), M.At.context()));
  if (!Place || !Each)
    return std::nullopt;
  if (Kind == "optional" && Call.Written.empty() &&
      (nameOf(Method) == "value" || Method->isOverloadedOperator()))
    return M.Objects.pointerTo(M.Objects.child(Place, "#value"));
  if (Kind == "array") {
    Value Elements = elementsOf(M, Place, Class);
    return Elements.Fields ? callSequence(M, Call, Elements, Each) : std::nullopt;
  }
  Value Object = M.Objects.read(Place);
  if (Kind != "initializer_list" && M.Kernel)
    return std::nullopt;
  if (Kind.contains("vector") && nameOf(Method) == "resize" && !Call.Written.empty()) {
    M.Objects.write(Place, newVector(M, Call, Value::number(numberArgument(M, Call, 0)), Each));
    return Value();
  }
  bool Contiguous = Kind.contains("vector") || Kind == "initializer_list" || Kind == "ArrayRef" ||
                    Kind == "HeaderOnlyArrayRef";
  bool AsksSize = llvm::is_contained({"size", "length", "empty"}, nameOf(Method)) &&
                  libraryOf(Class) == "std" && !Kind.ends_with("span");
  // What depends on a branch is not free, unless each side knows its size.
  if (!Object.isRecord() || (Object.isLazy() && Object.Rest->Kind == Op::Select && !Contiguous))
    return std::nullopt;
  return Contiguous || AsksSize ? callSequence(M, Call, Object, Each) : std::nullopt;
}

} // namespace dimcheck
