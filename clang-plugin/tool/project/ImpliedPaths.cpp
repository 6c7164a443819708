#include "tool/project/ImpliedPaths.h"
#include "tool/Files.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace dimcheck::tool {

ImpliedPaths::ImpliedPaths(StringRef SupportDir) : SupportDir(canonicalPath(SupportDir)) {}

StringRef ImpliedPaths::canonical(StringRef Path) {
  auto [Entry, IsNew] = Canonical.try_emplace(Path);
  if (IsNew)
    Entry->second = canonicalPath(Path);
  return Entry->second;
}

void ImpliedPaths::removeFrom(Unit &Source) {
  dialect::BuildFlags &Flags = Source.Flags;
  auto IsOurs = [&](StringRef Path) { return isWithin(canonical(Path), SupportDir); };
  for (auto *Paths : {&Flags.IncludeDirs, &Flags.SystemIncludeDirs, &Flags.ForcedIncludes})
    erase_if(*Paths, IsOurs);
  erase_if(Flags.Other,
           [&](StringRef Flag) { return Flag.consume_front("-idirafter") && IsOurs(Flag); });
  if (!Source.Toolkit)
    return;

  auto OfToolkit =
      map_to_vector(Source.Toolkit->includeDirs(), [&](StringRef Dir) { return canonical(Dir); });
  auto IsOfToolkit = [&](StringRef Dir) { return is_contained(OfToolkit, canonical(Dir)); };
  if (auto First = find_if(Flags.SystemIncludeDirs, IsOfToolkit);
      First != Flags.SystemIncludeDirs.end())
    Flags.DirsBeforeToolkit =
        std::min<size_t>(Flags.DirsBeforeToolkit, First - Flags.SystemIncludeDirs.begin());
  erase_if(Flags.SystemIncludeDirs, IsOfToolkit);
  // A compiler ignores -I for a folder that is also a system one.
  erase_if(Flags.IncludeDirs, IsOfToolkit);
}

} // namespace dimcheck::tool
