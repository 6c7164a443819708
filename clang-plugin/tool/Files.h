#ifndef DIMCHECK_TOOL_FILES_H
#define DIMCHECK_TOOL_FILES_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"
#include <string>

namespace dimcheck::tool {

/// No source file or JSON document may be larger.
constexpr uint64_t MaxSourceBytes = uint64_t(64) << 20;
constexpr uint64_t MaxJsonBytes = uint64_t(1) << 30;

/// The absolute form of \p Path, with links resolved if it exists. All paths that the command
/// compares are in this form.
std::string canonicalPath(const llvm::Twine &Path);

/// The same, but quicker, for a file whose folder is in that form already.
std::string followLink(const std::string &File);

/// Whether \p Path is \p Dir or lies under it.
bool isWithin(llvm::StringRef Path, llvm::StringRef Dir);

/// \p Path from \p Dir, with `..` where needed.
std::string relativePath(llvm::StringRef Path, llvm::StringRef Dir);

/// The deepest folder or file that holds both paths.
llvm::StringRef commonPath(llvm::StringRef A, llvm::StringRef B);

/// The top of the Git work tree that holds \p Path, or empty.
llvm::StringRef repositoryRoot(llvm::StringRef Path);

/// Reads a regular file of at most \p MaxBytes. The error does not repeat the path.
llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>> readFile(llvm::StringRef Path,
                                                             uint64_t MaxBytes = MaxSourceBytes);

/// Parses JSON that nests at most 64 deep.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);
llvm::Expected<llvm::json::Value> readJson(llvm::StringRef Path);

/// \p Text as JSON can hold it, with bytes that are not UTF-8 replaced.
std::string asUtf8(llvm::StringRef Text);

bool hasHardLinks(llvm::StringRef Path);

/// Creates or replaces a file in one step, so that an interruption leaves the old or the new one.
/// Keeps its permissions, and writes through a link. A file with hard links has to be overwritten
/// instead, and an interruption of that leaves its new text in a hidden file beside it.
llvm::Error replaceFile(llvm::StringRef Path, llvm::StringRef Contents);

} // namespace dimcheck::tool

#endif
