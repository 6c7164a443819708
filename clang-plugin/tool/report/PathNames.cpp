#include "tool/report/PathNames.h"
#include "tool/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {

PathNames::PathNames(ArrayRef<std::string> Inputs, StringRef Common)
    : Common(Common), Root(repositoryRoot(Common)) {
  std::string WorkingDir = canonicalPath(".");
  for (const std::string &Input : Inputs)
    Spellings.emplace_back(canonicalPath(Input), Input);
  if (WorkingDir != "/")
    Spellings.emplace_back(WorkingDir, "");
  if (Root.empty())
    Root = WorkingDir != "/" && isWithin(Common, WorkingDir) ? WorkingDir : Common.str();
}

std::string PathNames::shown(StringRef File) const {
  for (const auto &[Canonical, Typed] : Spellings) {
    if (!isWithin(File, Canonical))
      continue;
    SmallString<128> Result(Typed);
    if (File != Canonical)
      sys::path::append(Result, relativePath(File, Canonical));
    return sys::path::remove_leading_dotslash(Result).str();
  }
  return File.str();
}

std::string PathNames::shown(const Location &Where) const {
  return shown(Where.File) + ":" + std::to_string(Where.Line) + ":" + std::to_string(Where.Column);
}

std::string PathNames::inRepository(StringRef File) const {
  return isWithin(File, Root) ? relativePath(File, Root) : File.str();
}

std::string PathNames::baselineRoot(StringRef Path) const {
  std::string Home = sys::path::parent_path(canonicalPath(Path)).str();
  return isWithin(Common, Home) && isWithin(Home, Root) ? Home : Root;
}

} // namespace dimcheck::tool
