// What the host tells the patch that runs before each memory access of a replica, and its answer.
#ifndef DIMCHECK_PROBE_DEVICE_CONTROL_H
#define DIMCHECK_PROBE_DEVICE_CONTROL_H

#include <cstdint>

namespace dimcheck::probe::device {

using U32 = std::uint32_t;
using U64 = unsigned long long;

constexpr U32 maxThreads = 1024;
constexpr U32 maxRanges = 256;
constexpr U32 maxMarks = 8192;
constexpr U32 maxWatched = 64;
constexpr U32 unknownSlots = 32;
constexpr U32 siteSlots = 1U << 14;
constexpr U32 stepSlots = 1U << 18;

/// Memory that may be read. `shift` takes an address in a replica's variable to the original's.
struct Range {
  U64 begin;
  U64 end;
  U64 shift;
};

/// A global load that stands for a write, or a local one by which a loop asks whether to end.
struct Mark {
  U64 pc;
  U32 bytes;
  U32 isAtomic;
};

enum class Task : U32 {
  Baseline, ///< Note each instruction that accesses global memory.
  Compare,  ///< Note the accesses of all other instructions, which are the guarded ones.
  WatchLoads,
  WatchWrites,
};

enum Event : U32 {
  Load = 1U << 0,
  Write = 1U << 1,
  GuardedLoad = 1U << 2,
  GuardedStore = 1U << 3,
  GuardedAtomic = 1U << 4,
  StrayLoad = 1U << 5, ///< Or any access to shared or local memory that would fault.
  StrayWrite = 1U << 6,
  Halted = 1U << 7,
  OutOfSteps = 1U << 8,

  Guarded = GuardedLoad | GuardedStore | GuardedAtomic,
};

struct Orders {
  Task task;
  U32 stopAt; ///< A thread ends at its first event of these.
  U32 steps;  ///< For each thread.
  U32 rounds; ///< For each loop, if they are hurried.
  U32 sharedBytes;
  U32 stackBytes;
  U32 rangeCount;
  U32 markCount;
  U32 watchedCount;
  U32 enoughHits;
  // Each of these is sorted.
  U64 watched[maxWatched];
  Range ranges[maxRanges];
  Mark marks[maxMarks];
};

/// A witness is an address, with the size of the access in its top byte.
constexpr unsigned witnessSizeBit = 56;

struct Witnesses {
  U64 firstLoad;
  U64 firstWrite;
  U64 lastWrite;
};

struct Answer {
  U32 events;
  U32 hits;
  U64 loadHash;
  U64 writeHash;
  U32 hit[maxWatched];
  U64 unknown[unknownSlots]; ///< Some of the addresses that were in no range.
};

/// What the baseline block did at an instruction.
enum class Site : unsigned char { Unreached, Reached, Strayed };

/// The host copies and clears runs of these members, so their order matters.
struct Control {
  Orders orders;
  Site baseline[siteSlots];
  Answer answer;
  Witnesses witnesses[maxThreads];
};

/// The loops that a thread is in, from the innermost: each one's place, plus its rounds so far.
struct Loops {
  static constexpr U32 maxRounds = 15;

  U32 thread;
  U32 inner;
  U32 middle;
  U32 outer;
};

/// All that the patch has. The host has a copy of the first part.
struct Memory {
  Control control;
  U32 steps[stepSlots];
  Loops loops[stepSlots];
};

} // namespace dimcheck::probe::device

#endif
