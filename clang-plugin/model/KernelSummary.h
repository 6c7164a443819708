#ifndef DIMCHECK_MODEL_KERNELSUMMARY_H
#define DIMCHECK_MODEL_KERNELSUMMARY_H

#include "model/Term.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <deque>
#include <string>
#include <vector>

namespace dimcheck {

/// A source location in the front end's own encoding. Zero means none.
using Location = uint64_t;

/// Memory that a kernel reaches through one pointer or array.
struct Buffer {
  enum class Space { Global, Shared, DynamicShared };
  Space Where = Space::Global;
  llvm::StringRef Name;
  Location Declared = 0;
  /// The size of an array. Zero for a pointer, or for dynamic shared memory.
  Integer Bytes = 0;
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

struct Access {
  enum class Kind {
    Load,
    Store,
    Atomic,
    Escape, ///< The address goes to code that may store anywhere from there on.
  };
  Kind How = Kind::Load;
  const Buffer *Target = nullptr;
  Term Offset = nullptr; ///< In bytes.
  Integer Bytes = 1;
  Location Loc = 0;
  /// All of them hold when the access happens. The loops' conditions are among them.
  llvm::SmallVector<Guard, 4> Guards;
  /// Outermost first.
  llvm::SmallVector<Loop, 2> Loops;
  /// For an array with declared extents, outermost first.
  llvm::SmallVector<Subscript, 2> Subscripts;

  bool isGlobal() const { return Target->Where == Buffer::Space::Global; }
  bool writesGlobal() const { return How != Kind::Load && isGlobal(); }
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
  std::deque<Buffer> Buffers;
  /// The first variable that held each thread-dependent value, without its conversions.
  llvm::DenseMap<Term, Definition> Definitions;
  /// From __launch_bounds__. Zero means no limit.
  Integer MaxThreads = 0;
  Location MaxThreadsLoc = 0;
  /// A function computes MaxThreads, so it may differ between architectures.
  bool MaxThreadsMayVary = false;
  Location Declared = 0;
  /// Why the kernel may read more registers than Reads has. Empty if it cannot.
  std::string HiddenReads;
  /// Why nothing above can be relied on, bar the name and the launch bounds. Empty if it can.
  std::string Unmodelled;
};

} // namespace dimcheck

#endif
