#include "relax.h"

#include <dimcheck/gtest.h>

#include <cuda_runtime_api.h>

#include <iostream>

namespace {

// Sizes that are no multiple of the block, and differ, show the most bugs.
constexpr int kWidth = 250;
constexpr int kHeight = 190;

class Relax : public testing::Test {
protected:
  void SetUp() override {
    int devices = 0;
    if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0)
      GTEST_SKIP() << "no GPU";
    for (float **plate : {&in, &out}) {
      ASSERT_EQ(cudaMalloc(reinterpret_cast<void **>(plate), kBytes), cudaSuccess);
      ASSERT_EQ(cudaMemset(*plate, 0, kBytes), cudaSuccess);
    }
  }
  void TearDown() override {
    cudaFree(in);
    cudaFree(out);
  }

  static constexpr size_t kBytes = sizeof(float) * kWidth * kHeight;
  float *in = nullptr;
  float *out = nullptr;
};

TEST_F(Relax, LaunchesSquareBlocks) {
  const auto launches = dimcheck::recordLaunches([&] { relax(in, out, kWidth, kHeight); });
  EXPECT_THAT(launches, testing::ElementsAre(dimcheck::HasBlock(16, 16)));
}

TEST_F(Relax, WritesEveryPointOnce) {
  const dimcheck::Coverage written =
      dimcheck::traceWrites(out, {kWidth, kHeight}, [&] { relax(in, out, kWidth, kHeight); });
  EXPECT_THAT(written, dimcheck::CoveredExactlyOnce());
}

TEST_F(Relax, VisitsEveryPointOnce) {
  const dimcheck::Coverage visited =
      dimcheck::countVisits({kWidth, kHeight}, [&] { relax(in, out, kWidth, kHeight); });
  EXPECT_THAT(visited, dimcheck::CoveredExactlyOnce());
}

// Prints what a failing test would show.
TEST_F(Relax, TheBugIsCaught) {
  const dimcheck::Coverage written = dimcheck::traceWrites(
      out, {kWidth, kHeight}, [&] { relaxWithBug(in, out, kWidth, kHeight); });
  EXPECT_THAT(written, testing::Not(dimcheck::CoveredAtLeastOnce()));
  std::cout << written;
  written.saveSvg("coverage-map.svg");
}

} // namespace
