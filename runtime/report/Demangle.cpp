#include "report/Demangle.h"

#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace dimcheck::report {

std::string demangle(const std::string &symbol) {
  // Without this test, an extern "C" kernel named "f" would come back as the type "float".
  if (symbol.rfind("_Z", 0) != 0)
    return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return text ? text.get() : symbol;
}

std::string_view qualifiedName(std::string_view signature) {
  // Only templates show a return type, and a kernel's is void.
  constexpr std::string_view returnType = "void ";
  if (signature.substr(0, returnType.size()) == returnType)
    signature.remove_prefix(returnType.size());
  if (signature.empty() || signature.back() != ')')
    return signature;
  int depth = 0;
  for (std::size_t i = signature.size(); i-- > 0;) {
    if (signature[i] == ')')
      ++depth;
    else if (signature[i] == '(' && --depth == 0)
      return signature.substr(0, i);
  }
  return signature;
}

} // namespace dimcheck::report
