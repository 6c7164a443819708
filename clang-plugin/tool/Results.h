#ifndef DIMCHECK_TOOL_RESULTS_H
#define DIMCHECK_TOOL_RESULTS_H

#include "checks/LaunchReport.h"
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace dimcheck::tool {

/// A place in a file, which outlives the parse.
struct Location {
  std::string File;
  unsigned Line = 0;
  unsigned Column = 0;    ///< In bytes, from 1, after any byte order mark.
  unsigned Character = 0; ///< The same in Unicode code points.
  std::string LineText;   ///< Empty if the line is very long.

  auto key() const { return std::tie(File, Line, Column); }
};

struct Note {
  Location Where;
  std::string Message;
};

struct Edit {
  Location Begin;
  Location End;
  unsigned Offset = 0;
  unsigned Length = 0;
  std::string Text;
  uint64_t FileHash = 0; ///< Of the text that was analysed.
};

struct Finding {
  std::string Check;
  Location Where;
  std::string Function; ///< The one that holds it, if any.
  std::string Message;
  bool IsError = false;   ///< By WarningsAsErrors.
  uint64_t DataBytes = 0; ///< The least data that shows it, if it is a size limit.
  std::vector<Note> Notes;
  std::vector<Edit> Fix;
};

struct Launch {
  Location Where;
  LaunchReport Report; ///< Its Loc means nothing here.
};

/// From best to worst.
enum class Status { Whole, Partial, Failed };

/// The outcome of analysing one unit.
struct FileResult {
  std::string File;
  Status State = Status::Whole;
  std::string Reason;       ///< Why it is not whole.
  bool WasCutShort = false; ///< It failed by a limit or from outside, and so may not next time.
  std::vector<std::string> MissingHeaders;
  std::vector<Note> ParseErrors; ///< The first few.
  std::vector<std::string> Remarks;
  std::vector<std::string> FilesRead; ///< Those outside system headers, and its own.
  std::vector<Finding> Findings;
  std::vector<Launch> Launches;
};

} // namespace dimcheck::tool

#endif
