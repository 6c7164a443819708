#ifndef DIMCHECK_MODEL_TRAVERSAL_H
#define DIMCHECK_MODEL_TRAVERSAL_H

#include "model/TermPool.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SetVector.h"

namespace dimcheck {

using TermSet = llvm::SmallSetVector<Term, 8>;

/// Calls \p Visit once for each distinct node. It descends where \p Visit returns true.
void walk(llvm::ArrayRef<Term> Roots, llvm::function_ref<bool(Term)> Visit);

/// The leaves of the kinds in \p Kinds, also those behind opaque leaves.
TermSet leavesOf(llvm::ArrayRef<Term> Roots, Dependencies Kinds);

inline TermSet inputsOf(llvm::ArrayRef<Term> Roots) { return leavesOf(Roots, OnInput); }

/// The leaves of the kinds in \p Kinds that \p Roots are formulas of.
TermSet directLeavesOf(llvm::ArrayRef<Term> Roots, Dependencies Kinds);

inline TermSet directInputsOf(llvm::ArrayRef<Term> Roots) { return directLeavesOf(Roots, OnInput); }

inline bool isSubset(const TermSet &Part, const TermSet &Whole) {
  return llvm::all_of(Part, [&](Term T) { return Whole.contains(T); });
}

inline bool intersect(const TermSet &A, const TermSet &B) {
  return llvm::any_of(A, [&](Term T) { return B.contains(T); });
}

/// Whether some node of the formula \p Root satisfies \p Test.
bool anyNode(Term Root, llvm::function_ref<bool(Term)> Test);

/// Why \p T is not modelled: the name of its first unknown. Empty if it has none.
llvm::StringRef unknownIn(Term T);

/// Appends conditions whose conjunction is \p Condition. `i < min(a, b)` gives two.
void appendConjuncts(TermPool &Pool, Term Condition, llvm::SmallVectorImpl<Term> &Out);

} // namespace dimcheck

#endif
