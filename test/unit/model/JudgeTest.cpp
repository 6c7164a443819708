#include "analysis/Verdict.h"
#include "gmock/gmock.h"

namespace dimcheck {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

/// Starts from a correct launch, which each test spoils:
///   kernel(float *out, int count) { i = blockIdx.x * blockDim.x + threadIdx.x;
///                                   if (i < count) out[i] = ...; }
///   kernel<<<(n + 127) / 128, 128>>>(out, n);
struct JudgeTest : testing::Test {
  JudgeTest() {
    Kernel.Buffers.push_back({Buffer::Space::Global, "out", 0, 0});
    L.Kernel = &Kernel;
    L.SharedBytes = Terms.constant(0);
    L.Arguments[Count] = N;
    L.Grid = shape(Blocks);
    L.Block = shape(number(128));
    storeAt(globalIndex(0));
  }

  Term number(Integer Value) { return Terms.constant(Value, IntType); }
  Term with(Op Kind, Term A, Integer B) { return Terms.binary(Kind, A, number(B)); }

  Shape shape(Term X, Term Y = nullptr) {
    Shape S;
    for (auto [Axis, Size] : llvm::zip(S.Axes, std::array{X, Y ? Y : number(1), number(1)})) {
      Axis.Size = Terms.cast(Size, UnsignedType);
      Axis.Divisor = Size->Kind == Op::Div ? Size->rhs() : nullptr;
    }
    return S;
  }

  Term globalIndex(unsigned Axis, Register Width = Register::BlockDim) {
    Term Base =
        Terms.binary(Op::Mul, Terms.special(Register::BlockIdx, Axis), Terms.special(Width, Axis));
    return Terms.cast(Terms.binary(Op::Add, Base, Terms.special(Register::ThreadIdx, Axis)),
                      IntType);
  }

  void storeAt(Term Index) {
    Access Store;
    Store.How = Access::Kind::Store;
    Store.Target = &Kernel.Buffers.front();
    Store.Bytes = 4;
    Store.Offset = Terms.wide(Op::Mul, Index, number(4));
    Store.Guards.push_back({Terms.binary(Op::Less, Index, Count), 0});
    Kernel.Accesses = {Store};
    Kernel.Reads = Index->Reach & (OnThread | OnShape);
  }

  Verdict judge() { return Judge(Terms).judge(L); }

  /// An empty finding, and a failure, if there is none.
  template <typename Finding> static Finding found(const Outcome<Finding> &O) {
    EXPECT_TRUE(O.Found) << O.Doubt;
    return O.Found.value_or(Finding());
  }

  TermPool Terms;
  Term N = Terms.input(IntType, "n");
  Term Count = Terms.leaf(Op::Parameter, IntType, "count");
  Term Blocks = with(Op::Div, with(Op::Add, N, 127), 128);
  KernelSummary Kernel;
  Launch L;
};

TEST_F(JudgeTest, ACorrectLaunchIsDecidedAndClean) {
  Verdict V = judge();
  EXPECT_FALSE(V.foundAny());
  for (unsigned C = 0; C < NumChecks; ++C)
    EXPECT_EQ(V.doubt(static_cast<Check>(C)), "") << "check " << C;
}

TEST_F(JudgeTest, ATruncatedGridGetsTheSmallestWitness) {
  L.Grid = shape(with(Op::Div, N, 128));
  GapFinding Gap = found(judge().Tail);
  EXPECT_THAT(Gap.At.Inputs, ElementsAre(Pair("n", 129)));
  EXPECT_EQ(Gap.Missed, 128);
}

TEST_F(JudgeTest, AWitnessPassesTheConditionsOnTheWay) {
  L.Grid = shape(with(Op::Div, N, 128));
  L.Conditions = {Terms.binary(Op::Less, number(1024), N)};
  GapFinding Gap = found(judge().Tail);
  EXPECT_THAT(Gap.At.Inputs, ElementsAre(Pair("n", 1025)));

  L.Conditions = {with(Op::Equal, with(Op::Rem, N, 128), 0)};
  EXPECT_FALSE(judge().foundAny());
}

TEST_F(JudgeTest, ALaunchThatNoInputReachesHasNoFinding) {
  L.Block = shape(number(2048));
  L.Conditions = {with(Op::Less, N, 10), Terms.binary(Op::Less, number(20), N)};
  Verdict V = judge();
  EXPECT_TRUE(V.Unreachable);
  EXPECT_FALSE(V.foundAny());
}

TEST_F(JudgeTest, NoFindingRestsOnAnUnknown) {
  L.Grid = shape(with(Op::Div, N, 128));
  L.Conditions = {Terms.unknown(BoolType, Reason::OpaqueCall, "'isPadded' is out of sight", 0, N)};
  Verdict V = judge();
  EXPECT_FALSE(V.foundAny());
  EXPECT_THAT(V.Undecided, HasSubstr("isPadded"));

  L.Conditions.clear();
  L.Grid = shape(Terms.unknown(IntType, Reason::OpaqueCall, "'plan' is out of sight", 0, N));
  V = judge();
  EXPECT_FALSE(V.foundAny());
  EXPECT_THAT(V.Undecided, HasSubstr("plan"));
}

TEST_F(JudgeTest, LaunchBoundsLowerTheLimit) {
  Kernel.MaxThreads = 128;
  EXPECT_FALSE(judge().foundAny());
  Kernel.MaxThreads = 127;
  EXPECT_EQ(found(judge().Limit).Cause.Why, Refusal::Kind::LaunchBounds);
}

TEST_F(JudgeTest, ExchangedShapesAreASwap) {
  std::swap(L.Grid, L.Block);
  EXPECT_GT(found(judge().Swap).At.Block[0], 1024);
}

TEST_F(JudgeTest, AnAxisMustBeBothReadAndLaunched) {
  L.Block = shape(number(128), number(2));
  UnusedAxisFinding Unused = found(judge().UnusedAxis);
  EXPECT_TRUE(Unused.InBlock);
  EXPECT_EQ(Unused.Axis, 1U);

  L.Block = shape(number(128));
  storeAt(globalIndex(1));
  EXPECT_EQ(found(judge().MissingAxis).Axis, 1U);
}

TEST_F(JudgeTest, CollidingThreadsReallyCollide) {
  storeAt(globalIndex(0, Register::GridDim));
  CollisionFinding F = found(judge().Collision);
  EXPECT_FALSE(F.First == F.Second);
  for (const Thread &T : {F.First, F.Second})
    EXPECT_EQ(T.BlockIdx[0] * F.At.Grid[0] + T.ThreadIdx[0], F.Value);
}

TEST_F(JudgeTest, AnOverrunNeedsABufferOfKnownSize) {
  Kernel.Accesses.front().Guards.clear();
  EXPECT_FALSE(judge().foundAny());
  L.Buffers[&Kernel.Buffers.front()] = {Terms.wide(Op::Mul, N, number(4)), 0};
  OverrunFinding F = found(judge().GlobalOverrun);
  EXPECT_THAT(F.At.Inputs, ElementsAre(Pair("n", F.Elements)));
  EXPECT_EQ(F.By.BlockIdx[0] * 128 + F.By.ThreadIdx[0], F.Element);
  EXPECT_GE(F.Element, F.Elements);
}

TEST_F(JudgeTest, TheSizeLimitIsExact) {
  storeAt(globalIndex(1));
  L.Grid = shape(number(1), Blocks);
  L.Block = shape(number(1), number(128));
  EXPECT_FALSE(judge().foundAny());
  SizeFinding F = found(Judge(Terms).judgeSize(L));
  EXPECT_EQ(F.Input, "n");
  EXPECT_EQ(F.LastGood, 65535 * 128);
}

// Each store has a guard of its own that no thread passes, and that ranges cannot refute.
TEST_F(JudgeTest, ALaunchThatUsesUpItsStepsIsUndecided) {
  Term Index = globalIndex(0);
  Term Square = Terms.wide(Op::Mul, Index, Index);
  Access Plain = Kernel.Accesses.front();
  Kernel.Accesses.clear();
  for (Integer Modulus = 4; Modulus <= 4000; Modulus += 4) {
    Term Never = with(Op::Equal, with(Op::Rem, Square, Modulus), 2);
    Kernel.Accesses.emplace_back(Plain).Guards.push_back({Never, 0});
  }
  L.Grid = shape(with(Op::Div, N, 128));
  Verdict V = judge();
  EXPECT_FALSE(V.foundAny());
  EXPECT_THAT(V.Undecided, HasSubstr("steps"));
}

} // namespace
} // namespace dimcheck
