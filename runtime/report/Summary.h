// What a process did, for the summary line, the kernel table and the JSON report.
#ifndef DIMCHECK_REPORT_SUMMARY_H
#define DIMCHECK_REPORT_SUMMARY_H

#include <dimcheck/runtime.h>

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

struct Summary {
  std::vector<KernelRow> kernels;
  std::vector<Finding> findings;
  std::uint64_t suppressed = 0;
  std::uint64_t refused = 0;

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
