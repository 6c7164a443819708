#ifndef DIMCHECK_PROBE_CUDA_IDLE_H
#define DIMCHECK_PROBE_CUDA_IDLE_H

#include "probe/cuda/Station.h"

#include <chrono>

namespace dimcheck::probe {

/// Whether the stream came to its end in time. Throws Skip if the context has failed.
bool drains(CUstream stream, std::chrono::milliseconds patience);

/// Makes sure that nothing runs in the context, or throws Skip. It only ever polls, and for a
/// bounded time: what runs may be waiting for this very launch. The gate must be closed.
Station &awaitIdle(CUcontext context, CUstream stream);

} // namespace dimcheck::probe

#endif
