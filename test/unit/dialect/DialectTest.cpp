#include "dialect/Chevrons.h"
#include "dialect/ClangCommand.h"
#include "dialect/DefaultChecks.h"
#include "dialect/HostBranches.h"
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
  EXPECT_THAT(Result.Macros, ElementsAre("-DA=1", "-D__CUDACC_RDC__"));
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
  EXPECT_EQ(read({"nvcc", "-arch=sm_35"}), "");
  EXPECT_THAT(cudaFlags(Result, std::nullopt, ""), Contains("--cuda-gpu-arch=sm_50"));
  EXPECT_EQ(read({"nvcc", "-gencode", "arch=compute_121a,code=sm_121a"}), "");
  EXPECT_THAT(cudaFlags(Result, std::nullopt, ""), Contains("--cuda-gpu-arch=sm_121a"));
  limitToOldestClang(Result);
  EXPECT_THAT(cudaFlags(Result, std::nullopt, ""), Contains("--cuda-gpu-arch=sm_90a"));
}

TEST_F(Flags, TakesTheArchitectureThatTheSourceIsCompiledFor) {
  EXPECT_EQ(read({"nvcc", "-gencode", "arch=compute_70,code=[sm_75,sm_86]"}), "");
  EXPECT_THAT(Result.Architectures, ElementsAre(70));
  EXPECT_EQ(read({"nvcc", "-arch=all-major"}), "");
  EXPECT_THAT(cudaFlags(Result, std::nullopt, ""), Contains("--cuda-gpu-arch=sm_90"));
}

TEST_F(Flags, DefinesWhatTheHostCompilerWould) {
  EXPECT_EQ(read({"nvcc", "-Xcompiler=-fopenmp,-mssse3", "-Xcompiler", "/EHsc /DNAME=1",
                  "--default-stream", "per-thread", "/Data/a.cu"}),
            "");
  EXPECT_THAT(Result.Macros, ElementsAre("-D_OPENMP=201511", "-D__SSE3__", "-D__SSSE3__",
                                         "-DNAME=1", "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1"));
  EXPECT_EQ(read({"nvcc", "-Xcompiler", "-march=haswell"}), "");
  EXPECT_THAT(Result.Macros, Contains("-D__AVX2__"));
}

TEST_F(Flags, KeepsAnEmptyValue) {
  EXPECT_EQ(read(splitCommandLine(R"(nvcc -Xcompiler "" -Xptxas -DP -Xcompiler '' -DA)")), "");
  EXPECT_THAT(Result.Macros, ElementsAre("-DA"));
}

TEST_F(Flags, ReadsTheEnvironmentAroundTheCommand) {
  EXPECT_EQ(read({"env", "NVCC_APPEND_FLAGS=-DC", "NVCC_PREPEND_FLAGS=-DA", "nvcc", "-DB"}), "");
  EXPECT_THAT(Result.Macros, ElementsAre("-DA", "-DB", "-DC"));
}

TEST_F(Flags, TakesCppForCudaUnderNvccWrapper) {
  EXPECT_EQ(read({"/kokkos/bin/nvcc_wrapper", "--host-only", "a.cpp"}), "");
  EXPECT_FALSE(Result.ForcesCuda);
  EXPECT_EQ(read({"/kokkos/bin/nvcc_wrapper", "-c", "a.cpp"}), "");
  EXPECT_TRUE(Result.ForcesCuda);
}

TEST_F(Flags, UsesTheLibraryOfTheHostCompiler) {
  for (const char *Path : {"/gcc/bin/g++-11", "/gcc/lib/gcc/x86_64-linux/11/crtbegin.o",
                           "/gcc/lib/gcc/x86_64-linux/13/crtbegin.o", "/gcc/include/c++/11/map",
                           "/gcc/include/c++/13/map"})
    addFile(Path, "");
  ASSERT_FALSE(Files.setCurrentWorkingDirectory("/"));
  EXPECT_EQ(read({"nvcc", "-ccbin", "/gcc/bin/g++-11"}), "");
  EXPECT_THAT(Result.Other, ElementsAre("--gcc-install-dir=/gcc/lib/gcc/x86_64-linux/11"));
}

TEST(HostBranches, AreTakenWhereOnlyTheyLaunch) {
  EXPECT_EQ(takeHostBranches("#ifndef __CUDA_ARCH__\nk<<<1, 1>>>();\n#endif"),
            "#ifndef __HOST_PASS__\nk<<<1, 1>>>();\n#endif");
  EXPECT_EQ(takeHostBranches("#if defined(__CUDA_ARCH__)\nf();\n#else\nk<<<1, 1>>>();\n#endif"),
            "#if defined(__HOST_PASS__)\nf();\n#else\nk<<<1, 1>>>();\n#endif");
  for (const char *Source :
       {"#ifndef __CUDA_ARCH__\nf();\n#endif\nk<<<1, 1>>>();",
        "#if __CUDA_ARCH__ >= 350\nchild<<<1, 1>>>();\n#endif",
        "#if __CUDA_ARCH__ >= 800\na<<<1, 1>>>();\n#else\nb<<<1, 1>>>();\n#endif", "#endif"})
    EXPECT_EQ(takeHostBranches(Source), std::nullopt) << Source;
}

TEST(DefaultChecks, SurviveAListForOtherChecks) {
  EXPECT_EQ(withDefaultChecks("-*,misc-*"), "-*,misc-*,dimcheck-*");
  EXPECT_EQ(withDefaultChecks("-dimcheck-a,\n-*"), "-dimcheck-a,\n-*,dimcheck-*,-dimcheck-a");
  EXPECT_EQ(withDefaultChecks("-*, dimcheck-a"), "-*, dimcheck-a");
}

} // namespace
} // namespace dimcheck::dialect
