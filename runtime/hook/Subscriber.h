// The process's one subscription to the Sanitizer API. It turns callbacks into plain events.
#ifndef DIMCHECK_HOOK_SUBSCRIBER_H
#define DIMCHECK_HOOK_SUBSCRIBER_H

#include "hook/Refusal.h"

namespace dimcheck::hook {

/// The observer that lasts as long as the process. It is not told of the ends of launches.
class Listener : public Observer {
public:
  /// Whether to call onRefusal for this thread; finding the limits is slow.
  virtual bool wantsRefusals() const = 0;
  virtual void onRefusal(const RefusalEvent &) = 0;
};

enum class Subscription { Live, NoDriver, Failed };

/// Call once. Unless the result is Live, whyUnavailable() gives the reason.
Subscription subscribe(Listener &listener);

/// Call instead of subscribe(), with the reason for whyUnavailable() to give.
void declineToSubscribe(std::string reason);

} // namespace dimcheck::hook

#endif
