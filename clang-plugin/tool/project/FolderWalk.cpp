#include "tool/project/FolderWalk.h"
#include "tool/Files.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <deque>

using namespace llvm;

namespace dimcheck::tool {

static bool isGenerated(StringRef Dir) {
  return sys::fs::exists(Dir + "/pyvenv.cfg") ||
         (sys::fs::exists(Dir + "/CMakeCache.txt") && !sys::fs::exists(Dir + "/CMakeLists.txt"));
}

FolderContents walkFolder(StringRef Root, Generated Others, size_t MaxFiles) {
  FolderContents Found;
  std::deque<std::string> Pending = {canonicalPath(Root)};
  StringSet<> Entered;
  for (; !Pending.empty() && Found.Files.size() < MaxFiles; Pending.pop_front()) {
    const std::string &Dir = Pending.front();
    if (!Entered.insert(Dir).second)
      continue;
    std::error_code Failure;
    for (sys::fs::directory_iterator Entry(Dir, Failure, /*follow_symlinks=*/false), End;
         !Failure && Entry != End; Entry.increment(Failure)) {
      const std::string &Path = Entry->path();
      StringRef Name = sys::path::filename(Path);
      bool IsFolder = Entry->type() == sys::fs::file_type::directory_file;
      if (Entry->type() == sys::fs::file_type::regular_file ||
          (!IsFolder && !sys::fs::is_directory(Path))) {
        Found.Files.push_back(Path);
        continue;
      }
      std::string Target = IsFolder ? Path : canonicalPath(Path);
      if (isWithin(Dir, Target))
        Found.Loops.push_back(Path);
      else if (!Name.starts_with(".") && Name != "CMakeFiles" &&
               (Others == Generated::Enter || !isGenerated(Path)))
        Pending.push_back(std::move(Target));
    }
    if (Failure)
      Found.Unreadable.emplace_back(Dir, Failure.message());
  }
  sort(Found.Files);
  sort(Found.Loops);
  return Found;
}

} // namespace dimcheck::tool
