#include "probe/cuda/Interceptor.h"

#include "probe/cuda/GpuMachine.h"
#include "session/Session.h"

#include <utility>

namespace dimcheck::probe {
namespace {

using hook::succeeds;

Prober &prober() { return session::current().prober; }

void submit(const Launch &launch, CUcontext context, CUstream stream) {
  prober().onLaunch(launch, session::disableDepth() == 0,
                    [context, stream] { return std::make_unique<GpuMachine>(context, stream); });
}

template <typename List> std::vector<CUgraphNode> listNodes(List *list, CUgraph graph) {
  std::size_t count = 0;
  succeeds(list, graph, nullptr, &count);
  std::vector<CUgraphNode> nodes(count);
  return count != 0 && succeeds(list, graph, nodes.data(), &count) ? nodes : decltype(nodes){};
}

} // namespace

bool Interceptor::describe(const hook::Attempt &attempt, CUcontext context, Launch &launch) {
  bool isNew = false;
  const std::shared_ptr<CudaKernel> *found = catalogue.find(attempt, context, isNew);
  if (found == nullptr)
    return false;
  const CudaKernel &kernel = **found;
  if (isNew && !kernel.problem.empty())
    prober().skip(kernel.signature, kernel.problem);
  else if (isNew && !launch::hasAny(kernel.features, launch::BlockIdx))
    prober().skip(kernel.signature, "it reads no blockIdx");
  return !kernel.isIgnored && describeLaunch(*found, attempt, launch);
}

void Interceptor::beforeLaunch(const hook::Attempt &attempt, CUcontext context) {
  Launch launch;
  if (pauses == 0 && context != nullptr && describe(attempt, context, launch))
    submit(launch, context, attempt.stream);
}

void Interceptor::afterRefusal(const hook::Attempt &attempt, CUcontext context) {
  if (Launch launch; prober().hasSuspects() && describe(attempt, context, launch))
    prober().onRefusal(launch);
}

void Interceptor::collectNodes(CUgraph graph, bool startsFirst, CUcontext context,
                               std::vector<Node> &nodes) {
  const std::vector<CUgraphNode> rootList = listNodes(DIMCHECK_DRIVER(cuGraphGetRootNodes), graph);
  const std::set<CUgraphNode> roots(rootList.begin(), rootList.end());
  for (CUgraphNode handle : listNodes(DIMCHECK_DRIVER(cuGraphGetNodes), graph)) {
    const bool isFirst = startsFirst && roots.count(handle) != 0;
    CUgraphNodeType type = CU_GRAPH_NODE_TYPE_EMPTY;
    succeeds(DIMCHECK_DRIVER(cuGraphNodeGetType), handle, &type);
    if (CUgraph child = nullptr;
        type == CU_GRAPH_NODE_TYPE_GRAPH &&
        succeeds(DIMCHECK_DRIVER(cuGraphChildGraphNodeGetGraph), handle, &child))
      collectNodes(child, isFirst, context, nodes);

    CUDA_KERNEL_NODE_PARAMS parameters = {};
    if (type != CU_GRAPH_NODE_TYPE_KERNEL ||
        !succeeds(DIMCHECK_DRIVER(cuGraphKernelNodeGetParams), handle, &parameters) ||
        (parameters.ctx != nullptr && parameters.ctx != context))
      continue;
    hook::Attempt attempt = hook::attemptOfNode(parameters);
    CUkernelNodeAttrValue value = {};
    succeeds(DIMCHECK_DRIVER(cuGraphKernelNodeGetAttribute), handle,
             CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &value);
    if (value.clusterDim.x != 0)
      attempt.shape.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    Node node = {handle, {}, true};
    node.launch.inputsPending = !isFirst;
    if (describe(attempt, context, node.launch))
      nodes.push_back(std::move(node));
  }
}

void Interceptor::afterGraphChange(const hook::GraphChange &change, CUcontext context) {
  std::vector<Node> nodes;
  Launch replacement;
  if (change.source != nullptr)
    collectNodes(change.source, true, context, nodes);
  const bool isKnown = change.kernel && describe(*change.kernel, context, replacement);

  const std::lock_guard lock(mutex);
  if (!nodes.empty()) {
    graphs[change.graph] = {std::move(nodes), 0, 0};
    return;
  }
  const auto graph = graphs.find(change.graph);
  if (graph == graphs.end())
    return;
  std::vector<Node> &known = graph->second.nodes;
  const auto node = std::find_if(known.begin(), known.end(),
                                 [&](const Node &other) { return other.handle == change.node; });
  // After an update from another graph, the nodes are known by that one's handles.
  if (node == known.end() || !(isKnown || change.enables)) {
    graphs.erase(graph);
    return;
  }
  graph->second.launches = 0;
  node->isEnabled = change.enables.value_or(node->isEnabled);
  if (isKnown) {
    replacement.inputsPending = node->launch.inputsPending;
    replacement.shape.cluster = node->launch.shape.cluster;
    node->launch = std::move(replacement);
  }
}

void Interceptor::beforeGraphLaunch(CUgraphExec handle, CUstream stream, CUcontext context) {
  std::unique_lock lock(mutex);
  const auto found = graphs.find(handle);
  if (pauses != 0 || found == graphs.end())
    return;
  Graph &graph = found->second;
  if (const std::uint64_t period = prober().period(); std::exchange(graph.period, period) != period)
    graph.launches = 0;
  // A replay is meant to be cheap, so the prober sees only the first, second, fourth and so on.
  const std::uint64_t before = graph.launches++;
  if ((graph.launches & before) != 0 && !prober().hasSuspects())
    return;
  const std::vector<Node> nodes = graph.nodes;
  lock.unlock();
  for (const Node &node : nodes)
    if (node.isEnabled && node.launch.kernel->context == context)
      submit(node.launch, context, stream);
}

} // namespace dimcheck::probe
