// What the hook sees, as plain data. No CUDA header is needed: the handles are the driver's own
// types (CUcontext is CUctx_st *). Views and pointers last only as long as the call they come with.
#ifndef DIMCHECK_HOOK_EVENTS_H
#define DIMCHECK_HOOK_EVENTS_H

#include <dimcheck/runtime.h>

#include <cstdint>
#include <string_view>

struct CUctx_st;
struct CUfunc_st;
struct CUgraph_st;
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

struct GraphEvent {
  CUgraphExec_st *graphExec = nullptr;
  CUgraph_st *graph = nullptr;   ///< Set on instantiation.
  CUctx_st *context = nullptr;   ///< Set on launch.
  CUstream_st *stream = nullptr; ///< Set on launch.
};

/// Each method runs inside a driver call, on the thread that made it, and so possibly on several
/// threads at once. It may call the Sanitizer API but not CUDA. An exception is dropped.
class Observer {
public:
  virtual ~Observer() = default;

  /// Before the kernel is submitted. Patching a module here hangs if the launch is a graph node.
  virtual void onLaunchBegin(const LaunchEvent &) {}
  /// After the kernel is submitted; it may still be running.
  virtual void onLaunchEnd(const LaunchEvent &) {}
  virtual void onModuleLoad(const ModuleEvent &) {}
  virtual void onModuleUnload(const ModuleEvent &) {}
  /// Before a graph is instantiated.
  virtual void onGraphInstantiate(const GraphEvent &) {}
  /// Before the launches of the graph's nodes.
  virtual void onGraphLaunch(const GraphEvent &) {}
};

} // namespace dimcheck::hook

#endif
