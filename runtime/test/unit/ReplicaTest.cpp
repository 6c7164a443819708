#include "probe/replica/Replica.h"
#include "Cubins.h"
#include "probe/replica/Treatment.h"
#include "support/Strings.h"

#include <gmock/gmock.h>

#include <cstring>
#include <memory>
#include <random>
#include <unistd.h>

namespace dimcheck::probe {
namespace {

using Listing = std::vector<std::string>;

unsigned architectureOf(const std::string &name) {
  return std::stoul(name.substr(std::strlen("sm_")));
}

/// sm_86 to sm_88 have the encodings of their neighbours.
std::vector<std::string> cubinsWithReplicas() {
  const std::set<unsigned> architectures = {70, 75, 80, 89, 90};
  std::vector<std::string> names;
  for (const std::string &name : test::cubinNames())
    if (architectures.count(architectureOf(name)) != 0 && name != "sm_90-rdc")
      names.push_back(name);
  return names;
}

/// The instructions of each function, in nvdisasm's words.
std::map<std::string, Listing> disassemble(const std::string &image) {
  const std::string path = concat(testing::TempDir(), "replica-", getpid(), ".cubin");
  std::ofstream(path, std::ios::binary) << image;
  const std::string command = "'" NVDISASM "' -c '" + path + "'";
  // NOLINTNEXTLINE(bugprone-command-processor): both paths are the test's own.
  const std::unique_ptr<FILE, int (*)(FILE *)> pipe(popen(command.c_str(), "r"), pclose);
  std::map<std::string, Listing> functions;
  std::string function;
  for (std::array<char, 4096> buffer;
       pipe && std::fgets(buffer.data(), buffer.size(), pipe.get());) {
    const std::string line = buffer.data();
    if (startsWith(line, ".text."))
      function = line.substr(std::strlen(".text."), line.rfind(':') - std::strlen(".text."));
    else if (const std::size_t at = line.find("*/ "); at != std::string::npos)
      functions[function].push_back(line.substr(line.find_first_not_of(' ', at + 2)));
  }
  std::remove(path.c_str());
  return functions;
}

bool has(const std::string &text, const char *part) { return text.find(part) != std::string::npos; }

/// "LDG" for "@P0 LDG.E R0, [R2] ;".
std::string mnemonicOf(const std::string &instruction) {
  const std::size_t begin = instruction[0] == '@' ? instruction.find(' ') + 1 : 0;
  return instruction.substr(begin, instruction.find_first_of(". ;", begin) - begin);
}

class EveryReplica : public testing::TestWithParam<std::string> {
protected:
  const Replica replica = makeReplica(test::readCubin(GetParam()), {Indexing::Steered});
};

INSTANTIATE_TEST_SUITE_P(Nvcc, EveryReplica, testing::ValuesIn(cubinsWithReplicas()));

/// One test, since nvdisasm is slow to start.
TEST_P(EveryReplica, IsContainedByNvdisasmsReading) {
  std::map<std::string, std::string> refused = {
      {"paint", "it uses a texture or a surface"},
      {"meetInPairs", "it uses a barrier other than the block's"}};
  if (architectureOf(GetParam()) == 90)
    refused["tensorStore"] = refused["tensorAdd"] = "it uses bulk copies";
  ASSERT_EQ(replica.problem, "");
  for (const auto &[name, kernel] : replica.kernels)
    EXPECT_EQ(kernel.problem, refused[name]) << name;
  if (std::string(NVDISASM).empty())
    GTEST_SKIP() << "nvdisasm was not found";

  const std::set<std::string> absent = {"STG", "RED",       "REDG",     "ATOMG",
                                        "BPT", "NANOSLEEP", "WARPSYNC", "CCTL"};
  const std::map<std::string, Listing> functions = disassemble(replica.image);
  std::map<std::string, int> seen;
  for (const auto &[function, writes] : replica.writes) {
    const Listing &code = functions.at(function);
    for (std::size_t i = 1; i < code.size(); ++i) {
      const std::string mnemonic = mnemonicOf(code[i]);
      const auto expect = [&, &function = function](const char *rule, bool holds) {
        ++seen[rule];
        EXPECT_TRUE(holds) << rule << " in " << function << ": " << code[i - 1] << code[i];
      };
      expect("a harmless instruction", absent.count(mnemonic) == 0);
      if (mnemonic == "ST" || mnemonic == "ATOM")
        expect("a write only if it is not global", startsWith(code[i], "@P6 "));
      if (mnemonic == "BAR")
        expect("a barrier only for a whole warp", startsWith(code[i - 1], "BRA.DIV"));
      if (has(code[i], "c[0x3][R") && !has(code[i], "[RZ]"))
        expect("a checked index", startsWith(code[i - 1], "@P6 LDL RZ, [RZ]"));
      if (has(code[i - 1], "SR_CTAID"))
        expect("a steered blockIdx", has(code[i], "LDC") && has(code[i], "c[0x0][0x11"));
    }
    for (const WriteSite &write : writes)
      EXPECT_EQ(mnemonicOf(code.at(write.offset / sizeof(sass::Instruction))), "LD") << function;
  }
  EXPECT_GE(seen.size(), 4U);
}

Listing listingOf(const std::string &cubin, Manner manner, const std::string &function) {
  return disassemble(makeReplica(test::readCubin(cubin), {Indexing::Native, manner}).image)
      .at(function);
}

TEST(Replica, AHurriedLoopAsksThePatchAndKeepsItsRegisters) {
  if (std::string(NVDISASM).empty())
    GTEST_SKIP() << "nvdisasm was not found";
  for (const char *cubin : {"sm_75", "sm_90"}) {
    std::string text;
    for (const std::string &instruction : listingOf(cubin, Manner::Hurried, "strided"))
      text += instruction;
    EXPECT_THAT(text,
                testing::ContainsRegex(R"(STL \[R1\+-0x8\], R0 ?;\s+LDL R0, \[R1\+-0x4\] ?;\s+)"
                                       R"(ISETP\.GT\.U32\.AND P., PT, R0, 0x0, PT ?;\s+)"
                                       R"(LDL R0, \[R1\+-0x8\] ?;\s+@P. BRA)"));
  }
}

TEST(Replica, ABlindOneLoadsZeros) {
  if (std::string(NVDISASM).empty())
    GTEST_SKIP() << "nvdisasm was not found";
  const Listing code = listingOf("sm_90", Manner::Blind, "reverse");
  EXPECT_THAT(code, testing::Not(testing::Contains(testing::HasSubstr("LDG"))));
  EXPECT_THAT(code, testing::Contains(testing::ContainsRegex("^MOV R[0-9]+, RZ")));
}

TEST(Replica, KnowsTheSizeAndKindOfEachWrite) {
  const Replica replica = makeReplica(test::readCubin("sm_90"), {Indexing::Native});
  const std::vector<WriteSite> &writes = replica.writes.at("swap");
  ASSERT_EQ(writes.size(), 2U);
  EXPECT_TRUE(writes[0].isAtomic && !writes[1].isAtomic);
  EXPECT_EQ(writes[0].bytes, 8U);
  EXPECT_EQ(replica.writes.at("line").at(0).bytes, 4U);
}

TEST(Replica, IsRefusedForChildLaunchesAndNewerArchitectures) {
  const auto problemOf = [](const std::string &name) {
    return makeReplica(test::readCubin(name), {Indexing::Steered}).problem;
  };
  EXPECT_EQ(problemOf("sm_90-rdc"), "its module launches kernels from the device");
  for (const std::string &name : test::cubinNames())
    if (architectureOf(name) > 90) {
      EXPECT_EQ(problemOf(name), concat("the probe does not know sm_", architectureOf(name)));
    }
}

TEST(Replica, AnUnknownInstructionIsRefused) {
  const sass::Instruction unknown = {{0x9ff, 0}};
  EXPECT_EQ(treatmentOf(unknown), Treatment::Refuse);
  EXPECT_EQ(whyRefused(unknown), "the probe cannot contain its instruction 0x9ff");
}

TEST(Replica, OfADamagedCubinHasAnImageOrAProblem) {
  const std::string image = test::readCubin("sm_90");
  std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    std::string damaged = image;
    for (int i = 0; i < 16; ++i)
      damaged[random() % image.size()] ^= '\x7f';
    const Replica replica = makeReplica(damaged, {Indexing::Steered});
    ASSERT_NE(replica.image.empty(), replica.problem.empty());
    refused += replica.image.empty() ? 1 : 0;
  }
  EXPECT_GT(refused, 0);
}

} // namespace
} // namespace dimcheck::probe
