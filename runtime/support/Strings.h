#ifndef DIMCHECK_SUPPORT_STRINGS_H
#define DIMCHECK_SUPPORT_STRINGS_H

#include <algorithm>
#include <cstdint>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace dimcheck {

/// A stream that ignores the locale which the program has chosen for itself.
inline std::ostringstream plainStream() {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  return out;
}

template <typename... Parts> std::string concat(const Parts &...parts) {
  std::ostringstream out = plainStream();
  (out << ... << parts);
  return out.str();
}

inline std::string join(const std::vector<std::string> &parts, std::string_view separator) {
  std::string text;
  for (const std::string &part : parts)
    text.append(&part == parts.data() ? std::string_view() : separator).append(part);
  return text;
}

inline bool startsWith(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

template <typename Prefixes> bool startsWithAny(std::string_view text, const Prefixes &prefixes) {
  return std::any_of(std::begin(prefixes), std::end(prefixes),
                     [&](std::string_view prefix) { return startsWith(text, prefix); });
}

inline std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

} // namespace dimcheck

#endif
