#include "analysis/BoundAccess.h"
#include <set>

namespace dimcheck {

llvm::SmallVector<Term, 8> BoundAccess::terms() const {
  llvm::SmallVector<Term, 8> All{Offset};
  for (const Guard &G : Guards)
    All.push_back(G.Condition);
  return All;
}

bool BoundAccess::hasExtent(Term Coordinate) const {
  return llvm::any_of(Extents, [&](const Extent &E) { return E.Coordinate == Coordinate; });
}

std::optional<llvm::SmallVector<Term, 8>> BoundAccess::modelledGuards(Dependencies About,
                                                                      DataGuards Data) const {
  llvm::SmallVector<Term, 8> Modelled;
  for (const Guard &G : Guards) {
    Term T = G.Condition;
    if (!T->uses(OnOpaque))
      Modelled.push_back(T);
    else if (T->uses(About) || (T->uses(OnUnknown) && T->reaches(About | OnInput)) ||
             (Data == DataGuards::Refuse && T->reaches(About)))
      return std::nullopt;
  }
  return Modelled;
}

bool stridesBy(Term T, Dependencies Registers) {
  return T->uses(OnCounter) && anyNode(T, [&](Term Part) {
           return Part->Kind == Op::Mul && Part->lhs()->Kind == Op::Counter &&
                  Part->rhs()->uses(Registers);
         });
}

bool isNumbering(Term T, Dependencies Of) {
  return !T->uses(OnOpaque) && !anyNode(T, [&](Term Part) {
    if (!Part->uses(Of) || Part->isLeaf())
      return false;
    if (Part->Kind == Op::Mul)
      return Part->uses(OnCounter) && Part->lhs()->uses(OnVarying) && Part->rhs()->uses(OnVarying);
    if (Part->Kind == Op::Shl)
      return Part->rhs()->uses(OnVarying);
    return Part->Kind != Op::Add && Part->Kind != Op::Sub && Part->Kind != Op::Cast;
  });
}

TermSet scalingInputs(Term T) {
  llvm::SmallVector<Term> Scaled;
  walk(T, [&](Term Part) {
    bool Sums = Part->Kind == Op::Add || Part->Kind == Op::Sub || Part->Kind == Op::Cast ||
                (Part->Kind == Op::Mul && Part->rhs()->isConstant());
    if (Part->uses(OnVarying) && !Sums)
      Scaled.push_back(Part);
    return Part->uses(OnVarying) && Sums;
  });
  return inputsOf(Scaled);
}

static std::optional<Extent> extentOf(TermPool &Terms, Term Condition) {
  if ((Condition->Kind != Op::Less && Condition->Kind != Op::LessEqual) ||
      !Condition->uses(OnThread) || Condition->uses(OnOpaque))
    return std::nullopt;
  Extent E{withoutCasts(Condition->lhs()), Condition->rhs(), Condition->Kind == Op::LessEqual};
  // `k < n - base` is `k + base < n`.
  if (Term Rest = withoutCasts(E.Limit); Rest->Kind == Op::Sub && Rest->rhs()->uses(OnVarying)) {
    E.Coordinate = withoutCasts(Terms.wide(Op::Add, Rest->rhs(), E.Coordinate));
    E.Limit = Rest->lhs();
  }
  // `i / width < height` is `i < height * width`.
  if (Term Row = E.Coordinate; Row->Kind == Op::Div && !E.Inclusive && Row->rhs()->uses(OnInput) &&
                               !Row->rhs()->uses(OnVarying)) {
    E.Coordinate = withoutCasts(Row->lhs());
    E.Limit = Terms.wide(Op::Mul, E.Limit, Row->rhs());
  }
  return E.Limit->uses(OnVarying) ? std::nullopt : std::optional(E);
}

/// False if the launch's arguments rule the access out.
static bool bindGuards(const Access &From, TermPool &Terms, Substitution &Arguments,
                       BoundAccess &To) {
  for (const Guard &G : From.Guards) {
    llvm::SmallVector<Term> Written;
    appendConjuncts(Terms, G.Condition, Written);
    for (Term Original : Written) {
      llvm::SmallVector<Term> Parts;
      appendConjuncts(Terms, Terms.substitute(Original, Arguments), Parts);
      for (Term Part : Parts) {
        if (Part->is(0))
          return false;
        To.Guards.push_back({Part, G.Loc});
        if (std::optional<Extent> E = extentOf(Terms, Part)) {
          E->Passed = Original->rhs() && Original->rhs()->uses(OnParameter);
          E->Loc = G.Loc;
          To.Extents.push_back(*E);
        }
      }
    }
  }
  return true;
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

static Term capacityOf(const Buffer &Target, const Launch &L, TermPool &Terms) {
  if (Target.Where == Buffer::Space::DynamicShared)
    return L.SharedBytes;
  return Target.Bytes ? Terms.constant(Target.Bytes) : L.Buffers.lookup(&Target).Bytes;
}

std::vector<BoundAccess> bindAccesses(const Launch &L, TermPool &Terms, Substitution &Arguments) {
  std::vector<BoundAccess> Result;
  std::vector<BoundAccess> Loads;
  std::set<llvm::SmallVector<const void *>> Seen;
  for (const Access &A : L.Kernel->Accesses) {
    BoundAccess B;
    B.Capacity = capacityOf(*A.Target, L, Terms);
    bool Partitioned = llvm::any_of(A.Loops, [](const Loop &Around) {
      return Around.Condition->uses(on(Register::BlockIdx)) && stridesBy(Around.Condition, OnShape);
    });
    if (!A.writesGlobal() && !(B.Capacity && A.Offset->uses(OnVarying)) && !Partitioned)
      continue;
    if (!bindGuards(A, Terms, Arguments, B))
      continue;
    B.How = A.How;
    B.Target = A.Target;
    B.Offset = Terms.substitute(A.Offset, Arguments);
    B.Bytes = A.Bytes;
    B.Loc = A.Loc;
    if (B.isGlobal() && B.How == Access::Kind::Store)
      addClamps(Terms, B);
    for (const Loop &Around : A.Loops)
      B.Loops.push_back({Around.Counter, Terms.substitute(Around.Condition, Arguments)});
    for (const Subscript &S : A.Subscripts)
      B.Subscripts.push_back({Terms.substitute(S.Index, Arguments), S.Extent});

    static constexpr std::array<char, 4> Kinds{};
    llvm::SmallVector<const void *> Key{B.Target, &Kinds[static_cast<size_t>(B.How)]};
    llvm::append_range(Key, B.terms());
    if (Seen.insert(std::move(Key)).second)
      (B.How == Access::Kind::Load ? Loads : Result).push_back(std::move(B));
  }
  // A finding that points at a store explains more than one that points at the load before it.
  std::move(Loads.begin(), Loads.end(), std::back_inserter(Result));
  return Result;
}

} // namespace dimcheck
