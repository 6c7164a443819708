// The process's one subscription to the Sanitizer API. It turns callbacks into plain events.
#ifndef DIMCHECK_HOOK_SUBSCRIBER_H
#define DIMCHECK_HOOK_SUBSCRIBER_H

#include "hook/Refusal.h"
#include "hook/RepeatCache.h"

namespace dimcheck::hook {

/// Gets the events that the checker needs for as long as the process lasts, on the terms of
/// Observer.
class Listener {
public:
  virtual ~Listener() = default;

  virtual void onModuleLoad(const ModuleEvent &) = 0;
  virtual void onModuleUnload(const ModuleEvent &) = 0;
  /// May return a counter, to which repeats of this launch are then added in place of this call.
  virtual LaunchCounter *onLaunch(const LaunchEvent &) = 0;
  /// Whether to call onRefusal for this thread; finding the limits is slow.
  virtual bool wantsRefusals() const = 0;
  virtual void onRefusal(const RefusalEvent &) = 0;
};

class Interceptor;

enum class Subscription { Live, NoDriver, Failed };

/// Call once. Unless the result is Live, whyUnavailable() gives the reason. `interceptor` may be
/// null.
Subscription subscribe(Listener &listener, Interceptor *interceptor);

/// Call instead of subscribe(), with the reason for whyUnavailable() to give.
void declineToSubscribe(std::string reason);

} // namespace dimcheck::hook

#endif
