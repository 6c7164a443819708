#include "probe/replica/Rewrite.h"

#include "probe/replica/Assembler.h"
#include "probe/replica/Treatment.h"

#include <algorithm>
#include <map>

namespace dimcheck::probe {
namespace {

using sass::Instruction;
using A = Assembler;

constexpr std::int64_t instructionBytes = sizeof(Instruction);
constexpr Predicate spare = 6;

class Rewriter {
public:
  Rewriter(std::vector<Instruction> code, const Surroundings &around)
      : around(around), assembler(around.architecture) {
    result.code = std::move(code);
    for (const std::int64_t length = end(); place < length && result.problem.empty();
         place += instructionBytes)
      treat(Instruction(current()));
    // The instruction fetcher reads ahead, so the compiler too ends on a margin.
    constexpr std::size_t margin = 8;
    result.code.resize((result.code.size() / margin + 2) * margin, A::nothing());
  }

  Rewritten result;

private:
  Instruction &current() { return result.code[place / instructionBytes]; }
  std::int64_t end() const {
    return static_cast<std::int64_t>(result.code.size()) * instructionBytes;
  }
  void add(const Instruction &instruction) { result.code.push_back(instruction); }
  void addJump(std::int64_t target) { add(assembler.jump(target - end() - instructionBytes)); }
  void openStub() { current() = assembler.jump(end() - place - instructionBytes); }
  void closeStub() { addJump(place + instructionBytes); }

  void treat(const Instruction &instruction) {
    const Treatment treatment = treatmentOf(instruction);
    if (treatment == Treatment::Refuse)
      result.problem = whyRefused(instruction);
    else if (treatment == Treatment::Call && around.callsInsideCubin.count(place) != 0)
      return;
    else if (treatment != Treatment::Keep && around.relocated.count(place) != 0)
      halt(instruction);
    else
      apply(treatment, instruction);
  }

  void apply(Treatment treatment, const Instruction &instruction) {
    switch (treatment) {
    case Treatment::Keep:
      if (around.manner == Manner::Blind && instruction.operation() == sass::LDG)
        return loadZero(instruction);
      return steerExtents(instruction);
    case Treatment::BlockIndex:
      return steer(instruction);
    case Treatment::GlobalWrite:
    case Treatment::GenericWrite:
      if (treatment == Treatment::GlobalWrite && A::successOf(instruction) == always)
        return disarm(instruction);
      return disarmIfGlobal(instruction);
    case Treatment::IndexedConstant:
      return checkIndex(instruction);
    case Treatment::WarpMeeting:
    case Treatment::BlockMeeting:
      return meetWithoutWaiting(instruction, treatment == Treatment::BlockMeeting);
    case Treatment::Branch:
      return countIfBackward(instruction);
    case Treatment::TableBranch:
      if (around.forwardTableBranches.count(place) == 0)
        halt(instruction);
      return;
    case Treatment::Drop:
      current() = instruction.operation() == sass::ENDCOLLECTIVE
                      ? A::nothing()
                      : A::inPlaceOf(instruction, A::step());
      return;
    default:
      return halt(instruction);
    }
  }

  void halt(const Instruction &instruction) {
    current() = A::when(instruction.guard(), A::halt());
    if (around.relocated.count(place) != 0)
      result.deadRelocations.insert(place);
  }

  void steer(const Instruction &read) {
    if (!around.blockIndexAt)
      return;
    const unsigned axis = read.specialRegister() - sass::blockIndexRegister;
    openStub();
    add(A::moved(read, true)); // Earlier reads may rely on its scoreboard.
    add(A::loadConstantInPlaceOf(read, *around.blockIndexAt + 4 * axis));
    closeStub();
  }

  void steerExtents(const Instruction &instruction) {
    const bool readsConstant = instruction.opcode() == sass::LDC ||
                               instruction.opcode() == sass::ULDC ||
                               instruction.isArithmeticOnConstant();
    const unsigned offset = instruction.field(38, 16);
    if (around.blockIndexAt && readsConstant && instruction.constantBank() == 0 &&
        offset < extentsBytes && around.relocated.count(place) == 0)
      current() = instruction.with(38, 16, *around.blockIndexAt + extentsDistance + offset);
  }

  void loadZero(const Instruction &load) {
    openStub();
    for (unsigned word = 0; load.keepsResult() && word < load.loadedBytes() / 4; ++word)
      add(A::when(load.guard(), A::clear(load.destination() + word)));
    closeStub();
  }

  void noteWrite(std::int64_t at, const Instruction &write) {
    result.writes.push_back(
        {static_cast<std::uint32_t>(at), assembler.bytesWrittenBy(write), A::isAtomic(write)});
  }

  void disarm(const Instruction &write) {
    noteWrite(place, write);
    current() = A::inPlaceOf(write, assembler.loadInPlaceOf(write));
  }

  /// A write that stays is still safe: the patch ends a thread before it writes global memory.
  void disarmIfGlobal(const Instruction &write) {
    if (!around.hasSparePredicate || !A::hasPlainAddress(write))
      return;
    openStub();
    add(A::copyPredicate(spare, always | negated));
    add(A::when(write.guard(), A::testIsGlobal(spare, write)));
    noteWrite(end(), write);
    add(A::when(spare, assembler.loadInPlaceOf(write)));
    if (A::successOf(write) != always)
      add(A::when(spare, A::copyPredicate(A::successOf(write), always)));
    add(A::when(write.guard(), A::copyPredicate(spare, spare | negated)));
    add(A::when(spare, A::moved(write, A::isAtomic(write))));
    closeStub();
  }

  void checkIndex(const Instruction &load) {
    const bool isUniform = load.opcode() != sass::LDC;
    const std::int64_t offset = load.signedField(38, 16);
    const auto bankBytes = static_cast<std::int64_t>(around.bankBytes(load.constantBank()));
    const std::int64_t highest = bankBytes - load.accessBytes() - offset;
    if (isUniform && load.guard() != always) {
      current() = A::halt(); // Its guard is a uniform predicate.
      return;
    }
    if (!around.hasSparePredicate || highest < 0)
      return halt(load);

    const auto haltIf = [&](Relation relation, std::int64_t limit) {
      add(A::copyPredicate(spare, always | negated));
      add(A::when(load.guard(), A::testIndex(spare, load, relation, limit)));
      if (isUniform)
        add(A::copyUniformPredicate(spare, spare));
      add(A::when(spare, A::halt()));
    };
    openStub();
    haltIf(Relation::Above, highest);
    if (offset < 0)
      haltIf(Relation::Below, -offset);
    add(isUniform ? A::settled(load) : A::moved(load, true));
    closeStub();
  }

  /// Lanes that wait for each other in different places take no steps, so nothing could end them.
  /// Here a warp goes on only if it is together already, and then it need not wait for itself.
  void meetWithoutWaiting(const Instruction &meeting, bool meetsBlock) {
    openStub();
    current() = A::when(meeting.guard(), current());
    add(assembler.jumpIfDiverged(2 * instructionBytes));
    add(meetsBlock ? A::when(always, meeting) : A::nothing());
    closeStub();
    add(A::halt());
    closeStub();
  }

  /// The stack of a recursion has no bound.
  void noteCall(std::uint64_t callee) {
    const auto after = around.entries.upper_bound(place);
    const std::uint64_t caller = after != around.entries.begin() ? *std::prev(after) : 0;
    if (!callees[caller].insert(callee).second)
      return;
    std::vector<std::uint64_t> reached = {callee};
    for (std::size_t i = 0; i < reached.size(); ++i)
      for (const std::uint64_t next : callees[reached[i]])
        if (std::find(reached.begin(), reached.end(), next) == reached.end())
          reached.push_back(next);
    if (std::find(reached.begin(), reached.end(), caller) != reached.end())
      result.problem = recursionProblem;
  }

  /// Every loop has a backward branch, so the patch can count its rounds and end it.
  void countIfBackward(const Instruction &branch) {
    const std::int64_t target = place + instructionBytes + assembler.distanceOf(branch);
    if (branch.opcode() == sass::CALL_REL && around.entries.count(target) != 0)
      noteCall(target);
    if (target > place)
      return;
    current() = assembler.withDistance(branch, end() - place - instructionBytes);
    if (around.manner == Manner::Hurried && branch.opcode() == sass::BRA)
      askPatch(branch);
    else
      add(A::step());
    addJump(target);
  }

  /// The patch answers in the word that is loaded. To end the loop is to make its condition false.
  /// A loop with no condition of its own only tells the patch that those inside it start anew.
  void askPatch(const Instruction &branch) {
    constexpr unsigned borrowed = 0;
    constexpr int answerAt = -4, savedAt = -8;
    const Predicate guard = branch.guard(), condition = guard & ~negated;
    const bool canEnd = condition != always && A::hasOneCondition(branch);
    if (canEnd)
      add(A::storeOnStack(savedAt, borrowed));
    result.loops.push_back(end());
    add(A::loadFromStack(canEnd ? borrowed : sass::zeroRegister, answerAt));
    if (!canEnd)
      return;
    add(A::test(condition, borrowed, guard == condition ? Relation::Equal : Relation::Above, 0));
    add(A::loadFromStack(borrowed, savedAt));
    closeStub();
    result.code.back() = A::when(guard ^ negated, result.code.back());
  }

  const Surroundings &around;
  const Assembler assembler;
  std::int64_t place = 0;
  std::map<std::uint64_t, std::set<std::uint64_t>> callees; ///< By entry.
};

} // namespace

bool leavesSparePredicate(const std::vector<Instruction> &code) {
  // Only R2P writes a predicate that neither of these fields names. RET has a distance there.
  return std::none_of(code.begin(), code.end(), [](const Instruction &instruction) {
    const bool namesSpare = instruction.field(81, 3) == spare || instruction.field(84, 3) == spare;
    return (namesSpare && instruction.operation() != sass::RET) ||
           instruction.operation() == sass::R2P;
  });
}

Rewritten rewrite(std::vector<Instruction> code, const Surroundings &surroundings) {
  return std::move(Rewriter(std::move(code), surroundings).result);
}

} // namespace dimcheck::probe
