// Stands in for the GPU and the probe's patch. A kernel is a function of one thread.
#ifndef DIMCHECK_TEST_UNIT_MODELMACHINE_H
#define DIMCHECK_TEST_UNIT_MODELMACHINE_H

#include "probe/Machine.h"

#include <functional>

namespace dimcheck::test {

// Two arrays of floats.
constexpr std::uint64_t arrayBytes = 40000;
constexpr std::uint64_t input = std::uint64_t{7} << 44;
constexpr std::uint64_t output = input + (std::uint64_t{1} << 36);

struct Thread {
  std::int64_t x = 0;
  std::int64_t y = 0;
  std::int64_t width = 0; ///< gridDim.x * blockDim.x
  probe::Manner manner = probe::Manner::Exact;
  /// Each line of a kernel is one instruction.
  std::function<void(int line, probe::device::Event, std::uint64_t address)> access;

  /// How often a loop goes round.
  std::int64_t rounds(std::int64_t wanted) const {
    return manner == probe::Manner::Hurried ? std::min<std::int64_t>(wanted, probe::hurriedRounds)
                                            : wanted;
  }
  /// Each element of the input holds its index.
  std::int64_t load(std::int64_t i, int line = __builtin_LINE()) const {
    if (manner == probe::Manner::Blind)
      return 0;
    access(line, probe::device::GuardedLoad, input + 4 * i);
    return i;
  }
  void store(std::int64_t i, int line = __builtin_LINE()) const {
    access(line, probe::device::GuardedStore, output + 4 * i);
  }
  void add(std::int64_t i, int line = __builtin_LINE()) const {
    access(line, probe::device::GuardedAtomic, output + 4 * i);
  }
};

struct ModelKernel : probe::Kernel {
  std::function<void(const Thread &, std::int64_t argument)> body;
};

class ModelMachine : public probe::Machine {
public:
  using Launch = probe::Launch;
  using Trace = probe::Trace;

  /// A launch's arguments are these.
  struct Arguments {
    std::uint64_t output;
    std::uint64_t input;
    std::int64_t number;
  };

  Trace baseline(const Launch &launch, Dim3 block, std::uint32_t steps) override {
    reached.clear();
    strayed.clear();
    isBaseline = true;
    return run(launch, block, steps, 0, [&](Trace &trace, const Access &access) {
      reached.insert(access.line);
      (access.writes() ? trace.writeHash : trace.loadHash) += access.address;
      return 0U;
    });
  }

  Trace compare(const Launch &launch, Dim3 block, std::uint32_t steps,
                std::uint32_t stopAt) override {
    isBaseline = false;
    return run(launch, block, steps, stopAt, [&](Trace &trace, const Access &access) {
      if (reached.count(access.line) != 0 || (access.writes() && strayed.count(access.line) != 0))
        return 0U;
      (access.writes() ? trace.writes : trace.loads)[access.address] = 4;
      return unsigned{access.kind};
    });
  }

  Trace watch(const Launch &launch, std::optional<Dim3> block, std::uint32_t steps,
              const probe::Watch &watch) override {
    isBaseline = false;
    return run(launch, block, steps, 0, [&](Trace &trace, const Access &access) {
      if (access.writes() == watch.writes && watch.addresses.count(access.address) != 0)
        trace.hits.insert(access.address);
      return 0U;
    });
  }

  probe::Allocation allocationAt(std::uint64_t address) override {
    for (const probe::Allocation array :
         {probe::Allocation{input, arrayBytes}, {output, arrayBytes}})
      if (array.holds(address))
        return array;
    return {};
  }

private:
  struct Access {
    int line;
    probe::device::Event kind;
    std::uint64_t address;

    bool writes() const { return kind != probe::device::GuardedLoad; }
  };
  struct Ended {};
  /// Returns further events.
  using Note = std::function<unsigned(Trace &, const Access &)>;

  Trace run(const Launch &launch, std::optional<Dim3> block, std::uint32_t steps,
            std::uint32_t stopAt, const Note &note) {
    using namespace probe::device;
    Trace trace;
    std::uint32_t taken = 0;
    Thread thread;
    thread.manner = launch.manner;
    thread.access = [&](int line, Event kind, std::uint64_t address) {
      const Access access = {line, kind, address};
      unsigned events = access.writes() ? StrayWrite : StrayLoad;
      if (allocationAt(address).holds(address))
        events = (access.writes() ? Write : Load) | note(trace, access);
      else if (isBaseline)
        strayed.insert(line);
      events |= ++taken > steps ? OutOfSteps : 0U;
      trace.events |= events;
      if ((events & (stopAt | StrayLoad | StrayWrite | OutOfSteps)) != 0)
        throw Ended();
    };

    Arguments arguments = {};
    launch.arguments.copy(reinterpret_cast<char *>(&arguments), sizeof arguments);
    const Dim3 &threads = launch.shape.block;
    const Dim3 first = block.value_or(Dim3{0, 0, 0});
    const Dim3 blocks = block ? Dim3{} : launch.shape.grid;
    thread.width = std::int64_t{launch.shape.grid.x} * threads.x;
    for (std::int64_t y = 0; y < std::int64_t{blocks.y} * threads.y; ++y)
      for (std::int64_t x = 0; x < std::int64_t{blocks.x} * threads.x; ++x)
        try {
          taken = 0;
          thread.x = x + std::int64_t{first.x} * threads.x;
          thread.y = y + std::int64_t{first.y} * threads.y;
          static_cast<const ModelKernel &>(*launch.kernel).body(thread, arguments.number);
        } catch (const Ended &) {
          continue;
        }
    return trace;
  }

  bool isBaseline = false;
  std::set<int> reached; ///< The lines at which the baseline had an access,
  std::set<int> strayed; ///< and one outside the arrays.
};

} // namespace dimcheck::test

#endif
