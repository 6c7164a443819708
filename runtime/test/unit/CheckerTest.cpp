#include "launch/Checker.h"
#include "Cubins.h"

#include <gtest/gtest.h>

#include <thread>

namespace dimcheck::launch {
namespace {

using report::KernelStatus;

report::Suppressions suppressing(std::string_view text) {
  report::Suppressions suppressions;
  suppressions.parse(text, "");
  return suppressions;
}

class CheckerTest : public testing::Test {
protected:
  CheckerTest() { checker.onModuleLoad({nullptr, module, test::readCubin("sm_90")}); }

  /// `name` must be a literal: its address serves as the function's handle.
  void launch(const char *name, Dim3 grid, Dim3 block) {
    hook::LaunchEvent event;
    event.module = module;
    event.function = reinterpret_cast<CUfunc_st *>(const_cast<char *>(name));
    event.mangledName = name;
    event.shape = {grid, block, {}, 0};
    checker.onLaunch(event);
  }

  CUmod_st *module = reinterpret_cast<CUmod_st *>(this);
  std::vector<Finding> announced;
  Checker checker{true, suppressing("missing-axis:^volume$"),
                  [this](const Finding &finding) { announced.push_back(finding); }};
};

TEST_F(CheckerTest, JudgesMissingAxesOnlyWhenAsked) {
  launch("plane", {16}, {16});
  launch("plane", {32}, {16});
  EXPECT_TRUE(announced.empty());
  ASSERT_EQ(checker.checkNow().size(), 1U);
  ASSERT_EQ(announced.size(), 1U);
  EXPECT_EQ(announced[0].kind, "missing-axis");
  EXPECT_EQ(announced[0].launch.grid, Dim3{16});
}

TEST_F(CheckerTest, ExcusesOneRowIfTheSameBlockEverHadMore) {
  launch("plane", {1}, {256});
  launch("plane", {1, 9}, {256});
  EXPECT_TRUE(checker.checkNow().empty());
  launch("plane", {1}, {256});
  EXPECT_TRUE(checker.checkNow().empty());
}

TEST_F(CheckerTest, IsNotReassuredByAnotherBlockShape) {
  launch("plane", {16, 16}, {16, 16});
  launch("plane", {16}, {16});
  launch("plane", {8}, {32});
  EXPECT_EQ(checker.checkNow().size(), 2U);
}

TEST_F(CheckerTest, AnnouncesOnceButReturnsEachRecurrence) {
  for (std::uint32_t round = 1; round <= 3; ++round) {
    launch("plane", {round}, {16});
    launch("line", {round}, {16, 16});
    EXPECT_EQ(checker.checkNow().size(), 2U);
    EXPECT_TRUE(checker.checkNow().empty());
  }
  EXPECT_EQ(announced.size(), 2U);
}

TEST_F(CheckerTest, CountsSuppressedFindings) {
  launch("volume", {4}, {8});
  EXPECT_TRUE(checker.checkNow().empty());
  EXPECT_TRUE(announced.empty());
  EXPECT_EQ(checker.summary().suppressed, 1U);
}

TEST_F(CheckerTest, ReportsARefusalAtOnceWhateverTheValue) {
  for (std::uint32_t rows = 70000; rows < 70003; ++rows)
    checker.onRefusal({"_Z5planePfi", {{1, rows}, {}, {}, 0}, false, "INVALID", {}});
  ASSERT_EQ(announced.size(), 1U);
  EXPECT_EQ(announced[0].message, "'plane' was refused: grid.y is 70000, over the limit of 65535");
  EXPECT_EQ(checker.summary().launches(KernelStatus::Checked), 3U);
}

TEST_F(CheckerTest, ReportsAnUnexplainedRefusalOfALaunchButNotOfAGraphCall) {
  checker.onRefusal({"k", {}, true, "INVALID", {}});
  EXPECT_TRUE(announced.empty());
  checker.onRefusal({"k", {}, false, "INVALID", {}});
  EXPECT_EQ(announced.at(0).message, "'k' was refused: INVALID");
}

TEST_F(CheckerTest, CountsWhatItCannotReadAsUnchecked) {
  launch("absent", {}, {});
  checker.onModuleUnload({nullptr, module, {}});
  checker.onModuleLoad({nullptr, module, "not a cubin"});
  launch("plane", {16}, {16});
  launch("_ZN3cub4sortEv", {16}, {16});
  EXPECT_TRUE(checker.checkNow().empty());
  EXPECT_EQ(checker.summary().launches(KernelStatus::Unchecked), 2U);
  EXPECT_EQ(checker.summary().launches(KernelStatus::Vendor), 1U);
}

TEST_F(CheckerTest, KeepsOneRecordOfAKernelThatIsReloaded) {
  launch("line", {}, {});
  checker.onModuleUnload({nullptr, module, {}});
  checker.onModuleLoad({nullptr, module, test::readCubin("sm_90")});
  launch("line", {}, {});
  ASSERT_EQ(checker.summary().kernels.size(), 1U);
  EXPECT_EQ(checker.summary().kernels[0].launches, 2U);
}

TEST_F(CheckerTest, LosesNoLaunchOfEightThreadsAndBoundsItsShapes) {
  std::vector<std::thread> threads(8);
  for (std::thread &thread : threads)
    thread = std::thread([this] {
      for (std::uint32_t grid = 1; grid <= 5000; ++grid)
        launch("line", {grid}, {32});
    });
  for (std::thread &thread : threads)
    thread.join();
  EXPECT_EQ(checker.summary().launches(KernelStatus::Checked), 40000U);
  EXPECT_EQ(checker.summary().kernels.at(0).shapes.size(), Kernel::maxShapes);
}

} // namespace
} // namespace dimcheck::launch
