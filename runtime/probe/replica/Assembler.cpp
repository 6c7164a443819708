#include "probe/replica/Assembler.h"

namespace dimcheck::probe {
namespace {

using namespace sass;

// Bits 105 to 125 schedule an instruction. These stall for 15 cycles and wait for all six
// scoreboards. An instruction of varying latency also sets scoreboard 1 until it has read its
// operands, and scoreboard 0 until it has its result.
constexpr unsigned scheduleBit = 105;
constexpr unsigned scheduleWidth = 21;
constexpr unsigned fixedLatency = 0x1ffef;
constexpr unsigned readsLate = 0x1f9ef;
constexpr unsigned writesLate = 0x1f90f;

constexpr unsigned stackPointer = 1;

Instruction make(unsigned opcode, std::uint32_t modifiers, unsigned schedule) {
  return Instruction{{opcode | always << 12, modifiers}}.with(scheduleBit, scheduleWidth, schedule);
}

Instruction loadLocal(unsigned base) {
  constexpr unsigned LDL = 0x983;
  return make(LDL, 0x100800, writesLate).with(16, 8, zeroRegister).with(24, 8, base);
}

bool isReduction(const Instruction &write) {
  return write.operation() == RED || write.operation() == RED_FLOAT;
}

/// A uniform register that is added to the address or, from sm_80, that describes the access.
bool hasUniformOperand(const Instruction &write) { return write.field(91, 1) != 0; }

bool hasDescriptor(const Instruction &write) {
  return hasUniformOperand(write) && write.field(Assembler::isAtomic(write) ? 71 : 76, 1) != 0;
}

int offsetOf(const Instruction &write) {
  return write.operation() == ST && !hasUniformOperand(write) ? write.signedField(32, 32)
                                                              : write.signedField(40, 24);
}

} // namespace

// A distance counts words of four bytes. sm_90 keeps its low eight bits apart.
std::int64_t Assembler::distanceOf(const Instruction &branch) const {
  const std::int64_t upper = branch.signedField(34, 30);
  return 4 * (architecture >= 90 ? upper * 256 + branch.field(16, 8) : upper);
}

Instruction Assembler::withDistance(const Instruction &branch, std::int64_t distance) const {
  const bool split = architecture >= 90;
  const std::int64_t upper = distance >> (split ? 10 : 2);
  return (split ? branch.with(16, 8, distance >> 2) : branch)
      .with(34, 30, upper)
      .with(64, 18, upper >> 30);
}

Instruction Assembler::jump(std::int64_t distance) const {
  return withDistance(make(BRA, 0x3800000, fixedLatency), distance);
}

bool Assembler::hasOneCondition(const Instruction &branch) {
  return branch.field(32, 2) == 0 && branch.field(87, 4) == always && branch.field(91, 1) == 0;
}

Instruction Assembler::jumpIfDiverged(std::int64_t distance) const {
  constexpr unsigned everyLane = 0x7f; // ~URZ
  const Instruction branch = jump(distance).with(32, 2, 2);
  return architecture >= 80 ? branch.with(24, 7, everyLane).with(91, 1, 1) : branch;
}

Instruction Assembler::loadInPlaceOf(const Instruction &write) const {
  constexpr unsigned LD = 0x980;
  const bool returns = isAtomic(write) && !isReduction(write) && write.keepsResult();
  const unsigned bytes = bytesWrittenBy(write);
  const unsigned type = !returns ? 0 : bytes == 16 ? 6 : bytes == 8 ? 5 : 4;
  const Instruction load = make(LD, architecture >= 80 ? 0x100000 : 0x10e000, writesLate)
                               .with(16, 8, returns ? write.destination() : zeroRegister)
                               .with(24, 8, write.baseRegister())
                               .with(72, 1, write.field(72, 1))
                               .with(73, 3, type);
  if (!hasUniformOperand(write))
    return load.with(32, 32, offsetOf(write));
  const unsigned baseIsWide = write.field(isAtomic(write) && !isReduction(write) ? 70 : 90, 1);
  return load.with(32, 6, write.field(64, 6))
      .with(40, 24, offsetOf(write))
      .with(76, 1, hasDescriptor(write))
      .with(90, 1, baseIsWide)
      .with(91, 1, 1);
}

unsigned Assembler::bytesWrittenBy(const Instruction &write) const {
  if (!isAtomic(write))
    return write.accessBytes();
  const unsigned type = write.dataType();
  if (architecture < 90)
    return type == 2 || type == 5 || type == 6 ? 8 : 4;
  const unsigned operation = write.operation();
  if (operation == ATOM_FLOAT || operation == ATOMG_FLOAT || operation == RED_FLOAT)
    return write.field(73, 4) == 15 ? 8 : 4;
  return type == 4 ? 16 : type == 2 || type == 3 ? 8 : 4;
}

bool Assembler::isAtomic(const Instruction &write) {
  return write.operation() != ST && write.operation() != STG;
}

Predicate Assembler::successOf(const Instruction &write) {
  return isAtomic(write) && !isReduction(write) ? write.field(81, 3) : always;
}

bool Assembler::hasPlainAddress(const Instruction &write) {
  constexpr int offsetLimit = 1 << 23;
  return (!hasUniformOperand(write) || hasDescriptor(write)) && offsetOf(write) < offsetLimit &&
         offsetOf(write) >= -offsetLimit;
}

Instruction Assembler::testIsGlobal(Predicate result, const Instruction &write) {
  constexpr unsigned QSPC = 0x3aa;
  return make(QSPC, 0, writesLate)
      .with(16, 8, zeroRegister)
      .with(24, 8, write.baseRegister())
      .with(40, 24, offsetOf(write))
      .with(72, 1, write.field(72, 1))
      .with(81, 3, result);
}

Instruction Assembler::loadConstantInPlaceOf(const Instruction &read, unsigned offset) {
  const Instruction load = read.opcode() == S2UR
                               ? make(ULDC, 0x800, fixedLatency)
                               : make(LDC, 0x800, writesLate).with(24, 8, zeroRegister);
  return when(read.guard(), load.with(16, 8, read.destination()).with(38, 16, offset));
}

Instruction Assembler::testIndex(Predicate result, const Instruction &load, Relation relation,
                                 std::uint32_t limit) {
  constexpr unsigned UISETP = 0x88c;
  const Instruction plain = test(result, load.baseRegister(), relation, limit);
  return load.opcode() == LDC ? plain : plain.with(0, 12, UISETP).with(91, 1, 1);
}

Instruction Assembler::copyUniformPredicate(Predicate result, Predicate source) {
  constexpr unsigned PLOP3 = 0x81c;
  return make(PLOP3, 0x3f0f008, fixedLatency).with(68, 3, source).with(81, 3, result);
}

Instruction Assembler::copyPredicate(Predicate result, Predicate source) {
  return test(result, zeroRegister, Relation::Equal, 0).with(87, 4, source);
}

Instruction Assembler::test(Predicate result, unsigned reg, Relation relation,
                            std::uint32_t number) {
  constexpr unsigned ISETP = 0x80c;
  return make(ISETP, 0x3f00070, fixedLatency)
      .with(24, 8, reg)
      .with(32, 32, number)
      .with(76, 3, static_cast<unsigned>(relation))
      .with(81, 3, result);
}

Instruction Assembler::clear(unsigned reg) {
  constexpr unsigned MOV = 0x202;
  return make(MOV, 0xf00, fixedLatency).with(16, 8, reg).with(32, 8, zeroRegister);
}

Instruction Assembler::loadFromStack(unsigned reg, int offset) {
  return loadLocal(stackPointer).with(16, 8, reg).with(40, 24, offset);
}

Instruction Assembler::storeOnStack(int offset, unsigned reg) {
  constexpr unsigned STL = 0x387;
  return make(STL, 0x100800, readsLate)
      .with(24, 8, stackPointer)
      .with(32, 8, reg)
      .with(40, 24, offset);
}

Instruction Assembler::step() { return loadLocal(stackPointer); }

Instruction Assembler::halt() { return loadLocal(zeroRegister); }

Instruction Assembler::nothing() {
  constexpr unsigned NOP = 0x918;
  return make(NOP, 0, fixedLatency);
}

Instruction Assembler::when(Predicate guard, const Instruction &instruction) {
  return instruction.with(12, 4, guard);
}

Instruction Assembler::moved(const Instruction &instruction, bool hasResult) {
  return instruction.with(scheduleBit, scheduleWidth, hasResult ? writesLate : readsLate);
}

Instruction Assembler::settled(const Instruction &instruction) {
  return instruction.with(scheduleBit, scheduleWidth, fixedLatency);
}

Instruction Assembler::inPlaceOf(const Instruction &original, const Instruction &instruction) {
  return when(original.guard(), instruction)
      .with(scheduleBit, scheduleWidth, original.field(scheduleBit, scheduleWidth));
}

} // namespace dimcheck::probe
