// The part of LaunchCase that chooses the inputs to try: boundary values, each moved as little as
// it must be to satisfy the conditions on the way to the launch.

#include "analysis/LaunchCase.h"

namespace dimcheck {

static constexpr size_t MaxSamples = 72;
static constexpr uint64_t StepsForSamples = 60000;
static constexpr Integer HugeSize = 20000;

std::optional<Sample> LaunchCase::sampleNear(Assignment Wanted, Term First) {
  for (const auto &[Input, Value] : Held)
    Wanted[Space->indexOf(Input)] = Value;
  std::optional<Assignment> Inputs = Space->repair(std::move(Wanted), First);
  if (!Inputs)
    return std::nullopt;
  Sample S;
  S.Inputs = std::move(*Inputs);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Range Blocks = Values.range(Grid[Axis]);
    Range Threads = Values.range(Block[Axis]);
    if (!Blocks.isPoint() || !Threads.isPoint() || Blocks.Undefined || Threads.Undefined)
      return std::nullopt;
    S.Grid[Axis] = Blocks.Low;
    S.Block[Axis] = Threads.Low;
    S.Wrapped |= Blocks.Wrapped || Threads.Wrapped;
  }
  S.Refused = refusalOf(S.Grid, S.Block, Kernel);
  enter(S);
  return S;
}

Sample *LaunchCase::addSample(Assignment Wanted, Term First) {
  auto Known = [&](const Assignment &Inputs) {
    return llvm::any_of(Samples, [&](const Sample &S) { return S.Inputs == Inputs; });
  };
  if (Samples.size() >= MaxSamples || Values.work() > SamplingLimit || Known(Wanted))
    return nullptr;
  std::optional<Sample> S = sampleNear(Wanted, First);
  if (!S || Known(S->Inputs))
    return nullptr;
  // A size that the conditions force is as real as a constant.
  for (auto [Asked, Got] : llvm::zip(Wanted, S->Inputs))
    S->Huge |= Asked > HugeSize && Got > HugeSize;
  return &Samples.emplace_back(std::move(*S));
}

/// The constants that the shape divides \p Input by, or compares it with.
static Assignment boundariesOf(Term Input, llvm::ArrayRef<Term> Sizes) {
  Assignment Result;
  walk(Sizes, [&](Term T) {
    if (T->isLeaf() || !T->uses(OnInput))
      return false;
    bool Divides = T->Kind == Op::Div || T->Kind == Op::Rem;
    if ((!Divides && (T->Kind < Op::Min || T->Kind > Op::Equal)) || T->lhs()->Type.Float)
      return true;
    Term Constant = T->rhs()->isConstant() ? T->rhs() : T->lhs();
    if (Constant->isConstant() && inputsOf(T).contains(Input)) {
      Result.append({Constant->Value + 1, Constant->Value});
      Result.push_back(Divides ? 2 * Constant->Value + 1 : Constant->Value - 1);
    }
    return true;
  });
  return Result;
}

std::optional<Integer> LaunchCase::lastBeforeGrowth(Term Input, const Assignment &From) {
  if (!inputsOf(Grid.sizes()).contains(Input))
    return std::nullopt;
  Space->apply(From);
  auto GridAt = [&](Integer Size) {
    Values.set(Input, Size);
    return std::array{Values.value(Grid[0]), Values.value(Grid[1]), Values.value(Grid[2])};
  };
  Integer Same = From[Space->indexOf(Input)];
  Integer Grown = std::min(Same + HugeSize / 2, Input->Type.max());
  auto Original = GridAt(Same);
  if (GridAt(Grown) == Original)
    return std::nullopt;
  while (Grown - Same > 1) {
    Integer Middle = Same + (Grown - Same) / 2;
    (GridAt(Middle) == Original ? Same : Grown) = Middle;
  }
  return Same;
}

void LaunchCase::varyInput(Term Input, const Assignment &Typical, const Assignment &Least) {
  size_t Index = Space->indexOf(Input);
  auto Vary = [&](Assignment Base, Integer Value) -> Sample * {
    if (Value < 0 || Value > Input->Type.max())
      return nullptr;
    Base[Index] = Value;
    return addSample(std::move(Base), Input);
  };
  if (Input->Origin == InputKind::Iteration || Input->Origin == InputKind::Arguments) {
    for (Integer Count = 1; Count <= 7; ++Count)
      if (Sample *S = Vary(Typical, Count))
        S->Typical = Count == 3;
    return;
  }
  if (Input->Origin != InputKind::Size || Input->Type.Float || isHeld(Input))
    return;
  if (Sample *S = Vary(Typical, Input->Type == BoolType ? 0 : 1000))
    S->Typical = true;
  Vary(Typical, 3);
  if (ShapeInputs.size() == 2 && ShapeInputs.contains(Input))
    if (Sample *S = Vary(Typical, 3072))
      S->Round = llvm::all_of(
          ShapeInputs, [&](Term Size) { return S->Inputs[Space->indexOf(Size)] % 256 == 0; });
  // Two odd sizes, of which this is the smaller.
  Assignment Odd = Typical;
  for (Term Other : RoundedUp)
    Odd[Space->indexOf(Other)] = std::min<Integer>(1000, Other->Type.max());
  if (RoundedUp.size() > 1 && roundsUp(Input))
    Vary(Odd, 301);

  llvm::SmallVector<Term> Sizes{L.SharedBytes};
  llvm::append_range(Sizes, Grid.sizes());
  llvm::append_range(Sizes, Block.sizes());
  for (Integer Boundary : boundariesOf(Input, Sizes))
    Vary(Typical, Boundary);
  if (std::optional<Integer> Last = lastBeforeGrowth(Input, Typical))
    for (Integer Boundary : {*Last, *Last + 1})
      Vary(Typical, Boundary);
  // These round up when converted to float, so a grid that is computed in floats still covers them.
  for (Integer Large : {100003, (1 << 26) + 77, (1 << 30) + 77})
    Vary(Least, Large);
}

void LaunchCase::chooseSamples() {
  Samples.reserve(MaxSamples);
  SamplingLimit = Values.work() + StepsForSamples;
  for (Integer Size : {256, 1000})
    if (Sample *S = addSample(Space->uniform(Size)))
      S->Typical = true;
  Assignment Found;
  Answer Reached = Samples.empty() ? Space->search(LongType.max(), {}, Found) : Answer::GaveUp;
  Unreachable = Reached == Answer::None;
  const auto *Opaque = llvm::find_if(Space->conditions(), [](Term C) { return C->uses(OnOpaque); });
  for (Integer Size : {1, 2, 17, 33, 129, 4099}) {
    if (!Unreachable)
      addSample(Space->uniform(Size));
    // What neither usual sizes nor the least get past, no size does.
    if (Samples.empty() && Opaque != Space->conditions().end())
      break;
  }
  if (Samples.empty() && Reached == Answer::Found) {
    SamplingLimit = Values.work() + StepsForSamples;
    addSample(Found);
  }
  if (Samples.empty()) {
    UnknownCondition = !Unreachable && Opaque != Space->conditions().end();
    Obstacle = !UnknownCondition ? "no input was found that reaches the launch"
                                 : "a condition on the way to the launch is not known: " +
                                       unknownIn(*Opaque).str();
    return;
  }

  const Sample *Typical = nullptr;
  const Sample *Least = nullptr;
  for (const Sample &S : Samples) {
    if (!S.runs())
      continue;
    Typical = Typical ? Typical : &S;
    Least = Least && Least->Inputs < S.Inputs ? Least : &S;
  }
  for (Term Input : SizeInputs)
    varyInput(Input, (Typical ? *Typical : Samples[0]).Inputs,
              (Least ? *Least : Samples[0]).Inputs);

  // Mistakes in numbering only show once there are several blocks.
  auto Several = [](const Sample &S) { return S.runs() && !S.Huge && volume(S.Grid) > 2; };
  if (auto Found = llvm::find_if(Samples, Several); Found != Samples.end())
    Found->Typical = true;
  else if (Typical)
    Samples[Typical - Samples.data()].Typical = true;
}

Sample LaunchCase::shrink(Sample From, llvm::function_ref<bool(const Sample &)> Fails) {
  grantSteps(500000);
  for (Term Input : SizeInputs) {
    if (Input->Origin != InputKind::Size || isHeld(Input))
      continue;
    size_t Index = Space->indexOf(Input);
    // Small sizes first: failing is rarely monotonic, so bisection alone can end on a large one.
    for (Integer Works = 0; From.Inputs[Index] - Works > 1 && !outOfSteps();) {
      Assignment Wanted = From.Inputs;
      Wanted[Index] = std::min(2 * Works + 1, Works + (From.Inputs[Index] - Works) / 2);
      std::optional<Sample> S = sampleNear(Wanted, Input);
      if (S && S->Inputs == Wanted && S->runs() == From.runs() && Fails(*S))
        From = std::move(*S);
      else
        Works = Wanted[Index];
    }
  }
  grantSteps(500000);
  enter(From);
  return From;
}

} // namespace dimcheck
