#ifndef DIMCHECK_TOOL_RUN_HEADERPLAN_H
#define DIMCHECK_TOOL_RUN_HEADERPLAN_H

#include "tool/project/Project.h"

namespace dimcheck::tool {

/// Library headers to precompile once for several units, on top of its parent's.
struct HeaderLayer {
  std::optional<size_t> Parent; ///< An earlier layer. One with none holds the CUDA prelude.
  Unit Source;                  ///< The flags that the units share; it names no file.
  std::vector<std::string> Headers;
};

struct HeaderPlan {
  std::vector<HeaderLayer> Layers;
  /// For each unit, the last layer that it uses, which may hold more than it includes.
  std::vector<std::optional<size_t>> LayerOfUnit;
  /// The standard library, for the C++ files that units look into.
  std::optional<size_t> HostLayer;

  /// The layer for a source that is none of the units.
  std::optional<size_t> layerOfOther(const Unit &Completed) const;
};

/// Chooses what is worth precompiling. Library headers are most of a CUDA file's parse.
HeaderPlan planHeaders(llvm::ArrayRef<Unit> Units);

/// Adds the HostLayer to a plan for many units. Which C++ files they will look into is not known
/// yet, but it is usually several.
void planHostLayer(const Project &Sources, HeaderPlan &Plan);

} // namespace dimcheck::tool

#endif
