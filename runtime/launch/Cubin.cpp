#include "launch/Cubin.h"

#include "launch/Elf.h"
#include "launch/Sass.h"
#include "support/Strings.h"

#include <array>
#include <numeric>

namespace dimcheck::launch {
namespace {

constexpr std::array launchFunctions = {"__cudaCDP2LaunchDevice", "cudaLaunchDevice",
                                        "cudaGraphLaunch"};

/// The functions of a cubin, each known by the index of its code section.
class CallGraph {
public:
  CallGraph(const Elf &elf, unsigned architecture)
      : elf(elf), symbols(elf.symbols()), features(elf.sections().size()),
        callers(elf.sections().size()) {
    scanCode(architecture);
    findCalls();
    passFeaturesToCallers();
  }

  std::unordered_map<std::string, KernelCode> kernels() const {
    Features deviceFunctions = 0;
    std::vector<std::pair<std::string_view, Features>> entries;
    for (const Elf::Symbol &symbol : symbols) {
      const std::size_t *section = sectionOf(symbol);
      if (section == nullptr)
        continue;
      if ((symbol.entry.st_other & kernelSymbolFlag) != 0)
        entries.emplace_back(symbol.name, features[*section]);
      else
        deviceFunctions |= features[*section];
    }
    std::unordered_map<std::string, KernelCode> result;
    for (const auto &[name, own] : entries)
      result[std::string(name)] = {own, hasAny(own, IndirectCall) ? own | deviceFunctions : own};
    return result;
  }

private:
  /// Null for data, for what the driver provides (vprintf), and for callees that the compiler
  /// placed inside their kernel's own section.
  const std::size_t *sectionOf(const Elf::Symbol &symbol) const {
    if (ELF64_ST_TYPE(symbol.entry.st_info) != STT_FUNC)
      return nullptr;
    const auto found = sectionByFunction.find(symbol.name);
    return found == sectionByFunction.end() ? nullptr : &found->second;
  }

  void scanCode(unsigned architecture) {
    for (std::size_t i = 0; i < elf.sections().size(); ++i) {
      const Elf64_Shdr &section = elf.sections()[i];
      const std::string_view name = elf.name(section);
      if (section.sh_type != SHT_PROGBITS || !startsWith(name, codePrefix))
        continue;
      sectionByFunction[name.substr(codePrefix.size())] = i;
      features[i] = scanInstructions(elf.contents(section), architecture);
    }
  }

  /// A function counts as calling every function whose address is relocated into it.
  void findCalls() {
    for (const Elf64_Shdr &section : elf.sections()) {
      if (section.sh_type != SHT_REL && section.sh_type != SHT_RELA)
        continue;
      if (section.sh_info >= features.size())
        throw BadElf("relocations for a missing section");
      for (const Elf64_Rel &relocation : elf.relocations(section)) {
        const std::uint32_t index = ELF64_R_SYM(relocation.r_info);
        if (index >= symbols.size())
          throw BadElf("relocation of a missing symbol");
        if (startsWithAny(symbols[index].name, launchFunctions))
          features[section.sh_info] |= ChildLaunch;
        // Taking a kernel's address launches it, with indices of its own.
        if ((symbols[index].entry.st_other & kernelSymbolFlag) != 0)
          continue;
        if (const std::size_t *callee = sectionOf(symbols[index]))
          callers[*callee].push_back(section.sh_info);
      }
    }
  }

  void passFeaturesToCallers() {
    std::vector<std::size_t> changed(features.size());
    std::iota(changed.begin(), changed.end(), 0);
    while (!changed.empty()) {
      const std::size_t callee = changed.back();
      changed.pop_back();
      for (const std::size_t caller : callers[callee]) {
        if (hasAll(features[caller], features[callee]))
          continue;
        features[caller] |= features[callee];
        changed.push_back(caller);
      }
    }
  }

  const Elf &elf;
  std::vector<Elf::Symbol> symbols;
  std::unordered_map<std::string_view, std::size_t> sectionByFunction;
  std::vector<Features> features;
  std::vector<std::vector<std::size_t>> callers;
};

} // namespace

unsigned architectureOf(const Elf64_Ehdr &header) {
  constexpr unsigned char firstShiftedAbi = 8;
  const unsigned shift = header.e_ident[EI_ABIVERSION] >= firstShiftedAbi ? 8 : 0;
  return (header.e_flags >> shift) & 0xff;
}

CubinScan scanCubin(std::string_view image) {
  try {
    const Elf elf(image);
    if (elf.header().e_machine != EM_CUDA)
      throw BadElf("not for a GPU");
    const unsigned architecture = architectureOf(elf.header());
    if (!isKnownArchitecture(architecture))
      return {{}, concat("unknown architecture sm_", architecture)};
    return {CallGraph(elf, architecture).kernels(), ""};
  } catch (const BadElf &error) {
    return {{}, concat("unreadable cubin: ", error.what())};
  }
}

} // namespace dimcheck::launch
