#include "analysis/search/InputSpace.h"
#include "analysis/search/LocalSearch.h"
#include "model/Arithmetic.h"

namespace dimcheck {

InputSpace::InputSpace(Valuation &Values, const TermSet &Relevant,
                       llvm::ArrayRef<Term> PathConditions)
    : Values(Values), Inputs(Relevant) {
  llvm::SmallDenseMap<Term, llvm::SmallVector<Term, 2>, 8> ConditionsOf;
  for (Term Condition : PathConditions)
    for (Term Input : directInputsOf(Condition))
      ConditionsOf[Input].push_back(Condition);
  TermSet Connected;
  for (size_t Next = 0; Next != Inputs.size(); ++Next) {
    Mentions.push_back(ConditionsOf.lookup(Inputs[Next]));
    for (Term Condition : Mentions.back())
      if (Connected.insert(Condition))
        Inputs.set_union(directInputsOf(Condition));
  }
  Conditions.assign(Connected.begin(), Connected.end());
  for (auto [Index, Tests] : llvm::enumerate(Mentions))
    for (Term Condition : Tests)
      Mentioned.try_emplace(Condition, Inputs.size()).first->second.set(Index);
}

/// A floating-point input is only ever given whole values.
static Integer encoded(Term Input, Integer Value) {
  return Input->Type.Float ? fromDouble(static_cast<double>(Value)) : Value;
}

Assignment InputSpace::uniform(Integer Value) const {
  Assignment Result;
  for (Term Input : Inputs)
    if (Input->Origin == InputKind::Size || Input->Origin == InputKind::Earlier)
      Result.push_back(std::min(Value, Input->Type.max()));
    else
      Result.push_back(Input->Origin == InputKind::Arguments ? 1 : Input->Value);
  return Result;
}

void InputSpace::apply(const Assignment &Chosen) {
  for (auto [Input, Value] : llvm::zip(Inputs, Chosen))
    Values.set(Input, encoded(Input, Value));
}

bool InputSpace::allows(Term Condition) {
  return Condition->uses(OnOpaque) ? !Values.fails(Condition) : Values.holds(Condition);
}

bool InputSpace::isMet() {
  return llvm::all_of(Conditions, [&](Term Condition) { return allows(Condition); });
}

llvm::ArrayRef<Term> InputSpace::operationsNear(size_t Index) {
  auto [Entry, New] = Operations.try_emplace(Index);
  std::vector<Term> &Found = Entry->second;
  if (New)
    walk(Mentions[Index], [&](Term T) {
      bool Operates = !T->isLeaf() && T->uses(OnInput);
      if (Operates && T->rhs())
        Found.push_back(T);
      return Operates;
    });
  return Found;
}

/// Values that the conditions suggest for an input, nearest to \p Wanted first.
Assignment InputSpace::alternatives(size_t Index, Integer Wanted) {
  llvm::SmallDenseSet<uint64_t, 128> Known;
  Assignment Result;
  // A DenseSet reserves the highest values.
  Integer Highest = std::min(Inputs[Index]->Type.max(), LongType.max());
  auto Suggest = [&](std::initializer_list<Integer> Some) {
    for (Integer V : Some)
      if (V >= 0 && V <= Highest && V != Wanted && Known.insert(V).second)
        Result.push_back(V);
  };
  Suggest({0, 1, 2, 32, 256, 1024, 4096});
  for (Term T : operationsNear(Index)) {
    for (unsigned Side = 0; Side < 2; ++Side) {
      Term Other = T->Operands[1 - Side];
      std::optional<Integer> V = Other->Type.Float ? std::nullopt : Values.value(Other);
      if (!V || !T->Operands[Side]->uses(OnInput))
        continue;
      Integer Step = T->Kind == Op::BitAnd ? *V + 1 : *V;
      Suggest({*V - 1, *V, *V + 1});
      if (!Other->isConstant())
        Suggest({*V / 1024 * 1024, (*V / 1024 + 1) * 1024});
      if ((T->Kind == Op::Rem || T->Kind == Op::BitAnd || T->Kind == Op::Div) && Step > 0)
        for (Integer Rest : {0, 1})
          Suggest({Wanted / Step * Step + Rest, (Wanted / Step + 1) * Step + Rest});
    }
  }
  // Zero is the last resort, because most launches mean nothing for it.
  auto Distance = [&](Integer V) {
    return std::tuple(V == 0, std::max(V - Wanted, Wanted - V), V);
  };
  llvm::sort(Result, [&](Integer A, Integer B) { return Distance(A) < Distance(B); });
  return Result;
}

std::optional<Integer> InputSpace::solveFor(llvm::ArrayRef<size_t> Order) {
  if (SolvesLeft == 0)
    return std::nullopt;
  Term Input = Inputs[Order.front()];
  llvm::SmallVector<Term> Settled;
  for (Term Condition : Mentions[Order.front()])
    if (!Condition->uses(OnOpaque) && llvm::none_of(Order.drop_front(), [&](size_t Later) {
          return Mentioned[Condition][Later];
        }))
      Settled.push_back(Condition);
  // Alternatives have the other values that one condition can call for.
  bool Scales = llvm::any_of(operationsNear(Order.front()),
                             [](Term T) { return T->Kind == Op::Div || T->Kind == Op::Mul; });
  if (!Input->isSize() || Input->Type.Float || Settled.empty() || !Scales)
    return std::nullopt;
  --SolvesLeft;
  Box Space;
  Space.set(Input, 1, std::min(Input->Type.max(), IntType.max()));
  if (solve(Values, Space, Settled, /*MaxBoxes=*/100) != Answer::Found)
    return std::nullopt;
  return Values.range(Input).Low;
}

bool InputSpace::assign(llvm::ArrayRef<size_t> Order, Assignment &Chosen, unsigned &Tries,
                        llvm::SmallBitVector &Blamed) {
  auto Meets = [&](llvm::ArrayRef<Term> Tested) {
    const Term *Failed =
        llvm::find_if(Tested, [&](Term C) { return Order.empty() ? !allows(C) : Values.fails(C); });
    if (Failed != Tested.end())
      Blamed |= Mentioned[*Failed];
    return Failed == Tested.end();
  };
  if (Order.empty())
    return Meets(Conditions);
  size_t Index = Order.front();
  Term Input = Inputs[Index];
  auto Free = [&] { Values.set(Input, 0, Input->Type.max()); };
  auto Try = [&](Integer Value) {
    if (Tries == 0)
      return false;
    --Tries;
    Values.set(Input, encoded(Input, Value));
    llvm::SmallBitVector Later(Inputs.size());
    if (!Meets(Mentions[Index]) || !assign(Order.drop_front(), Chosen, Tries, Later)) {
      Blamed |= Later;
      return false;
    }
    Chosen[Index] = Value;
    return true;
  };
  if (Try(Chosen[Index]))
    return true;
  Free();
  // Another value cannot help if no condition that failed has this input.
  if (Tries > 0 && Blamed[Index]) {
    if (llvm::any_of(alternatives(Index, Chosen[Index]), Try))
      return true;
    if (std::optional<Integer> Solved = Tries > 0 ? solveFor(Order) : std::nullopt;
        Solved && Try(*Solved))
      return true;
  }
  Free();
  return false;
}

std::optional<Assignment> InputSpace::repair(Assignment Wanted, Term First) {
  apply(Wanted);
  if (isMet())
    return Wanted;
  if (IsTangled)
    return searchLocally(*this, Values, std::move(Wanted), First);
  llvm::SmallVector<size_t> Order;
  // An input that must equal a formula of others is chosen after them.
  llvm::SmallVector<size_t> Followers;
  for (size_t Index = 0; Index < Inputs.size(); ++Index) {
    if (Mentions[Index].empty())
      continue;
    auto Defines = [&](Term C) {
      return C->Kind == Op::Equal &&
             (withoutCasts(C->lhs()) == Inputs[Index] || withoutCasts(C->rhs()) == Inputs[Index]);
    };
    if (Inputs[Index] == First)
      Order.insert(Order.begin(), Index);
    else
      (llvm::any_of(Mentions[Index], Defines) ? Followers : Order).push_back(Index);
    Values.set(Inputs[Index], 0, Inputs[Index]->Type.max());
  }
  llvm::append_range(Order, Followers);
  SolvesLeft = 2;
  unsigned Tries = 100 + 8 * Order.size();
  llvm::SmallBitVector Blamed(Inputs.size());
  return assign(Order, Wanted, Tries, Blamed) ? std::optional(Wanted) : std::nullopt;
}

Answer InputSpace::search(Integer Highest, llvm::ArrayRef<Term> More, Assignment &Found) {
  Box Space;
  for (Term Input : Inputs) {
    if (Input->Type.Float)
      return Answer::GaveUp;
    Space.set(Input, 0, std::min(Highest, Input->Type.max()));
  }
  llvm::SmallVector<Term> All;
  llvm::copy_if(Conditions, std::back_inserter(All), [](Term C) { return !C->uses(OnOpaque); });
  llvm::append_range(All, More);
  Answer Result = solve(Values, Space, All);
  Found.clear();
  for (Term Input : Inputs)
    Found.push_back(Values.range(Input).Low);
  return Result;
}

bool InputSpace::isCapped(Term Input) {
  if (Input->Type.Bits < 32 || Input->Type.Float)
    return false;
  for (Term Other : Inputs)
    Values.set(Other, 0, Other->Type.max());
  // A doubling loop has no value so far on, so an iteration is tried early.
  if (Input->Origin == InputKind::Iteration)
    Values.set(Input, 20);
  else
    Values.set(Input, Integer(1) << 27, Input->Type.max());
  return llvm::any_of(Mentions[indexOf(Input)], [&](Term C) { return Values.fails(C); });
}

TermSet InputSpace::neighbours(const TermSet &Of) const {
  TermSet Result;
  for (Term Input : Of) {
    auto [Entry, IsNew] = Neighbours.try_emplace(Input);
    for (Term Condition : IsNew ? Mentions[indexOf(Input)] : llvm::ArrayRef<Term>())
      if (!Condition->uses(OnOpaque) && Mentioned.at(Condition).count() <= 4)
        Entry->second.set_union(inputsOf(Condition));
    Result.set_union(Entry->second);
  }
  return Result;
}

} // namespace dimcheck
