#ifndef DIMCHECK_TOOL_PROJECT_FLAGINFERENCE_H
#define DIMCHECK_TOOL_PROJECT_FLAGINFERENCE_H

#include "tool/project/Outline.h"
#include "tool/project/SetupScript.h"
#include "tool/project/Unit.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace dimcheck::tool {

/// Works out from a source tree what its build would pass to the compiler: include folders, the
/// macros that switch CUDA on, the language standard and the architecture.
class FlagInference {
public:
  /// \p Inputs are the files and folders that the user named.
  FlagInference(std::vector<std::string> Inputs, std::string SupportDir)
      : Inputs(std::move(Inputs)), SupportDir(std::move(SupportDir)) {}

  /// Follows the includes of \p Source to fill in its LibraryHeaders and, unless its flags come
  /// from a database, the flags that it lacks.
  void complete(Unit &Source);

  /// Whether any unit completed so far includes \p File.
  bool isIncluded(llvm::StringRef File) const { return Outlines.contains(File); }

private:
  const Outline &outlineOf(llvm::StringRef File);
  /// The canonical path of a regular file, or empty.
  llvm::StringRef existing(const llvm::Twine &Path);
  bool isInstalled(const Unit &Source, llvm::StringRef Name);
  bool isLibraryHeader(const Unit &Source, llvm::StringRef Name);
  /// The project's file that \p Header, included in \p From, is by the flags of \p Source. Empty if
  /// it is no file of the project, and nothing if a folder for it may be inferred.
  std::optional<llvm::StringRef> findByFlags(const Unit &Source, const Outline::Include &Header,
                                             llvm::StringRef From);
  /// For a header that is not the project's. It is a guess, on which only speed may depend.
  bool isAbsent(const Unit &Source, llvm::StringRef Name);
  void markIfIdle(Unit &Source, const std::map<llvm::StringRef, bool> &Unresolved);
  llvm::StringRef projectRoot(llvm::StringRef File);
  /// The folder of the project in which \p Name exists, nearest to \p File; empty if ambiguous.
  llvm::StringRef findIncludeDir(llvm::StringRef File, llvm::StringRef Name);
  bool asksForCpp20(llvm::StringRef Dir, llvm::StringRef Root);
  /// Adds what the nearest setup.py and nvcc's environment say, where the user has not said
  /// otherwise.
  void addBuildFlags(Unit &Source);

  std::vector<std::string> Inputs;
  std::string SupportDir;
  llvm::StringMap<std::optional<SetupScript>> Scripts; ///< By folder.
  llvm::StringMap<Outline> Outlines;
  llvm::StringMap<std::string> Existing;
  llvm::StringMap<std::string> RootOfDir;
  llvm::StringMap<bool> Cpp20Dirs;
  /// For each project root, its files by their last component.
  llvm::StringMap<llvm::StringMap<std::vector<std::string>>> FilesByName;
};

} // namespace dimcheck::tool

#endif
