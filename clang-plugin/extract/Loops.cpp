// Loops are evaluated once, for an iteration whose number is a symbol. A rehearsal first finds
// what an iteration changes, and which of those values have a closed form in that number.

#include "extract/Carried.h"
#include "extract/Interpreter.h"
#include "model/Traversal.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace dimcheck {

namespace {

class LoopEvaluator {
public:
  LoopEvaluator(Interpreter &I, const Stmt *Statement);
  void run();

private:
  bool unroll();
  bool summarise();
  bool runFewIterations();
  bool lostTrack(ArrayRef<Launch> Launches);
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

  Interpreter &I;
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
  bool Classified = false;
  /// The Id of the first term that the loop made.
  unsigned FirstTerm = Terms.size();
};

} // namespace

static constexpr StringRef Changed = "a loop changes ";

static std::string reasonFor(const Region *R) { return (Changed + "'" + R->Name + "'").str(); }

static bool contains(const Region *Whole, const Region *Part) {
  while (Part && Part != Whole)
    Part = Part->Parent;
  return Part != nullptr;
}

LoopEvaluator::LoopEvaluator(Interpreter &I, const Stmt *Statement)
    : I(I), Terms(I.Terms), Statement(Statement) {
  if (const auto *For = dyn_cast<ForStmt>(Statement)) {
    I.execute(For->getInit());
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
    I.execute(Range->getInit());
    I.execute(Range->getRangeStmt());
    I.execute(Range->getBeginStmt());
    I.execute(Range->getEndStmt());
    Test = Range->getCond();
    Element = Range->getLoopVarStmt();
    Body = Range->getBody();
    Increment = Range->getInc();
  }
}

void LoopEvaluator::runBody() {
  ControlFlow::Join Next = I.Flow.open();
  llvm::SaveAndRestore Continues(I.Current->Continue, &Next);
  I.execute(Element);
  I.execute(Body);
  I.Flow.close(Next);
  I.evaluate(Increment);
  if (const auto *Do = dyn_cast<DoStmt>(Statement))
    I.Flow.branch(
        I.condition(Do->getCond()), I.locationOf(Do->getCond()), [] { return Value(); },
        [&] {
          I.Flow.jump(*I.Current->Break);
          return Value();
        });
}

/// Runs the iterations that certainly happen, where that is exact and cheap: `do ... while (0)`,
/// and host loops that search for a block size. True if the loop has ended.
bool LoopEvaluator::unroll() {
  static constexpr uint64_t MaxSteps = 30000;
  const auto *Do = dyn_cast<DoStmt>(Statement);
  if (Do && constantValue(Do->getCond(), I.context()) == 0) {
    runBody();
    return true;
  }
  if (I.Kernel || !Test || Element ||
      (isa<ForStmt>(Statement) && cast<ForStmt>(Statement)->getInit()))
    return false;
  size_t Conditions = I.Flow.conditions().size();
  size_t Launches = I.Launches->size();
  for (uint64_t Limit = I.Steps + MaxSteps; I.Flow.reachable();) {
    if (I.Steps > Limit || I.Flow.conditions().size() > Conditions || I.Launches->size() > Launches)
      return false;
    ControlFlow::Point Start = I.Flow.here();
    I.execute(Declaration);
    Term Goes = I.condition(Test);
    if (Goes->is(0))
      return true;
    if (!Goes->is(1) || constantValue(Test, I.context())) {
      I.Flow.rewind(Start);
      return false;
    }
    runBody();
  }
  return true;
}

/// Runs one iteration from the current state, and leaves the state as the next would find it.
void LoopEvaluator::iterate(llvm::function_ref<void(Term)> OnEntry,
                            llvm::function_ref<void()> OnRepeat) {
  size_t FirstRegion = I.Objects.mark().Regions;
  I.execute(Declaration);
  Term Goes = Test ? I.condition(Test) : Terms.boolean(true);
  OnEntry(Goes);
  ControlFlow::Join Breaks = I.Flow.open();
  ControlFlow::Join Leaves = I.Flow.open();
  llvm::SaveAndRestore Break(I.Current->Break, &Breaks);
  llvm::SaveAndRestore Return(I.Current->Return, &Leaves);
  if (I.Flow.reachable())
    runBody();
  if (I.Flow.reachable())
    OnRepeat();
  Returns.clear();
  for (const ControlFlow::Arrival &A : Leaves.Arrivals) {
    Returns.push_back(Terms.boolean(true));
    for (const Guard &G : A.Conditions)
      Returns.push_back(G.Condition);
  }
  // What a path changes before it breaks is changed by the loop too.
  for (const ControlFlow::Arrival &A : Breaks.Arrivals)
    for (const auto &[R, New] : A.Changes)
      if (R->Preexisting || R->Id < FirstRegion)
        Broken.insert(R);
}

/// Rewinds to \p Start, and adds what was written since to Changes. False if none of it is new.
bool LoopEvaluator::addChanged(ControlFlow::Point Start) {
  size_t Known = Changes.size();
  SmallVector<Region *> Written = I.Objects.written(Start.Objects);
  I.Flow.rewind(Start);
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
  if (!C.Placeholder && !I.Kernel && Classified &&
      (C.TakesInput || (C.Next.Rest && C.Next.Rest->Kind == Op::Input))) {
    I.Objects.forget(C.Place, Op::Input, reasonFor(C.Place));
    return;
  }
  if (!C.Placeholder) {
    I.Objects.write(C.Place, I.Objects.lazy(I.Kernel ? Op::Data : Op::Unknown, reasonFor(C.Place),
                                            I.summaryOf({C.Entry, C.Next})));
    return;
  }
  if (V.isPointer() && C.Next.isPointer() && C.Next.Target != V.Target)
    V = I.Objects.choose(Terms.unknown(BoolType, reasonFor(C.Place)), V, C.Next);
  V.Number = Number;
  V.From = {};
  V.Subscripts = nullptr;
  I.Objects.write(C.Place, V);
}

void LoopEvaluator::rehearse() {
  static constexpr unsigned MaxRounds = 8;
  llvm::SaveAndRestore Quiet(I.Rehearsing, true);
  auto &Locals = I.Current->Variables;
  for (const ValueDecl *D : I.File.LoopVariables.lookup(Statement))
    if (auto Found = Locals.find(D); Found != Locals.end() && !Found->second.Target->Device)
      Changes.emplace_back().Place = Found->second.Target;

  ControlFlow::Point Start = I.Flow.here();
  unsigned FirstId = 0;
  bool Grew = true;
  for (unsigned Round = 0; Grew && Round < MaxRounds && I.Steps <= I.StepLimit; ++Round) {
    FirstId = Terms.size();
    for (Carried &C : Changes) {
      C.Entry = I.Objects.read(C.Place);
      C.Placeholder =
          C.Entry.Number ? Terms.unknown(C.Entry.Number->Type, reasonFor(C.Place)) : nullptr;
    }
    for (Carried &C : Changes) {
      assign(C, C.Placeholder);
      C.StandIn = I.Objects.read(C.Place).Rest;
    }
    size_t Entered = 0;
    Repeats.assign(1, Terms.boolean(false));
    iterate(
        [&](Term Goes) {
          Enters = Goes;
          I.Flow.assume(Goes, 0);
          Entered = I.Flow.conditions().size();
        },
        [&] {
          Repeats.clear();
          for (const Guard &G : I.Flow.conditions().drop_front(Entered))
            appendConjuncts(Terms, G.Condition, Repeats);
          for (Carried &C : Changes)
            C.Next = I.Objects.read(C.Place);
        });
    Grew = addChanged(Start);
  }

  Substitution Unchanged;
  for (Carried &C : Changes)
    if (C.Placeholder && C.Next.Number == C.Placeholder)
      Unchanged[C.Placeholder] = C.Entry.Number;
  Classified = true;
  auto &Remembered = I.File.LoopVariables[Statement];
  for (Carried &C : Changes) {
    C.TakesInput = !I.Kernel && takesInput(C, FirstTerm);
    classify(Terms, C, FirstId, Unchanged);
    if (C.Step && Remembered.size() < Changes.size())
      for (const auto &[D, Place] : Locals)
        if (Place.Target == C.Place && !D->getType()->isReferenceType() &&
            !llvm::is_contained(Remembered, D))
          Remembered.push_back(D);
  }
}

/// The value of \p C after \p Iteration iterations, which is null if that is not known.
Term LoopEvaluator::valueAt(const Carried &C, Term Iteration) {
  if (!C.Placeholder)
    return nullptr;
  NumberType Type = C.Placeholder->Type;
  if (C.TakesInput)
    return Terms.input(Type, C.Place->Name);
  if (!C.Step || !Iteration)
    return Terms.leaf(I.Kernel && Type.Float ? Op::Data : Op::Unknown, Type, reasonFor(C.Place),
                      {C.Entry.Number, C.Next.Number, C.Step ? Enters : nullptr});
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
    I.Flow.assume(Terms.binary(Op::Or, First, Terms.substitute(Went, Previous)),
                  I.locationOf(Statement));
}

void LoopEvaluator::nameInduction(const Carried &C, Term Now) {
  Location Loc = C.Entry.From.Chosen ? C.Entry.From.Chosen : I.locationOf(Statement);
  I.Kernel->Definitions.try_emplace(withoutCasts(Now), Definition{C.Place->Name, Loc});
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
  if (I.Kernel || !Repeats.empty() || !Returns.empty() || llvm::none_of(Changes, Shifts))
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

void LoopEvaluator::leave() {
  Term Count = countedIterations();
  if (!Count)
    Count = finalIteration();
  for (const Carried &C : Changes)
    assign(C, valueAt(C, Count));
  for (Region *R : Broken)
    if (llvm::none_of(Changes, [&](const Carried &C) { return C.Place->Root == R; }))
      I.Objects.write(R, I.Objects.unknown(reasonFor(R)));
  if (Returns.empty())
    return;
  Term Returned = Terms.unknown(BoolType, "a loop may return", Returns);
  I.Flow.branch(
      Returned, I.locationOf(Statement),
      [&] {
        I.leaveFunction(I.Objects.unknown("a loop may return", Returned));
        return Value();
      },
      [] { return Value(); });
}

/// `i != n` ends a loop that counts up by one where `i < n` does.
static Term asBound(TermPool &Terms, Term Goes, Term Counter) {
  if (Goes->Kind != Op::Not || Goes->lhs()->Kind != Op::Equal)
    return Goes;
  Term Index = Goes->lhs()->lhs();
  Term Sum = withoutCasts(Index);
  bool CountsUp = Sum == Counter || (Sum->Kind == Op::Add && Sum->rhs() == Counter);
  return CountsUp ? Terms.binary(Op::Less, Index, Goes->lhs()->rhs()) : Goes;
}

/// Runs a short loop in full if it has no closed form, as when it fills a table. False if not.
bool LoopEvaluator::runFewIterations() {
  static constexpr Integer Few = 16;
  Term Count = countedIterations();
  if (!Count || !Count->isConstant() || Count->Value > Few ||
      llvm::all_of(Changes, [](const Carried &C) { return C.Step || C.TakesInput; }))
    return false;
  for (Integer Done = 0; Done < Count->Value; ++Done)
    runBody();
  return true;
}

/// Whether one of \p Launches depends on a value that this loop, or one within it, has no formula
/// for.
bool LoopEvaluator::lostTrack(ArrayRef<Launch> Launches) {
  SmallVector<Term> Roots;
  for (const Launch &L : Launches) {
    llvm::append_range(Roots, L.Grid.sizes());
    llvm::append_range(Roots, L.Block.sizes());
    llvm::append_range(Roots, L.Conditions);
  }
  bool Lost = false;
  walk(Roots, [&](Term T) {
    bool Own = T->uses(OnUnknown) && T->Newest >= FirstTerm;
    Lost |= Own && T->isLeaf() && T->Name.starts_with(Changed);
    return Own && !Lost && !T->isLeaf();
  });
  return Lost;
}

/// The launches of the first iteration are known, even where those of later ones are not.
void LoopEvaluator::runFirstIteration() {
  ControlFlow::Point Start = I.Flow.here();
  llvm::SaveAndRestore AnyIteration(Returns);
  iterate([&](Term Goes) { I.Flow.assume(Goes, I.locationOf(Statement)); }, [] {});
  I.Flow.rewind(Start);
}

/// False if the rehearsal is too costly.
bool LoopEvaluator::summarise() {
  static constexpr uint64_t RehearsalSteps = 100000;
  {
    llvm::SaveAndRestore Budget(I.StepLimit, std::min(I.StepLimit, I.Steps + RehearsalSteps));
    rehearse();
    if (I.Steps > I.StepLimit)
      return false;
  }
  if (!I.Rehearsing) {
    ControlFlow::Point Start = I.Flow.here();
    size_t Launches = I.Kernel ? 0 : I.Launches->size();
    Term Counter = I.Kernel ? Terms.leaf(Op::Counter, LongType, "iteration")
                            : Terms.input(LongType, "iteration", InputKind::Iteration);
    for (const Carried &C : Changes) {
      Term Now = valueAt(C, Counter);
      assign(C, Now);
      if (C.Step && C.Entry.isNumber())
        I.notePosition(C.Entry.Number);
      if (C.Step && I.Kernel && C.Entry.isNumber())
        nameInduction(C, Now);
    }
    assumeEarlierIterations(Counter);
    size_t Depth = I.Loops.size();
    iterate(
        [&](Term Goes) {
          I.Flow.assume(asBound(Terms, Goes, Counter), I.locationOf(Test ? Test : Statement));
          SmallVector<Term> Parts;
          for (const Guard &G : I.Flow.conditions().drop_front(Start.Conditions))
            Parts.push_back(G.Condition);
          I.Loops.push_back({Counter, Terms.all(Parts)});
        },
        [] {});
    I.Loops.truncate(Depth);
    I.Flow.rewind(Start);
    if (!I.Kernel && I.Launches->size() == Launches && runFewIterations())
      return true;
    if (!I.Kernel && lostTrack(ArrayRef(*I.Launches).drop_front(Launches)))
      runFirstIteration();
  }
  leave();
  return true;
}

void LoopEvaluator::run() {
  if (!I.Flow.reachable())
    return;
  static constexpr uint64_t HostSteps = 1000000;
  uint64_t Limit = I.Kernel ? I.StepLimit : std::min(I.StepLimit, I.Steps + HostSteps);
  llvm::SaveAndRestore Budget(I.StepLimit, Limit);
  ControlFlow::Join End = I.Flow.open();
  llvm::SaveAndRestore Breaks(I.Current->Break, &End);
  if ((unroll() || summarise()) && I.Steps <= Limit) {
    I.Flow.close(End);
    return;
  }
  I.Flow.rewind(End.Start);
  I.forgetVariables("a loop is too costly to follow", [](StringRef) { return true; });
}

void executeLoop(Interpreter &I, const Stmt *Statement) { LoopEvaluator(I, Statement).run(); }

} // namespace dimcheck
