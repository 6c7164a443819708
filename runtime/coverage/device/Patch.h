// What the host tells the patch that runs at each global store.
#ifndef DIMCHECK_COVERAGE_DEVICE_PATCH_H
#define DIMCHECK_COVERAGE_DEVICE_PATCH_H

#include "coverage/device/Reduce.h"

namespace dimcheck::coverage {

/// Division by multiplication, which keeps the patch short and free of calls.
struct Divisor {
  U64 value;
  U64 reciprocal;
};

DIMCHECK_HOST_DEVICE constexpr Divisor divisor(U64 value) { return {value, ~0ULL / value}; }

/// Threads are told apart by their number modulo this prime. With 2^32 instead, the threads that
/// collide when a 32-bit index overflows would pass for one thread.
constexpr U32 kThreadNumbers = 4294967291U;

struct TracedBuffer {
  U64 address;
  U64 bytes;
  Divisor pitch;
  Divisor elementBytes;
  U64 columns; ///< In a row, padding included.
  U32 *planes;
  U64 planeWords;
  U32 *lastLaunch; ///< For each element; 0 if no launch has written it.
};

struct TracedLaunch {
  TracedBuffer buffer;
  /// For each byte, the last thread to make a plain store to it. Every launch has a range of
  /// numbers of its own, so the table need not be cleared between launches.
  U32 *lastWriter;
  U32 firstWriter;
  U32 writers;
  U32 number; ///< From 1.
};

} // namespace dimcheck::coverage

#endif
