#include "ModelMachine.h"
#include "probe/Prober.h"

#include <gtest/gtest.h>

namespace dimcheck::probe {
namespace {

using namespace launch;
using test::ModelKernel;
using test::ModelMachine;
using test::Thread;
using Texts = std::vector<std::string>;

constexpr std::int64_t count = 1000;
const std::string isShort = "'k' has work for 32 blocks in x, but was launched with 31";

std::shared_ptr<Kernel> kernel(decltype(ModelKernel::body) body, Features features = BlockX,
                               const char *name = "k") {
  auto made = std::make_shared<ModelKernel>();
  made->signature = name;
  made->features = features;
  made->body = std::move(body);
  return made;
}

void fill(const Thread &t, std::int64_t n) {
  if (t.x < n)
    t.store(t.x);
}

void fillFrom(const Thread &t, std::int64_t first) {
  if (first + t.x < count)
    t.store(first + t.x);
}

class ProbeTest : public testing::Test {
protected:
  void run(const std::shared_ptr<Kernel> &kernel, Dim3 grid, std::int64_t number = count,
           Dim3 block = {32}) {
    const ModelMachine::Arguments arguments = {test::output, test::input, number};
    last = {kernel,
            {grid, block, {}, 0},
            {reinterpret_cast<const char *>(&arguments), sizeof arguments}};
    prober.onLaunch(last, true, [this] {
      ++machines;
      if (isBusy)
        throw Skip("its stream was busy");
      return std::make_unique<ModelMachine>();
    });
  }

  Texts findings() {
    prober.conclude();
    Texts messages;
    for (const Finding &finding : checker.checkNow())
      messages.push_back(finding.message);
    return messages;
  }

  /// Of the first kernel by name, which must have no finding.
  std::string outcome() {
    EXPECT_EQ(findings(), Texts{});
    const report::ProbeRow row = prober.rows().at(0);
    return std::string(nameOf(row.outcome)) + (row.reason.empty() ? "" : ": " + row.reason);
  }

  std::string lastReport;
  Checker checker{true, {}, [this](const Finding &finding) { lastReport = finding.report; }};
  Prober prober{checker};
  Launch last;
  unsigned machines = 0;
  bool isBusy = false;
};

TEST_F(ProbeTest, NamesTheFirstElementThatARoundedDownGridLeaves) {
  run(kernel(fill), {31});
  EXPECT_EQ(findings(), Texts{isShort});
  EXPECT_NE(lastReport.find("unwritten element is at offset 3968 in an allocation of 40000"),
            std::string::npos);
}

TEST_F(ProbeTest, CountsTheBlocksThatTheGuardAdmits) {
  for (const std::int64_t n : {33, 64, 65, 2016, 2017, 9999}) {
    run(kernel(fill), {1}, n);
    EXPECT_EQ(findings(), Texts{"'k' has work for " + std::to_string((n + 31) / 32) +
                                " blocks in x, but was launched with 1"});
  }
}

TEST_F(ProbeTest, FindsEachShortAxis) {
  const auto plane = [](const Thread &t, std::int64_t n) {
    if (t.x < n && t.y < n / 2)
      t.store(t.y * n + t.x);
  };
  run(kernel(plane, BlockX | BlockY), {2, 4}, 16, {4, 4});
  EXPECT_EQ(findings(), Texts{"'k' has work for 4 blocks in x, but was launched with 2"});
  run(kernel(plane, BlockX | BlockY), {4, 2}, 18, {4, 4});
  EXPECT_EQ(findings(),
            Texts{"'k' has work for 5 blocks in x and 3 in y, but was launched with 4 and 2"});
}

TEST_F(ProbeTest, FindsAShortReductionByItsLoads) {
  const auto sum = [](const Thread &t, std::int64_t n) {
    if (t.x < n)
      t.load(t.x);
    t.add(0);
  };
  run(kernel(sum), {32});
  EXPECT_EQ(outcome(), "covered");
  run(kernel(sum), {31});
  EXPECT_EQ(findings(), Texts{isShort});
  EXPECT_NE(lastReport.find("unread element is at offset 3968"), std::string::npos);
}

TEST_F(ProbeTest, APrefixIsCovered) {
  run(kernel(fill), {2}, 64);
  EXPECT_EQ(outcome(), "covered");
}

TEST_F(ProbeTest, AGridStrideLoopIsCovered) {
  const auto strided = [](const Thread &t, std::int64_t n) {
    for (std::int64_t i = t.x; i < n; i += t.width)
      t.store(i);
  };
  run(kernel(strided, BlockX | GridDimX), {3});
  EXPECT_EQ(outcome(), "covered");
}

TEST_F(ProbeTest, AStridingBlockNeedNotHaveAResult) {
  const auto partialSums = [](const Thread &t, std::int64_t n) {
    for (std::int64_t i = t.x; i < n; i += t.width)
      t.load(i);
    if (t.x < n && t.x % 32 == 0)
      t.store(t.x / 32);
  };
  run(kernel(partialSums, BlockX | GridDimX), {3});
  EXPECT_EQ(outcome(), "covered");
}

TEST_F(ProbeTest, AKernelWithNoGuardIsNotCalledCovered) {
  run(kernel([](const Thread &t, std::int64_t) { t.store(t.x); }), {3});
  EXPECT_EQ(outcome(), "no-guard");
}

TEST_F(ProbeTest, AGuardThatAdmitsAStrayAccessDecidesNothing) {
  run(kernel(fill), {test::arrayBytes / 4 / 32}, test::arrayBytes / 4 + 1);
  EXPECT_EQ(outcome(), "undecided: its guard admits an access outside any allocation");
}

TEST_F(ProbeTest, ALoopThatMayYetStrideDecidesNothing) {
  const auto slow = [](const Thread &t, std::int64_t n) {
    for (std::int64_t i = t.x; i < n; ++i)
      for (std::uint32_t round = 0; round < 2 * longSteps; ++round)
        t.store(i);
  };
  run(kernel(slow), {1}, 2, {1});
  EXPECT_EQ(outcome(), "undecided: it runs too long");
}

void workForLong(const Thread &t) {
  for (std::int64_t round = 0; round < t.rounds(std::int64_t{2} * longSteps); ++round)
    t.load(0);
}

TEST_F(ProbeTest, AThreadThatRunsForLongIsHurried) {
  const auto slow = [](const Thread &t, std::int64_t n) {
    if (t.x >= n)
      return;
    workForLong(t);
    t.store(t.x);
  };
  run(kernel(slow), {1}, 2, {1});
  EXPECT_EQ(findings(), Texts{"'k' has work for 2 blocks in x, but was launched with 1"});
}

TEST_F(ProbeTest, AHurriedLoopStillStrides) {
  const auto slow = [](const Thread &t, std::int64_t n) {
    for (std::int64_t round = 0; round < t.rounds(n - t.x); ++round) {
      workForLong(t);
      t.store(t.x + round);
    }
  };
  run(kernel(slow), {1}, 5, {1});
  EXPECT_EQ(outcome(), "undecided: it runs too long");
}

TEST_F(ProbeTest, ANeighbourThatRunsForLongIsHurried) {
  run(kernel(fill), {31});
  run(kernel([](const Thread &t, std::int64_t) { workForLong(t); }, BlockX, "slow"), {1}, 0, {1});
  EXPECT_EQ(findings(), Texts{isShort});
}

TEST_F(ProbeTest, FindsAGuardBehindALoad) {
  const auto tiled = [](const Thread &t, std::int64_t n) {
    t.load(t.x);
    fill(t, n);
  };
  run(kernel(tiled), {31});
  EXPECT_EQ(findings(), Texts{isShort});
}

TEST_F(ProbeTest, DataIsNoGuard) {
  const auto sparse = [](const Thread &t, std::int64_t n) {
    if (t.load(t.x) < n)
      t.store(t.x);
  };
  run(kernel(sparse), {31});
  EXPECT_EQ(outcome(), "no-guard");
}

TEST_F(ProbeTest, ChunksInEitherOrderAreCovered) {
  const auto chunk = kernel(fillFrom);
  for (const std::int64_t first : {0, 320, 640, 960})
    run(chunk, {10}, first);
  EXPECT_EQ(outcome(), "covered");
  for (const std::int64_t first : {960, 640, 320, 0})
    run(chunk, {10}, first);
  EXPECT_EQ(outcome(), "covered");
}

TEST_F(ProbeTest, TheLastChunkMustReachTheEnd) {
  const auto chunk = kernel(fillFrom);
  for (const std::int64_t first : {0, 320, 640})
    run(chunk, {10}, first);
  EXPECT_EQ(findings(), Texts{"'k' has work for 12 blocks in x, but was launched with 10"});
}

/// Its argument is 1000 times a row, plus a column to start from.
void fillRow(const Thread &t, std::int64_t start) {
  constexpr std::int64_t width = 100;
  if (start % 1000 + t.x < width)
    t.store(start / 1000 * width + start % 1000 + t.x);
}

TEST_F(ProbeTest, ALaunchForEachRowThatRoundsDownIsShort) {
  const auto line = kernel(fillRow);
  for (std::int64_t row = 0; row < 80; ++row)
    run(line, {3}, 1000 * row);
  EXPECT_EQ(findings(), Texts{"'k' has work for 4 blocks in x, but was launched with 3"});
}

TEST_F(ProbeTest, ALongSweepMayYetComeToTheGap) {
  const auto tile = kernel(fillRow);
  for (const std::int64_t column : {0, 32, 64, 96})
    for (std::int64_t row = 0; row < 80; ++row)
      run(tile, {1}, 1000 * row + column);
  EXPECT_EQ(findings(), Texts{});
}

TEST_F(ProbeTest, AnotherKernelMayDoTheTail) {
  run(kernel(fill), {31});
  run(kernel(fillFrom, BlockX, "tail"), {1}, 992);
  EXPECT_EQ(outcome(), "covered");
}

TEST_F(ProbeTest, APassOverEverythingIsNoExcuse) {
  const auto clear = kernel(fill, BlockX, "clear");
  run(clear, {32});
  run(kernel(fill), {31});
  run(clear, {33});
  EXPECT_EQ(findings(), Texts{isShort});
}

TEST_F(ProbeTest, ANeighbourThatCannotBeRunMightDoTheTail) {
  const auto opaque = kernel(nullptr, BlockX, "opaque");
  opaque->problem = "it uses bulk copies";
  run(kernel(fill), {31});
  run(opaque, {1});
  EXPECT_EQ(outcome(), "undecided: another launch may do the rest");
}

TEST_F(ProbeTest, ARefusedLaunchIsNotShort) {
  run(kernel(fill), {31});
  prober.onRefusal(last);
  EXPECT_EQ(findings(), Texts{});
}

TEST_F(ProbeTest, ABusyGpuIsCountedAndTriedAgain) {
  const auto line = kernel(fill);
  isBusy = true;
  run(line, {31});
  EXPECT_EQ(prober.rows().at(0).reason, "its stream was busy");
  isBusy = false;
  run(line, {31});
  EXPECT_EQ(findings(), Texts{isShort});
}

TEST_F(ProbeTest, ProbesAgainForANewArgumentButNotForARepeat) {
  const auto line = kernel(fill);
  for (int i = 0; i < 5; ++i)
    run(line, {31}, 992);
  EXPECT_EQ(machines, 1U);
  run(line, {31}, count);
  EXPECT_EQ(findings(), Texts{isShort});
}

TEST(ProbeBudget, IsBoundedAndLastsTheWholeRun) {
  Budget budget;
  std::uint64_t lastProbed = 0;
  for (std::uint64_t launch = 1; launch <= 1000000; ++launch)
    if (budget.admits([&] { return launch; })) {
      budget.spend();
      budget.remember(launch);
      ASSERT_LE(launch, lastProbed + lastProbed / 3 + 1);
      lastProbed = launch;
    }
  EXPECT_GE(lastProbed, 750000U);
  EXPECT_LE(budget.attempts(), Budget::maxProbes);
}

} // namespace
} // namespace dimcheck::probe
