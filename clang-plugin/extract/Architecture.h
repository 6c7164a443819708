// Device code is read for one architecture, and the host may choose a launch by the architecture
// too. The two must then be held to the same one.

#ifndef DIMCHECK_EXTRACT_ARCHITECTURE_H
#define DIMCHECK_EXTRACT_ARCHITECTURE_H

#include "model/Launch.h"
#include "clang/AST/ASTContext.h"
#include <set>

namespace dimcheck {

class Architecture {
public:
  explicit Architecture(const clang::ASTContext &Context) : Context(Context) {}

  /// The compute capability for which device code was parsed, as in 86.
  unsigned parsed() const;
  /// Whether the code of \p Definition may be different for another one.
  static bool mayChange(const clang::FunctionDecl &Definition);

  /// Makes \p L hold only on the parsed architecture. \p Known are inputs that are parts of it,
  /// each with its value. Any other input is taken for it if it is only compared, and as
  /// `__CUDA_ARCH__` is.
  void assume(Launch &L, llvm::MapVector<Term, Term> Known, TermPool &Terms);

private:
  /// How many times larger `__CUDA_ARCH__` is than a value that is compared with \p Limits. Zero
  /// unless all are compute capabilities, and device code tests for one of them.
  unsigned scaleOf(llvm::ArrayRef<Integer> Limits);

  const clang::ASTContext &Context;
  std::optional<std::set<Integer>> Thresholds;
};

} // namespace dimcheck

#endif
