#include "dialect/PythonEnvironment.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace dimcheck::dialect {

static std::vector<std::string> activePrefixes() {
  for (StringRef Variable : {"VIRTUAL_ENV", "CONDA_PREFIX"})
    if (std::string Prefix = sys::Process::GetEnv(Variable).value_or(""); !Prefix.empty())
      return {Prefix};
  ErrorOr<std::string> Python = sys::findProgramByName("python3");
  if (!Python)
    return {};
  return {sys::Process::GetEnv("HOME").value_or("") + "/.local", "/usr/local",
          sys::path::parent_path(sys::path::parent_path(*Python)).str()};
}

std::vector<std::string> packageDirsUnder(StringRef Prefix) {
  std::vector<std::string> Dirs;
  std::error_code Failure;
  for (sys::fs::directory_iterator Entry(Prefix + "/lib", Failure), End; !Failure && Entry != End;
       Entry.increment(Failure))
    for (StringRef Name : {"/site-packages", "/dist-packages"})
      if (sys::path::filename(Entry->path()).starts_with("python3") &&
          sys::fs::is_directory(Entry->path() + Name))
        Dirs.push_back(Entry->path() + Name.str());
  return Dirs;
}

std::vector<std::string> pythonPackageDirs() {
  std::vector<std::string> Dirs;
  const std::string Listed = sys::Process::GetEnv("PYTHONPATH").value_or("");
  for (StringRef Dir : split(Listed, ':'))
    if (sys::path::is_absolute(Dir))
      Dirs.push_back(Dir.str());
  for (const std::string &Prefix : activePrefixes())
    append_range(Dirs, packageDirsUnder(Prefix));
  return Dirs;
}

} // namespace dimcheck::dialect
