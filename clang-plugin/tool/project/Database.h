#ifndef DIMCHECK_TOOL_PROJECT_DATABASE_H
#define DIMCHECK_TOOL_PROJECT_DATABASE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace dimcheck::tool {

/// One entry of compile_commands.json.
struct DatabaseEntry {
  std::string Directory;
  std::string File;
  std::vector<std::string> Command;
};

/// The database that -p names, by its folder or by itself.
std::string databasePath(llvm::StringRef BuildDir);

llvm::Expected<std::vector<DatabaseEntry>> readDatabase(llvm::StringRef Path);

/// Creates the folder of \p Path if need be.
llvm::Error writeDatabase(llvm::StringRef Path, llvm::ArrayRef<DatabaseEntry> Entries);

} // namespace dimcheck::tool

#endif
