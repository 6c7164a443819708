#include <dimcheck/coverage.h>

#include "coverage/Map.h"
#include "coverage/Report.h"
#include "coverage/Summary.h"

#include <cerrno>
#include <cstring>
#include <fstream>

namespace dimcheck {

Coverage::Coverage(coverage::Summary summary)
    : summary(std::make_shared<const coverage::Summary>(std::move(summary))) {}

const Extent &Coverage::extent() const { return summary->extent; }
std::uint64_t Coverage::missed() const { return summary->counts.missed; }
std::uint64_t Coverage::repeated() const { return summary->counts.repeated; }
std::uint64_t Coverage::acrossLaunches() const { return summary->counts.across; }
std::uint64_t Coverage::atomic() const { return summary->counts.atomic; }

std::uint64_t Coverage::outside() const {
  return summary->counts.outside + summary->visitsBeyondExtent;
}

const std::vector<Box> &Coverage::missedRegions() const { return summary->missed.boxes; }
bool Coverage::missedRegionsComplete() const { return summary->missed.complete; }
const std::vector<LaunchRecord> &Coverage::launches() const { return summary->launches.distinct; }

std::string Coverage::headline() const { return coverage::headline(*summary); }
std::string Coverage::report() const { return coverage::reportText(*summary); }
std::string Coverage::svg() const { return coverage::mapSvg(*summary); }

void Coverage::saveSvg(const std::string &path) const {
  std::ofstream file(path);
  file << svg();
  file.close();
  if (!file)
    throw Error("dimcheck: cannot write " + path + ": " + std::strerror(errno));
}

} // namespace dimcheck
