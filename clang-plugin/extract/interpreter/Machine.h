#ifndef DIMCHECK_EXTRACT_INTERPRETER_MACHINE_H
#define DIMCHECK_EXTRACT_INTERPRETER_MACHINE_H

#include "extract/Extraction.h"
#include "extract/interpreter/Answers.h"
#include "extract/interpreter/Budget.h"
#include "extract/interpreter/HostRecorder.h"
#include "extract/interpreter/KernelRecorder.h"
#include "extract/interpreter/Scopes.h"

namespace dimcheck {

/// The parts of one symbolic evaluation, of a kernel or of a host function with all that it calls.
/// Each part keeps its own state; the functions in Evaluation.h drive them.
struct Machine {
  /// \p Summary is null on the host.
  Machine(Extraction &File, KernelSummary *Summary)
      : File(File), Terms(File.terms()), At(File.context(), File.caller()), Steps(Terms),
        Objects(Terms, At, Summary), Flow(Terms, Objects) {
    if (Summary)
      Kernel = std::make_unique<KernelRecorder>(*Summary, Terms, At, Flow);
    else
      Host = std::make_unique<HostRecorder>(Terms, Flow);
  }

  Extraction &File;
  TermPool &Terms;
  Cursor At;
  Budget Steps;
  Memory Objects;
  ControlFlow Flow;
  Scopes Scope;
  Answers Known;
  /// The arguments of a kernel's template, while that is evaluated in place of its instance.
  llvm::ArrayRef<clang::TemplateArgument> Instance;
  /// Exactly one of these is set.
  std::unique_ptr<KernelRecorder> Kernel;
  std::unique_ptr<HostRecorder> Host;
};

} // namespace dimcheck

#endif
