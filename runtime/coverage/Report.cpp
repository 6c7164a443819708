#include "coverage/Report.h"

#include "coverage/Causes.h"
#include "coverage/Layout.h"
#include "coverage/Map.h"

#include <algorithm>
#include <sstream>

namespace dimcheck::coverage {
namespace {

using std::to_string;

constexpr std::size_t kRegionsInHeadline = 1;
constexpr std::size_t kRegionsInReport = 6;
constexpr std::size_t kLaunchesInReport = 6;

/// `missedWhere` follows the number of missed elements. Rarer counts appear only if nonzero.
std::string countsText(const Summary &summary, const std::string &missedWhere) {
  const Tally &counts = summary.counts;
  std::string text = to_string(counts.missed) + " of " +
                     to_string(summary.extent.expected().size()) + " elements missed" +
                     missedWhere + ", " + to_string(counts.repeated) + " repeated";
  const auto add = [&text](U64 count, const char *what) {
    text += count == 0 ? "" : ", " + to_string(count) + what;
  };
  add(counts.across, " reached by more than one launch");
  add(counts.atomic, " written by atomics");
  add(counts.outside - counts.padding, " outside the expected box");
  add(counts.padding, " outside in padding");
  add(summary.visitsBeyondExtent, " visits outside the extent");
  return text;
}

void addLaunches(std::vector<std::string> &lines, const Launches &launches) {
  if (!launches.known)
    lines.emplace_back("launches: not recorded, because the launch checker is not running");
  const std::size_t shown = std::min(launches.distinct.size(), kLaunchesInReport);
  for (std::size_t i = 0; i < shown; ++i) {
    std::ostringstream line;
    line << "launch: " << launches.distinct[i];
    if (launches.times[i] > 1)
      line << ", " << launches.times[i] << " times";
    lines.push_back(line.str());
  }
  if (shown < launches.distinct.size())
    lines.push_back("launch: and " + to_string(launches.distinct.size() - shown) + " others");
}

} // namespace

std::string headline(const Summary &summary) {
  const std::string where = describeRegions(summary.missed, summary.extent, kRegionsInHeadline);
  return countsText(summary, where.empty() ? "" : " (" + where + ')');
}

std::vector<std::string> reportLines(const Summary &summary) {
  std::vector<std::string> lines;
  lines.push_back((summary.method == Method::Writes ? "writes to " : "visits to ") +
                  sizesText(summary.extent) + ": " + countsText(summary, ""));
  const Extent whole(summary.extent.sizes()[0], summary.extent.sizes()[1],
                     summary.extent.sizes()[2]);
  if (summary.extent.expected() != whole.expected()) {
    lines.push_back("expected: " + describeRegion(summary.extent.expected(),
                                                  summary.extent.expect(whole.expected())));
  }
  if (summary.counts.missed != 0)
    lines.push_back("missed: " + describeRegions(summary.missed, summary.extent, kRegionsInReport));
  addLaunches(lines, summary.launches);
  for (const std::string &cause : likelyCauses(summary))
    lines.push_back("likely cause: " + cause);
  return lines;
}

std::string reportText(const Summary &summary) {
  std::string text;
  for (const std::string &line : reportLines(summary))
    text += line + '\n';
  return summary.tiles.empty() ? text : text + mapText(summary);
}

} // namespace dimcheck::coverage
