// CUB's operations of a whole block.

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

Meaning callBlockPrimitive(Machine &M, const Invocation &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Callee);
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
