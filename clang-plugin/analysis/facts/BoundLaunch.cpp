#include "analysis/facts/BoundLaunch.h"
#include "analysis/facts/IndexForm.h"
#include "analysis/facts/Modes.h"
#include <set>

namespace dimcheck {

BoundLaunch::BoundLaunch(const Launch &L, const Shape &GridShape, const Shape &BlockShape,
                         llvm::ArrayRef<Term> Reaching, TermPool &Terms)
    : L(L), Kernel(*L.Kernel), Terms(Terms), Grid(GridShape), Block(BlockShape) {
  releaseLoopLimits();
  releaseUnknowns();
  bindShape(Grid);
  bindShape(Block);
  SharedBytes = bind(L.SharedBytes);
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis) {
    Extents[Terms.special(Register::BlockDim, Axis)] = Block[Axis];
    Extents[Terms.special(Register::GridDim, Axis)] = Grid[Axis];
  }
  for (Term Condition : Reaching)
    Conditions.push_back(Released.empty() ? Condition : bind(Condition));
  for (const Guard &Asserted : Kernel.Assertions)
    for (const BoundGuard &Part : partsOf(Asserted.Condition))
      if (Term T = withShape(Part.Condition); T->reaches(OnInput) && !T->reaches(OnVarying))
        Conditions.push_back(T);
  bindAccesses();
  bindCollectives();
  inferCapacities();
  addClosingExtents();
}

/// A loop that strides by the grid can be right wherever it ends, if all threads load one limit.
void BoundLaunch::releaseLoopLimits() {
  TermSet Conditions;
  for (const Access &A : Kernel.Accesses)
    for (const Loop &Around : A.Loops)
      Conditions.insert(Around.Condition);
  auto Release = [&](Term Size, Dependencies Kinds, llvm::StringRef Name) {
    for (Term Loaded : directLeavesOf(Size, Kinds))
      if (!Bindings.contains(Loaded))
        Released[Bindings[Loaded] = Terms.input(Loaded->Type, Name)] = Loaded;
  };
  for (Term T : Conditions) {
    if (!T || (T->Kind != Op::Less && T->Kind != Op::LessEqual) || T->lhs()->uses(OnOpaque) ||
        T->rhs()->reaches(OnVarying | OnExchange) || !stridesBy(T->lhs(), on(Register::GridDim)))
      continue;
    Release(T->rhs(), OnOpaque, "the loop's limit");
    for (Term Parameter : directLeavesOf(T->rhs(), OnParameter))
      if (Term Argument = L.Arguments.lookup(Parameter))
        Release(Argument, OnData, Parameter->Name);
  }
}

void BoundLaunch::releaseUnknowns() {
  auto Arguments = llvm::to_vector_of<std::pair<Term, Term>>(L.Arguments);
  llvm::sort(Arguments, [](const auto &A, const auto &B) { return A.first->Id < B.first->Id; });
  auto Release = [&](Term Size, llvm::StringRef Parameter) {
    if (!Size || !Size->uses(OnUnknown))
      return;
    for (Term Unknown : directLeavesOf(Size, OnUnknown)) {
      llvm::StringRef Name = Terms.labelOf(Unknown);
      if (Name.empty() && withoutCasts(Size) == Unknown)
        Name = Parameter;
      if (!Bindings.contains(Unknown))
        Released[Bindings[Unknown] = Terms.input(Unknown->Type, Name)] = Unknown;
    }
  };
  for (const auto &[Parameter, Argument] : Arguments)
    Release(Argument, Parameter->Name);
  for (Term Size : sizes())
    Release(Size, "");
  Release(L.SharedBytes, "");
  for (const Buffer &B : Kernel.Buffers) {
    Release(L.Buffers.lookup(&B).Bytes, "");
    Release(L.Buffers.lookup(&B).Offset, "");
  }
  for (const auto &[Parameter, Argument] : Arguments) {
    Term Value = Released.empty() ? Argument : bind(Argument);
    Bindings[Parameter] = Value;
  }
}

void BoundLaunch::bindShape(Shape &S) {
  for (Dimension &D : S.Axes) {
    // An extent says nothing about intent unless the kernel is told it, or the grid divided by it.
    Term Bare = withoutCasts(D.Size);
    D.Given |= Bare->isLeaf() && Bare->uses(OnOpaque) &&
               llvm::none_of(L.Grid.Axes,
                             [&](const Dimension &Blocks) {
                               return Blocks.Divisor && withoutCasts(Blocks.Divisor) == Bare;
                             }) &&
               llvm::none_of(L.Arguments, [&](const auto &Argument) {
                 return directLeavesOf(Argument.second, OnOpaque).contains(Bare);
               });
    D.Size = bind(D.Size);
    D.Divisor = bind(D.Divisor);
  }
}

Term BoundLaunch::extentOf(Term Leaf) const {
  for (Register R : {Register::ThreadIdx, Register::BlockIdx})
    for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
      if (Leaf->Direct == on(R, Axis))
        return dimension(R, Axis).Size;
  return nullptr;
}

llvm::SmallVector<Term, 6> BoundLaunch::sizes() const {
  return {Grid[0], Grid[1], Grid[2], Block[0], Block[1], Block[2]};
}

llvm::SmallVector<Term, NumAxes> BoundLaunch::gridLimitsIn(Term T) const {
  llvm::SmallVector<Term, NumAxes> Limits;
  for (unsigned Axis = 0; Axis < NumAxes; ++Axis)
    if (T->uses(on(Register::GridDim, Axis)) && !T->uses(on(Register::BlockIdx)))
      Limits.push_back(Grid[Axis]);
  return Limits;
}

Definition BoundLaunch::definitionOf(Term T) const {
  Definition Best;
  for (const auto &[Value, Variable] : Kernel.Definitions)
    if (withoutCasts(bind(Value)) == withoutCasts(T) &&
        (Best.Name.empty() ||
         std::tie(Variable.Loc, Variable.Name) < std::tie(Best.Loc, Best.Name)))
      Best = Variable;
  return Best;
}

llvm::ArrayRef<BoundLaunch::BoundGuard> BoundLaunch::partsOf(Term Condition) const {
  auto [Entry, New] = Parts.try_emplace(Condition);
  llvm::SmallVector<Term> Written;
  if (New)
    appendConjuncts(Terms, Condition, Written);
  for (Term Original : Written) {
    llvm::SmallVector<Term> Bound;
    appendConjuncts(Terms, bind(Original), Bound);
    for (Term Part : Bound) {
      std::optional<Extent> States = dimcheck::extentOf(Terms, Part);
      if (States)
        States->Passed = Original->rhs() && Original->rhs()->uses(OnParameter);
      Entry->second.push_back({Part, States});
    }
  }
  return Entry->second;
}

bool BoundLaunch::bindEvent(Event &E, llvm::SmallVectorImpl<Extent> &Stated) const {
  for (const Guard &G : std::exchange(E.Guards, {})) {
    for (const BoundGuard &Part : partsOf(G.Condition)) {
      if (Part.Condition->is(0))
        return false;
      E.Guards.push_back({Part.Condition, G.Loc});
      if (Part.States)
        Stated.emplace_back(*Part.States).Loc = G.Loc;
    }
  }
  for (Loop &Around : E.Loops)
    Around.Condition = bind(Around.Condition);
  return true;
}

void BoundLaunch::bindCollectives() {
  for (Collective C : Kernel.Collectives) {
    llvm::SmallVector<Extent, 2> Stated;
    C.Mask = bind(C.Mask);
    C.SourceLane = bind(C.SourceLane);
    if (bindEvent(C, Stated))
      Collectives.push_back(std::move(C));
  }
}

/// A store to `min(i, n - 1)` states the extent that `if (i < n)` would.
static void addClamps(TermPool &Terms, BoundAccess &A) {
  walk(A.Offset, [&](Term T) {
    if (T->Kind != Op::Min)
      return !T->isLeaf() && T->uses(OnThread);
    auto [Index, Last] = T->lhs()->uses(OnVarying) ? std::pair(T->lhs(), withoutCasts(T->rhs()))
                                                   : std::pair(T->rhs(), withoutCasts(T->lhs()));
    if (Last->Kind != Op::Sub || !Last->rhs()->is(1) || !isNumbering(Index))
      return false;
    Term Within = Terms.binary(Op::Less, Index, Last->lhs());
    if (std::optional<Extent> E = extentOf(Terms, Within)) {
      E->Loc = A.Loc;
      A.Extents.push_back(*E);
      A.Guards.push_back({Within, A.Loc});
    }
    return false;
  });
}

void BoundLaunch::bindAccesses() {
  std::vector<BoundAccess> Loads;
  Modes ByMode(Terms);
  std::set<llvm::SmallVector<const void *>> Seen;
  for (const Access &A : Kernel.Accesses) {
    if (A.How == Access::Kind::Load && A.isGlobal() && !A.Offset->reaches(OnVarying))
      continue;
    BoundAccess B;
    static_cast<Access &>(B) = A;
    if (!bindEvent(B, B.Extents))
      continue;
    BufferArgument Passed = L.Buffers.lookup(A.Target);
    B.Inferred = Passed.Inferred;
    if (A.Target->Where == Buffer::Space::DynamicShared)
      B.Capacity = Kernel.DeclaresSharedInAssembly ? nullptr : SharedBytes;
    else
      B.Capacity = A.Target->Bytes ? Terms.constant(A.Target->Bytes) : bind(Passed.Bytes);
    B.Offset = bind(A.Offset);
    if (B.isGlobal() && B.How == Access::Kind::Store)
      addClamps(Terms, B);
    for (Subscript &S : B.Subscripts)
      S.Index = bind(S.Index);

    static constexpr std::array<char, 4> Kinds{};
    llvm::SmallVector<const void *> Key{B.Target, &Kinds[static_cast<size_t>(B.How)]};
    llvm::append_range(Key, B.terms());
    // The order of accesses to shared memory matters, since barriers stand between them.
    if (!B.isGlobal())
      Key.push_back(llvm::partition_point(llvm::ArrayRef(Kernel.Collectives),
                                          [&](const Collective &C) { return C.Order < A.Order; }));
    if (Seen.insert(std::move(Key)).second)
      for (BoundAccess &Case : ByMode.split(std::move(B)))
        (A.How == Access::Kind::Load ? Loads : Accesses).push_back(std::move(Case));
  }
  // A finding that points at a store explains more than one that points at the load before it.
  std::move(Loads.begin(), Loads.end(), std::back_inserter(Accesses));
}

/// Whether \p Equality is between the coordinate and the limit of \p E.
static bool isEndOf(Term Equality, const Extent &E) {
  std::pair Sides(withoutCasts(Equality->lhs()), withoutCasts(Equality->rhs()));
  Term Coordinate = withoutCasts(E.Coordinate), Limit = withoutCasts(E.Limit);
  return Sides == std::pair(Coordinate, Limit) || Sides == std::pair(Limit, Coordinate);
}

/// The extent that \p G states, if it is `i == n` and one of \p Accesses is under `i < n`.
static std::optional<Extent> closingExtent(const Guard &G, llvm::ArrayRef<BoundAccess> Accesses) {
  if (G.Condition->Kind != Op::Equal || !G.Condition->uses(on(Register::BlockIdx)))
    return std::nullopt;
  for (const BoundAccess &A : Accesses)
    for (Extent E : A.Extents)
      if (isEndOf(G.Condition, E)) {
        E.Condition = G.Condition;
        E.Loc = G.Loc;
        E.Inclusive = E.IsExact = true;
        return E;
      }
  return std::nullopt;
}

/// A write under `i == n`, beside others under `i < n`, needs the thread after the last item.
void BoundLaunch::addClosingExtents() {
  for (BoundAccess &A : Accesses)
    for (const Guard &G : A.Guards)
      if (auto Closing = A.writesGlobal() ? closingExtent(G, Accesses) : std::nullopt) {
        llvm::erase_if(A.Extents, [&](const Extent &E) { return isEndOf(G.Condition, E); });
        A.Extents.push_back(*Closing);
      }
}

/// A guard on one access to an element says how far the buffer goes for the other accesses to it.
void BoundLaunch::inferCapacities() {
  llvm::DenseMap<std::pair<const Buffer *, Term>, Term> Ends;
  auto IsRestrained = [](const Guard &G) { return G.Condition->reaches(OnVarying); };
  for (const BoundAccess &A : Accesses) {
    if (A.Capacity || !A.isGlobal() || !A.isLocated() || A.Extents.size() != 1 ||
        llvm::count_if(A.Guards, IsRestrained) != 1 || !isNumbering(A.Offset))
      continue;
    const Extent &E = A.Extents.front();
    if (E.Inclusive || !E.Passed || !E.Coordinate->uses(on(Register::BlockIdx)))
      continue;
    Substitution AtLimit{{E.Coordinate, Terms.cast(E.Limit, E.Coordinate->Type)}};
    if (Term End = Terms.substitute(A.Offset, AtLimit); !End->uses(OnVarying | OnShape))
      Ends.try_emplace({A.Target, A.Offset}, End);
  }
  for (BoundAccess &A : Accesses) {
    if (Term End = Ends.lookup({A.Target, A.Offset});
        End && llvm::none_of(A.Guards, IsRestrained)) {
      A.Capacity = End;
      A.Inferred = true;
    }
  }
}

} // namespace dimcheck
