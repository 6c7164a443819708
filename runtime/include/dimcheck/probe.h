// DIMCHECK_VISIT(x[, y[, z]]) tells dimcheck::countVisits that this thread handles that point.
//
// Use it in any __global__ or __device__ function, with integers of any type. Unless
// DIMCHECK_ENABLED is 1, as dimcheck::runtime makes it, it generates no code. Like assert, it may
// not evaluate its arguments. Outside countVisits an enabled probe does nothing.
#ifndef DIMCHECK_PROBE_H
#define DIMCHECK_PROBE_H

namespace dimcheck::detail {
/// Never called. It keeps a variable that only a probe reads from being reported as unused.
template <class... Coordinates>
#ifdef __CUDACC__
__host__ __device__
#endif
    inline bool ignore(Coordinates...) {
  return false;
}
} // namespace dimcheck::detail

#if defined(DIMCHECK_ENABLED) && DIMCHECK_ENABLED && defined(__CUDACC__) && !defined(__CUDACC_RTC__)
#include <dimcheck/detail/visit.h>
#define DIMCHECK_VISIT(...) ::dimcheck::detail::visit(__VA_ARGS__)
#else
#define DIMCHECK_VISIT(...) static_cast<void>(false && ::dimcheck::detail::ignore(__VA_ARGS__))
#endif

#endif
