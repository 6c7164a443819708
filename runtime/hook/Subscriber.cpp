#include "hook/Subscriber.h"

#include "hook/CallRoles.h"
#include "hook/Driver.h"
#include "hook/DriverCalls.h"
#include "hook/Gate.h"
#include "hook/Interceptor.h"
#include "hook/LimitQuery.h"
#include "hook/ObserverList.h"
#include "hook/Observers.h"
#include "hook/RuntimeCalls.h"
#include "support/Strings.h"

#include <sanitizer.h>

#include <cerrno>

namespace dimcheck::hook {
namespace {

struct State {
  Listener *listener = nullptr;
  Interceptor *interceptor = nullptr;
  std::string whyUnavailable = "dimcheck has not started";
  ObserverList observers;
  Sanitizer_SubscriberHandle subscriber = nullptr;
};

/// Never destroyed: the driver calls back until the process is gone.
State &state() {
  static State &instance = *new State;
  return instance;
}

struct ThreadState {
  unsigned internalDepth = 0;
  unsigned gateDepth = 0;
  bool isInInterceptor = false;
  bool driverSawCall = false; ///< Since the start of the last launch call of cudart's.
  /// Only the driver call knows a launch's shared bytes, so they wait here for the launch callback.
  std::uint32_t sharedBytesOfCall = 0;
  RepeatCache repeats;
};

thread_local ThreadState thisThread;

/// Runs all that is more than counting. The program must notice nothing of it.
template <typename Work> [[gnu::noinline]] void discreetly(Work work) noexcept {
  const int programErrno = errno;
  try {
    work();
  } catch (...) { // NOLINT(bugprone-empty-catch): unwinding through the driver would wreck it.
  }
  errno = programErrno;
}

template <typename Event>
void tellObservers(void (Observer::*method)(const Event &), const Event &event) {
  if (thisThread.internalDepth == 0)
    discreetly([&] { state().observers.send(method, event); });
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

LaunchCounter *judge(const Sanitizer_LaunchData &data, const Shape &shape, CUgraphExec graphExec) {
  LaunchEvent event = eventOf(data, graphExec);
  event.shape = shape;
  LaunchCounter *counter = nullptr;
  discreetly([&] { counter = state().listener->onLaunch(event); });
  tellObservers(&Observer::onLaunchBegin, event);
  return state().observers.isEmpty() ? counter : nullptr;
}

void onLaunchBegin(const Sanitizer_LaunchData &data, CUgraphExec graphExec) {
  ThreadState &thread = thisThread;
  if (thread.internalDepth != 0)
    return;
  const Shape shape = {{data.gridDim_x, data.gridDim_y, data.gridDim_z},
                       {data.blockDim_x, data.blockDim_y, data.blockDim_z},
                       {std::max(data.clusterDim_x, 1U), std::max(data.clusterDim_y, 1U),
                        std::max(data.clusterDim_z, 1U)},
                       graphExec != nullptr ? 0 : thread.sharedBytesOfCall};
  thread.repeats.count(data.function, shape, [&] { return judge(data, shape, graphExec); });
}

void onLaunch(Sanitizer_CallbackId id, const Sanitizer_LaunchData &data) {
  if (id == SANITIZER_CBID_LAUNCH_BEGIN)
    onLaunchBegin(data, nullptr);
  else
    tellObservers(&Observer::onLaunchEnd, eventOf(data, nullptr));
}

void onGraphNode(Sanitizer_CallbackId id, const Sanitizer_GraphNodeLaunchData &node) {
  if (node.nodeType != CU_GRAPH_NODE_TYPE_KERNEL || node.isGraphUpload)
    return;
  if (id == SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN)
    onLaunchBegin(node.launchData, node.graphExec);
  else
    tellObservers(&Observer::onLaunchEnd, eventOf(node.launchData, node.graphExec));
}

CUresult resultOf(const Sanitizer_CallbackData &data) {
  return *static_cast<const CUresult *>(data.functionReturnValue);
}

std::optional<GraphEvent> graphEventOf(Sanitizer_CallbackId id,
                                       const Sanitizer_CallbackData &data) {
  const bool entering = data.callbackSite == SANITIZER_API_ENTER;
  if (hasRole(id, BeginsCapture)) {
    if (entering)
      return GraphEvent::CaptureBegin;
    if (resultOf(data) != CUDA_SUCCESS)
      return GraphEvent::CaptureEnd;
  }
  // Any other result leaves the capture open, or says that there was none.
  if (!entering && hasRole(id, EndsCapture) &&
      (resultOf(data) == CUDA_SUCCESS || resultOf(data) == CUDA_ERROR_STREAM_CAPTURE_INVALIDATED ||
       resultOf(data) == CUDA_ERROR_STREAM_CAPTURE_UNJOINED))
    return GraphEvent::CaptureEnd;
  if (entering && hasRole(id, UsesGraph))
    return GraphEvent::Use;
  return std::nullopt;
}

/// Not hidden by ScopedInternal: one of dimcheck's calls may load a module of the program's.
void onModule(Sanitizer_CallbackId id, const Sanitizer_ResourceModuleData &data) {
  ModuleEvent event = {data.context, data.module, {}};
  Interceptor *interceptor = state().interceptor;
  if (id == SANITIZER_CBID_RESOURCE_MODULE_LOADED) {
    event.cubin = {data.pCubin, data.pCubin != nullptr ? data.cubinSize : 0};
    if (thisThread.isInInterceptor && thisThread.internalDepth != 0)
      return; // A replica.
    state().listener->onModuleLoad(event);
    if (interceptor != nullptr)
      interceptor->onModuleLoad(event);
    state().observers.send(&Observer::onModuleLoad, event);
  } else {
    RepeatCache::forgetAll(); // The driver reuses the handles of the module's functions.
    state().listener->onModuleUnload(event);
    if (interceptor != nullptr)
      interceptor->onModuleUnload(event);
    state().observers.send(&Observer::onModuleUnload, event);
  }
}

void onFailedCall(Sanitizer_CallbackId id, const Sanitizer_CallbackData &data, CUresult result) {
  const char *error = refusalName(result);
  if (error == nullptr || thisThread.internalDepth != 0 || !state().listener->wantsRefusals())
    return;
  if (const std::optional<Attempt> attempt = attemptOf(id, data.functionParams)) {
    KernelFacts facts = queryKernel(*attempt, data.context);
    if (facts.mangledName.empty())
      facts.mangledName = !attempt->inGraph && data.symbolName ? data.symbolName : "unknown kernel";
    state().listener->onRefusal(
        {facts.mangledName, attempt->shape, attempt->inGraph, error, facts.limits});
  }
}

[[gnu::noinline]] void tellObserversOfCall(Sanitizer_CallbackId id,
                                           const Sanitizer_CallbackData &data) {
  if (const std::optional<GraphEvent> event = graphEventOf(id, data))
    tellObservers(&Observer::onGraphCall, *event);
  if (data.callbackSite != SANITIZER_API_ENTER)
    return;
  const std::optional<Attempt> attempt = attemptOf(id, data.functionParams);
  if (attempt && !attempt->inGraph)
    tellObservers(&Observer::onLaunchCall, {data.context, attempt->function});
}

template <typename Work> void intercept(ThreadState &thread, Work work) {
  if (thread.gateDepth != 0)
    return;
  thread.isInInterceptor = true;
  discreetly([&] { work(*state().interceptor); });
  thread.isInInterceptor = false;
}

void countCaptures(Sanitizer_CallbackId id, const Sanitizer_CallbackData &data) {
  if (!hasRole(id, BeginsCapture | EndsCapture))
    return;
  if (const std::optional<GraphEvent> event = graphEventOf(id, data))
    gate.captures += *event == GraphEvent::CaptureBegin ? 1 : -1;
}

void interceptEntry(Sanitizer_CallbackId id, const Sanitizer_CallbackData &data,
                    const std::optional<Attempt> &launch, ThreadState &thread) {
  if (launch)
    intercept(thread, [&](Interceptor &to) { to.beforeLaunch(*launch, data.context); });
  else if (hasRole(id, LaunchesGraph))
    intercept(thread, [&](Interceptor &to) {
      const auto [graph, stream] = graphLaunchOf(id, data.functionParams);
      to.beforeGraphLaunch(graph, stream, data.context);
    });
  if (hasRole(id, Gated) && thread.gateDepth++ == 0)
    gate.enter();
  countCaptures(id, data);
}

void interceptExit(Sanitizer_CallbackId id, const Sanitizer_CallbackData &data,
                   ThreadState &thread) {
  countCaptures(id, data);
  if (hasRole(id, Gated) && thread.gateDepth != 0) {
    if (--thread.gateDepth == 0)
      gate.leave();
  }
  const bool succeeded = resultOf(data) == CUDA_SUCCESS;
  if (succeeded && hasRole(id, ChangesGraph))
    intercept(thread, [&](Interceptor &to) {
      to.afterGraphChange(graphChangeOf(id, data.functionParams), data.context);
    });
  else if (!succeeded && hasRole(id, Launches))
    intercept(thread, [&](Interceptor &to) {
      if (const std::optional<Attempt> launch = attemptOf(id, data.functionParams))
        to.afterRefusal(*launch, data.context);
    });
}

void onDriverCall(Sanitizer_CallbackId id, const Sanitizer_CallbackData &data) {
  ThreadState &thread = thisThread;
  if (thread.isInInterceptor)
    return;
  const bool intercepts = state().interceptor != nullptr && thread.internalDepth == 0;
  if (!state().observers.isEmpty())
    tellObserversOfCall(id, data);
  if (data.callbackSite == SANITIZER_API_ENTER) {
    const std::optional<Attempt> launch =
        hasRole(id, Launches) ? attemptOf(id, data.functionParams) : std::nullopt;
    thread.driverSawCall = true;
    thread.sharedBytesOfCall = launch ? launch->shape.sharedBytes : 0;
    if (intercepts)
      interceptEntry(id, data, launch, thread);
    return;
  }
  if (intercepts)
    interceptExit(id, data, thread);
  if (const CUresult result = resultOf(data))
    discreetly([&] { onFailedCall(id, data, result); });
}

void onRuntimeCall(Sanitizer_CallbackId id, const Sanitizer_CallbackData &data) {
  ThreadState &thread = thisThread;
  if (data.callbackSite == SANITIZER_API_ENTER)
    thread.driverSawCall = false;
  else if (!thread.driverSawCall && hasRefusedShape(data) && state().listener->wantsRefusals())
    discreetly([&] { state().listener->onRefusal(refusalOf(id, data)); });
}

void callback(void *, Sanitizer_CallbackDomain domain, Sanitizer_CallbackId id, const void *data) {
  if (domain == SANITIZER_CB_DOMAIN_DRIVER_API)
    onDriverCall(id, *static_cast<const Sanitizer_CallbackData *>(data));
  else if (domain == SANITIZER_CB_DOMAIN_LAUNCH)
    onLaunch(id, *static_cast<const Sanitizer_LaunchData *>(data));
  else if (domain == SANITIZER_CB_DOMAIN_RUNTIME_API)
    onRuntimeCall(id, *static_cast<const Sanitizer_CallbackData *>(data));
  else if (domain == SANITIZER_CB_DOMAIN_GRAPHS)
    onGraphNode(id, *static_cast<const Sanitizer_GraphNodeLaunchData *>(data));
  else if (domain == SANITIZER_CB_DOMAIN_RESOURCE)
    discreetly([&] { onModule(id, *static_cast<const Sanitizer_ResourceModuleData *>(data)); });
}

SanitizerResult enableCallbacks(Sanitizer_SubscriberHandle subscriber) {
  std::vector<std::pair<Sanitizer_CallbackDomain, Sanitizer_CallbackId>> wanted = {
      {SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_LOADED},
      {SANITIZER_CB_DOMAIN_RESOURCE, SANITIZER_CBID_RESOURCE_MODULE_UNLOAD_STARTING},
      {SANITIZER_CB_DOMAIN_LAUNCH, SANITIZER_CBID_LAUNCH_BEGIN},
      {SANITIZER_CB_DOMAIN_GRAPHS, SANITIZER_CBID_GRAPHS_NODE_LAUNCH_BEGIN}};
  for (const Sanitizer_CallbackId id : launchingCalls())
    wanted.emplace_back(SANITIZER_CB_DOMAIN_DRIVER_API, id);
  for (const Sanitizer_CallbackId id : runtimeLaunchCalls)
    wanted.emplace_back(SANITIZER_CB_DOMAIN_RUNTIME_API, id);
  const unsigned roles =
      state().interceptor != nullptr ? ~0U : UsesGraph | BeginsCapture | EndsCapture;
  for (Sanitizer_CallbackId id = 0; id < callRoles.size(); ++id)
    if (hasRole(id, roles))
      wanted.emplace_back(SANITIZER_CB_DOMAIN_DRIVER_API, id);
  for (const auto &[domain, id] : wanted)
    if (const SanitizerResult result = sanitizerEnableCallback(1, subscriber, domain, id);
        result != SANITIZER_SUCCESS && id < firstNewerCall)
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

Subscription subscribe(Listener &listener, Interceptor *interceptor) {
  if (!hasDriver()) {
    declineToSubscribe("no CUDA driver was found");
    return Subscription::NoDriver;
  }
  state().listener = &listener;
  state().interceptor = interceptor;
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
  RepeatCache::forgetAll();
}

ScopedObserver::~ScopedObserver() {
  countObserver(-1);
  state().observers.remove(observer);
}

ScopedInternal::ScopedInternal() { ++thisThread.internalDepth; }
ScopedInternal::~ScopedInternal() { --thisThread.internalDepth; }

} // namespace dimcheck::hook
