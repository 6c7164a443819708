#include "extract/CallingFile.h"
#include "extract/Syntax.h"
#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace dimcheck {

Location CallingFile::import(SourceLocation Loc) const {
  const SourceManager &Own = Context.getSourceManager();
  auto [File, Offset] = Own.getDecomposedLoc(Own.getFileLoc(Loc));
  if (File.isInvalid())
    return 0;
  auto [Entry, New] = Imported.try_emplace(File);
  if (OptionalFileEntryRef There = New ? Own.getFileEntryRefForID(File) : std::nullopt) {
    if (OptionalFileEntryRef Here = Home.getFileManager().getOptionalFileRef(There->getName())) {
      Entry->second = Home.translateFile(*Here);
      // Locations can only be compared if the main file includes theirs.
      if (Entry->second.isInvalid())
        Entry->second = Home.createFileID(*Here, Home.getLocForStartOfFile(Home.getMainFileID()),
                                          SrcMgr::C_User);
    }
  }
  return Entry->second.isValid() ? encode(Home.getComposedLoc(Entry->second, Offset)) : 0;
}

} // namespace dimcheck
