#include "tool/Messages.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace dimcheck::tool {

std::string printable(StringRef Text) {
  std::string Result = Text.str();
  for (char &C : Result)
    if ((static_cast<unsigned char>(C) < ' ' && C != '\t') || C == '\x7F')
      C = '?';
  return Result;
}

std::string counted(size_t Count, StringRef One, StringRef Many) {
  return (Twine(Count) + " " + (Count == 1 ? One : Many)).str();
}

void printNote(const Twine &Text) {
  outs().flush();
  WithColor::note(errs(), "dimcheck") << printable(Text.str()) << '\n';
}

void printError(const Twine &Text) {
  outs().flush();
  WithColor::error(errs(), "dimcheck") << printable(Text.str()) << '\n';
}

} // namespace dimcheck::tool
