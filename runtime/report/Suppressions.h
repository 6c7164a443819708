#ifndef DIMCHECK_REPORT_SUPPRESSIONS_H
#define DIMCHECK_REPORT_SUPPRESSIONS_H

#include "report/Kind.h"

#include <string>
#include <vector>

namespace dimcheck::report {

/// Lines of `kind:pattern`. As for the sanitizers, a pattern matches anywhere in a kernel's name,
/// `*` stands for any text, and `^` and `$` tie it to the name's ends.
class Suppressions {
public:
  static constexpr std::size_t maxFileBytes = std::size_t{16} << 20;

  /// Adds the good lines of `text`, and returns a message for each bad one.
  std::vector<std::string> parse(std::string_view text, std::string_view fileName);
  std::vector<std::string> load(const std::string &path);

  /// Tries the kernel's qualified name, and its whole signature.
  bool matches(Kind kind, std::string_view signature) const;

private:
  struct Rule {
    std::string kind;
    std::string glob; ///< Must match a whole name.
  };

  std::string addLine(std::string_view line);

  std::vector<Rule> rules;
};

/// The line that suppresses this kind of finding for this kernel and no other.
std::string suppressionLine(Kind kind, std::string_view signature);

} // namespace dimcheck::report

#endif
