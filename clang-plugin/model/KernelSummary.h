#ifndef DIMCHECK_MODEL_KERNELSUMMARY_H
#define DIMCHECK_MODEL_KERNELSUMMARY_H

#include "model/Term.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <string>
#include <vector>

namespace dimcheck {

/// Memory that a kernel reaches through one pointer or array.
struct Buffer {
  enum class Space { Global, Shared, DynamicShared };
  Space Where = Space::Global;
  llvm::StringRef Name;
  Location Declared = 0;
  /// The size of an array. Zero for a pointer, or for dynamic shared memory.
  Integer Bytes = 0;
  /// The size of the elements that it is declared with. Zero if it has none, as for void.
  Integer ElementBytes = 0;
};

struct Guard {
  Term Condition = nullptr;
  Location Loc = 0;
};

struct Loop {
  Term Counter = nullptr;
  /// Holds when iteration Counter runs. Once false, it stays false.
  Term Condition = nullptr;
};

struct Subscript {
  Term Index = nullptr;
  Integer Extent = 0;
};

/// When something happens in a kernel.
struct Event {
  Location Loc = 0;
  /// Counts up in the order of evaluation, over all of a kernel's events.
  unsigned Order = 0;
  /// All of them hold when it happens. The loops' conditions are among them.
  llvm::SmallVector<Guard, 4> Guards;
  /// Outermost first.
  llvm::SmallVector<Loop, 2> Loops;
};

struct Access : Event {
  enum class Kind {
    Load,
    Store,
    Atomic,
    /// The address goes to code that may store anywhere from there on. Code that may touch any
    /// memory at all has an unnamed target and an unknown offset.
    Escape,
  };
  Kind How = Kind::Load;
  const Buffer *Target = nullptr;
  Term Offset = nullptr; ///< In bytes.
  Integer Bytes = 1;
  /// What a stored value comes from. Null if it is constant, or not followed.
  Term Stored = nullptr;
  /// An atomic that counts each time, as a sum does and a maximum does not.
  bool Accumulates = false;
  /// For an array with declared extents, outermost first.
  llvm::SmallVector<Subscript, 2> Subscripts;

  bool isGlobal() const { return Target->Where == Buffer::Space::Global; }
  bool writesGlobal() const { return How != Kind::Load && isGlobal(); }
};

/// An operation that several threads must make together.
struct Collective : Event {
  enum class Kind {
    Barrier,   ///< All threads of the block wait for each other.
    Primitive, ///< The same, and each contributes a value, as to cub::BlockReduce.
    Shuffle,   ///< A thread reads a value of another in its warp.
  };
  Kind How = Kind::Barrier;
  llvm::StringRef Name;
  /// The block that a primitive was instantiated for. Zero if it takes any.
  std::array<Integer, NumAxes> Block{};
  /// Of a shuffle: the lanes that it names, the lane that is read, and the leaf that results.
  Term Mask = nullptr;
  Term SourceLane = nullptr;
  Term Result = nullptr;
};

/// A variable of the kernel.
struct Definition {
  llvm::StringRef Name;
  Location Loc = 0;
};

/// What a kernel does, in terms of its parameters and the special registers.
struct KernelSummary {
  std::string Name;
  Dependencies Reads = 0;
  /// Where each register is first read, by its bit.
  llvm::DenseMap<Dependencies, Location> FirstRead;
  std::vector<Access> Accesses;
  std::vector<Collective> Collectives;
  /// What the kernel asserts, or traps without. These are not among the guards of its events.
  llvm::SmallVector<Guard, 2> Assertions;
  std::deque<Buffer> Buffers;
  /// The first variable that held each thread-dependent value, without its conversions.
  llvm::DenseMap<Term, Definition> Definitions;
  /// From __launch_bounds__. Zero means no limit.
  Integer MaxThreads = 0;
  Location MaxThreadsLoc = 0;
  /// A function computes MaxThreads, so it may differ between architectures.
  bool MaxThreadsMayVary = false;
  /// Its assembly sets shared memory aside, which its `extern` arrays may be there to reach.
  bool DeclaresSharedInAssembly = false;
  /// There is no instance that compiles, so this has only what its template does for any types.
  bool IsOfTemplate = false;
  Location Declared = 0;
  /// Why the kernel may read more registers than Reads has.
  Doubt HiddenReads;
  /// Why nothing above can be relied on, bar the name and the launch bounds.
  Doubt Unmodelled;
};

} // namespace dimcheck

#endif
