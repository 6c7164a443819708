#include "tool/Files.h"
#include "tool/report/Baseline.h"
#include "tool/report/Fixes.h"
#include "tool/report/LineHash.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/xxhash.h"
#include "gmock/gmock.h"

namespace dimcheck::tool {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

Finding findingAt(const std::string &File, unsigned Line, const std::string &Code = "") {
  Finding Found;
  Found.Check = "dimcheck-dim3-comma";
  Found.Where = {File, Line, 1, 1, Code};
  return Found;
}

FileResult resultOf(const std::string &File, std::vector<Finding> Findings) {
  FileResult Result;
  Result.File = File;
  Result.Findings = std::move(Findings);
  return Result;
}

// The values are those of github/codeql-action.
TEST(LineHash, IsGitHubs) {
  EXPECT_THAT(hashLines(""), testing::ElementsAre("c129715d7a2bc9a3:1"));
  for (const char *Text : {"a\nb\nc\nd", " a\r\nb\r\tc \nd"})
    EXPECT_THAT(hashLines(Text), testing::ElementsAre("271789c17abda88f:1", "54703d4cd895b18:1",
                                                      "180aee12dab6264:1", "a23a3dc5e078b07b:1"));
  std::vector<std::string> Repeated = hashLines(std::string(200, '\n'));
  EXPECT_EQ(Repeated[1], Repeated[0].substr(0, Repeated[0].size() - 1) + "2");
}

TEST(Paths, CompareByComponent) {
  EXPECT_FALSE(isWithin("/a/bc", "/a/b"));
  EXPECT_TRUE(isWithin("/a", "/"));
  EXPECT_EQ(commonPath("/a/bc/d", "/a/b"), "/a");
  EXPECT_EQ(relativePath("/a/b/c", "/a/d/e"), "../../b/c");
}

TEST(Merge, KeepsTwoFindingsOfOneMacroUseButNotTheirRepeats) {
  Finding InHeader = findingAt("/k.cuh", 3);
  Report Merged = mergeResults(
      {resultOf("/a.cu", {InHeader, InHeader}), resultOf("/b.cu", {InHeader, InHeader})});
  EXPECT_THAT(Merged.Findings, SizeIs(2));
}

TEST(Merge, WithholdsAFixThatAnyIncluderWithholds) {
  Finding Withheld = findingAt("/k.cuh", 3);
  Finding Offered = Withheld;
  Offered.Fix.emplace_back();
  Report Merged = mergeResults({resultOf("/a.cu", {Offered}), resultOf("/b.cu", {Withheld})});
  EXPECT_THAT(Merged.Findings.at(0).Fix, IsEmpty());
}

TEST(Baseline, AcceptsAsManyAsItRecordedWhateverTheLayout) {
  Report Before, After;
  Before.Findings = {findingAt("/old/a.cu", 1, "dim3 b = (1, 2); // caf\xE9")};
  After.Findings = {findingAt("/new/a.cu", 7, "\tdim3 b=(1,2);"),
                    findingAt("/new/a.cu", 9, "dim3 b = (1, 2);")};
  llvm::cantFail(Baseline::parse(Baseline::record(Before, "/old").text())).apply(After, "/new", {});
  ASSERT_THAT(After.Findings, SizeIs(1));
  EXPECT_EQ(After.Findings[0].Where.Line, 9U);
  EXPECT_THAT(After.Stale, IsEmpty());
}

TEST(Baseline, SaysHowItIsDamaged) {
  auto Complaint = [](const std::string &Text) {
    return toString(Baseline::parse(Text).takeError());
  };
  EXPECT_THAT(Complaint(R"({"version": 2})"), HasSubstr("version 2"));
  EXPECT_THAT(Complaint(R"({"version": 1, "findings": [{}]})"), HasSubstr("findings[0].file"));
  EXPECT_THAT(Complaint(std::string(1000000, '[')), HasSubstr("nests"));
}

class Fixing : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createTemporaryFile("fix", "cu", Path));
    Remover.setFile(Path);
    llvm::cantFail(replaceFile(Path, "abcdef"));
  }
  Finding replacing(unsigned Offset, unsigned Length, const std::string &Text) {
    Location Where{Path.c_str(), 1, 1, 1, ""};
    Finding Found;
    Found.Fix = {{Where, Where, Offset, Length, Text, llvm::xxh3_64bits("abcdef")}};
    return Found;
  }
  std::string contents() { return llvm::cantFail(readFile(Path))->getBuffer().str(); }

  llvm::SmallString<128> Path;
  llvm::FileRemover Remover;
};

TEST_F(Fixing, AppliesEqualEditsOnceAndLeavesOutOverlaps) {
  FixOutcome Outcome = applyFixes(
      {replacing(1, 2, "X"), replacing(1, 2, "X"), replacing(2, 2, "Y"), replacing(3, 0, "Z")});
  EXPECT_EQ(contents(), "aXZdef");
  EXPECT_EQ(Outcome.Overlapping, 1U);
}

TEST_F(Fixing, LeavesAFileThatChangedMeanwhile) {
  llvm::cantFail(replaceFile(Path, "edited"));
  FixOutcome Outcome = applyFixes({replacing(0, 1, "X")});
  EXPECT_EQ(contents(), "edited");
  EXPECT_THAT(Outcome.Failures.at(0).second, HasSubstr("changed"));
}

} // namespace
} // namespace dimcheck::tool
