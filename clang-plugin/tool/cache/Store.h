#ifndef DIMCHECK_TOOL_CACHE_STORE_H
#define DIMCHECK_TOOL_CACHE_STORE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace dimcheck::tool {

/// Joins byte strings so that unpack() can part them again.
std::string pack(llvm::ArrayRef<llvm::StringRef> Parts);
std::vector<llvm::StringRef> unpack(llvm::StringRef Bytes);

/// Byte strings by key, in a folder that any number of runs may share. An entry appears in one
/// step, and one that is damaged reads as absent.
class Store {
public:
  /// The user's cache. Fails if DIMCHECK_CACHE_SIZE is not a size.
  static llvm::Expected<Store> open();

  /// The key for the entry that \p Description identifies.
  static std::string keyOf(llvm::StringRef Description);

  std::optional<std::string> get(llvm::StringRef Key) const;
  void put(llvm::StringRef Key, llvm::StringRef Value);

  /// If any entry was put, removes the least recently used ones until the rest fit the limit.
  void prune() const;

  llvm::StringRef folder() const { return Folder; }
  /// Why the last entry that could not be put was lost, if there is one.
  std::error_code trouble() const { return Trouble; }

private:
  Store() = default;
  std::string pathOf(llvm::StringRef Key) const;

  std::string Folder;
  llvm::CachePruningPolicy Policy;
  bool HasGrown = false;
  std::error_code Trouble;
};

} // namespace dimcheck::tool

#endif
