#include "report/Json.h"

#include "support/Strings.h"

#include <iomanip>
#include <unistd.h>

namespace dimcheck::report {
namespace {

constexpr int formatVersion = 1;

std::string string(std::string_view text) {
  std::string out = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\')
      out += {'\\', c};
    else if (static_cast<unsigned char>(c) < ' ')
      out += concat("\\u", std::hex, std::setw(4), std::setfill('0'), int{c});
    else
      out += c;
  }
  return out + '"';
}

std::string object(std::initializer_list<std::pair<const char *, std::string>> members) {
  std::vector<std::string> parts;
  for (const auto &[name, value] : members)
    parts.push_back(string(name) + ": " + value);
  return '{' + join(parts, ", ") + '}';
}

template <typename Item, typename Convert>
std::string array(const std::vector<Item> &items, Convert convert) {
  std::vector<std::string> parts(items.size());
  std::transform(items.begin(), items.end(), parts.begin(), convert);
  return '[' + join(parts, ", ") + ']';
}

std::string extents(const Dim3 &d) { return concat('[', d.x, ", ", d.y, ", ", d.z, ']'); }

std::string frameObject(const StackFrame &frame) {
  return object({{"function", string(frame.function)},
                 {"file", string(frame.file)},
                 {"line", concat(frame.line)},
                 {"module", string(frame.module)},
                 {"offset", concat(frame.offset)}});
}

std::string findingObject(const Finding &finding) {
  return object({{"kind", string(finding.kind)},
                 {"message", string(finding.message)},
                 {"kernel", string(finding.launch.kernel)},
                 {"grid", extents(finding.launch.grid)},
                 {"block", extents(finding.launch.block)},
                 {"shared_bytes", concat(finding.launch.sharedBytes)},
                 {"in_graph", finding.launch.inGraph ? "true" : "false"},
                 {"stack", array(finding.stack, frameObject)},
                 {"report", string(finding.report)}});
}

std::string shapeObject(const ShapeRow &shape) {
  return object({{"grid", extents(shape.grid)},
                 {"block", extents(shape.block)},
                 {"shared_bytes", concat(shape.sharedBytes)},
                 {"launches", concat(shape.launches)}});
}

std::string kernelObject(const KernelRow &kernel) {
  return object({{"kernel", string(kernel.signature)},
                 {"status", string(nameOf(kernel.status))},
                 {"reads", array(kernel.reads, string)},
                 {"launches", concat(kernel.launches)},
                 {"shapes", array(kernel.shapes, shapeObject)}});
}

std::string probeObject(const ProbeRow &row) {
  return object({{"kernel", string(row.signature)},
                 {"outcome", string(nameOf(row.outcome))},
                 {"reason", string(row.reason)},
                 {"probes", concat(row.probes)}});
}

} // namespace

std::string jsonFindings(const std::vector<Finding> &findings) {
  return array(findings, findingObject);
}

std::string jsonReport(const Summary &summary) {
  const std::string totals =
      object({{"findings", concat(summary.findings.size())},
              {"suppressed", concat(summary.suppressed)},
              {"launches_checked", concat(summary.launches(KernelStatus::Checked))},
              {"launches_unchecked", concat(summary.launches(KernelStatus::Unchecked))},
              {"launches_vendor", concat(summary.launches(KernelStatus::Vendor))},
              {"kernels_probed", concat(summary.kernelsProbed())},
              {"kernels_no_guard", concat(summary.kernelsWith(ProbeOutcome::NoGuard))},
              {"kernels_undecided", concat(summary.kernelsWith(ProbeOutcome::Undecided))},
              {"kernels_skipped", concat(summary.kernelsWith(ProbeOutcome::Skipped))}});
  return object({{"version", concat(formatVersion)},
                 {"pid", concat(getpid())},
                 {"summary", totals},
                 {"findings", jsonFindings(summary.findings)},
                 {"kernels", array(summary.kernels, kernelObject)},
                 {"probes", array(summary.probes, probeObject)}}) +
         '\n';
}

} // namespace dimcheck::report
