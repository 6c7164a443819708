#include "extract/interpreter/LoopParts.h"

using namespace clang;

namespace dimcheck {
LoopParts::LoopParts(Machine &M, const Stmt *Statement) : M(M), Statement(Statement) {
  if (const auto *For = dyn_cast<ForStmt>(Statement)) {
    execute(M, For->getInit());
    Declaration = For->getConditionVariableDeclStmt();
    Test = For->getCond();
    Body = For->getBody();
    Increment = For->getInc();
  } else if (const auto *While = dyn_cast<WhileStmt>(Statement)) {
    Declaration = While->getConditionVariableDeclStmt();
    Test = While->getCond();
    Body = While->getBody();
  } else if (const auto *Do = dyn_cast<DoStmt>(Statement)) {
    Body = Do->getBody();
  } else {
    const auto *Range = cast<CXXForRangeStmt>(Statement);
    execute(M, Range->getInit());
    execute(M, Range->getRangeStmt());
    execute(M, Range->getBeginStmt());
    execute(M, Range->getEndStmt());
    Test = Range->getCond();
    Element = Range->getLoopVarStmt();
    Body = Range->getBody();
    Increment = Range->getInc();
  }
}

void LoopParts::runBody() {
  ControlFlow::Join Next = M.Flow.open();
  llvm::SaveAndRestore Continues(M.Scope.frame().Continue, &Next);
  execute(M, Element);
  execute(M, Body);
  M.Flow.close(Next);
  evaluate(M, Increment);
  if (const auto *Do = dyn_cast<DoStmt>(Statement))
    M.Flow.branch(
        condition(M, Do->getCond()), M.At.locationOf(Do->getCond()), [] { return Value(); },
        [&] {
          M.Flow.jump(*M.Scope.frame().Break);
          return Value();
        });
}

LoopExits LoopParts::iterate(llvm::function_ref<void(Term)> OnEntry,
                             llvm::function_ref<void()> OnRepeat) {
  size_t FirstRegion = M.Objects.mark().Regions;
  execute(M, Declaration);
  Term Goes = Test ? condition(M, Test) : M.Terms.boolean(true);
  OnEntry(Goes);
  ControlFlow::Join Ends = M.Flow.open();
  ControlFlow::Join Leaves = M.Flow.open();
  llvm::SaveAndRestore Break(M.Scope.frame().Break, &Ends);
  llvm::SaveAndRestore Gotos(M.Scope.frame().Ahead, Labels());
  llvm::SaveAndRestore Return(M.Scope.frame().Return, &Leaves);
  if (M.Flow.reachable())
    runBody();
  if (M.Flow.reachable())
    OnRepeat();
  LoopExits Exits;
  for (const ControlFlow::Arrival &A : Leaves.Arrivals) {
    Exits.Returns.push_back(M.Terms.boolean(true));
    for (const Guard &G : A.Conditions)
      Exits.Returns.push_back(G.Condition);
  }
  // What a path changes before it breaks is changed by the loop too.
  Exits.Breaks = !Ends.Arrivals.empty();
  for (const ControlFlow::Arrival &A : Ends.Arrivals)
    for (const auto &[R, New] : A.Changes)
      if (R->Preexisting || R->Id < FirstRegion)
        Exits.Broken.insert(R);
  return Exits;
}

bool LoopParts::unroll() {
  static constexpr uint64_t MaxSteps = 30000;
  const auto *Do = dyn_cast<DoStmt>(Statement);
  if (Do && constantValue(Do->getCond(), M.At.context()) == 0) {
    runBody();
    return true;
  }
  if (M.Kernel || !Test || Element ||
      (isa<ForStmt>(Statement) && cast<ForStmt>(Statement)->getInit()))
    return false;
  size_t Conditions = M.Flow.conditions().size();
  size_t Launches = M.Host->launches().size();
  for (uint64_t Limit = M.Steps.used() + MaxSteps; M.Flow.reachable();) {
    if (M.Steps.used() > Limit || M.Flow.conditions().size() > Conditions ||
        M.Host->launches().size() > Launches)
      return false;
    ControlFlow::Point Start = M.Flow.here();
    execute(M, Declaration);
    Term Goes = condition(M, Test);
    if (Goes->is(0))
      return true;
    if (!Goes->is(1) || constantValue(Test, M.At.context())) {
      M.Flow.rewind(Start);
      return false;
    }
    runBody();
  }
  return true;
}

} // namespace dimcheck
