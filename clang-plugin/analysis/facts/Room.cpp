#include "analysis/facts/Room.h"
#include "analysis/facts/Facts.h"
#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Neighbours.h"

namespace dimcheck {

static TermSet inputsOf(const Polynomial &P) {
  TermSet Found;
  for (const Polynomial::Product &Part : P.products())
    Found.set_union(inputsOf(Part.Atoms));
  return Found;
}

static std::optional<Room> roomOf(const Facts &F, const IndexForm &Form, Term Leaf) {
  const Polynomial *Own = Form.isLinear() ? Form.strideOf(Leaf) : nullptr;
  Room Result;
  Result.Step = Own ? Own->value(F.Values).value_or(0) : 0;
  const Polynomial *Next = nullptr;
  for (const Digit &D : Form.Digits) {
    Integer Stride = D.Stride.value(F.Values).value_or(0);
    if (D.Leaf != Leaf && Stride >= Result.Step && (!Next || Stride < Result.Bytes)) {
      Next = &D.Stride;
      Result.Bytes = Stride;
      Result.Above = D.Leaf;
    }
  }
  // Room that is measured by the launch itself fits any launch.
  if (Result.Step <= 0 || !Next || Next->products().size() != 1 ||
      Next->products()[0].uses(on(Register::GridDim)) ||
      Form.Base.value(F.Values).value_or(1) % Result.Bytes != 0)
    return std::nullopt;
  Result.Sizes = inputsOf(*Next);
  Result.HoldsWholeSteps = isSubset(inputsOf(*Own), Result.Sizes);
  Result.Sizes.set_subtract(inputsOf(*Own));
  return Result;
}

std::optional<Room> roomOf(const Facts &F, const BoundAccess &A, Term Leaf) {
  return roomOf(F, IndexForm(A.Offset), Leaf);
}

namespace {

enum class Fit { Unknown, Partial, OneShort, Full };

struct Measure {
  Fit Fills = Fit::Unknown;
  const BoundAccess *By = nullptr;
  Gap::Source From = Gap::Source::Layout;
};

class RoomSearch {
public:
  RoomSearch(Facts &F, Register R, unsigned Axis);
  Evidence<Gap> run();

private:
  struct Candidate {
    const BoundAccess *Access;
    IndexForm Form;
    llvm::SmallVector<Term, 8> Guards;
  };

  Fit fitOfLayout(const Sample &S, const Candidate &C) const;
  Fit fitOfBuffer(const Sample &S, const Candidate &C) const;
  Answer reaches(const Sample &S, const Candidate &C, Integer Slack) const;
  Sample grown(Sample S) const;
  std::optional<Integer> firstLeft(const Sample &S, const BoundAccess &A);
  Measure measure(const Sample &S);

  Facts &F;
  Register R;
  unsigned Axis;
  Term Leaf;
  std::vector<Candidate> Candidates;
};

} // namespace

RoomSearch::RoomSearch(Facts &F, Register R, unsigned Axis)
    : F(F), R(R), Axis(Axis), Leaf(F.Terms.special(R, Axis)) {
  static constexpr size_t MaxCandidates = 24;
  llvm::SmallDenseSet<std::pair<Term, Term>> Seen;
  for (const BoundAccess &A : F.Bound.Accesses) {
    KnownGuards Guards = knownGuards(A, on(R, Axis), DataGuards::Ignore);
    if (A.isGlobal() && A.isLocated() && A.Offset->uses(on(R, Axis)) && !Guards.Unknown &&
        Candidates.size() < MaxCandidates && Seen.insert({A.Offset, A.Capacity}).second)
      Candidates.push_back({&A, IndexForm(A.Offset), std::move(Guards.Modelled)});
  }
}

Sample RoomSearch::grown(Sample S) const {
  ++(R == Register::BlockIdx ? S.Grid : S.Block)[Axis];
  return S;
}

Fit RoomSearch::fitOfLayout(const Sample &S, const Candidate &C) const {
  std::optional<Room> Space = roomOf(F, C.Form, Leaf);
  if (!Space || !isSubset(Space->Sizes, F.Roles.ofShape()) ||
      !isSubset(F.Roles.active(F.Bound.dimension(R, Axis).Size),
                inputsOf(F.Bound.withShape(C.Access->Offset))))
    return Fit::Unknown;
  Integer Filled = S.size(R, Axis) * Space->Step;
  if (Filled >= Space->Bytes)
    return Fit::Full;
  // One spare element is a common padding, which only a formula can tell from a size.
  bool MayBePadding = Space->Sizes.empty() && Space->Step == C.Access->Bytes;
  return Filled + Space->Step == Space->Bytes && !MayBePadding ? Fit::OneShort : Fit::Partial;
}

/// Whether a thread of \p S starts an access within \p Slack bytes of the buffer's end, or past it.
Answer RoomSearch::reaches(const Sample &S, const Candidate &C, Integer Slack) const {
  F.Tried.enter(S);
  Term From = F.Search.probe(F.Values.range(C.Access->Capacity).Low - Slack);
  llvm::SmallVector<Term, 8> Conditions{F.Terms.binary(Op::LessEqual, From, C.Access->Offset)};
  llvm::append_range(Conditions, C.Guards);
  return F.Search.find(S, *C.Access, Conditions);
}

Fit RoomSearch::fitOfBuffer(const Sample &S, const Candidate &C) const {
  const BoundAccess &A = *C.Access;
  if (!A.Capacity)
    return Fit::Unknown;
  if (Range End = F.Values.range(A.Capacity); !End.isPoint() || End.Wrapped || End.Low <= 0)
    return Fit::Unknown;
  Integer Last = std::max(A.Bytes, A.Target->ElementBytes);
  if (Answer Reached = reaches(S, C, Last); Reached != Answer::None)
    return Reached == Answer::Found ? Fit::Full : Fit::Unknown;
  bool MayBePadding = Polynomial::of(A.Capacity).products().size() != 1 ||
                      (A.Capacity->isConstant() && reaches(S, C, 2 * Last) == Answer::Found &&
                       F.Values.range(A.Capacity).Low / Last % 2 == 1);
  Answer Grown = MayBePadding ? Answer::None : reaches(grown(S), C, Last);
  F.Tried.enter(S);
  return Grown == Answer::Found ? Fit::OneShort : Fit::Partial;
}

/// The first byte that one more block would touch through \p A, if that block fits everywhere and
/// no other code does its work.
std::optional<Integer> RoomSearch::firstLeft(const Sample &S, const BoundAccess &A) {
  for (const Candidate &C : Candidates) {
    // An index that starts a block further on is done a block sooner.
    const Polynomial *Stride = C.Form.strideOf(Leaf);
    Integer Step = Stride ? Stride->value(F.Values).value_or(0) : 0;
    if (Step > 0 && C.Form.Base.value(F.Values).value_or(0) % (Step * (S.Grid[Axis] + 1)) >= Step)
      return std::nullopt;
    bool Overruns = C.Access->Capacity && reaches(grown(S), C, 0) == Answer::Found;
    F.Tried.enter(S);
    if (Overruns)
      return std::nullopt;
  }
  Sample Larger = grown(S);
  F.Tried.enter(Larger);
  llvm::SmallVector<Term, 8> Guards = knownGuards(A, 0, DataGuards::Ignore).Modelled;
  Box Extra = F.Search.of(Larger, A, A.terms(), [&](Box &B) {
    for (unsigned Other = 0; Other < NumAxes && A.Offset->uses(on(Register::GridDim)); ++Other)
      B.pin(F.Terms.special(R, Other), S.Grid[Other] - 1);
    B.pin(Leaf, S.Grid[Axis]);
  });
  bool Works = solve(F.Values, Extra, Guards) == Answer::Found;
  Integer Offset = F.Values.range(A.Offset).Low;
  F.Tried.enter(S);
  auto MayTouch = [&](const BoundAccess &Other) {
    return Other.Target == A.Target && Other.writesGlobal() == A.writesGlobal() &&
           F.Search.touches(S, Other, Offset) != Answer::None;
  };
  if (!Works || llvm::any_of(F.Bound.Accesses, MayTouch) ||
      isContinued(F, S, {&A, Axis, nullptr, 0, 0, Offset}) != Answer::None)
    return std::nullopt;
  return Offset;
}

Measure RoomSearch::measure(const Sample &S) {
  F.Tried.enter(S);
  Measure Best;
  for (const Candidate &C : Candidates) {
    if (Fit Fills = fitOfLayout(S, C); Fills > Best.Fills)
      Best = {Fills, C.Access, Gap::Source::Layout};
    if (Fit Fills = Best.Fills == Fit::Full ? Fit::Full : fitOfBuffer(S, C); Fills > Best.Fills)
      Best = {Fills, C.Access, Gap::Source::Allocation};
  }
  return Best;
}

Evidence<Gap> RoomSearch::run() {
  Evidence<Gap> Result;
  const Dimension &Sized = F.Bound.dimension(R, Axis);
  Doubt NoGuard{Reason::NoGuard, "the kernel has no guard on " + Leaf->Name.str(),
                F.Bound.Kernel.FirstRead.lookup(on(R, Axis))};
  Result.doubt(F.Roles.doubtAboutHidden(Sized.Size));
  if (Candidates.empty())
    Result.doubt(NoGuard);
  if (Result.Why)
    return Result;

  Result.restOn(Basis::Sampled);
  const Sample *Short = nullptr;
  llvm::SmallSetVector<int64_t, 4> Grids;
  bool MayBeShort = R == Register::BlockIdx;
  bool Compared = false;
  for (const Sample &S : F.Tried.all()) {
    if (!S.runs() || S.Huge || (Result.Why && !MayBeShort))
      continue;
    Measure M = measure(S);
    Compared |= M.Fills != Fit::Unknown;
    if (M.Fills != Fit::Full)
      Result.doubt(NoGuard);
    MayBeShort &= S.Grid[Axis] == 1 || M.Fills != Fit::Full;
    if (MayBeShort && M.Fills == Fit::OneShort && (MayBeShort = firstLeft(S, *M.By).has_value())) {
      Short = Short ? Short : &S;
      Grids.insert(static_cast<int64_t>(S.Grid[Axis]));
    }
  }
  if (!Compared)
    Result.doubt(NoGuard);
  Result.doubt(F.Tried.shortfall());
  // One block of two, or two of three, may be a half or a plane.
  if (!MayBeShort || !Short || F.Values.isSpent() ||
      (inputsOf(Sized.Size).empty() ? Grids.front() < 3 : Grids.size() < 2))
    return Result;

  Sample Least = F.Tried.shrink(*Short, [&](const Sample &Smaller) {
    Measure M = measure(Smaller);
    return M.Fills == Fit::OneShort && firstLeft(Smaller, *M.By);
  });
  Measure M = measure(Least);
  Gap &Found = Result.Found.emplace();
  Found.Stated = M.From;
  Found.Loc = M.By->Loc;
  Found.Axis = Axis;
  Found.Target = M.By->Target;
  Found.Missed = firstLeft(Least, *M.By).value_or(0) / M.By->elementBytes();
  Found.Admitted = Least.Grid[Axis] + 1;
  Found.At = F.Tried.witness(Least, {M.By->Offset, M.By->Capacity});
  return Result;
}

Evidence<Gap> compareWithRoom(Facts &F, Register R, unsigned Axis) {
  return RoomSearch(F, R, Axis).run();
}

} // namespace dimcheck
