// Library operations of a whole block or a whole warp.

#include "extract/libraries/Libraries.h"

using namespace clang;

namespace dimcheck {

/// BlockLoad and BlockStore cover a tile of items, or as many of them as are said to be valid.
static void accessTile(Machine &M, const Invocation &Call, Access::Kind How,
                       const Collective &Primitive, Integer Items) {
  TermPool &Terms = M.Terms;
  Term Rank = Terms.constant(0);
  for (unsigned Axis = NumAxes; Axis-- > 0;)
    if (Axis == 0 || Primitive.Block[Axis] > 1)
      Rank = Terms.wide(Op::Add, Terms.wide(Op::Mul, Rank, Terms.constant(Primitive.Block[Axis])),
                        M.Kernel->readRegister(Register::ThreadIdx, Axis));
  Term Counter = Terms.leaf(Op::Counter, LongType, "iteration");
  Term Item = Terms.wide(Op::Add, Terms.wide(Op::Mul, Rank, Terms.constant(Items)), Counter);
  Term Goes = Terms.binary(Op::Less, Counter, Terms.constant(Items));
  QualType Element = Call.Written[0]->getType()->getPointeeType();

  ControlFlow::Point Start = M.Flow.here();
  size_t Depth = M.Flow.loops().size();
  M.Flow.assume(Goes, M.At.here());
  M.Flow.enterLoop({Counter, Goes});
  if (Call.Written.size() > 2)
    M.Flow.assume(Terms.binary(Op::Less, Item, numberArgument(M, Call, 2)), M.At.here());
  M.Kernel->access(How, advance(M, Call.Arguments[0], Item, Element),
                   sizeOf(Element, M.At.context()), Call.Call, Item);
  M.Flow.leaveLoops(Depth);
  M.Flow.rewind(Start);
}

/// A reduction over groups of lanes takes in the last lane of each, unless it is told of fewer.
static void noteWarpReduction(Machine &M, const Invocation &Call) {
  static constexpr Integer WarpSize = 32;
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  std::optional<Integer> Lanes;
  if (Method && nameOf(Method->getParent()) == "WarpReduce" &&
      libraryOf(Method->getParent()) == "cub" &&
      (nameOf(Method) == "Sum" || nameOf(Method) == "Reduce") &&
      Call.Written.size() == (nameOf(Method) == "Sum" ? 1U : 2U))
    Lanes = templateValue(Method->getParent(), "LogicalWarpThreads");
  else if (!Method && nameOf(Call.Callee) == "reduce" && Call.Written.size() == 3 &&
           libraryOf(Call.Callee) == "cooperative_groups")
    if (const CXXRecordDecl *Tile = Call.Written[0]->getType()->getAsCXXRecordDecl())
      Lanes = templateValue(Tile, "Size");
  if (!Lanes || *Lanes > WarpSize || !llvm::isPowerOf2_64(static_cast<uint64_t>(*Lanes)))
    return;
  TermPool &Terms = M.Terms;
  Collective Reduction;
  Reduction.How = Collective::Kind::Shuffle;
  Reduction.Name = nameOf(Call.Callee);
  Reduction.Mask = Terms.cast(Terms.constant(-1), UnsignedType);
  Reduction.SourceLane =
      Terms.wide(Op::BitOr, Terms.wide(Op::Rem, threadRank(Terms), Terms.constant(WarpSize)),
                 Terms.constant(*Lanes - 1));
  Term Sent = M.Objects.summaryOf(argumentValue(M, Call, Method ? 0 : 1));
  Reduction.Result =
      M.Objects.asNumber(M.Objects.lazy(Op::Exchange, Reduction.Name, Sent), IntType);
  M.Kernel->collective(std::move(Reduction));
}

Meaning callBlockPrimitive(Machine &M, const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
  noteWarpReduction(M, Call);
  const CXXRecordDecl *Class = Method ? Method->getParent() : nullptr;
  if (!nameOf(Class).starts_with("Block") || libraryOf(Class) != "cub" ||
      !templateValue(Class, "BlockDimX"))
    return std::nullopt;
  if (isa<CXXConstructorDecl>(Method)) {
    for (const Value &Storage : Call.Arguments)
      M.Kernel->access(Access::Kind::Escape, Storage, 1, Call.Call);
    return Value();
  }
  Collective Primitive;
  Primitive.How = Collective::Kind::Primitive;
  Primitive.Name = nameOf(Class);
  Primitive.Block = {templateValue(Class, "BlockDimX").value_or(1),
                     templateValue(Class, "BlockDimY").value_or(1),
                     templateValue(Class, "BlockDimZ").value_or(1)};
  for (unsigned Index = 1; Index < Call.Written.size() && Index < Method->getNumParams(); ++Index)
    if (nameOf(Class) == "BlockReduce" && nameOf(Method->getParamDecl(Index)) == "num_valid")
      Primitive.Mask = numberArgument(M, Call, Index);
  M.Kernel->collective(Primitive);

  bool Loads = nameOf(Method) == "Load";
  std::optional<Integer> Items = templateValue(Class, "ItemsPerThread");
  if (!Items || (!Loads && nameOf(Method) != "Store") || Call.Written.size() < 2 ||
      !Call.Written[0]->getType()->isPointerType())
    return std::nullopt;
  accessTile(M, Call, Loads ? Access::Kind::Load : Access::Kind::Store, Primitive, *Items);
  if (Loads)
    M.Objects.forgetPointees(Call.Arguments[1],
                             M.Objects.untracked(M.Terms.special(Register::ThreadIdx, 0)));
  return Value();
}

} // namespace dimcheck
