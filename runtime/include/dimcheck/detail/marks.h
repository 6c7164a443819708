// What probes and libdimcheck-rt.so share. Not for direct use.
//
// Kernels leave their marks in bit planes, each with a bit for every element. To tell one thread
// that visits twice from two threads, a visit has to be compared with the visitor before it, which
// takes 64 bits and an atomic's round trip. Most visits avoid both. In a given launch each element
// has at most one *home* thread, the one that the usual index formula gives it, so that thread only
// sets a bit. That needs planes for each launch: the first few of a call have them, by *slot*.
#ifndef DIMCHECK_DETAIL_MARKS_H
#define DIMCHECK_DETAIL_MARKS_H

#include <dimcheck/export.h>

#ifdef __CUDACC__
#define DIMCHECK_HOST_DEVICE __host__ __device__ __forceinline__
#else
#define DIMCHECK_HOST_DEVICE inline
#endif

namespace dimcheck::detail {
// Compiled programs depend on these layouts: a change needs a new namespace beside this one.
inline namespace marks_v1 {

using U32 = unsigned int;
using U64 = unsigned long long;

constexpr U32 kSlots = 8;

/// Slot n has the planes kHome + 2n, kShifted + 2n and kAway + n. Those used most come first.
enum Plane : U32 {
  kHome,              ///< Visited by the home thread.
  kShifted,           ///< By the home thread of a grid that starts at the first expected element.
  kAway = 2 * kSlots, ///< By any other thread.
  kCovered = kAway + kSlots, ///< Reached by a launch that has no slot.
  kRepeated,                 ///< Two threads of one launch, as far as the above cannot show it.
  kAcross,                   ///< Two launches, likewise.
  kAtomic,
  kPlanes,
};

/// A plane is a whole number of these, in bytes.
constexpr U32 kPlaneAlignment = 2048;

/// Where a plane keeps its n-th 32 bits. Neighbouring blocks run at the same time, and would queue
/// for one cache line if their bits were in order; so each 64 bits of a line go to another line.
template <class Number> DIMCHECK_HOST_DEVICE Number scatter(Number word) {
  return word ^ (word & 0x1e) << 4;
}

/// In device memory, and zero at the start of a call.
struct Ledger {
  U64 visitsBeyondExtent;
  /// Nonzero if any plane from kAway on may have been written.
  U64 irregular;
};

template <class T> struct Triple {
  T x, y, z;
};

/// In constant memory, one for each file with probes. All zero outside countVisits.
struct ProbeState {
  Triple<U32> smallExtent; ///< The extent if it has at most 2^31 elements, or else zero.
  U32 firstLaunch;         ///< The %gridid of slot 0.
  U32 *planes;
  U64 planeWords;
  Ledger *ledger;
  U64 *lastVisitor; ///< For each element, the last launch and thread to visit it away from home.
  Triple<U64> extent;
  Triple<U32> shift; ///< The first expected element, where a grid over an interior may start.
};

/// Makes one file's ProbeState known to countVisits for as long as that file is loaded.
class DIMCHECK_API ProbeRegistration {
public:
  /// Gives the state's address on the current device: null if the file was not built for that
  /// device. Returns null, or CUDA's error text.
  using Locate = const char *(*)(void **address);

  explicit ProbeRegistration(Locate locate);
  ~ProbeRegistration();
  ProbeRegistration(const ProbeRegistration &) = delete;
  ProbeRegistration &operator=(const ProbeRegistration &) = delete;

  const Locate locate;
};

} // namespace marks_v1
} // namespace dimcheck::detail

#endif
