#include "tool/run/HeaderPlan.h"
#include "dialect/recovery/KnownLibraries.h"
#include "tool/project/FlagInference.h"
#include "tool/project/Libraries.h"
#include "tool/project/Project.h"
#include "tool/project/PyTorch.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace dimcheck::tool {
namespace {

/// Precompiling costs about as much as two parses.
constexpr size_t MinParses = 3, ManyParses = 12;
/// Bounds the memory that the layers hold.
constexpr size_t MaxLayers = 32;

constexpr StringLiteral TorchHeader = "dimcheck/torch.h";

/// The layers of one set of flags, each on top of those before it.
enum Tier { Prelude, Standard, CudaLibrary, Thrust };

/// The tier of a header that keeps to its namespace, and so may be given to a unit that does not
/// include it.
std::optional<Tier> tierOf(StringRef Header) {
  if (Header.starts_with("thrust/") || Header.starts_with("cub/"))
    return Thrust;
  if (Header.starts_with("cuda/") || Header.starts_with("cooperative_groups"))
    return CudaLibrary;
  constexpr StringLiteral Rarer[] = {
      "any",         "bitset",   "charconv", "condition_variable", "cstddef", "forward_list",
      "iterator",    "optional", "ranges",   "shared_mutex",       "span",    "stack",
      "string_view", "variant"};
  if (dialect::isCommonStandardHeader(Header) || is_contained(Rarer, Header))
    return Standard;
  return std::nullopt;
}

/// These declare short global names, so they go only to units that all include them.
constexpr StringLiteral GlobalHeaders[] = {
    "bits/stdc++.h", "cublas_v2.h",     "cublasLt.h",   "cuda_bf16.h",
    "cuda_fp16.h",   "cuda_fp8.h",      "cudnn.h",      "cufft.h",
    "curand.h",      "curand_kernel.h", "cusolverDn.h", "cusparse.h",
    "gmock/gmock.h", "gtest/gtest.h",   "immintrin.h",  "mma.h"};

/// C headers that are worth giving to all files if most include them.
constexpr StringLiteral HostHeaders[] = {
    "cmath",   "cublas_v2.h", "cuda.h",   "cuda_runtime.h", "cuda_runtime_api.h",
    "cudnn.h", "cufft.h",     "curand.h", "cusolverDn.h",   "cusparse.h",
    "math.h",  "stdio.h",     "stdlib.h", "string.h"};

size_t likelyParses(ArrayRef<Unit> Units, ArrayRef<size_t> Group) {
  return count_if(Group, [&](size_t Index) { return !Units[Index].IsIdle; });
}

bool usesBuiltInTorch(const Unit &Source) {
  return any_of(Source.LibraryHeaders, isTorchHeader) && !hasRealTorch(Source.Flags);
}

/// \p Source without the flags that leave library headers as they are.
Unit sharedPart(const Unit &Source) {
  Unit Shared;
  Shared.IsCuda = Source.IsCuda;
  Shared.Toolkit = Source.Toolkit;
  Shared.Flags.Architectures = Source.Flags.Architectures;
  Shared.Flags.SpecificFeatures = Source.Flags.SpecificFeatures;
  Shared.Flags.Standard = Source.Flags.Standard;
  Shared.Flags.HostSide = Source.Flags.HostSide;
  copy_if(Source.Flags.Macros, std::back_inserter(Shared.Flags.Macros),
          [](StringRef Flag) { return configuresLibraries(Flag.drop_front(2)); });
  copy_if(Source.Flags.Other, std::back_inserter(Shared.Flags.Other), [](StringRef Flag) {
    return !Flag.starts_with("-i") && !Flag.starts_with("--no-system-header-prefix");
  });
  return Shared;
}

/// Equal for units that can share a layer.
using Likeness = std::pair<std::vector<std::string>, bool>;

Likeness likenessOf(const Unit &Source) {
  return {clangFlags(sharedPart(Source), ""), usesBuiltInTorch(Source)};
}

/// Adds the layers of \p Levels for \p Group, the indices of units that share their flags, their
/// layers so far and \p Settings.
void planTiers(ArrayRef<Unit> Units, ArrayRef<size_t> Group, ArrayRef<Tier> Levels,
               const std::set<std::string> &Settings, HeaderPlan &Plan) {
  std::map<size_t, Tier> Needs;
  std::map<StringRef, size_t> Uses;
  for (size_t Index : Group) {
    for (const std::string &Header : Units[Index].LibraryHeaders) {
      Needs[Index] = std::max(Needs[Index], tierOf(Header).value_or(Prelude));
      Uses[Header] += !Units[Index].IsIdle;
    }
  }
  for (Tier Level : Levels) {
    auto Members = to_vector(make_filter_range(Group, [&](size_t I) { return Needs[I] >= Level; }));
    if (likelyParses(Units, Members) < MinParses || Plan.Layers.size() >= MaxLayers)
      return;
    HeaderLayer Layer{Plan.LayerOfUnit[Members.front()], sharedPart(Units[Group.front()]), {}};
    Layer.IsMuchUsed = likelyParses(Units, Members) >= ManyParses;
    Layer.Source.LibrarySettings = Settings;
    Layer.Source.UsesMuchOfStd = any_of(Members, [&](size_t I) { return Units[I].UsesMuchOfStd; });
    if (Level == Prelude && usesBuiltInTorch(Units[Group.front()]))
      Layer.Headers.emplace_back(TorchHeader);
    for (const auto &[Header, Count] : Uses)
      if (Count > 1 && tierOf(Header) == Level)
        Layer.Headers.push_back(Header.str());
    for (StringRef Header : GlobalHeaders) {
      auto Includes = [&](size_t I) { return Units[I].LibraryHeaders.count(Header.str()); };
      if (all_of(Members, Includes) && !Plan.has(Layer.Parent, Header))
        Layer.Headers.push_back(Header.str());
    }
    if (Level != Prelude && Layer.Headers.empty())
      continue;
    for (size_t Index : Members)
      Plan.LayerOfUnit[Index] = Plan.Layers.size();
    Plan.Layers.push_back(std::move(Layer));
  }
}

/// Adds a last layer for each set of GlobalHeaders that only some of \p Group include.
void planGlobals(ArrayRef<Unit> Units, ArrayRef<size_t> Group, HeaderPlan &Plan) {
  std::map<std::pair<size_t, std::vector<std::string>>, std::vector<size_t>> ByNeeds;
  for (size_t Index : Group) {
    std::optional<size_t> Layer = Plan.LayerOfUnit[Index];
    std::vector<std::string> Lacking;
    for (StringRef Header : GlobalHeaders)
      if (Units[Index].LibraryHeaders.count(Header.str()) && !Plan.has(Layer, Header))
        Lacking.push_back(Header.str());
    if (Layer && !Lacking.empty())
      ByNeeds[{*Layer, Lacking}].push_back(Index);
  }
  for (const auto &[Needs, Members] : ByNeeds) {
    if (likelyParses(Units, Members) < MinParses || Plan.Layers.size() >= MaxLayers)
      continue;
    for (size_t Index : Members)
      Plan.LayerOfUnit[Index] = Plan.Layers.size();
    Plan.Layers.push_back({Needs.first, Plan.Layers[Needs.first].Source, Needs.second});
  }
}

void planGroup(ArrayRef<Unit> Units, ArrayRef<size_t> Group, HeaderPlan &Plan) {
  planTiers(Units, Group, {Prelude, Standard}, {}, Plan);
  // The real libraries must not reach a unit that reads the built-in ones.
  std::map<std::pair<std::set<std::string>, bool>, std::vector<size_t>> BySettings;
  for (size_t Index : Group)
    if (Plan.LayerOfUnit[Index])
      BySettings[{Units[Index].LibrarySettings, Units[Index].Flags.BuiltInLibraries}].push_back(
          Index);
  for (const auto &[Settings, Alike] : BySettings)
    planTiers(Units, Alike, {CudaLibrary, Thrust}, Settings.first, Plan);
  planGlobals(Units, Group, Plan);
}

bool isCppSource(const Unit &Source) {
  return !Source.IsCuda && Source.Failure.empty() && !StringRef(Source.File).ends_with(".c");
}

bool isCudaUnit(const Unit &Source) { return Source.IsCuda && Source.Failure.empty(); }

/// The largest set of \p Units that can share a layer.
std::vector<Unit> mostAlike(ArrayRef<Unit> Units) {
  std::map<std::pair<Likeness, std::set<std::string>>, std::vector<Unit>> Groups;
  for (const Unit &Source : Units)
    Groups[{likenessOf(Source), Source.LibrarySettings}].push_back(Source);
  ArrayRef<Unit> Alike;
  for (const auto &[Flags, Group] : Groups)
    if (Group.size() > Alike.size())
      Alike = Group;
  return Alike;
}

/// The common headers of those sources that pass \p IsOfKind and lie nearest to the units.
std::optional<HeaderLayer> planNearLayer(const Project &Sources, bool (*IsOfKind)(const Unit &)) {
  constexpr size_t MinNear = 10, MaxRead = 32;
  std::vector<const Unit *> OfKind;
  for (const Unit &Source : concat<const Unit>(Sources.Units, Sources.Others))
    if (IsOfKind(Source))
      OfKind.push_back(&Source);
  StringSet<> Folders;
  for (const Unit &Source : Sources.Units)
    Folders.insert(sys::path::parent_path(Source.File));
  auto IsFar = [&](const Unit *Source) {
    return !Folders.contains(sys::path::parent_path(Source->File));
  };
  if (OfKind.size() - count_if(OfKind, IsFar) >= MinNear)
    erase_if(OfKind, IsFar);

  std::vector<Unit> Sample;
  for (size_t Step = 0, Read = std::min(OfKind.size(), MaxRead); Step < Read; ++Step)
    Sample.push_back(completed(*OfKind[Step * OfKind.size() / Read], *Sources.Inference));
  std::vector<Unit> Alike = mostAlike(Sample);
  if (Alike.size() < MinParses)
    return std::nullopt;

  HeaderLayer Layer{std::nullopt, sharedPart(Alike.front()), {}};
  if (usesBuiltInTorch(Alike.front()))
    Layer.Headers.emplace_back(TorchHeader);
  if (Layer.Source.IsCuda) {
    Layer.Source.LibrarySettings = Alike.front().LibrarySettings;
    Layer.Source.UsesMuchOfStd = any_of(Alike, [](const Unit &Each) { return Each.UsesMuchOfStd; });
  } else {
    Layer.IsMuchUsed = Alike.size() >= ManyParses;
  }
  std::map<std::string, size_t> Uses;
  for (const Unit &Source : Alike)
    for (const std::string &Header : Source.LibraryHeaders)
      ++Uses[Header];
  for (const auto &[Header, Count] : Uses)
    if (tierOf(Header) == Standard ? Count >= MinParses
                                   : 2 * Count > Alike.size() && is_contained(HostHeaders, Header))
      Layer.Headers.push_back(Header);
  return Layer;
}

} // namespace

bool mayComeFirst(StringRef Header) {
  return tierOf(Header) || is_contained(GlobalHeaders, Header) || isTorchHeader(Header);
}

std::string includeLibraries(ArrayRef<std::string> Headers, const std::set<std::string> &Settings) {
  std::string Text;
  for (const std::string &Setting : Settings)
    Text += "#define " + Setting + "\n";
  for (const std::string &Header : Headers)
    Text += dialect::includeIfPresent(Header);
  // Whether the file's own code sees a setting is for its own conditions to say.
  for (const std::string &Setting : Settings)
    Text += "#undef " + Setting.substr(0, Setting.find(' ')) + "\n";
  return Text;
}

bool HeaderPlan::has(std::optional<size_t> Layer, StringRef Header) const {
  return Layer &&
         (is_contained(Layers[*Layer].Headers, Header) || has(Layers[*Layer].Parent, Header));
}

HeaderPlan planHeaders(ArrayRef<Unit> Units) {
  std::map<Likeness, std::vector<size_t>> ByFlags;
  for (auto [Index, Source] : enumerate(Units))
    if (Source.Failure.empty())
      ByFlags[likenessOf(Source)].push_back(Index);
  HeaderPlan Plan;
  Plan.LayerOfUnit.resize(Units.size());
  for (const auto &[Flags, Group] : ByFlags)
    planGroup(Units, Group, Plan);
  return Plan;
}

std::optional<HeaderLayer> planHostLayer(const Project &Sources) {
  return planNearLayer(Sources, isCppSource);
}

std::optional<HeaderLayer> planCudaLayer(const Project &Sources) {
  return planNearLayer(Sources, isCudaUnit);
}

std::optional<HeaderLayer> planLibraryLayer(const Project &Sources) {
  std::vector<Unit> Real;
  for (const Unit &Source : Sources.Units)
    if (Source.Flags.BuiltInLibraries)
      Real.push_back(withRealLibraries(Source));
  std::vector<Unit> Alike = mostAlike(Real);
  if (likelyParses(Alike, to_vector(seq(Alike.size()))) < MinParses)
    return std::nullopt;

  HeaderLayer Layer{std::nullopt, sharedPart(Alike.front()), {}};
  Layer.Source.LibrarySettings = Alike.front().LibrarySettings;
  if (usesBuiltInTorch(Alike.front()))
    Layer.Headers.emplace_back(TorchHeader);
  std::set<std::string> Headers;
  for (const Unit &Source : Alike)
    copy_if(Source.LibraryHeaders, std::inserter(Headers, Headers.end()), tierOf);
  append_range(Layer.Headers, Headers);
  return Layer;
}

bool fitsLayer(const Unit &Completed, const HeaderLayer &Layer) {
  return (Completed.IsCuda ? Completed.LibrarySettings == Layer.Source.LibrarySettings
                           : isCppSource(Completed)) &&
         !Completed.LibraryHeaders.empty() &&
         likenessOf(Completed) ==
             Likeness(clangFlags(Layer.Source, ""), is_contained(Layer.Headers, TorchHeader));
}

} // namespace dimcheck::tool
