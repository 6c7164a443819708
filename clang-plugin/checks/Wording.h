#ifndef DIMCHECK_CHECKS_WORDING_H
#define DIMCHECK_CHECKS_WORDING_H

#include "analysis/rules/Findings.h"
#include "model/Print.h"

// The phrases that several checks' messages share.

namespace dimcheck {

inline std::string quoted(llvm::StringRef Name) { return "'" + Name.str() + "'"; }

/// "1 block", "2 blocks"
std::string counted(Integer Count, llvm::StringRef Noun);
/// "with w = 3 and h = 4, ". Empty if the witness has no inputs.
std::string withInputs(const Witness &At);
/// "one block of 128 threads", "4x4 blocks of 16x16 threads"
std::string launchOf(const Witness &At);
/// "thread (0, 1) of block 2"
std::string threadOf(const Thread &T, const Witness &At);
/// "'i' = 128", or "index 128" for an index that has no variable.
std::string indexValue(const Definition &Index, Integer Value);
/// "element 8 of 'tile'"
std::string elementOf(Integer Element, const Buffer &Target);
/// "the block has 4096 threads, and the limit is 1024"
std::string reasonFor(const Refusal &Cause);
/// "thread 8 of block 0 writes element 8 of 'tile', which has 8"
std::string overrunOf(const Overrun &F);

} // namespace dimcheck

#endif
