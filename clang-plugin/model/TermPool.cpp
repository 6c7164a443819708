#include "model/TermPool.h"
#include "model/Arithmetic.h"
#include "model/Traversal.h"

namespace dimcheck {

static unsigned hashOf(Term T) {
  uint64_t Mixed = static_cast<uint64_t>(T->Value) * 131 + static_cast<uint64_t>(T->Kind);
  for (Term Operand : T->Operands)
    Mixed = Mixed * 0x9E3779B97F4A7C15ULL + (Operand ? Operand->Id : T->Type.Bits);
  return (Mixed * 0x9E3779B97F4A7C15ULL) >> 33; // A DenseSet reserves the highest values.
}

bool TermPool::ByContents::isEqual(Hashed A, Hashed B) {
  auto Contents = [](Term T) { return std::tie(T->Kind, T->Type, T->Value, T->Operands); };
  return A.first == B.first && (A.second == B.second || Contents(A.second) == Contents(B.second));
}

Node *TermPool::allocate(const Node &Prototype) {
  auto *N = new (Arena.Allocate<Node>()) Node(Prototype);
  N->Id = Count++;
  N->Reach |= N->Direct;
  for (Term Operand : N->Operands) {
    if (!Operand)
      continue;
    if (!N->isLeaf())
      N->Direct |= Operand->Direct;
    N->Reach |= Operand->Reach;
    N->Newest = std::max(N->Newest, Operand->Newest);
    N->Depth = std::max<uint16_t>(N->Depth, Operand->Depth + 1);
  }
  return N;
}

Term TermPool::intern(const Node &Prototype) {
  auto [Entry, New] = Interned.insert({hashOf(&Prototype), &Prototype});
  if (New)
    Entry->second = allocate(Prototype);
  return Entry->second;
}

Term TermPool::make(Op Kind, NumberType Type, Term A, Term B, Term C) {
  Node N;
  N.Kind = Kind;
  N.Type = Type;
  N.Operands = {A, B, C};
  for (Term Operand : N.Operands)
    if (Operand && Operand->Depth >= MaxDepth)
      return unknown(Type, Reason::TooComplex, "an expression is too deeply nested", 0,
                     {A, B ? B : A, C ? C : A});
  return intern(N);
}

Term TermPool::constant(Integer Value, NumberType Type) {
  size_t Mixed = static_cast<size_t>(Value) * 5 + size_t{Type.Bits} * 3 + Type.Signed;
  Term &Recent = RecentConstants[Mixed % RecentConstants.size()];
  if (Recent && Recent->Value == Value && Recent->Type == Type)
    return Recent;
  Node N;
  N.Type = Type;
  N.Value = Type.Float ? Value : Type.wrap(Value);
  return Recent = intern(N);
}

Term TermPool::real(double Value, NumberType Type) {
  return cast(constant(fromDouble(Value), DoubleType), Type);
}

Term TermPool::special(Register R, unsigned Axis) {
  Node N;
  N.Kind = Op::Register;
  N.Type = UnsignedType;
  N.Value = N.Direct = on(R, Axis);
  static constexpr std::array<std::array<llvm::StringRef, NumAxes>, 4> Names{
      {{"threadIdx.x", "threadIdx.y", "threadIdx.z"},
       {"blockIdx.x", "blockIdx.y", "blockIdx.z"},
       {"blockDim.x", "blockDim.y", "blockDim.z"},
       {"gridDim.x", "gridDim.y", "gridDim.z"}}};
  N.Name = Names[static_cast<unsigned>(R)][Axis];
  return intern(N);
}

static Dependencies dependencyOf(Op Kind) {
  switch (Kind) {
  case Op::Counter:
    return OnCounter;
  case Op::Input:
    return OnInput;
  case Op::Parameter:
    return OnParameter;
  case Op::Data:
    return OnData;
  case Op::Exchange:
    return OnExchange;
  default:
    return OnUnknown;
  }
}

Term TermPool::leaf(Op Kind, NumberType Type, const llvm::Twine &Name, llvm::ArrayRef<Term> From) {
  Node N;
  N.Kind = Kind;
  N.Type = Type;
  N.Name = save(Name);
  N.Why = Kind == Op::Unknown ? Reason::Unsupported : Reason::None;
  return leafLike(N, From);
}

Term TermPool::unknown(NumberType Type, Reason Why, const llvm::Twine &Text, Location Loc,
                       llvm::ArrayRef<Term> From) {
  Node N;
  N.Kind = Op::Unknown;
  N.Type = Type;
  N.Name = save(Text);
  N.Why = Why;
  N.Value = Loc;
  return leafLike(N, From);
}

Term TermPool::leafLike(Node N, llvm::ArrayRef<Term> From) {
  N.Operands = {};
  N.Reach = N.Depth = 0;
  N.Direct = dependencyOf(N.Kind);
  N.Newest = N.uses(OnCounter | OnOpaque) ? Count : 0;

  // A leaf only needs to know which other leaves it came from, so deep terms are flattened.
  llvm::SmallVector<Term> Sources;
  for (Term T : From) {
    if (!T || T->isConstant())
      continue;
    if (T->Depth < MaxDepth) {
      Sources.push_back(T);
      continue;
    }
    N.Reach |= T->Reach;
    auto [Leaves, IsNew] = Flattened.try_emplace(T);
    if (IsNew)
      Leaves->second = leavesOf(T, OnInput | OnParameter).takeVector();
    llvm::append_range(Sources, Leaves->second);
  }
  while (Sources.size() > N.Operands.size()) {
    llvm::SmallVector<Term> Groups;
    for (llvm::ArrayRef<Term> Rest = Sources; !Rest.empty();) {
      llvm::ArrayRef<Term> Group = Rest.take_front(N.Operands.size());
      Groups.push_back(leafLike(N, Group));
      Rest = Rest.drop_front(Group.size());
    }
    Sources = std::move(Groups);
  }
  llvm::copy(Sources, N.Operands.begin());
  return allocate(N);
}

Term TermPool::input(NumberType Type, const llvm::Twine &Name, InputKind Origin, Integer Typical,
                     unsigned Owner) {
  Node N;
  N.Kind = Op::Input;
  N.Type = Type;
  N.Name = save(Name);
  N.Direct = OnInput;
  N.Origin = Origin;
  N.Value = Typical;
  N.Owner = Owner;
  return allocate(N);
}

Term TermPool::all(llvm::ArrayRef<Term> Conditions) {
  if (Conditions.size() <= 1)
    return Conditions.empty() ? boolean(true) : Conditions.front();
  size_t Half = Conditions.size() / 2;
  return binary(Op::And, all(Conditions.take_front(Half)), all(Conditions.drop_front(Half)));
}

Term TermPool::substitute(Term T, Substitution &Map) {
  if (auto Found = Map.find(T); Found != Map.end())
    return Found->second;
  if (!T->lhs())
    return T;
  std::array<Term, 3> New{};
  for (unsigned I = 0; I < New.size(); ++I)
    New[I] = T->Operands[I] ? substitute(T->Operands[I], Map) : nullptr;

  Term Result = nullptr;
  if (New == T->Operands)
    Result = T;
  else if (T->isLeaf())
    Result = leafLike(*T, New);
  else if (T->Kind == Op::Cast)
    Result = cast(New[0], T->Type);
  else if (T->Kind == Op::Select)
    Result = select(New[0], New[1], New[2]);
  else
    Result = New[1] ? binary(T->Kind, New[0], New[1]) : unary(T->Kind, New[0]);
  if (llvm::StringRef Name = T->Kind == Op::Unknown ? labelOf(T) : ""; !Name.empty())
    label(Result, Name);
  return Map[T] = Result;
}

} // namespace dimcheck
