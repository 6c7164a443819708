// Runs tests that make wrong launches, and checks that dimcheck::gtest fails exactly those. It does
// not include <dimcheck/gtest.h>: linking is enough.
#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdio>
#include <set>
#include <string>

namespace {

__device__ float plane[16][16];

__global__ void fill() {
  plane[blockIdx.y * blockDim.y + threadIdx.y][blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

TEST(Launches, RightAtFirst) { fill<<<1, dim3(16, 16)>>>(); }
TEST(Launches, Flat) { fill<<<1, 16>>>(); }
TEST(Launches, RightAfterwards) { fill<<<1, dim3(16, 16)>>>(); }
TEST(Launches, FlatAgain) { fill<<<1, 16>>>(); }
TEST(Launches, Refused) { fill<<<1, dim3(64, 64)>>>(); }

struct WrongSetUp : testing::Test {
  static void SetUpTestSuite() { fill<<<1, 8>>>(); }
};
TEST_F(WrongSetUp, Innocent) { fill<<<1, dim3(16, 16)>>>(); }

std::set<std::string> failures() {
  std::set<std::string> names;
  const testing::UnitTest &program = *testing::UnitTest::GetInstance();
  for (int i = 0; i < program.total_test_suite_count(); ++i) {
    const testing::TestSuite &suite = *program.GetTestSuite(i);
    if (suite.ad_hoc_test_result().Failed())
      names.insert(suite.name());
    for (int j = 0; j < suite.total_test_count(); ++j) {
      if (suite.GetTestInfo(j)->result()->Failed())
        names.insert(suite.GetTestInfo(j)->name());
    }
  }
  return names;
}

} // namespace

int main(int argc, char **argv) {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) {
    std::puts("skipped: no GPU");
    return 0;
  }
  testing::InitGoogleTest(&argc, argv);
  const std::set<std::string> expected = {"Flat", "FlatAgain", "Refused", "WrongSetUp"};
  if (RUN_ALL_TESTS() != 0 && failures() == expected)
    std::puts("exactly the wrong launches failed");
}
