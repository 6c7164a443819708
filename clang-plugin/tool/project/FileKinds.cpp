#include "tool/project/FileKinds.h"
#include "dialect/RawTokens.h"
#include "tool/Files.h"
#include "tool/project/TextSearch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::tool {

/// Whether \p File is text that passes \p Test.
static bool hasText(StringRef File, function_ref<bool(StringRef)> Test) {
  auto Buffer = expectedToOptional(readFile(File));
  return Buffer && !(*Buffer)->getBuffer().take_front(4096).contains('\0') &&
         Test((*Buffer)->getBuffer());
}

bool isHeader(StringRef File) {
  return is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tcc", ".tpp"},
                      sys::path::extension(File).lower());
}

bool isOtherLanguage(StringRef File) {
  constexpr StringLiteral Extensions[] = {
      ".adoc", ".bzl",  ".cmake", ".cs",  ".csv",   ".cuf", ".diff",  ".dox",   ".f90",
      ".go",   ".hip",  ".html",  ".in",  ".ipynb", ".j2",  ".java",  ".jinja", ".jl",
      ".js",   ".json", ".log",   ".m",   ".md",    ".mdx", ".org",   ".patch", ".pdf",
      ".ptx",  ".py",   ".pyi",   ".pyx", ".rs",    ".rst", ".sarif", ".sh",    ".svg",
      ".tex",  ".toml", ".ts",    ".xml", ".yaml",  ".yml"};
  std::string Name = sys::path::filename(File).lower();
  return is_contained(Extensions, sys::path::extension(Name)) ||
         is_contained({"changelog", "cmakelists", "makefile", "readme"}, sys::path::stem(Name));
}

static bool mentionsLaunch(StringRef Text) { return hasAny(Text, {"<<<", "<< <", "cudaLaunch"}); }

static bool codeHasChevrons(StringRef Text) {
  if (!has(Text, "<<<") || (Text.contains("hip_runtime") && !Text.contains("cuda_runtime")))
    return false;
  bool Found = false;
  dialect::forEachRawToken(Text, [&](const clang::Token &Tok, size_t End) {
    Found |= Tok.is(clang::tok::lessless) && Text.substr(End).starts_with("<") &&
             !Text.substr(End).starts_with("<<") &&
             !Text.take_front(End - 2).rtrim().ends_with("operator") &&
             Text.substr(End).take_until([](char C) { return C == ';'; }).contains(">>>");
  });
  return Found;
}

static bool codeCallsLaunchApi(StringRef Text) {
  if (!has(Text, "Launch") || !has(Text, "cudaLaunch"))
    return false;
  // A name before it is a type, as where a library declares the function or stands in for it.
  bool Found = false, FollowsName = false;
  dialect::forEachRawToken(Text, [&](const clang::Token &Tok, size_t End) {
    StringRef Name = Tok.is(clang::tok::raw_identifier) ? Tok.getRawIdentifier() : "";
    Found |= !FollowsName && Text.substr(End).ltrim().starts_with("(") &&
             is_contained({"cudaLaunchKernel", "cudaLaunchCooperativeKernel", "cudaLaunchKernelEx",
                           "cudaLaunchKernelExC"},
                          Name);
    FollowsName = !Name.empty() && Name != "return" && Name != "else";
  });
  return Found;
}

bool hasLaunch(StringRef File) { return hasText(File, mentionsLaunch); }

bool hasCuda(StringRef File) {
  return hasText(File, [](StringRef Text) {
    return mentionsLaunch(Text) || hasAny(Text, {"__global__", "__device__", "dim3", "cuLaunch"});
  });
}

bool hasCudaChevrons(StringRef File) { return hasText(File, codeHasChevrons); }

bool callsLaunchApi(StringRef File) { return hasText(File, codeCallsLaunchApi); }

bool isCudaSource(StringRef File) {
  return sys::path::extension(File) == ".cu" ||
         (isHostSource(File) && hasText(File, [](StringRef Text) {
            return codeHasChevrons(Text) || codeCallsLaunchApi(Text);
          }));
}

} // namespace dimcheck::tool
