#include "dialect/Chevrons.h"
#include "dialect/ClangCommand.h"
#include "dialect/DefaultChecks.h"
#include "llvm/Support/VirtualFileSystem.h"
#include "gmock/gmock.h"
#include <random>

namespace dimcheck::dialect {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Chevrons, ClosesEveryKindOfGap) {
  EXPECT_EQ(repairChevrons("k << <g, b >> > (x);"), "k <<< g, b >>>  (x);");
  EXPECT_EQ(repairChevrons("k< < <g, b> > >(x);"), "k<<<  g, b>>>  (x);");
  EXPECT_EQ(repairChevrons("k<<<g, b>>\r\n>(x);"), "k<<<g, b>>>\r\n(x);");
  EXPECT_EQ(repairChevrons("k<</*a*/<g, b>>>(x);"), "k<<</*a*/g, b>>>(x);");
  EXPECT_EQ(repairChevrons("k<T> << <n >> 5, 32 >> >(x);"), "k<T> <<< n >> 5, 32 >>> (x);");
  EXPECT_EQ(repairChevrons("#define GO << \\\n<1, 1 >> >\n"), "#define GO <<< \\\n1, 1 >>> \n");
}

TEST(Chevrons, ReachesTheEndOfALaunchThatHoldsALambda) {
  EXPECT_EQ(repairChevrons("k<<<[] { return 1; }(), 1>> >();"), "k<<<[] { return 1; }(), 1>>> ();");
}

TEST(Chevrons, LeavesLookAlikesAlone) {
  for (const char *Source :
       {"k<<<g, b>>>(x); A<B<C<int>> > nested;", "friend S &operator<< <T>(S &, V<W<X<T>> >);",
        "puts(\"k << <g, b >> >\");", "auto s = R\"(\" << < )\";", "// k << <g, b >> >\n", "<<"})
    EXPECT_EQ(repairChevrons(Source), std::nullopt) << Source;
}

TEST(Chevrons, KeepsTheOffsetOfEveryWord) {
  const char *Pieces[] = {"<", "<<", ">", ">>", " ", "\n", "a", ";", "(", ")", "{", "}"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed)
  for (int Round = 0; Round < 2000; ++Round) {
    std::string Source;
    for (int I = 0; I < 20; ++I)
      Source += Pieces[Random() % std::size(Pieces)];
    std::string Repaired = repairChevrons(Source).value_or(Source);
    ASSERT_EQ(Repaired.size(), Source.size());
    for (size_t I = 0; I < Source.size(); ++I)
      ASSERT_EQ(Source[I] == 'a', Repaired[I] == 'a') << Source;
  }
}

class Flags : public testing::Test {
protected:
  void addFile(const char *Path, const char *Text) {
    Files.addFile(Path, 0, llvm::MemoryBuffer::getMemBuffer(Text));
  }
  std::string read(const std::vector<std::string> &Command) {
    return toString(readBuildFlags(Command, "/build", Files, Result));
  }

  llvm::vfs::InMemoryFileSystem Files;
  BuildFlags Result;
};

TEST_F(Flags, ReadsWhatCMakeWritesForNvcc) {
  addFile("/build/includes.rsp", "-I\"/src/my include\" -isystem=/opt/lib\r\n");
  EXPECT_EQ(read({"ccache", "/opt/cuda/bin/nvcc", "-forward-unknown-to-host-compiler", "-DA=1",
                  "--options-file", "includes.rsp", "-std=c++20",
                  "--generate-code=arch=compute_86,code=[compute_86,sm_86]", "-Xcompiler=-fPIC",
                  "-x", "cu", "-rdc=true", "-c", "/src/a.cpp", "-o", "a.o"}),
            "");
  EXPECT_THAT(Result.IncludeDirs, ElementsAre("/src/my include"));
  EXPECT_THAT(Result.SystemIncludeDirs, ElementsAre("/opt/lib"));
  EXPECT_THAT(Result.Macros, ElementsAre("-DA=1"));
  EXPECT_THAT(Result.Architectures, Contains(86));
  EXPECT_THAT(Result.Other, IsEmpty());
  EXPECT_EQ(Result.Standard, "c++20");
  EXPECT_EQ(Result.ToolkitHint, "/opt/cuda");
  EXPECT_TRUE(Result.ForcesCuda);
}

TEST_F(Flags, SplitsListsForNvccAlone) {
  EXPECT_EQ(read({"nvcc", "-Ia,b", "-DX,Y=1\\,2", "-DS=\"p,q\""}), "");
  EXPECT_EQ(read({"clang++", "-DZ=3,4"}), "");
  EXPECT_THAT(Result.IncludeDirs, ElementsAre("/build/a", "/build/b"));
  EXPECT_THAT(Result.Macros, ElementsAre("-DX", "-DY=1,2", "-DS=\"p,q\"", "-DZ=3,4"));
}

TEST_F(Flags, TakesHostFlagsButNotThoseOfOtherTools) {
  EXPECT_EQ(read({"nvcc", "-Xcompiler", "-Wall -DH", "-Xcompiler=-isystem,/sys", "-Xptxas", "-DP"}),
            "");
  EXPECT_THAT(Result.Macros, ElementsAre("-DH"));
  EXPECT_THAT(Result.SystemIncludeDirs, ElementsAre("/sys"));
}

TEST_F(Flags, NamesWhatItCannotRead) {
  addFile("/build/loop.rsp", "-optf loop.rsp");
  EXPECT_THAT(read({"nvcc", "-optf", "loop.rsp"}), HasSubstr("include itself"));
  EXPECT_THAT(read({"nvcc", "@gone.rsp"}), HasSubstr("'/build/gone.rsp'"));
  EXPECT_THAT(read({"nvcc", "@/build"}), HasSubstr("not a regular file"));
  EXPECT_EQ(read({"nvcc", "-I"}), "'-I' needs a value");
}

TEST_F(Flags, ChoosesAnArchitectureThatClangKnows) {
  EXPECT_THAT(cudaFlags(Result, std::nullopt, ""), Contains("--cuda-gpu-arch=sm_80"));
  EXPECT_EQ(read({"nvcc", "-arch=sm_35", "-arch=native"}), "");
  EXPECT_THAT(cudaFlags(Result, std::nullopt, ""), Contains("--cuda-gpu-arch=sm_50"));
  EXPECT_EQ(read({"nvcc", "-gencode", "arch=compute_121a,code=sm_121a"}), "");
  EXPECT_THAT(cudaFlags(Result, std::nullopt, ""), Contains("--cuda-gpu-arch=sm_90"));
}

TEST(DefaultChecks, SurviveAListForOtherChecks) {
  EXPECT_EQ(withDefaultChecks("-*,misc-*"), "-*,misc-*,dimcheck-*");
  EXPECT_EQ(withDefaultChecks("-dimcheck-a,\n-*"), "-dimcheck-a,\n-*,dimcheck-*,-dimcheck-a");
  EXPECT_EQ(withDefaultChecks("-*, dimcheck-a"), "-*, dimcheck-a");
}

} // namespace
} // namespace dimcheck::dialect
