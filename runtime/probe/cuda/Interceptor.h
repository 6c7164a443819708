// Connects the hook to the prober.
#ifndef DIMCHECK_PROBE_CUDA_INTERCEPTOR_H
#define DIMCHECK_PROBE_CUDA_INTERCEPTOR_H

#include "hook/Interceptor.h"
#include "probe/cuda/Catalogue.h"

namespace dimcheck::probe {

class Interceptor : public hook::Interceptor {
public:
  explicit Interceptor(const report::Options &options) : catalogue(options) {}

  /// While this is over 0 nothing is probed: a test is measuring coverage by other means.
  static inline std::atomic<int> pauses = 0;

private:
  struct Node {
    CUgraphNode handle = nullptr;
    Launch launch;
    bool isEnabled = true;
  };

  /// The kernel nodes of an executable graph.
  struct Graph {
    std::vector<Node> nodes;
    std::uint64_t launches = 0; ///< Since the last change.
    std::uint64_t period = 0;
  };

  void onModuleLoad(const hook::ModuleEvent &event) override { catalogue.addModule(event); }
  void onModuleUnload(const hook::ModuleEvent &event) override {
    catalogue.removeModule(event.module);
  }
  void beforeLaunch(const hook::Attempt &attempt, CUcontext context) override;
  void afterRefusal(const hook::Attempt &attempt, CUcontext context) override;
  void beforeGraphLaunch(CUgraphExec graph, CUstream stream, CUcontext context) override;
  void afterGraphChange(const hook::GraphChange &change, CUcontext context) override;

  /// False if the launch is of no interest.
  bool describe(const hook::Attempt &attempt, CUcontext context, Launch &launch);
  void collectNodes(CUgraph graph, bool startsFirst, CUcontext context, std::vector<Node> &nodes);

  Catalogue catalogue;
  std::mutex mutex;
  std::map<CUgraphExec, Graph> graphs;
};

} // namespace dimcheck::probe

#endif
