#include "tool/run/HeaderPlan.h"
#include "dialect/ClangCommand.h"
#include "tool/project/FlagInference.h"
#include "llvm/ADT/STLExtras.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// Precompiling costs about as much as two parses.
constexpr size_t MinUnits = 3;
/// Bounds the memory that the layers hold.
constexpr size_t MaxLayers = 48;

/// The rough cost of parsing a header, or 0 for one that is not known to be safe to move first.
unsigned weightOf(StringRef Header) {
  constexpr StringLiteral Light[] = {
      "algorithm",   "array",      "atomic", "cublas_v2.h",   "cublasLt.h",    "cuda_bf16.h",
      "cuda_fp16.h", "cuda_fp8.h", "deque",  "functional",    "list",          "map",
      "memory",      "mma.h",      "mutex",  "numeric",       "queue",         "set",
      "stdexcept",   "string",     "tuple",  "unordered_map", "unordered_set", "vector"};
  constexpr StringLiteral Medium[] = {"chrono",          "complex",    "cooperative_groups.h",
                                      "curand_kernel.h", "filesystem", "fstream",
                                      "future",          "iomanip",    "iostream",
                                      "random",          "regex",      "sstream",
                                      "thread"};
  if (Header.starts_with("thrust/") || Header.starts_with("cub/"))
    return 10;
  if (Header.starts_with("cuda/") || Header.starts_with("cooperative_groups/"))
    return 4;
  return is_contained(Medium, Header) ? 3 : is_contained(Light, Header);
}

/// \p Source without the flags that leave library headers as they are.
Unit sharedPart(const Unit &Source) {
  Unit Shared;
  Shared.Toolkit = Source.Toolkit;
  Shared.Flags.Architectures = Source.Flags.Architectures;
  Shared.Flags.Standard = Source.Flags.Standard;
  Shared.Flags.HostSide = Source.Flags.HostSide;
  copy_if(Source.Flags.Macros, std::back_inserter(Shared.Flags.Macros),
          [](StringRef Flag) { return configuresLibraries(Flag.drop_front(2)); });
  copy_if(Source.Flags.Other, std::back_inserter(Shared.Flags.Other), [](StringRef Flag) {
    return !Flag.starts_with("-i") && !Flag.starts_with("--no-system-header-prefix");
  });
  return Shared;
}

class Planner {
public:
  explicit Planner(ArrayRef<Unit> Units) : Units(Units), Wanted(Units.size()) {
    Plan.LayerOfUnit.resize(Units.size());
  }

  HeaderPlan plan() {
    std::map<std::vector<std::string>, std::vector<size_t>> ByFlags;
    for (auto [Index, Source] : enumerate(Units)) {
      if (!Source.Failure.empty())
        continue;
      ByFlags[dialect::cudaFlags(sharedPart(Source).Flags, Source.Toolkit, "")].push_back(Index);
      for (const std::string &Header : Source.LibraryHeaders)
        if (weightOf(Header) > 0)
          Wanted[Index].insert(Header);
    }
    for (const auto &[Flags, Group] : ByFlags)
      if (Group.size() >= MinUnits && Plan.Layers.size() < MaxLayers)
        addLayer(std::nullopt, Group);
    for (size_t Layer = 0; Layer < Plan.Layers.size(); ++Layer)
      while (Plan.Layers.size() < MaxLayers && splitOff(Layer))
        ;
    return std::move(Plan);
  }

private:
  /// Moves \p Group to a new layer with every header that all of them still want.
  void addLayer(std::optional<size_t> Parent, ArrayRef<size_t> Group) {
    HeaderLayer Layer{Parent, sharedPart(Units[Group.front()]), {}};
    for (StringRef Header : Wanted[Group.front()])
      if (all_of(Group, [&](size_t Index) { return Wanted[Index].count(Header); }))
        Layer.Headers.push_back(Header.str());
    for (size_t Index : Group) {
      Plan.LayerOfUnit[Index] = Plan.Layers.size();
      for (StringRef Header : Layer.Headers)
        Wanted[Index].erase(Header);
    }
    Plan.Layers.push_back(std::move(Layer));
  }

  /// Gives a layer of their own to the units of \p Layer that would gain most from one.
  bool splitOff(size_t Layer) {
    std::map<StringRef, std::vector<size_t>> Users;
    for (size_t Index = 0; Index < Units.size(); ++Index)
      if (Plan.LayerOfUnit[Index] == Layer)
        for (StringRef Header : Wanted[Index])
          Users[Header].push_back(Index);
    ArrayRef<size_t> Best;
    size_t BestGain = MinUnits; // Light headers need more users than heavy ones.
    for (const auto &[Header, Group] : Users) {
      size_t Gain = Group.size() < MinUnits ? 0 : (Group.size() - 1) * weightOf(Header);
      if (Gain > BestGain) {
        BestGain = Gain;
        Best = Group;
      }
    }
    if (!Best.empty())
      addLayer(Layer, Best);
    return !Best.empty();
  }

  ArrayRef<Unit> Units;
  std::vector<std::set<StringRef>> Wanted; ///< For each unit, the headers that no layer gives it.
  HeaderPlan Plan;
};

} // namespace

HeaderPlan planHeaders(ArrayRef<Unit> Units) { return Planner(Units).plan(); }

} // namespace dimcheck::tool
