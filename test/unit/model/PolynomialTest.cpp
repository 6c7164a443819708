#include "analysis/search/Polynomial.h"
#include "model/Print.h"
#include "gmock/gmock.h"
#include <random>

namespace dimcheck {
namespace {

struct PolynomialTest : testing::Test {
  Term number(Integer Value) { return Terms.constant(Value); }
  Term with(Op Kind, Term A, Term B) { return Terms.binary(Kind, A, B); }
  bool provesAtLeast(Term A, Term B) { return Polynomial::of(with(Op::Sub, A, B)).isNonNegative(); }

  Term random(unsigned Depth) {
    static constexpr std::array Kinds{Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Min, Op::Max};
    if (Depth == 0 || Engine() % 5 == 0)
      return std::array{N, M, number(1 + Engine() % 5)}[Engine() % 3];
    Op Kind = Kinds[Engine() % Kinds.size()];
    Term Left = random(Depth - 1);
    return with(Kind, Left, Kind == Op::Div ? number(1 + Engine() % 5) : random(Depth - 1));
  }

  TermPool Terms;
  Term N = Terms.input(LongType, "n");
  Term M = Terms.input(LongType, "m");
  std::mt19937 Engine{1}; // NOLINT(bugprone-random-generator-seed): it must repeat.
};

TEST_F(PolynomialTest, EqualFormulasAreEqual) {
  Term Product = with(Op::Mul, with(Op::Add, N, M), with(Op::Sub, N, M));
  Term Squares = with(Op::Sub, with(Op::Mul, N, N), with(Op::Mul, M, M));
  EXPECT_TRUE(Polynomial::of(Product) == Polynomial::of(Squares));
  EXPECT_TRUE(Polynomial::of(with(Op::Shl, N, number(3))) ==
              Polynomial::of(with(Op::Mul, N, number(8))));
}

TEST_F(PolynomialTest, OnlyARoundedUpQuotientCovers) {
  Term Padded = with(Op::Sub, with(Op::Add, N, M), number(1));
  EXPECT_TRUE(provesAtLeast(with(Op::Mul, with(Op::Div, Padded, M), M), N));
  EXPECT_TRUE(provesAtLeast(with(Op::Mul, with(Op::Add, with(Op::Div, N, M), number(1)), M), N));
  EXPECT_FALSE(provesAtLeast(with(Op::Mul, with(Op::Div, N, M), M), N));
  Term Capped = with(Op::Min, with(Op::Div, Padded, M), number(64));
  EXPECT_FALSE(provesAtLeast(with(Op::Mul, Capped, M), N));
}

TEST_F(PolynomialTest, WhatIsProvedHoldsAtEveryPoint) {
  Valuation Values;
  unsigned Proved = 0;
  for (unsigned Round = 0; Round < 4000; ++Round) {
    Term T = with(Op::Sub, random(3), random(3));
    Polynomial P = Polynomial::of(T);
    bool Claimed = P.isNonNegative();
    Proved += Claimed;
    for (Integer Point = 0; Point < 81; ++Point) {
      Values.set(N, Point / 9);
      Values.set(M, Point % 9);
      ASSERT_TRUE(P.value(Values) == Values.value(T)) << toString(T);
      ASSERT_TRUE(!Claimed || Values.range(T).Low >= 0) << toString(T);
    }
  }
  EXPECT_GT(Proved, 400U);
}

} // namespace
} // namespace dimcheck
