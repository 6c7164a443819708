#include "hook/Subscriber.h"

#include "hook/Driver.h"
#include "hook/DriverCalls.h"
#include "hook/GraphCalls.h"
#include "hook/LimitQuery.h"
#include "hook/ObserverList.h"
#include "hook/Observers.h"
#include "support/Strings.h"

#include <sanitizer.h>

#include <cerrno>

namespace dimcheck::hook {
namespace {

struct State {
  Listener *listener = nullptr;
  std::string whyUnavailable = "dimcheck has not started";
  ObserverList observers;
  Sanitizer_SubscriberHandle subscriber = nullptr;
};

/// Never destroyed: the driver calls back until the process is gone.
State &state() {
  static State &instance = *new State;
  return instance;
}

thread_local unsigned internalDepth = 0;

/// Only the driver call knows a launch's shared bytes, so they wait here for the launch callback.
thread_local std::uint32_t sharedBytesOfCall = 0;

template <typename Event> void send(void (Observer::*method)(const Event &), const Event &event) {
  (state().listener->*method)(event);
  state().observers.send(method, event);
}

LaunchEvent eventOf(const Sanitizer_LaunchData &data, CUgraphExec graphExec) {
  LaunchEvent event;
  event.context = data.context;
  event.module = data.module;
  event.function = data.function;
  event.stream = data.stream;
  event.streamHandle = data.hStream;
  event.launchHandle = data.hLaunch;
  event.device = data.device;
  event.mangledName = data.functionName != nullptr ? data.functionName : "";
  event.graphExec = graphExec;
  return event;
}

void onLaunchBegin(const Sanitizer_LaunchData &data, CUgraphExec graphExec) {
  LaunchEvent event = eventOf(data, graphExec);
  event.shape = {{data.gridDim_x, data.gridDim_y, data.gridDim_z},
                 {data.blockDim_x, data.blockDim_y, data.blockDim_z},
                 {std::max(data.clusterDim_x, 1U), std::max(data.clusterDim_y, 1U),
                  std::max(data.clusterDim_z, 1U)},
                 graphExec != nullptr ? 0 : sharedBytesOfCall};
  send(&Observer::onLaunchBegin, event);
}

void onLaunchEnd(const Sanitizer_LaunchData &data, CUgraphExec graphExec) {
  state().observers.send(&Observer::onLaunchEnd, eventOf(data, graphExec));
}

void onLaunch(Sanitizer_CallbackId id, const Sanitizer_LaunchData &data) {
  if (id == SANITIZER_CBID_LAUNCH_BEGIN)
    onLaunchBegin(data, nullptr);
  else
    onLaunchEnd(data, nullptr);
}

void onGraphNode(Sanitizer_CallbackId id, const Sanitizer_GraphNodeLaunchData &node) {
  if (node.nodeType != CU_GRAPH_NODE_TYPE_KERNEL || node.isGraphUpload)
    return;
  if (id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN)
    onLaunchBegin(node.launchData, node.graphExec);
  else
    onLaunchEnd(node.launchData, node.graphExec);
}

std::optional<GraphEvent> graphEventOf(Sanitizer_CallbackId id,
                                       const Sanitizer_CallbackData &data) {
  const bool entering = data.callbackSite == SANITIZER_API_ENTER;
  if (isAmong(captureBeginCalls, id)) {
    if (entering)
      return GraphEvent::CaptureBegin;
    if (*static_cast<const CUresult *>(data.functionReturnValue) != CUDA_SUCCESS)
      return GraphEvent::CaptureEnd;
  }
  if (!entering && isAmong(captureEndCalls, id))
    return GraphEvent::CaptureEnd;
  if (entering && isAmong(graphCalls, id))
    return GraphEvent::Use;
  return std::nullopt;
}

void onModule(Sanitizer_CallbackId id, const Sanitizer_ResourceModuleData &data) {
  if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED)
    send(&Observer::onModuleLoad,
         {data.context, data.module, {data.pCubin, data.pCubin != nullptr ? data.cubinSize : 0}});
  else
    send(&Observer::onModuleUnload, {data.context, data.module, {}});
}

void onDriverCall(Sanitizer_CallbackId id, const Sanitizer_CallbackData &data) {
  if (const std::optional<GraphEvent> event = graphEventOf(id, data))
    state().observers.send(&Observer::onGraphCall, *event);
  if (data.callbackSite == SANITIZER_API_ENTER) {
    const std::optional<Attempt> attempt = attemptOf(id, data.functionParams);
    if (attempt && !attempt->inGraph)
      state().observers.send(&Observer::onLaunchCall, {data.context, attempt->function});
    sharedBytesOfCall = attempt ? attempt->shape.sharedBytes : 0;
    return;
  }
  sharedBytesOfCall = 0;
  const char *error = refusalName(*static_cast<const CUresult *>(data.functionReturnValue));
  if (error == nullptr || !state().listener->wantsRefusals())
    return;
  if (const std::optional<Attempt> attempt = attemptOf(id, data.functionParams)) {
    KernelFacts facts = queryKernel(*attempt, data.context);
    if (facts.mangledName.empty())
      facts.mangledName = !attempt->inGraph && data.symbolName ? data.symbolName : "unknown kernel";
    state().listener->onRefusal(
        {facts.mangledName, attempt->shape, attempt->inGraph, error, facts.limits});
  }
}

void dispatch(Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data) {
  // A module holds the program's kernels even if one of dimcheck's calls had it loaded.
  if (domain == SANITIZER_CB_DOMAIN_RESOURCE)
    onModule(id, *static_cast<const Sanitizer_ResourceModuleData *>(data));
  else if (internalDepth != 0)
    return;
  else if (domain == SANITIZER_CB_DOMAIN_DRIVER_API)
    onDriverCall(id, *static_cast<const Sanitizer_CallbackData *>(data));
  else if (domain == SANITIZER_CB_DOMAIN_LAUNCH)
    onLaunch(id, *static_cast<const Sanitizer_LaunchData *>(data));
  else if (domain == SANITIZER_CB_DOMAIN_GRAPHS)
    onGraphNode(id, *static_cast<const Sanitizer_GraphNodeLaunchData *>(data));
}

void callback(void *, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data) {
  const int programErrno = errno;
  try {
    dispatch(domain, id, data);
  } catch (...) { // NOLINT(bugprone-empty-catch): unwinding through the driver would wreck it.
  }
  errno = programErrno;
}

SanitizerResult enableCallbacks(Sanitizer_SubscriberHandle subscriber) {
  std::vector<std::pair<Sanitizer_CallbackDomain, Sanitizer_CallbackId>> wanted = {
      {SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_LOADED},
      {SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING},
      {SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CBID_LAUNCH_BEGIN},
      {SANITIZER_CB_DOMAIN_GRAPHS, SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN}};
  const auto want = [&wanted](const auto &calls) {
    for (const Sanitizer_CallbackId id : calls)
      wanted.emplace_back(SANITIZER_CB_DOMAIN_DRIVER_API, id);
  };
  want(launchingCalls());
  want(graphCalls);
  want(captureBeginCalls);
  want(captureEndCalls);
  for (const auto &[domain, id] : wanted)
    if (const SanitizerResult result = sanitizerEnableCallback(1, subscriber, domain, id))
      return result;
  return SANITIZER_SUCCESS;
}

/// Each callback adds to every launch, so those that only observers want are off between them.
void countObserver(int change) {
  static std::mutex mutex;
  static int observers = 0;
  const std::lock_guard lock(mutex);
  observers += change;
  const std::uint32_t enable = observers > 0 ? 1 : 0;
  sanitizerEnableCallback(enable, state().subscriber, SANITIZER_CB_DOMAIN_LAUNCH,
                          SANITIZER_CBID_LAUNCH_END);
  sanitizerEnableCallback(enable, state().subscriber, SANITIZER_CB_DOMAIN_GRAPHS,
                          SANITIZER_CBID_GRAPHS_NODE_LAUNCH_END);
}

/// False also for the toolkit's stub of the driver.
bool hasDriver() {
  const auto getVersion = DIMCHECK_DRIVER(cuDriverGetVersion);
  int version = 0;
  return getVersion != nullptr && getVersion(&version) == CUDA_SUCCESS;
}

std::string explain(SanitizerResult result) {
  if (result == SANITIZER_ERROR_MAX_LIMIT_REACHED)
    return "another tool holds the Sanitizer API";
  const char *name = "an unknown error";
  sanitizerGetResultString(result, &name);
  return concat("the Sanitizer API failed with ", name);
}

} // namespace

Subscription subscribe(Listener &listener) {
  if (!hasDriver()) {
    declineToSubscribe("no CUDA driver was found");
    return Subscription::NoDriver;
  }
  state().listener = &listener;
  Sanitizer_SubscriberHandle &subscriber = state().subscriber;
  SanitizerResult result = sanitizerSubscribe(&subscriber, callback, nullptr);
  if (result == SANITIZER_SUCCESS) {
    result = enableCallbacks(subscriber);
    if (result != SANITIZER_SUCCESS)
      sanitizerUnsubscribe(subscriber);
  }
  state().whyUnavailable = result == SANITIZER_SUCCESS ? "" : explain(result);
  return result == SANITIZER_SUCCESS ? Subscription::Live : Subscription::Failed;
}

void declineToSubscribe(std::string reason) { state().whyUnavailable = std::move(reason); }

std::string whyUnavailable() { return state().whyUnavailable; }

ScopedObserver::ScopedObserver(Observer &observer) : observer(observer) {
  if (!state().whyUnavailable.empty())
    throw Error("dimcheck cannot see launches: " + state().whyUnavailable);
  state().observers.add(observer);
  countObserver(1);
}

ScopedObserver::~ScopedObserver() {
  countObserver(-1);
  state().observers.remove(observer);
}

ScopedInternal::ScopedInternal() { ++internalDepth; }
ScopedInternal::~ScopedInternal() { --internalDepth; }

} // namespace dimcheck::hook
