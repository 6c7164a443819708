#ifndef DIMCHECK_LAUNCH_CUBIN_H
#define DIMCHECK_LAUNCH_CUBIN_H

#include "launch/Features.h"

#include <elf.h>

#include <string>
#include <string_view>
#include <unordered_map>

namespace dimcheck::launch {

/// Before a function's name, in that of its section.
inline constexpr std::string_view codePrefix = ".text.";
/// In the st_other of a kernel's symbol.
inline constexpr unsigned char kernelSymbolFlag = 0x10;

/// 90 for sm_90.
unsigned architectureOf(const Elf64_Ehdr &header);

struct CubinScan {
  std::unordered_map<std::string, KernelCode> kernels; ///< By mangled name.
  std::string problem; ///< Why there are no kernels: the image is damaged or of an unknown kind.
};

/// Finds what each kernel in a cubin does, with its callees. Any bytes at all are safe to pass.
CubinScan scanCubin(std::string_view image);

} // namespace dimcheck::launch

#endif
