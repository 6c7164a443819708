#include "tool/project/Outline.h"
#include "tool/run/HeaderPlan.h"
#include "tool/run/Progress.h"
#include "tool/run/Wire.h"
#include "gmock/gmock.h"

namespace dimcheck::tool {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(Outline, TakesNoIncludeGuardForACondition) {
  Outline Found = outlineDirectives("#ifndef _GUARD\n#include <a.h>\n#ifndef B\n#include <b.h>\n"
                                    "#endif\n#endif\n#ifdef C\n#include <c.h>\n#endif\n");
  ASSERT_EQ(Found.Includes.size(), 3U);
  EXPECT_FALSE(Found.Includes[0].IsConditional);
  EXPECT_TRUE(Found.Includes[1].IsConditional && Found.Includes[2].IsConditional);
}

TEST(Outline, FindsIncludesAndTheMacrosThatSwitchCudaOn) {
  Outline Found = outlineDirectives("\xEF\xBB\xBF#include <a.h>\r\n"
                                    "#if defined(GPU)\n  #  include \"cuda_runtime.h\"\n#endif\n"
                                    "#ifdef HIP\n#else\n#include <cuda_runtime.h>\n#endif\n"
                                    "#ifdef MY_USE_CUDA\n#define N 1\n#define F(x) x\n#endif\n"
                                    "#if HAVE_CUDA == 1\n#endif\n#if HAS_CUDA == 0\n#endif\n"
                                    "#ifdef __NVCC__\n#include <cuda_runtime.h>\n#endif\n");
  ASSERT_EQ(Found.Includes.size(), 4U);
  EXPECT_EQ(Found.Includes[0].Name, "a.h");
  EXPECT_FALSE(Found.Includes[1].Angled);
  EXPECT_THAT(Found.CudaSwitches, ElementsAre("GPU", "MY_USE_CUDA", "HAVE_CUDA", "HAS_CUDA"));
  EXPECT_THAT(outlineDirectives("#ifndef GUARD\n#define N 1\n#endif\n").Defines, ElementsAre("N"));
}

TEST(Outline, TakesADefaultForNoDefinition) {
  Outline Found = outlineDirectives("#ifndef GUARD\n#define GUARD // of the file\n"
                                    "#ifndef USE_CUDA\n#define USE_CUDA 0\n#endif\n#endif\n");
  EXPECT_THAT(Found.Defines, ElementsAre("GUARD"));
}

TEST(Outline, ChoosesCudaWhereABackendMustBeChosen) {
  std::string Choice = "#ifdef FOR_HIP\n#elif defined(FOR_CUDA)\n#else\n";
  EXPECT_THAT(outlineDirectives(Choice + "#error no backend\n#endif\n").CudaSwitches,
              ElementsAre("FOR_CUDA"));
  EXPECT_TRUE(outlineDirectives(Choice + "#endif\n#error unrelated\n").CudaSwitches.empty());
}

TEST(Outline, FindsSwitchesWhoseWordsAreJoined) {
  EXPECT_THAT(outlineDirectives("#ifdef USECUDA\n#endif\n#if MY_HAVEGPU\n#endif\n"
                                "#ifdef DO_NOT_USECUDA\n#endif\n#ifdef USECUDAFFT\n#endif\n")
                  .CudaSwitches,
              ElementsAre("USECUDA", "MY_HAVEGPU"));
}

TEST(Outline, FindsHowTheLibrariesAreConfigured) {
  EXPECT_THAT(
      outlineDirectives("#define N 4\n#ifdef OLD\n#define CUB_NS_PREFIX namespace a { // b\n"
                        "#endif\n#define THRUST_CHECK(x) x\n#define CUB_CALL \\\n f()\n")
          .LibrarySettings,
      ElementsAre(testing::ContainsRegex("^CUB_NS_PREFIX +namespace a \\{$")));
}

TEST(Outline, FindsACudaSwitchInAnyCondition) {
  EXPECT_THAT(
      outlineDirectives("#ifndef HAVE_CUDA // not USE_CUDA\n"
                        "#elif A / 2 || !defined(B) && ENABLE_GPU\n#elif _CUDA_ENABLED\n#endif\n")
          .CudaSwitches,
      ElementsAre("HAVE_CUDA", "ENABLE_GPU", "_CUDA_ENABLED"));
}

TEST(Outline, FindsTheMacrosThatEveryLaunchNeeds) {
  EXPECT_THAT(outlineDirectives("// k<<<1, 1>>>\n#ifdef FAST\n#if TRACE\nk<<<1, 1>>>();\n#endif\n"
                                "k<<<2, 1>>>();\n#endif\n")
                  .LaunchSwitches,
              ElementsAre("FAST"));
  EXPECT_THAT(
      outlineDirectives("#if A\nk<<<1, 1>>>();\n#else\nk<<<2, 1>>>();\n#endif\n").LaunchSwitches,
      IsEmpty());
  EXPECT_THAT(outlineDirectives("#if !defined(BLUR)\nfail();\n#else\nk<<<1, 1>>>();\n#endif\n")
                  .LaunchSwitches,
              ElementsAre("BLUR"));
  EXPECT_THAT(outlineDirectives("#ifndef BLUR\nk<<<1, 1>>>();\n#endif\n").LaunchSwitches,
              IsEmpty());
}

TEST(Outline, TakesOneOfSeveralMacrosThatEachLetLaunchesIn) {
  auto Switches = [](const std::string &Condition) {
    return outlineDirectives("#if " + Condition + "\nk<<<1, 1>>>();\n#endif\n").LaunchSwitches;
  };
  EXPECT_THAT(Switches("BUILD_A || BUILD_B"), ElementsAre("BUILD_A"));
  EXPECT_THAT(Switches("defined(FOR_HIP) || defined(FOR_NV) // either"), ElementsAre("FOR_NV"));
  EXPECT_THAT(Switches("defined(FAST) || defined(__CUDACC__)"), IsEmpty());
  EXPECT_THAT(Switches("FAST || !SLOW"), IsEmpty());
  EXPECT_THAT(Switches("A || B\nk<<<1, 1>>>();\n#endif\n#if C\n#elif B"), ElementsAre("B"));
}

TEST(Outline, TellsDefinitionsFromDeclarationsAndCalls) {
  EXPECT_THAT(outlineDefinitions("int declared(int);\n// int hidden() {\n"
                                 "__global__ void __launch_bounds__(256) k(void (*f)(int)) {}\n"
                                 "dim3 Shape::grid() const { return called(1); }"),
              ElementsAre("Shape::grid", "grid", "k"));
  EXPECT_THAT(outlineDefinitions("template <class T> std::vector<T> Box<T, 2>::sides() { }"),
              ElementsAre("Box::sides", "sides"));
  EXPECT_THAT(
      outlineDefinitions("class Own : Base { int count() const { return 1; } };\n"
                         "struct Split {\n#if A\n  int f() {\n#else\n  int g() {\n#endif\n  }\n};\n"
                         "struct Own *make() { }\nnamespace n { int after() { } }"),
      ElementsAre("after", "make"));
}

TEST(Outline, TakesNoMacroOfTheProjectForALibrarySetting) {
  EXPECT_THAT(outlineDirectives("#define CUDA_NO_TENSOR_CORE\n#define CUDA_FORCE_INLINE inline\n"
                                "#define CG_MAX_ITER 50\n#define _CG_ABI_EXPERIMENTAL\n")
                  .LibrarySettings,
              ElementsAre("_CG_ABI_EXPERIMENTAL "));
}

Unit including(std::set<std::string> Headers) {
  Unit Source;
  Source.LibraryHeaders = std::move(Headers);
  return Source;
}

TEST(HeaderPlan, PrecompilesNothingForTwoFiles) {
  EXPECT_THAT(planHeaders({including({"vector"}), including({"vector"})}).Layers, IsEmpty());
}

TEST(HeaderPlan, GivesGlobalNamesOnlyToFilesThatAllIncludeThem) {
  Unit Heavy = including({"thrust/sort.h", "cuda_fp16.h", "mine.h"});
  HeaderPlan Plan = planHeaders({including({}), Heavy, Heavy, Heavy});
  ASSERT_EQ(Plan.Layers.size(), 3U);
  EXPECT_THAT(Plan.Layers[0].Headers, IsEmpty());
  EXPECT_THAT(Plan.Layers[1].Headers, ElementsAre("cuda_fp16.h"));
  EXPECT_THAT(Plan.Layers[2].Headers, ElementsAre("thrust/sort.h"));
  EXPECT_THAT(Plan.LayerOfUnit, ElementsAre(0, 2, 2, 2));
}

TEST(HeaderPlan, KeepsApartFlagsThatChangeTheLibraries) {
  std::vector<Unit> Units(4);
  Units[0].Flags.Macros = {"-Dapp_EXPORTS"};
  Units[3].Flags.Macros = {"-D__CUDA_NO_HALF_OPERATORS__"};
  EXPECT_THAT(planHeaders(Units).LayerOfUnit, ElementsAre(0, 0, 0, std::nullopt));
}

TEST(HeaderPlan, GivesEachConfigurationOfALibraryItsOwnLayer) {
  Unit Plain = including({"thrust/sort.h"});
  Unit Wrapped = Plain;
  Wrapped.LibrarySettings = {"THRUST_WRAPPED_NAMESPACE mine"};
  HeaderPlan Plan = planHeaders({Plain, Plain, Wrapped, Wrapped, Wrapped});
  EXPECT_THAT(Plan.LayerOfUnit, ElementsAre(0, 0, 1, 1, 1));
  ASSERT_EQ(Plan.Layers.size(), 2U);
  EXPECT_EQ(Plan.Layers[1].Source.LibrarySettings, Wrapped.LibrarySettings);
}

TEST(HeaderPlan, PlansForTheCudaFilesAroundAChangedOne) {
  auto Completed = [](std::set<std::string> Headers) {
    Unit Source = including(std::move(Headers));
    Source.Includes.Files = {"a.cu"};
    return Source;
  };
  Project Sources;
  Sources.Inference = std::make_unique<FlagInference>(std::vector<std::string>(), "");
  Sources.Units = {Completed({"vector", "map"})};
  Sources.Others = {Completed({"vector", "thrust/sort.h"})};
  EXPECT_FALSE(planCudaLayer(Sources));
  Sources.Others.push_back(Completed({"vector"}));
  HeaderLayer Layer = planCudaLayer(Sources).value_or(HeaderLayer());
  EXPECT_THAT(Layer.Headers, ElementsAre("vector"));
  EXPECT_TRUE(fitsLayer(Sources.Others[0], Layer));
  Sources.Others[0].Flags.Macros = {"-D__CUDA_NO_HALF_OPERATORS__"};
  EXPECT_FALSE(fitsLayer(Sources.Others[0], Layer));
}

TEST(Wire, CarriesAnyBytes) {
  FileResult Sent;
  Sent.File = std::string("caf\xE9\0.cu", 8);
  Sent.State = Status::Partial;
  Sent.Findings.emplace_back().Fix.emplace_back().FileHash = UINT64_MAX;
  FileResult Received = decodeResult(encodeResult(Sent));
  EXPECT_EQ(Received.File, Sent.File);
  EXPECT_EQ(Received.State, Status::Partial);
  EXPECT_EQ(Received.Findings.at(0).Fix.at(0).FileHash, UINT64_MAX);
}

TEST(Wire, ReplacesWhatWasLearntBefore) {
  Lessons Later, Earlier{{}, true, {"map"}};
  Later.Repairs.include({"vector"});
  auto &Names = std::get<dialect::AbsentNames &>(Later.Repairs.lessons());
  Names.scope({"cv"}).Nested["Vec"].Parameters = {false, true};
  std::get<dialect::AbsentNames &>(Earlier.Repairs.lessons()).scope({"gone"});
  decodeLessons(encodeLessons(Later), Earlier);
  EXPECT_EQ(Earlier.MayBlameHeaders, std::nullopt);
  EXPECT_THAT(Earlier.Wanted, IsEmpty());
  EXPECT_THAT(Earlier.Repairs.headers(), ElementsAre("vector"));
  auto &Global = std::get<dialect::AbsentNames &>(Earlier.Repairs.lessons()).Global;
  ASSERT_EQ(Global.Nested.size(), 1U);
  EXPECT_THAT(Global.Nested["cv"].Nested["Vec"].Parameters,
              testing::Optional(ElementsAre(false, true)));
}

TEST(Progress, GivesALogALineEveryTenSeconds) {
  std::string Log;
  llvm::raw_string_ostream Stream(Log);
  Progress Bar(5, Progress::Lines, Stream);
  Progress::Clock::time_point Start = Progress::Clock::now();
  for (int Seconds : {1, 11, 12, 20, 22})
    Bar.advance(Start + std::chrono::seconds(Seconds));
  EXPECT_EQ(Log, "dimcheck: 2 of 5 files\ndimcheck: 5 of 5 files\n");
}

} // namespace
} // namespace dimcheck::tool
