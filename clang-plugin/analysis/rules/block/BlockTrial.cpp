#include "analysis/rules/block/BlockTrial.h"

namespace dimcheck {

bool BlockTrial::broken(const BlockFinding &Found) {
  Result.Found = Found;
  return true;
}

bool BlockTrial::broken(Assumed What, Location Loc, const Buffer *Target, Integer Value) {
  return broken({{}, What, Loc, "", {}, Target, Value});
}

void BlockTrial::suspect(llvm::StringRef Text, Location Loc) {
  Result.doubt({Reason::Unsupported, Text.str(), Loc});
}

void BlockTrial::inFirstBlock(Box &Space) const {
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Space.pin(F.Terms.special(Register::BlockIdx, Axis), 0);
}

void BlockTrial::inFirstThread(Box &Space) const {
  inFirstBlock(Space);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    Space.pin(threadIdx(Axis), 0);
}

bool BlockTrial::tryShape() {
  auto AnySlot = [&](Access::Kind How, bool (BlockTrial::*Breaks)(const BoundAccess &)) {
    return llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &A) {
      return !A.isGlobal() && A.How == How && A.isLocated() && A.Capacity &&
             !A.Target->Name.empty() && !F.Values.isSpent() && (this->*Breaks)(A);
    });
  };
  return failsAssertion() ||
         llvm::any_of(F.Bound.Collectives,
                      [&](const Collective &C) { return misfitsPrimitive(C); }) ||
         AnySlot(Access::Kind::Load, &BlockTrial::losesOddSlot) ||
         llvm::any_of(F.Bound.Collectives,
                      [&](const Collective &C) { return readsAbsentLane(C); }) ||
         llvm::any_of(F.Bound.Accesses,
                      [&](const BoundAccess &A) { return addsTwiceForWarp(A); }) ||
         AnySlot(Access::Kind::Store, &BlockTrial::sharesRank) ||
         AnySlot(Access::Kind::Load, &BlockTrial::readsUnwrittenSlot) ||
         llvm::any_of(F.Bound.Accesses,
                      [&](const BoundAccess &A) { return usesUnfilledTable(A); }) ||
         AnySlot(Access::Kind::Store, &BlockTrial::writesUnreadSlot) ||
         AnySlot(Access::Kind::Store, &BlockTrial::leavesSecondRoot);
}

bool BlockTrial::trySizes() {
  return llvm::any_of(F.Bound.Accesses,
                      [&](const BoundAccess &A) { return stridesForOtherBlock(A); }) ||
         dropsLaterWarps();
}

} // namespace dimcheck
