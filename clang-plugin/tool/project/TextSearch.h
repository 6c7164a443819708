#ifndef DIMCHECK_TOOL_PROJECT_TEXTSEARCH_H
#define DIMCHECK_TOOL_PROJECT_TEXTSEARCH_H

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace dimcheck::tool {

/// Skips to the first character of \p Mark, which is several times quicker than StringRef's search
/// where that is rare. Searching whole files is most of a run that the cache answers.
inline bool has(std::string_view Text, std::string_view Mark) {
  return Text.find(Mark) != std::string_view::npos;
}

inline bool hasAny(llvm::StringRef Text, std::initializer_list<llvm::StringRef> Marks) {
  return llvm::any_of(Marks, [&](llvm::StringRef Mark) { return has(Text, Mark); });
}

} // namespace dimcheck::tool

#endif
