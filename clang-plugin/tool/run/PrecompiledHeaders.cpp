#include "tool/run/PrecompiledHeaders.h"
#include "tool/run/Parse.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace dimcheck::tool {

std::function<std::string()> observed(std::function<std::string()> Work) {
  return [Work = std::move(Work)] {
    forgetObservations();
    std::string Bytes = Work();
    return pack({Bytes, observationLog()});
  };
}

/// Returns the path of \p Into, or nothing if \p Layer does not compile.
static std::string build(const HeaderLayer &Layer, const Twine &Name, StringRef SupportDir,
                         StringRef Parent, const ScratchFile &Into, bool EndsWorker) {
  std::string Text = includeLibraries(Layer.Headers, Layer.Source.LibrarySettings);
  // A file reads only the members that it uses of a class that is instantiated here.
  if (Layer.IsMuchUsed && is_contained(Layer.Headers, "vector"))
    for (StringRef Element :
         {"char", "double", "float", "int", "long", "unsigned", "unsigned char", "unsigned long"})
      Text += formatv(
          "static_assert(sizeof(std::vector<{0}>::iterator) + sizeof(std::vector<{0}>), \"\");\n",
          Element);
  Unit Source = Layer.Source;
  Source.File = (SupportDir + "/precompiled-" + Name + (Source.IsCuda ? ".cu" : ".cpp")).str();
  auto Ast = std::make_unique<Parse>(Source, SkippedCode(Source), SupportDir, Parent);
  std::string Bytes = Ast->precompile(Text);
  if (EndsWorker)
    BuryPointer(std::move(Ast));
  else
    Ast->freeAtEnd();
  return !Bytes.empty() && Into.write(Bytes) ? Into.path() : "";
}

std::string PrecompiledHeaders::use(std::optional<size_t> Layer) const {
  if (!Layer || Layers[*Layer].Path.empty())
    return "";
  observe({Observation::Shared, Layers[*Layer].LogKey, /*Answer=*/1});
  return Layers[*Layer].Path;
}

Job PrecompiledHeaders::jobFor(size_t Index) {
  const HeaderLayer &Layer = Plan.Layers[Index];
  auto Work = [this, Index, &Layer] {
    return build(Layer, Twine(Index), SupportDir, use(Layer.Parent), Files[Index],
                 /*EndsWorker=*/true);
  };
  auto Done = [this, Index, &Layer](Expected<StringRef> Outcome) {
    std::vector<StringRef> Parts = unpack(expectedToOptional(std::move(Outcome)).value_or(""));
    if (!Parts.empty() && !Parts[0].empty())
      Layers[Index] = {Parts[0].str(), Cache ? Cache->share(Parts[1]) : ""};
    else if (Layer.Parent)
      Layers[Index] = Layers[*Layer.Parent];
  };
  return {observed(Work), Done, Layer.Parent};
}

std::string LateLayer::use(const Unit &Completed) const {
  if (FreeUses > 0) {
    --FreeUses;
    return "";
  }
  const std::optional<HeaderLayer> &Layer = Planned ? *Planned : Planned.emplace(Plan(Sources));
  if (!Layer || !fitsLayer(Completed, *Layer))
    return "";
  std::string Own = observationLog();
  std::string Built = Record.readOrMake(
      observed([&] { return build(*Layer, "late", SupportDir, "", File, /*EndsWorker=*/false); }));
  std::vector<StringRef> Parts = unpack(Built);
  for (StringRef Log : {StringRef(Own), Parts.empty() ? "" : Parts[1]})
    for_each(readObservations(Log), observe);
  return Parts.empty() ? "" : Parts[0].str();
}

} // namespace dimcheck::tool
