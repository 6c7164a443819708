#include "tool/project/Git.h"
#include "tool/Files.h"
#include "tool/run/Workers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace dimcheck::tool {

/// What git printed. The error is its message.
static Expected<std::string> git(StringRef Root, ArrayRef<StringRef> Arguments) {
  ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on the PATH");
  std::vector<StringRef> Command = {"git", "--literal-pathspecs", "-C", Root};
  append_range(Command, Arguments);
  ScratchFile Output, Messages;
  std::string Paths[] = {Output.path(), Messages.path()};
  bool Failed = sys::ExecuteAndWait(*Program, Command, std::nullopt, {"", Paths[0], Paths[1]}) != 0;
  auto Text = readFile(Paths[Failed], MaxJsonBytes);
  if (!Text)
    return Text.takeError();
  if (Failed)
    return createStringError("git " + Arguments.front() + ": " +
                             (*Text)->getBuffer().split('\n').first);
  return (*Text)->getBuffer().rtrim('\n').str();
}

Expected<std::vector<std::string>> changedFiles(StringRef Path, StringRef Revision) {
  StringRef Root = repositoryRoot(Path);
  if (Root.empty())
    return createStringError("'" + Path + "' is not in a Git work tree");
  Expected<std::string> Commit =
      git(Root, {"rev-parse", "--verify", "--end-of-options", Revision.str() + "^{commit}"});
  if (!Commit)
    return createStringError("cannot find the commit '" + Revision +
                             "', which a shallow clone must fetch first (" +
                             toString(Commit.takeError()) + ")");
  // A shallow clone may hold both commits and not the point where they parted.
  std::string Base =
      expectedToOptional(git(Root, {"merge-base", *Commit, "HEAD"})).value_or(*Commit);

  const std::vector<StringRef> Questions[] = {
      {"diff", "--name-only", "-z", "--no-renames", Base, "--"},
      {"ls-files", "-z", "--others", "--exclude-standard"}};
  std::vector<std::string> Files;
  for (const std::vector<StringRef> &Question : Questions) {
    Expected<std::string> Names = git(Root, Question);
    if (!Names)
      return Names.takeError();
    for (StringRef Name : split(*Names, '\0'))
      if (!Name.empty())
        Files.push_back(canonicalPath(Root + "/" + Name));
  }
  return Files;
}

bool mayBeDeleted(StringRef Path) {
  StringRef Root = repositoryRoot(Path);
  auto Ask = [&](ArrayRef<StringRef> Arguments) {
    return expectedToOptional(git(Root, Arguments)).value_or("");
  };
  return !Root.empty() && (!Ask({"ls-files", "--", Path}).empty() ||
                           !Ask({"rev-list", "-1", "--all", "--", Path}).empty() ||
                           Ask({"rev-parse", "--is-shallow-repository"}) == "true");
}

} // namespace dimcheck::tool
