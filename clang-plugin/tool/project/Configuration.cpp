#include "tool/project/Configuration.h"
#include "analysis/rules/Check.h"
#include "clang-tidy/ClangTidyModule.h"
#include "clang-tidy/GlobList.h"
#include "dialect/DefaultChecks.h"
#include "tool/Messages.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

using namespace clang::tidy;
using namespace llvm;

namespace dimcheck::tool {

const std::vector<std::string> &allChecks() {
  static const std::vector<std::string> Names = [] {
    ClangTidyCheckFactories Factories;
    for (const auto &Module : ClangTidyModuleRegistry::entries())
      Module.instantiate()->addCheckFactories(Factories);
    std::vector<std::string> Result;
    for (const auto &Factory : Factories)
      Result.push_back(Factory.getKey().str());
    sort(Result);
    return Result;
  }();
  return Names;
}

StringRef describeCheck(StringRef Check) {
  for (const CheckInfo &Info : Checks)
    if (Info.Name == Check)
      return Info.Summary;
  return "A comma operator stands where a dim3 or a launch size was meant";
}

/// The first of \p Globs that is meant for us and matches no check, or empty.
static StringRef findUnknownCheck(StringRef Globs, bool MayNameOthers) {
  for (StringRef Glob : dialect::splitGlobs(Globs)) {
    bool IsNegative = Glob.consume_front("-");
    if ((IsNegative || MayNameOthers) && !Glob.starts_with("dimcheck-"))
      continue;
    GlobList Pattern(Glob);
    if (none_of(allChecks(), [&](StringRef Check) { return Pattern.contains(Check); }))
      return Glob;
  }
  return "";
}

/// Whether \p Node has collections more than \p Levels deep. The parser reads only as far as this
/// walks, whereas clang-tidy would follow any depth until its stack overflows.
static bool nestsDeeperThan(yaml::Node *Node, int Levels) {
  if (!isa_and_present<yaml::SequenceNode, yaml::MappingNode>(Node))
    return false;
  if (Levels == 0)
    return true;
  auto IsDeep = [&](yaml::Node *Child) { return nestsDeeperThan(Child, Levels - 1); };
  if (auto *Items = dyn_cast<yaml::SequenceNode>(Node))
    return std::any_of(Items->begin(), Items->end(),
                       [&](yaml::Node &Item) { return IsDeep(&Item); });
  auto *Pairs = cast<yaml::MappingNode>(Node);
  return std::any_of(Pairs->begin(), Pairs->end(), [&](yaml::KeyValueNode &Pair) {
    return IsDeep(Pair.getKey()) || IsDeep(Pair.getValue());
  });
}

/// The limit that the configuration \p Text is past, or empty.
static StringRef findExcess(StringRef Text) {
  if (Text.size() > (1U << 20))
    return "it is larger than the limit of 1 MiB";
  SourceMgr Quiet;
  Quiet.setDiagHandler([](const SMDiagnostic &, void *) {});
  yaml::Stream Documents(Text, Quiet);
  for (yaml::Document &Document : Documents)
    if (nestsDeeperThan(Document.getRoot(), 64))
      return "it nests more than 64 deep";
  return "";
}

Configuration::Configuration(StringRef CheckGlobs, StringRef MaxData)
    : FileOptionsProvider({}, ClangTidyOptions::getDefaults(), {}), CheckGlobs(CheckGlobs.trim()),
      MaxData(MaxData) {
  // clang-tidy would go on without a file that it cannot parse.
  ConfigHandlers.front().second = [this](MemoryBufferRef Text) -> ErrorOr<ClangTidyOptions> {
    StringRef Path = Text.getBufferIdentifier();
    if (StringRef Excess = findExcess(Text.getBuffer()); !Excess.empty()) {
      Broken[Path] = (Path + ": " + Excess).str();
      return ClangTidyOptions();
    }
    auto Parsed = parseConfigurationWithDiags(Text, [&](const SMDiagnostic &Problem) {
      if (Broken.contains(Path) || Problem.getKind() != SourceMgr::DK_Error)
        return;
      std::string Message =
          formatv("{0}:{1}: {2}", Problem.getFilename(), Problem.getLineNo(), Problem.getMessage());
      if (Problem.getMessage().starts_with("unknown key") && !Text.getBuffer().contains("dimcheck"))
        printNote("ignoring a configuration for another version of clang-tidy: " + Message);
      else
        Broken[Path] = Message;
    });
    return Parsed ? *Parsed : ClangTidyOptions();
  };
}

Expected<std::unique_ptr<Configuration>> Configuration::create(StringRef CheckGlobs,
                                                               StringRef MaxData) {
  if (StringRef Unknown = findUnknownCheck(CheckGlobs, /*MayNameOthers=*/false); !Unknown.empty())
    return createStringError("unknown check '" + Unknown + "'; --list-checks names them all");
  return std::unique_ptr<Configuration>(new Configuration(CheckGlobs, MaxData));
}

Expected<ClangTidyOptions> Configuration::optionsFor(StringRef File) {
  ClangTidyOptions Options = getOptions(File);
  if (!Broken.empty())
    for (const auto &[Settings, Path] : getRawOptions(File))
      if (Broken.contains(Path))
        return createStringError("cannot read the configuration: " + Broken[Path]);
  std::string Configured = Options.Checks.value_or("");
  if (StringRef Unknown = findUnknownCheck(Configured, /*MayNameOthers=*/true); !Unknown.empty())
    return createStringError("unknown check '" + Unknown + "' in the .clang-tidy for '" + File +
                             "'; --list-checks names them all");

  bool Amends = CheckGlobs.empty() || CheckGlobs.front() == '-';
  GlobList Wanted(Amends ? dialect::withDefaultChecks(Configured) + "," + CheckGlobs : CheckGlobs);
  Options.Checks = "-*";
  for (const std::string &Check : allChecks())
    if (Wanted.contains(Check))
      *Options.Checks += "," + Check;
  for (const CheckInfo &Info : Checks)
    if (!Info.IsDefault && is_contained(dialect::splitGlobs(CheckGlobs), Info.Name))
      Options.CheckOptions[Info.Name.str() + ".Enable"] = "true";
  if (!MaxData.empty())
    Options.CheckOptions[nameOf(Check::SizeLimit).str() + ".MaxData"] = StringRef(MaxData);
  if (Options.HeaderFilterRegex.value_or("").empty())
    Options.HeaderFilterRegex = ".*";
  Options.SystemHeaders = false;
  return Options;
}

std::vector<StringRef> enabledChecks(const ClangTidyOptions &Options) {
  std::vector<StringRef> Checks;
  if (Options.Checks)
    Checks = dialect::splitGlobs(*Options.Checks);
  erase(Checks, "-*");
  return Checks;
}

} // namespace dimcheck::tool
