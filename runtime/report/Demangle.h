#ifndef DIMCHECK_REPORT_DEMANGLE_H
#define DIMCHECK_REPORT_DEMANGLE_H

#include <string>
#include <string_view>

namespace dimcheck::report {

/// `symbol` as written in source, or unchanged if it is not a mangled name.
std::string demangle(const std::string &symbol);

/// A demangled function without return type and parameters: "ns::scale<float>".
std::string_view qualifiedName(std::string_view signature);

} // namespace dimcheck::report

#endif
