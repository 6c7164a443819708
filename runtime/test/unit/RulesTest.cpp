#include "launch/AxisRules.h"
#include "launch/LimitRules.h"
#include "launch/Vendor.h"
#include "support/Strings.h"

#include <gtest/gtest.h>

namespace dimcheck::launch {
namespace {

constexpr Features line = ThreadX | BlockX | BlockDimX | Store;
constexpr Features plane = line | ThreadY | BlockY | BlockDimY;
constexpr Features volume = plane | ThreadZ | BlockZ | BlockDimZ;
constexpr Features y = ThreadY | BlockY;
constexpr Features z = ThreadZ | BlockZ;

Features missing(Features code, Dim3 grid, Dim3 block) {
  return missingIndices({code, code}, {grid, block, {}, 0});
}

Features unused(Features code, Dim3 grid, Dim3 block, Dim3 cluster = {}) {
  return unusedIndices({code, code}, {grid, block, cluster, 0});
}

TEST(MissingAxis, NeedsBothExtentsToBeOne) {
  EXPECT_EQ(missing(plane, {16}, {16}), y);
  EXPECT_EQ(missing(plane & ~BlockDim, {16}, {16}), y);
  EXPECT_EQ(missing(plane, {16, 2}, {16}), 0U);
  EXPECT_EQ(missing(plane, {16}, {16, 2}), 0U);
}

TEST(MissingAxis, ExemptsKernelsThatReadGridDim) {
  EXPECT_EQ(missing(plane | GridDimX, {16}, {16}), 0U);
  EXPECT_EQ(missing(volume | GridDimZ, {16}, {16}), 0U);
}

TEST(MissingAxis, AllowsABatchOrARowsPerBlockOfOne) {
  EXPECT_EQ(missing(line | BlockY, {16}, {16}), 0U);
  EXPECT_EQ(missing(line | ThreadY, {16}, {32}), 0U);
  EXPECT_EQ(missing(plane | BlockZ, {4, 4}, {16, 16}), 0U);
}

TEST(MissingAxis, CoversVolumes) {
  EXPECT_EQ(missing(volume, {4}, {8}), y | z);
  EXPECT_EQ(missing(volume, {4, 4}, {8, 8}), z);
  EXPECT_EQ(missing(volume & ~BlockDim, {4, 4}, {8, 8}), z);
  EXPECT_EQ(missing(volume, {4, 4, 4}, {8, 8}), 0U);
  EXPECT_EQ(missing(volume, {4, 4}, {128}), 0U);
}

TEST(MissingAxis, DoesNotTakeAThreadRankForACoordinate) {
  EXPECT_EQ(missing(plane | ThreadZ, {16}, {128}), 0U);
  EXPECT_EQ(missing(plane | z, {16}, {128}), 0U);
}

TEST(MissingAxis, CoversKernelsForOneBlockUnlessTheyLinearise) {
  EXPECT_EQ(missing(ThreadX | ThreadY, {}, {16}), ThreadY);
  EXPECT_EQ(missing(ThreadX | ThreadY, {}, {16, 16}), 0U);
  EXPECT_EQ(missing(ThreadX | ThreadY | BlockDimX, {}, {16}), 0U);
}

TEST(AxisRules, GiveACallThroughAPointerTheBenefitOfTheDoubt) {
  EXPECT_EQ(missingIndices({line, plane}, {{16}, {16}, {}, 0}), 0U);
  EXPECT_EQ(missingIndices({plane, plane | GridDimY}, {{16}, {16}, {}, 0}), 0U);
  EXPECT_EQ(unusedIndices({line, plane}, {{16}, {16, 16}, {}, 0}), 0U);
}

TEST(UnusedAxis, NamesEachExtentThatIsNotRead) {
  EXPECT_EQ(unused(line, {4}, {16}), 0U);
  EXPECT_EQ(unused(line, {4, 1, 2}, {16, 16}), ThreadY | BlockZ);
  EXPECT_EQ(describeUnused(ThreadY | BlockZ, {{4, 1, 2}, {16, 16}, {}, 0}).message,
            "never reads threadIdx.y or blockIdx.z, but is launched with block.y = 16 and "
            "grid.z = 2");
}

TEST(UnusedAxis, ExemptsOnlyTheAxesThatAnotherIdentityCovers) {
  EXPECT_EQ(unused(Store | GlobalCounter, {4}, {32}), 0U);
  EXPECT_EQ(unused(Store | HardwareId, {4}, {32}), 0U);
  EXPECT_EQ(unused(Store | LaneId, {4}, {32}), BlockX);
  EXPECT_EQ(unused(Store | SharedCounter, {4}, {32}), BlockX);
  EXPECT_EQ(unused(Store | ClusterRank, {4, 2}, {}, {4}), BlockY);
}

TEST(UnusedAxis, IsNotExcusedBySharedMemory) {
  EXPECT_EQ(unused(Store | ThreadX | ClusterRank, {4}, {16, 16}), BlockX | ThreadY);
}

TEST(UnusedAxis, NeedsRepeatsToDoHarm) {
  EXPECT_EQ(unused(0, {4}, {32}), 0U);
  EXPECT_EQ(unused(Accumulate, {4}, {32}), 0U);
  EXPECT_EQ(unused(Accumulate | ThreadX | BlockX, {4}, {32, 2}), ThreadY);
}

std::string broken(const hook::Shape &shape, const hook::Limits &limits = {}) {
  std::vector<std::string> messages;
  for (const Violation &violation : findViolations(shape, limits))
    messages.push_back(violation.message);
  return join(messages, "; ");
}

TEST(LaunchLimits, AreInclusive) {
  EXPECT_EQ(broken({{0x7fffffff, 65535, 65535}, {1024}, {}, 0}), "");
  EXPECT_EQ(broken({{}, {4, 4, 64}, {}, 0}), "");
}

TEST(LaunchLimits, NameTheValueAndTheLimit) {
  EXPECT_EQ(broken({{}, {64, 64}, {}, 0}), "the block has 4096 threads, over the limit of 1024");
  EXPECT_EQ(broken({{1, 65536}, {1, 1, 65}, {}, 0}),
            "block.z is 65, over the limit of 64; grid.y is 65536, over the limit of 65535");
  EXPECT_EQ(broken({{0}, {32}, {}, 0}), "grid.x is 0, and must be at least 1");
}

TEST(LaunchLimits, ExplainNegativeExtents) {
  EXPECT_EQ(findViolations({{-3U}, {}, {}, 0}, {}).at(0).advice,
            "As an int that is -3: check the arithmetic.");
  EXPECT_EQ(findViolations({{}, {1U << 31, 1U << 31, 4}, {}, 0}, {}).at(0).limit, "threads");
}

TEST(LaunchLimits, IncludeTheKernelsOwn) {
  hook::Limits limits;
  limits.kernelThreads = 128;
  limits.residentBlocks = 100;
  EXPECT_EQ(broken({{101}, {129}, {}, 0}, limits),
            "the block has 129 threads, over this kernel's own limit of 128; the cooperative grid "
            "has 101 blocks, over the 100 that fit on the device at once");
}

TEST(LaunchLimits, SayWhetherMoreSharedMemoryCanBeHad) {
  hook::Limits limits;
  limits.staticSharedBytes = 1024;
  limits.dynamicSharedBytes = 48128;
  limits.deviceSharedBytes = 100000;
  EXPECT_EQ(broken({{}, {}, {}, 48128}, limits), "");
  EXPECT_EQ(
      broken({{}, {}, {}, 48129}, limits),
      "dynamic shared memory is 48129 bytes, over the limit of 48128 beside 1024 static bytes");
  EXPECT_TRUE(startsWith(findViolations({{}, {}, {}, 98976}, limits).at(0).advice, "Raise"));
  EXPECT_TRUE(startsWith(findViolations({{}, {}, {}, 98977}, limits).at(0).advice, "Use less"));
}

TEST(LaunchLimits, IncludeClusters) {
  EXPECT_EQ(broken({{7}, {}, {2}, 0}), "grid.x is 7, not a multiple of the cluster's 2");
  EXPECT_EQ(broken({{16}, {}, {16}, 0}), "the cluster has 16 blocks, over the limit of 8");
  hook::Limits limits;
  limits.kernelCluster = Dim3{1, 2};
  EXPECT_EQ(broken({{4, 3}, {}, {}, 0}, limits), "grid.y is 3, not a multiple of the cluster's 2");
  EXPECT_EQ(broken({{4, 4}, {}, {4}, 0}, limits),
            "the cluster is (4, 1, 1), but the kernel was compiled for (1, 2, 1)");
}

TEST(Vendor, IsNotAUsersKernelThatMentionsOne) {
  EXPECT_TRUE(isVendorKernel("void cub::CUB_300001::detail::Onesweep<int>(int*)"));
  EXPECT_FALSE(isVendorKernel("void mine<thrust::complex<float> >(thrust::complex<float>*)"));
  EXPECT_FALSE(isVendorKernel("cube(float*)"));
  EXPECT_TRUE(isVendorLibrary("/opt/lib/libcublasLt.so.13"));
  EXPECT_FALSE(isVendorLibrary("/src/libcublas-tests/app"));
}

} // namespace
} // namespace dimcheck::launch
