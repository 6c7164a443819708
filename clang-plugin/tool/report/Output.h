#ifndef DIMCHECK_TOOL_REPORT_OUTPUT_H
#define DIMCHECK_TOOL_REPORT_OUTPUT_H

#include "tool/report/PathNames.h"
#include "tool/report/Report.h"
#include "llvm/Support/raw_ostream.h"

namespace dimcheck::tool {

// The formats of standard output.
void writeText(const Report &Results, const PathNames &Names, llvm::raw_ostream &OS);
void writeLaunches(const Report &Results, const PathNames &Names, llvm::raw_ostream &OS);
void writeJson(const Report &Results, const PathNames &Names, bool WithLaunches,
               llvm::raw_ostream &OS);
void writeSarif(const Report &Results, const PathNames &Names, llvm::raw_ostream &OS);
void writeGitHub(const Report &Results, const PathNames &Names, llvm::raw_ostream &OS);

/// Why a file is not whole, with its first parse error where that helps.
std::string explain(const FileResult &File, const PathNames &Names);

/// Says on standard error what was not analysed, and why. Each missing header is named once.
void printGaps(const Report &Results, const PathNames &Names, bool Verbose);

/// The line that ends a run, after one on each check if some left launches undecided.
std::string summarise(const Report &Results);

llvm::StringRef nameOf(CheckVerdict::Kind Verdict);

inline llvm::StringRef levelOf(const Finding &Found) { return Found.IsError ? "error" : "warning"; }

} // namespace dimcheck::tool

#endif
