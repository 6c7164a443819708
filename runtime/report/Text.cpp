#include "report/Text.h"

#include "report/Demangle.h"
#include "report/Suppressions.h"
#include "support/Strings.h"

#include <iomanip>
#include <map>
#include <unistd.h>

namespace dimcheck::report {
namespace {

std::string heading(std::string_view level) {
  return concat("==", getpid(), "==", level, ": dimcheck: ");
}

std::string counted(std::uint64_t count, const char *one, const char *many) {
  return concat(count, ' ', count == 1 ? one : many);
}

void printShape(std::ostream &out, const Dim3 &grid, const Dim3 &block, std::uint32_t sharedBytes) {
  out << "grid " << grid << ", block " << block;
  if (sharedBytes != 0)
    out << ", " << sharedBytes << " shared bytes";
}

void printStack(std::ostream &out, const std::vector<StackFrame> &stack) {
  bool hasLines = false;
  for (std::size_t i = 0; i < stack.size(); ++i) {
    const StackFrame &frame = stack[i];
    out << "    #" << i << ' ' << frame.function << (frame.function.empty() ? "" : " ");
    if (frame.file.empty())
      out << '(' << frame.module << "+0x" << std::hex << frame.offset << std::dec << ")\n";
    else
      out << frame.file << ':' << frame.line << '\n';
    hasLines |= !frame.file.empty();
  }
  if (!hasLines)
    out << "    Build with -g to see files and lines.\n";
}

std::string_view suppressionLead(Kind kind) {
  if (kind == Kind::MissingAxis)
    return "A deliberate launch of one row or layer can look the same. If this is one";
  return "If this is deliberate";
}

} // namespace

Finding makeFinding(Draft draft) {
  const LaunchRecord &launch = draft.launch;
  std::string message = concat('\'', qualifiedName(launch.kernel), "' ", draft.message);

  std::ostringstream out = plainStream();
  out << heading("ERROR") << nameOf(draft.kind) << ": " << message << '\n';
  out << "  kernel: " << launch.kernel << "\n  launch: ";
  printShape(out, launch.grid, launch.block, launch.sharedBytes);
  out << (launch.inGraph ? ", in a graph\n" : "\n");
  if (!draft.reads.empty())
    out << "  reads:  " << draft.reads << '\n';
  printStack(out, draft.stack);
  out << "  " << draft.advice << '\n';
  out << "  " << suppressionLead(draft.kind)
      << ", add this line to a file and set DIMCHECK_OPTIONS=suppressions=FILE:\n    "
      << suppressionLine(draft.kind, launch.kernel) << '\n';

  return {std::string(nameOf(draft.kind)), std::move(message), std::move(draft.launch),
          std::move(draft.stack), out.str()};
}

std::string warningLine(std::string_view text) { return concat(heading("WARNING"), text, '\n'); }

std::string summaryText(const Summary &summary) {
  std::ostringstream out = plainStream();
  std::map<std::string, std::uint64_t> uncheckedByProblem;
  for (const KernelRow &kernel : summary.kernels)
    if (kernel.status == KernelStatus::Unchecked)
      uncheckedByProblem[kernel.problem] += kernel.launches;
  for (const auto &[problem, launches] : uncheckedByProblem)
    out << warningLine(concat("the axes of ", counted(launches, "launch", "launches"),
                              " went unchecked: ", problem));

  std::map<std::pair<ProbeOutcome, std::string>, std::uint64_t> kernelsByReason;
  for (const ProbeRow &row : summary.probes)
    if (!row.reason.empty())
      ++kernelsByReason[{row.outcome, row.reason}];
  for (const auto &[why, kernels] : kernelsByReason)
    out << heading("PROBE") << counted(kernels, "kernel", "kernels") << ' ' << nameOf(why.first)
        << ": " << why.second << '\n';

  std::vector<std::string> kinds;
  for (const std::string_view kind : kindNames)
    if (const auto count = std::count_if(summary.findings.begin(), summary.findings.end(),
                                         [&](const Finding &f) { return f.kind == kind; }))
      kinds.push_back(concat(count, ' ', kind));

  out << heading("SUMMARY") << counted(summary.findings.size(), "finding", "findings");
  if (!kinds.empty())
    out << " (" << join(kinds, ", ") << ')';
  if (summary.suppressed != 0)
    out << ", " << summary.suppressed << " suppressed";
  out << "; " << counted(summary.launches(KernelStatus::Checked), "launch", "launches")
      << " checked, " << summary.launches(KernelStatus::Unchecked) << " unchecked";
  if (const std::uint64_t vendor = summary.launches(KernelStatus::Vendor))
    out << ", " << vendor << " in vendor libraries";
  if (!summary.probes.empty())
    out << "; " << counted(summary.kernelsProbed(), "kernel", "kernels") << " probed ("
        << summary.kernelsWith(ProbeOutcome::NoGuard) << " with no guard, "
        << summary.kernelsWith(ProbeOutcome::Undecided) << " undecided), "
        << summary.kernelsWith(ProbeOutcome::Skipped) << " skipped";
  out << '\n';
  return out.str();
}

std::string kernelTable(const Summary &summary) {
  constexpr int countWidth = 12;
  std::ostringstream out = plainStream();
  out << heading("KERNELS") << counted(summary.kernels.size(), "kernel", "kernels")
      << ", with the launches of each shape\n";
  for (const KernelRow &kernel : summary.kernels) {
    out << "  " << kernel.signature;
    if (kernel.status != KernelStatus::Checked)
      out << " [" << nameOf(kernel.status) << ']';
    else if (!kernel.reads.empty())
      out << " reads " << join(kernel.reads, ", ");
    out << '\n';
    std::uint64_t unlisted = kernel.launches;
    for (const ShapeRow &shape : kernel.shapes) {
      out << std::setw(countWidth) << shape.launches << "  ";
      printShape(out, shape.grid, shape.block, shape.sharedBytes);
      out << '\n';
      unlisted -= shape.launches;
    }
    if (unlisted != 0)
      out << std::setw(countWidth) << unlisted << "  other shapes\n";
  }
  return out.str();
}

} // namespace dimcheck::report
