// What must be done to each instruction before it may run in a block that nobody launched.
#ifndef DIMCHECK_PROBE_REPLICA_TREATMENT_H
#define DIMCHECK_PROBE_REPLICA_TREATMENT_H

#include "launch/Instruction.h"

#include <string>

namespace dimcheck::probe {

enum class Treatment {
  Keep,            ///< Harmless, or checked by the patch before it runs.
  BlockIndex,      ///< Reads blockIdx.
  GlobalWrite,     ///< A store or an atomic on global memory.
  GenericWrite,    ///< The same, or on shared or local memory: only its address tells.
  IndexedConstant, ///< May read beyond its bank.
  WarpMeeting,     ///< May wait for lanes that are waiting elsewhere.
  BlockMeeting,    ///< The same, at the block's barrier.
  Branch,          ///< May close a loop.
  TableBranch,     ///< The same, to one of the targets that the cubin lists.
  Call,            ///< Of the function that a relocation names.
  Drop,            ///< Cache control, which can discard data, or the end of a warp's meeting.
  Halt,            ///< A trap, a sleep, or a call through a pointer, as that of printf is.
  Refuse,          ///< Anything else. Its kernel is not probed.
};

Treatment treatmentOf(const sass::Instruction &instruction);

/// For a refused instruction: "it uses a texture or a surface".
std::string whyRefused(const sass::Instruction &instruction);

} // namespace dimcheck::probe

#endif
