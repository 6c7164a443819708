// Grows and shrinks the inputs of a launch that works, until it does not.

#include "analysis/Questions.h"

namespace dimcheck {

/// No GPU holds more elements than this.
static constexpr Integer LargestSize = Integer(1) << 37;

namespace {

/// A 32-bit value that a global address is computed from.
struct NarrowIndex {
  const BoundAccess *Access = nullptr;
  Term Value = nullptr;
  llvm::SmallVector<Term, 8> Conditions;
};

class SizeSearch {
public:
  explicit SizeSearch(LaunchCase &Case);
  Outcome<SizeFinding> run();

private:
  bool breaks(const Sample &S);
  std::optional<SizeFinding> grow(const Assignment &From, llvm::ArrayRef<Term> Inputs);
  std::optional<SizeFinding> findEmpty(const Assignment &From);

  LaunchCase &Case;
  std::vector<NarrowIndex> Indices;
  /// The index that breaks() last saw wrap.
  const NarrowIndex *Wraps = nullptr;
  llvm::SmallVector<Term> Sizes;
};

} // namespace

SizeSearch::SizeSearch(LaunchCase &Case) : Case(Case) {
  TermSet Seen;
  for (const BoundAccess &A : Case.Accesses) {
    auto Guards = A.modelledGuards(OnThread, BoundAccess::DataGuards::Ignore);
    if (!A.stores() || !Guards)
      continue;
    for (const Extent &E : A.Extents)
      walk(E.Limit, [&](Term T) {
        if (T->Kind == Op::Cast && T->Type.Bits == 32 && T->lhs()->Type.Bits == 64 &&
            !T->lhs()->Type.Float && Seen.insert(T))
          Indices.push_back(
              {&A, T, {Case.Terms.binary(Op::Less, Case.Terms.constant(T->Type.max()), T)}});
        return T->Kind == Op::Cast;
      });
    walk(A.Offset, [&](Term T) {
      if (T->isLeaf() || !T->uses(OnVarying | OnShape))
        return false;
      if (T->Type.Bits == 32 && !T->uses(OnOpaque) && Seen.insert(T)) {
        Indices.push_back({&A, T, *Guards});
        Indices.back().Conditions.push_back(
            Case.Terms.binary(Op::Less, Case.Terms.constant(T->Type.max()), T));
      }
      return T->Type.Bits == 64;
    });
  }

  for (Term Input : Case.SizeInputs)
    if (Input->isSize() && !Input->Type.Float && !Case.isHeld(Input))
      Sizes.push_back(Input);
}

bool SizeSearch::breaks(const Sample &S) {
  Wraps = nullptr;
  if (S.Refused)
    return true;
  Case.Values.setExact(true);
  for (const NarrowIndex &Index : Indices)
    if (!Wraps && solve(Case.Values, Case.threads(S, *Index.Access, Index.Conditions),
                        Index.Conditions) == Answer::Found)
      Wraps = &Index;
  Case.Values.setExact(false);
  return Wraps != nullptr;
}

/// Grows \p Inputs together, and finds the least size at which the launch breaks.
std::optional<SizeFinding> SizeSearch::grow(const Assignment &From, llvm::ArrayRef<Term> Inputs) {
  size_t Leader = Case.Space->indexOf(Inputs.front());
  auto SampleAt = [&](Integer Size) {
    Assignment Wanted = From;
    for (Term Input : Inputs)
      Wanted[Case.Space->indexOf(Input)] = std::min(Size, Input->Type.max());
    return Case.sampleNear(Wanted, Inputs.front());
  };
  Integer Works = std::max<Integer>(From[Leader], 1);
  Integer Fails = Works;
  Integer LastGood = From[Leader];
  std::optional<Sample> Broken;
  while (!Case.outOfSteps() && (Broken ? Fails - Works > 1 : Works < LargestSize)) {
    Integer Size = Broken ? Works + (Fails - Works) / 2 : std::min(Works * 4, LargestSize);
    std::optional<Sample> S = SampleAt(Size);
    if (S && breaks(*S)) {
      Broken = std::move(S);
      Fails = Size;
    } else {
      Works = Size;
      LastGood = S ? S->Inputs[Leader] : LastGood;
    }
  }
  // An input that only drags another along, through a condition, is not the one at its limit.
  if (!Broken || (Broken->Refused && Inputs.size() == 1 &&
                  !inputsOf(culprits(Case, *Broken->Refused)).contains(Inputs.front())))
    return std::nullopt;
  Case.enter(*Broken);
  breaks(*Broken);
  SizeFinding F;
  F.At = Case.witness(*Broken, Wraps ? Wraps->Access->terms() : llvm::SmallVector<Term, 8>());
  F.IsUpperLimit = true;
  F.Refused = Broken->Refused;
  // Where the conditions leave few sizes to try, the last that worked is no threshold.
  if (Inputs.size() == 1 && Broken->Inputs[Leader] - LastGood <= 1024) {
    F.Input = Inputs.front()->Name;
    F.LastGood = LastGood;
  }
  if (Wraps) {
    F.Access = Wraps->Access->Loc;
    F.Index = Case.definitionOf(Wraps->Value);
  }
  return F;
}

std::optional<SizeFinding> SizeSearch::findEmpty(const Assignment &From) {
  std::vector<Sample> Small;
  for (Term Input : Sizes) {
    Assignment Wanted = From;
    Wanted[Case.Space->indexOf(Input)] = 0;
    if (std::optional<Sample> S = Case.sampleNear(Wanted, Input))
      Small.push_back(std::move(*S));
  }
  llvm::append_range(Small, Case.Samples);
  for (const Sample &S : Small) {
    if (!S.Refused || S.Huge || (S.Refused->Why != Refusal::Kind::Empty && !S.Wrapped))
      continue;
    SizeFinding F;
    F.At = Case.witness(S);
    F.Refused = S.Refused;
    return F;
  }
  return std::nullopt;
}

Outcome<SizeFinding> SizeSearch::run() {
  const Sample *Least = nullptr;
  for (const Sample &S : Case.Samples)
    if (S.runs() && (!Least || S.Inputs < Least->Inputs))
      Least = &S;
  if (!Least || Sizes.empty())
    return {};
  Case.enter(*Least);
  if (breaks(*Least))
    return {};

  std::optional<SizeFinding> Lowest;
  for (Term Input : Sizes)
    if (std::optional<SizeFinding> F = grow(Least->Inputs, Input);
        F && (!Lowest || F->LastGood < Lowest->LastGood))
      Lowest = std::move(F);
  if (!Lowest && Sizes.size() > 1)
    Lowest = grow(Least->Inputs, Sizes);
  if (!Lowest)
    Lowest = findEmpty(Least->Inputs);
  return {Lowest, Case.outOfSteps() ? TooHard.str() : ""};
}

Outcome<SizeFinding> findSizeLimit(LaunchCase &Case) { return SizeSearch(Case).run(); }

} // namespace dimcheck
