// Grows and shrinks the inputs of a launch that works, until it does not.

#include "analysis/rules/Rules.h"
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
  bool concerns(LimitClass Class, llvm::ArrayRef<Term> Grown) const;
  std::optional<Refusal> refusal(LimitClass Class, const Sample &S) const;
  const NarrowIndex *wrappedIndex(const Sample &S) const;
  std::optional<Sample> exactly(const Assignment &Chosen) const;
  std::optional<SizeLimit> failure(LimitClass Class, const Assignment &Chosen) const;
  Integer dataBytes(const Sample &S) const;
  std::optional<SizeLimit> grow(LimitClass Class, const Assignment &From,
                                llvm::ArrayRef<Term> Grown);
  std::optional<SizeLimit> findLargest(LimitClass Class, const Assignment &From);
  std::optional<SizeLimit> findEmpty(const Assignment &From);

  Facts &F;
  std::vector<NarrowIndex> Indices;
  /// The shape, and the limits that the kernel is passed.
  TermSet Computed;
  llvm::SmallVector<Term> Sizes;
  Outcome Result = Outcome::clean(Basis::Sampled);
};

} // namespace

void SizeSearch::collectIndices(const BoundAccess &A, TermSet &Seen) {
  // A trip count that is loaded from memory says nothing about how far an index goes.
  KnownGuards Guards = knownGuards(A, OnVarying, DataGuards::Ignore);
  if (!A.isGlobal() || Guards.Unknown)
    return;
  auto Add = [&](Term T, llvm::SmallVector<Term, 8> Conditions) {
    Conditions.push_back(F.Terms.binary(Op::Less, F.Terms.constant(T->Type.max()), T));
    if (Seen.insert(T))
      Indices.push_back({&A, T, std::move(Conditions)});
  };
  for (const Extent &E : A.Extents) {
    if (!E.Limit->uses(OnShape))
      Computed.insert(withoutCasts(E.Limit));
    for (Term T = E.Limit; T->Kind == Op::Cast; T = T->lhs())
      if (T->Type.Bits == 32 && T->lhs()->Type.Bits == 64 && !T->lhs()->Type.Float)
        Add(T, {});
  }
  walk(A.Offset, [&](Term T) {
    if (T->isLeaf() || !T->uses(OnVarying | OnShape))
      return false;
    if (T->Type.Bits == 32 && !T->Type.Float && !T->uses(OnOpaque))
      Add(T, Guards.Modelled);
    return T->Type.Bits == 64;
  });
}

SizeSearch::SizeSearch(Facts &F) : F(F) {
  TermSet Seen;
  for (const BoundAccess &A : F.Bound.Accesses)
    collectIndices(A, Seen);
  for (Term Size : F.Bound.sizes())
    Computed.insert(withoutCasts(Size));
  for (Term Input : F.Roles.ofSizes())
    if (Input->isSize() && !Input->Type.Float && !F.Roles.isHeld(Input))
      Sizes.push_back(Input);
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
    llvm::append_range(Roots, Computed);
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

/// The most that a buffer holds or that an access spans, and at least a byte for each thread.
Integer SizeSearch::dataBytes(const Sample &S) const {
  Integer Most = 0;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (!A.isGlobal() || !A.isLocated())
      continue;
    Term Offset = A.Offset;
    Substitution AtLimits;
    for (const Extent &E : A.Extents)
      AtLimits[E.Coordinate] =
          F.Terms.cast(F.Terms.wide(Op::Sub, E.Limit, F.Terms.constant(1)), E.Coordinate->Type);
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
  bool Overflows = llvm::any_of(Computed, [&](Term T) { return F.Values.overflows(T); });
  bool Fails = false;
  if (Class == LimitClass::HostOverflow) {
    Fails = Overflows && (S = exactly(Chosen));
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
  if (Class == LimitClass::HostOverflow)
    llvm::append_range(About, Computed);
  if (Wraps) {
    llvm::append_range(About, Wraps->Access->terms());
    Found.Access = Wraps->Access->Loc;
    Found.Index = F.Bound.definitionOf(Wraps->Value);
  }
  Found.At = F.Tried.witness(*S, About);
  return Found;
}

/// Grows the inputs \p Grown together, and finds the least size at which the launch fails.
std::optional<SizeLimit> SizeSearch::grow(LimitClass Class, const Assignment &From,
                                          llvm::ArrayRef<Term> Grown) {
  InputSpace &Space = F.Roles.space();
  size_t Leader = Space.indexOf(Grown.front());
  // At the very top of a size's own type, that type is the limit.
  auto Highest = [](Term Input) { return std::min(Input->Type.max() / 64 * 63, LargestSize); };
  Integer Top = 0;
  for (Term Input : Grown)
    Top = std::max(Top, Highest(Input));
  Integer Works = std::max<Integer>(From[Leader], 1);
  Integer Fails = Works;
  Integer LastGood = From[Leader];
  std::optional<SizeLimit> Found;
  Assignment Broken;
  while (!F.Values.isSpent() && (Found ? Fails - Works > 1 : Works < Top)) {
    Integer Size = Found ? Works + (Fails - Works) / 2 : std::min(Works * 16, Top);
    Assignment Wanted = From;
    for (Term Input : Grown)
      Wanted[Space.indexOf(Input)] = std::min(Size, Highest(Input));
    std::optional<Assignment> Chosen = Space.repair(Wanted, Grown.front());
    if (std::optional<SizeLimit> Now = Chosen ? failure(Class, *Chosen) : std::nullopt) {
      Found = std::move(Now);
      Broken = *Chosen;
      Fails = Size;
    } else {
      Works = Size;
      LastGood = Chosen ? (*Chosen)[Leader] : LastGood;
    }
  }
  if (!Found)
    return Found;
  if (std::optional<Sample> S = exactly(Broken))
    Found->DataBytes = dataBytes(*S);
  F.Values.setExact(false);
  Doubt Why = F.Roles.doubtAbout(Grown);
  Result.doubt(Why);
  // Where the conditions leave few sizes to try, the last that worked is no threshold.
  if (Grown.size() == 1 && Broken[Leader] - LastGood <= 1024) {
    Found->Input = Grown.front()->Name;
    Found->LastGood = LastGood;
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
  return Least;
}

std::optional<SizeLimit> SizeSearch::findEmpty(const Assignment &From) {
  std::vector<Sample> Small;
  for (Term Input : Sizes) {
    Assignment Wanted = From;
    Wanted[F.Roles.space().indexOf(Input)] = 0;
    if (std::optional<Sample> S = F.Tried.near(Wanted, Input))
      Small.push_back(std::move(*S));
  }
  llvm::append_range(Small, F.Tried.usual());
  for (const Sample &S : Small) {
    if (!S.Refused || (S.Refused->Why != Refusal::Kind::Empty && !S.Wrapped))
      continue;
    F.Tried.enter(S);
    Doubt Why = F.Roles.doubtAbout(culprits(F.Bound.Grid, F.Bound.Block, *S.Refused));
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
  if (!Least || Sizes.empty())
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

Outcome judgeSizeLimit(Facts &F) { return SizeSearch(F).run(); }

} // namespace dimcheck
