// Lets the probe have the GPU to itself. Every driver call that starts work, begins a capture or
// takes memory away passes through here.
#ifndef DIMCHECK_HOOK_GATE_H
#define DIMCHECK_HOOK_GATE_H

#include <atomic>
#include <mutex>

namespace dimcheck::hook {

class Gate {
public:
  /// Waits while the gate is closed.
  void enter() {
    for (++inside; closed; ++inside) {
      --inside;
      const std::lock_guard wait(closer);
    }
  }
  void leave() { --inside; }

  /// Closes the gate, from outside. The calls that are inside go on.
  void lock() {
    closer.lock();
    closed = true;
  }
  void unlock() {
    closed = false;
    closer.unlock();
  }
  bool isEmpty() const { return inside == 0; }

  /// Stream captures in progress. Asking whether the GPU is idle would break them.
  std::atomic<int> captures = 0;

private:
  std::atomic<int> inside = 0;
  std::atomic<bool> closed = false;
  std::mutex closer;
};

inline Gate gate;

} // namespace dimcheck::hook

#endif
