// A copy of a cubin that cannot write global memory. The probe runs only such copies, and so never
// patches, delays or waits for the program's own kernels.
#ifndef DIMCHECK_PROBE_REPLICA_REPLICA_H
#define DIMCHECK_PROBE_REPLICA_REPLICA_H

#include "probe/replica/Rewrite.h"

#include <array>
#include <map>
#include <string_view>

namespace dimcheck::probe {

/// The one parameter of each kernel in a replica.
struct ReplicaParameter {
  std::array<char, 4048> arguments;
  std::array<std::uint32_t, extentsDistance / 4> blockIndex;
  std::array<std::uint32_t, extentsBytes / 4> extents; ///< blockDim, then gridDim.
};

enum class Indexing {
  Steered, ///< blockIdx and gridDim are in the parameter, so one block can stand for any.
  Native,
};

struct Variant {
  Indexing indexing = Indexing::Steered;
  Manner manner = Manner::Exact;

  friend bool operator<(const Variant &a, const Variant &b) {
    return std::pair(a.indexing, a.manner) < std::pair(b.indexing, b.manner);
  }
};

struct Replica {
  struct Kernel {
    std::string problem;                ///< If there is one, the kernel must not run.
    std::vector<std::string> functions; ///< Itself and all that it calls.
  };

  std::string problem; ///< If there is one, there is nothing else.
  unsigned architecture = 0;
  std::string image;
  std::map<std::string, Kernel> kernels;
  std::map<std::string, std::vector<WriteSite>> writes;    ///< By function.
  std::map<std::string, std::vector<std::uint32_t>> loops; ///< Likewise.
  std::vector<std::string> variables;                      ///< In global and constant memory.
};

/// Replicas for older architectures have been disassembled, but never run.
constexpr unsigned testedArchitecture = 90;

/// A replica has its own copy of its module's variables.
constexpr std::uint64_t maxVariableBytes = std::uint64_t{256} << 20;

/// Any bytes at all are safe to pass.
Replica makeReplica(std::string_view cubin, Variant variant);

} // namespace dimcheck::probe

#endif
