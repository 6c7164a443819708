// Loops are evaluated once, for an iteration whose number is a symbol. A rehearsal first finds
// what an iteration changes, and which of those values have a closed form in that number.

#include "extract/interpreter/LoopSummary.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {

static constexpr uint64_t HostSteps = 1000000;

/// Whether one of \p Launches depends on a value that a loop has left unknown for \p Why, among
/// those from \p FirstTerm on.
static bool needsLostValue(ArrayRef<Launch> Launches, unsigned FirstTerm, Reason Why) {
  SmallVector<Term> Roots;
  for (const Launch &L : Launches) {
    llvm::append_range(Roots, L.Grid.sizes());
    llvm::append_range(Roots, L.Block.sizes());
    llvm::append_range(Roots, L.Conditions);
  }
  bool Lost = false;
  walk(Roots, [&](Term T) {
    bool Own = T->uses(OnUnknown) && T->Newest >= FirstTerm;
    Lost |= Own && T->isLeaf() && T->Why == Why;
    return Own && !Lost && !T->isLeaf();
  });
  return Lost;
}

/// The launches of the first iteration are known, even where those of later ones are not.
static void runFirstIteration(Machine &M, LoopParts &Parts) {
  ControlFlow::Point Start = M.Flow.here();
  Parts.iterate([&](Term Goes) { M.Flow.assume(Goes, Parts.testLocation()); }, [] {});
  M.Flow.rewind(Start);
}

static bool runEach(Machine &M, LoopParts &Parts, std::optional<Integer> Count) {
  for (Integer Done = 0; Count && Done < *Count && M.Flow.reachable(); ++Done)
    Parts.runBody();
  return Count.has_value();
}

/// False if the rehearsal is too costly.
static bool summarise(Machine &M, LoopParts &Parts) {
  // Short loops are run in full: on the host over a table, and in a kernel over a shape's axes.
  static constexpr Integer MaxEntries = 16, MaxAxes = 5;
  unsigned FirstTerm = M.Terms.size();
  LoopSummary Summary(M, Parts);
  if (!Summary.rehearse())
    return false;
  if (M.Kernel && M.Flow.recording()) {
    KernelRecorder::Mark Before = M.Kernel->mark();
    Summary.runIteration(M.Terms.leaf(Op::Counter, LongType, "iteration"));
    KernelRecorder::Mark After = M.Kernel->mark();
    if (After.Accesses == Before.Accesses && After.Collectives == Before.Collectives &&
        Summary.onlyComputesIndices() && runEach(M, Parts, Summary.fewIterations(MaxAxes)))
      return true;
  } else if (M.Flow.recording()) {
    size_t Before = M.Host->launches().size();
    Summary.runIteration(M.Terms.input(LongType, "iteration", InputKind::Iteration));
    ArrayRef<Launch> Launches = M.Host->launches().drop_front(Before);
    if (Launches.empty() && runEach(M, Parts, Summary.fewIterations(MaxEntries)))
      return true;
    if (needsLostValue(Launches, FirstTerm, Reason::LoopValue))
      runFirstIteration(M, Parts);
  }
  Summary.leave();
  return true;
}

/// Runs one iteration with all that the loop may change unknown, and the first as it is if that
/// hides something from a launch. It leaves those values unknown.
static void runBlind(Machine &M, LoopParts &Parts) {
  llvm::DenseSet<const Decl *> Exposed = variablesExposedIn(Parts.statement());
  auto Forget = [&] {
    forgetVariables(M, M.Objects.unknown(Reason::TooComplex, "a loop is too costly to follow"),
                    [&](const VarDecl *D) {
                      return Exposed.contains(D) ||
                             (D->hasLocalStorage() ? D->getType()->isReferenceType() ||
                                                         holdsState(D->getType()->getPointeeType())
                                                   : M.File.isModified(D));
                    });
  };
  auto Run = [&] {
    auto Limit = M.Steps.allow(HostSteps);
    runFirstIteration(M, Parts);
  };
  if (M.Flow.recording() && M.Host) {
    ControlFlow::Point Start = M.Flow.here();
    unsigned FirstTerm = M.Terms.size();
    size_t Before = M.Host->launches().size();
    Forget();
    Run();
    M.Flow.rewind(Start);
    if (needsLostValue(M.Host->launches().drop_front(Before), FirstTerm, Reason::TooComplex))
      Run();
  }
  Forget();
}

void executeLoop(Machine &M, const Stmt *Statement) {
  LoopParts Parts(M, Statement);
  if (!M.Flow.reachable())
    return;
  ControlFlow::Join End = M.Flow.open();
  llvm::SaveAndRestore Break(M.Scope.frame().Break, &End);
  if (!M.Host || !M.File.isTooCostly(Statement)) {
    auto Limit = M.Steps.allow(HostSteps);
    if ((Parts.unroll() || summarise(M, Parts)) && !M.Steps.spent()) {
      M.Flow.close(End);
      return;
    }
  }
  // If the steps of the code around it ran out, that is noted in its turn.
  if (!M.Steps.spent())
    M.File.noteTooCostly(Statement);
  M.Flow.rewind(End.Start);
  runBlind(M, Parts);
}

} // namespace dimcheck
