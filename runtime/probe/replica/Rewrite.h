// Turns one function into its replica. Every instruction keeps its place; one that needs more room
// becomes a jump to a stub at the function's end.
#ifndef DIMCHECK_PROBE_REPLICA_REWRITE_H
#define DIMCHECK_PROBE_REPLICA_REWRITE_H

#include "launch/Instruction.h"
#include "probe/Manner.h"

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace dimcheck::probe {

/// A load that stands for a write.
struct WriteSite {
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
  bool isAtomic = false;
};

/// Constant bank 0 begins with blockDim and gridDim.
constexpr unsigned extentsBytes = 24;
constexpr unsigned extentsDistance = 16;

/// What the cubin says of a function. Places are byte offsets into its code.
struct Surroundings {
  unsigned architecture = 0;
  Manner manner = Manner::Exact;
  /// Where in constant bank 0 to read blockIdx from; nothing to leave it and gridDim alone. A
  /// copy of the bank's first words follows it, at `extentsDistance`.
  std::optional<unsigned> blockIndexAt;
  bool hasSparePredicate = false;
  std::function<std::uint64_t(unsigned bank)> bankBytes;
  std::set<std::uint64_t> relocated;
  std::set<std::uint64_t> callsInsideCubin;
  std::set<std::uint64_t> forwardTableBranches;
  std::set<std::uint64_t> entries; ///< Of the function, and of callees placed inside it.
};

struct Rewritten {
  std::vector<sass::Instruction> code;
  std::vector<WriteSite> writes;
  std::vector<std::uint32_t> loops; ///< The loads by which they ask the patch whether to end.
  std::set<std::uint64_t> deadRelocations;
  std::string problem; ///< If there is one, the function must not run.
};

inline constexpr const char *recursionProblem = "it may be recursive";

/// False if the predicate that stubs need might hold a value of the code's own.
bool leavesSparePredicate(const std::vector<sass::Instruction> &code);

Rewritten rewrite(std::vector<sass::Instruction> code, const Surroundings &surroundings);

} // namespace dimcheck::probe

#endif
