#include "probe/cuda/Idle.h"

#include "hook/Gate.h"

#include <thread>

namespace dimcheck::probe {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr auto ownStreamPatience = 100ms;
/// After that has run out, the own stream gets no more than others for this long.
constexpr auto respite = 2s;
/// Enough for the tail of a copy or a call on another thread.
constexpr auto grace = 2ms;

template <typename Query> bool becomesReady(std::chrono::milliseconds patience, Query query) {
  for (const Clock::time_point deadline = Clock::now() + patience;; std::this_thread::yield()) {
    const bool isLate = Clock::now() > deadline;
    const CUresult result = query();
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
      throw Skip("the GPU had already failed");
    if (result == CUDA_SUCCESS || isLate)
      return result == CUDA_SUCCESS;
  }
}

} // namespace

bool drains(CUstream stream, std::chrono::milliseconds patience) {
  const auto query = DIMCHECK_DRIVER(cuStreamQuery);
  return becomesReady(patience, [&] { return query(stream); });
}

Station &awaitIdle(CUcontext context, CUstream stream) {
  // CUDA 12.4's headers lack it.
  static const auto recordAllWork =
      reinterpret_cast<CUresult (*)(CUcontext, CUevent)>(hook::driverSymbol("cuCtxRecordEvent"));
  if (recordAllWork == nullptr)
    throw Skip("the driver is older than that of CUDA 12.5");
  if (!becomesReady(grace,
                    [] { return hook::gate.isEmpty() ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY; }))
    throw Skip("another thread was waiting in the driver");
  if (hook::gate.captures > 0)
    throw Skip("a stream was being captured");
  CUcontext owner = nullptr;
  DIMCHECK_OR_SKIP(cuStreamGetCtx, stream, &owner);
  if (owner != context)
    throw Skip("its stream belongs to another context");

  static Clock::time_point nextWait;
  const bool waits = Clock::now() >= nextWait;
  if (!drains(stream, waits ? ownStreamPatience : grace)) {
    if (waits)
      nextWait = Clock::now() + respite;
    throw Skip("its stream was busy");
  }
  nextWait = {};

  Station &station = Station::of(context);
  if (station.isStuck)
    throw Skip("an earlier probe did not end");
  require(recordAllWork(context, station.allWork) == CUDA_SUCCESS, "cuCtxRecordEvent");
  const auto query = DIMCHECK_DRIVER(cuEventQuery);
  if (!becomesReady(grace, [&] { return query(station.allWork); }))
    throw Skip("another stream was busy");
  return station;
}

} // namespace dimcheck::probe
