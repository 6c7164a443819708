#ifndef DIMCHECK_MODEL_LAUNCH_H
#define DIMCHECK_MODEL_LAUNCH_H

#include "model/KernelSummary.h"
#include "model/TermPool.h"
#include <memory>

namespace dimcheck {

/// Replaces the characters from Begin up to End.
struct Edit {
  Location Begin = 0;
  Location End = 0;
  std::string Text;
};

/// One axis of a grid or a block.
struct Dimension {
  Term Size = nullptr;
  /// It belongs to a whole dim3 that was made out of sight, so it says nothing about intent.
  bool Given = false;
  /// It came through a parameter, so that even a constant 1 is a size, and no absent extent.
  bool Passed = false;
  /// Where the value was chosen.
  Location Chosen = 0;
  /// What it was last divided by. Constant folding cannot erase this. Null if it is no quotient.
  Term Divisor = nullptr;
  /// For a plain quotient that only this launch uses: its value rounded up, and the edit for that.
  Term RoundedUp = nullptr;
  Edit RoundUp;
};

struct Shape {
  std::array<Dimension, NumAxes> Axes;
  /// The variable that the launch names, if it names one.
  llvm::StringRef Name;

  Term operator[](unsigned Axis) const { return Axes[Axis].Size; }
  std::array<Term, NumAxes> sizes() const { return {Axes[0].Size, Axes[1].Size, Axes[2].Size}; }
};

/// What a launch passes for one of the kernel's buffers.
struct BufferArgument {
  /// The bytes from the pointer to the end of its allocation. Null if that is not visible.
  Term Bytes = nullptr;
  Location Allocated = 0;
  /// Bytes is only what the host is seen to clear or copy. The allocation may be larger.
  bool Inferred = false;
  /// Tells the host's buffers apart. Zero if it is not known which this is.
  unsigned Object = 0;
  /// The bytes from the start of that buffer to the pointer.
  Term Offset = nullptr;
  /// The first size of the tensor that it is, even if the others are not known.
  Term Rows = nullptr;
};

/// Host code that reads or writes a buffer, or hands it to a function that is not followed.
struct HostUse {
  unsigned Object = 0;
  Term Offset = nullptr;
  /// The integers that the function is given with it.
  llvm::SmallVector<Term, 2> Numbers;
};

/// A launch in the source, as one chain of callers reaches it with one kernel.
struct Launch {
  Location Site = 0;
  /// The site, or the call of a wrapper that only passes the shape on.
  Location Reported = 0;
  /// The calls that lead to Reported, innermost first.
  llvm::SmallVector<Location, 2> Callers;
  const KernelSummary *Kernel = nullptr;
  Shape Grid;
  Shape Block;
  Term SharedBytes = nullptr;
  /// The value of each Parameter leaf of the kernel.
  Substitution Arguments;
  llvm::SmallDenseMap<const Buffer *, BufferArgument, 4> Buffers;
  /// All of them hold when the launch is reached.
  llvm::SmallVector<Term> Conditions;
  /// The host loops around it, outermost first. Their counters are inputs, and their conditions are
  /// among the launch's.
  llvm::SmallVector<Loop, 2> Loops;
  /// All that the host does to buffers in the evaluation that reached the launch. Launches that
  /// share this belong to one run of the program, and are neighbours in the FileModel.
  std::shared_ptr<const std::vector<HostUse>> Uses;
  /// The most dynamic shared memory that the kernel may have been allowed. Zero for the default.
  Integer SharedLimit = LongType.max();
  /// Some of the file failed to parse, and may have raised that.
  bool MayRaiseUnparsed = false;
  /// The blocks that form a cluster, of which the grid must be a multiple.
  std::array<Integer, NumAxes> Cluster{1, 1, 1};
  /// The comma operators that the grid and block came through.
  llvm::SmallVector<Location, 2> Commas;
  /// Exchanges the grid and block in the source. Empty where that is not possible.
  llvm::SmallVector<Edit, 2> Exchange;
  /// Why the kernel's guards may have other limits than the arguments give them.
  Doubt Assumed;
  /// A guard's limit lies in device memory, and the host only reads or mirrors it. The program may
  /// know more of it than that, so a grid need not follow it.
  bool HasLooseLimit = false;
  /// It is reached through a generic lambda, of whose instances only some were made.
  bool IsSampled = false;
  /// Why the launch cannot be judged at all.
  Doubt Unmodelled;
};

/// A comma operator that drops a size on its way into a dim3.
struct CommaSize {
  Location Operator = 0;
  Location Begin = 0;
  /// Each operand's value if it is constant, and otherwise its text.
  llvm::SmallVector<std::string, 3> Operands;
  /// True for `shape = x, y`. Otherwise it is the last operand that survives.
  bool KeepsFirst = false;
  /// The other arguments, when the comma is one of several that construct the dim3.
  llvm::SmallVector<std::string, 2> Before;
  llvm::SmallVector<std::string, 2> After;
  /// Makes it the dim3 that was written. Empty where no local edit can.
  llvm::SmallVector<Edit, 2> Fix;
};

/// A launch in the source that no Launch describes.
struct LostLaunch {
  Location Site = 0;
  std::string Kernel;
  Doubt Why;
};

struct FileModel {
  TermPool Terms;
  std::deque<KernelSummary> Kernels;
  std::vector<Launch> Launches;
  /// For each of those, a number that it shares with the ones that are reported as one with it.
  std::vector<unsigned> Places;
  std::vector<LostLaunch> Lost;
  std::vector<CommaSize> Commas;
  /// The launches that have commas, as they would be with every comma's Fix applied.
  std::vector<Launch> RepairedLaunches;
};

} // namespace dimcheck

#endif
