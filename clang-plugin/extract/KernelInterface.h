#ifndef DIMCHECK_EXTRACT_KERNELINTERFACE_H
#define DIMCHECK_EXTRACT_KERNELINTERFACE_H

#include "model/KernelSummary.h"
#include "clang/AST/Decl.h"

namespace dimcheck {

class Extraction;

/// Something that a kernel reads, and that its launch supplies.
struct ParameterSlot {
  /// In place of a parameter's index: the extents of the cluster.
  static constexpr unsigned Cluster = ~0U;
  unsigned Parameter = 0;
  /// A device variable, in place of a parameter.
  const clang::VarDecl *Symbol = nullptr;
  /// The class that the parameter points to, if this is a member of the object there.
  const clang::CXXRecordDecl *Class = nullptr;
  /// The members that lead to it. "#pointee" follows a pointer.
  llvm::SmallVector<llvm::StringRef, 2> Keys;
  llvm::StringRef Name;
  /// It lies in device memory, and in memory that the kernel writes too.
  bool InMemory = false;
  bool Overwritten = false;

  Term Number = nullptr;
  const Buffer *Pointee = nullptr;
  Term NonNull = nullptr;
  bool WritesPointee = false;
};

struct KernelInterface {
  using Extents = std::array<Integer, NumAxes>;

  const KernelSummary *Summary = nullptr;
  std::vector<ParameterSlot> Slots;
  /// The device variables that it may change.
  llvm::SmallVector<const clang::Decl *, 2> WrittenSymbols;
  /// What the kernel's attributes fix.
  std::optional<Extents> Block;
  std::optional<Extents> Cluster;
  bool GridCountsClusters = false;
  /// Its code may be different for another architecture.
  bool DependsOnArchitecture = false;
};

/// Fills in \p Summary. \p Kernel is null for a kernel that is not known.
KernelInterface summarise(Extraction &File, const clang::FunctionDecl *Kernel,
                          KernelSummary &Summary);

} // namespace dimcheck

#endif
