// The operations that give a tensor's elements another shape.

#include "extract/libraries/TensorCalls.h"

using namespace clang;

namespace dimcheck {

static Meaning reshape(Machine &M, const Invocation &Call) {
  Tensor T = self(M, Call);
  std::optional<Extents> Sizes = numbersIn(M, argumentValue(M, Call, Call.Written.size() - 1));
  if (!Sizes)
    return tensorResult(M, Call, shapedBy(M, Call, Call.Written.size() - 1));
  Term Others = M.Terms.constant(1);
  for (Term Size : *Sizes)
    Others = Size->is(-1) ? Others : M.Terms.wide(Op::Mul, Others, Size);
  if (Term *Free = llvm::find_if(*Sizes, [](Term Size) { return Size->is(-1); });
      Free != Sizes->end()) {
    require(M, M.Terms.negation(M.Terms.wide(Op::Rem, T.numel(), Others)));
    *Free = M.Terms.wide(Op::Div, T.numel(), Others);
  }
  return tensorResult(M, Call, Tensor::ofShape(M, *Sizes));
}

static Meaning flatten(Machine &M, const Invocation &Call) {
  bool Whole = llvm::all_of(Call.Written.drop_front(second(Call)),
                            [](const Expr *E) { return E->isDefaultArgument(); });
  return Whole ? tensorResult(M, Call, Tensor::ofShape(M, self(M, Call).numel())) : std::nullopt;
}

static Meaning withCount(Machine &M, const Invocation &Call, const Tensor &View, Term Count) {
  return resultOf(M, Call.Call, M.Objects.withField(View.value(), "numel()", Value::number(Count)));
}

/// The same elements, on axes that are not followed.
static Meaning rearrange(Machine &M, const Invocation &Call) {
  Tensor Result = Tensor::ofUnknownShape(M, Call);
  return withCount(M, Call, Result, self(M, Call).numel());
}

static Meaning permute(Machine &M, const Invocation &Call) {
  Tensor T = self(M, Call);
  std::optional<Extents> Axes = numbersIn(M, argumentValue(M, Call, second(Call)));
  if (!Axes || !llvm::all_of(*Axes, [](Term Axis) { return Axis->isConstant(); }))
    return rearrange(M, Call);
  require(M, M.Terms.binary(Op::Equal, T.dim(), M.Terms.constant(Axes->size())));
  for (Term &Axis : *Axes)
    Axis = T.size(Axis->Value);
  return tensorResult(M, Call, Tensor::ofShape(M, *Axes).strided());
}

/// How many elements pass a test is as free as the elements are.
static Meaning filter(Machine &M, const Invocation &Call) {
  Extents Sizes{M.Terms.input(LongType, M.Scope.nameFor(Call.Call) + ".size(0)")};
  if (nameOf(Call.Callee) == "nonzero")
    Sizes.push_back(self(M, Call).dim());
  return tensorResult(M, Call, Tensor::ofShape(M, Sizes));
}

/// The axis that argument \p Index names, counted from the front if \p T has a known rank.
static std::optional<Integer> axisIn(Machine &M, const Invocation &Call, unsigned Index,
                                     const Tensor &T, Integer Added = 0) {
  Term Axis = numberArgument(M, Call, second(Call) + Index);
  std::optional<Extents> Sizes = T.sizes();
  if (!Axis->isConstant() || !Sizes)
    return Axis->isConstant() ? std::optional(Axis->Value) : std::nullopt;
  Integer Rank = Sizes->size() + Added;
  return Axis->Value < Rank && Axis->Value >= -Rank ? std::optional((Axis->Value + Rank) % Rank)
                                                    : std::nullopt;
}

static Meaning transpose(Machine &M, const Invocation &Call) {
  Tensor T = self(M, Call);
  bool IsMatrix = nameOf(Call.Callee) == "t";
  std::optional<Integer> A = IsMatrix ? 0 : axisIn(M, Call, 0, T);
  std::optional<Integer> B = IsMatrix ? 1 : axisIn(M, Call, 1, T);
  if (!A || !B || (*A < 0) != (*B < 0) || T.dim()->is(1))
    return rearrange(M, Call);
  auto SizeOf = [&](Integer Axis) { return T.size(Axis == *A ? *B : Axis == *B ? *A : Axis); };
  return withCount(M, Call, T.view(Call, 0, *A < 0, SizeOf), T.numel());
}

static Meaning unsqueeze(Machine &M, const Invocation &Call) {
  Tensor T = self(M, Call);
  std::optional<Integer> New = axisIn(M, Call, 0, T, /*Added=*/1);
  if (!New)
    return rearrange(M, Call);
  Integer Away = *New < 0 ? -1 : 1;
  Tensor View = T.view(Call, 1, *New < 0, [&](Integer Axis) {
    return Axis == *New ? M.Terms.constant(1)
                        : T.size((Axis - *New) * Away > 0 ? Axis - Away : Axis);
  });
  return withCount(M, Call, View.sizes() ? View.copy() : View, T.numel());
}

/// \p View has one of the slices that \p Whole has along \p Axis.
static Meaning slice(Machine &M, const Invocation &Call, const Tensor &View, const Tensor &Whole,
                     Integer Axis) {
  return View.sizes()
             ? tensorResult(M, Call, View)
             : withCount(M, Call, View, M.Terms.wide(Op::Div, Whole.numel(), Whole.size(Axis)));
}

static Meaning select(Machine &M, const Invocation &Call) {
  Tensor T = self(M, Call);
  std::optional<Integer> Gone = axisIn(M, Call, 0, T);
  if (!Gone)
    return std::nullopt;
  Integer Away = *Gone < 0 ? -1 : 1;
  auto SizeOf = [&](Integer Axis) {
    return T.size((Axis - *Gone) * Away >= 0 ? Axis + Away : Axis);
  };
  return slice(M, Call, T.view(Call, -1, *Gone < 0, SizeOf), T, *Gone);
}

static Meaning narrow(Machine &M, const Invocation &Call) {
  Tensor T = self(M, Call);
  std::optional<Integer> Cut = axisIn(M, Call, 0, T);
  if (!Cut || !Call.Written.back()->getType()->isIntegerType())
    return std::nullopt;
  Term Length = numberArgument(M, Call, Call.Written.size() - 1);
  return tensorResult(M, Call, T.view(Call, 0, *Cut < 0, [&](Integer Axis) {
    return Axis == *Cut ? Length : T.size(Axis);
  }));
}

static Meaning expand(Machine &M, const Invocation &Call) {
  std::optional<Extents> Sizes = numbersIn(M, argumentValue(M, Call, second(Call)));
  if (!Sizes || llvm::any_of(*Sizes, [](Term Size) { return Size->is(-1); }))
    return std::nullopt;
  return tensorResult(M, Call, Tensor::ofShape(M, *Sizes).strided());
}

Meaning callTensorOperator(Machine &M, const Invocation &Call) {
  if (Call.This.isPointer()) {
    if (Call.Callee->getOverloadedOperator() != OO_Subscript ||
        !Call.Written[0]->getType()->isIntegerType())
      return std::nullopt;
    Tensor T(M, load(M, Call.This, Call.Call->getType(), Call.Call));
    auto SizeOf = [&](Integer Axis) { return T.size(Axis + 1); };
    return slice(M, Call, T.view(Call, -1, /*FromEnd=*/false, SizeOf), T, 0);
  }
  for (unsigned Side = 0; Side < 2 && Call.Written.size() == 2; ++Side)
    if (isTensor(Call.Written[Side]->getType()) &&
        recordName(Call.Written[1 - Side]->getType()) == "Scalar")
      return tensorResult(M, Call, Tensor(M, argumentValue(M, Call, Side)).copy());
  return std::nullopt;
}

Meaning callTensorView(Machine &M, const Invocation &Call) {
  static constexpr Model Table[] = {
      {"view", 1, reshape},        {"reshape", 1, reshape},      {"flatten", 0, flatten},
      {"transpose", 2, transpose}, {"t", 0, transpose},          {"unsqueeze", 1, unsqueeze},
      {"select", 2, select},       {"narrow", 3, narrow},        {"expand", 1, expand},
      {"nonzero", 0, filter},      {"masked_select", 0, filter}, {"permute", 1, permute},
      {"squeeze", 0, rearrange},
  };
  return applyModel(Table, M, Call);
}

} // namespace dimcheck
