#include "analysis/rules/Rules.h"

namespace dimcheck {

Outcome judgeSharedBounds(Facts &F) { return Outcome(findOverrun(F, MemoryKind::Shared)); }

} // namespace dimcheck
