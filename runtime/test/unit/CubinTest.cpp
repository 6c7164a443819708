#include "launch/Cubin.h"
#include "Cubins.h"
#include "launch/Sass.h"

#include <gtest/gtest.h>

#include <array>
#include <cstring>
#include <elf.h>
#include <memory>
#include <random>

namespace dimcheck::launch {
namespace {

constexpr Features registers = ThreadIdx | BlockIdx | BlockDim | GridDim;
constexpr Features alongX = ThreadX | BlockX | BlockDimX;
constexpr Features alongY = ThreadY | BlockY | BlockDimY;
constexpr Features alongZ = ThreadZ | BlockZ | BlockDimZ;

class EveryCubin : public testing::TestWithParam<std::string> {
protected:
  const unsigned architecture = std::stoul(GetParam().substr(std::strlen("sm_")));
  const CubinScan scan = scanCubin(test::readCubin(GetParam()));

  Features of(const char *kernel, Features wanted) const {
    return scan.kernels.at(kernel).certain & wanted;
  }
};

INSTANTIATE_TEST_SUITE_P(Nvcc, EveryCubin, testing::ValuesIn(test::cubinNames()));

TEST_P(EveryCubin, FindsIndicesAndExtents) {
  ASSERT_EQ(scan.problem, "");
  EXPECT_EQ(of("empty", ~0U), 0U);
  EXPECT_EQ(of("line", registers), alongX);
  EXPECT_EQ(of("plane", registers), alongX | alongY);
  EXPECT_EQ(of("volume", registers), alongX | alongY | alongZ);
  EXPECT_EQ(of("strided", registers), alongX | alongY | GridDimX | GridDimY);
  EXPECT_EQ(of("linearised", registers), alongX | alongY | GridDimX);
  EXPECT_EQ(of("gridDepth", registers), GridDimZ);
  EXPECT_EQ(scan.kernels.count("_Z3rowv"), 0U) << "a device function is no kernel";
}

TEST_P(EveryCubin, FollowsCalls) {
  EXPECT_EQ(of("throughCallees", registers), ThreadX | alongY);
  EXPECT_TRUE(hasAll(scan.kernels.at("throughPointer").possible, ThreadX | ThreadZ));
  EXPECT_EQ(scan.kernels.at("line").possible & registers, alongX);
}

TEST_P(EveryCubin, FindsOtherWaysToShareOutWork) {
  constexpr Features counters = GlobalCounter | SharedCounter;
  EXPECT_EQ(of("queue", counters), GlobalCounter);
  EXPECT_NE(of("blockQueue", counters), 0U);
  EXPECT_EQ(of("sum", counters | Accumulate), Accumulate);
  EXPECT_EQ(of("sharedSum", counters | LaneId | HardwareId), 0U);
  EXPECT_EQ(of("reverse", counters | LaneId | HardwareId), 0U);
  EXPECT_EQ(of("byLane", LaneId), LaneId);
  EXPECT_EQ(of("byProcessor", HardwareId), HardwareId);
  if (architecture < 90)
    return;
  EXPECT_EQ(of("byClusterRank", ClusterRank), ClusterRank);
  EXPECT_EQ(of("byCluster", registers), BlockX);
  EXPECT_EQ(of("byClusterBlock", registers), BlockY);
}

TEST_P(EveryCubin, FindsStores) {
  EXPECT_EQ(of("line", Store), Store);
  EXPECT_EQ(of("paint", Store), Store);
  EXPECT_EQ(of("greet", Store), 0U);
  EXPECT_EQ(of("line", TensorStore | ChildLaunch), 0U);
  if (architecture < 90)
    return;
  EXPECT_EQ(of("tensorStore", TensorStore), TensorStore);
  EXPECT_EQ(of("tensorAdd", TensorStore), TensorStore);
}

TEST(Cubin, AParentKernelDoesNotReadItsChildsIndices) {
  const KernelCode parent = scanCubin(test::readCubin("sm_90-rdc")).kernels.at("parent");
  EXPECT_EQ(parent.certain & (registers | ChildLaunch), ChildLaunch);
}

/// The registers that an instruction reads, going by nvdisasm's text.
Features registersInText(const std::string &text, unsigned architecture) {
  const auto has = [&](const std::string &part) { return text.find(part) != std::string::npos; };
  const std::string bankZero = "c[0x0][0x";
  unsigned long first = has("c[0x0][RZ]") ? 0 : 1UL << 20;
  if (has(bankZero))
    first = std::stoul(text.substr(text.find(bankZero) + bankZero.size()), nullptr, 16);
  const unsigned long end = first + (!has("LDC") ? 4 : has(".128") ? 16 : has(".64") ? 8 : 4);

  Features found = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const unsigned long blockDim = (architecture >= 100 ? 0x360 : 0x0) + 4 * axis;
    const unsigned long gridDim = (architecture >= 100 ? 0x370 : 0xc) + 4 * axis;
    found |= has(std::string("SR_TID.") + "XYZ"[axis]) ? ThreadX << axis : 0;
    found |= has(std::string("SR_CTAID.") + "XYZ"[axis]) ? BlockX << axis : 0;
    found |= first <= blockDim && blockDim < end ? BlockDimX << axis : 0;
    found |= first <= gridDim && gridDim < end ? GridDimX << axis : 0;
  }
  return found;
}

TEST_P(EveryCubin, AgreesWithNvdisasmOnEachInstruction) {
  if (std::string(NVDISASM).empty())
    GTEST_SKIP() << "nvdisasm was not found";
  const std::string command = "'" NVDISASM "' -c -hex '" + test::cubinPath(GetParam()) + "'";
  // NOLINTNEXTLINE(bugprone-command-processor): both paths come from the build.
  const std::unique_ptr<FILE, int (*)(FILE *)> listing(popen(command.c_str(), "r"), pclose);
  ASSERT_TRUE(listing);

  // An instruction takes two lines, each of which ends in one word: /* 0x0123456789abcdef */
  std::array<char, 4096> line;
  std::array<std::uint64_t, 2> words = {};
  std::string text;
  std::size_t count = 0;
  while (std::fgets(line.data(), line.size(), listing.get()) != nullptr) {
    const char *word = std::strstr(line.data(), "/* 0x");
    if (word == nullptr)
      continue;
    words[count % 2] = std::stoull(word + 3, nullptr, 16);
    if (count++ % 2 == 0) {
      text = line.data();
      continue;
    }
    const std::string_view code(reinterpret_cast<const char *>(words.data()), sizeof words);
    ASSERT_EQ(scanInstructions(code, architecture) & registers, registersInText(text, architecture))
        << text;
  }
  EXPECT_GT(count, 500U);
}

TEST(DamagedCubin, IsUnreadableWhereverItIsCut) {
  for (const char *name : {"sm_80", "sm_90-G"}) {
    const std::string image = test::readCubin(name);
    for (std::size_t size = 0; size < image.size(); size += size < 200 ? 1 : 97) {
      // A copy of the exact size, so that AddressSanitizer sees any read past it.
      const std::vector<char> cut(image.data(), image.data() + size);
      const CubinScan scan = scanCubin({cut.data(), cut.size()});
      ASSERT_TRUE(scan.kernels.empty()) << name << " cut to " << size;
      ASSERT_EQ(scan.problem, "unreadable cubin: truncated");
    }
  }
}

TEST(DamagedCubin, NeverGivesKernelsBesideAProblem) {
  const std::string image = test::readCubin("sm_90-G");
  Elf64_Ehdr header;
  std::memcpy(&header, image.data(), sizeof header);
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string damaged = image;
    for (int i = 0; i < 8; ++i)
      damaged[header.e_shoff + random() % (image.size() - header.e_shoff)] ^= '\x7f';
    const CubinScan scan = scanCubin(damaged);
    ASSERT_TRUE(scan.kernels.empty() || scan.problem.empty());
    refused += scan.problem.empty() ? 0 : 1;
  }
  EXPECT_GT(refused, 0);
}

std::string withHeader(void (*change)(Elf64_Ehdr &)) {
  std::string image = test::readCubin("sm_90");
  Elf64_Ehdr header;
  std::memcpy(&header, image.data(), sizeof header);
  change(header);
  std::memcpy(image.data(), &header, sizeof header);
  return image;
}

TEST(CubinHeader, UnknownArchitectureIsNotGuessedAt) {
  const CubinScan scan = scanCubin(withHeader([](Elf64_Ehdr &h) {
    h.e_ident[EI_ABIVERSION] = 8;
    h.e_flags = 200 << 8;
  }));
  EXPECT_EQ(scan.problem, "unknown architecture sm_200");
  EXPECT_TRUE(scan.kernels.empty());
}

TEST(CubinHeader, OlderToolkitsKeepTheArchitectureInTheLowByte) {
  const CubinScan scan = scanCubin(withHeader([](Elf64_Ehdr &h) {
    h.e_ident[EI_ABIVERSION] = 7;
    h.e_flags = 0x5a055a;
  }));
  EXPECT_EQ(scan.kernels.at("line").certain & registers, alongX);
}

TEST(CubinHeader, HostCodeIsRefused) {
  EXPECT_EQ(scanCubin(withHeader([](Elf64_Ehdr &h) { h.e_machine = EM_X86_64; })).problem,
            "unreadable cubin: not for a GPU");
}

} // namespace
} // namespace dimcheck::launch
