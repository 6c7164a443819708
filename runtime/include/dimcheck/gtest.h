// GoogleMock matchers for coverage and launches, and a listener that turns the launch checker's
// findings into failures of the test that made the launch.
#ifndef DIMCHECK_GTEST_H
#define DIMCHECK_GTEST_H

#include <dimcheck/coverage.h>
#include <dimcheck/runtime.h>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <ostream>
#include <utility>
#include <vector>

namespace dimcheck {

/// GoogleTest shows the value and then the matcher's explanation, which has the whole report.
inline void PrintTo(const Coverage &coverage, std::ostream *out) { *out << coverage.headline(); }

namespace detail {

struct CoverageMatcher {
  bool (Coverage::*holds)() const;
  const char *description;

  bool MatchAndExplain(const Coverage &coverage, testing::MatchResultListener *listener) const {
    if (listener->IsInterested())
      *listener << "in detail:\n" << coverage;
    return (coverage.*holds)();
  }
  void DescribeTo(std::ostream *out) const { *out << "is " << description; }
  void DescribeNegationTo(std::ostream *out) const { *out << "is not " << description; }
};

struct ShapeMatcher {
  Dim3 LaunchRecord::*field;
  const char *name;
  Dim3 expected;

  bool MatchAndExplain(const LaunchRecord &launch, testing::MatchResultListener *listener) const {
    *listener << "whose " << name << " is " << launch.*field;
    return launch.*field == expected;
  }
  void DescribeTo(std::ostream *out) const { *out << "has " << name << ' ' << expected; }
  void DescribeNegationTo(std::ostream *out) const {
    *out << "does not have " << name << ' ' << expected;
  }
};

/// Fails the running test, or else the suite or program, once for each finding.
inline void failOn(const std::vector<Finding> &findings) {
  for (const Finding &finding : findings) {
    const StackFrame *site = finding.stack.empty() ? nullptr : &finding.stack.front();
    const bool located = site != nullptr && !site->file.empty();
    ADD_FAILURE_AT(located ? site->file.c_str() : nullptr, located ? site->line : -1)
        << "dimcheck: " << finding.kind << ": " << finding.message << "\n  " << finding.launch;
  }
}

class FindingListener : public testing::EmptyTestEventListener {
  // A launch made before a test, as in SetUpTestSuite, fails the suite and not that test.
  void OnTestStart(const testing::TestInfo &) override { keepForSuite(); }
  void OnTestEnd(const testing::TestInfo &) override { failOn(checkNow()); }
  void OnTestSuiteEnd(const testing::TestSuite &) override {
    keepForSuite();
    failOn(std::exchange(ofSuite, {}));
  }

  void keepForSuite() {
    for (Finding &finding : checkNow())
      ofSuite.push_back(std::move(finding));
  }

  std::vector<Finding> ofSuite;
};

inline const bool findingListenerInstalled = [] {
  testing::UnitTest::GetInstance()->listeners().Append(new FindingListener);
  return true;
}();

} // namespace detail

/// Nothing was missed or repeated, reached by a second launch, or reached outside.
inline auto CoveredExactlyOnce() {
  return testing::MakePolymorphicMatcher(
      detail::CoverageMatcher{&Coverage::coveredExactlyOnce, "covered exactly once"});
}

/// Nothing was missed.
inline auto CoveredAtLeastOnce() {
  return testing::MakePolymorphicMatcher(
      detail::CoverageMatcher{&Coverage::coveredAtLeastOnce, "covered at least once"});
}

/// Matches a LaunchRecord with this grid.
inline auto HasGrid(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
  return testing::MakePolymorphicMatcher(
      detail::ShapeMatcher{&LaunchRecord::grid, "grid", {x, y, z}});
}

/// Matches a LaunchRecord with this block.
inline auto HasBlock(std::uint32_t x, std::uint32_t y = 1, std::uint32_t z = 1) {
  return testing::MakePolymorphicMatcher(
      detail::ShapeMatcher{&LaunchRecord::block, "block", {x, y, z}});
}

/// The same, from a dim3.
template <class Dims, class = decltype(Dims::z)> auto HasGrid(const Dims &grid) {
  return HasGrid(grid.x, grid.y, grid.z);
}
template <class Dims, class = decltype(Dims::z)> auto HasBlock(const Dims &block) {
  return HasBlock(block.x, block.y, block.z);
}

} // namespace dimcheck

#endif
