// Causes, maps and matchers, with no GPU.
#include "HostModel.h"

#include <dimcheck/gtest.h>

#include <gtest/gtest-spi.h>

#include <fstream>
#include <sstream>

namespace dimcheck::coverage {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

bool everywhere(U64, U64, U64) { return true; }

/// The text after each "likely cause: ", joined.
std::string causes(HostModel &model) {
  const std::string prefix = "likely cause: ";
  std::istringstream report(model.reduce().report());
  std::string found;
  for (std::string line; std::getline(report, line);)
    found += line.rfind(prefix, 0) == 0 ? line.substr(prefix.size()) : "";
  return found;
}

Coverage laplaceBug() { return HostModel({256, 256}).coverUpTo(256).launch({16}, {16}).reduce(); }

TEST(Causes, MissingAxis) {
  EXPECT_THAT(causes(HostModel({256, 256}).coverUpTo(256).launch({16}, {16})),
              HasSubstr("missing axis: the launch has one thread in y"));
  EXPECT_THAT(causes(HostModel({8, 8, 8}).coverUpTo(8, 8).launch({1}, {8, 8})),
              HasSubstr("one thread in z"));
  EXPECT_THAT(causes(HostModel({256, 128}).coverUpTo(64).launch({4}, {16})),
              HasSubstr("missing axis"));
  EXPECT_THAT(causes(HostModel({256, 256}).coverUpTo(256).withoutHook()),
              HasSubstr("missing axis"));
  EXPECT_THAT(causes(HostModel(Extent(64, 64).expect({{1, 1}, {63, 63}})).launch({4}, {16})),
              HasSubstr("missing axis"));
}

TEST(Causes, TruncatedGrid) {
  EXPECT_EQ(causes(HostModel(Extent{1000}).coverUpTo(768).launch({3}, {256})),
            "truncated grid: coverage in x stops at 768 of 1000, where the launch's 3 blocks end; "
            "round the division up");
  EXPECT_THAT(causes(HostModel({64, 100}).coverUpTo(64, 32).launch({4, 2}, {16, 16})),
              EndsWith("in y stops at 32 of 100, where the launch's 2 blocks end"));
  EXPECT_THAT(causes(HostModel(Extent{1000}).coverUpTo(768).withoutHook()),
              HasSubstr("truncated grid"));
  const auto linear = [](U64 x, U64 y, U64) { return y * 30 + x < 768; };
  EXPECT_EQ(causes(HostModel({30, 30}).cover(linear).launch({3}, {256})),
            "truncated grid: the launch has 768 threads for 900 elements");
  // The covered width equals the height only by chance.
  EXPECT_THAT(causes(HostModel({100, 96}).coverUpTo(96, 96).launch({6, 6}, {16, 16})),
              HasSubstr("truncated grid"));
}

TEST(Causes, ExchangedAxes) {
  EXPECT_THAT(causes(HostModel({200, 100}).coverUpTo(112, 100).launch({7, 13}, {16, 16})),
              HasSubstr("exchanged axes: coverage in x stops at 112 of 200"));
  EXPECT_THAT(causes(HostModel({100, 200}).coverUpTo(100, 112).launch({7, 13}, {16, 16})),
              HasSubstr("exchanged axes: coverage in y"));
  EXPECT_THAT(causes(HostModel({128, 64}).coverUpTo(64, 64).withoutHook()),
              HasSubstr("exchanged axes"));
}

TEST(Causes, RepeatedWork) {
  HostModel model(Extent{256});
  model.cover(everywhere).launch({16}, {16, 16});
  model.mark(detail::kRepeated, [](U64 x, U64, U64) { return x == 3; });
  EXPECT_THAT(causes(model), HasSubstr("some threads overlap"));
  EXPECT_THAT(causes(model.mark(detail::kRepeated, everywhere)),
              HasSubstr("repeated work: the launch has 16 threads in y"));
}

TEST(Causes, NothingReached) {
  HostModel idle(Extent{8});
  EXPECT_THAT(causes(idle), HasSubstr("no kernel ran"));
  EXPECT_THAT(idle.reduce(), Not(CoveredAtLeastOnce()));
  EXPECT_THAT(causes(idle.launch({1}, {8})), HasSubstr("no kernel stored to this buffer"));
  EXPECT_THAT(causes(HostModel({8}, Method::Visits).launch({1}, {8})), HasSubstr("DIMCHECK_VISIT"));
}

TEST(Causes, StrayThreads) {
  EXPECT_THAT(causes(HostModel({8}, Method::Visits).coverUpTo(8).visitBeyond(24)),
              HasSubstr("missing guard"));
  EXPECT_THAT(causes(HostModel(Extent(8, 2).pitchBytes(64)).cover(everywhere)),
              HasSubstr("padding"));
}

TEST(Causes, NoneIsInventedWithoutEvidence) {
  const auto hole = [](U64 x, U64 y, U64) { return x != 5 || y != 5; };
  EXPECT_EQ(causes(HostModel({16, 16}).cover(hole).launch({1}, {16, 16})), "");
  // The grid is large enough: the kernel's own guard stops early.
  EXPECT_EQ(causes(HostModel(Extent{1000}).coverUpTo(999).launch({4}, {256})), "");
  EXPECT_EQ(causes(HostModel({16, 16}).coverUpTo(16).launch({1}, {16, 16})), "");
  const auto even = [](U64 x, U64, U64) { return x % 2 == 0; };
  EXPECT_EQ(causes(HostModel(Extent{64}).cover(even).withoutHook()), "");
}

TEST(Report, SaysWhatWhereAndWhy) {
  std::ostringstream printed;
  printed << HostModel({8, 3}).coverUpTo(8).launch({2}, {4}).reduce();
  EXPECT_EQ(printed.str(), "writes to 8 x 3: 16 of 24 elements missed, 0 repeated\n"
                           "missed: rows 1-2\n"
                           "launch: kernel(float*) with grid (2, 1, 1), block (4, 1, 1)\n"
                           "likely cause: missing axis: the launch has one thread in y, so the "
                           "kernel never gets past its first row; look for (a, b) where dim3(a, b) "
                           "was meant\n"
                           "map, 1 x 1 to a character:  . missed  # once\n"
                           "  ########\n"
                           "  ........\n"
                           "  ........\n");
}

TEST(Map, ShowsEveryShade) {
  const Coverage coverage = HostModel(Extent(5, 2, 2).expect({{1, 0, 1}, {4, 2, 2}}))
                                .cover([](U64 x, U64 y, U64 z) { return z == 1 && x < 4 - y; })
                                .mark(detail::kAcross, [](U64 x, U64, U64) { return x == 2; })
                                .reduce();
  EXPECT_THAT(coverage.report(), HasSubstr("expected: columns 1-3 of slice 1\n"));
  EXPECT_THAT(coverage.report(), EndsWith("  -----\n  -----\n  o#2#-\n  o#2.-\n"));
}

TEST(Map, OneMissedElementStaysVisible) {
  const Coverage coverage =
      HostModel({1000, 1000}).cover([](U64 x, U64 y, U64) { return x + y < 1998; }).reduce();
  const std::string report = coverage.report();
  EXPECT_THAT(report, AllOf(HasSubstr("missed: column 999 of row 999"), EndsWith("##:\n")));
  EXPECT_LE(std::count(report.begin(), report.end(), '\n'), 20);
}

TEST(Svg, DrawsTheMapAndKeepsNamesAsText) {
  const Coverage coverage =
      HostModel({8, 2}).coverUpTo(8).launch({1}, {8}, "scale<float>(Plane&)").reduce();
  const std::string path = testing::TempDir() + "dimcheck map.svg";
  coverage.saveSvg(path);
  std::ostringstream saved;
  saved << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  EXPECT_THAT(saved.str(),
              AllOf(HasSubstr("scale&lt;float&gt;(Plane&amp;)"),
                    HasSubstr("<rect x='16' y='48' width='256' height='32' fill='#d55e00'/>"),
                    EndsWith("</svg>\n")));
  EXPECT_THROW(coverage.saveSvg(path + "/no such folder/map.svg"), Error);
}

TEST(Matchers, ExactlyOnceIsTheStrictOne) {
  const auto with = [](U32 plane) {
    return HostModel(Extent{8}).cover(everywhere).mark(plane, everywhere).reduce();
  };
  EXPECT_THAT(with(detail::kAtomic), CoveredExactlyOnce());
  const auto onlyAtLeastOnce = AllOf(CoveredAtLeastOnce(), Not(CoveredExactlyOnce()));
  EXPECT_THAT(with(detail::kRepeated), onlyAtLeastOnce);
  EXPECT_THAT(with(detail::kAcross), onlyAtLeastOnce);
  EXPECT_THAT(HostModel(Extent{8}).cover(everywhere).visitBeyond(1).reduce(), onlyAtLeastOnce);
}

TEST(Matchers, AFailureExplainsItself) {
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(laplaceBug(), CoveredExactlyOnce()),
                          "Actual: 65280 of 65536 elements missed (rows 1-255), 0 repeated");
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(laplaceBug(), CoveredAtLeastOnce()),
                          "likely cause: missing axis");
}

TEST(Matchers, MatchLaunchShapes) {
  EXPECT_THAT(laplaceBug().launches(), ElementsAre(AllOf(HasGrid(16), HasBlock(Dim3{16, 1, 1}))));
  const LaunchRecord launch = {"k", {2, 3, 4}, {16}};
  EXPECT_THAT(launch, AllOf(HasGrid(2, 3, 4), Not(HasGrid(2, 3))));
  EXPECT_NONFATAL_FAILURE(EXPECT_THAT(launch, HasBlock(16, 16)), "whose block is (16, 1, 1)");
}

} // namespace
} // namespace dimcheck::coverage
