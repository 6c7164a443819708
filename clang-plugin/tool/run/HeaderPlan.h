#ifndef DIMCHECK_TOOL_RUN_HEADERPLAN_H
#define DIMCHECK_TOOL_RUN_HEADERPLAN_H

#include "tool/project/Project.h"

namespace dimcheck::tool {

/// Library headers to precompile once for several units, on top of its parent's.
struct HeaderLayer {
  std::optional<size_t> Parent; ///< An earlier layer. One with none holds the CUDA prelude.
  Unit Source;                  ///< The flags and settings that the units share; it names no file.
  std::vector<std::string> Headers;
  /// Whether it pays to instantiate common templates in it.
  bool IsMuchUsed = false;
};

struct HeaderPlan {
  std::vector<HeaderLayer> Layers;
  /// For each unit, the last layer that it uses, which may hold more than it includes.
  std::vector<std::optional<size_t>> LayerOfUnit;

  /// Whether \p Layer, or one under it, names \p Header.
  bool has(std::optional<size_t> Layer, llvm::StringRef Header) const;
};

/// Whether the library's \p Header may be read ahead of a file that includes it.
bool mayComeFirst(llvm::StringRef Header);

/// Text that includes \p Headers under \p Settings, which are as in Unit.
std::string includeLibraries(llvm::ArrayRef<std::string> Headers,
                             const std::set<std::string> &Settings);

/// Chooses what is worth precompiling. Library headers are most of a CUDA file's parse.
HeaderPlan planHeaders(llvm::ArrayRef<Unit> Units);

/// The library headers of the C++ files that lie nearest to the units, which are those that the
/// units are likely to look into. Nothing if there are too few alike for it to pay.
std::optional<HeaderLayer> planHostLayer(const Project &Sources);

/// The same for the CUDA files, of which a run over a few changed ones plans for none.
std::optional<HeaderLayer> planCudaLayer(const Project &Sources);

/// The toolkit's libraries, for the units that the built-in declarations turn out not to serve.
std::optional<HeaderLayer> planLibraryLayer(const Project &Sources);

/// Whether \p Completed is like the files for which one of those three planned \p Layer.
bool fitsLayer(const Unit &Completed, const HeaderLayer &Layer);

} // namespace dimcheck::tool

#endif
