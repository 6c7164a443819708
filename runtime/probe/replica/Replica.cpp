#include "probe/replica/Replica.h"

#include "launch/Cubin.h"
#include "launch/Elf.h"
#include "launch/Sass.h"
#include "probe/replica/Attributes.h"
#include "support/Strings.h"

#include <cstddef>
#include <cstring>
#include <utility>

namespace dimcheck::probe {
namespace {

using launch::BadElf;
using launch::Elf;

constexpr unsigned lastArchitecture = 90;
/// A variable in a cubin that has not been linked.
constexpr unsigned cudaObjectType = 13;

struct Function {
  std::string name;
  bool isKernel = false;
  std::vector<sass::Instruction> code;
  Surroundings around;
  std::set<std::size_t> callees; ///< Like each function, by the index of its section.
  std::vector<std::size_t> relocationSections;
  std::string problem;
};

class Builder {
public:
  Builder(const Elf &elf, unsigned architecture, Variant variant)
      : elf(elf), symbols(elf.symbols()), parametersAt(architecture >= 90 ? 0x210 : 0x160) {
    replica.architecture = architecture;
    readFunctions();
    readSymbols();
    readRelocations();
    findSparePredicates();
    for (auto &[section, function] : functions) {
      Surroundings &around = function.around;
      around.architecture = architecture;
      around.manner = variant.manner;
      if (variant.indexing == Indexing::Steered)
        around.blockIndexAt = parametersAt + offsetof(ReplicaParameter, blockIndex);
      replace(section, function);
    }
    for (const auto &[section, function] : functions)
      if (function.isKernel)
        replica.kernels[function.name] = describeKernel(section);
    if (const std::optional<std::size_t> info = sectionNamed(".nv.info"))
      replacements[*info] = Attributes(contentsOf(info)).withDeeperStacks();
    growSymbols();
    replica.image = elf.withContents(replacements);
  }

  Replica replica;

private:
  void readFunctions() {
    for (std::size_t i = 0; i < elf.sections().size(); ++i) {
      const std::string_view name = elf.name(elf.sections()[i]);
      sectionByName[std::string(name)] = i;
      if (elf.sections()[i].sh_type != SHT_PROGBITS || !startsWith(name, launch::codePrefix))
        continue;
      Function &function = functions[i];
      function.name = name.substr(launch::codePrefix.size());
      const std::string_view code = elf.contents(elf.sections()[i]);
      if (code.empty() || code.size() % sizeof(sass::Instruction) != 0)
        throw BadElf("a part of an instruction");
      function.code.resize(code.size() / sizeof(sass::Instruction));
      std::memcpy(function.code.data(), code.data(), code.size());
    }
  }

  void readSymbols() {
    std::uint64_t variableBytes = 0;
    for (std::uint32_t i = 0; i < symbols.size(); ++i) {
      const auto &[name, entry] = symbols[i];
      const unsigned type = ELF64_ST_TYPE(entry.st_info);
      // The device runtime has state of its own, which a second copy would disturb.
      if (startsWith(name, "__cudaCDP") || startsWith(name, "cudaLaunchDevice"))
        replica.problem = "its module launches kernels from the device";
      if (entry.st_shndx == SHN_UNDEF || entry.st_shndx >= elf.sections().size())
        continue;
      if (type == STT_SECTION)
        symbolOfSection[entry.st_shndx] = i;
      if (const auto found = functions.find(entry.st_shndx);
          type == STT_FUNC && found != functions.end()) {
        found->second.around.entries.insert(entry.st_value);
        found->second.isKernel |= (entry.st_other & launch::kernelSymbolFlag) != 0;
      }
      constexpr std::array homes = {".nv.global", ".nv.constant3"};
      if ((type == STT_OBJECT || type == cudaObjectType) &&
          startsWithAny(elf.name(elf.sections()[entry.st_shndx]), homes)) {
        replica.variables.emplace_back(name);
        variableBytes += entry.st_size;
      }
    }
    if (variableBytes > maxVariableBytes)
      replica.problem = concat("its module has over ", maxVariableBytes >> 20, " MiB of variables");
  }

  void readRelocations() {
    for (std::size_t i = 0; i < elf.sections().size(); ++i) {
      const Elf64_Shdr &section = elf.sections()[i];
      const auto found = functions.find(section.sh_info);
      if ((section.sh_type != SHT_REL && section.sh_type != SHT_RELA) || found == functions.end())
        continue;
      Function &function = found->second;
      function.relocationSections.push_back(i);
      for (const Elf64_Rel &relocation : elf.relocations(section)) {
        const std::size_t index = relocation.r_offset / sizeof(sass::Instruction);
        if (index >= function.code.size() || ELF64_R_SYM(relocation.r_info) >= symbols.size())
          throw BadElf("relocation of something missing");
        function.around.relocated.insert(index * sizeof(sass::Instruction));
        const std::size_t home = symbols[ELF64_R_SYM(relocation.r_info)].entry.st_shndx;
        if (function.code[index].opcode() == sass::CALL_ABS && functions.count(home) != 0) {
          function.around.callsInsideCubin.insert(index * sizeof(sass::Instruction));
          function.callees.insert(home);
        }
      }
    }
  }

  /// A caller may keep a value in the predicate across a call.
  void findSparePredicates() {
    std::vector<std::size_t> lacking;
    for (auto &[section, function] : functions)
      if (function.around.hasSparePredicate = leavesSparePredicate(function.code);
          !function.around.hasSparePredicate)
        lacking.push_back(section);
    for (std::size_t i = 0; i < lacking.size(); ++i)
      for (const std::size_t callee : functions.at(lacking[i]).callees)
        if (std::exchange(functions.at(callee).around.hasSparePredicate, false))
          lacking.push_back(callee);
  }

  std::optional<std::size_t> sectionNamed(const std::string &name) const {
    const auto found = sectionByName.find(name);
    return found != sectionByName.end() ? std::optional(found->second) : std::nullopt;
  }

  std::string_view contentsOf(std::optional<std::size_t> section) const {
    return section ? elf.contents(elf.sections()[*section]) : "";
  }

  void replace(std::size_t section, Function &function) {
    const std::optional<std::size_t> info = sectionNamed(".nv.info." + function.name);
    const Attributes attributes(contentsOf(info));
    function.around.forwardTableBranches = attributes.forwardTableBranches();
    function.around.bankBytes = [&](unsigned bank) {
      const auto own = sectionNamed(concat(".nv.constant", bank, '.', function.name));
      return contentsOf(own ? own : sectionNamed(concat(".nv.constant", bank))).size();
    };
    Rewritten rewritten = rewrite(std::move(function.code), function.around);
    function.problem = rewritten.problem;
    if (function.problem.empty() && function.isKernel &&
        !(info && widenParameters(function.name, *info, attributes)))
      function.problem = "its parameters leave no room for the probe's";
    if (!function.problem.empty())
      return;
    replacements[section].assign(reinterpret_cast<const char *>(rewritten.code.data()),
                                 rewritten.code.size() * sizeof(sass::Instruction));
    replica.writes[function.name] = std::move(rewritten.writes);
    replica.loops[function.name] = std::move(rewritten.loops);
    for (const std::size_t table : function.relocationSections)
      dropRelocations(table, rewritten.deadRelocations);
  }

  bool widenParameters(const std::string &kernel, std::size_t info, const Attributes &attributes) {
    const std::optional<std::size_t> bank = sectionNamed(".nv.constant0." + kernel);
    const std::uint32_t bytes = attributes.parameterBytes();
    if (!bank || symbolOfSection.count(*bank) == 0 || bytes > sizeof ReplicaParameter::arguments ||
        contentsOf(bank).size() > parametersAt + (bytes + 15) / 16 * 16)
      return false;
    (replacements[*bank] = contentsOf(bank)).resize(parametersAt + sizeof(ReplicaParameter));
    replacements[info] =
        attributes.withOneParameter(symbolOfSection[*bank], parametersAt, sizeof(ReplicaParameter));
    return true;
  }

  void dropRelocations(std::size_t table, const std::set<std::uint64_t> &places) {
    const std::vector<Elf64_Rel> entries = elf.relocations(elf.sections()[table]);
    const std::string_view bytes = contentsOf(table);
    std::string &kept = replacements[table];
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const std::size_t size = bytes.size() / entries.size();
      if (places.count(entries[i].r_offset - entries[i].r_offset % sizeof(sass::Instruction)) == 0)
        kept += bytes.substr(i * size, size);
    }
  }

  /// Each function's symbol must cover its stubs, or they would go unpatched.
  void growSymbols() {
    std::string table;
    for (const Elf::Symbol &symbol : symbols) {
      Elf64_Sym entry = symbol.entry;
      const auto replaced = replacements.find(entry.st_shndx);
      if (ELF64_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_value == 0 &&
          replaced != replacements.end())
        entry.st_size = replaced->second.size();
      table += launch::bytesOf(entry);
    }
    for (std::size_t i = 0; i < elf.sections().size(); ++i)
      if (elf.sections()[i].sh_type == SHT_SYMTAB)
        replacements[i] = table;
  }

  Replica::Kernel describeKernel(std::size_t root) const {
    std::vector<std::size_t> reached = {root};
    std::map<std::size_t, std::size_t> callers = {{root, 0}};
    for (std::size_t i = 0; i < reached.size(); ++i)
      for (const std::size_t callee : functions.at(reached[i]).callees) {
        if (callers.count(callee) == 0)
          reached.push_back(callee);
        ++callers[callee];
      }

    // Taking each function after all of its callers leaves out those on a cycle.
    Replica::Kernel kernel;
    for (std::vector<std::size_t> ready(callers[root] == 0 ? 1 : 0, root); !ready.empty();) {
      const Function &function = functions.at(ready.back());
      ready.pop_back();
      if (!function.problem.empty())
        return {function.problem, {}};
      kernel.functions.push_back(function.name);
      for (const std::size_t callee : function.callees)
        if (--callers[callee] == 0)
          ready.push_back(callee);
    }
    return kernel.functions.size() == reached.size() ? kernel
                                                     : Replica::Kernel{recursionProblem, {}};
  }

  const Elf &elf;
  const std::vector<Elf::Symbol> symbols;
  const std::uint16_t parametersAt; ///< In constant bank 0.
  std::map<std::string, std::size_t> sectionByName;
  std::map<std::size_t, std::uint32_t> symbolOfSection;
  std::map<std::size_t, Function> functions;
  std::map<std::size_t, std::string> replacements;
};

Replica refusal(std::string problem) { return {std::move(problem), 0, {}, {}, {}, {}, {}}; }

} // namespace

Replica makeReplica(std::string_view cubin, Variant variant) {
  try {
    const Elf elf(cubin);
    const unsigned architecture = launch::architectureOf(elf.header());
    if (!launch::isKnownArchitecture(architecture) || architecture > lastArchitecture)
      return refusal(concat("the probe does not know sm_", architecture));
    Replica replica = std::move(Builder(elf, architecture, variant).replica);
    return replica.problem.empty() ? std::move(replica) : refusal(replica.problem);
  } catch (const BadElf &error) {
    return refusal(concat("unreadable cubin: ", error.what()));
  }
}

} // namespace dimcheck::probe
