#include "Formula.h"
#include "analysis/search/InputSpace.h"
#include "model/Print.h"
#include "gmock/gmock.h"

namespace dimcheck::test {
namespace {

using testing::ElementsAre;
using testing::Optional;

struct SearchTest : testing::Test {
  /// Gives each variable a short range, and returns every point of the box.
  std::vector<Point> chooseBox(RandomFormulas &Random, Box &Space) {
    Point Low{};
    Point High{};
    for (size_t I = 0; I < Leaves.size(); ++I) {
      Low[I] = Random.value(VariableTypes[I]);
      High[I] = std::min(Low[I] + Random.below(6), VariableTypes[I].max());
      Space.set(Leaves[I], Low[I], High[I]);
    }
    return pointsBetween(Low, High);
  }
  Point current() {
    return {Values.range(Leaves[0]).Low, Values.range(Leaves[1]).Low, Values.range(Leaves[2]).Low};
  }
  Term with(Op Kind, Term A, Integer B) {
    return Terms.binary(Kind, A, Terms.constant(B, A->Type));
  }
  Term isMultiple(Term A, Integer Of) { return with(Op::Equal, with(Op::Rem, A, Of), 0); }
  InputSpace inputsUnder(llvm::ArrayRef<Term> Conditions) {
    return {Values, inputsOf(N), Conditions};
  }

  TermPool Terms;
  Valuation Values;
  Variables Leaves = makeVariables(Terms);
  Term N = Terms.input(IntType, "n");
  Term M = Terms.input(IntType, "m");
};

TEST_F(SearchTest, ARangeHoldsEveryValueInTheBox) {
  RandomFormulas Random(2);
  unsigned Checked = 0;
  for (unsigned Round = 0; Round < 6000; ++Round) {
    Formula F = Random.number(1 + Round % 3);
    Box Space;
    std::vector<Point> Points = chooseBox(Random, Space);
    Space.apply(Values);
    Range R = Values.range(F.build(Terms, Leaves));
    for (const Point &At : Points) {
      std::optional<Integer> Truth = F.at(At);
      if (!Truth)
        continue;
      ++Checked;
      ASSERT_TRUE(R.Low <= *Truth && *Truth <= R.High)
          << F.text() << " at " << toString(At) << " is " << toString(*Truth) << ", outside "
          << toString(R.Low) << " to " << toString(R.High) << " for " << toString(Points.front())
          << " to " << toString(Points.back());
    }
  }
  EXPECT_GT(Checked, 100000U);
}

TEST_F(SearchTest, ChangingALeafRefreshesWhatDependsOnIt) {
  Term Lane = Terms.special(Register::ThreadIdx, 0);
  Term Index = Terms.binary(Op::Add, with(Op::Mul, N, 32), Lane);
  Values.set(N, 2);
  Values.set(Lane, 5);
  EXPECT_TRUE(Values.range(Index).is(69));
  Values.set(Lane, 6);
  EXPECT_TRUE(Values.range(Index).is(70));
  Values.set(N, 1);
  EXPECT_TRUE(Values.range(Index).is(38));
  Values.clear();
  EXPECT_FALSE(Values.value(Index));
}

TEST_F(SearchTest, TheSolverAgreesWithEnumeration) {
  RandomFormulas Random(3);
  std::array<unsigned, 3> Answers{};
  for (unsigned Round = 0; Round < 3000; ++Round) {
    Formula F{Op::And, BoolType, 0, {Random.condition(2), Random.condition(1)}};
    Box Space;
    std::vector<Point> Points = chooseBox(Random, Space);
    if (!llvm::all_of(Points, [&](const Point &At) { return F.at(At).has_value(); }))
      continue;
    llvm::SmallVector<Term> Conditions;
    appendConjuncts(Terms, F.build(Terms, Leaves), Conditions);
    Answer Result = solve(Values, Space, Conditions);
    ++Answers[static_cast<size_t>(Result)];
    SCOPED_TRACE(F.text() + " from " + toString(Points.front()) + " to " + toString(Points.back()));
    if (Result == Answer::Found) {
      ASSERT_TRUE(llvm::is_contained(Points, current()) && F.at(current()) == 1);
    } else if (Result == Answer::None) {
      ASSERT_TRUE(llvm::none_of(Points, [&](const Point &At) { return F.at(At) == 1; }));
    }
  }
  auto [Found, None, GaveUp] = Answers;
  EXPECT_GT(Found, 400U);
  EXPECT_GT(None, 400U);
  EXPECT_LT(GaveUp, (Found + None) / 50);
}

TEST_F(SearchTest, TheSolverFindsOneThreadAmongBillions) {
  Term Block = Terms.special(Register::BlockIdx, 0);
  Term Lane = Terms.special(Register::ThreadIdx, 0);
  Term Index = Terms.wide(Op::Add, Terms.wide(Op::Mul, Block, Terms.constant(1024)), Lane);
  Term Wanted = with(Op::Equal, Index, Integer(123456789) * 1024 + 700);
  Box Threads;
  Threads.set(Block, 0, IntType.max());
  Threads.set(Lane, 0, 1023);
  ASSERT_EQ(solve(Values, Threads, Wanted), Answer::Found);
  EXPECT_TRUE(Values.range(Block).is(123456789) && Values.range(Lane).is(700));

  Threads.set(Lane, 0, 511);
  EXPECT_EQ(solve(Values, Threads, Wanted), Answer::None);
  Threads.Partial = true;
  EXPECT_EQ(solve(Values, Threads, Wanted), Answer::GaveUp);
}

TEST_F(SearchTest, TheSolverGivesUpOnAnUnknownAndOnAHardQuestion) {
  Box Space;
  Space.set(N, 0, 1 << 30);
  EXPECT_EQ(solve(Values, Space,
                  Terms.binary(Op::Less, N, Terms.unknown(IntType, Reason::OpaqueCall, "why", 0))),
            Answer::GaveUp);
  // No square leaves 2 when divided by 4, which ranges cannot show.
  Term Square = Terms.wide(Op::Mul, N, N);
  EXPECT_EQ(solve(Values, Space, with(Op::Equal, with(Op::Rem, Square, 4), 2)), Answer::GaveUp);
  EXPECT_LT(Values.work(), 100000U);
}

TEST_F(SearchTest, RepairMovesAnInputToTheNearestValueThatPasses) {
  EXPECT_THAT(inputsUnder(isMultiple(N, 48)).repair({96}), Optional(ElementsAre(96)));
  EXPECT_THAT(inputsUnder(isMultiple(N, 48)).repair({1000}), Optional(ElementsAre(1008)));
  EXPECT_THAT(inputsUnder(with(Op::Less, N, 700)).repair({1000}), Optional(ElementsAre(699)));
  Term Aligned = with(Op::Equal, with(Op::BitAnd, N, 15), 0);
  EXPECT_THAT(inputsUnder(Aligned).repair({1}), Optional(ElementsAre(16)));
}

TEST_F(SearchTest, RepairKeepsTheInputThatIsAskedFor) {
  InputSpace Space = inputsUnder(Terms.binary(Op::Equal, N, M));
  ASSERT_THAT(Space.inputs(), ElementsAre(N, M));
  EXPECT_THAT(Space.repair({100, 7}, N), Optional(ElementsAre(100, 100)));
  EXPECT_THAT(Space.repair({100, 7}, M), Optional(ElementsAre(7, 7)));
}

TEST_F(SearchTest, RepairFailsOnlyWhereAConditionIsKnownToFail) {
  EXPECT_FALSE(inputsUnder({with(Op::Less, N, 5), with(Op::Equal, N, 9)}).repair({1}));
  EXPECT_TRUE(
      inputsUnder(Terms.unknown(BoolType, Reason::OpaqueCall, "isValid(n)", 0, N)).repair({1}));
}

TEST_F(SearchTest, OnlyConditionsThatBearOnTheLaunchAreKept) {
  Term Small = with(Op::LessEqual, N, 4096);
  InputSpace Space = inputsUnder({isMultiple(M, 3), Small});
  EXPECT_THAT(Space.conditions(), ElementsAre(Small));
  EXPECT_TRUE(Space.isCapped(N));
  EXPECT_FALSE(inputsUnder(isMultiple(N, 3)).isCapped(N));
}

TEST_F(SearchTest, RepairedInputsSatisfyTheConditions) {
  RandomFormulas Random(4);
  unsigned Moved = 0;
  for (unsigned Round = 0; Round < 1500; ++Round) {
    Formula F = Random.condition(2);
    Term Condition = F.build(Terms, Leaves);
    if (!Condition->uses(OnInput))
      continue;
    InputSpace Space(Values, TermSet(Leaves.begin(), Leaves.end()), Condition);
    Assignment Wanted = Space.uniform(Random.below(300));
    std::optional<Assignment> Chosen = Space.repair(Wanted);
    if (!Chosen)
      continue;
    Moved += *Chosen != Wanted;
    Point At{(*Chosen)[0], (*Chosen)[1], (*Chosen)[2]};
    ASSERT_TRUE(F.at(At) != 0) << F.text() << " at " << toString(At);
  }
  EXPECT_GT(Moved, 200U);
}

} // namespace
} // namespace dimcheck::test
