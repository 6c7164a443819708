#include "report/Suppressions.h"

#include "report/Demangle.h"
#include "support/Strings.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fnmatch.h>

namespace dimcheck::report {
namespace {

constexpr std::string_view anyKind = "*";

std::string_view trim(std::string_view text) {
  constexpr std::string_view blanks = " \t\r";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// For fnmatch, with no special character but `*`: brackets are common in C++ names.
std::string globOf(std::string_view pattern) {
  const bool fromStart = pattern.front() == '^';
  pattern.remove_prefix(fromStart ? 1 : 0);
  const bool toEnd = !pattern.empty() && pattern.back() == '$';
  pattern.remove_suffix(toEnd ? 1 : 0);

  std::string glob = fromStart ? "" : "*";
  for (const char c : pattern) {
    if (c == '[' || c == '?' || c == '\\')
      glob += '\\';
    glob += c;
  }
  return toEnd ? glob : glob + '*';
}

} // namespace

std::string Suppressions::addLine(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos)
    return concat("expected kind:pattern, not '", line, '\'');
  const std::string_view kind = trim(line.substr(0, colon));
  const std::string_view pattern = trim(line.substr(colon + 1));
  if (kind != anyKind && std::count(kindNames.begin(), kindNames.end(), kind) == 0)
    return concat("unknown kind '", kind, "'; the kinds are ",
                  join({kindNames.begin(), kindNames.end()}, ", "), " and *");
  if (pattern.empty())
    return concat("no pattern after '", kind, ":'");
  rules.push_back({std::string(kind), globOf(pattern)});
  return "";
}

std::vector<std::string> Suppressions::parse(std::string_view text, std::string_view fileName) {
  if (text.find('\0') != std::string_view::npos)
    return {concat(fileName, ": suppressions must be UTF-8 text, and this is UTF-16 or binary")};
  constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
  if (startsWith(text, byteOrderMark))
    text.remove_prefix(byteOrderMark.size());

  std::vector<std::string> problems;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = trim(text.substr(0, end));
    text.remove_prefix(end);
    text.remove_prefix(startsWith(text, "\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    if (line.empty() || line.front() == '#')
      continue;
    if (const std::string problem = addLine(line); !problem.empty())
      problems.push_back(concat(fileName, ':', number, ": ", problem));
  }
  return problems;
}

std::vector<std::string> Suppressions::load(const std::string &path) {
  const auto failure = [&](std::string_view why) {
    return std::vector{concat("cannot read suppressions from '", path, "': ", why)};
  };
  std::FILE *file = std::fopen(path.c_str(), "rbe");
  if (file == nullptr)
    return failure(std::strerror(errno));
  std::string text;
  std::array<char, 4096> chunk;
  while (text.size() <= maxFileBytes && !std::feof(file) && !std::ferror(file))
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file));
  const int error = std::ferror(file) ? errno : 0;
  std::fclose(file);
  if (error != 0)
    return failure(std::strerror(error));
  if (text.size() > maxFileBytes)
    return failure(concat("it is over the limit of ", maxFileBytes >> 20, " MiB"));
  return parse(text, path);
}

bool Suppressions::matches(Kind kind, std::string_view signature) const {
  const std::string name(qualifiedName(signature));
  const std::string whole(signature);
  return std::any_of(rules.begin(), rules.end(), [&](const Rule &rule) {
    return (rule.kind == anyKind || rule.kind == nameOf(kind)) &&
           (fnmatch(rule.glob.c_str(), name.c_str(), 0) == 0 ||
            fnmatch(rule.glob.c_str(), whole.c_str(), 0) == 0);
  });
}

std::string suppressionLine(Kind kind, std::string_view signature) {
  return concat(nameOf(kind), ":^", qualifiedName(signature), '$');
}

} // namespace dimcheck::report
