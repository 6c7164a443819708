#include "extract/interpreter/LoopSummary.h"
#include "model/Traversal.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace dimcheck {
static std::string reasonFor(const Region *R) {
  return R->Name.empty() ? "a loop changes a value" : ("a loop changes '" + R->Name + "'").str();
}

Term LoopSummary::lost(const Region *R, NumberType Type, ArrayRef<Term> From) {
  Term Unknown =
      Terms.unknown(Type, Reason::LoopValue, reasonFor(R), M.At.locationOf(Statement), From);
  if (Classified && M.Host && !R->Name.empty())
    Terms.label(Unknown, Terms.save(R->Name));
  return Unknown;
}

static bool contains(const Region *Whole, const Region *Part) {
  while (Part && Part != Whole)
    Part = Part->Parent;
  return Part != nullptr;
}

/// Rewinds to \p Start, and adds what was written since to Changes. False if none of it is new.
bool LoopSummary::addChanged(ControlFlow::Point Start) {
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

static bool leadsToInput(Machine &M, const Value &Pointer) {
  Value Contents = M.Objects.read(Pointer.Target);
  return !Pointer.Target->Bytes && Contents.isLazy() && offersInput(Contents.Rest);
}

void LoopSummary::assign(const Carried &C, Term Number) {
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
  if (V.isPointer() && C.Next.isPointer() && C.Next.Target != V.Target) {
    // Either way it leads to input of no known size, as an option's text and its default do.
    bool IsFree = M.Host && Classified && leadsToInput(M, V) && leadsToInput(M, C.Next);
    V = M.Objects.choose(IsFree ? Terms.input(BoolType, C.Place->Name, InputKind::Pointer, 1)
                                : lost(C.Place, BoolType),
                         V, C.Next);
  }
  V.Number = Number;
  V.From = {};
  V.Subscripts = nullptr;
  V.Copied = nullptr;
  M.Objects.write(C.Place, V);
}

/// Whether a loop's test \p Enters asks only about what the iteration itself reads.
static bool goesOnWhileInputLasts(Term Enters, ArrayRef<Carried> Changes, unsigned FirstId) {
  TermSet Leaves = leavesOf(Enters, OnInput | OnUnknown);
  return !Leaves.empty() && Enters->Kind != Op::Less && Enters->Kind != Op::LessEqual &&
         llvm::none_of(Leaves, [&](Term Leaf) { return Leaf->isSize() && Leaf->Id < FirstId; }) &&
         llvm::none_of(Changes, [&](const Carried &C) {
           return C.Entry.isNumber() && !C.Placeholder->Type.Float &&
                  directLeavesOf(Enters, OnUnknown).contains(C.Placeholder);
         });
}

/// How many items a run of \p S may add to the container \p Name, up to two.
static unsigned itemsAdded(const Stmt *S, StringRef Name, unsigned Depth = 0) {
  if (!S || Depth > 32)
    return 0;
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(S); Call && Call->getMethodDecl()) {
    const auto *Object =
        dyn_cast_or_null<NamedDecl>(Call->getImplicitObjectArgument()->getReferencedDeclOfCallee());
    if (nameOf(Object) == Name && nameOf(Call->getMethodDecl()).ends_with("_back"))
      return 1;
  }
  unsigned Most = 0, Sum = 0;
  for (const Stmt *Child : S->children()) {
    unsigned Own = itemsAdded(Child, Name, Depth + 1);
    Most = std::max(Most, Own);
    Sum += Own;
  }
  if (Depth > 0 && isa<ForStmt, CXXForRangeStmt>(S))
    return Most ? 2 : 0;
  return isa<IfStmt>(S) ? Most : std::min(Sum, 2U);
}

bool LoopSummary::rehearse() {
  static constexpr uint64_t RehearsalSteps = 100000;
  auto Limit = M.Steps.allow(RehearsalSteps);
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
    Exits = Parts.iterate(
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
  if (M.Steps.spent() || !Enters)
    return false;

  if (M.Host && M.Flow.failures() > Failures)
    Checks = Repeats;
  if (M.Host && !Exits.Breaks && Exits.Returns.empty() &&
      !llvm::is_contained(Repeats, Terms.boolean(false)))
    Checks = std::exchange(Repeats, {});

  Substitution Unchanged;
  for (Carried &C : Changes)
    if (C.Placeholder && C.Next.Number == C.Placeholder)
      Unchanged[C.Placeholder] = C.Entry.Number;
  Classified = true;
  // A loop that goes on while its input lasts counts, or collects, any number of items.
  bool Reads = M.Host && goesOnWhileInputLasts(Enters, Changes, FirstId);
  auto &Remembered = M.File.variablesOf(Statement);
  for (Carried &C : Changes) {
    C.TakesInput = !M.Kernel && takesInput(C, FirstTerm);
    classify(Terms, C, FirstId, Unchanged);
    C.TakesInput |=
        Reads && (C.Step ? C.Entry.isNumber() && C.Progress == Op::Add && C.Step->is(1)
                         : C.Next.isLazy() && C.Next.Rest != C.StandIn && C.Entry.isLazy());
    // Items that come in groups make no free count.
    if (C.TakesInput && C.Next.isLazy() && itemsAdded(Statement, C.Place->Name) > 1) {
      C.TakesInput = false;
      C.Next = M.Objects.untracked(M.Objects.summaryOf(C.Next));
    }
    if (C.Step && Remembered.size() < Changes.size())
      for (const auto &[D, Place] : Locals)
        if (Place.Target == C.Place && !D->getType()->isReferenceType() &&
            !llvm::is_contained(Remembered, D))
          Remembered.push_back(D);
  }
  findRotations(Terms, Changes);
  Enters = asBound(Enters, nullptr);
  return true;
}

/// The value of \p C after \p Iteration iterations, which is null if that is not known.
Term LoopSummary::valueAt(const Carried &C, Term Iteration) {
  if (!C.Placeholder)
    return nullptr;
  NumberType Type = C.Placeholder->Type;
  if (C.TakesInput)
    return Terms.input(Type, C.Place->Name);
  if ((C.Step && C.Step->is(0)) || (Iteration && Iteration->is(0)))
    return C.Entry.Number;
  if (!C.Step || !Iteration) {
    std::array<Term, 3> From{C.Entry.Number, C.Next.Number, C.Step ? Enters : nullptr};
    bool Data = M.Kernel && (Type.Float || C.Entry.Number->uses(OnData));
    return Data ? Terms.leaf(Op::Data, Type, "data", From) : lost(C.Place, Type, From);
  }
  Term Distance = Terms.wide(Op::Mul, Iteration, C.Step);
  return Terms.cast(Terms.wide(C.Progress, C.Entry.Number, Distance), Type);
}

/// `i != n` ends a loop that counts up where `i < n` does. Without \p Counter, \p Goes is in terms
/// of the placeholders.
Term LoopSummary::asBound(Term Goes, Term Counter) {
  if (Goes->Kind != Op::Not || Goes->lhs()->Kind != Op::Equal)
    return Goes;
  Term Index = Goes->lhs()->lhs();
  bool CountsUp = Counter ? Enters->Kind == Op::Less : llvm::any_of(Changes, [&](const Carried &C) {
    return C.Placeholder == withoutCasts(Index) && C.Progress == Op::Add && C.Step->isConstant() &&
           (C.Step->is(1) || (C.Entry.isPointer() && C.Step->Value > 0));
  });
  return CountsUp ? Terms.binary(Op::Less, Index, Goes->lhs()->rhs()) : Goes;
}

/// An iteration runs only if the one before it did not leave the loop.
void LoopSummary::assumeEarlierIterations(Term Counter) {
  Substitution Previous;
  for (const Carried &C : Changes)
    if (C.Placeholder && !Repeats.empty())
      Previous[C.Placeholder] = valueAt(C, Terms.wide(Op::Sub, Counter, Terms.constant(1)));
  Term First = Terms.binary(Op::Equal, Counter, Terms.constant(0));
  for (Term Went : Repeats)
    M.Flow.assume(Terms.binary(Op::Or, First, Terms.substitute(Went, Previous)),
                  M.At.locationOf(Statement));
}

void LoopSummary::nameInduction(const Carried &C, Term Now) {
  Location Loc = C.Entry.From.Chosen ? C.Entry.From.Chosen : M.At.locationOf(Statement);
  M.Kernel->define(Now, C.Place->Name, Loc);
}

/// A witness shows the variable that the loop tests, or else the first that it steps.
void LoopSummary::labelCounter(Term Counter) {
  for (bool MustTest : {true, false})
    for (const Carried &C : Changes)
      if (C.Step && !C.Step->is(0) && C.Entry.isNumber() && !C.Place->Name.empty() &&
          !C.Place->Name.starts_with("__") &&
          (!MustTest || anyNode(Enters, [&](Term T) { return T == C.Placeholder; })))
        Terms.label(Counter, Terms.save(C.Place->Name), valueAt(C, Counter));
}

/// How many iterations a loop makes that counts up to a fixed bound, if nothing ends it sooner.
/// Null for any other loop.
Term LoopSummary::countedIterations() {
  if ((Enters->Kind != Op::Less && Enters->Kind != Op::LessEqual) ||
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
Term LoopSummary::finalIteration() {
  static constexpr int MaxShifts = 31;
  auto Shifts = [&](const Carried &C) {
    return C.Step && (C.Progress != Op::Add || anyNode(Enters, [&](Term T) {
                        return T->Kind == Op::Shl && withoutCasts(T->rhs()) == C.Placeholder;
                      }));
  };
  if (M.Kernel || !Repeats.empty() || !Exits.Returns.empty() || llvm::none_of(Changes, Shifts))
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

/// The inputs of the values that \p T chooses among, without those that only make the choice.
static TermSet inputsOfChoices(Term T) {
  TermSet Values;
  Values.insert(T);
  for (size_t Next = 0; T && Next != Values.size(); ++Next)
    if (Term Bare = withoutCasts(Values[Next]); Bare->Kind == Op::Select)
      Values.insert(Bare->Operands.begin() + 1, Bare->Operands.end());
  Values.remove_if([](Term V) { return !V || withoutCasts(V)->Kind == Op::Select; });
  return inputsOf(Values.getArrayRef());
}

/// After the loop, each iteration has passed its tests, which may have looked at any element.
void LoopSummary::assumeChecksPassed() {
  if (Checks.empty())
    return;
  auto IsElement = [&](Term T) { return T->Owner && T->Id >= FirstTerm && T->Name.contains('['); };
  // A bound on each element, as in `index[i] < n`, is a test of the elements and not of the bound.
  SmallVector<Term> Tested;
  walk(Checks, [&](Term T) {
    if (T->Kind == Op::And || T->Kind == Op::Or || T->Kind == Op::Not)
      return true;
    bool Orders = T->Kind == Op::Less || T->Kind == Op::LessEqual;
    bool Bounds = Orders && IsElement(withoutCasts(T->lhs())) && T->rhs()->Newest < FirstTerm;
    // So is a least value for something that each iteration reads, such as a file's length.
    bool Suffices = Orders && withoutCasts(T->rhs())->isSize() &&
                    withoutCasts(T->rhs())->Id >= FirstTerm && T->lhs()->Newest < FirstTerm;
    Tested.push_back(Bounds ? T->lhs() : Suffices ? T->rhs() : T);
    return false;
  });
  for (Term Leaf : leavesOf(Tested, OnInput | OnUnknown)) {
    if (IsElement(Leaf))
      Tested.push_back(M.Objects.whole(Leaf->Owner));
    for (const Carried &C : Changes)
      if (C.Placeholder == Leaf)
        Tested.push_back(M.Objects.contentsOf(C.Entry));
  }
  // What the loop has read and tested, such as an option, has a new leaf after it.
  for (const Carried &C : Changes)
    if (C.TakesInput && intersect(inputsOfChoices(M.Objects.contentsOf(C.Next)), inputsOf(Checks)))
      Tested.push_back(M.Objects.contentsOf(M.Objects.read(C.Place)));
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(Statement))
    Tested.push_back(
        M.Objects.contentsOf(M.Scope.find(cast<VarDecl>(Range->getRangeStmt()->getSingleDecl()))));
  Term Passed = Terms.unknown(BoolType, Reason::UnseenCheck, "a loop tests them",
                              M.At.locationOf(Statement), Tested);
  if (Passed->reaches(OnInput))
    M.Flow.assume(Passed, M.At.locationOf(Statement));
}

/// When a host loop that tests a size which it changes does not run at all. Null for other loops.
Term LoopSummary::skippedIf() {
  Substitution AtStart;
  for (const Carried &C : Changes)
    if (C.Placeholder)
      AtStart[C.Placeholder] = C.Entry.Number;
  Term Runs = M.Host && isa<WhileStmt>(Statement) ? Terms.substitute(Enters, AtStart) : nullptr;
  return Runs && Runs != Enters && Runs->Direct == OnInput ? Terms.negation(Runs) : nullptr;
}

void LoopSummary::leave() {
  Term Count = Repeats.empty() && Exits.Returns.empty() ? countedIterations() : nullptr;
  if (!Count)
    Count = finalIteration();
  Term Skipped = skippedIf();
  for (const Carried &C : Changes) {
    Term After = valueAt(C, Count);
    bool MayKeep = Skipped && C.Entry.isNumber() && After && After->Kind == Op::Unknown;
    assign(C, MayKeep ? Terms.select(Skipped, C.Entry.Number, After) : After);
  }
  for (Region *R : Exits.Broken)
    if (llvm::none_of(Changes, [&](const Carried &C) { return C.Place->Root == R; }))
      M.Objects.write(
          R, M.Objects.unknown(Reason::LoopValue, reasonFor(R),
                               M.Objects.summaryOf(llvm::map_to_vector(Repeats, Value::number))));
  assumeChecksPassed();
  // A loop that pads a size ends only where that leaves no remainder.
  if (const auto *While = dyn_cast<WhileStmt>(Statement);
      While && M.Host && !Count && !Exits.Breaks && !While->hasVarStorage() &&
      anyNode(Enters, [](Term T) { return T->Kind == Op::Rem || T->Kind == Op::BitAnd; }))
    M.Flow.assume(Terms.negation(condition(M, While->getCond())), Parts.testLocation());
  if (Exits.Returns.empty())
    return;
  Term Returned = M.Objects.unknownCondition(Reason::LoopValue, "a loop may return", Exits.Returns);
  M.Flow.branch(
      Returned, M.At.locationOf(Statement),
      [&] {
        leaveFunction(M, M.Objects.unknown(Reason::LoopValue, "a loop may return", Returned));
        return Value();
      },
      [] { return Value(); });
}

void LoopSummary::runIteration(Term Counter) {
  ControlFlow::Point Start = M.Flow.here();
  for (const Carried &C : Changes) {
    Term Now = valueAt(C, Counter);
    assign(C, Now);
    if (C.Step && M.Kernel && C.Entry.isNumber())
      nameInduction(C, Now);
  }
  if (M.Host)
    labelCounter(Counter);
  assumeEarlierIterations(Counter);
  size_t Depth = M.Flow.loops().size();
  Exits = Parts.iterate(
      [&](Term Goes) {
        M.Flow.assume(asBound(Goes, Counter), Parts.testLocation());
        SmallVector<Term> Conditions;
        for (const Guard &G : M.Flow.conditions().drop_front(Start.Conditions))
          Conditions.push_back(G.Condition);
        M.Flow.enterLoop({Counter, Terms.all(Conditions)});
      },
      [] {});
  M.Flow.leaveLoops(Depth);
  M.Flow.rewind(Start);
}

bool LoopSummary::onlyComputesIndices() const {
  return llvm::all_of(
      Changes, [](const Carried &C) { return C.Next.isNumber() && !C.Next.Number->Type.Float; });
}

std::optional<Integer> LoopSummary::fewIterations(Integer Few) {
  Term Count = countedIterations();
  if (!Count || !Count->isConstant() || Count->Value > Few ||
      (Checks.empty() && Repeats.empty() &&
       llvm::all_of(Changes, [](const Carried &C) { return C.Step || C.TakesInput; })))
    return std::nullopt;
  return Count->Value;
}

} // namespace dimcheck
