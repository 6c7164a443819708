// What a kernel assumes of the count of its threads.

#include "analysis/facts/IndexForm.h"
#include "analysis/rules/block/BlockTrial.h"
#include "llvm/ADT/Sequence.h"

namespace dimcheck {

bool BlockTrial::failsAssertion() {
  return llvm::any_of(F.Bound.Kernel.Assertions, [&](const Guard &Asserted) {
    Term T = F.Bound.bind(Asserted.Condition);
    return T->uses(on(Register::BlockDim)) && !T->reaches(~on(Register::BlockDim)) &&
           F.Values.fails(T) && broken(Assumed::Asserted, Asserted.Loc);
  });
}

/// Whether the block is several of those that \p C is for, each with storage of its own.
static bool servesEachRow(const Facts &F, const Sample &S, const Collective &C) {
  return llvm::all_of(llvm::seq(NumAxes), [&](unsigned Axis) {
    return S.Block[Axis] == C.Block[Axis] ||
           (Axis > 0 && C.Block[Axis] == 1 &&
            llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &Storage) {
              return Storage.How == Access::Kind::Escape && !Storage.isGlobal() &&
                     Storage.Offset->uses(on(Register::ThreadIdx, Axis));
            }));
  });
}

bool BlockTrial::misfitsPrimitive(const Collective &C) {
  if (C.How != Collective::Kind::Primitive || !C.Block[0] || C.Block == S.Block)
    return false;
  KnownGuards Guards = knownGuards(C, OnShape, DataGuards::Ignore);
  bool IsSmaller = S.Block[0] < C.Block[0] && S.Block[0] == volume(S.Block);
  // A reduction that is told how many values count needs only that many threads.
  if (IsSmaller && C.Mask)
    Guards.Modelled.push_back(F.Terms.binary(Op::Less, F.Terms.constant(S.Block[0]), C.Mask));
  // Guards may keep the extra threads of a larger block away.
  Answer Called = F.Search.find(S, C, Guards.Modelled, [&](Box &Space) {
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      if (S.Block[Axis] > C.Block[Axis] && volume(S.Block) > volume(C.Block))
        return Space.set(threadIdx(Axis), C.Block[Axis], S.Block[Axis] - 1);
  });
  if (Called == Answer::None)
    return false;
  if (Called == Answer::GaveUp || Guards.Unknown || servesEachRow(F, S, C)) {
    suspect("a primitive for another block may be called", C.Loc);
    return false;
  }
  return broken({{}, Assumed::Primitive, C.Loc, C.Name, C.Block});
}

/// The threads that \p Form numbers one by one, beside the iterations of a loop. Zero if it is no
/// such number.
static Integer threadsNumbered(Facts &F, const Sample &S, const IndexForm &Form) {
  Integer Count = 1;
  size_t Digits = 1;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    const Polynomial *Stride = Form.strideOf(F.Terms.special(Register::ThreadIdx, Axis));
    if (!Stride || Stride->value(F.Values) != Count)
      break;
    Count *= S.Block[Axis];
    ++Digits;
  }
  return Form.isLinear() && Digits > 1 && Digits == Form.Digits.size() ? Count : 0;
}

static bool advancesBy(const BoundAccess &A, Integer Step) {
  return llvm::any_of(A.Extents, [&](const Extent &E) {
    const Loop *Around = A.loopEndedBy(E);
    IndexForm Form(E.Coordinate);
    const Polynomial *Stride = Around ? Form.strideOf(Around->Counter) : nullptr;
    return Stride && Stride->constantValue() == Step;
  });
}

/// Whether another block, or another loop that advances by \p Step, takes what \p A would in the
/// thread after the last of \p Threads.
bool BlockTrial::isTakenInBetween(const BoundAccess &A, Integer Threads, Integer Step) const {
  F.Search
      .of(S, A, A.Offset,
          [&](Box &Space) {
            inFirstThread(Space);
            Space.pin(threadIdx(0), Threads);
            for (const Loop &Around : A.Loops)
              Space.pin(Around.Counter, 0);
          })
      .apply(F.Values);
  Range Skipped = F.Values.range(A.Offset);
  return Skipped.isPoint() && llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &B) {
           return B.Target == A.Target && B.How == A.How && advancesBy(B, Step) &&
                  F.Search.touches(S, B, Skipped.Low) == Answer::Found;
         });
}

/// A loop that deals elements out to a constant count of threads, as `for (k = threadIdx.x; k < n;
/// k += Threads)` does.
bool BlockTrial::stridesForOtherBlock(const BoundAccess &A) {
  auto Varies = [](const Guard &G) {
    return G.Condition->reaches(on(Register::ThreadIdx) | OnCounter);
  };
  auto Any = [&](auto Test) { return llvm::any_of(F.Bound.Accesses, Test); };
  for (const Extent &E : A.Extents) {
    const Loop *Around = E.Coordinate->uses(on(Register::BlockIdx)) ? nullptr : A.loopEndedBy(E);
    if (!Around || llvm::count_if(A.Guards, Varies) != 1)
      continue;
    IndexForm Form(E.Coordinate);
    const Polynomial *Stride = Form.strideOf(Around->Counter);
    Integer Step = Stride ? Stride->constantValue().value_or(0) : 0;
    Integer Threads = threadsNumbered(F, S, Form);
    if (Threads == 0 || Step < WarpSize / 2 || Step == Threads ||
        F.Values.range(E.Limit).Low <= std::min(Step, Threads))
      continue;
    // An inner loop, or other accesses, may take the elements between.
    if (directLeavesOf(A.Offset, OnCounter).size() != 1 || Any([&](const BoundAccess &B) {
          return B.Target == A.Target && B.How == A.How && B.Offset != A.Offset &&
                 B.hasExtent(E.Coordinate);
        }))
      continue;
    if (Step > Threads && isTakenInBetween(A, Threads, Step))
      continue;
    // Taking an element twice does harm only if it is added up, and not stored again.
    bool Adds = !F.Bound.Collectives.empty() ||
                Any([](const BoundAccess &B) { return B.How == Access::Kind::Atomic; });
    bool Stores = Any([&](const BoundAccess &B) {
      return B.How == Access::Kind::Store && B.hasExtent(E.Coordinate);
    });
    if (Step % WarpSize == 0 && (Step > Threads || (Adds && !Stores))) {
      About = {E.Limit};
      return broken({{}, Assumed::Stride, E.Loc, "", {Threads, 1, 1}, nullptr, Step});
    }
    suspect("a loop advances by another count than the block has threads", E.Loc);
  }
  return false;
}

} // namespace dimcheck
