#include "Formula.h"
#include "analysis/search/Valuation.h"
#include "model/Print.h"
#include "model/Traversal.h"
#include "gmock/gmock.h"

namespace dimcheck::test {
namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::UnorderedElementsAre;

struct TermTest : testing::Test {
  Term integer(Integer Value) { return Terms.constant(Value, IntType); }
  Term natural(Integer Value) { return Terms.constant(Value, UnsignedType); }
  Term plus(Term A, Integer B) { return Terms.binary(Op::Add, A, integer(B)); }

  TermPool Terms;
  Valuation Values;
  Term N = Terms.input(IntType, "n");
  Term M = Terms.input(IntType, "m");
  Term Lane = Terms.special(Register::ThreadIdx, 0);
};

TEST_F(TermTest, EqualFormulasAreOneNodeAndLeavesAreNot) {
  EXPECT_EQ(plus(N, 1), Terms.binary(Op::Add, integer(1), N));
  EXPECT_EQ(Lane, Terms.special(Register::ThreadIdx, 0));
  EXPECT_NE(integer(1), natural(1));
  EXPECT_NE(N, Terms.input(IntType, "n"));
  EXPECT_NE(Terms.unknown(IntType, Reason::OpaqueCall, "why", 0),
            Terms.unknown(IntType, Reason::OpaqueCall, "why", 0));
}

TEST_F(TermTest, DivisionTruncatesTowardsZero) {
  EXPECT_EQ(Terms.binary(Op::Div, integer(-7), integer(2)), integer(-3));
  EXPECT_EQ(Terms.binary(Op::Rem, integer(-7), integer(2)), integer(-1));
  EXPECT_EQ(Terms.binary(Op::Shr, integer(-7), integer(1)), integer(-4));
}

TEST_F(TermTest, ConversionsAndUnsignedArithmeticWrap) {
  EXPECT_EQ(Terms.binary(Op::Sub, natural(0), natural(1)), natural(4294967295));
  EXPECT_EQ(Terms.binary(Op::Mul, natural(65536), natural(65536)), natural(0));
  EXPECT_EQ(Terms.wide(Op::Mul, natural(65536), natural(65536)), Terms.constant(4294967296));
  EXPECT_EQ(Terms.cast(natural(2147483648), IntType), integer(-2147483648));
  EXPECT_EQ(Terms.cast(integer(256), BoolType), Terms.boolean(true));
}

TEST_F(TermTest, AnOperationWithoutAResultIsUnknown) {
  EXPECT_TRUE(Terms.binary(Op::Div, integer(1), integer(0))->uses(OnUnknown));
  EXPECT_TRUE(Terms.binary(Op::Rem, integer(1), integer(0))->uses(OnUnknown));
  EXPECT_TRUE(Terms.binary(Op::Shl, integer(1), integer(-1))->uses(OnUnknown));
}

TEST_F(TermTest, OverflowIsMarkedAndIsUndefinedOnlyIfSigned) {
  Values.set(N, IntType.max());
  Values.set(Lane, UnsignedType.max());
  EXPECT_FALSE(Values.range(plus(N, -1)).Wrapped);
  EXPECT_TRUE(Values.range(plus(N, 1)).Undefined);
  EXPECT_TRUE(Values.range(plus(Lane, 1)).Wrapped);
  EXPECT_FALSE(Values.range(plus(Lane, 1)).Undefined);
  EXPECT_TRUE(Values.range(plus(Lane, 1)).is(0));
  Values.setExact(true);
  EXPECT_TRUE(Values.range(plus(Lane, 1)).is(4294967296));
}

TEST_F(TermTest, FloatLosesWhatDoubleKeeps) {
  auto Blocks = [&](NumberType Type) {
    Term Quotient = Terms.binary(Op::Div, Terms.cast(N, Type), Terms.real(256, Type));
    return Values.range(Terms.cast(Terms.unary(Op::Ceil, Quotient), IntType));
  };
  Values.set(N, (1 << 24) + 1);
  EXPECT_TRUE(Blocks(DoubleType).is(65537));
  EXPECT_TRUE(Blocks({32, true, true}).is(65536));
}

TEST_F(TermTest, IdiomsReadAsPeopleWouldWriteThem) {
  Term RoundedUp = Terms.binary(Op::Sub, plus(N, 256), integer(1));
  EXPECT_EQ(toString(Terms.binary(Op::Div, RoundedUp, integer(256))), "(n + 255) / 256");
  Term Below = Terms.binary(Op::Less, N, M);
  EXPECT_EQ(toString(Terms.select(Below, N, M)), "min(n, m)");
  EXPECT_EQ(toString(Terms.select(Below, M, N)), "max(m, n)");
  EXPECT_EQ(toString(Terms.negation(Below)), "m <= n");
  EXPECT_EQ(toString(Terms.binary(Op::Sub, N, plus(M, 1))), "n - (m + 1)");
  EXPECT_EQ(toString(Terms.binary(Op::Add, Lane, natural(UINT32_MAX))), "threadIdx.x - 1");
  auto Stepped = [&](int Step) {
    return toString(Terms.binary(Op::Add, N, Terms.binary(Op::Mul, M, integer(Step))));
  };
  EXPECT_EQ(Stepped(-1), "n - m");
  EXPECT_EQ(Stepped(-2), "n - m * 2");
}

TEST_F(TermTest, AnOpaqueLeafHidesItsSourcesFromTheFormulaOnly) {
  Term Loaded = plus(Terms.leaf(Op::Data, IntType, "in[i]", {Lane, N}), 1);
  EXPECT_FALSE(Loaded->uses(OnThread));
  EXPECT_TRUE(Loaded->reaches(OnThread));
  EXPECT_THAT(inputsOf(Loaded), ElementsAre(N));
  EXPECT_EQ(unknownIn(Loaded), "");
  EXPECT_EQ(unknownIn(plus(Terms.unknown(IntType, Reason::OpaqueCall, "a reason", 0), 1)),
            "a reason");
}

TEST_F(TermTest, AGuardSplitsIntoItsConditions) {
  auto Below = [&](Term Limit) { return Terms.binary(Op::Less, Lane, Limit); };
  llvm::SmallVector<Term> Parts;
  appendConjuncts(Terms, Below(Terms.binary(Op::Min, N, M)), Parts);
  EXPECT_THAT(Parts, UnorderedElementsAre(Below(N), Below(M)));
  Parts.clear();
  Term Leaves = Terms.binary(Op::Or, Terms.negation(Below(N)), Terms.negation(Below(M)));
  appendConjuncts(Terms, Terms.negation(Leaves), Parts);
  EXPECT_THAT(Parts, UnorderedElementsAre(Below(N), Below(M)));
}

TEST_F(TermTest, ATermThatIsTooDeepBecomesUnknownAndKeepsItsInputs) {
  Term T = N;
  for (unsigned I = 0; I < 20 * TermPool::MaxDepth; ++I)
    T = Terms.binary(Op::Mul, T, M);
  EXPECT_TRUE(T->uses(OnUnknown));
  EXPECT_LE(T->Depth, TermPool::MaxDepth + 1);
  EXPECT_THAT(inputsOf(T), UnorderedElementsAre(N, M));
}

// As a tree, this term has 2^100 nodes.
TEST_F(TermTest, SharedOperandsAreVisitedOnce) {
  Term T = N;
  for (unsigned I = 0; I < 100; ++I)
    T = Terms.binary(Op::Mul, T, T);
  Values.set(N, 1);
  EXPECT_TRUE(Values.range(T).is(1));
  EXPECT_LE(Values.work(), 100U);
  Substitution One{{N, integer(1)}};
  EXPECT_EQ(Terms.substitute(T, One), integer(1));
  EXPECT_THAT(toString(T), EndsWith("..."));
}

TEST_F(TermTest, SimplifyingAndSubstitutingKeepTheValueThatCxxGives) {
  RandomFormulas Random(1);
  Variables Leaves = makeVariables(Terms);
  unsigned Defined = 0;
  unsigned Exact = 0;
  for (unsigned Round = 0; Round < 5000; ++Round) {
    Formula F = Round % 3 ? Random.number(4) : Random.condition(3);
    Term T = F.build(Terms, Leaves);
    ASSERT_TRUE(T->Type == F.Type) << F.text();
    for (unsigned Try = 0; Try < 4; ++Try) {
      Point At{};
      Substitution Constants;
      for (size_t I = 0; I < At.size(); ++I) {
        At[I] = Random.value(VariableTypes[I]);
        Values.set(Leaves[I], At[I]);
        Constants[Leaves[I]] = Terms.constant(At[I], VariableTypes[I]);
      }
      std::optional<Integer> Truth = F.at(At);
      if (!Truth)
        continue;
      for (Term Model : {T, Terms.substitute(T, Constants)}) {
        Range R = Values.range(Model);
        ASSERT_TRUE(R.Low <= *Truth && *Truth <= R.High)
            << F.text() << " at " << toString(At) << " is " << toString(*Truth) << ", but "
            << toString(Model) << " is from " << toString(R.Low) << " to " << toString(R.High);
        ++Defined;
        Exact += R.isPoint();
      }
    }
  }
  EXPECT_GT(Defined, 20000U);
  // Only products of two values near 2^64 are left open.
  EXPECT_GT(Exact, Defined * 0.99);
}

} // namespace
} // namespace dimcheck::test
