// The few instructions that a replica gains, for sm_70 to sm_90.
#ifndef DIMCHECK_PROBE_REPLICA_ASSEMBLER_H
#define DIMCHECK_PROBE_REPLICA_ASSEMBLER_H

#include "launch/Instruction.h"

namespace dimcheck::probe {

/// P0 to P6, or `always`; plus `negated`.
using Predicate = unsigned;
constexpr Predicate always = 7;
constexpr Predicate negated = 8;

enum class Relation { Below = 1, Equal = 2, Above = 4 };

/// Each new instruction waits for all before it, as those of a -G build do.
class Assembler {
public:
  using Instruction = sass::Instruction;

  explicit Assembler(unsigned architecture) : architecture(architecture) {}

  /// Distances are in bytes, from the instruction after the branch.
  std::int64_t distanceOf(const Instruction &branch) const;
  Instruction withDistance(const Instruction &branch, std::int64_t distance) const;
  Instruction jump(std::int64_t distance) const;
  /// Whether its guard alone decides a branch.
  static bool hasOneCondition(const Instruction &branch);
  /// Taken unless all of the warp's living lanes are here together.
  Instruction jumpIfDiverged(std::int64_t distance) const;

  /// A load from the place that `write` writes. An atomic's result becomes the value there.
  Instruction loadInPlaceOf(const Instruction &write) const;
  unsigned bytesWrittenBy(const Instruction &write) const;
  static bool isAtomic(const Instruction &write);
  /// The predicate in which an atomic says that it succeeded; `always` if there is none.
  static Predicate successOf(const Instruction &write);
  /// Whether the address is a register and an offset, and no more.
  static bool hasPlainAddress(const Instruction &write);
  static Instruction testIsGlobal(Predicate result, const Instruction &write);

  /// Loads a word of constant bank 0 into the destination of an S2R or an S2UR.
  static Instruction loadConstantInPlaceOf(const Instruction &read, unsigned offset);
  /// Compares the index of an LDC. For that of a ULDC, the result is a uniform predicate.
  static Instruction testIndex(Predicate result, const Instruction &load, Relation relation,
                               std::uint32_t limit);
  static Instruction copyUniformPredicate(Predicate result, Predicate source);
  static Instruction copyPredicate(Predicate result, Predicate source);

  /// Compares a register, as unsigned, with a number.
  static Instruction test(Predicate result, unsigned reg, Relation relation, std::uint32_t number);
  static Instruction clear(unsigned reg);

  /// A word at `offset` from the stack pointer.
  static Instruction loadFromStack(unsigned reg, int offset);
  static Instruction storeOnStack(int offset, unsigned reg);
  /// A load from the top of the stack, which has no effect but to call the patch.
  static Instruction step();
  /// A load from local address 0, at which the patch ends the thread.
  static Instruction halt();
  static Instruction nothing();

  static Instruction when(Predicate guard, const Instruction &instruction);
  /// A memory access or an S2R, made fit to stand among the new instructions.
  static Instruction moved(const Instruction &instruction, bool hasResult);
  /// The same for an instruction of fixed latency.
  static Instruction settled(const Instruction &instruction);
  /// `instruction` with the guard and the scheduling of `original`.
  static Instruction inPlaceOf(const Instruction &original, const Instruction &instruction);

private:
  unsigned architecture;
};

} // namespace dimcheck::probe

#endif
