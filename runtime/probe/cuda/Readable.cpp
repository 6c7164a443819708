#include "probe/cuda/Readable.h"

namespace dimcheck::probe {
namespace {

/// Empty unless the current context can read it.
Allocation askDriver(std::uint64_t address) {
  CUdeviceptr begin = 0;
  std::size_t bytes = 0;
  unsigned long long access = 0;
  if (!hook::succeeds(DIMCHECK_DRIVER(cuMemGetAddressRange), &begin, &bytes, address) ||
      !hook::succeeds(DIMCHECK_DRIVER(cuPointerGetAttribute), &access,
                      CU_POINTER_ATTRIBUTE_ACCESS_FLAGS, address) ||
      (access & CU_POINTER_ATTRIBUTE_ACCESS_FLAG_READ) == 0)
    return {};
  return {begin, bytes};
}

} // namespace

bool Readable::admit(std::uint64_t address) {
  const Allocation allocation = askDriver(address);
  return allocation.holds(address) &&
         insert(address, {allocation.begin, allocation.begin + allocation.bytes, 0});
}

void Readable::admit(const Variable &variable) {
  variables.push_back(variable);
  if (variable.bytes != 0 && sorted.size() < device::maxRanges / 2)
    insert(variable.copy,
           {variable.copy, variable.copy + variable.bytes, variable.original - variable.copy});
}

/// Inserts the part of `range` around `address` that no other has.
bool Readable::insert(std::uint64_t address, device::Range range) {
  const auto after =
      std::partition_point(sorted.begin(), sorted.end(),
                           [&](const device::Range &other) { return other.end <= address; });
  if (sorted.size() == device::maxRanges || (after != sorted.end() && after->begin <= address))
    return false;
  if (after != sorted.end())
    range.end = std::min(range.end, after->begin);
  if (after != sorted.begin())
    range.begin = std::max(range.begin, std::prev(after)->end);
  sorted.insert(after, range);
  return true;
}

Allocation Readable::allocationAt(std::uint64_t address) const {
  for (const Variable &variable : variables)
    if (const Allocation allocation = {variable.original, variable.bytes};
        allocation.holds(address))
      return allocation;
  return askDriver(address);
}

} // namespace dimcheck::probe
