#ifndef DIMCHECK_TOOL_RUN_USAGE_H
#define DIMCHECK_TOOL_RUN_USAGE_H

#include "tool/run/TextDeclarations.h"
#include "llvm/ADT/SetVector.h"

namespace dimcheck::tool {

using DeclarationList = llvm::ArrayRef<const TextDeclaration *>;
using DeclarationSet = llvm::SetVector<const TextDeclaration *>;

inline bool isMacro(const TextDeclaration *D) { return D->IsMacro; }

/// Those of \p All that have a word which passes \p Test, or that lead to one which has.
DeclarationSet leadingTo(const TextDeclarations &Text, DeclarationList All,
                         llvm::function_ref<bool(const Word &)> Test);

/// Spreads from the declarations that are used to those that they name.
class Usage {
public:
  /// A method among \p Virtual is used once it is named, though nothing names its class.
  Usage(const TextDeclarations &Text, DeclarationList All,
        const llvm::DenseSet<llvm::StringRef> &Virtual);

  void use(const TextDeclaration *D) { Used.insert(D); }
  void name(llvm::StringRef Name);
  void spread();

  bool isUsed(const TextDeclaration *D) const { return Used.contains(D); }
  bool isNamed(llvm::StringRef Name) const { return Name.empty() || Named.contains(Name); }

private:
  bool isReady(const TextDeclaration &D) const;
  void addPiece(llvm::StringRef Piece);
  void read(const TextDeclaration &D);
  bool mayBePasted(llvm::StringRef Name) const;

  const llvm::DenseSet<llvm::StringRef> &Virtual;
  llvm::DenseMap<llvm::StringRef, llvm::SmallVector<const TextDeclaration *, 1>> Waiting,
      Expansions;
  llvm::DenseSet<llvm::StringRef> Named, Pasting, Pieces;
  DeclarationSet Used;
  size_t Spread = 0; ///< How many of those have been read.
};

} // namespace dimcheck::tool

#endif
