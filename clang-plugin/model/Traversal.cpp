#include "model/Traversal.h"
#include <vector>

namespace dimcheck {

namespace {

/// A set of the terms of one pool. It borrows a table by Id, which is far quicker than hashing.
class TermMarks {
public:
  TermMarks() {
    if (!Spare.empty()) {
      Own = std::move(Spare.back());
      Spare.pop_back();
    }
    if (++Own.Mark == 0)
      Own = {{}, 1};
  }
  ~TermMarks() { Spare.push_back(std::move(Own)); }

  bool insert(Term T) {
    if (T->Id >= Own.ById.size())
      Own.ById.resize(T->Id + 1);
    return std::exchange(Own.ById[T->Id], Own.Mark) != Own.Mark;
  }

private:
  struct Table {
    std::vector<unsigned> ById;
    unsigned Mark = 0;
  };
  static inline thread_local std::vector<Table> Spare;
  Table Own;
};

} // namespace

void walk(llvm::ArrayRef<Term> Roots, llvm::function_ref<bool(Term)> Visit) {
  TermMarks Seen;
  llvm::SmallVector<Term, 32> Pending(Roots.rbegin(), Roots.rend());
  while (!Pending.empty()) {
    Term T = Pending.pop_back_val();
    if (T && Seen.insert(T) && Visit(T))
      Pending.append(T->Operands.rbegin(), T->Operands.rend());
  }
}

TermSet leavesOf(llvm::ArrayRef<Term> Roots, Dependencies Kinds) {
  TermSet Leaves;
  walk(Roots, [&](Term T) {
    if (T->isLeaf() && T->uses(Kinds))
      Leaves.insert(T);
    return T->reaches(Kinds);
  });
  return Leaves;
}

TermSet directLeavesOf(llvm::ArrayRef<Term> Roots, Dependencies Kinds) {
  TermSet Leaves;
  walk(Roots, [&](Term T) {
    if (T->isLeaf() && T->uses(Kinds))
      Leaves.insert(T);
    return !T->isLeaf() && T->uses(Kinds);
  });
  return Leaves;
}

bool anyNode(Term Root, llvm::function_ref<bool(Term)> Test) {
  bool Found = false;
  walk(Root, [&](Term T) {
    Found = Found || Test(T);
    return !Found && !T->isLeaf();
  });
  return Found;
}

llvm::StringRef unknownIn(Term T) {
  while (T->uses(OnUnknown) && !T->isLeaf())
    T = *llvm::find_if(T->Operands, [](Term Operand) { return Operand->uses(OnUnknown); });
  return T->uses(OnUnknown) ? T->Name : "";
}

void appendConjuncts(TermPool &Pool, Term Condition, llvm::SmallVectorImpl<Term> &Out) {
  TermSet Parts;
  Parts.insert(Condition);
  for (size_t I = 0; I < Parts.size(); ++I) {
    Term T = Parts[I];
    if (T->Kind == Op::And) {
      Parts.insert(T->lhs());
      Parts.insert(T->rhs());
    } else if (T->Kind == Op::Not && T->lhs()->Kind == Op::Or) {
      Parts.insert(Pool.negation(T->lhs()->lhs()));
      Parts.insert(Pool.negation(T->lhs()->rhs()));
    } else if ((T->Kind == Op::Less || T->Kind == Op::LessEqual) &&
               withoutCasts(T->rhs())->Kind == Op::Min && !T->rhs()->Type.Float) {
      Term Least = withoutCasts(T->rhs());
      Parts.insert(Pool.binary(T->Kind, T->lhs(), Least->lhs()));
      Parts.insert(Pool.binary(T->Kind, T->lhs(), Least->rhs()));
    } else if ((T->Kind == Op::Less || T->Kind == Op::LessEqual) &&
               withoutCasts(T->lhs())->Kind == Op::Max && T->lhs()->uses(OnThread) &&
               !T->lhs()->Type.Float && T->rhs()->isConstant()) {
      Term Most = withoutCasts(T->lhs());
      Parts.insert(Pool.binary(T->Kind, Most->lhs(), T->rhs()));
      Parts.insert(Pool.binary(T->Kind, Most->rhs(), T->rhs()));
    } else if (!T->is(1)) {
      Out.push_back(T);
    }
  }
}

} // namespace dimcheck
