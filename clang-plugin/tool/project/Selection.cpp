#include "tool/project/Selection.h"
#include "tool/Files.h"
#include "tool/project/FileKinds.h"
#include "tool/project/Git.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {

static bool mayBeCuda(StringRef Path) {
  // A pipe or a broken link gets its message from the analysis.
  if (!sys::fs::is_regular_file(Path) || sys::path::extension(Path) == ".cu" || isHeader(Path) ||
      isHostSource(Path))
    return true;
  return !isOtherLanguage(Path) && hasCuda(Path);
}

Expected<Selection> sortInputs(const Options &Opts) {
  Selection Sorted;
  for (const std::string &Input : Opts.Inputs) {
    std::string Path = canonicalPath(Input);
    bool Exists = sys::fs::exists(Input) || sys::fs::is_symlink_file(Input);
    if (!Exists && (Input.empty() || !mayBeDeleted(Path)))
      return createStringError("there is no file or folder '" + Input + "'");
    if (!sys::fs::is_directory(Path) && (Opts.WithDependents || isHeader(Path)))
      Sorted.WithDependents.push_back(Path);
    (Exists && mayBeCuda(Path) ? Sorted.Checked : Sorted.Skipped).push_back(std::move(Path));
  }
  return Sorted;
}

std::string projectAround(StringRef File) {
  if (StringRef Repository = repositoryRoot(File); !Repository.empty())
    return Repository.str();
  std::string WorkingDir = canonicalPath(".");
  return WorkingDir != "/" && isWithin(File, WorkingDir) ? WorkingDir
                                                         : sys::path::parent_path(File).str();
}

} // namespace dimcheck::tool
