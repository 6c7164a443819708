#ifndef DIMCHECK_TOOL_PROJECT_FILEKINDS_H
#define DIMCHECK_TOOL_PROJECT_FILEKINDS_H

#include "dialect/BuildFlags.h"
#include "llvm/ADT/StringRef.h"

namespace dimcheck::tool {

// By a file's name.
using dialect::isHostSource;
bool isHeader(llvm::StringRef File);
/// Whether it is prose, data or a program in another language, even if it quotes some CUDA.
bool isOtherLanguage(llvm::StringRef File);

// By its text, in comments too.
bool hasLaunch(llvm::StringRef File);
bool hasCuda(llvm::StringRef File);
/// Whether its code, and not just a comment, has a `<<<` launch, and is not written for HIP alone.
bool hasCudaChevrons(llvm::StringRef File);
/// Whether its code calls cudaLaunchKernel or its kin.
bool callsLaunchApi(llvm::StringRef File);
/// Whether it is a .cu file, or a C or C++ source whose code launches in either way.
bool isCudaSource(llvm::StringRef File);

} // namespace dimcheck::tool

#endif
