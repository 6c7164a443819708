#include "analysis/facts/Room.h"
#include "analysis/facts/Facts.h"
#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Neighbours.h"
#include "analysis/facts/Sizing.h"

namespace dimcheck {

static TermSet inputsOf(const Polynomial &P) {
  TermSet Found;
  for (const Polynomial::Product &Part : P.products())
    Found.set_union(inputsOf(Part.Atoms));
  return Found;
}

/// The strides of \p Form other than that of \p Leaf, each with what it multiplies.
static llvm::SmallVector<Digit, 4> otherStrides(const IndexForm &Form, Term Leaf) {
  llvm::SmallVector<Digit, 4> Others;
  llvm::copy_if(Form.Digits, std::back_inserter(Others),
                [&](const Digit &D) { return D.Leaf != Leaf; });
  auto Varies = [](Term T) { return T->uses(OnVarying); };
  for (Polynomial::Product Part : Form.Rest.products()) {
    const auto *Varying = llvm::find_if(Part.Atoms, Varies);
    if (Varying == Part.Atoms.end())
      continue;
    Term Counted = *Varying;
    llvm::erase_if(Part.Atoms, Varies);
    // `c & ~31` goes up in steps of 32.
    if (Counted->Kind == Op::BitAnd && Counted->rhs()->isConstant() && !Counted->rhs()->is(0))
      Part.Factor *= Counted->rhs()->Value & -Counted->rhs()->Value;
    Others.push_back({Counted, Polynomial(std::move(Part))});
  }
  return Others;
}

/// Whether one part of \p Size is of a lower order than another, as in `(width + 2) * height`.
static bool mayBePadded(const Polynomial &Size) {
  return llvm::any_of(Size.products(), [&](const Polynomial::Product &Part) {
    return Part.Atoms.size() != Size.products().front().Atoms.size();
  });
}

/// Whether \p Whole has no padding, or none beyond that of each \p Step.
static bool isUnpadded(const Polynomial &Whole, const Polynomial &Step) {
  return !mayBePadded(Whole) || llvm::any_of(Whole.products().back().Atoms, [&](Term Size) {
    return Step * Polynomial::of(Size) == Whole;
  });
}

/// The room ends at the least stride that follows one of \p Sizing, or else that is a step or more.
static std::optional<Room> roomOf(const Facts &F, const IndexForm &Form, Term Leaf,
                                  TermSet Sizing) {
  const Polynomial *Own = Form.strideOf(Leaf);
  Room Result;
  Result.Step = Own ? Own->value(F.Values).value_or(0) : 0;
  if (Result.Step <= 0)
    return std::nullopt;
  Sizing.set_subtract(inputsOf(*Own));
  Sizing.set_subtract(inputsOf(F.Bound.Block.sizes()));
  llvm::SmallVector<Digit, 4> Strides = otherStrides(Form, Leaf);
  // A fixed row, as in `a[n + i]`, starts where the one before it ends. So does each that a host
  // loop picks.
  if (Form.Base.products().size() == 1 && intersect(inputsOf(Form.Base), Sizing)) {
    Polynomial::Product Row = Form.Base.products()[0];
    llvm::erase_if(Row.Atoms, [&](Term T) {
      return withoutCasts(T)->Origin == InputKind::Iteration && !Sizing.contains(withoutCasts(T));
    });
    Strides.push_back({nullptr, Polynomial(std::move(Row))});
  }
  std::optional<Polynomial> Next;
  for (Digit &D : Strides) {
    Integer Stride = D.Stride.value(F.Values).value_or(0);
    bool Ends = Sizing.empty() ? Stride >= Result.Step
                               : Stride > 0 && intersect(inputsOf(D.Stride), Sizing);
    if (Ends && (!Next || Stride < Result.Bytes)) {
      Next = std::move(D.Stride);
      Result.Bytes = Stride;
      Result.Above = D.Leaf;
    }
  }
  // Room that is measured by the launch itself fits any launch.
  if (!Next || !isUnpadded(*Next, *Own) || Next->products()[0].uses(on(Register::GridDim)) ||
      Form.Base.value(F.Values).value_or(1) % Result.Bytes != 0)
    return std::nullopt;
  Result.Sizes = inputsOf(*Next);
  Result.HoldsWholeSteps = isSubset(inputsOf(*Own), Result.Sizes);
  Result.Sizes.set_subtract(inputsOf(*Own));
  return Result;
}

std::optional<Room> roomOf(const Facts &F, const BoundAccess &A, Term Leaf) {
  IndexForm Form(A.Offset);
  return Form.isLinear() ? roomOf(F, Form, Leaf, {}) : std::nullopt;
}

namespace {

enum class Fit { Unknown, Partial, OneShort, Full };

struct Measure {
  Fit Fills = Fit::Unknown;
  const BoundAccess *By = nullptr;
  Gap::Source From = Gap::Source::Layout;
  /// Whatever else is full, what some store writes to is one block short.
  bool StoreIsShort = false;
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
  Fit fitOfArgument(const Sample &S, const Candidate &C) const;
  Answer reaches(const Sample &S, const Candidate &C, Integer Slack) const;
  bool overshoots(const Sample &S, const Candidate &C) const;
  Sample grown(Sample S) const;
  bool hasSpaceToGrow(const Sample &S) const;
  bool outgrowsIndex(const Sample &S) const;
  bool overhangsOtherAxis(const Sample &S) const;
  bool staysInRow(const BoundAccess &A) const;
  bool loadsStandForItems() const;
  Answer findLeft(const Sample &S, const BoundAccess &A, Integer &Offset);
  Measure measure(const Sample &S);

  Facts &F;
  Register R;
  unsigned Axis;
  Term Leaf;
  std::vector<Candidate> Candidates;
  /// The count that the kernel is told, or has a tensor's rows for, and that the axis is sized
  /// from. Null if there is none.
  Term Told = nullptr;
  /// The data may end before the room does, or after it.
  bool HasLoadedLength = false;
};

} // namespace

/// The argument that has just the inputs of \p Extent, or the product of those that have one each.
static Term countAmongArguments(const BoundLaunch &Bound, Term Extent) {
  TermSet Sizing = inputsOf(Extent);
  Sizing.set_subtract(inputsOf(Bound.Block.sizes()));
  // What is left of one count by another is no product of the two.
  if (anyNode(Extent, [&](Term T) {
        return T->Kind == Op::Sub && withoutCasts(T->rhs())->isSize() &&
               Sizing.contains(withoutCasts(T->rhs()));
      }))
    return nullptr;
  auto Parameters = llvm::to_vector(llvm::make_first_range(Bound.L.Arguments));
  llvm::sort(Parameters, [](Term A, Term B) { return A->Id < B->Id; });
  TermSet Factors;
  for (Term Parameter : Parameters) {
    Term Given = withoutCasts(Bound.bind(Parameter));
    TermSet Own = inputsOf(Given);
    if (Given->Type.Float || Given->Type == BoolType || Own.empty() || !isSubset(Own, Sizing))
      continue;
    if (Own.size() == Sizing.size() && Polynomial::of(Given).products().size() == 1)
      return Given;
    if (Given->isSize())
      Factors.insert(Given);
  }
  // An object that the kernel is given whole, such as a view, brings all of its extents along.
  for (Term Parameter : Parameters)
    if (Term Part = withoutCasts(Bound.bind(Parameter));
        Part->Owner && Parameter->Name.contains('.'))
      for (Term Input : Sizing)
        if (Input->Owner == Part->Owner && Input->isSize())
          Factors.insert(Input);
  if (Sizing.empty() || Factors.size() != Sizing.size())
    return nullptr;
  Term Product = Bound.Terms.constant(1);
  for (Term Factor : Factors)
    Product = Bound.Terms.wide(Op::Mul, Factor, Product);
  return Product;
}

/// Whether \p Condition holds an index along \p Own below data that is the same all along it.
static bool isLoadedLength(Term Condition, Dependencies Own) {
  return Condition->Kind == Op::Less && Condition->lhs()->uses(Own) &&
         !Condition->lhs()->uses(OnOpaque) && Condition->rhs()->uses(OnData) &&
         !Condition->rhs()->reaches(Own | OnExchange | OnUnknown);
}

/// The rows of the tensor that \p A steps through by \p Leaf, if they alone size \p Extent.
static Term rowsOfTensor(const BoundLaunch &Bound, const BoundAccess &A, Term Leaf, Term Extent) {
  Term Rows = Bound.L.Buffers.lookup(A.Target).Rows;
  return Rows && withoutCasts(Rows)->isSize() && inputsOf(Extent) == inputsOf(Rows) &&
                 IndexForm(A.Offset).strideOf(Leaf)
             ? Rows
             : nullptr;
}

RoomSearch::RoomSearch(Facts &F, Register R, unsigned Axis)
    : F(F), R(R), Axis(Axis), Leaf(F.Terms.special(R, Axis)),
      Told(countAmongArguments(F.Bound, F.Bound.dimension(R, Axis).Size)) {
  static constexpr size_t MaxCandidates = 24;
  llvm::SmallDenseSet<std::pair<Term, Term>> Seen;
  for (const BoundAccess &A : F.Bound.Accesses) {
    if (!A.isGlobal() || A.Offset->uses(OnOpaque) || !A.Offset->uses(on(R, Axis)) ||
        Candidates.size() == MaxCandidates)
      continue;
    if (!Told)
      Told = rowsOfTensor(F.Bound, A, Leaf, F.Bound.dimension(R, Axis).Size);
    Event Known;
    llvm::copy_if(A.Guards, std::back_inserter(Known.Guards),
                  [&](const Guard &G) { return !isLoadedLength(G.Condition, on(R, Axis)); });
    KnownGuards Guards = knownGuards(Known, on(R, Axis), DataGuards::Ignore);
    if (Guards.Unknown || !Seen.insert({A.Offset, A.Capacity}).second)
      continue;
    // A load that wraps around, or is clamped, reaches the end of its buffer from anywhere.
    IndexForm Form(A.Offset);
    if (!A.writesGlobal() && !Form.strideOf(Leaf))
      continue;
    Candidates.push_back({&A, std::move(Form), std::move(Guards.Modelled)});
    HasLoadedLength |= Known.Guards.size() < A.Guards.size();
  }
}

/// Whether \p A starts from a block's own row, and nothing says where it goes from there or how
/// long a row is. It is then taken to stay within that row.
bool RoomSearch::staysInRow(const BoundAccess &A) const {
  IndexForm Form(A.Offset);
  const Digit *Row = llvm::find_if(Form.Digits, [&](const Digit &D) { return D.Leaf == Leaf; });
  return Row != Form.Digits.end() &&
         (!A.isLocated() || llvm::any_of(inputsOf(Row->Stride), [&](Term Input) {
           return (F.Bound.Released.contains(Input) || !F.Roles.ofSizes().contains(Input)) &&
                  !inputsOf(Form.Base).contains(Input);
         }));
}

/// Whether stores are scattered over a block's row, or data places them all.
bool RoomSearch::loadsStandForItems() const {
  return llvm::none_of(Candidates, [](const Candidate &C) { return C.Access->writesGlobal(); }) ||
         llvm::any_of(F.Bound.Accesses, [&](const BoundAccess &Store) {
           return Store.stores() && !Store.isLocated() && staysInRow(Store);
         });
}

Sample RoomSearch::grown(Sample S) const {
  ++(R == Register::BlockIdx ? S.Grid : S.Block)[Axis];
  return S;
}

Fit RoomSearch::fitOfLayout(const Sample &S, const Candidate &C) const {
  TermSet Sizing = F.Roles.active(F.Bound.dimension(R, Axis).Size);
  std::optional<Room> Space = roomOf(F, C.Form, Leaf, Sizing);
  if (!Space || !isSubset(Space->Sizes, F.Roles.ofShape()) ||
      !isSubset(Sizing, inputsOf(F.Bound.withShape(C.Access->Offset))) ||
      (!Sizing.empty() && !intersect(Sizing, Space->Sizes) && Space->Bytes <= Space->Step))
    return Fit::Unknown;
  Integer Filled = S.size(R, Axis) * Space->Step;
  // With blocks to spare, it is no room that the launch was sized for.
  if (Filled >= Space->Bytes)
    return Filled - Space->Step > Space->Bytes ? Fit::Unknown : Fit::Full;
  // One spare element is a common padding, and so is a spare row that makes their number odd. Only
  // a formula can tell either from a size.
  bool MayBePadding = Space->Sizes.empty() &&
                      (Space->Step == C.Access->Bytes || Space->Bytes / Space->Step % 2 == 1);
  return Filled + Space->Step == Space->Bytes && !MayBePadding ? Fit::OneShort : Fit::Partial;
}

/// A count that the kernel is given, and that plays no part in an index, says how many items it
/// has. Blocks that match it prove nothing, since it may be the wrong count.
Fit RoomSearch::fitOfArgument(const Sample &S, const Candidate &C) const {
  const BoundAccess &A = *C.Access;
  const Polynomial *Stride = C.Form.strideOf(Leaf);
  Term Start = F.Bound.L.Buffers.lookup(A.Target).Offset;
  Term Divisor = F.Bound.dimension(R, Axis).Divisor;
  bool IsItem = A.stores() || (Stride && loadsStandForItems());
  if (!Told || (Divisor && !Stride) || !IsItem || A.Capacity || !Start || !Start->is(0) ||
      !C.Form.Base.products().empty() || isSubset(inputsOf(Told), inputsOf(A.terms())))
    return Fit::Unknown;
  Integer Items = 1;
  if (Divisor) {
    // An item is an element, or a row whose length is a size of its own.
    Integer Elements = Stride->value(F.Values).value_or(0) / A.elementBytes();
    Integer Rows = F.Values.value(Divisor).value_or(0);
    bool HasRows =
        Stride->products().size() == 1 && Stride->products()[0].Factor == Rows * A.elementBytes();
    Items = HasRows ? Rows : Elements;
  }
  return F.Values.value(Told) == (S.size(R, Axis) + 1) * Items ? Fit::OneShort : Fit::Unknown;
}

/// Whether a thread of \p S starts an access within the last \p Slack bytes of the buffer. With no
/// slack, whether one starts past its end.
Answer RoomSearch::reaches(const Sample &S, const Candidate &C, Integer Slack) const {
  F.Tried.enter(S);
  const BoundAccess &A = *C.Access;
  Term From = F.Search.probe(F.Values.range(A.Capacity).Low - Slack);
  llvm::SmallVector<Term, 8> Conditions{F.Terms.binary(Op::LessEqual, From, A.Offset)};
  if (Slack > 0)
    Conditions.push_back(F.Terms.binary(Op::Less, A.Offset, A.Capacity));
  llvm::append_range(Conditions, C.Guards);
  return F.Search.find(S, A, Conditions);
}

/// Whether the launch would go past the buffer's end even with a block less. What the host was seen
/// to copy is then only a part of the buffer.
bool RoomSearch::overshoots(const Sample &S, const Candidate &C) const {
  Sample Fewer = S;
  bool Passes = --(R == Register::BlockIdx ? Fewer.Grid : Fewer.Block)[Axis] > 0 &&
                reaches(Fewer, C, 0) == Answer::Found;
  F.Tried.enter(S);
  return Passes;
}

Fit RoomSearch::fitOfBuffer(const Sample &S, const Candidate &C) const {
  const BoundAccess &A = *C.Access;
  if (!A.Capacity || !A.isLocated() ||
      knownGuards(A, A.Offset->Direct & OnCounter, DataGuards::Ignore).Unknown)
    return Fit::Unknown;
  // A grid from inputs of its own fills the buffer only by the choice of samples.
  TermSet Sizing = F.Roles.active(F.Bound.dimension(R, Axis).Size);
  Sizing.remove_if([](Term Input) { return !Input->isSize(); });
  if (!Sizing.empty() && !intersect(Sizing, inputsOf(A.Capacity)) &&
      !intersect(F.Roles.space().neighbours(Sizing), inputsOf(A.Capacity)))
    return Fit::Unknown;
  if (Range End = F.Values.range(A.Capacity); !End.isPoint() || End.Wrapped || End.Low <= 0)
    return Fit::Unknown;
  Integer Last = std::max(A.Bytes, A.Target->ElementBytes);
  if (Answer Reached = reaches(S, C, Last); Reached != Answer::None)
    return Reached == Answer::Found && !(A.Inferred && overshoots(S, C)) ? Fit::Full : Fit::Unknown;
  // Where the host copies several amounts, this launch may be meant for any of them.
  bool Grows = A.Inferred && anyNode(A.Capacity, [](Term T) { return T->Kind == Op::Max; });
  bool MayBePadding = Grows || mayBePadded(Polynomial::of(A.Capacity)) ||
                      (A.Capacity->isConstant() && reaches(S, C, 2 * Last) == Answer::Found &&
                       F.Values.range(A.Capacity).Low / Last % 2 == 1);
  Answer Grown = MayBePadding ? Answer::None : reaches(grown(S), C, Last);
  F.Tried.enter(S);
  return Grown == Answer::Found ? Fit::OneShort : Fit::Partial;
}

/// Whether one more block would stay within every buffer.
bool RoomSearch::hasSpaceToGrow(const Sample &S) const {
  bool Overruns = llvm::any_of(Candidates, [&](const Candidate &C) {
    return C.Access->Capacity && reaches(grown(S), C, 0) == Answer::Found;
  });
  F.Tried.enter(S);
  return !Overruns;
}

/// Whether the sizes multiply to more elements than an `int` counts. What goes wrong then is a
/// limit of size, and says nothing of the grid.
bool RoomSearch::outgrowsIndex(const Sample &S) const {
  F.Tried.enter(S);
  Sample Larger = grown(S);
  for (Register Kind : {Register::BlockIdx, Register::ThreadIdx})
    for (unsigned Each = 0; Each < NumAxes; ++Each)
      F.Values.set(F.Terms.special(Kind, Each), Larger.size(Kind, Each) - 1);
  bool Outgrows = llvm::any_of(Candidates, [&](const Candidate &C) {
    Term Bytes = C.Access->Capacity;
    for (Term Counter : directLeavesOf(C.Access->Offset, OnCounter))
      F.Values.set(Counter, 0);
    return (Bytes && Bytes->uses(OnInput) &&
            F.Values.range(Bytes).Low / C.Access->elementBytes() > IntType.max()) ||
           (volume(S.Grid) > 1 && F.Values.overflows(C.Access->Offset));
  });
  F.Tried.enter(S);
  return Outgrows;
}

/// Whether the last block on another axis has threads to spare. With no guard they run on into the
/// next row, at a size that the kernel is not written for.
bool RoomSearch::overhangsOtherAxis(const Sample &S) const {
  F.Tried.enter(S);
  return llvm::any_of(F.Bound.Grid.Axes, [&](const Dimension &Other) {
    Integer Share = Other.Divisor ? F.Values.value(Other.Divisor).value_or(0) : 0;
    TermSet Counts = F.Roles.uncappedSizesOf(Other.Size);
    return &Other != &F.Bound.Grid.Axes[Axis] && Share > 1 && Counts.size() == 1 &&
           F.Values.range(Counts.front()).Low % Share != 0;
  });
}

/// Whether a guard of some write tests what \p Load reads, or what was put into shared memory.
static bool isLimitOfWrite(const BoundLaunch &Bound, const BoundAccess &Load) {
  auto Tests = [&](const Guard &G) {
    return llvm::any_of(directLeavesOf(G.Condition, OnData | OnExchange), [&](Term Leaf) {
      return !Leaf->Type.Float && Leaf->Type != BoolType &&
             (Leaf->Kind == Op::Exchange || Leaf->Name == Load.Target->Name);
    });
  };
  return llvm::any_of(Bound.Accesses, [&](const BoundAccess &A) {
    return A.writesGlobal() && llvm::any_of(A.Guards, Tests);
  });
}

/// Finds the first byte that one more block would touch through \p A, if no other code does its
/// work.
Answer RoomSearch::findLeft(const Sample &S, const BoundAccess &A, Integer &Offset) {
  // A table of offsets is read at both ends of a row, which does none of the next row's work.
  auto EndsRow = [&](const BoundAccess &Other) {
    return Other.How == Access::Kind::Load && isLimitOfWrite(F.Bound, Other);
  };
  for (const Candidate &C : Candidates) {
    // An index that starts a block further on is done a block sooner.
    const Polynomial *Stride = C.Form.strideOf(Leaf);
    Integer Step = Stride ? Stride->value(F.Values).value_or(0) : 0;
    if (Step > 0 && !staysInRow(*C.Access) && !EndsRow(*C.Access) &&
        C.Form.Base.value(F.Values).value_or(0) % (Step * (S.Grid[Axis] + 1)) >= Step)
      return Answer::None;
  }
  Sample Larger = grown(S);
  F.Tried.enter(Larger);
  llvm::SmallVector<Term, 8> Guards = knownGuards(A, 0, DataGuards::Ignore).Modelled;
  Box Extra = F.Search.of(Larger, A, A.terms(), [&](Box &B) {
    for (unsigned Other = 0; Other < NumAxes && A.Offset->uses(on(Register::GridDim)); ++Other)
      B.pin(F.Terms.special(R, Other), S.Grid[Other] - 1);
    B.pin(Leaf, S.Grid[Axis]);
  });
  Answer Works = solve(F.Values, Extra, Guards);
  Offset = F.Values.range(A.Offset).Low;
  F.Tried.enter(S);
  for (const BoundAccess &Other : F.Bound.Accesses) {
    if (Works != Answer::Found)
      return Works;
    if (Other.Target != A.Target || Other.writesGlobal() != A.writesGlobal())
      continue;
    if (staysInRow(Other) || EndsRow(Other))
      continue;
    if (Answer Touched = F.Search.touches(S, Other, Offset); Touched != Answer::None)
      return Touched == Answer::Found ? Answer::None : Touched;
  }
  return isContinued(F, S, {&A, Axis, nullptr, 0, 0, Offset}) == Answer::None ? Works
                                                                              : Answer::None;
}

Measure RoomSearch::measure(const Sample &S) {
  F.Tried.enter(S);
  Measure Best;
  bool StoreIsShort = false;
  for (const Candidate &C : Candidates) {
    if (Best.Fills == Fit::Full && !C.Access->writesGlobal())
      break;
    Fit Layout = fitOfLayout(S, C);
    Fit Buffer = Layout == Fit::Full ? Fit::Unknown : fitOfBuffer(S, C);
    // A count is the weakest evidence, and may come with strides that are not known.
    if (std::max(Layout, Buffer) > (Best.From == Gap::Source::Argument ? Fit::Partial : Best.Fills))
      Best = {std::max(Layout, Buffer), C.Access,
              Layout >= Buffer ? Gap::Source::Layout : Gap::Source::Allocation};
    if (Best.Fills == Fit::Unknown && fitOfArgument(S, C) == Fit::OneShort)
      Best = {Fit::OneShort, C.Access, Gap::Source::Argument};
    StoreIsShort |= C.Access->writesGlobal() && std::max(Layout, Buffer) == Fit::OneShort;
  }
  // At this size the kernel cannot be given the right number of blocks.
  if (Best.Fills == Fit::OneShort && !hasSpaceToGrow(S))
    Best.Fills = Fit::Partial;
  Best.StoreIsShort = StoreIsShort;
  return Best;
}

/// Whether \p Blocks is a count less whole blocks, as `rows - 1` is, perhaps within fixed bounds.
/// Only a guard can contradict that.
static bool namesWhatItLeaves(Term Blocks) {
  Blocks = withoutCasts(Blocks);
  if (Blocks->Kind == Op::Select)
    return Blocks->Operands[2]->isConstant()
               ? namesWhatItLeaves(Blocks->Operands[1])
               : Blocks->Operands[1]->isConstant() && namesWhatItLeaves(Blocks->Operands[2]);
  if (Blocks->isLeaf() || !Blocks->rhs() || !Blocks->rhs()->isConstant() || Blocks->Type.Float)
    return false;
  if (Term Dividend = withoutCasts(Blocks->lhs()); Blocks->Kind == Op::Div)
    return Dividend->Kind == Op::Sub && Dividend->rhs()->Value >= Blocks->rhs()->Value;
  return Blocks->Kind == Op::Sub || namesWhatItLeaves(Blocks->lhs());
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
  bool MayBeShort = R == Register::BlockIdx && !namesWhatItLeaves(Sized.Size);
  bool Compared = false;
  Integer Offset = 0;
  for (const Sample &S : F.Tried.all()) {
    if (!S.runs() || S.Huge || (Result.Why && !MayBeShort) || outgrowsIndex(S))
      continue;
    Measure M = measure(S);
    Compared |= M.Fills != Fit::Unknown;
    if (M.Fills != Fit::Full || M.StoreIsShort)
      Result.doubt(NoGuard);
    MayBeShort &= S.Grid[Axis] == 1 || M.Fills != Fit::Full;
    // A few sizes show that it is no accident. The others need only not be full.
    if (!MayBeShort || M.Fills != Fit::OneShort || Grids.size() > 2)
      continue;
    Answer Left = findLeft(S, *M.By, Offset);
    MayBeShort = Left != Answer::None || overhangsOtherAxis(S);
    if (Left == Answer::Found) {
      Short = Short ? Short : &S;
      Grids.insert(static_cast<int64_t>(S.Grid[Axis]));
    }
  }
  if (!Compared || HasLoadedLength)
    Result.doubt(NoGuard);
  if (llvm::none_of(F.Tried.all(),
                    [&](const Sample &S) { return S.runs() && !S.Huge && S.size(R, Axis) > 1; }))
    Result.doubt(doubtAboutSingle(F, Sized.Size));
  Result.doubt(F.Tried.shortfall());
  // One block of two, or two of three, may be a half or a plane. A fixed count that is short only
  // at some unusual size is so by accident.
  if (!MayBeShort || !Short || F.Values.isSpent() ||
      (inputsOf(Sized.Size).empty() ? Grids.front() < 3 || !Short->Typical : Grids.size() < 2))
    return Result;

  Sample Least = F.Tried.shrink(*Short, [&](const Sample &Smaller) {
    Measure M = measure(Smaller);
    return M.Fills == Fit::OneShort && findLeft(Smaller, *M.By, Offset) == Answer::Found;
  });
  Measure M = measure(Least);
  Gap &Found = Result.Found.emplace();
  Found.Stated = M.From;
  Found.Loc = M.By->Loc;
  Found.Axis = Axis;
  Found.Target = M.By->Target;
  findLeft(Least, *M.By, Offset);
  Found.Missed = Offset / M.By->elementBytes();
  Found.Admitted = Least.Grid[Axis] + 1;
  Found.At = F.Tried.witness(Least, {M.By->Offset, M.By->Capacity});
  return Result;
}

Evidence<Gap> compareWithRoom(Facts &F, Register R, unsigned Axis) {
  return RoomSearch(F, R, Axis).run();
}

} // namespace dimcheck
