#include "tool/Files.h"
#include "tool/report/Output.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace dimcheck::tool {

/// Escapes what would end a workflow command, and the characters of \p Also.
static std::string escape(StringRef Text, StringRef Also = "") {
  std::string Result;
  for (char C : asUtf8(Text)) {
    if (C == '%' || C == '\r' || C == '\n' || Also.contains(C))
      Result += "%" + toHex(StringRef(&C, 1));
    else
      Result += C;
  }
  return Result;
}

static std::string property(StringRef Text) { return escape(Text, ":,"); }

void writeGitHub(const Report &Results, const PathNames &Names, raw_ostream &OS) {
  for (const Finding &Found : Results.Findings) {
    std::string Message = Found.Message;
    for (const auto &[Where, Text] : Found.Notes)
      Message += "\n" + Names.inRepository(Where.File) + ":" + utostr(Where.Line) + ": " + Text;
    OS << "::" << levelOf(Found) << " file=" << property(Names.inRepository(Found.Where.File))
       << ",line=" << Found.Where.Line << ",col=" << Found.Where.Character
       << ",title=" << property(Found.Check) << "::" << escape(Message) << '\n';
  }
  for (const FileResult &File : Results.Files)
    if (File.State == Status::Failed && !Results.ExpectedFailures.count(File.File))
      OS << "::error file=" << property(Names.inRepository(File.File))
         << ",title=dimcheck::" << escape("not analysed: " + explain(File, Names)) << '\n';
}

} // namespace dimcheck::tool
