// What a process did, for the summary line, the kernel table and the JSON report.
#ifndef DIMCHECK_REPORT_SUMMARY_H
#define DIMCHECK_REPORT_SUMMARY_H

#include <dimcheck/runtime.h>

#include <algorithm>
#include <array>
#include <string_view>

namespace dimcheck::report {

/// Whether the axis rules were applied to a kernel.
enum class KernelStatus { Checked, Unchecked, Vendor };

inline std::string_view nameOf(KernelStatus status) {
  constexpr std::array names = {"checked", "unchecked", "vendor"};
  return names[static_cast<std::size_t>(status)];
}

struct ShapeRow {
  Dim3 grid;
  Dim3 block;
  std::uint32_t sharedBytes = 0;
  std::uint64_t launches = 0;
};

struct KernelRow {
  std::string signature;
  KernelStatus status = KernelStatus::Checked;
  std::string problem;
  std::vector<std::string> reads;
  std::uint64_t launches = 0;
  std::vector<ShapeRow> shapes; ///< These may account for fewer than `launches`.
};

/// What the coverage probe learnt of a kernel. Of several launches, the last in this order counts.
enum class ProbeOutcome { Skipped, NoGuard, Undecided, Covered, Short };

inline std::string_view nameOf(ProbeOutcome outcome) {
  constexpr std::array names = {"skipped", "no-guard", "undecided", "covered", "short"};
  return names[static_cast<std::size_t>(outcome)];
}

struct ProbeRow {
  std::string signature;
  ProbeOutcome outcome = ProbeOutcome::Skipped;
  std::string reason; ///< Why it was skipped or is undecided.
  std::uint64_t probes = 0;
};

struct Summary {
  std::vector<KernelRow> kernels;
  std::vector<Finding> findings;
  std::uint64_t suppressed = 0;
  std::uint64_t refused = 0;
  std::vector<ProbeRow> probes;

  std::uint64_t kernelsWith(ProbeOutcome outcome) const {
    return std::count_if(probes.begin(), probes.end(),
                         [&](const ProbeRow &row) { return row.outcome == outcome; });
  }
  std::uint64_t kernelsProbed() const { return probes.size() - kernelsWith(ProbeOutcome::Skipped); }

  /// A refused launch counts as checked.
  std::uint64_t launches(KernelStatus status) const {
    std::uint64_t total = status == KernelStatus::Checked ? refused : 0;
    for (const KernelRow &kernel : kernels)
      total += kernel.status == status ? kernel.launches : 0;
    return total;
  }
};

} // namespace dimcheck::report

#endif
