#include "analysis/rules/Judge.h"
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

  Verdict judge() { return Judge(Model).judge(L); }

  /// An empty finding, and a failure, if there is none.
  template <typename Fault> static Fault found(const Outcome &O) {
    const auto *Found = O.get<Fault>();
    EXPECT_TRUE(Found) << O.Why.Text;
    return Found ? *Found : Fault();
  }

  /// What a function that is out of sight makes of n.
  Term unknown(NumberType Type, llvm::StringRef Function) {
    return Terms.unknown(Type, Reason::OpaqueCall, Function + " is out of sight", 0, N);
  }

  FileModel Model;
  TermPool &Terms = Model.Terms;
  Term N = Terms.input(IntType, "n");
  Term Count = Terms.leaf(Op::Parameter, IntType, "count");
  Term Blocks = with(Op::Div, with(Op::Add, N, 127), 128);
  KernelSummary Kernel;
  Launch L;
};

TEST_F(JudgeTest, ARoundedUpGridIsProved) {
  Verdict V = judge();
  EXPECT_FALSE(V.foundAny());
  EXPECT_FALSE(V.undecided());
  EXPECT_EQ(V[Check::GridCoverage].Is, Basis::Proved);
  EXPECT_EQ(V[Check::IndexFormula].Is, Basis::Proved);
  EXPECT_EQ(V[Check::SharedBounds].Is, Basis::NotApplicable);
  EXPECT_EQ(V[Check::BoundsGuard].Why.Why, Reason::UnknownBufferSize);
}

TEST_F(JudgeTest, AKernelWithNoGuardIsNeverClean) {
  Kernel.Accesses.front().Guards.clear();
  EXPECT_EQ(judge()[Check::GridCoverage].Why.Why, Reason::NoGuard);
}

TEST_F(JudgeTest, AGridThatIsShortAtEverySizeOutweighsAnUnseenCheck) {
  L.Conditions = {unknown(BoolType, "isPadded")};
  L.Grid = shape(with(Op::Div, with(Op::Add, N, 255), 256));
  EXPECT_EQ(found<TailFinding>(judge()[Check::GridCoverage]).Missed, 128);
}

TEST_F(JudgeTest, ATruncatedGridGetsTheSmallestWitness) {
  L.Grid = shape(with(Op::Div, N, 128));
  Gap Missed = found<TailFinding>(judge()[Check::GridCoverage]);
  EXPECT_THAT(Missed.At.Inputs, ElementsAre(Pair("n", 129)));
  EXPECT_EQ(Missed.Missed, 128);
}

TEST_F(JudgeTest, AWitnessPassesTheConditionsOnTheWay) {
  L.Grid = shape(with(Op::Div, N, 128));
  L.Conditions = {Terms.binary(Op::Less, number(1024), N)};
  Gap Missed = found<TailFinding>(judge()[Check::GridCoverage]);
  EXPECT_THAT(Missed.At.Inputs, ElementsAre(Pair("n", 1025)));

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
  L.Conditions = {unknown(BoolType, "isPadded")};
  Verdict V = judge();
  EXPECT_FALSE(V.foundAny());
  EXPECT_THAT(V.undecided().Text, HasSubstr("isPadded"));

  L.Conditions.clear();
  L.Grid = shape(unknown(IntType, "plan"));
  V = judge();
  EXPECT_FALSE(V.foundAny());
  EXPECT_THAT(V.undecided().Text, HasSubstr("plan"));
}

TEST_F(JudgeTest, LaunchBoundsLowerTheLimit) {
  Kernel.MaxThreads = 128;
  EXPECT_FALSE(judge().foundAny());
  Kernel.MaxThreads = 127;
  EXPECT_EQ(found<LimitFinding>(judge()[Check::LaunchLimits]).Cause.Why,
            Refusal::Kind::LaunchBounds);
}

TEST_F(JudgeTest, ExchangedShapesAreASwap) {
  std::swap(L.Grid, L.Block);
  EXPECT_GT(found<SwapFinding>(judge()[Check::SwappedLaunch]).At.Block[0], 1024);
}

TEST_F(JudgeTest, AnAxisMustBeBothReadAndLaunched) {
  L.Block = shape(number(128), number(2));
  Repeat Unused = found<Repeat>(judge()[Check::UnusedAxis]);
  EXPECT_TRUE(Unused.InBlock);
  EXPECT_EQ(Unused.Axis, 1U);

  L.Block = shape(number(128));
  storeAt(globalIndex(1));
  EXPECT_EQ(found<MissingAxisFinding>(judge()[Check::MissingAxis]).Axis, 1U);
}

TEST_F(JudgeTest, CollidingThreadsReallyCollide) {
  storeAt(globalIndex(0, Register::GridDim));
  Collision F = found<Collision>(judge()[Check::IndexFormula]);
  EXPECT_FALSE(F.First == F.Second);
  for (const Thread &T : {F.First, F.Second})
    EXPECT_EQ(T.BlockIdx[0] * F.At.Grid[0] + T.ThreadIdx[0], F.Value);
}

TEST_F(JudgeTest, AnOverrunNeedsABufferOfKnownSize) {
  Kernel.Accesses.front().Guards.clear();
  EXPECT_FALSE(judge().foundAny());
  L.Buffers[&Kernel.Buffers.front()].Bytes = Terms.wide(Op::Mul, N, number(4));
  Overrun F = found<Overrun>(judge()[Check::BoundsGuard]);
  EXPECT_THAT(F.At.Inputs, ElementsAre(Pair("n", F.Elements)));
  EXPECT_EQ(F.By.BlockIdx[0] * 128 + F.By.ThreadIdx[0], F.Element);
  EXPECT_GE(F.Element, F.Elements);
}

TEST_F(JudgeTest, TheSizeLimitIsExact) {
  storeAt(globalIndex(1));
  L.Grid = shape(number(1), Blocks);
  L.Block = shape(number(1), number(128));
  EXPECT_FALSE(judge().foundAny());
  Settings Wanted;
  Wanted.Ignored.set(static_cast<size_t>(LimitClass::EmptyGrid));
  auto Limits = found<SizeFinding>(Judge(Model).judge(L, Check::SizeLimit, Wanted)).Limits;
  ASSERT_EQ(Limits.size(), 1U);
  const SizeLimit &F = Limits.front();
  EXPECT_EQ(F.DataBytes, (65535 * 128 + 1) * 4);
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
  EXPECT_EQ(V.undecided().Why, Reason::TooComplex);
}

} // namespace
} // namespace dimcheck
