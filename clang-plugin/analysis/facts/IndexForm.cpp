#include "analysis/facts/IndexForm.h"

namespace dimcheck {

IndexForm::IndexForm(Term Index) {
  static constexpr Dependencies Varies = OnVarying | OnOpaque;
  Polynomial Whole = Polynomial::of(Index);
  Rest = Whole.partOn(Varies);
  Base = Whole - Rest;
  for (Term Leaf : directLeavesOf(Index, OnVarying)) {
    auto [Scale, Others] = Rest.split(Leaf);
    Polynomial Mixed = Scale.partOn(Varies);
    if (Mixed == Scale)
      continue;
    Digits.push_back({Leaf, Scale - Mixed});
    Rest = Others + Mixed * Polynomial::of(Leaf);
  }
}

const Polynomial *IndexForm::strideOf(Term Leaf) const {
  for (const Polynomial::Product &Part : Rest.products())
    if (leavesOf(Part.Atoms, Leaf->Direct).contains(Leaf))
      return nullptr;
  const Digit *Found = llvm::find_if(Digits, [&](const Digit &D) { return D.Leaf == Leaf; });
  return Found == Digits.end() ? nullptr : &Found->Stride;
}

bool stridesBy(Term T, Dependencies Registers) {
  auto Steps = [&](Term Round, Term Stride) {
    return Round->uses(OnCounter) && !Round->uses(OnThread) && Stride->uses(Registers);
  };
  return T->uses(OnCounter) && anyNode(T, [&](Term Part) {
           return Part->Kind == Op::Mul &&
                  (Steps(Part->lhs(), Part->rhs()) || Steps(Part->rhs(), Part->lhs()));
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

} // namespace dimcheck
