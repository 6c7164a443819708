// One machine instruction, from sm_70 on. NVIDIA does not document these encodings. The tests
// compare them with nvdisasm.
#ifndef DIMCHECK_LAUNCH_INSTRUCTION_H
#define DIMCHECK_LAUNCH_INSTRUCTION_H

#include <array>
#include <cstdint>

namespace dimcheck::sass {

enum Opcode : unsigned {
  S2R = 0x919,
  S2UR = 0x9c3,
  ELECT = 0x82f,
  LDC = 0xb82,
  ULDC = 0xab9,
  ULDC_INDEXED = 0xabb,
  LDCU = 0x7ac,
  BAR = 0xb1d,
  BRA = 0x947,
  BRX = 0x949,
  CALL_ABS_REGISTER = 0x343,
  CALL_REL_REGISTER = 0x344,
  CALL_ABS = 0x943,
  CALL_REL = 0x944,
};

/// Instructions by the low nine bits of the opcode. The other three give the operand form.
enum Operation : unsigned {
  R2P = 0x004,
  ENDCOLLECTIVE = 0x11b,
  WARPSYNC = 0x148,
  RET = 0x150,
  LDG = 0x181,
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
  UBLKCP = 0x1ba,
  UBLKRED = 0x1bb,
};

constexpr unsigned zeroRegister = 0xff;
constexpr unsigned blockIndexRegister = 0x25; ///< The special register of x; y and z follow.

struct Instruction {
  std::array<std::uint64_t, 2> words;

  /// A field is at most 32 bits wide, and lies in one word.
  unsigned field(unsigned firstBit, unsigned width) const {
    return (words[firstBit / 64] >> (firstBit % 64)) & ((std::uint64_t{1} << width) - 1);
  }
  int signedField(unsigned firstBit, unsigned width) const {
    return static_cast<int>(field(firstBit, width) << (32 - width)) >> (32 - width);
  }
  /// A copy with the low bits of `value` in a field.
  Instruction with(unsigned firstBit, unsigned width, std::uint64_t value) const {
    const std::uint64_t mask = ((std::uint64_t{1} << width) - 1) << (firstBit % 64);
    Instruction copy = *this;
    std::uint64_t &word = copy.words[firstBit / 64];
    word = (word & ~mask) | ((value << (firstBit % 64)) & mask);
    return copy;
  }

  unsigned opcode() const { return field(0, 12); }
  unsigned operation() const { return field(0, 9); }
  unsigned operandForm() const { return field(9, 3); }
  unsigned guard() const { return field(12, 4); }
  unsigned destination() const { return field(16, 8); }
  unsigned baseRegister() const { return field(24, 8); }
  bool keepsResult() const { return destination() != zeroRegister; }
  bool isIndexed() const { return baseRegister() != zeroRegister; }
  unsigned constantBank() const { return field(54, 5); }
  unsigned specialRegister() const { return field(72, 8); }
  unsigned dataType() const { return field(73, 3); }
  /// Of a load or a store.
  unsigned accessBytes() const {
    return dataType() < 4 ? 1U << dataType() / 2 : 1U << (dataType() - 2);
  }
  unsigned loadedBytes() const { return accessBytes() < 4 ? 4 : accessBytes(); }
  /// A compare-and-swap in the loop that the compiler writes for a float atomic.
  bool isSpin() const { return field(87, 1) != 0; }
  /// Before sm_90 a float atomic has no opcode of its own, but a type: F32, F16x2 or F64.
  bool hasFloatType() const { return dataType() == 3 || dataType() == 4 || dataType() == 6; }
  bool isBindless() const { return field(91, 1) != 0; }
  bool isArithmeticOnConstant() const {
    constexpr unsigned lastArithmeticOperation = 0x113;
    return operation() <= lastArithmeticOperation && (operandForm() == 3 || operandForm() == 5);
  }
};

} // namespace dimcheck::sass

#endif
