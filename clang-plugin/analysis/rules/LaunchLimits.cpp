// A launch that is refused whatever the sizes are.

#include "analysis/rules/Rules.h"

namespace dimcheck {

/// Sizes beyond this could only make a launch legal by wrapping.
static constexpr Integer LargestSize = 1 << 24;

/// Whether \p T clamps a size, or doubles until it is reached.
static bool followsData(Term T) {
  return T->Kind == Op::Min ||
         (T->Kind == Op::Shl &&
          llvm::any_of(inputsOf(T->rhs()), [](Term Input) { return Input->isSize(); }));
}

/// Whether \p S is refused even on a device that offers a small part of what a usual one does.
static bool isRefusedOnAnyDevice(const Facts &F, const Sample &S, const TermSet &Queried) {
  static constexpr Integer Part = 16;
  Assignment Modest = S.Chosen;
  for (Term Input : Queried) {
    Integer &Value = Modest[F.Roles.space().indexOf(Input)];
    Value = std::max<Integer>(Value / Part, 1);
  }
  std::optional<Sample> Other = F.Tried.at(Modest);
  F.Tried.enter(S);
  return S.Refused && Other && Other->Refused && Other->Refused->Why == S.Refused->Why;
}

/// Whether \p Sizes are constants on the branches taken, sweep a fixed range in a loop, or are too
/// large on any device.
static bool isChosenByProgram(const Facts &F, const Sample &S, llvm::ArrayRef<Term> Sizes) {
  TermSet Inputs = F.Roles.active(Sizes);
  if (!Inputs.empty() &&
      llvm::all_of(Inputs, [](Term Input) { return Input->Origin == InputKind::Device; }))
    return isRefusedOnAnyDevice(F, S, Inputs);
  Inputs.set_union(F.Roles.space().neighbours(Inputs));
  return llvm::all_of(Inputs, [&](Term Input) {
    return Input->Origin == InputKind::Iteration && F.Roles.isCapped(Input);
  });
}

/// The bytes of the kernel's own shared arrays. The compiler may drop one that nothing reads.
static Integer staticSharedBytes(const BoundLaunch &Bound) {
  llvm::SmallDenseSet<Location, 4> Counted;
  Integer Bytes = 0;
  for (const BoundAccess &A : Bound.Accesses)
    if (A.Target->Where == Buffer::Space::Shared && A.How == Access::Kind::Load &&
        Counted.insert(A.Target->Declared).second)
      Bytes += A.Target->Bytes;
  return Bytes;
}

static std::optional<LimitFinding> findSharedRefusal(Facts &F) {
  Term Bytes = F.Bound.SharedBytes;
  if (F.Bound.L.SharedLimit == LongType.max() || Bytes->is(0))
    return std::nullopt;
  // A raised limit is of the dynamic bytes alone.
  Integer Static = F.Bound.L.SharedLimit == 0 ? staticSharedBytes(F.Bound) : 0;
  auto RefusalAt = [&](const Sample &S) {
    F.Tried.enter(S);
    Range Asked = F.Values.range(Bytes);
    return Asked.Wrapped ? std::nullopt : refusalOfShared(Asked.Low + Static, F.Bound.L);
  };
  auto IsNoSize = [&](Term Input) {
    return Input->Origin == InputKind::Device ||
           (Input->Origin == InputKind::Iteration && F.Roles.isCapped(Input));
  };
  for (const Sample &S : F.Tried.all()) {
    std::optional<Refusal> Cause = RefusalAt(S);
    if (!Cause || F.Roles.doubtAbout(Bytes))
      continue;
    bool IsChosen = llvm::all_of(F.Roles.active(Bytes), IsNoSize) && !anyNode(Bytes, followsData);
    Assignment Legal;
    if (IsChosen || (&S == F.Tried.all().begin() &&
                     F.Roles.space().search(LargestSize,
                                            F.Terms.binary(Op::LessEqual, Bytes,
                                                           F.Terms.constant(Cause->Limit - Static)),
                                            Legal) == Answer::None))
      return LimitFinding{F.Tried.witness(S, Bytes), *Cause};
  }
  return std::nullopt;
}

/// A launch that is made when a count reaches an unknown number is empty only if that can be 0.
static Doubt doubtAboutCount(const Facts &F) {
  // That is no tensor's number of axes, of which every launch has tests.
  auto IsCount = [](Term T) { return T->Kind == Op::Unknown && T->Why != Reason::UnrelatedInputs; };
  for (Term Condition : F.Bound.L.Conditions)
    if (anyNode(Condition, [&](Term T) { return T->Kind == Op::Equal && anyNode(T, IsCount); }))
      return doubtOf(Condition, "a condition on the way to the launch", F.Bound.L.Site);
  return {};
}

Outcome judgeLaunchLimits(Facts &F) {
  const BoundLaunch &Bound = F.Bound;
  std::optional<LimitFinding> Shared = findSharedRefusal(F);
  Doubt AboutShared = Shared ? doubtAboutSharedLimit(Bound.L) : Doubt();
  if (Shared && !AboutShared)
    return Outcome::finding(*Shared);
  // Only a branch can give a size that the usual samples do not show to be legal.
  bool Branches = llvm::any_of(Bound.sizes(), [](Term Size) {
    return anyNode(
        Size, [](Term T) { return T->Kind == Op::Select || T->Origin == InputKind::Iteration; });
  });
  auto Accepted = [](const Sample &S) { return !S.Refused; };
  llvm::ArrayRef<Sample> Tried =
      Branches || llvm::none_of(F.Tried.usual(), Accepted) ? F.Tried.all() : F.Tried.usual();
  bool Runs = llvm::any_of(Tried, Accepted);
  Outcome Result = Outcome::clean(F.Roles.ofShape().empty() ? Basis::Proved : Basis::Sampled);
  Result.doubt(AboutShared);
  Result.doubt(F.Roles.doubtAboutHidden(Bound.sizes()));
  const Sample *Candidate = nullptr;
  for (const Sample &S : Tried) {
    if (!S.Refused)
      continue;
    F.Tried.enter(S);
    llvm::SmallVector<Term, 3> Blamed = culprits(Bound.Grid, Bound.Block, *S.Refused);
    // The host may choose a block for each architecture, and only one is parsed.
    if (S.Refused->Why == Refusal::Kind::LaunchBounds && Bound.Kernel.MaxThreadsMayVary &&
        !inputsOf(Blamed).empty())
      continue;
    bool Clamped = llvm::any_of(Blamed, [](Term T) { return anyNode(T, followsData); });
    // A branch that chooses an oversized constant is wrong whenever it is taken. One that
    // chooses an empty launch is how programs treat empty input.
    bool IsEmpty = S.Refused->Why == Refusal::Kind::Empty || llvm::any_of(Blamed, [&](Term T) {
                     return F.Values.range(withoutCasts(T)).High < 0;
                   });
    bool Oversized = !IsEmpty && !S.Wrapped && !Clamped;
    Doubt Why = F.Roles.doubtAbout(Blamed);
    if (IsEmpty && !Why)
      Why = doubtAboutCount(F);
    bool HasOtherBranch = IsEmpty && llvm::any_of(Blamed, [](Term T) {
                            return anyNode(T, [](Term Part) { return Part->Kind == Op::Select; });
                          });
    if (((!Runs && !HasOtherBranch) || Oversized) && isChosenByProgram(F, S, Blamed)) {
      if (!Why)
        return Outcome::finding(LimitFinding{F.Tried.witness(S), *S.Refused});
      Result.doubt(Why);
    }
    bool Visible = !Why && llvm::all_of(inputsOf(Blamed), [&](Term Input) {
      return !F.Roles.isHidden(Input) && Input->Origin != InputKind::Device;
    });
    if (Visible && (!Candidate || S.Chosen < Candidate->Chosen))
      Candidate = &S;
  }
  if (Runs)
    return Result;
  Assignment Legal;
  std::optional<Refusal> Cause = Candidate ? Candidate->Refused : std::nullopt;
  if (Cause && Cause->Why != Refusal::Kind::Empty &&
      F.Roles.space().search(LargestSize,
                             acceptance(Bound.Grid, Bound.Block, Bound.Kernel, F.Terms),
                             Legal) == Answer::None)
    return Outcome::finding(LimitFinding{F.Tried.witness(*Candidate), *Cause});
  Result.doubt({Reason::NotReached, "no input was found that the driver accepts", Bound.L.Site});
  return Result;
}

} // namespace dimcheck
