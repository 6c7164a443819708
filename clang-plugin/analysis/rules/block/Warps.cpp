// What a kernel assumes of the warps that its block falls into.

#include "analysis/facts/IndexForm.h"
#include "analysis/rules/block/BlockTrial.h"

namespace dimcheck {

/// A shuffle in which a thread of a partial warp takes in a lane that the block lacks.
bool BlockTrial::readsAbsentLane(const Collective &C) {
  Integer Lanes = volume(S.Block) % WarpSize;
  if (Lanes == 0 || C.How != Collective::Kind::Shuffle || !C.Mask || !C.SourceLane || !C.Result)
    return false;
  TermPool &Terms = F.Terms;
  Term Rank = Terms.constant(0);
  for (unsigned Axis = NumAxes; Axis-- > 0;)
    Rank = Terms.wide(Op::Add, Terms.wide(Op::Mul, Rank, Terms.constant(S.Block[Axis])),
                      threadIdx(Axis));
  Term Lane = Terms.wide(Op::Sub, Rank, Terms.constant(volume(S.Block) - Lanes));
  KnownGuards Guards = guardsInBlock(C);
  Guards.Modelled.append({Terms.binary(Op::LessEqual, Terms.constant(0), Lane),
                          Terms.binary(Op::LessEqual, Terms.constant(Lanes), C.SourceLane),
                          Terms.binary(Op::Less, C.SourceLane, Terms.constant(WarpSize))});
  // In a step of a tree, only what the lower half of each group takes in goes further.
  if (C.Name.contains("_down"))
    Guards.Modelled.push_back(Terms.binary(
        Op::Equal, Terms.wide(Op::BitAnd, Lane, Terms.wide(Op::Sub, C.SourceLane, Lane)),
        Terms.constant(0)));
  Answer Read =
      C.SourceLane->uses(OnOpaque) ? Answer::GaveUp : F.Search.find(S, C, Guards.Modelled);
  if (Read == Answer::None)
    return false;
  if (Read == Answer::Found && !Guards.Unknown && F.Values.range(C.Mask).is(UnsignedType.max()) &&
      !mayDiscard(F, C))
    return broken(Assumed::WholeWarps, C.Loc, nullptr, F.Values.range(C.SourceLane).Low);
  suspect("a shuffle may read a lane that the block lacks", C.Loc);
  return false;
}

/// Shuffles combine a whole warp, and threadIdx.x picks a lane in each of its rows to add that.
bool BlockTrial::addsTwiceForWarp(const BoundAccess &Atomic) {
  Dependencies Row = on(Register::ThreadIdx, 1);
  if (S.Block[0] >= WarpSize || S.Block[1] == 1 || !Atomic.Accumulates || !Atomic.Stored ||
      !Atomic.Stored->reaches(OnExchange) ||
      llvm::any_of(Atomic.terms(), [&](Term T) { return T->reaches(Row); }))
    return false;
  KnownGuards Guards = guardsInBlock(Atomic);
  auto First = [&](Box &Space) { inFirstThread(Space); };
  if (Guards.Unknown || F.Search.find(S, Atomic, Guards.Modelled, First) != Answer::Found)
    return false;
  return llvm::any_of(F.Bound.Collectives, [&](const Collective &C) {
    if (!C.SourceLane || C.Order > Atomic.Order ||
        !(C.Name.contains("_xor") || C.Name.contains("_down")))
      return false;
    KnownGuards Crosses = guardsInBlock(C);
    Crosses.Modelled.push_back(
        F.Terms.binary(Op::LessEqual, F.Terms.constant(S.Block[0]), C.SourceLane));
    return !Crosses.Unknown && F.Search.find(S, C, Crosses.Modelled, First) == Answer::Found &&
           broken(Assumed::RowsOfWarps, Atomic.Loc);
  });
}

/// Whether \p Load deals its elements out to whole rows of the block.
static bool isDealtToRow(Facts &F, const Sample &S, const BoundAccess &Load) {
  IndexForm Form(Load.Offset);
  const Polynomial *Own = Form.strideOf(F.Terms.special(Register::ThreadIdx, 0));
  Integer Step = Own ? Own->value(F.Values).value_or(0) : 0;
  return Step > 0 && llvm::any_of(Form.Digits, [&](const Digit &D) {
           return D.Stride.value(F.Values) == Step * S.Block[0] &&
                  inputsOf(D.Stride.term(F.Terms)).size() == inputsOf(Own->term(F.Terms)).size();
         });
}

/// The offset of what the second warp takes through \p Load for the shuffles, if the first does
/// not.
std::optional<Integer> BlockTrial::loadedOnlyByLaterWarp(const BoundAccess &Load) const {
  if (Load.How != Access::Kind::Load || !Load.isLocated() ||
      Load.Order > F.Bound.Collectives.back().Order || !isDealtToRow(F, S, Load))
    return std::nullopt;
  auto StartOfSecondWarp = [&](Box &Space) {
    inFirstThread(Space);
    Space.pin(threadIdx(0), WarpSize);
    for (const Loop &Around : Load.Loops)
      Space.pin(Around.Counter, 0);
  };
  KnownGuards Guards = knownGuards(Load, OnThread, DataGuards::Ignore);
  if (Guards.Unknown || F.Search.find(S, Load, Guards.Modelled, StartOfSecondWarp) != Answer::Found)
    return std::nullopt;
  Integer Offset = F.Values.range(Load.Offset).Low;
  auto FirstWarp = [&](Box &Space) { Space.set(threadIdx(0), 0, WarpSize - 1); };
  bool FirstTakesIt = llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &Other) {
    return Other.Target == Load.Target && Other.How == Access::Kind::Load &&
           F.Search.touches(S, Other, Offset, FirstWarp) != Answer::None;
  });
  return FirstTakesIt ? std::nullopt : std::optional(Offset);
}

/// Shuffles combine what a warp loads, and only the first warp of a row writes anything.
bool BlockTrial::dropsLaterWarps() {
  const BoundLaunch &Bound = F.Bound;
  auto IsShuffle = [](const Collective &C) { return C.How == Collective::Kind::Shuffle; };
  if (S.Block[0] <= WarpSize || Bound.Kernel.HiddenReads || Bound.Collectives.empty() ||
      !llvm::all_of(Bound.Collectives, IsShuffle))
    return false;
  auto LaterWarps = [&](Box &Space) { Space.set(threadIdx(0), WarpSize, S.Block[0] - 1); };
  const BoundAccess *Total = nullptr;
  for (const BoundAccess &A : Bound.Accesses) {
    if (A.How == Access::Kind::Load)
      continue;
    if (F.Search.find(S, A, knownGuards(A, 0, DataGuards::Ignore).Modelled, LaterWarps) !=
        Answer::None)
      return false;
    if (!Total && A.stores() && A.Stored && A.Stored->reaches(OnExchange))
      Total = &A;
  }
  if (!Total)
    return false;
  for (const BoundAccess &Load : Bound.Accesses)
    if (std::optional<Integer> Offset = loadedOnlyByLaterWarp(Load)) {
      About = Load.terms();
      return broken(Assumed::OneWarp, Total->Loc, Load.Target, *Offset / Load.elementBytes());
    }
  return false;
}

} // namespace dimcheck
