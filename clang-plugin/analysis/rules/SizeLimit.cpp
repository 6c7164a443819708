// Grows and shrinks the inputs of a launch that works, until it does not.

#include "analysis/rules/Rules.h"
#include "analysis/search/Polynomial.h"
#include "llvm/ADT/Sequence.h"

namespace dimcheck {

/// No GPU holds more elements than this.
static constexpr Integer LargestSize = Integer(1) << 37;

namespace {

/// A 32-bit value that a global address is computed from.
struct NarrowIndex {
  const BoundAccess *Access = nullptr;
  Term Value = nullptr;
  /// The last says that it is too large.
  llvm::SmallVector<Term, 8> Conditions;
};

class SizeSearch {
public:
  explicit SizeSearch(Facts &F);
  Outcome run();

private:
  void collectIndices(const BoundAccess &A, TermSet &Seen);
  void collectHostValues();
  void collectSizes();
  bool concerns(LimitClass Class, llvm::ArrayRef<Term> Grown) const;
  std::optional<Refusal> refusal(LimitClass Class, const Sample &S) const;
  const NarrowIndex *wrappedIndex(const Sample &S) const;
  std::optional<Sample> exactly(const Assignment &Chosen) const;
  std::optional<SizeLimit> failure(LimitClass Class, const Assignment &Chosen) const;
  bool isOutOfReach(LimitClass Class, const Sample &S) const;
  Doubt doubtAbout(llvm::ArrayRef<Term> Blamed) const;
  Integer elementsStored(const BoundAccess &A) const;
  Integer dataBytes(const Sample &S) const;
  std::optional<SizeLimit> grow(LimitClass Class, const Assignment &From,
                                llvm::ArrayRef<Term> Grown);
  std::optional<SizeLimit> findLargest(LimitClass Class, const Assignment &From);
  std::optional<SizeLimit> findEmpty(const Assignment &From);

  Facts &F;
  std::vector<NarrowIndex> Indices;
  llvm::SmallVector<HostValue> Computed;
  /// The sizes of the shape, the guards and the buffers.
  llvm::SmallVector<Term> Sizes;
  /// Those, and the strides and trip counts that only scale an index.
  TermSet Scales;
  Outcome Result = Outcome::clean(Basis::Sampled);
};

} // namespace

static bool isNarrow(Term T) { return T->Type.Bits == 32 && !T->Type.Float; }

void SizeSearch::collectIndices(const BoundAccess &A, TermSet &Seen) {
  // A trip count or a limit that is loaded from memory says nothing about how far an index goes.
  TermSet Unbounded;
  llvm::SmallVector<Term, 8> Known;
  for (const Guard &G : A.Guards) {
    if (!G.Condition->uses(OnOpaque))
      Known.push_back(G.Condition);
    else
      Unbounded.set_union(G.Condition->uses(OnData) && !G.Condition->uses(OnUnknown)
                              ? directLeavesOf(G.Condition, OnVarying)
                              : leavesOf(G.Condition, OnVarying | OnInput));
  }
  auto Add = [&](Term T, llvm::SmallVector<Term, 8> Conditions) {
    Conditions.push_back(F.Terms.binary(Op::Less, F.Terms.constant(T->Type.max()), T));
    if (Seen.insert(T))
      Indices.push_back({&A, T, std::move(Conditions)});
  };
  auto IsHosts = [&](Term T) {
    return T->isLeaf() || llvm::any_of(Computed, [&](const HostValue &V) { return V.Value == T; });
  };
  for (const Extent &E : A.Extents)
    walk(E.Limit, [&](Term T) {
      if (IsHosts(T) || !T->uses(OnInput))
        return false;
      if (isNarrow(T) && (T->Kind == Op::Mul || T->Kind == Op::Cast))
        Add(T, {});
      return true;
    });
  // A stride as long as the data takes an index past its type before the loop's test can end it.
  for (const Extent &E : A.Extents) {
    static constexpr Integer LongStride = 1 << 28;
    const Loop *Around = A.loopEndedBy(E);
    Term Index = E.Condition->lhs();
    if (!Around || !isNarrow(Index) || !Unbounded.empty())
      continue;
    Substitution Step{
        {Around->Counter, F.Terms.wide(Op::Add, Around->Counter, F.Terms.constant(1))}};
    Term Next = F.Terms.substitute(Index, Step);
    Term Stride = Polynomial::of(Index).split(Around->Counter).first.term(F.Terms);
    llvm::SmallVector<Term, 8> Conditions = Known;
    Conditions.push_back(F.Terms.binary(Op::Less, F.Terms.constant(LongStride), Stride));
    if (Stride->uses(OnShape | OnInput))
      Add(Next, Conditions);
  }
  // An outer 32-bit value stands for its parts, unless it divides them.
  TermSet Pending;
  Pending.insert(A.Offset);
  for (size_t Next = 0; Next != Pending.size(); ++Next) {
    Term T = Pending[Next];
    if (IsHosts(T) || !T->uses(OnVarying | OnShape | OnInput) || T->Type.Float ||
        T->Type == BoolType)
      continue;
    bool Followed =
        !T->uses(OnOpaque) && !intersect(directLeavesOf(T, OnVarying | OnInput), Unbounded);
    if (!isNarrow(T) || !Followed) {
      if (isNarrow(T) && T->Kind == Op::Mul && T->uses(OnInput))
        Result.doubt(doubtOf(T, "how far an index goes", A.Loc));
      for (Term Operand : T->Operands)
        if (Operand && (T->Kind != Op::Select || !isNarrow(T)))
          Pending.insert(Operand);
    } else if (T->uses(OnVarying | OnShape) || T->Kind == Op::Mul) {
      Add(T, Known);
    }
  }
}

void SizeSearch::collectHostValues() {
  using Kind = HostValue::Kind;
  const BoundLaunch &Bound = F.Bound;
  auto Add = [&](Kind What, Term Value, llvm::StringRef Name = "", unsigned Axis = 0) {
    if (Value && !Value->isLeaf() && Value->uses(OnInput) && !Value->Type.Float)
      Computed.push_back({What, Axis, Name, Value});
  };
  // The driver refuses an extent long before its conversion to unsigned changes it.
  auto Extent = [](Term T) { return T->Kind == Op::Cast ? T->lhs() : T; };
  llvm::SmallVector<Term> Roots;
  for (const BoundAccess &A : Bound.Accesses)
    if (A.isGlobal())
      llvm::append_range(Roots, A.terms());
  llvm::SmallPtrSet<Term, 32> Used;
  walk(Roots, [&](Term T) { return T->uses(OnInput) && !T->isLeaf() && Used.insert(T).second; });
  auto Parameters = llvm::to_vector(llvm::make_first_range(Bound.L.Arguments));
  llvm::sort(Parameters, [](Term A, Term B) { return A->Id < B->Id; });
  for (Term Parameter : Parameters)
    if (Term Value = Bound.bind(Parameter); Used.contains(Value) && Value->Type != BoolType)
      Add(Kind::Argument, Value, Parameter->Name);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Add(Kind::Grid, Extent(Bound.Grid[Axis]), "", Axis);
    Add(Kind::Block, Extent(Bound.Block[Axis]), "", Axis);
  }
  Add(Kind::SharedBytes, Bound.SharedBytes);
  for (const Buffer &B : Bound.Kernel.Buffers) {
    BufferArgument Passed = Bound.L.Buffers.lookup(&B);
    Add(Kind::Offset, Bound.bind(Passed.Offset), B.Name);
    if (!Passed.Inferred && (!Passed.Offset || Passed.Offset->is(0)))
      Add(Kind::Allocation, Bound.bind(Passed.Bytes), B.Name);
  }
  llvm::erase_if(Computed, [&](const HostValue &V) {
    return V.Value->uses(OnOpaque) || !llvm::all_of(directInputsOf(V.Value), [&](Term Input) {
             return F.Roles.space().has(Input);
           });
  });
}

void SizeSearch::collectSizes() {
  // A real number is a size if it is made a whole one as it stands, as those from MATLAB are.
  TermSet Truncated;
  walk(F.Bound.sizes(), [&](Term T) {
    if (T->Kind == Op::Cast && !T->Type.Float)
      Truncated.insert(T->lhs());
    return !T->isLeaf();
  });
  auto IsFree = [&](Term Input) {
    return Input->isSize() && (!Input->Type.Float || Truncated.contains(Input)) &&
           !F.Roles.isHeld(Input);
  };
  llvm::copy_if(F.Roles.ofSizes(), std::back_inserter(Sizes), IsFree);
  Scales.insert(Sizes.begin(), Sizes.end());
  llvm::SmallVector<Term> Roots;
  for (const HostValue &V : Computed)
    Roots.push_back(V.Value);
  for (const NarrowIndex &Index : Indices)
    llvm::append_range(Roots, Index.Conditions);
  walk(Roots, [&](Term T) {
    bool Counts = T->Kind == Op::Less && T->lhs()->uses(OnCounter);
    if (T->Kind == Op::Mul || Counts)
      for (Term Operand : {T->lhs(), T->rhs()}) {
        Term Input = withoutCasts(Operand);
        // A pitch in bytes, as elements.
        if (Input->Kind == Op::Div && Input->rhs()->isConstant())
          Input = withoutCasts(Input->lhs());
        if (IsFree(Input) && F.Roles.space().has(Input))
          Scales.insert(Input);
      }
    return !T->isLeaf() && T->uses(OnInput);
  });
}

SizeSearch::SizeSearch(Facts &F) : F(F) {
  collectHostValues();
  TermSet Seen;
  for (const BoundAccess &A : F.Bound.Accesses)
    if (A.isGlobal())
      collectIndices(A, Seen);
  collectSizes();
}

/// Whether growing \p Grown can bear on \p Class at all. An input that only drags another along,
/// through a condition, is not the one at its limit.
bool SizeSearch::concerns(LimitClass Class, llvm::ArrayRef<Term> Grown) const {
  llvm::SmallVector<Term> Roots;
  if (Class == LimitClass::GridAxis || Class == LimitClass::Block)
    llvm::append_range(Roots, (Class == LimitClass::Block ? F.Bound.Block : F.Bound.Grid).sizes());
  else if (Class == LimitClass::SharedBytes)
    Roots.push_back(F.Bound.SharedBytes);
  else if (Class == LimitClass::HostOverflow)
    for (const HostValue &V : Computed)
      Roots.push_back(V.Value);
  else
    return !Indices.empty();
  return intersect(inputsOf(Roots), TermSet(Grown.begin(), Grown.end()));
}

std::optional<Refusal> SizeSearch::refusal(LimitClass Class, const Sample &S) const {
  if (Class == LimitClass::SharedBytes)
    return refusalOfShared(F.Values.range(F.Bound.SharedBytes).Low, F.Bound.L);
  Dim3 One{1, 1, 1};
  std::optional<Refusal> Cause = Class == LimitClass::Block
                                     ? refusalOf(One, S.Block, F.Bound.Kernel)
                                     : refusalOf(S.Grid, One, F.Bound.Kernel);
  return Cause && Cause->Why != Refusal::Kind::Empty ? Cause : std::nullopt;
}

const NarrowIndex *SizeSearch::wrappedIndex(const Sample &S) const {
  auto Wraps = llvm::find_if(Indices, [&](const NarrowIndex &Index) {
    return F.Search.find(S, *Index.Access, Index.Conditions) == Answer::Found;
  });
  return Wraps == Indices.end() ? nullptr : &*Wraps;
}

/// The sample as it would be if nothing wrapped. The valuation is left exact.
std::optional<Sample> SizeSearch::exactly(const Assignment &Chosen) const {
  F.Values.setExact(true);
  return F.Tried.at(Chosen);
}

/// A store has an element for each combination of its coordinates, whatever strides it is given.
Integer SizeSearch::elementsStored(const BoundAccess &A) const {
  Integer Count = 1;
  llvm::SmallVector<Term, 2> Counted;
  auto Has = [](Term Whole, Term Part) {
    return anyNode(Whole, [&](Term T) { return T == Part; });
  };
  for (const Extent &E : A.Extents) {
    Term C = E.Coordinate;
    if (!Has(A.Offset, C) ||
        llvm::any_of(Counted, [&](Term T) { return Has(T, C) || Has(C, T); }) ||
        !C->uses(on(Register::BlockIdx)) || E.Limit->uses(OnShape))
      continue;
    Counted.push_back(C);
    Count = std::min(Count * std::clamp<Integer>(F.Values.range(E.Limit).Low, 1, LargestSize),
                     LargestSize * LargestSize);
  }
  return Count;
}

/// The most that a buffer holds or that an access spans, and at least a byte for each thread.
Integer SizeSearch::dataBytes(const Sample &S) const {
  Integer Most = 0;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (!A.isGlobal() || A.Offset->uses(OnOpaque))
      continue;
    Term Offset = A.Offset;
    Substitution AtLimits;
    for (const Extent &E : A.Extents)
      AtLimits[E.Coordinate] =
          F.Terms.cast(F.Terms.wide(Op::Sub, E.Limit, F.Terms.constant(1)), E.Coordinate->Type);
    for (const Guard &G : A.Guards)
      if (Term T = G.Condition;
          T->Kind == Op::Less && T->lhs()->uses(OnCounter) && !T->rhs()->uses(OnVarying | OnOpaque))
        AtLimits.try_emplace(withoutCasts(T->lhs()),
                             F.Terms.cast(F.Terms.wide(Op::Sub, T->rhs(), F.Terms.constant(1)),
                                          withoutCasts(T->lhs())->Type));
    Most = std::max(Most, A.How == Access::Kind::Store ? elementsStored(A) * A.Bytes : 0);
    Offset = F.Terms.substitute(Offset, AtLimits);
    F.Search.of(S, A, Offset).apply(F.Values);
    Most = std::max(Most, F.Values.range(Offset).High + A.Bytes);
  }
  return std::min(Most ? Most : volume(S.Grid) * volume(S.Block), LongType.max());
}

std::optional<SizeLimit> SizeSearch::failure(LimitClass Class, const Assignment &Chosen) const {
  SizeLimit Found;
  Found.Class = Class;
  const NarrowIndex *Wraps = nullptr;
  std::optional<Sample> S = F.Tried.at(Chosen);
  const HostValue *Wrong =
      llvm::find_if(Computed, [&](const HostValue &V) { return F.Values.overflows(V.Value); });
  bool Overflows = Wrong != Computed.end();
  bool Fails = false;
  if (Class == LimitClass::HostOverflow) {
    Fails = Overflows && (S = exactly(Chosen));
    if (Fails) {
      Found.Overflows = *Wrong;
      Found.Intended = F.Values.range(Wrong->Value).Low;
    }
  } else if (S && !Overflows && Class != LimitClass::IndexWrap) {
    Found.Refused = refusal(Class, *S);
    Fails = Found.Refused.has_value();
  } else if (S && !Overflows && !S->Refused) {
    F.Values.setExact(true);
    Fails = (Wraps = wrappedIndex(*S));
  }
  F.Values.setExact(false);
  if (!Fails || !S)
    return std::nullopt;
  llvm::SmallVector<Term, 8> About{F.Bound.SharedBytes};
  About.push_back(Found.Overflows.Value);
  if (Wraps) {
    About.push_back(Wraps->Value);
    llvm::append_range(About, Wraps->Access->terms());
    Found.Access = Wraps->Access->Loc;
    Found.Index = F.Bound.definitionOf(Wraps->Value);
  }
  Found.At = F.Tried.witness(*S, About);
  return Found;
}

/// Why the program may never give \p Blamed their values, or not with the other sizes that a
/// witness names. It does not matter if one of those is unknown.
Doubt SizeSearch::doubtAbout(llvm::ArrayRef<Term> Blamed) const {
  llvm::SmallVector<Term> Roots(Blamed);
  llvm::copy_if(llvm::concat<const Term>(F.Roles.ofShape(), Scales), std::back_inserter(Roots),
                [&](Term Input) { return !F.Bound.Released.contains(Input); });
  return F.Roles.doubtAbout(Roots);
}

/// Whether no program comes to \p S, which has no wrapping in it, by way of sizes that work: one
/// size has passed another that it is taken from, or the launch is refused for another cause.
bool SizeSearch::isOutOfReach(LimitClass Class, const Sample &S) const {
  auto IsNegative = [](Integer Extent) { return Extent < 0; };
  if (llvm::any_of(S.Grid, IsNegative) || llvm::any_of(S.Block, IsNegative))
    return true;
  if (Class == LimitClass::HostOverflow || Class == LimitClass::IndexWrap)
    return S.Refused || refusal(LimitClass::SharedBytes, S);
  return Class == LimitClass::SharedBytes && S.Refused && S.Refused->InBlock;
}

/// Grows the inputs \p Grown together, and finds the least size at which the launch fails.
std::optional<SizeLimit> SizeSearch::grow(LimitClass Class, const Assignment &From,
                                          llvm::ArrayRef<Term> Grown) {
  InputSpace &Space = F.Roles.space();
  size_t Leader = Space.indexOf(Grown.front());
  // At the very top of a size's own type, that type is the limit, and so it is for a sum of sizes.
  auto Highest = [&](Term Input) {
    return std::min((Input->Type.Float ? IntType : Input->Type).max() / 64 *
                        (Grown.size() == 1 ? 63 : 4),
                    LargestSize);
  };
  Integer Top = 0;
  for (Term Input : Grown)
    Top = std::max(Top, Highest(Input));
  Integer Works = std::max<Integer>(From[Leader], 1);
  Integer Fails = Works;
  Assignment LastGood = From;
  std::optional<SizeLimit> Found;
  Assignment Broken;
  while (!F.Values.isSpent() && (Found ? Fails - Works > 1 : Works < Top)) {
    Integer Size = Found ? Works + (Fails - Works) / 2 : std::min(Works * 16, Top);
    Assignment Wanted = From;
    for (Term Input : Grown)
      Wanted[Space.indexOf(Input)] = std::min(Size, Highest(Input));
    std::optional<Assignment> Chosen = Space.repair(Wanted, Grown.front());
    // A test against what the device offers is not passed by making up a larger device.
    for (auto [Index, Input] : llvm::enumerate(Space.inputs()))
      if (Chosen && Input->Origin == InputKind::Device && (*Chosen)[Index] != From[Index])
        Chosen.reset();
    if (std::optional<SizeLimit> Now = Chosen ? failure(Class, *Chosen) : std::nullopt) {
      Found = std::move(Now);
      Broken = *Chosen;
      Fails = Size;
    } else {
      Works = Size;
      LastGood = Chosen.value_or(LastGood);
    }
  }
  if (!Found)
    return Found;
  std::optional<Sample> Meant = exactly(Broken);
  bool Matters = Meant && !isOutOfReach(Class, *Meant);
  Found->DataBytes = Matters ? dataBytes(*Meant) : 0;
  F.Values.setExact(false);
  if (!Matters)
    return std::nullopt;
  // Whatever a size counts takes a byte, and bytes that the host counts are data too.
  HostValue::Kind Wrong = Found->Overflows.What;
  Integer Counted = Wrong == HostValue::Kind::Allocation || Wrong == HostValue::Kind::Offset
                        ? std::min(Found->Intended, LongType.max())
                        : 0;
  if (Class == LimitClass::SharedBytes && Found->Refused)
    Counted = Found->Refused->Value;
  Found->DataBytes = std::max({Found->DataBytes, Broken[Leader], Counted});
  Doubt Why = doubtAbout(Grown);
  if (!Why && Class == LimitClass::SharedBytes)
    Why = doubtAboutSharedLimit(F.Bound.L);
  Result.doubt(Why);
  // Where the conditions leave few sizes to try, the last that worked is no threshold.
  if (Grown.size() == 1 && Broken[Leader] - LastGood[Leader] <= 1024 && F.Tried.at(LastGood) &&
      !doubtAbout(Grown)) {
    Found->Input = Grown.front()->Name;
    Found->LastGood = LastGood[Leader];
  }
  return Why ? std::nullopt : Found;
}

std::optional<SizeLimit> SizeSearch::findLargest(LimitClass Class, const Assignment &From) {
  if (failure(Class, From))
    return std::nullopt;
  std::optional<SizeLimit> Least;
  auto Try = [&](llvm::ArrayRef<Term> Grown) {
    std::optional<SizeLimit> Found =
        concerns(Class, Grown) ? grow(Class, From, Grown) : std::nullopt;
    if (Found && (!Least || Found->DataBytes < Least->DataBytes))
      Least = std::move(Found);
  };
  for (Term Input : Sizes)
    Try(Input);
  if (!Least && Sizes.size() > 1)
    Try(Sizes);
  if (!Least && Scales.size() > Sizes.size())
    Try(Scales.getArrayRef());
  return Least;
}

std::optional<SizeLimit> SizeSearch::findEmpty(const Assignment &From) {
  // Data that is only small says more than no data at all does, so it is tried first.
  std::vector<Sample> Small(F.Tried.usual());
  for (Term Input : Sizes) {
    Assignment Wanted = From;
    Wanted[F.Roles.space().indexOf(Input)] = 0;
    if (std::optional<Sample> S = F.Tried.near(Wanted, Input))
      Small.push_back(std::move(*S));
  }
  for (const Sample &S : Small) {
    if (!S.Refused || (S.Refused->Why != Refusal::Kind::Empty && !S.Wrapped))
      continue;
    F.Tried.enter(S);
    Doubt Why = doubtAbout(culprits(F.Bound.Grid, F.Bound.Block, *S.Refused));
    Result.doubt(Why);
    if (Why)
      continue;
    SizeLimit Found;
    Found.Class = LimitClass::EmptyGrid;
    Found.At = F.Tried.witness(S);
    Found.Refused = S.Refused;
    return Found;
  }
  return std::nullopt;
}

Outcome SizeSearch::run() {
  const Sample *Least = nullptr;
  for (const Sample &S : F.Tried.usual())
    if (S.runs() && (!Least || S.Chosen < Least->Chosen))
      Least = &S;
  Result.doubt(F.Roles.doubtAboutHidden(F.Bound.sizes()));
  if (!Least)
    Result.doubt(
        {Reason::NotReached, "no size was found at which the launch works", F.Bound.L.Site});
  if (!Least || Scales.empty())
    return Result;

  SizeFinding All;
  for (size_t Index : llvm::seq(LimitClassNames.size())) {
    auto Class = static_cast<LimitClass>(Index);
    if (F.Wanted.Ignored[Index])
      continue;
    std::optional<SizeLimit> Found = Class == LimitClass::EmptyGrid
                                         ? findEmpty(Least->Chosen)
                                         : findLargest(Class, Least->Chosen);
    if (Found && Found->DataBytes <= F.Wanted.MaxData)
      All.Limits.push_back(std::move(*Found));
  }
  if (F.Values.isSpent())
    Result.doubt(outOfSteps(F.Bound.L.Site));
  if (All.Limits.empty())
    return Result;
  llvm::sort(All.Limits, [](const SizeLimit &A, const SizeLimit &B) {
    return std::tie(A.DataBytes, A.Class) < std::tie(B.DataBytes, B.Class);
  });
  All.At = All.Limits.front().At;
  return Outcome::finding(std::move(All));
}

/// Whether the grid and the block are two numbers that a caller hands over, beside the data's size.
static bool isShapeHandedOver(const Facts &F) {
  const TermSet &OfShape = F.Roles.ofShape();
  if (OfShape.size() != 2 || !withoutCasts(F.Bound.Grid[0])->isSize() ||
      !withoutCasts(F.Bound.Block[0])->isSize())
    return false;
  bool HasOwnSize = false;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (A.isGlobal() && intersect(directInputsOf(A.terms()), OfShape))
      return false;
    HasOwnSize |= llvm::any_of(A.Extents, [](const Extent &E) {
      return E.Coordinate->uses(on(Register::BlockIdx)) && E.Limit->uses(OnInput);
    });
  }
  return HasOwnSize;
}

Outcome judgeSizeLimit(Facts &F) {
  if (isShapeHandedOver(F))
    return Outcome::undecided({Reason::UnseenCaller, "a caller chooses the shape", F.Bound.L.Site});
  return SizeSearch(F).run();
}

} // namespace dimcheck
