#include "probe/replica/Treatment.h"

#include "support/Strings.h"

#include <initializer_list>

namespace dimcheck::probe {
namespace {

using namespace sass;

struct Operations {
  unsigned first;
  unsigned last;
  Treatment treatment;
};

constexpr Treatment keep = Treatment::Keep;

/// An operation that is not listed is refused.
constexpr std::initializer_list<Operations> known = {
    {0x002, 0x00c, keep}, // MOV to ISETP
    {0x00f, 0x02b, keep}, // VIMNMX3 to DFMA
    {0x02d, 0x03a, keep}, // PREEXIT, ACQBULK, ELECT, half arithmetic, MOVM
    {0x03c, 0x043, keep}, // HMMA to F2IP
    {0x045, 0x048, keep}, // I2FP to VIMNMX
    {0x07a, 0x07a, keep}, // QMMA
    {0x082, 0x0a5, keep}, // Uniform arithmetic
    {0x0b9, 0x0ba, keep}, // ULDC, UF2FP
    {0x0bd, 0x0bf, keep}, // UFLO, UBREV, UPOPC
    {0x0ca, 0x0ca, keep}, // R2UR
    {0x100, 0x113, keep}, // Bit counts, MUFU and conversions
    {0x118, 0x11a, keep}, // NOP, S2R, DEPBAR
    {ENDCOLLECTIVE, ENDCOLLECTIVE, Treatment::Drop},
    {0x11c, 0x11c, keep}, // B2R
    {0x141, 0x142, keep}, // BSYNC, BREAK
    {0x145, 0x146, keep}, // BSSY, YIELD
    {WARPSYNC, WARPSYNC, Treatment::WarpMeeting},
    {0x14d, 0x14e, keep}, // EXIT, LEPC
    {RET, RET, keep},
    {0x155, 0x156, keep},            // BMOV
    {0x15c, 0x15d, Treatment::Halt}, // BPT, NANOSLEEP
    {0x180, 0x181, keep},            // LD, LDG
    {0x183, 0x184, keep},            // LDL, LDS
    {ST, ST, Treatment::GenericWrite},
    {STG, STG, Treatment::GlobalWrite},
    {0x187, 0x189, keep}, // STL, STS, SHFL
    {ATOM, ATOM_CAS, Treatment::GenericWrite},
    {ATOMS, ATOMS_CAS, keep},
    {RED, RED, Treatment::GlobalWrite},
    {0x18f, 0x190, Treatment::Drop}, // CCTL, CCTLL
    {0x192, 0x192, keep},            // MEMBAR
    {0x1a1, 0x1a1, keep},            // MATCH
    {ATOM_FLOAT, ATOM_FLOAT, Treatment::GenericWrite},
    {ATOMG_FLOAT, ATOMG_FLOAT, Treatment::GlobalWrite},
    {RED_FLOAT, RED_FLOAT, Treatment::GlobalWrite},
    {ATOMG, ATOMG_CAS, Treatment::GlobalWrite},
    {0x1aa, 0x1ab, keep}, // QSPC, ERRBAR
    {0x1ae, 0x1af, keep}, // LDGSTS, LDGDEPBAR
    {0x1c2, 0x1c4, keep}, // R2UR, S2UR, REDUX
    {0x1c6, 0x1c6, keep}, // FENCE
};

constexpr unsigned operationCount = 512;

constexpr std::array<Treatment, operationCount> treatments = [] {
  std::array<Treatment, operationCount> table = {};
  for (Treatment &treatment : table)
    treatment = Treatment::Refuse;
  for (const Operations &operations : known)
    for (unsigned operation = operations.first; operation <= operations.last; ++operation)
      table[operation] = operations.treatment;
  return table;
}();

/// Only such a barrier is released by threads that end early. With only one, no two warps can wait
/// for each other.
bool waitsForWholeBlock(const Instruction &barrier) {
  const bool onlyArrives = barrier.field(77, 2) == 1;
  const unsigned threads = barrier.field(42, 12);
  const unsigned number = barrier.field(54, 4);
  return threads == 0 && number == 0 && !onlyArrives;
}

} // namespace

Treatment treatmentOf(const Instruction &instruction) {
  switch (instruction.opcode()) {
  case S2R:
  case S2UR:
    return instruction.specialRegister() - blockIndexRegister < 3 ? Treatment::BlockIndex : keep;
  case LDC:
    if (instruction.isBindless() || instruction.field(78, 2) != 0)
      return Treatment::Refuse;
    return instruction.isIndexed() ? Treatment::IndexedConstant : keep;
  case BAR:
    return waitsForWholeBlock(instruction) ? Treatment::BlockMeeting : Treatment::Refuse;
  case BRA:
  case CALL_REL:
    return Treatment::Branch;
  case BRX:
    return Treatment::TableBranch;
  case CALL_ABS:
    return Treatment::Call;
  case CALL_ABS_REGISTER:
  case CALL_REL_REGISTER:
    return Treatment::Halt;
  case ULDC_INDEXED:
    return Treatment::IndexedConstant;
  default:
    if (instruction.isArithmeticOnConstant() && instruction.isBindless())
      return Treatment::Refuse;
    return treatments[instruction.operation()];
  }
}

std::string whyRefused(const Instruction &instruction) {
  const auto isIn = [operation = instruction.operation()](unsigned first, unsigned last) {
    return first <= operation && operation <= last;
  };
  if (isIn(0x160, 0x174) || isIn(0x193, 0x1a0))
    return "it uses a texture or a surface";
  if (isIn(0x1b4, 0x1be))
    return "it uses bulk copies";
  if (isIn(0x11d, 0x11d) || isIn(0x1a7, 0x1a7) || isIn(0x1b0, 0x1b2) || isIn(0x1c7, 0x1c7))
    return "it uses a barrier other than the block's";
  if (isIn(0x03b, 0x03b) || isIn(0x044, 0x044) || isIn(0x1f0, 0x1f3))
    return "it moves matrices through shared memory";
  return concat("the probe cannot contain its instruction 0x", std::hex, instruction.opcode());
}

} // namespace dimcheck::probe
