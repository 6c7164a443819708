#ifndef DIMCHECK_TOOL_CACHE_OBSERVATIONS_H
#define DIMCHECK_TOOL_CACHE_OBSERVATIONS_H

#include "llvm/Support/VirtualFileSystem.h"
#include <string>
#include <vector>

namespace dimcheck::tool {

/// A question that a worker asked about the world, with the answer that it got. Its result holds
/// for as long as every answer does.
struct Observation {
  enum Question : uint8_t {
    Type,     ///< Whether the path is a file, a folder or absent.
    Contents, ///< The file's bytes, and the path that links lead to.
    Listing,  ///< The names in the folder.
    Sources,  ///< The project's sources that have to do with the function of that name.
    Flags,    ///< Those with which the project's source at that path is read.
    Shared    ///< 1 if all holds in the log that the cache keeps under that key.
  };
  Question Asked = Type;
  llvm::StringRef Subject;
  uint64_t Answer = 0; ///< A hash.
  /// Cheaper to find than the answer, which is the same if this is. 0 if there is none.
  uint64_t Stamp = 0;
};

/// Adds to this process's log. A worker starts with an empty one.
void observe(const Observation &Seen);
void observeFile(llvm::StringRef Path);
void forgetObservations();

/// The log, for readObservations().
std::string observationLog();
/// The subjects point into \p Log.
std::vector<Observation> readObservations(llvm::StringRef Log);

/// The real file system, with every access logged. It refuses to open a device or a pipe, which
/// might never end.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> observedFiles();

/// Changes whenever the file does. 0 if it is absent, or changed so lately that another change
/// could leave its times as they are.
uint64_t fileStamp(const llvm::Twine &Path);

/// Today's answer to a question of Type, Contents or Listing.
uint64_t askFiles(Observation::Question Asked, llvm::StringRef Path);

uint64_t hashOf(llvm::ArrayRef<std::string> Words);

} // namespace dimcheck::tool

#endif
