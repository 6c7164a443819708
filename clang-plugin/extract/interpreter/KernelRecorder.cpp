#include "extract/interpreter/KernelRecorder.h"

using namespace clang;

namespace dimcheck {

void KernelRecorder::describe(Event &E, Location Loc) {
  E.Loc = Loc;
  E.Order = ++Events;
  llvm::append_range(E.Guards, Flow.conditions());
  llvm::append_range(E.Loops, Flow.loops());
}

void KernelRecorder::access(Access::Kind How, const Value &Pointer, Integer Bytes, const Expr *E,
                            Term Stored) {
  if (!Pointer.isPointer() || !Pointer.Target->Device || !Flow.reachable())
    return;
  Pointer.Target->Version += How != Access::Kind::Load;
  if (!Flow.recording())
    return;
  Access &A = Summary.Accesses.emplace_back();
  describe(A, At.locationOf(E));
  A.How = How;
  A.Target = Pointer.Target->Device;
  A.Offset = Pointer.Number;
  A.Bytes = Bytes;
  A.Stored = Stored;
  for (const Chain<Subscript> *S = Pointer.Subscripts; S; S = S->Next)
    A.Subscripts.insert(A.Subscripts.begin(), S->Item);
}

void KernelRecorder::atomic(StringRef Name, const Value &Pointer, Integer Bytes, const Expr *E,
                            Term Operands) {
  size_t Before = Summary.Accesses.size();
  access(Access::Kind::Atomic, Pointer, Bytes, E, Operands);
  if (Summary.Accesses.size() > Before)
    Summary.Accesses.back().Accumulates =
        Name.contains_insensitive("add") || Name.contains_insensitive("sub");
}

void KernelRecorder::addEscape(const Event &When, Reason Why, const Twine &Text) {
  if (!Anywhere)
    Anywhere = &Summary.Buffers.emplace_back();
  Access &A = Summary.Accesses.emplace_back();
  static_cast<Event &>(A) = When;
  A.How = Access::Kind::Escape;
  A.Target = Anywhere;
  A.Offset = Terms.unknown(LongType, Why, Text, A.Loc);
}

void KernelRecorder::unseenStore(Reason Why, const Twine &Text) {
  if (!Flow.recording())
    return;
  Event Now;
  describe(Now, At.here());
  addEscape(Now, Why, Text);
}

void KernelRecorder::unseenCode(Reason Why, const Twine &Text) {
  if (Flow.reachable() && !Summary.HiddenReads)
    Summary.HiddenReads = {Why, Text.str(), At.here()};
  unseenStore(Why, Text);
}

void KernelRecorder::collective(Collective Operation) {
  if (!Flow.recording())
    return;
  describe(Operation, At.here());
  Summary.Collectives.push_back(std::move(Operation));
}

void KernelRecorder::assertion(Term Condition) {
  if (!Flow.recording())
    return;
  SmallVector<Term> Path;
  for (const Guard &G : Flow.conditions())
    Path.push_back(G.Condition);
  Term Holds = Terms.binary(Op::Or, Terms.negation(Terms.all(Path)), Condition);
  if (!Holds->is(1))
    Summary.Assertions.push_back({Holds, At.here()});
}

Term KernelRecorder::readRegister(Register R, unsigned Axis) {
  if (Flow.reachable()) {
    Summary.Reads |= on(R, Axis);
    Summary.FirstRead.try_emplace(on(R, Axis), At.here());
  }
  return Terms.special(R, Axis);
}

Value KernelRecorder::readRegisters(Register R) {
  return triple(Value::number(readRegister(R, 0)), Value::number(readRegister(R, 1)),
                Value::number(readRegister(R, 2)));
}

void KernelRecorder::define(Term Number, StringRef Name, Location Loc) {
  if (Number->uses(OnVarying) && !Number->Type.Float && !Name.starts_with("__") && Flow.recording())
    Summary.Definitions.try_emplace(withoutCasts(Number), Definition{Name, Loc});
}

void KernelRecorder::undo(const Mark &To) {
  Summary.Accesses.resize(To.Accesses);
  Summary.Collectives.resize(To.Collectives);
  Summary.HiddenReads = To.HiddenReads;
}

void KernelRecorder::beginStatement() {
  if (!Flow.recording() || !Flow.loops().empty())
    return;
  LastStatement.Guards.clear();
  describe(LastStatement, At.here());
}

void KernelRecorder::cutShort(StringRef Text) {
  giveUp(Reason::TooComplex, Text);
  addEscape(LastStatement, Reason::TooComplex, Text);
}

} // namespace dimcheck
