// A function's .nv.info section: a list of attributes, each a format, a name and a value.
#ifndef DIMCHECK_PROBE_REPLICA_ATTRIBUTES_H
#define DIMCHECK_PROBE_REPLICA_ATTRIBUTES_H

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace dimcheck::probe {

/// Throws launch::BadElf if the section is damaged. It must outlive this object.
class Attributes {
public:
  explicit Attributes(std::string_view section);

  std::uint32_t parameterBytes() const;

  /// The places of the branches through a table whose targets all lie ahead.
  std::set<std::uint64_t> forwardTableBranches() const;

  /// The section of a kernel that takes one parameter of `bytes`, at `offset` in the constant bank
  /// that has the symbol `bank`, and that calls nothing in the driver.
  std::string withOneParameter(std::uint32_t bank, std::uint16_t offset, std::uint16_t bytes) const;

  /// The module's own section, with a margin under each large stack. The patch takes the top of a
  /// stack, and trusts only the driver's limit for its depth.
  std::string withDeeperStacks() const;

private:
  std::vector<std::string_view> records;
};

} // namespace dimcheck::probe

#endif
