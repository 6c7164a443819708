// What the hook sees, as plain data. No CUDA header is needed: the handles are the driver's own
// types (CUcontext is CUctx_st *). Views and pointers last only as long as the call they come with.
#ifndef DIMCHECK_HOOK_EVENTS_H
#define DIMCHECK_HOOK_EVENTS_H

#include <dimcheck/runtime.h>

#include <cstdint>
#include <string_view>

struct CUctx_st;
struct CUfunc_st;
struct CUgraphExec_st;
struct CUmod_st;
struct CUstream_st;
struct Sanitizer_Launch_st;
struct Sanitizer_Stream_st;

namespace dimcheck::hook {

struct Shape {
  Dim3 grid;
  Dim3 block;
  Dim3 cluster;
  std::uint32_t sharedBytes = 0;

  friend bool operator==(const Shape &a, const Shape &b) {
    return a.grid == b.grid && a.block == b.block && a.cluster == b.cluster &&
           a.sharedBytes == b.sharedBytes;
  }
};

/// A launch that the driver accepted.
struct LaunchEvent {
  CUctx_st *context = nullptr;
  CUmod_st *module = nullptr;
  CUfunc_st *function = nullptr;
  CUstream_st *stream = nullptr;
  Sanitizer_Stream_st *streamHandle = nullptr;
  Sanitizer_Launch_st *launchHandle = nullptr;
  int device = 0;
  const char *mangledName = "";
  Shape shape;                         ///< Not set at the end of a launch.
  CUgraphExec_st *graphExec = nullptr; ///< Set for a kernel node of a graph.
};

struct ModuleEvent {
  CUctx_st *context = nullptr;
  CUmod_st *module = nullptr;
  std::string_view cubin;
};

/// The start of a driver call that asks for a launch. It may yet be refused, or captured.
struct LaunchCallEvent {
  CUctx_st *context = nullptr;
  CUfunc_st *function = nullptr; ///< The driver also takes a CUkernel in its place.
};

enum class GraphEvent {
  Use,          ///< A graph is about to be instantiated, updated, uploaded or launched.
  CaptureBegin, ///< A stream capture is about to begin.
  CaptureEnd,   ///< One has ended, or failed to begin.
};

/// Each method runs inside a driver call, on the thread that made it, and so possibly on several
/// threads at once. It may call the Sanitizer API but not CUDA. An exception is dropped.
class Observer {
public:
  virtual ~Observer() = default;

  /// The driver holds no lock yet, here and in onGraphCall, so these two may call it.
  virtual void onLaunchCall(const LaunchCallEvent &) {}
  /// Before the kernel is submitted. Patching a module here can hang.
  virtual void onLaunchBegin(const LaunchEvent &) {}
  /// After the kernel is submitted; it may still be running.
  virtual void onLaunchEnd(const LaunchEvent &) {}
  virtual void onModuleLoad(const ModuleEvent &) {}
  virtual void onModuleUnload(const ModuleEvent &) {}
  virtual void onGraphCall(const GraphEvent &) {}
};

} // namespace dimcheck::hook

#endif
