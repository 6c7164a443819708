#ifndef DIMCHECK_EXTRACT_EXTRACTION_H
#define DIMCHECK_EXTRACT_EXTRACTION_H

#include "extract/DefinitionFinder.h"
#include "extract/SourceIndex.h"

namespace dimcheck {

/// A part of a kernel's parameter that the kernel reads.
struct ParameterSlot {
  unsigned Parameter = 0;
  /// The members that lead to it.
  llvm::SmallVector<llvm::StringRef, 2> Keys;
  Term Number = nullptr;
  const Buffer *Pointee = nullptr;
  Term NonNull = nullptr;
};

struct KernelInterface {
  const KernelSummary *Summary = nullptr;
  std::vector<ParameterSlot> Slots;
};

/// What the evaluations of one file share.
struct Extraction {
  Extraction(clang::ASTContext &Context, const DefinitionFinder &Finder, FileModel &Model)
      : Context(Context), Finder(Finder), Model(Model), Index(Context) {}

  /// The summary of \p Kernel, made on first use. Null stands for a kernel that is not known.
  const KernelInterface &kernel(const clang::FunctionDecl *Kernel);
  /// The body of a function of the user's, here or in another file. Null if there is none.
  const clang::FunctionDecl *definitionOf(const clang::FunctionDecl *Function, bool LookElsewhere);

  clang::ASTContext &Context;
  const DefinitionFinder &Finder;
  FileModel &Model;
  SourceIndex Index;
  /// Evaluate as if each comma's fix were applied.
  bool RepairCommas = false;
  /// The functions that ran out of steps, and are not tried again.
  llvm::DenseSet<const clang::FunctionDecl *> TooCostly;
  /// The variables that each loop is known to change.
  llvm::DenseMap<const clang::Stmt *, llvm::SmallVector<const clang::ValueDecl *, 2>> LoopVariables;

private:
  std::unique_ptr<KernelInterface> summarise(const clang::FunctionDecl *Kernel);

  llvm::DenseMap<const clang::FunctionDecl *, std::unique_ptr<KernelInterface>> Kernels;
  llvm::DenseMap<const clang::FunctionDecl *, const clang::FunctionDecl *> Elsewhere;
};

/// Models the launches of a translation unit. \p Finder may be empty.
void extractModel(clang::ASTContext &Context, const DefinitionFinder &Finder, FileModel &Model);

} // namespace dimcheck

#endif
