#include "analysis/facts/Neighbours.h"
#include "analysis/facts/Facts.h"
#include "analysis/facts/IndexForm.h"

namespace dimcheck {

/// The value of the coordinate that lies halfway between the launch's first and the one it leaves.
static Integer middleOf(Facts &F, const Sample &S, const Stop &Left) {
  F.Tried.enter(S);
  F.Search.of(S, *Left.Access, Left.Coordinate).apply(F.Values);
  return (F.Values.range(Left.Coordinate).Low + Left.Missed) / 2;
}

/// Tries the iteration before and after the current one, in each host loop that moves the work.
static Answer isTakenByLoop(Facts &F, const Sample &S, const Stop &Left) {
  if (llvm::none_of(F.Roles.space().inputs(),
                    [](Term Input) { return Input->Origin == InputKind::Iteration; }))
    return Answer::None;
  const BoundAccess &A = *Left.Access;
  Term Start = F.Bound.bind(F.Bound.L.Buffers.lookup(A.Target).Offset);
  TermSet Moving = directInputsOf(Start);
  // A loop that only changes the strides tries other sizes, and takes up no other part of this one.
  for (Term Index : {Left.Coordinate, A.Offset})
    if (std::optional<IndexForm> Form = Index ? std::optional(IndexForm(Index)) : std::nullopt)
      Moving.set_union(directInputsOf((Form->Base + Form->Rest).term(F.Terms)));
  // Where the access is not located, any buffer may be the one that the loop steps through.
  if (!Left.Offset)
    for (const Buffer &B : F.Bound.Kernel.Buffers)
      Moving.set_union(directInputsOf(F.Bound.bind(F.Bound.L.Buffers.lookup(&B).Offset)));
  auto StartNow = [&] { return Start ? F.Values.range(Start).Low : 0; };
  Integer From = StartNow();
  Answer Result = Answer::None;
  for (Term Counter : Moving) {
    if (Counter->Origin != InputKind::Iteration || !F.Roles.space().has(Counter))
      continue;
    bool MovesCoordinate = directInputsOf(Left.Coordinate).contains(Counter);
    Integer Middle = MovesCoordinate && Left.Offset ? middleOf(F, S, Left) : 0;
    for (Integer Step : {1, -1}) {
      Assignment Chosen = S.Chosen;
      Integer Count = Chosen[F.Roles.space().indexOf(Counter)] += Step;
      std::optional<Sample> Other = Count < 0 ? std::nullopt : F.Tried.at(Chosen);
      if (!Other || !Other->runs() || Result == Answer::Found)
        continue;
      Answer Taken = Answer::GaveUp;
      if (Left.Offset)
        Taken = F.Search.touches(*Other, A, From + *Left.Offset - StartNow());
      // Each iteration starts where the one before stops, so a limit that stays is the whole's.
      if (Taken == Answer::None && Left.Offset == From - StartNow() &&
          !inputsOf(A.terms()).contains(Counter))
        Taken = Answer::GaveUp;
      auto Takes = [&](Integer Value) {
        return F.Search.takes(*Other, A, Left.Coordinate, Op::Equal, Value);
      };
      // An iteration that takes most of these values again is another pass, as in a scan.
      if (Taken != Answer::Found && MovesCoordinate &&
          (Taken == Answer::GaveUp || Takes(Middle) != Answer::Found))
        Taken = Takes(Left.Missed);
      Result = Taken == Answer::None ? Result : Taken;
    }
  }
  F.Tried.enter(S);
  return Result;
}

namespace {

/// Tells the positions that other code starts from.
class Resumption {
public:
  Resumption(Facts &F, const Stop &Left) : F(F), Left(Left) {
    for (const auto &[Target, Passed] : F.Bound.L.Buffers)
      if (Passed.Object && Passed.Offset)
        Own.emplace_back(Target, Passed);
  }

  /// Whether the launch is given \p Object, other than as one element for all, such as a flag.
  bool shares(unsigned Object) const {
    return llvm::any_of(Own, [&](const auto &Entry) {
      return Entry.second.Object == Object && !isSingleElement(Entry.first);
    });
  }

  /// Whether a pointer into \p Object at \p Offset is at the first element that is left.
  bool startsAt(unsigned Object, Term Offset) const {
    return Offset && llvm::any_of(Own, [&](const auto &Entry) {
             const auto &[Target, Passed] = Entry;
             if (Passed.Object != Object || Passed.Offset == Offset)
               return false;
             Integer Distance = lowest(Offset) - lowest(Passed.Offset);
             // An element that all threads share, such as a flag, is no place to go on from.
             bool IsOwn = Target == Left.Access->Target && Left.Access->Offset->uses(OnThread);
             return Distance > 0 && ((IsOwn && Distance == Left.Offset) ||
                                     Distance == Left.Missed * Target->ElementBytes);
           });
  }

  /// Whether \p Number is the first value that is left, or the count of those that are.
  bool marks(Term Number) const {
    const Launch &L = F.Bound.L;
    if (!Left.Coordinate || Left.Missed <= 1 || Number->Type.Float ||
        llvm::is_contained(llvm::make_second_range(L.Arguments), Number) ||
        withoutCasts(Number) == withoutCasts(L.Grid[Left.Axis]))
      return false;
    // A remainder is less than a block's share. Anything else only happens to be equal.
    Integer Rest = Left.Admitted - Left.Missed;
    bool IsRemainder = Rest * F.Values.range(F.Bound.Grid[Left.Axis]).Low != Left.Missed;
    if (lowest(Number) != Left.Missed &&
        !(IsRemainder && F.Values.range(F.Bound.bind(Number)).is(Rest)))
      return false;
    // Only a fixed number of blocks stops at a constant, and any other stops where a size rounds.
    return Number->isConstant()
               ? F.Roles.active(F.Bound.Grid[Left.Axis]).empty()
               : intersect(inputsOf(F.Bound.bind(Number)), inputsOf(F.Bound.Grid[Left.Axis])) &&
                     anyNode(Number, [](Term Part) {
                       return llvm::is_contained({Op::Div, Op::Rem, Op::Shr, Op::BitAnd, Op::Min},
                                                 Part->Kind);
                     });
  }

private:
  bool isSingleElement(const Buffer *Target) const {
    auto Uses = llvm::make_filter_range(F.Bound.Accesses,
                                        [&](const BoundAccess &A) { return A.Target == Target; });
    return !Uses.empty() &&
           llvm::all_of(Uses, [](const BoundAccess &A) { return A.Offset->isConstant(); });
  }

  /// The first iteration of a loop over what is left starts at the position itself.
  Integer lowest(Term T) const {
    T = F.Bound.bind(T);
    for (Term Input : directInputsOf(T))
      if (Input->Origin == InputKind::Iteration && !F.Roles.space().has(Input))
        F.Values.set(Input, 0);
    return F.Values.range(T).Low;
  }

  Facts &F;
  const Stop &Left;
  llvm::SmallVector<std::pair<const Buffer *, BufferArgument>> Own;
};

} // namespace

/// Whether \p Other may do to the buffer of \p A, in \p L, what \p A does.
static bool mayDoLikewise(const Launch &L, const BoundAccess &A, const Launch &Other) {
  unsigned Object = L.Buffers.lookup(A.Target).Object;
  return !Object || Other.Kernel->Unmodelled ||
         llvm::any_of(Other.Kernel->Accesses, [&](const Access &Own) {
           unsigned Used = Other.Buffers.lookup(Own.Target).Object;
           return Own.isGlobal() && (!Used || Used == Object) &&
                  (Own.writesGlobal() || !A.writesGlobal());
         });
}

/// Whether \p Other writes the first element that is left, and not those well before it.
static bool writesOnlyTheEnd(Facts &F, const Sample &S, const Stop &Left, const Launch &Other) {
  const BoundAccess &A = *Left.Access;
  BufferArgument Own = F.Bound.L.Buffers.lookup(A.Target);
  if (!Left.Offset || !Own.Object || !A.writesGlobal() || !mayDoLikewise(F.Bound.L, A, Other) ||
      (Other.Kernel == F.Bound.L.Kernel && Other.Arguments == F.Bound.L.Arguments))
    return false;
  Sample There = S;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    There.Grid[Axis] = F.Values.value(Other.Grid[Axis]).value_or(0);
    There.Block[Axis] = F.Values.value(Other.Block[Axis]).value_or(0);
  }
  std::optional<Integer> Start = F.Values.value(Own.Offset);
  if (!Start || volume(There.Grid) <= 0 || volume(There.Block) <= 0)
    return false;
  BoundLaunch Bound(Other, Other.Grid, Other.Block, Other.Conditions, F.Terms);
  F.Tried.enter(There);
  auto Writes = [&](Integer Offset, Answer Wanted) {
    return llvm::any_of(Bound.Accesses, [&](const BoundAccess &B) {
      BufferArgument Passed = Other.Buffers.lookup(B.Target);
      if (!B.stores() || Passed.Object != Own.Object)
        return false;
      std::optional<Integer> Shift = F.Values.value(Passed.Offset);
      Answer Touched =
          Shift ? F.Search.touches(There, B, *Start + Offset - *Shift) : Answer::GaveUp;
      return Touched == Answer::Found || Touched == Wanted;
    });
  };
  bool Result = Writes(*Left.Offset, Answer::Found) &&
                !Writes(*Left.Offset / 4 / A.Bytes * A.Bytes, Answer::GaveUp);
  F.Tried.enter(S);
  return Result;
}

/// Whether \p L is the first iteration of a loop whose later ones, \p Other, start further on by an
/// amount that has no formula.
static bool goesOnUnknown(const Launch &L, const Launch &Other) {
  if (Other.Site != L.Site || Other.Kernel != L.Kernel || Other.Loops.size() <= L.Loops.size())
    return false;
  auto Moves = [](Term First, Term Later) {
    return First && Later && !First->uses(OnUnknown) && Later->uses(OnUnknown);
  };
  return llvm::any_of(L.Buffers,
                      [&](const auto &Entry) {
                        return Moves(Entry.second.Offset, Other.Buffers.lookup(Entry.first).Offset);
                      }) ||
         llvm::any_of(L.Arguments, [&](const auto &Entry) {
           return Entry.second->is(0) && Moves(Entry.second, Other.Arguments.lookup(Entry.first));
         });
}

Answer isContinued(Facts &F, const Sample &S, const Stop &Left) {
  const Launch &L = F.Bound.L;
  Resumption Rest(F, Left);
  // The launches of a dispatch have the same arguments.
  llvm::SmallDenseMap<Term, bool, 16> Known;
  auto Marks = [&](Term Number) {
    auto [Entry, IsNew] = Known.try_emplace(Number);
    return IsNew ? Entry->second = Rest.marks(Number) : Entry->second;
  };
  bool IsSkipped = false;
  for (const Launch &Other : F.neighbours())
    if (&Other != &L &&
        ((llvm::any_of(llvm::make_second_range(Other.Arguments), Marks) &&
          mayDoLikewise(L, *Left.Access, Other)) ||
         llvm::any_of(llvm::make_second_range(Other.Buffers), [&](const BufferArgument &Passed) {
           return Rest.startsAt(Passed.Object, Passed.Offset);
         }))) {
      if (llvm::none_of(Other.Conditions, [&](Term T) { return F.Values.fails(F.Bound.bind(T)); }))
        return Answer::Found;
      IsSkipped = true;
    }
  if (L.Uses && llvm::any_of(*L.Uses, [&](const HostUse &Use) {
        return Rest.shares(Use.Object) &&
               (Rest.startsAt(Use.Object, Use.Offset) || llvm::any_of(Use.Numbers, Marks));
      }))
    return Answer::Found;
  if (Answer Looped = isTakenByLoop(F, S, Left); Looped != Answer::None)
    return Looped;
  if (IsSkipped ||
      llvm::any_of(F.neighbours(), [&](const Launch &Other) { return goesOnUnknown(L, Other); }))
    return Answer::GaveUp;
  // Such a launch may as well be another step, on the boundary.
  for (const Launch &Other : F.neighbours())
    if (&Other != &L && std::abs(&Other - &L) <= 2 && writesOnlyTheEnd(F, S, Left, Other))
      return Answer::GaveUp;
  return Answer::None;
}

bool isRepeatedInFull(Facts &F, const Sample &S, const Stop &Left) {
  const Launch &L = F.Bound.L;
  return llvm::any_of(F.neighbours(), [&](const Launch &Other) {
    if (&Other <= &L || Other.Kernel != L.Kernel || Other.Arguments != L.Arguments ||
        llvm::ArrayRef(Other.Conditions).take_front(L.Conditions.size()) !=
            llvm::ArrayRef(L.Conditions) ||
        llvm::any_of(L.Buffers, [&](const auto &Entry) {
          return Other.Buffers.lookup(Entry.first).Object != Entry.second.Object;
        }))
      return false;
    auto Count = [&](const Shape &Of) { return F.Values.range(F.Bound.bind(Of[Left.Axis])).Low; };
    return Count(Other.Grid) * Count(Other.Block) * Left.Missed >=
           S.Grid[Left.Axis] * S.Block[Left.Axis] * Left.Admitted;
  });
}

} // namespace dimcheck
