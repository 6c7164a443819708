// PyTorch's tensors and lists of sizes.

#include "extract/libraries/TensorCalls.h"
#include "model/Print.h"
#include "model/Traversal.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace dimcheck {

bool isTensor(QualType Type) {
  return llvm::is_contained({"Tensor", "TensorBase"}, recordName(Type));
}

Tensor self(Machine &M, const Invocation &Call) {
  if (!Call.This.isPointer())
    return {M, argumentValue(M, Call, 0)};
  QualType Type = cast<CXXMemberCallExpr>(Call.Call)
                      ->getImplicitObjectArgument()
                      ->IgnoreParenImpCasts()
                      ->getType();
  return {M, load(M, Call.This, Type->isPointerType() ? Type->getPointeeType() : Type, Call.Call)};
}

static Value listOf(Machine &M, ArrayRef<Term> Numbers) {
  Members Elements;
  for (Term Number : Numbers)
    Elements.emplace_back(M.Objects.indexKey(Elements.size()), Value::number(Number));
  Value Data = M.Objects.temporary(Value::record(std::move(Elements), M.Objects.zero().Rest));
  Data.Target->IsArray = true;
  return sequence(Value::number(M.Terms.constant(Numbers.size())), Data);
}

std::optional<Extents> numbersIn(Machine &M, const Value &List) {
  Term Count = M.Objects.field(List, "size()").Number;
  Value Data = M.Objects.field(List, "#data");
  if (!Count || !Count->isConstant() || Count->Value > 16 || !Data.isPointer() ||
      !Data.Number->is(0))
    return std::nullopt;
  Extents Numbers;
  Value Elements = M.Objects.read(Data.Target);
  for (Integer Index = 0; Index < Count->Value; ++Index)
    Numbers.push_back(
        M.Objects.asNumber(M.Objects.field(Elements, M.Objects.indexKey(Index)), LongType));
  return Numbers;
}

/// The tensor whose sizes() \p List is, if it is not known how many they are. Otherwise None.
static Value ownerOf(Machine &M, const Value &List) {
  return List.Rest ? Value() : M.Objects.field(List, "#sizes");
}

Tensor shapedBy(Machine &M, const Invocation &Call, unsigned Index) {
  Value List = argumentValue(M, Call, Index);
  if (std::optional<Extents> Sizes = numbersIn(M, List))
    return Tensor::ofShape(M, *Sizes);
  Value Owner = ownerOf(M, List);
  return Owner.isRecord() ? Tensor(M, Owner).copy() : Tensor::ofUnknownShape(M, Call);
}

/// \p Of the axis that \p Axis names, which may count from the tensor's dim().
static Term along(Machine &M, const Invocation &Call, const Tensor &T, Term Axis,
                  Term (Tensor::*Of)(Integer) const) {
  if (Axis->isConstant())
    return (T.*Of)(Axis->Value);
  if (Term Sum = withoutCasts(Axis);
      Sum->Kind == Op::Sub && Sum->rhs()->isConstant() && withoutCasts(Sum->lhs()) == T.dim())
    return (T.*Of)(-Sum->rhs()->Value);
  bool Size = Of == &Tensor::size;
  if (Size && !Axis->uses(OnOpaque) && !T.sizes() &&
      llvm::all_of(inputsOf(Axis), [](Term Input) { return Input->isSize(); }))
    return T.sizeAlong(withoutCasts(Axis));
  return M.Known
      .ask(Question(T.value().Rest).add(withoutCasts(Axis)).add(Size),
           [&] {
             Value Extent = M.Objects.unknown(Reason::UntrackedMemory,
                                              "a tensor's axis is chosen at run time");
             StringRef Owner = T.value().Rest->Name;
             Extent.Rest->Name =
                 Owner.empty() || Axis->uses(OnUnknown)
                     ? M.Terms.save(M.Scope.nameFor(Call.Call))
                     : M.Terms.save(Owner + (Size ? ".size(" : ".stride(") + toString(Axis) + ")");
             return Value::number(M.Objects.asNumber(Extent, LongType));
           })
      .Number;
}

template <Term (Tensor::*Of)() const> static Meaning ask(Machine &M, const Invocation &Call) {
  return numberResult(M, Call, (self(M, Call).*Of)());
}

template <Term (Tensor::*Of)(Integer) const>
static Meaning askAxis(Machine &M, const Invocation &Call) {
  return numberResult(
      M, Call, along(M, Call, self(M, Call), numberArgument(M, Call, Call.Written.size() - 1), Of));
}

static Meaning sizes(Machine &M, const Invocation &Call) {
  Tensor T = self(M, Call);
  std::optional<Extents> Sizes = T.sizes();
  return resultOf(M, Call.Call, Sizes ? listOf(M, *Sizes) : Value::record({{"#sizes", T.value()}}));
}

/// A tensor's ScalarType, however it is asked for.
static Value scalarTypeOf(Machine &M, const Tensor &T) {
  static constexpr char Topic = 0;
  return M.Known.ask(Question(&Topic).add(T.value().Rest), [&] {
    return Value::number(M.Terms.input(NumberType{8}, T.value().Rest->Name + ".scalar_type()"));
  });
}

static Meaning scalarType(Machine &M, const Invocation &Call) {
  return resultOf(M, Call.Call, scalarTypeOf(M, self(M, Call)));
}

static Term bytesOfElement(Machine &M, const Invocation &Call) {
  // By ScalarType, whose numbers are part of PyTorch's file format. The later ones take a byte.
  static constexpr std::array Sizes{1, 1, 2, 4, 8, 2, 4, 8, 4, 8, 16, 1, 1, 1, 4, 2};
  Term Type = scalarTypeOf(M, self(M, Call)).Number;
  Term Bytes = M.Terms.constant(1);
  for (auto [Number, Size] : llvm::enumerate(Sizes))
    if (Size != 1)
      Bytes = M.Terms.select(M.Terms.binary(Op::Equal, Type, M.Terms.constant(Number)),
                             M.Terms.constant(Size), Bytes);
  return Bytes;
}

static Meaning elementSize(Machine &M, const Invocation &Call) {
  return numberResult(M, Call, bytesOfElement(M, Call));
}

static Meaning bytes(Machine &M, const Invocation &Call) {
  return numberResult(M, Call,
                      M.Terms.wide(Op::Mul, self(M, Call).numel(), bytesOfElement(M, Call)));
}

/// The result of type() or dtype().
static Meaning typeObject(Machine &M, const Invocation &Call) {
  return resultOf(
      M, Call.Call,
      Value::record({{"#scalar", scalarTypeOf(M, self(M, Call))}}, M.Objects.anyInput().Rest));
}

/// Reads or compares what typeObject() made.
static Meaning callTypeObject(Machine &M, const Invocation &Call) {
  SmallVector<Value, 2> Operands;
  if (Call.This.isPointer())
    Operands.push_back(M.Objects.read(Call.This.Target));
  for (unsigned Index = 0; Index < Call.Written.size(); ++Index)
    Operands.push_back(argumentValue(M, Call, Index));
  for (Value &V : Operands)
    if (V.Fields)
      V = M.Objects.field(V, "#scalar");
  if (!llvm::all_of(Operands, [](const Value &V) { return V.isNumber(); }))
    return std::nullopt;
  if (Operands.size() == 1)
    return Operands[0];
  Term Same = M.Terms.binary(Op::Equal, Operands[0].Number, Operands[1].Number);
  return Value::number(
      Call.Callee->getOverloadedOperator() == OO_EqualEqual ? Same : M.Terms.negation(Same));
}

static bool asksTypeObject(const Invocation &Call) {
  auto IsTypeObject = [](StringRef Class) {
    return Class == "TypeMeta" || Class == "DeprecatedTypeProperties";
  };
  if (!IsTypeObject(nameOf(classOfObject(Call))) && llvm::none_of(Call.Written, [&](const Expr *E) {
        return IsTypeObject(recordName(E->getType()));
      }))
    return false;
  const auto *Result = Call.Call->getType()->getAs<EnumType>();
  return Call.Written.size() + Call.This.isPointer() == 1
             ? Result && nameOf(Result->getDecl()) == "ScalarType"
             : llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                                  Call.Callee->getOverloadedOperator());
}

static Meaning data(Machine &M, const Invocation &Call) {
  QualType Type = Call.Call->getType();
  // PyTorch throws unless the tensor has that type. These numbers are part of its file format.
  constexpr Integer Half = 5, Float = 6, Double = 7, BFloat16 = 15;
  auto Require = [&](Integer Number) {
    require(M, M.Terms.binary(Op::Equal, scalarTypeOf(M, self(M, Call)).Number,
                              M.Terms.constant(Number)));
  };
  if (QualType Element = Type->getPointeeType(); !Element.isNull()) {
    if (Element->isRealFloatingType())
      Require(sizeOf(Element, M.At.context()) == 4 ? Float : Double);
    else if (StringRef Class = recordName(Element); Class == "Half" || Class == "BFloat16")
      Require(Class == "Half" ? Half : BFloat16);
  }
  return Type->isPointerType()
             ? self(M, Call).data(elementBytes(Type->getPointeeType(), M.At.context()))
             : self(M, Call).value();
}

static Meaning accessor(Machine &M, const Invocation &Call) {
  const auto *Class =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Call.Call->getType()->getAsCXXRecordDecl());
  std::optional<Integer> Rank = templateValue(Class, "N");
  if (!Rank || !nameOf(Class).contains("Packed"))
    return std::nullopt;
  Tensor T = self(M, Call);
  require(M, M.Terms.binary(Op::Equal, T.dim(), M.Terms.constant(*Rank)));
  Members Sizes, Strides;
  for (Integer Axis = 0; Axis < *Rank; ++Axis) {
    Sizes.emplace_back(M.Objects.indexKey(Axis), Value::number(T.size(Axis)));
    Strides.emplace_back(M.Objects.indexKey(Axis), Value::number(T.stride(Axis)));
  }
  return Value::record(
      {{"data_", T.data(elementBytes(Class->getTemplateArgs()[0].getAsType(), M.At.context()))},
       {"sizes_", Value::record(std::move(Sizes))},
       {"strides_", Value::record(std::move(Strides))}});
}

static Meaning same(Machine &M, const Invocation &Call) {
  return tensorResult(M, Call, self(M, Call));
}
static Meaning alike(Machine &M, const Invocation &Call) {
  return tensorResult(M, Call, self(M, Call).copy());
}
static Meaning likeOther(Machine &M, const Invocation &Call) {
  return tensorResult(M, Call, Tensor(M, argumentValue(M, Call, 0)).copy());
}
static Meaning create(Machine &M, const Invocation &Call) {
  return tensorResult(M, Call, shapedBy(M, Call, 0));
}

static Meaning sameSize(Machine &M, const Invocation &Call) {
  return Value::number(self(M, Call).hasShapeOf({M, argumentValue(M, Call, second(Call))}));
}

/// What a tensor holds is as free as a count that is copied from the device.
static Meaning item(Machine &M, const Invocation &Call) {
  Value Held = M.Objects.anyInput();
  Held.Rest->Name = M.Terms.save(M.Scope.nameFor(Call.Call));
  return resultOf(M, Call.Call, Held);
}

static Meaning callTensorFunction(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {
      {"dim", 0, ask<&Tensor::dim>},
      {"ndimension", 0, ask<&Tensor::dim>},
      {"numel", 0, ask<&Tensor::numel>},
      {"size", 1, askAxis<&Tensor::size>},
      {"stride", 1, askAxis<&Tensor::stride>},
      {"sizes", 0, sizes},
      {"scalar_type", 0, scalarType},
      {"element_size", 0, elementSize},
      {"itemsize", 0, elementSize},
      {"nbytes", 0, bytes},
      {"dtype", 0, typeObject},
      {"type", 0, typeObject},
      {"is_same_size", 1, sameSize},
      {"data", 0, data},
      {"data_ptr", 0, data},
      {"mutable_data_ptr", 0, data},
      {"const_data_ptr", 0, data},
      {"packed_accessor*", 0, accessor},
      {"generic_packed_accessor", 0, accessor},
      {"detach", 0, same},
      {"view_as", 1, likeOther},
      {"reshape_as", 1, likeOther},
      {"item", 0, item},
      {"new_empty", 1, create},
      {"new_zeros", 1, create},
      {"new_ones", 1, create},
      {"new_full", 1, create},
  };
  static constexpr llvm::StringLiteral KeepShape =
      "contiguous clone to toType type_as cpu cuda pin_memory abs ceil clamp cos cumsum exp floor "
      "log neg relu round sigmoid sin softmax sqrt tanh argsort clamp_max clamp_min cumprod flip "
      "log_softmax logical_not masked_fill reciprocal roll rsqrt sign square tril triu";
  StringRef Name = nameOf(Call.Callee);
  if (isTensor(Call.Call->getType()) &&
      (Name.ends_with("_like") || llvm::is_contained(llvm::split(KeepShape, ' '), Name)))
    return alike(M, Call);
  if (Meaning Result = applyModel(Table, M, Call))
    return Result;
  if (Meaning Result = callTensorView(M, Call))
    return Result;
  if (Call.This.isPointer() && Call.Call->isGLValue() && isTensor(Call.Call->getType())) {
    if (Name.starts_with("resize") || Name.contains("squeeze") || Name.starts_with("swap") ||
        llvm::is_contained({"as_strided_", "set_", "t_", "transpose_"}, Name))
      store(M, Call.This,
            Name == "resize_"      ? shapedBy(M, Call, 0).value()
            : Name == "resize_as_" ? Tensor(M, argumentValue(M, Call, 0)).copy().value()
                                   : Tensor::ofUnknownShape(M, Call).value(),
            Call.Call->getType(), Call.Call);
    if (Name.ends_with("_"))
      return Call.This;
  }
  if (!Call.This.isPointer() ||
      !llvm::all_of(Call.Written, [](const Expr *E) { return E->isDefaultArgument(); }) ||
      isTensor(Call.Call->getType()))
    return std::nullopt;
  // Its type, device and layout say nothing of its shape, and are as free as an argument's.
  return M.Known.ask(Question(Call.Callee).add(self(M, Call).value().Rest), [&] {
    Value Answer =
        isCount(Call.Call->getType()) || Name == "strides"
            ? M.Objects.unknown(Reason::OpaqueCall, "the result of '" + Name + "' has no model")
            : M.Objects.anyInput();
    Answer.Rest->Name = M.Terms.save(M.Scope.nameFor(Call.Call));
    return resultOf(M, Call.Call, Answer);
  });
}

static bool isList(QualType Type) { return recordName(Type).ends_with("ArrayRef"); }

static Meaning constructList(Machine &M, const Invocation &Call) {
  if (Call.Written.size() != 1)
    return std::nullopt;
  QualType Type = Call.Written[0]->getType();
  if (Type->isIntegerType())
    M.Objects.write(Call.This.Target, listOf(M, numberArgument(M, Call, 0)));
  else if (recordName(Type) == "vector" || recordName(Type) == "initializer_list")
    M.Objects.write(Call.This.Target, argumentValue(M, Call, 0));
  else
    M.Objects.write(Call.This.Target, M.Objects.untracked(nullptr));
  return Value();
}

static Meaning callList(Machine &M, const Invocation &Call) {
  StringRef Name = nameOf(Call.Callee);
  OverloadedOperatorKind Operator = Call.Callee->getOverloadedOperator();
  Value List = Call.This.isPointer() ? M.Objects.read(Call.This.Target) : argumentValue(M, Call, 0);
  auto AsTensor = [&](const Value &Sizes) -> std::optional<Tensor> {
    if (std::optional<Extents> Known = numbersIn(M, Sizes))
      return Tensor::ofShape(M, *Known);
    Value Owner = ownerOf(M, Sizes);
    return Owner.isRecord() ? std::optional(Tensor(M, Owner)) : std::nullopt;
  };
  if (Name == "equals" || Operator == OO_EqualEqual || Operator == OO_ExclaimEqual) {
    std::optional<Tensor> A = AsTensor(List);
    std::optional<Tensor> B = AsTensor(argumentValue(M, Call, Call.Written.size() - 1));
    Term Same = A && B ? A->hasShapeOf(*B)
                       : M.Objects.unknownCondition(Reason::UnseenCheck, "two shapes are compared",
                                                    M.Objects.contentsOf(Call.Arguments));
    return Value::number(Operator == OO_ExclaimEqual ? M.Terms.negation(Same) : Same);
  }
  Value Owner = ownerOf(M, List);
  if (!Owner.isRecord()) {
    std::optional<Extents> Known = Name == "vec" ? numbersIn(M, List) : std::nullopt;
    return Known ? Meaning(listOf(M, *Known)) : std::nullopt;
  }
  Tensor T(M, Owner);
  if (Name == "size")
    return numberResult(M, Call, T.dim());
  if (Name == "front" || Name == "back")
    return numberResult(M, Call, T.size(Name == "front" ? 0 : -1));
  if (Name == "at" || Operator == OO_Subscript)
    return numberResult(M, Call, along(M, Call, T, numberArgument(M, Call, 0), &Tensor::size));
  return resultOf(M, Call.Call, M.Objects.untracked(nullptr));
}

Meaning callTorch(Machine &M, const Invocation &Call) {
  if (M.Host && asksTypeObject(Call))
    return callTypeObject(M, Call);
  if (!llvm::is_contained({"at", "torch", "c10"}, libraryOf(Call.Callee)))
    return std::nullopt;
  StringRef Name = nameOf(Call.Callee);
  QualType Result = Call.Call->getType();
  if (isa<CXXConstructorDecl>(Call.Callee)) {
    if (isTensor(Result))
      M.Objects.write(Call.This.Target, Tensor::ofUnknownShape(M, Call).value());
    return isTensor(Result) ? Value() : isList(Result) ? constructList(M, Call) : std::nullopt;
  }
  // A tensor is on the device, unless the way to the launch needs one that is not.
  if (Name == "is_cuda")
    return Value::number(
        M.Terms.input(BoolType, M.Scope.nameFor(Call.Call), InputKind::Pointer, 1));
  StringRef Class = nameOf(classOfObject(Call));
  bool Free = !Call.This.isPointer();
  if (Class.ends_with("ArrayRef") && Free &&
      llvm::is_contained({"empty", "zeros", "ones", "full", "rand", "randn"}, Name))
    return create(M, Call);
  Meaning Known;
  if (Class.ends_with("ArrayRef")
          ? !Free || Call.Callee->isOverloadedOperator()
          : Call.Written.size() == 2 && isList(Call.Written[1]->getType()) &&
                Call.Callee->isOverloadedOperator())
    Known = Call.Callee->getOverloadedOperator() == OO_LessLess ? std::nullopt : callList(M, Call);
  else if ((Class == "Tensor" || Class == "TensorBase") && !isa<CXXOperatorCallExpr>(Call.Call) &&
           isa<CXXMemberCallExpr>(Call.Call) != Free)
    Known = callTensorFunction(M, Call);
  else if (isTensor(Result) && isa<CXXOperatorCallExpr>(Call.Call) && (Free || Class == "Tensor"))
    Known = callTensorOperator(M, Call);
  if (!Known && isTensor(Result) && !Class.ends_with("ArrayRef") && Class != "TensorArg")
    return tensorResult(M, Call, Tensor::ofUnknownShape(M, Call));
  return Known;
}

} // namespace dimcheck
