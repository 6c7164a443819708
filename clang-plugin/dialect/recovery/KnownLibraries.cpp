#include "dialect/recovery/KnownLibraries.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Inclusions/StandardLibrary.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace dimcheck::dialect {
namespace {

// In each, {0} is the name and {1} the comparison or the type. The second overload takes stand-ins.
constexpr const char *DivideUp = R"(
template <class __A, class __B, class = __dimcheck_if<__is_integral(__A) && __is_integral(__B)>>
__DIMCHECK_BOTH constexpr __A {0}(__A __a, __B __b) {{ return (__a + __b - 1) / __b; }
__DIMCHECK_BOTH constexpr int {0}(int __a, int __b) {{ return (__a + __b - 1) / __b; }
)";
constexpr const char *Assert = R"(
#define {0}(__condition, ...) do {{ if (!(__condition)) __builtin_trap(); } while (0)
)";
constexpr const char *StreamedCheck = R"(
#define {0}(...) if (__VA_ARGS__) {{} else __builtin_trap(), __dimcheck_value()
)";
constexpr const char *StreamedComparison = R"(
#define {0}(__a, __b) if ((__a) {1} (__b)) {{} else __builtin_trap(), __dimcheck_value()
)";

// HIP's own definitions, where nvcc is the compiler.
constexpr const char *Launch = R"(
#define {0}(__kernel, __grid, __block, __bytes, __stream, ...) __kernel<<<__grid, __block, __bytes>>>(__VA_ARGS__)
#define HIP_DYNAMIC_SHARED(__type, __name) extern __shared__ __type __name[];
#define HIP_KERNEL_NAME(...) __VA_ARGS__
)";

constexpr const char *Identity = "\n#define {0}(__pointer) (__pointer)\n";
constexpr const char *Alias = "typedef {1} {0};\n";

constexpr StringLiteral SizedIntegers = "fst/ tensorflow/ google/protobuf/";
constexpr StringLiteral Logging = "glog/ absl/log/ tensorflow/ dmlc/";

struct KnownName {
  StringRef Folders; ///< With one of which the library's headers begin.
  StringRef Names;
  const char *Definition;
  StringRef Detail;
};

constexpr KnownName Known[] = {
    {"opencv2/", "divUp", DivideUp, ""},
    {"cutlass/ cute/", "ceil_div", DivideUp, ""},
    {"raft/ cudf/", "ceildiv div_rounding_up_safe div_rounding_up_unsafe", DivideUp, ""},
    {"Eigen/ unsupported/Eigen/ third_party/eigen3/", "divup div_ceil", DivideUp, ""},
    {"opencv2/", "CV_Assert CV_DbgAssert", Assert, ""},
    {"raft/", "RAFT_EXPECTS", Assert, ""},
    {"cudf/", "CUDF_EXPECTS", Assert, ""},
    {"hip/", "hipLaunchKernelGGL", Launch, ""},
    {"opencv2/", "uchar", Alias, "unsigned char"},
    {"opencv2/", "schar", Alias, "signed char"},
    {SizedIntegers, "int8", Alias, "signed char"},
    {SizedIntegers, "int16", Alias, "short"},
    {SizedIntegers, "int32", Alias, "int"},
    {SizedIntegers, "int64", Alias, "long"},
    {SizedIntegers, "uint8", Alias, "unsigned char"},
    {SizedIntegers, "uint16", Alias, "unsigned short"},
    {SizedIntegers, "uint32", Alias, "unsigned"},
    {SizedIntegers, "uint64", Alias, "unsigned long"},
    {Logging, "CHECK_NOTNULL DCHECK_NOTNULL", Identity, ""},
    {Logging, "CHECK DCHECK", StreamedCheck, ""},
    {Logging, "CHECK_EQ DCHECK_EQ", StreamedComparison, "=="},
    {Logging, "CHECK_NE DCHECK_NE", StreamedComparison, "!="},
    {Logging, "CHECK_LT DCHECK_LT", StreamedComparison, "<"},
    {Logging, "CHECK_LE DCHECK_LE", StreamedComparison, "<="},
    {Logging, "CHECK_GT DCHECK_GT", StreamedComparison, ">"},
    {Logging, "CHECK_GE DCHECK_GE", StreamedComparison, ">="}};

} // namespace

std::string defineKnownName(StringRef Name, const std::set<std::string> &MissingHeaders) {
  auto IsMissing = [&](StringRef Folder) {
    return any_of(MissingHeaders, [&](StringRef Header) { return Header.starts_with(Folder); });
  };
  for (const KnownName &Row : Known)
    if (is_contained(split(Row.Names, ' '), Name) && any_of(split(Row.Folders, ' '), IsMissing))
      return formatv(/*Validate=*/false, Row.Definition, Name, Row.Detail);
  return "";
}

std::string includeIfPresent(StringRef Header) {
  return formatv("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", Header);
}

bool isCommonStandardHeader(StringRef Header) {
  constexpr StringLiteral StandardHeaders[] = {
      "algorithm",  "array",   "atomic",        "chrono",        "complex",   "deque",
      "filesystem", "fstream", "functional",    "future",        "iomanip",   "iostream",
      "list",       "map",     "memory",        "mutex",         "numeric",   "queue",
      "random",     "regex",   "set",           "sstream",       "stdexcept", "string",
      "thread",     "tuple",   "unordered_map", "unordered_set", "vector"};
  return is_contained(StandardHeaders, Header);
}

StringRef standardHeaderOf(StringRef Name) {
  using namespace clang::tooling::stdlib;
  if (Name == "chrono" || Name == "filesystem" || Name == "ranges") // Namespaces.
    return Name;
  if (Name == "get" || Name == "move" || Name == "swap") // Of several headers.
    return "tuple";
  std::optional<Symbol> Known = Symbol::named("std::", Name);
  std::optional<Header> Home = Known ? Known->header() : std::nullopt;
  return Home ? Home->name().trim("<>") : "";
}

void findNestedStandardHeaders(const clang::DeclContext &Scope, std::set<std::string> &Found) {
  for (const clang::Decl *Member : Scope.noload_decls()) {
    if (!isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(Member))
      continue;
    const clang::SourceManager &Sources = Member->getASTContext().getSourceManager();
    clang::SourceLocation Loc = Sources.getExpansionLoc(Member->getLocation());
    const auto *Namespace = dyn_cast<clang::NamespaceDecl>(Member);
    if (!Sources.isInSystemHeader(Loc)) {
      findNestedStandardHeaders(*cast<clang::DeclContext>(Member), Found);
    } else if (Scope.isNamespace() && Namespace && Namespace->getName() == "std") {
      while (Sources.isInSystemHeader(Sources.getIncludeLoc(Sources.getFileID(Loc))))
        Loc = Sources.getIncludeLoc(Sources.getFileID(Loc));
      Found.insert(sys::path::filename(Sources.getFilename(Loc)).str());
    }
  }
}

std::vector<std::string> likelyHeaders(StringRef Scope, StringRef Name) {
  auto Begins = [&](StringRef Prefixes) {
    return any_of(split(Prefixes, ' '), [&](StringRef Prefix) { return Name.starts_with(Prefix); });
  };
  if (StringRef Header = Scope == "std" ? standardHeaderOf(Name) : ""; !Header.empty())
    return {Header.str()};
  if (Scope == "std" || is_contained({"vector", "string", "cout", "cerr", "endl"}, Name))
    return {"algorithm", "array",    "cfloat",        "chrono", "cstdint", "functional",
            "iomanip",   "iostream", "limits",        "map",    "memory",  "numeric",
            "sstream",   "string",   "unordered_map", "vector"};
  if (Scope == "cuda" && is_contained({"ceil_div", "round_up", "round_down"}, Name))
    return {"../nvcc/dimcheck_cmath.h"}; // From either folder of built-in headers.
  if (Scope == "cub" && Begins("Block Warp"))
    return {(Begins("Block") ? "cub/block/" : "cub/warp/") + convertToSnakeFromCamelCase(Name) +
            ".cuh"};
  if (Scope == "cooperative_groups" || Name == "cooperative_groups")
    return {"cooperative_groups.h"};
  if (is_contained({"at", "c10", "torch"}, Scope) ||
      Begins("TORCH_CHECK AT_DISPATCH_ THArgCheck THAssert THError THCCeilDiv THCudaCheck"))
    return {"THC/THC.h", "THC/THCDeviceUtils.cuh"}; // These lead to all the built-in declarations.
  if (Begins("cublas CUBLAS_"))
    return {"cublas_v2.h"};
  if (Begins("cusparse CUSPARSE_"))
    return {"cusparse.h"};
  if ((Name.contains("int") && Name.ends_with("_t")) || Begins("FLT_ DBL_ INT UINT"))
    return {"cfloat", "stdint.h"};
  if (is_contained({"half", "half2", "nv_bfloat16", "nv_bfloat162"}, Name.ltrim('_')))
    return {"cuda_bf16.h", "cuda_fp16.h"};
  return {};
}

} // namespace dimcheck::dialect
