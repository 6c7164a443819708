// NVIDIA does not document these encodings. The tests compare them with nvdisasm.
#include "launch/Sass.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace dimcheck::launch {
namespace {

constexpr std::array knownArchitectures = {75U, 80U,  86U,  87U,  88U,  89U,
                                           90U, 100U, 103U, 110U, 120U, 121U};

enum Opcode : unsigned {
  S2R = 0x919,
  S2UR = 0x9c3,
  ELECT = 0x82f,
  LDC = 0xb82,
  ULDC = 0xab9,
  LDCU = 0x7ac,
  CALL_ABS_REGISTER = 0x343,
};

/// Memory instructions, by the low nine bits of the opcode. The other three give the operand form.
enum Operation : unsigned {
  ST = 0x185,
  STG = 0x186,
  ATOM = 0x18a,
  ATOM_CAS = 0x18b,
  ATOMS = 0x18c,
  ATOMS_CAS = 0x18d,
  RED = 0x18e,
  SUST = 0x19d,
  SUST_BINDLESS = 0x19e,
  ATOM_FLOAT = 0x1a2,
  ATOMG_FLOAT = 0x1a3,
  RED_FLOAT = 0x1a6,
  ATOMG = 0x1a8,
  ATOMG_CAS = 0x1a9,
  UTMASTG = 0x1b5,
  UTMAREDG = 0x1b6,
};

constexpr unsigned zeroRegister = 0xff;

struct Instruction {
  std::array<std::uint64_t, 2> words;

  /// No field that we read straddles the two words.
  unsigned field(unsigned firstBit, unsigned width) const {
    return (words[firstBit / 64] >> (firstBit % 64)) & ((1U << width) - 1);
  }
  unsigned opcode() const { return field(0, 12); }
  unsigned operation() const { return field(0, 9); }
  unsigned operandForm() const { return field(9, 3); }
  bool keepsResult() const { return field(16, 8) != zeroRegister; }
  bool isIndexed() const { return field(24, 8) != zeroRegister; }
  unsigned constantBank() const { return field(54, 5); }
  unsigned specialRegister() const { return field(72, 8); }
  unsigned loadedBytes() const { return field(73, 3) <= 4 ? 4 : 4U << (field(73, 3) - 4); }
  /// A compare-and-swap in the loop that the compiler writes for a float atomic.
  bool isSpin() const { return field(87, 1) != 0; }
  /// Before sm_90 a float atomic has no opcode of its own, but a type: F32, F16x2 or F64.
  bool hasFloatType() const { return field(73, 3) == 3 || field(73, 3) == 4 || field(73, 3) == 6; }
  bool isBindless() const { return field(91, 1) != 0; }
};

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

bool isArithmeticOnConstant(const Instruction &instruction) {
  constexpr unsigned lastArithmeticOperation = 0x113;
  const unsigned form = instruction.operandForm();
  return instruction.operation() <= lastArithmeticOperation && (form == 3 || form == 5) &&
         !instruction.isBindless();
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
    if (isArithmeticOnConstant(instruction))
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
