#include "analysis/facts/Samples.h"
#include "analysis/facts/Rounds.h"
#include "analysis/search/Boundaries.h"
#include "llvm/ADT/StringMap.h"

namespace dimcheck {

static constexpr size_t MaxSamples = 192;
static constexpr uint64_t StepsForSamples = 120000;
static constexpr uint64_t StepsForShrinking = 500000;
static constexpr Integer HugeSize = 20000;

void Samples::enter(const Sample &S) const {
  Space.apply(S.Chosen);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Values.set(Bound.Terms.special(Register::BlockDim, Axis), S.Block[Axis]);
    Values.set(Bound.Terms.special(Register::GridDim, Axis), S.Grid[Axis]);
  }
}

std::optional<Sample> Samples::at(const Assignment &Chosen) const {
  Space.apply(Chosen);
  if (!Space.isMet())
    return std::nullopt;
  // An image smaller than its filter leaves no result, however the two sides multiply.
  if (llvm::any_of(Areas, [&](Term Area) {
        return Values.range(Area->lhs()).High < 0 && Values.range(Area->rhs()).High < 0;
      }))
    return std::nullopt;
  Sample S;
  S.Chosen = Chosen;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Range Blocks = Values.range(Bound.Grid[Axis]);
    Range Threads = Values.range(Bound.Block[Axis]);
    if (!Blocks.isPoint() || !Threads.isPoint() || Blocks.Undefined || Threads.Undefined)
      return std::nullopt;
    S.Grid[Axis] = Blocks.Low;
    S.Block[Axis] = Threads.Low;
    S.Wrapped |= Blocks.Wrapped || Threads.Wrapped;
  }
  S.Refused = refusalOf(S.Grid, S.Block, Bound.Kernel);
  enter(S);
  return S;
}

std::optional<Sample> Samples::near(Assignment Wanted, Term First) const {
  Roles.hold(Wanted);
  std::optional<Assignment> Repaired = Space.repair(std::move(Wanted), First);
  return Repaired ? at(*Repaired) : std::nullopt;
}

Sample *Samples::add(Assignment Wanted, Term First) {
  auto Known = [&](const Assignment &Chosen) {
    return llvm::any_of(Taken, [&](const Sample &S) { return S.Chosen == Chosen; });
  };
  if (Known(Wanted))
    return nullptr;
  if (Taken.size() >= MaxSamples || Values.work() > WorkLimit) {
    CutShort = true;
    return nullptr;
  }
  std::optional<Sample> S = near(Wanted, First);
  if (!S || Known(S->Chosen))
    return nullptr;
  // A size that the conditions force is as real as a constant.
  for (auto [Asked, Got] : llvm::zip(Wanted, S->Chosen))
    S->Huge |= Asked > HugeSize && Got > HugeSize;
  return &Taken.emplace_back(std::move(*S));
}

Sample *Samples::vary(Assignment From, Term Input, Integer Value) {
  if (Value < 0 || Value > Input->Type.max())
    return nullptr;
  From[Space.indexOf(Input)] = Value;
  return add(std::move(From), Input);
}

/// Usual sizes that avoid each branch that may end the program, if there are such branches.
static std::optional<Assignment> beyondDoubt(const InputSpace &Space, TermPool &Terms,
                                             Valuation &Values) {
  Substitution Fails;
  for (Term Unknown : directLeavesOf(Space.conditions(), OnUnknown))
    if (Unknown->Type == BoolType)
      Fails[Unknown] = Terms.boolean(false);
  if (Fails.empty())
    return std::nullopt;
  llvm::SmallVector<Term> Strict;
  for (Term Condition : Space.conditions())
    appendConjuncts(Terms, Terms.substitute(Condition, Fails), Strict);
  return InputSpace(Values, TermSet(Space.inputs().begin(), Space.inputs().end()), Strict)
      .repair(Space.uniform(256));
}

/// Gives all sizes one value. False if no input is found that reaches the launch.
bool Samples::addFirst() {
  if (std::optional<Assignment> Safe = beyondDoubt(Space, Bound.Terms, Values))
    if (Sample *S = add(*Safe))
      S->Typical = true;
  for (Integer Size : {256, 1000})
    if (Sample *S = add(Space.uniform(Size)))
      S->Typical = true;
  Assignment Found;
  Answer Reached = Taken.empty() ? Space.search(LongType.max(), {}, Found) : Answer::GaveUp;
  Unreachable = Reached == Answer::None;
  for (Integer Size : {1, 2, 17, 33, 129, 4099})
    if (!Unreachable)
      add(Space.uniform(Size));
  // A size that is each side of a block is far smaller.
  for (Integer Side : {16, 8}) {
    auto IsUsable = [](const Sample &S) { return S.Typical && S.runs(); };
    if (Unreachable || inputsOf(Bound.Block[1]).empty() || llvm::any_of(Taken, IsUsable))
      break;
    Assignment Small = Space.uniform(256);
    for (Term Input : inputsOf(Bound.Block.sizes()))
      if (Input->isSize() && Space.has(Input))
        Small[Space.indexOf(Input)] = std::min(Side, Input->Type.max());
    if (Sample *S = add(Small))
      S->Typical = true;
  }
  // A region that is given by its edges is empty while they are equal.
  for (bool Rising : {true, false}) {
    if (Unreachable || llvm::any_of(Taken, [](const Sample &S) { return S.runs(); }))
      break;
    Assignment Apart = Space.uniform(256);
    for (auto [Place, Input] : llvm::enumerate(Space.inputs()))
      if (Input->isSize() && Input->Type.Bits >= 32 && Roles.ofShape().contains(Input))
        Apart[Place] *= Rising ? Place + 1 : Apart.size() - Place;
    if (Sample *S = add(Apart))
      S->Typical = true;
  }
  // A run of iterations is empty until the loop has gone past where it starts.
  if (!Unreachable && llvm::none_of(Taken, [](const Sample &S) { return S.runs(); })) {
    Assignment Later = Space.uniform(256);
    for (auto [Chosen, Input] : llvm::zip(Later, Space.inputs()))
      if (Input->Origin == InputKind::Iteration && Roles.ofShape().contains(Input))
        Chosen = 5;
      else if (Term Unknown = Bound.Released.lookup(Input);
               Unknown && Unknown->Why == Reason::LoopValue)
        Chosen = 0;
    add(Later);
  }
  if (Taken.empty() && Reached == Answer::Found) {
    WorkLimit = Values.work() + StepsForSamples;
    add(Found);
  }
  if (Taken.empty() && !Unreachable) {
    Space.giveUpBacktracking();
    WorkLimit = Values.work() + 2 * StepsForSamples;
    if (!add(Space.uniform(256)))
      add(Space.uniform(1));
  }
  return !Taken.empty();
}

static bool isCounter(Term Input) {
  return Input->Origin == InputKind::Iteration || Input->Origin == InputKind::Arguments;
}

static bool isFree(Term Input, const Inputs &Roles) {
  return (Input->Origin == InputKind::Size || Input->Origin == InputKind::Earlier) &&
         !Input->Type.Float && !Roles.isHeld(Input);
}

void Samples::addUsual(Term Input) {
  if (isCounter(Input))
    for (Integer Count = 1; Count <= 7; ++Count)
      if (Sample *S = vary(Even, Input, Count))
        S->Typical = Count == 3;
  // The edges of a region must differ for it to have a size.
  if (Input->Type.Float && Input->isSize() && Roles.ofShape().contains(Input))
    for (Integer Size : {1000, 3072})
      vary(Even, Input, Size);
  if (!isFree(Input, Roles))
    return;
  if (Sample *S = vary(Even, Input, Input->Type == BoolType ? 0 : 1000))
    S->Typical = true;
  // A kernel that strides by the grid behaves otherwise when that is small.
  if (Sample *S = vary(Even, Input, 3))
    S->Typical = (Bound.Kernel.Reads & on(Register::GridDim)) && Roles.ofShape().contains(Input);
  const TermSet &OfShape = Roles.ofShape();
  if (OfShape.size() == 2 && OfShape.contains(Input))
    if (Sample *S = vary(Even, Input, 3072))
      S->Round = llvm::all_of(OfShape,
                              [&](Term Size) { return S->Chosen[Space.indexOf(Size)] % 256 == 0; });
}

/// Makes room in the usual sizes where one that the launch is independent of cuts off its end, as
/// an image's width does a box that is drawn in it.
void Samples::avoidClipping() {
  static constexpr Integer Ample = 8192;
  auto FollowsShape = [&](const Extent &E) {
    return intersect(inputsOf(E.Limit), Roles.ofShape());
  };
  Assignment Wanted = Even;
  for (const BoundAccess &A : Bound.Accesses) {
    if (!A.writesGlobal() || A.Extents.size() < 2)
      continue;
    for (const Extent &Clip : A.Extents) {
      Term Limit = withoutCasts(Clip.Limit);
      Dependencies Along = Clip.Coordinate->Direct & on(Register::BlockIdx);
      if (!Limit->isSize() || !Space.has(Limit) || !isFree(Limit, Roles) ||
          Clip.Coordinate->uses(OnCounter) || FollowsShape(Clip) ||
          !Clip.Coordinate->uses(OnInput) || llvm::none_of(A.Extents, [&](const Extent &Own) {
            return Own.Coordinate->uses(Along) && FollowsShape(Own);
          }))
        continue;
      Wanted[Space.indexOf(Limit)] = std::min(Ample, Limit->Type.max());
    }
  }
  if (const Sample *Roomy = Wanted == Even ? nullptr : add(Wanted); Roomy && Roomy->runs())
    Even = Roomy->Chosen;
}

/// Adds inputs that lead into the branches which no thread of the kernel takes at usual ones, such
/// as that of `mode == 8`.
void Samples::addModes() {
  static constexpr size_t MaxModes = 4;
  llvm::SmallDenseSet<Term, 4> Tried;
  for (const BoundAccess &A : Bound.Accesses) {
    if (!A.writesGlobal() || A.Extents.empty() || Tried.size() == MaxModes)
      continue;
    llvm::SmallVector<Term> Needed;
    Substitution FirstIteration;
    for (const Loop &Around : A.Loops)
      FirstIteration[Around.Counter] = Bound.Terms.constant(0, Around.Counter->Type);
    for (const Guard &G : A.Guards)
      if ((G.Condition->Direct & ~OnCounter) == OnInput)
        Needed.push_back(Bound.Terms.substitute(G.Condition, FirstIteration));
    Term Mode = Bound.Terms.all(Needed);
    Space.apply(Even);
    if (!Values.fails(Mode) || !Tried.insert(Mode).second)
      continue;
    llvm::append_range(Needed, Space.conditions());
    InputSpace Narrow(Values, TermSet(Space.inputs().begin(), Space.inputs().end()), Needed);
    for (const Assignment &From : {Even, Odd, OddFactors})
      if (std::optional<Assignment> Chosen = Narrow.repair(From))
        add(std::move(*Chosen));
  }
}

void Samples::addRounds() {
  for (auto [Input, Size] : sizesBeyondRounds(Bound, Roles, Values, Even)) {
    if (Sample *S = isFree(Input, Roles) ? vary(Even, Input, Size) : nullptr) {
      S->Typical = true;
      S->Huge = false;
    }
  }
}

Samples::Samples(const BoundLaunch &Bound, const Inputs &Roles, Valuation &Values)
    : Bound(Bound), Roles(Roles), Space(Roles.space()), Values(Values),
      Obstacle(Bound.L.Unmodelled), WorkLimit(Values.work() + StepsForSamples) {
  if (!Obstacle && Space.inputs().size() > MaxInputs)
    Obstacle = {Reason::TooComplex, "the launch depends on too many inputs", Bound.L.Site};
  if (Obstacle)
    return;
  walk(Bound.Grid.sizes(), [&](Term T) {
    if (T->Kind == Op::Mul && !T->Type.Float && T->lhs()->uses(OnInput) &&
        T->rhs()->uses(OnInput) && !withoutCasts(T->lhs())->isLeaf() &&
        !withoutCasts(T->rhs())->isLeaf())
      Areas.push_back(T);
    return !T->isLeaf();
  });
  Taken.reserve(Space.inputs().empty() ? 1 : MaxSamples);
  if (!addFirst()) {
    Obstacle = {Reason::NotReached, "no input was found that reaches the launch", Bound.L.Site};
    return;
  }
  auto Running = llvm::find_if(Taken, [](const Sample &S) { return S.runs(); });
  Sample &First = Running == Taken.end() ? Taken.front() : *Running;
  Even = Least = First.Chosen;
  avoidClipping();
  Odd = Even;
  for (const Sample &S : Taken)
    if (S.runs() && S.Chosen < Least)
      Least = S.Chosen;
  for (Term Input : Roles.ofShape())
    if (Input->isSize() && isFree(Input, Roles))
      Odd[Space.indexOf(Input)] = std::min<Integer>(1000, Input->Type.max());
  OddFactors = Odd;
  for (Term Blocks : Bound.Grid.sizes())
    if (TermSet Factors = Roles.uncappedSizesOf(Blocks); Factors.size() > 1)
      for (Term Input : Factors)
        if (isFree(Input, Roles))
          OddFactors[Space.indexOf(Input)] = std::min<Integer>(101, Input->Type.max());
  for (Term Input : Roles.ofSizes())
    addUsual(Input);

  addModes();
  addRounds();

  // Mistakes in numbering only show once there are several blocks.
  auto Several =
      llvm::find_if(Taken, [](const Sample &S) { return S.runs() && volume(S.Grid) > 2; });
  (Several == Taken.end() ? First : *Several).Typical = true;
  NumUsual = Taken.size();
}

/// Adds the sizes on both sides of the grid's next step.
void Samples::addGrowth(Term Input, const Assignment &From) {
  Space.apply(From);
  auto GridAt = [&](Integer Size) {
    Values.set(Input, Size);
    return std::array{Values.value(Bound.Grid[0]), Values.value(Bound.Grid[1]),
                      Values.value(Bound.Grid[2])};
  };
  Integer Start = From[Space.indexOf(Input)];
  Integer Far = std::min(Start + HugeSize / 2, Input->Type.max());
  auto Original = GridAt(Start);
  bool IsCoarse = GridAt(Far) == Original;
  if (IsCoarse) {
    Far = std::min<Integer>(1 << 22, Input->Type.max());
    if (GridAt(Far) == Original)
      return;
  }
  Integer Last = lastThat(Start, Far, [&](Integer Size) { return GridAt(Size) == Original; });
  // No usual size fills a second block of so large a share.
  vary(From, Input, IsCoarse ? 2 * Last : Last);
  vary(From, Input, Last + 1);
}

void Samples::addLastIteration(Term Counter, const Assignment &From) {
  static constexpr Integer MaxIterations = 1 << 20;
  Space.apply(From);
  Integer Last = lastThat(From[Space.indexOf(Counter)], MaxIterations, [&](Integer Count) {
    Values.set(Counter, Count);
    return Space.isMet();
  });
  if (Last < MaxIterations)
    vary(From, Counter, Last);
}

void Samples::addBoundaries(Term Input) {
  if (Input->Origin == InputKind::Iteration) {
    addLastIteration(Input, Even);
    addLastIteration(Input, Odd);
  }
  if (!isFree(Input, Roles))
    return;
  // Two odd sizes, of which this is the smaller.
  if (Roles.roundedUp().size() > 1 && Roles.roundsUp(Input))
    vary(Odd, Input, 301);

  llvm::SmallVector<Term> Sizes(Bound.sizes());
  Sizes.push_back(Bound.SharedBytes);
  Boundaries Around = boundariesOf(Input, Sizes);
  if (Input->Type == BoolType)
    Around.Branches = {0};
  for (Integer Size : Around.Divisors)
    vary(Even, Input, Size);
  // A branch may only be wrong where another size leaves a remainder.
  for (Integer Size : Around.Branches) {
    vary(Even, Input, Size);
    vary(Odd, Input, Size);
    vary(OddFactors, Input, Size);
  }
  if (inputsOf(Bound.Grid.sizes()).contains(Input)) {
    addGrowth(Input, Even);
    addGrowth(Input, Odd);
  }
  // These round up when converted to float, so a grid that is computed in floats still covers them.
  for (Integer Large : {100003, (1 << 26) + 77, (1 << 30) + 77})
    vary(Least, Input, Large);
}

/// Adds sizes that fill several blocks and leave no remainder, however large a block's share is.
void Samples::addMultiples() {
  for (Integer Times : {2, 5}) {
    Assignment All = Even;
    for (Term Input : inputsOf(Bound.Grid.sizes())) {
      Integer Size = Times * boundariesOf(Input, Bound.Grid.sizes()).Unit;
      if (!isFree(Input, Roles) || Size == Times || Size > Input->Type.max())
        continue;
      All[Space.indexOf(Input)] = Size;
      if (Sample *S = vary(Even, Input, Size))
        S->Huge = false;
    }
    add(All);
  }
}

llvm::ArrayRef<Sample> Samples::all() {
  if (!Obstacle && !std::exchange(Complete, true)) {
    WorkLimit = Values.work() + StepsForSamples;
    for (Term Input : Roles.ofSizes())
      addBoundaries(Input);
    addMultiples();
  }
  return Taken;
}

Doubt Samples::shortfall() const {
  if (!CutShort)
    return {};
  return {Reason::TooComplex, "there are too many sizes to try", Bound.L.Site};
}

Sample Samples::shrink(Sample From, llvm::function_ref<bool(const Sample &)> Fails) const {
  Values.grant(StepsForShrinking);
  // A witness avoids each branch that may end the program, if the fault does not need it.
  for (Term Condition : Space.conditions()) {
    enter(From);
    if (Values.holds(Condition))
      continue;
    Assignment Safe = From.Chosen;
    for (Term Input : directInputsOf(Condition))
      Safe[Space.indexOf(Input)] = Taken.front().Chosen[Space.indexOf(Input)];
    std::optional<Sample> S = at(Safe);
    if (S && S->runs() == From.runs() && Values.holds(Condition) && Fails(*S))
      From = std::move(*S);
  }
  enter(From);
  llvm::SmallVector<Term> Avoided;
  llvm::copy_if(Space.conditions(), std::back_inserter(Avoided), [&](Term Condition) {
    return Condition->uses(OnOpaque) && Values.holds(Condition);
  });
  auto Avoids = [&] {
    return llvm::all_of(Avoided, [&](Term Condition) { return Values.holds(Condition); });
  };
  for (Term Input : Roles.ofSizes()) {
    if (!isFree(Input, Roles))
      continue;
    size_t Index = Space.indexOf(Input);
    leastThat(From.Chosen[Index], [&](Integer Size) {
      Assignment Wanted = From.Chosen;
      Wanted[Index] = Size;
      std::optional<Sample> S = Values.isSpent() ? std::nullopt : at(Wanted);
      if (!S || S->runs() != From.runs() || !Avoids() || !Fails(*S))
        return false;
      From = std::move(*S);
      return true;
    });
  }
  Values.grant(StepsForShrinking);
  enter(From);
  return From;
}

/// The inputs of \p Roots, less those that only a branch which is not taken has.
static TermSet inputsOnBranchesTaken(llvm::ArrayRef<Term> Roots, Valuation &Values) {
  TermSet Seen(Roots.begin(), Roots.end());
  for (size_t Next = 0; Next != Seen.size(); ++Next) {
    Term T = Seen[Next];
    bool IsChosen = T->Kind == Op::Select && !T->lhs()->uses(~OnInput);
    Term Untaken = IsChosen ? T->Operands[Values.holds(T->lhs()) ? 2 : 1] : nullptr;
    for (Term Operand : T->Operands)
      if (Operand && Operand != Untaken)
        Seen.insert(Operand);
  }
  Seen.remove_if([](Term T) { return T->Kind != Op::Input; });
  return Seen;
}

Witness Samples::witness(const Sample &S, llvm::ArrayRef<Term> About) const {
  llvm::SmallVector<Term> Roots(Bound.sizes());
  llvm::copy_if(About, std::back_inserter(Roots), [](Term T) { return T && !T->uses(OnOpaque); });
  Space.apply(S.Chosen);
  TermSet Shown = inputsOnBranchesTaken(Roots, Values);
  Shown.remove_if([&](Term Input) { return !Space.has(Input); });
  Shown.set_union(Space.neighbours(Shown));
  llvm::SmallVector<Term> Ordered(Shown.begin(), Shown.end());
  llvm::sort(Ordered, [](Term A, Term B) { return A->Id < B->Id; });
  Witness W{{}, S.Grid, S.Block};
  llvm::StringMap<unsigned> Uses;
  for (Term Input : Ordered) {
    Integer Value = S.Chosen[Space.indexOf(Input)];
    if (Input->Name.empty() || (Input->Origin == InputKind::Pointer && Value != 0))
      continue;
    llvm::StringRef Name = Input->Name;
    // A host loop is shown by its variable.
    if (llvm::StringRef Label = Bound.Terms.labelOf(Input); !Label.empty()) {
      if (std::optional<Integer> Now = Values.value(Bound.bind(Bound.Terms.shownAs(Input))))
        std::tie(Name, Value) = std::pair(Label, *Now);
    }
    unsigned Use = ++Uses[Name];
    W.Inputs.emplace_back(Name.str() + (Use > 1 ? " (" + std::to_string(Use) + ")" : ""), Value);
  }
  return W;
}

} // namespace dimcheck
