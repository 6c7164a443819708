// Extents, counts and regions, with no GPU.
#include "HostModel.h"

#include <dimcheck/gtest.h>

#include <random>

namespace dimcheck::coverage {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

bool everywhere(U64, U64, U64) { return true; }

std::string errorOf(const std::function<void()> &call) {
  try {
    call();
  } catch (const Error &error) {
    return error.what();
  }
  return "no error";
}

/// The pointer is never reached: the extent is checked first.
std::string refusal(const Extent &extent) {
  float buffer = 0;
  return errorOf([&] { traceWrites(&buffer, extent, [] { FAIL() << "the body ran"; }); });
}

TEST(Extent, TakesAnyIntegerTypes) {
  const Extent extent = {std::int8_t{3}, std::size_t{4}, 5L};
  EXPECT_THAT(extent.sizes(), ElementsAre(3, 4, 5));
  const Extent bare = 7;
  const Extent braced = {7U};
  EXPECT_EQ(bare.rank(), 1);
  EXPECT_EQ(braced.expected(), Box({0}, {7}));
  EXPECT_EQ(Extent(9, 9).expect({{1, 1}, {8U, 8L}}).expected().size(), 49U);
}

TEST(Extent, MisuseIsNamed) {
  EXPECT_THAT(errorOf([] { static_cast<void>(Extent(4, -1)); }), HasSubstr("negative: -1"));
  EXPECT_THAT(errorOf([] { static_cast<void>(Box({1}, {2, 2})); }), HasSubstr("two corners"));
  EXPECT_THAT(refusal({4, 0}), HasSubstr("4 x 0 is empty"));
  EXPECT_THAT(refusal({1ULL << 32, 1ULL << 32}), HasSubstr("overflows"));
  EXPECT_THAT(refusal({1ULL << 62}), HasSubstr("overflows"));
  EXPECT_THAT(refusal(Extent(4, 4).pitchBytes(~0ULL)), HasSubstr("overflows"));
  EXPECT_THAT(refusal(Extent(4, 4).pitchBytes(4)), HasSubstr("rows of 16 bytes, but a pitch of"));
  EXPECT_THAT(refusal(Extent(4, 4, 2).slicePitchBytes(70)), HasSubstr("whole rows"));
  EXPECT_THAT(refusal(Extent(4, 4).expect({{0, 0}, {4, 5}})), HasSubstr("does not contain"));
  EXPECT_THAT(refusal(Extent(2, 2).expect({{1, 1}, {1, 1}})), HasSubstr("empty box"));
  EXPECT_THAT(errorOf([] { traceWrites(static_cast<int *>(nullptr), {4}, [] {}); }),
              HasSubstr("null pointer"));
}

// This program has a file that includes <dimcheck/probe.h>, but none that uses the macro.
TEST(CountVisits, WithNoProbeCompiledInSaysSo) {
  EXPECT_THAT(errorOf([] { countVisits({4}, [] {}); }), HasSubstr("no probe compiled in"));
}

TEST(Layout, AViewEndsAtItsLastElement) {
  const Layout layout = bufferLayout(Extent(3, 2, 2).pitchBytes(50).slicePitchBytes(200), 12);
  EXPECT_EQ(layout.usedBytes, 200U + 50 + 36);
  EXPECT_EQ(layout.paddedBytes, 400U);
  EXPECT_EQ(layout.elements(), 5U * 4 * 2);
}

TEST(Counts, PaddingAndBorderAreCountedApart) {
  const Extent extent = Extent(70, 10).pitchBytes(75 * 4).expect({{1, 1}, {69, 9}});
  const Coverage all = HostModel(extent).cover(everywhere).reduce();
  EXPECT_EQ(all.missed(), 0U);
  EXPECT_EQ(all.outside(), 750U - 68 * 8);
  EXPECT_THAT(all.report(), HasSubstr("156 outside the expected box, 50 outside in padding"));
}

TEST(Counts, SlotsTellOneLaunchFromTwo) {
  const auto range = [](U64 begin, U64 end) {
    return [=](U64 x, U64, U64) { return x >= begin && x < end; };
  };
  const Coverage visits = HostModel({100}, Method::Visits)
                              .mark(detail::kHome + 2 * 2, range(0, 50))
                              .mark(detail::kAway + 2, range(47, 60))
                              .mark(detail::kHome + 2 * 7, range(55, 90))
                              .mark(detail::kCovered, range(88, 99))
                              .reduce();
  EXPECT_EQ(visits.repeated(), 3U);
  EXPECT_EQ(visits.acrossLaunches(), 5U + 2);
  EXPECT_THAT(visits.missedRegions(), ElementsAre(Box({99}, {100})));
}

TEST(Regions, ATruncatedPlaneLeavesTwoBands) {
  const Coverage plane = HostModel({200, 100}).coverUpTo(192, 96).reduce();
  EXPECT_THAT(plane.missedRegions(),
              ElementsAre(Box({192, 0}, {200, 96}), Box({0, 96}, {200, 100})));
  EXPECT_THAT(plane.report(), HasSubstr("missed: columns 192-199 of rows 0-95; rows 96-99\n"));
}

TEST(Regions, ACheckerboardIsCutShort) {
  const Coverage board =
      HostModel({512, 512}).cover([](U64 x, U64 y, U64) { return (x + y) % 2 == 0; }).reduce();
  EXPECT_EQ(board.missed(), 512U * 256);
  EXPECT_EQ(board.missedRegions().size(), kMaxRegions);
  EXPECT_FALSE(board.missedRegionsComplete());
  EXPECT_THAT(board.headline(), HasSubstr("(column 1 of row 0; and many more)"));
}

bool contains(const Box &box, const Index &at) {
  for (std::size_t axis = 0; axis < at.size(); ++axis) {
    if (at[axis] < box.begin[axis] || at[axis] >= box.end[axis])
      return false;
  }
  return true;
}

Box randomBox(std::mt19937 &random, const Index &size) {
  Box box;
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    box.begin[axis] = random() % size[axis];
    box.end[axis] = box.begin[axis] + 1 + random() % (size[axis] - box.begin[axis]);
  }
  return box;
}

// With too few corners, the regions must still be exact up to the point at which they stop.
TEST(Regions, AgreeWithEnumeration) {
  std::mt19937 random(4); // NOLINT(bugprone-random-generator-seed): a test must repeat.
  for (int round = 0; round < 300; ++round) {
    SCOPED_TRACE(round);
    const Index size = {1 + random() % 150, 1 + random() % 9, 1 + random() % 4};
    Extent extent =
        Extent(size[0], size[1], size[2]).pitchBytes(size[0] * 4 + random() % 2 * (random() % 30));
    extent = round % 2 == 0 ? extent : extent.expect(randomBox(random, size));
    std::vector<Box> holes(random() % 6);
    std::generate(holes.begin(), holes.end(), [&] { return randomBox(random, size); });
    const auto covered = [&](U64 x, U64 y, U64 z) {
      return std::none_of(holes.begin(), holes.end(),
                          [&](const Box &hole) { return contains(hole, {x, y, z}); });
    };
    const Coverage result =
        HostModel(extent).cover(covered).reduce(round % 3 == 0 ? 1 + random() % 8 : kMaxCorners);

    U64 missed = 0, listed = 0, outside = 0;
    for (U64 i = 0; i < size[0] * size[1] * size[2]; ++i) {
      const Index at = {i % size[0], i / size[0] % size[1], i / size[0] / size[1]};
      const bool isMissed = contains(extent.expected(), at) && !covered(at[0], at[1], at[2]);
      const auto boxes = std::count_if(result.missedRegions().begin(), result.missedRegions().end(),
                                       [&](const Box &box) { return contains(box, at); });
      ASSERT_LE(boxes, isMissed && listed == missed ? 1 : 0);
      outside += !contains(extent.expected(), at) && covered(at[0], at[1], at[2]);
      missed += isMissed;
      listed += boxes;
    }
    const U64 padding = bufferLayout(extent, 4).elements() - size[0] * size[1] * size[2];
    ASSERT_EQ(result.outside(), outside + padding);
    ASSERT_EQ(result.missed(), missed);
    ASSERT_TRUE(listed == missed || !result.missedRegionsComplete());
  }
}

} // namespace
} // namespace dimcheck::coverage
