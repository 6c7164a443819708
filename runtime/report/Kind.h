#ifndef DIMCHECK_REPORT_KIND_H
#define DIMCHECK_REPORT_KIND_H

#include <array>
#include <string_view>

namespace dimcheck::report {

enum class Kind { LaunchLimits, MissingAxis, UnusedAxis, GridCoverage };

/// In the order of Kind. Reports, suppressions and JSON all use these.
inline constexpr std::array<std::string_view, 4> kindNames = {"launch-limits", "missing-axis",
                                                              "unused-axis", "grid-coverage"};

inline std::string_view nameOf(Kind kind) { return kindNames[static_cast<std::size_t>(kind)]; }

} // namespace dimcheck::report

#endif
