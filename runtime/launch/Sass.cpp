#include "launch/Sass.h"

#include "launch/Instruction.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace dimcheck::launch {
namespace {

constexpr std::array knownArchitectures = {70U, 72U,  75U,  80U,  86U,  87U,  88U, 89U,
                                           90U, 100U, 101U, 103U, 110U, 120U, 121U};

using namespace sass;

Features specialRegisterRead(unsigned number) {
  if (number >= 0x21 && number <= 0x23)
    return ThreadX << (number - 0x21);
  if (number >= 0x25 && number <= 0x27)
    return BlockX << (number - 0x25);
  if (number >= 0x38 && number <= 0x3c) // The lane masks.
    return LaneId;
  switch (number) {
  case 0x00:
    return LaneId;
  case 0x03:
  case 0x43:
    return HardwareId;
  case 0x20:
    return ThreadIdx;
  case 0x88:
    return ClusterRank;
  default:
    return 0;
  }
}

/// blockDim and gridDim are six consecutive words of constant bank 0.
Features extentsRead(const Instruction &instruction, unsigned offset, unsigned bytes,
                     unsigned architecture) {
  if (instruction.constantBank() != 0)
    return 0;
  const bool blackwell = architecture >= 100;
  const unsigned blockDim = blackwell ? 0x360 : 0x0;
  const unsigned gridDim = blackwell ? 0x370 : 0xc;
  Features found = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const auto overlaps = [&](unsigned word) { return offset < word + 4 && word < offset + bytes; };
    if (overlaps(blockDim + 4 * axis))
      found |= BlockDimX << axis;
    if (overlaps(gridDim + 4 * axis))
      found |= GridDimX << axis;
  }
  return found;
}

Features memoryEffect(const Instruction &instruction, unsigned architecture) {
  const bool counts = instruction.keepsResult();
  switch (instruction.operation()) {
  case ST:
  case STG:
  case SUST:
  case SUST_BINDLESS:
    return Store;
  case UTMASTG:
  case UTMAREDG:
    return TensorStore;
  case UBLKCP:
  case UBLKRED:
    return BulkCopy;
  case ATOM:
  case ATOMG:
    return counts && (architecture >= 90 || !instruction.hasFloatType()) ? GlobalCounter
                                                                         : Accumulate;
  case ATOM_CAS:
  case ATOMG_CAS:
    return counts && !instruction.isSpin() ? GlobalCounter : Accumulate;
  case ATOMS:
    return counts ? Features{SharedCounter} : 0;
  case ATOMS_CAS:
    return counts && !instruction.isSpin() ? Features{SharedCounter} : 0;
  case RED:
  case RED_FLOAT:
  case ATOM_FLOAT:
  case ATOMG_FLOAT:
    return Accumulate;
  default:
    return 0;
  }
}

Features scanInstruction(const Instruction &instruction, unsigned architecture) {
  switch (instruction.opcode()) {
  case S2R:
  case S2UR:
    return specialRegisterRead(instruction.specialRegister());
  case ELECT:
    return LaneId;
  case CALL_ABS_REGISTER:
    return IndirectCall;
  case ULDC:
    return extentsRead(instruction, instruction.field(38, 16), instruction.loadedBytes(),
                       architecture);
  case LDC:
  case LDCU: {
    if (instruction.isIndexed())
      return 0;
    const unsigned offset =
        instruction.opcode() == LDC ? instruction.field(38, 16) : instruction.field(37, 17);
    return extentsRead(instruction, offset, instruction.loadedBytes(), architecture);
  }
  default:
    if (instruction.isArithmeticOnConstant() && !instruction.isBindless())
      return extentsRead(instruction, instruction.field(38, 16), 1, architecture);
    return memoryEffect(instruction, architecture);
  }
}

} // namespace

bool isKnownArchitecture(unsigned architecture) {
  return std::count(knownArchitectures.begin(), knownArchitectures.end(), architecture) != 0;
}

Features scanInstructions(std::string_view code, unsigned architecture) {
  Features found = 0;
  for (; code.size() >= sizeof(Instruction); code.remove_prefix(sizeof(Instruction))) {
    Instruction instruction;
    std::memcpy(&instruction, code.data(), sizeof instruction);
    found |= scanInstruction(instruction, architecture);
  }
  return found;
}

} // namespace dimcheck::launch
