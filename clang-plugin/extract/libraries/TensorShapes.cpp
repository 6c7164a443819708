#include "extract/libraries/TensorShapes.h"
#include "model/Print.h"
#include "model/Traversal.h"

using namespace clang;

namespace dimcheck {

static constexpr Integer MaxRank = 8;
static constexpr Integer UsualRank = 5;

static std::string keyFor(StringRef Question, Integer Axis) {
  return Question.str() + "(" + toString(Axis) + ")";
}

static void noteTensors(Machine &M, Source *S) {
  if (S && S->Kind == Op::Select && S->Depth < 8)
    for (Source *Choice : S->Choices)
      noteTensors(M, Choice);
  else if (S)
    M.Host->noteTensor(S);
}

Tensor::Tensor(Machine &M, Value Given) : M(M), Contents(std::move(Given)) {
  if (!Contents.Rest)
    Contents = M.Objects.untracked(nullptr);
  noteTensors(M, Contents.Rest);
}

static Term product(TermPool &Terms, ArrayRef<Term> Factors) {
  Term Result = Terms.constant(1);
  for (Term Factor : Factors)
    Result = Terms.wide(Op::Mul, Result, Factor);
  return Result;
}

static Value newData(Machine &M) {
  Value Data = allocation(M, "data_ptr()", M.Terms.constant(0));
  Data.Target->Bytes = nullptr;
  return Data;
}

Tensor Tensor::ofShape(Machine &M, ArrayRef<Term> Sizes) {
  auto Rank = static_cast<Integer>(Sizes.size());
  Members Fields{{"dim()", Value::number(M.Terms.constant(Rank))},
                 {"numel()", Value::number(product(M.Terms, Sizes))},
                 {"#data", newData(M)}};
  for (auto [Axis, Size] : llvm::enumerate(Sizes))
    for (Integer Named : {Integer(Axis), Integer(Axis) - Rank}) {
      Fields.emplace_back(M.Terms.save(keyFor("size", Named)), Value::number(Size));
      Fields.emplace_back(M.Terms.save(keyFor("stride", Named)),
                          Value::number(product(M.Terms, Sizes.drop_front(Axis + 1))));
    }
  return {M, Value::record(std::move(Fields), M.Objects.untracked(nullptr).Rest)};
}

Tensor Tensor::ofUnknownShape(Machine &M, const Invocation &Call) {
  Value Result =
      M.Objects.unknown(Reason::OpaqueCall, "the shape that '" + Call.Callee->getNameAsString() +
                                                "' gives has no model");
  Result.Rest->Name = M.Terms.save(M.Scope.nameFor(Call.Call));
  return {M, Result};
}

Term Tensor::ask(const Twine &Key) const {
  return M.Objects.asNumber(M.Objects.field(Contents, M.Terms.save(Key)), LongType);
}
Term Tensor::size(Integer Axis) const { return ask(keyFor("size", Axis)); }
Term Tensor::sizeAlong(Term Axis) const { return ask("size(" + toString(Axis) + ")"); }
Term Tensor::stride(Integer Axis) const { return ask(keyFor("stride", Axis)); }

std::optional<Extents> Tensor::sizes() const {
  Term Rank = M.Objects.field(Contents, "dim()").Number;
  if (!Rank || !Rank->isConstant())
    return std::nullopt;
  Extents Sizes;
  for (Integer Axis = 0; Axis < Rank->Value; ++Axis)
    Sizes.push_back(size(Axis));
  return Sizes;
}

Term Tensor::hasShapeOf(const Tensor &Other) const {
  std::optional<Extents> Known = sizes() ? sizes() : Other.sizes();
  auto Same = [&](Term A, Term B) { return M.Terms.binary(Op::Equal, A, B); };
  SmallVector<Term> Parts{Same(dim(), Other.dim())};
  if (!Known)
    Parts.push_back(Same(numel(), Other.numel()));
  for (Integer Axis = Known ? 0 : -2; Axis < (Known ? Integer(Known->size()) : UsualRank); ++Axis)
    Parts.push_back(Same(size(Axis), Other.size(Axis)));
  return M.Terms.all(Parts);
}

Value Tensor::data(Integer ElementBytes) const {
  Value Data = M.Objects.asPointer(M.Objects.field(Contents, "#data"));
  Data.NonNull = M.Terms.boolean(true);
  bool Sized = ElementBytes && !M.Objects.field(Contents, "#strided").isNumber();
  Data.Target->Bytes =
      Sized ? M.Terms.wide(Op::Mul, numel(), M.Terms.constant(ElementBytes)) : nullptr;
  if (!Data.Target->Allocated)
    Data.Target->Allocated = M.At.here();
  return Data;
}

Tensor Tensor::copy() const {
  std::optional<Extents> Sizes = sizes();
  return Sizes ? ofShape(M, *Sizes) : Tensor(M, M.Objects.withField(Contents, "#data", newData(M)));
}

Tensor Tensor::strided() const {
  Members Fields{{"#strided", Value::number(M.Terms.boolean(true))}};
  if (Contents.Fields)
    llvm::copy_if(*Contents.Fields, std::back_inserter(Fields),
                  [](const auto &Entry) { return !Entry.first.starts_with("stride"); });
  return {M, Value::record(std::move(Fields), Contents.Rest)};
}

Tensor Tensor::view(const Invocation &Call, Integer Added, bool FromEnd,
                    llvm::function_ref<Term(Integer)> SizeOf) const {
  std::optional<Extents> Known = sizes();
  Integer Rank = Known ? Integer(Known->size()) + Added : UsualRank;
  Extents Sizes;
  Members Fields{{"dim()", Value::number(M.Terms.wide(Op::Add, dim(), M.Terms.constant(Added)))}};
  for (Integer Place = 0; Place < Rank; ++Place) {
    Integer Axis = FromEnd ? Place - Rank : Place;
    Sizes.push_back(SizeOf(Axis));
    Fields.emplace_back(M.Terms.save(keyFor("size", Axis)), Value::number(Sizes.back()));
  }
  if (Known)
    return ofShape(M, Sizes).strided();
  return Tensor(M, Value::record(std::move(Fields), ofUnknownShape(M, Call).value().Rest))
      .strided();
}

namespace {

/// Rewrites one launch.
class Relations {
public:
  Relations(Machine &M, Launch &L) : M(M), Terms(M.Terms), L(L) {}
  void run();

private:
  Term asked(Source *Tensor, StringRef Key) const {
    const Source *Answer = Tensor->Children.lookup(Key);
    return Answer ? Answer->AsNumber : nullptr;
  }
  Term current(Term T);
  void apply(Substitution Map);
  bool unify();
  std::optional<Integer> rankOf(Source *Tensor);
  void countFromFront(Source *Tensor);
  Term chosenSize(Source *Tensor, Substitution &Map);
  void multiplyOut(Source *Tensor, Substitution &Map);
  bool isUsed(Term T) {
    return T && llvm::all_of(leavesOf(current(T), OnInput | OnUnknown),
                             [&](Term Leaf) { return Used.contains(Leaf); });
  }
  Term unknownFor(Term Leaf, const Twine &Label);
  SmallVector<Source *> tensorsInUse();
  void findUsed();
  void dropIdleConditions();

  Machine &M;
  TermPool &Terms;
  Launch &L;
  std::vector<Substitution> Applied;
  /// The leaves that are answers of tensors.
  llvm::DenseSet<Term> Answers;
  llvm::DenseSet<Term> Counts;
  /// The leaves of the launch, bar those that only give a buffer its size.
  TermSet Used;
};

} // namespace

Term Relations::current(Term T) {
  for (Substitution &Map : Applied)
    T = Terms.substitute(T, Map);
  return T;
}

void Relations::apply(Substitution Map) {
  if (Map.empty())
    return;
  forEachTerm(L, [&](Term &T) { T = Terms.substitute(T, Map); });
  Applied.push_back(std::move(Map));
}

/// Replaces answers that a condition makes equal to something else. False if there are none.
bool Relations::unify() {
  Substitution Map;
  TermSet Kept;
  for (Term Condition : L.Conditions) {
    if (Condition->Kind != Op::Equal)
      continue;
    Term Old = withoutCasts(Condition->lhs());
    Term New = withoutCasts(Condition->rhs());
    if (!Answers.contains(Old) || (Answers.contains(New) && New->Id > Old->Id))
      std::swap(Old, New);
    // A count will become a product of sizes, so it only takes the place of another count.
    if (!Answers.contains(Old) || Counts.contains(Old) != Counts.contains(New) || New->Type.Float ||
        Map.contains(Old) || Kept.contains(Old))
      continue;
    TermSet Leaves = leavesOf(New, OnInput | OnUnknown);
    if (Leaves.contains(Old) || llvm::any_of(Leaves, [&](Term Leaf) { return Map.contains(Leaf); }))
      continue;
    Map[Old] = Terms.cast(New, Old->Type);
    Kept.insert(Leaves.begin(), Leaves.end());
  }
  bool Found = !Map.empty();
  apply(std::move(Map));
  return Found;
}

std::optional<Integer> Relations::rankOf(Source *Tensor) {
  Term Rank = asked(Tensor, "dim()");
  Rank = Rank ? current(Rank) : nullptr;
  return Rank && Rank->isConstant() && Rank->Value <= MaxRank ? std::optional(Rank->Value)
                                                              : std::nullopt;
}

void Relations::countFromFront(Source *S) {
  Integer Rank = rankOf(S).value_or(0);
  for (Integer Axis = 0; Axis < Rank; ++Axis)
    if (Term Last = asked(S, keyFor("size", Axis - Rank)))
      if (Term First = current(Tensor(M, Value::lazy(S)).size(Axis)); First != current(Last))
        L.Conditions.push_back(Terms.binary(Op::Equal, current(Last), First));
}

Term Relations::unknownFor(Term Leaf, const Twine &Label) {
  return M.Known
      .ask(Question(Leaf).add(Terms.save(Label).data()),
           [&] {
             Value Rest = M.Objects.unknown(
                 Reason::UnrelatedInputs,
                 "nothing says how many dimensions a tensor has, or how it is laid out");
             Rest.Rest->Name = Terms.save(Label);
             return Value::number(M.Objects.asNumber(Rest, LongType));
           })
      .Number;
}

/// The size of an axis that is chosen at run time, if no other is asked for. If another is, the two
/// may be one, and \p Map makes it unknown.
Term Relations::chosenSize(Source *S, Substitution &Map) {
  Extents Chosen;
  size_t Asked = 0;
  for (const auto &[Key, Answer] : S->Children) {
    StringRef Axis = Key;
    if (!isUsed(Answer->AsNumber) || !(Axis.consume_front("size(") || Axis.starts_with("stride(")))
      continue;
    ++Asked;
    if (int Number = 0; Key.starts_with("size(") && Axis.drop_back().getAsInteger(10, Number))
      Chosen.push_back(Answer->AsNumber);
  }
  if (Asked == 1 && Chosen.size() == 1)
    return current(Chosen.front());
  llvm::sort(Chosen, [](Term A, Term B) { return A->Id < B->Id; });
  for (Term Size : Chosen)
    if (Size->Kind == Op::Input && current(Size) == Size) {
      Value Unknown =
          M.Objects.unknown(Reason::UntrackedMemory, "a tensor's axis is chosen at run time");
      Unknown.Rest->Name = Size->Name;
      Map[Size] = M.Known
                      .ask(Question(Size),
                           [&] { return Value::number(M.Objects.asNumber(Unknown, LongType)); })
                      .Number;
    }
  return nullptr;
}

/// Gives the count and the strides in terms of the sizes, for a tensor that is laid out by rows.
void Relations::multiplyOut(Source *S, Substitution &Map) {
  std::optional<Integer> Rank = rankOf(S);
  Tensor Shape(M, Value::lazy(S));
  auto Later = [&](Integer From, Integer To, bool Create) {
    Extents Sizes;
    for (Integer Axis = From; Axis < To; ++Axis)
      if (Create || isUsed(asked(S, keyFor("size", Axis))))
        Sizes.push_back(current(Shape.size(Axis)));
    return Sizes;
  };
  for (Integer Axis = -MaxRank; Axis < MaxRank; ++Axis) {
    Term Stride = asked(S, keyFor("stride", Axis));
    if (!Stride || current(Stride) != Stride)
      continue;
    Integer End = Axis < 0 ? 0 : Rank.value_or(MaxRank + 1);
    Extents Sizes = Later(Axis + 1, End, /*Create=*/false);
    Map[Stride] =
        Integer(Sizes.size()) == End - Axis - 1
            ? product(Terms, Sizes)
            : unknownFor(Stride, Stride->Kind == Op::Input ? Stride->Name : Terms.labelOf(Stride));
  }

  Term Chosen = chosenSize(S, Map);
  Term Count = asked(S, "numel()");
  if (!Count || current(Count) != Count)
    return;
  if (Term Rows = asked(S, keyFor("size", 0)); isUsed(Rows))
    for (BufferArgument &Argument : llvm::make_second_range(L.Buffers))
      if (Argument.Bytes && leavesOf(Argument.Bytes, OnInput).contains(Count))
        Argument.Rows = current(Rows);
  Extents Sizes = Later(Rank ? 0 : -MaxRank, Rank.value_or(MaxRank), /*Create=*/false);
  if (Chosen) {
    Sizes = {Chosen};
    Rank.reset();
  }
  if (Rank && (Integer(Sizes.size()) == *Rank || (Used.contains(Count) && !Sizes.empty())))
    Map[Count] = product(Terms, Later(0, *Rank, /*Create=*/true));
  else if (Used.contains(Count) && !Sizes.empty())
    Map[Count] = Terms.wide(Op::Mul, product(Terms, Sizes),
                            unknownFor(Count, "the other sizes of " + S->Name));
  else if (!Used.contains(Count))
    for (BufferArgument &Argument : llvm::make_second_range(L.Buffers))
      if (Argument.Bytes && leavesOf(Argument.Bytes, OnInput | OnUnknown).contains(Count))
        Argument.Bytes = nullptr;
}

/// Those that gave the launch an answer. A dispatch leaves thousands that served other launches.
SmallVector<Source *> Relations::tensorsInUse() {
  SmallVector<Term, 32> Roots;
  forEachTerm(L, [&](Term &T) { Roots.push_back(T); });
  llvm::DenseSet<Term> Parts;
  walk(Roots, [&](Term T) { return Parts.insert(T).second; });
  return llvm::to_vector(llvm::make_filter_range(M.Host->tensors(), [&](const Source *S) {
    return llvm::any_of(S->Children,
                        [&](const auto &Entry) { return Parts.contains(Entry.second->AsNumber); });
  }));
}

void Relations::findUsed() {
  Launch Sizes = L;
  Sizes.Buffers.clear();
  SmallVector<Term, 32> Roots;
  forEachTerm(Sizes, [&](Term &T) { Roots.push_back(T); });
  Used = leavesOf(Roots, OnInput | OnUnknown);
}

/// Most checks of a tensor are of a flag that nothing else looks at, and so restrict nothing.
void Relations::dropIdleConditions() {
  auto FlagOf = [](Term T) {
    T = T->Kind == Op::Not ? T->lhs() : T;
    return T->Kind == Op::Input ? T : nullptr;
  };
  SmallVector<Term> Flags;
  llvm::copy_if(L.Conditions, std::back_inserter(Flags), FlagOf);
  llvm::erase_if(L.Conditions, [&](Term T) { return T->is(1) || FlagOf(T); });
  findUsed();
  for (Term Flag : Flags)
    if (Used.contains(FlagOf(Flag)) || llvm::is_contained(Flags, Terms.negation(Flag)))
      L.Conditions.push_back(Flag);
}

void Relations::run() {
  static constexpr unsigned MaxRounds = 6;
  SmallVector<Source *> Tensors = tensorsInUse();
  auto UnifyAll = [&] {
    for (const Source *S : Tensors)
      for (const auto &[Key, Answer] : S->Children)
        if (Answer->AsNumber && Answer->AsNumber->isLeaf() && Answer->AsNumber->Type == LongType) {
          Answers.insert(Answer->AsNumber);
          if (Key == "numel()")
            Counts.insert(Answer->AsNumber);
        }
    for (unsigned Round = 0; Round < MaxRounds && unify(); ++Round)
      ;
  };
  UnifyAll();
  for (Source *S : Tensors)
    countFromFront(S);
  UnifyAll();
  dropIdleConditions();
  Substitution Products;
  for (Source *S : Tensors)
    multiplyOut(S, Products);
  apply(std::move(Products));
}

void relateTensors(Machine &M, Launch &L) { Relations(M, L).run(); }

} // namespace dimcheck
