#include "extract/interpreter/HostRecorder.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {

void forEachTerm(Launch &L, llvm::function_ref<void(Term &)> Visit) {
  SmallVector<Term *, 32> Parts{&L.SharedBytes};
  for (Dimension &D : llvm::concat<Dimension>(L.Grid.Axes, L.Block.Axes))
    Parts.append({&D.Size, &D.Divisor, &D.RoundedUp});
  for (auto &Argument : L.Arguments)
    Parts.push_back(&Argument.second);
  for (auto &Argument : L.Buffers)
    Parts.append({&Argument.second.Bytes, &Argument.second.Offset});
  for (Term &Condition : L.Conditions)
    Parts.push_back(&Condition);
  for (Loop &Around : L.Loops)
    Parts.push_back(&Around.Condition);
  for (Term *Part : Parts)
    if (*Part)
      Visit(*Part);
}

void HostRecorder::use(const Value &Pointer, ArrayRef<Term> Numbers) {
  if (Pointer.isPointer() && Pointer.Target->Identity && Flow.recording())
    Uses.push_back({Pointer.Target->Identity, Pointer.Number, {Numbers.begin(), Numbers.end()}});
}

void HostRecorder::touch(const Value &Pointer, Term Bytes, Location Loc) {
  if (!Pointer.isPointer() || !Pointer.Target->Identity || !Flow.recording())
    return;
  Term End = Terms.wide(Op::Add, Pointer.Number, Bytes);
  auto &[Most, Where] = Touched.try_emplace(Pointer.Target->Identity, End, Loc).first->second;
  Most = Terms.binary(Op::Max, Most, End);
}

void HostRecorder::addFacts(Launch &L) const {
  SmallVector<Term, 32> Roots;
  forEachTerm(L, [&](Term &T) { Roots.push_back(T); });
  TermSet Inputs = inputsOf(Roots);
  for (auto [Input, Fact] : Facts)
    if (Inputs.contains(Input))
      appendConjuncts(Terms, Fact, L.Conditions);
}

static bool changesInLoop(Term T) {
  return anyNode(T, [](Term Part) { return Part->Origin == InputKind::Iteration; });
}

std::vector<Launch> HostRecorder::finish() {
  llvm::DenseSet<unsigned> Passed;
  for (Launch &L : Launches) {
    for (BufferArgument &Argument : llvm::make_second_range(L.Buffers)) {
      Passed.insert(Argument.Object);
      auto [End, Loc] = Touched.lookup(Argument.Object);
      if (Argument.Bytes || !End || changesInLoop(End))
        continue;
      Argument.Bytes = Terms.wide(Op::Sub, End, Argument.Offset);
      Argument.Allocated = Loc;
      Argument.Inferred = true;
    }
    if (!Facts.empty())
      addFacts(L);
  }
  llvm::erase_if(Uses, [&](const HostUse &Use) { return !Passed.contains(Use.Object); });
  auto Shared = std::make_shared<const std::vector<HostUse>>(std::move(Uses));
  for (Launch &L : Launches)
    L.Uses = Shared;
  return std::move(Launches);
}

} // namespace dimcheck
