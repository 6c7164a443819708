// Loops are evaluated once, for an iteration whose number is a symbol. A rehearsal first finds
// what an iteration changes, and which of those values have a closed form in that number.

#include "extract/interpreter/Carried.h"
#include "extract/interpreter/Evaluation.h"
#include "model/Traversal.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace dimcheck {

namespace {

class LoopEvaluator {
public:
  LoopEvaluator(Machine &M, const Stmt *Statement);
  void run();

private:
  bool unroll();
  bool summarise();
  bool runFewIterations();
  bool needsLostValue(ArrayRef<Launch> Launches);
  void runBlind();
  void assumeChecksPassed();
  void labelCounter(Term Counter);
  Term asBound(Term Goes, Term Counter);
  Term lost(const Region *R, NumberType Type, ArrayRef<Term> From = {});
  void runFirstIteration();
  void rehearse();
  bool addChanged(ControlFlow::Point Start);
  void iterate(llvm::function_ref<void(Term)> OnEntry, llvm::function_ref<void()> OnRepeat);
  void runBody();
  Term valueAt(const Carried &C, Term Iteration);
  void assign(const Carried &C, Term Number);
  void assumeEarlierIterations(Term Counter);
  void nameInduction(const Carried &C, Term Now);
  Term countedIterations();
  Term finalIteration();
  void leave();

  Machine &M;
  TermPool &Terms;
  const Stmt *Statement;
  const Stmt *Declaration = nullptr;
  const Expr *Test = nullptr;
  const Stmt *Element = nullptr;
  const Stmt *Body = nullptr;
  const Expr *Increment = nullptr;

  SmallVector<Carried, 4> Changes;
  /// The objects that are different on a path that breaks.
  llvm::SmallSetVector<Region *, 2> Broken;
  // From the rehearsal, in terms of the placeholders.
  Term Enters = nullptr;
  SmallVector<Term> Repeats;
  SmallVector<Term> Returns;
  /// What an iteration must meet for the program to go on.
  SmallVector<Term> Checks;
  bool Breaks = false;
  bool Classified = false;
  /// The Id of the first term that the loop made.
  unsigned FirstTerm = Terms.size();
};

} // namespace

static constexpr uint64_t HostSteps = 1000000;

static std::string reasonFor(const Region *R) { return ("a loop changes '" + R->Name + "'").str(); }

Term LoopEvaluator::lost(const Region *R, NumberType Type, ArrayRef<Term> From) {
  Term Unknown =
      Terms.unknown(Type, Reason::LoopValue, reasonFor(R), M.At.locationOf(Statement), From);
  if (Classified && M.Host && !R->Name.empty())
    Terms.label(Unknown, R->Name);
  return Unknown;
}

static bool contains(const Region *Whole, const Region *Part) {
  while (Part && Part != Whole)
    Part = Part->Parent;
  return Part != nullptr;
}

LoopEvaluator::LoopEvaluator(Machine &M, const Stmt *Statement)
    : M(M), Terms(M.Terms), Statement(Statement) {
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

void LoopEvaluator::runBody() {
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

/// Runs the iterations that certainly happen, where that is exact and cheap: `do ... while (0)`,
/// and host loops that search for a block size. True if the loop has ended.
bool LoopEvaluator::unroll() {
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

/// Runs one iteration from the current state, and leaves the state as the next would find it.
void LoopEvaluator::iterate(llvm::function_ref<void(Term)> OnEntry,
                            llvm::function_ref<void()> OnRepeat) {
  size_t FirstRegion = M.Objects.mark().Regions;
  execute(M, Declaration);
  Term Goes = Test ? condition(M, Test) : Terms.boolean(true);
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
  Returns.clear();
  for (const ControlFlow::Arrival &A : Leaves.Arrivals) {
    Returns.push_back(Terms.boolean(true));
    for (const Guard &G : A.Conditions)
      Returns.push_back(G.Condition);
  }
  // What a path changes before it breaks is changed by the loop too.
  Breaks = !Ends.Arrivals.empty();
  for (const ControlFlow::Arrival &A : Ends.Arrivals)
    for (const auto &[R, New] : A.Changes)
      if (R->Preexisting || R->Id < FirstRegion)
        Broken.insert(R);
}

/// Rewinds to \p Start, and adds what was written since to Changes. False if none of it is new.
bool LoopEvaluator::addChanged(ControlFlow::Point Start) {
  size_t Known = Changes.size();
  SmallVector<Region *> Written = M.Objects.written(Start.Objects);
  M.Flow.rewind(Start);
  for (Region *R : Written) {
    // Each round finds another object behind an unknown pointer, and knows nothing of it.
    const Value &Before = R->Root->Contents;
    if (R->Root->Id >= Start.Objects.Regions && Before.isLazy() && Before.Rest->Kind == Op::Unknown)
      continue;
    if (llvm::none_of(Changes, [&](const Carried &C) { return contains(C.Place, R); }))
      Changes.emplace_back().Place = R;
  }
  return Changes.size() > Known;
}

void LoopEvaluator::assign(const Carried &C, Term Number) {
  Value V = C.Entry;
  if (!C.Placeholder && !M.Kernel && Classified &&
      (C.TakesInput || (C.Next.Rest && C.Next.Rest->Kind == Op::Input))) {
    M.Objects.forget(C.Place, M.Objects.anyInput());
    return;
  }
  if (!C.Placeholder) {
    Term From = M.Objects.summaryOf({C.Entry, C.Next});
    Value Lost = M.Kernel ? M.Objects.untracked(From)
                          : M.Objects.unknown(Reason::LoopValue, reasonFor(C.Place), From);
    Lost.Rest->Name = M.Kernel ? Lost.Rest->Name : C.Place->Name;
    Lost.Rest->IsPointee = C.Place->IsArray;
    Lost.Rest->Replaces = true;
    M.Objects.write(C.Place, Lost);
    return;
  }
  if (V.isPointer() && C.Next.isPointer() && C.Next.Target != V.Target)
    V = M.Objects.choose(lost(C.Place, BoolType), V, C.Next);
  V.Number = Number;
  V.From = {};
  V.Subscripts = nullptr;
  V.Copied = nullptr;
  M.Objects.write(C.Place, V);
}

void LoopEvaluator::rehearse() {
  static constexpr unsigned MaxRounds = 8;
  auto Quiet = M.Flow.rehearse();
  unsigned Failures = M.Flow.failures();
  auto &Locals = M.Scope.frame().Variables;
  for (const ValueDecl *D : M.File.variablesOf(Statement))
    if (auto Found = Locals.find(D); Found != Locals.end() && !Found->second.Target->Device)
      Changes.emplace_back().Place = Found->second.Target;

  ControlFlow::Point Start = M.Flow.here();
  unsigned FirstId = 0;
  bool Grew = true;
  for (unsigned Round = 0; Grew && Round < MaxRounds && !M.Steps.spent(); ++Round) {
    FirstId = Terms.size();
    for (Carried &C : Changes) {
      C.Entry = M.Objects.read(C.Place);
      C.Placeholder = C.Entry.Number ? lost(C.Place, C.Entry.Number->Type) : nullptr;
    }
    for (Carried &C : Changes) {
      assign(C, C.Placeholder);
      C.StandIn = M.Objects.read(C.Place).Rest;
    }
    size_t Entered = 0;
    Repeats.assign(1, Terms.boolean(false));
    iterate(
        [&](Term Goes) {
          Enters = Goes;
          M.Flow.assume(Goes, 0);
          Entered = M.Flow.conditions().size();
        },
        [&] {
          Repeats.clear();
          for (const Guard &G : M.Flow.conditions().drop_front(Entered))
            appendConjuncts(Terms, G.Condition, Repeats);
          for (Carried &C : Changes)
            C.Next = M.Objects.read(C.Place);
        });
    Grew = addChanged(Start);
  }

  if (M.Host && M.Flow.failures() > Failures)
    Checks = Repeats;
  if (M.Host && !Breaks && Returns.empty() && !llvm::is_contained(Repeats, Terms.boolean(false)))
    Checks = std::exchange(Repeats, {});

  Substitution Unchanged;
  for (Carried &C : Changes)
    if (C.Placeholder && C.Next.Number == C.Placeholder)
      Unchanged[C.Placeholder] = C.Entry.Number;
  Classified = true;
  auto &Remembered = M.File.variablesOf(Statement);
  for (Carried &C : Changes) {
    C.TakesInput = !M.Kernel && takesInput(C, FirstTerm);
    classify(Terms, C, FirstId, Unchanged);
    if (C.Step && Remembered.size() < Changes.size())
      for (const auto &[D, Place] : Locals)
        if (Place.Target == C.Place && !D->getType()->isReferenceType() &&
            !llvm::is_contained(Remembered, D))
          Remembered.push_back(D);
  }
  findRotations(Terms, Changes);
  Enters = Enters ? asBound(Enters, nullptr) : nullptr;
}

/// The value of \p C after \p Iteration iterations, which is null if that is not known.
Term LoopEvaluator::valueAt(const Carried &C, Term Iteration) {
  if (!C.Placeholder)
    return nullptr;
  NumberType Type = C.Placeholder->Type;
  if (C.TakesInput)
    return Terms.input(Type, C.Place->Name);
  if (C.Step && C.Step->is(0))
    return C.Entry.Number;
  if (!C.Step || !Iteration) {
    std::array<Term, 3> From{C.Entry.Number, C.Next.Number, C.Step ? Enters : nullptr};
    bool Data = M.Kernel && (Type.Float || C.Entry.Number->uses(OnData));
    return Data ? Terms.leaf(Op::Data, Type, "data", From) : lost(C.Place, Type, From);
  }
  Term Distance = Terms.wide(Op::Mul, Iteration, C.Step);
  return Terms.cast(Terms.wide(C.Progress, C.Entry.Number, Distance), Type);
}

/// An iteration runs only if the one before it did not leave the loop.
void LoopEvaluator::assumeEarlierIterations(Term Counter) {
  Substitution Previous;
  for (const Carried &C : Changes)
    if (C.Placeholder && !Repeats.empty())
      Previous[C.Placeholder] = valueAt(C, Terms.wide(Op::Sub, Counter, Terms.constant(1)));
  Term First = Terms.binary(Op::Equal, Counter, Terms.constant(0));
  for (Term Went : Repeats)
    M.Flow.assume(Terms.binary(Op::Or, First, Terms.substitute(Went, Previous)),
                  M.At.locationOf(Statement));
}

void LoopEvaluator::nameInduction(const Carried &C, Term Now) {
  Location Loc = C.Entry.From.Chosen ? C.Entry.From.Chosen : M.At.locationOf(Statement);
  M.Kernel->define(Now, C.Place->Name, Loc);
}

/// A witness shows the variable that the loop tests, or else the first that it steps.
void LoopEvaluator::labelCounter(Term Counter) {
  for (bool MustTest : {true, false})
    for (const Carried &C : Changes)
      if (C.Step && !C.Step->is(0) && C.Entry.isNumber() && !C.Place->Name.empty() &&
          !C.Place->Name.starts_with("__") &&
          (!MustTest || anyNode(Enters, [&](Term T) { return T == C.Placeholder; })))
        Terms.label(Counter, C.Place->Name, valueAt(C, Counter));
}

/// How many iterations a loop makes that only counts up to a fixed bound. Otherwise null.
Term LoopEvaluator::countedIterations() {
  if (!Repeats.empty() || !Returns.empty() ||
      (Enters->Kind != Op::Less && Enters->Kind != Op::LessEqual) ||
      Enters->rhs()->Newest >= FirstTerm || Enters->rhs()->Type.Float)
    return nullptr;
  for (const Carried &C : Changes) {
    if (C.Placeholder != withoutCasts(Enters->lhs()) || C.Progress != Op::Add ||
        !C.Step->isConstant() || C.Step->Value <= 0)
      continue;
    Term Spare = Terms.constant(C.Step->Value - (Enters->Kind == Op::Less));
    Term Span = Terms.wide(Op::Add, Terms.wide(Op::Sub, Enters->rhs(), C.Entry.Number), Spare);
    return Terms.wide(Op::Max, Terms.wide(Op::Div, Span, C.Step), Terms.constant(0));
  }
  return nullptr;
}

/// How many iterations a host loop makes that only doubles or halves. Otherwise null.
Term LoopEvaluator::finalIteration() {
  static constexpr int MaxShifts = 31;
  auto Shifts = [&](const Carried &C) {
    return C.Step && (C.Progress != Op::Add || anyNode(Enters, [&](Term T) {
                        return T->Kind == Op::Shl && withoutCasts(T->rhs()) == C.Placeholder;
                      }));
  };
  if (M.Kernel || !Repeats.empty() || !Returns.empty() || llvm::none_of(Changes, Shifts))
    return nullptr;
  Term Count = Terms.constant(MaxShifts);
  for (int Iteration = MaxShifts - 1; Iteration >= 0; --Iteration) {
    Substitution Values;
    for (const Carried &C : Changes)
      if (C.Placeholder)
        Values[C.Placeholder] = valueAt(C, Terms.constant(Iteration));
    Count = Terms.select(Terms.substitute(Enters, Values), Count, Terms.constant(Iteration));
  }
  return Count;
}

/// After the loop, each iteration has passed its tests, which may have looked at any element.
void LoopEvaluator::assumeChecksPassed() {
  if (Checks.empty())
    return;
  SmallVector<Term> Tested(Checks);
  for (Term Leaf : leavesOf(Checks, OnInput | OnUnknown)) {
    if (Leaf->Owner && Leaf->Id >= FirstTerm && Leaf->Name.contains('['))
      Tested.push_back(M.Objects.whole(Leaf->Owner));
    for (const Carried &C : Changes)
      if (C.Placeholder == Leaf)
        Tested.push_back(M.Objects.contentsOf(C.Entry));
  }
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(Statement))
    Tested.push_back(
        M.Objects.contentsOf(M.Scope.find(cast<VarDecl>(Range->getRangeStmt()->getSingleDecl()))));
  Term Passed = Terms.unknown(BoolType, Reason::UnseenCheck, "a loop tests them",
                              M.At.locationOf(Statement), Tested);
  if (Passed->reaches(OnInput))
    M.Flow.assume(Passed, M.At.locationOf(Statement));
}

void LoopEvaluator::leave() {
  Term Count = countedIterations();
  if (!Count)
    Count = finalIteration();
  for (const Carried &C : Changes)
    assign(C, valueAt(C, Count));
  for (Region *R : Broken)
    if (llvm::none_of(Changes, [&](const Carried &C) { return C.Place->Root == R; }))
      M.Objects.write(
          R, M.Objects.unknown(Reason::LoopValue, reasonFor(R),
                               M.Objects.summaryOf(llvm::map_to_vector(Repeats, Value::number))));
  assumeChecksPassed();
  if (Returns.empty())
    return;
  Term Returned = M.Objects.unknownCondition(Reason::LoopValue, "a loop may return", Returns);
  M.Flow.branch(
      Returned, M.At.locationOf(Statement),
      [&] {
        leaveFunction(M, M.Objects.unknown(Reason::LoopValue, "a loop may return", Returned));
        return Value();
      },
      [] { return Value(); });
}

/// `i != n` ends a loop that counts up where `i < n` does. Without \p Counter, \p Goes is in terms
/// of the placeholders.
Term LoopEvaluator::asBound(Term Goes, Term Counter) {
  if (Goes->Kind != Op::Not || Goes->lhs()->Kind != Op::Equal)
    return Goes;
  Term Index = Goes->lhs()->lhs();
  bool CountsUp = Counter ? Enters->Kind == Op::Less : llvm::any_of(Changes, [&](const Carried &C) {
    return C.Placeholder == withoutCasts(Index) && C.Progress == Op::Add && C.Step->isConstant() &&
           (C.Step->is(1) || (C.Entry.isPointer() && C.Step->Value > 0));
  });
  return CountsUp ? Terms.binary(Op::Less, Index, Goes->lhs()->rhs()) : Goes;
}

/// Runs a short loop in full if it has no closed form, as when it fills a table. False if not.
bool LoopEvaluator::runFewIterations() {
  static constexpr Integer Few = 16;
  Term Count = countedIterations();
  if (!Count || !Count->isConstant() || Count->Value > Few ||
      (Checks.empty() &&
       llvm::all_of(Changes, [](const Carried &C) { return C.Step || C.TakesInput; })))
    return false;
  for (Integer Done = 0; Done < Count->Value; ++Done)
    runBody();
  return true;
}

/// Whether one of \p Launches depends on a value that this loop, or one within it, has no formula
/// for.
bool LoopEvaluator::needsLostValue(ArrayRef<Launch> Launches) {
  SmallVector<Term> Roots;
  for (const Launch &L : Launches) {
    llvm::append_range(Roots, L.Grid.sizes());
    llvm::append_range(Roots, L.Block.sizes());
    llvm::append_range(Roots, L.Conditions);
  }
  bool Lost = false;
  walk(Roots, [&](Term T) {
    bool Own = T->uses(OnUnknown) && T->Newest >= FirstTerm;
    Lost |= Own && T->isLeaf() && T->Why == Reason::LoopValue;
    return Own && !Lost && !T->isLeaf();
  });
  return Lost;
}

/// The launches of the first iteration are known, even where those of later ones are not.
void LoopEvaluator::runFirstIteration() {
  ControlFlow::Point Start = M.Flow.here();
  llvm::SaveAndRestore AnyIteration(Returns);
  iterate([&](Term Goes) { M.Flow.assume(Goes, M.At.locationOf(Statement)); }, [] {});
  M.Flow.rewind(Start);
}

/// False if the rehearsal is too costly.
bool LoopEvaluator::summarise() {
  static constexpr uint64_t RehearsalSteps = 100000;
  {
    auto Limit = M.Steps.allow(RehearsalSteps);
    rehearse();
    if (M.Steps.spent() || !Enters)
      return false;
  }
  if (!M.Flow.rehearsing()) {
    ControlFlow::Point Start = M.Flow.here();
    size_t Launches = M.Kernel ? 0 : M.Host->launches().size();
    Term Counter = M.Kernel ? Terms.leaf(Op::Counter, LongType, "iteration")
                            : Terms.input(LongType, "iteration", InputKind::Iteration);
    for (const Carried &C : Changes) {
      Term Now = valueAt(C, Counter);
      assign(C, Now);
      if (C.Step && C.Entry.isNumber())
        notePosition(M, C.Entry.Number);
      if (C.Step && M.Kernel && C.Entry.isNumber())
        nameInduction(C, Now);
    }
    if (M.Host)
      labelCounter(Counter);
    assumeEarlierIterations(Counter);
    size_t Depth = M.Flow.loops().size();
    iterate(
        [&](Term Goes) {
          M.Flow.assume(asBound(Goes, Counter), M.At.locationOf(Test ? Test : Statement));
          SmallVector<Term> Parts;
          for (const Guard &G : M.Flow.conditions().drop_front(Start.Conditions))
            Parts.push_back(G.Condition);
          M.Flow.enterLoop({Counter, Terms.all(Parts)});
        },
        [] {});
    M.Flow.leaveLoops(Depth);
    M.Flow.rewind(Start);
    if (!M.Kernel && M.Host->launches().size() == Launches && runFewIterations())
      return true;
    if (!M.Kernel && needsLostValue(M.Host->launches().drop_front(Launches)))
      runFirstIteration();
  }
  leave();
  return true;
}

/// Runs one iteration with all that the loop may change unknown, and leaves that unknown.
void LoopEvaluator::runBlind() {
  M.File.noteTooCostly(nullptr);
  llvm::DenseSet<const Decl *> Exposed = variablesExposedIn(Statement);
  auto Forget = [&] {
    forgetVariables(M, M.Objects.unknown(Reason::TooComplex, "a loop is too costly to follow"),
                    [&](const VarDecl *D) {
                      return Exposed.contains(D) ||
                             (D->hasLocalStorage() ? D->getType()->isReferenceType() ||
                                                         holdsState(D->getType()->getPointeeType())
                                                   : M.File.index().writes().isModified(D));
                    });
  };
  Forget();
  if (M.Flow.recording() && M.Host) {
    auto Limit = M.Steps.allow(HostSteps);
    runFirstIteration();
  }
  Forget();
}

void LoopEvaluator::run() {
  if (!M.Flow.reachable())
    return;
  ControlFlow::Join End = M.Flow.open();
  llvm::SaveAndRestore Break(M.Scope.frame().Break, &End);
  {
    auto Limit = M.Steps.allow(HostSteps);
    if ((unroll() || summarise()) && !M.Steps.spent()) {
      M.Flow.close(End);
      return;
    }
  }
  M.Flow.rewind(End.Start);
  runBlind();
}

void executeLoop(Machine &M, const Stmt *Statement) { LoopEvaluator(M, Statement).run(); }

} // namespace dimcheck
