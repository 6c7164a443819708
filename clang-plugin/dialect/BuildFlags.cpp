#include "dialect/BuildFlags.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace dimcheck::dialect {
namespace {

constexpr unsigned MaxNestedLists = 256;

enum class Meaning {
  IncludeDir,
  SystemIncludeDir,
  ForcedInclude,
  Define,
  Undefine,
  Standard,
  Architecture,
  Language,
  Toolkit,
  OptionsFile,
  HostFlags,
  Path,   ///< Clang takes it as it is, once its value is absolute.
  Ignored ///< Listed because its value can look like a flag.
};

struct ValueOption {
  StringLiteral Name;
  Meaning Means;
  bool Joins = false; ///< The value may follow with no separator.
};

constexpr ValueOption ValueOptions[] = {
    {"-I", Meaning::IncludeDir, true},
    {"--include-path", Meaning::IncludeDir},
    {"-isystem", Meaning::SystemIncludeDir, true},
    {"--system-include", Meaning::SystemIncludeDir},
    {"-include", Meaning::ForcedInclude},
    {"--pre-include", Meaning::ForcedInclude},
    {"-D", Meaning::Define, true},
    {"--define-macro", Meaning::Define},
    {"-U", Meaning::Undefine, true},
    {"--undefine-macro", Meaning::Undefine},
    {"-std", Meaning::Standard},
    {"--std", Meaning::Standard},
    {"-arch", Meaning::Architecture},
    {"--gpu-architecture", Meaning::Architecture},
    {"-gencode", Meaning::Architecture},
    {"--generate-code", Meaning::Architecture},
    {"--cuda-gpu-arch", Meaning::Architecture},
    {"--offload-arch", Meaning::Architecture},
    {"-x", Meaning::Language, true},
    {"--x", Meaning::Language},
    {"--cuda-path", Meaning::Toolkit},
    {"-optf", Meaning::OptionsFile},
    {"--options-file", Meaning::OptionsFile},
    {"@", Meaning::OptionsFile, true},
    {"-Xcompiler", Meaning::HostFlags},
    {"--compiler-options", Meaning::HostFlags},
    {"-iquote", Meaning::Path, true},
    {"-idirafter", Meaning::Path, true},
    {"--sysroot", Meaning::Path},
    {"--gcc-toolchain", Meaning::Path},
    {"--gcc-install-dir", Meaning::Path},
    {"-Xarchive", Meaning::Ignored},
    {"--archive-options", Meaning::Ignored},
    {"-Xcicc", Meaning::Ignored},
    {"-Xclang", Meaning::Ignored},
    {"-Xcudafe", Meaning::Ignored},
    {"-Xfatbin", Meaning::Ignored},
    {"-Xlinker", Meaning::Ignored},
    {"--linker-options", Meaning::Ignored},
    {"-Xnvlink", Meaning::Ignored},
    {"--nvlink-options", Meaning::Ignored},
    {"-Xptxas", Meaning::Ignored},
    {"--ptxas-options", Meaning::Ignored},
    {"-o", Meaning::Ignored},
};

constexpr StringLiteral KeptFlags[] = {"-fchar8_t",      "-fno-char8_t",     "-fms-extensions",
                                       "-fsigned-char",  "-funsigned-char",  "-nostdinc++",
                                       "-stdlib=libc++", "-stdlib=libstdc++"};

bool isNvcc(StringRef Program) { return sys::path::stem(Program) == "nvcc"; }

/// Splits one of nvcc's lists, in which a comma is literal when escaped, quoted or bracketed.
std::vector<std::string> splitList(StringRef List) {
  std::vector<std::string> Items(1);
  bool Quoted = false;
  int Depth = 0;
  while (!List.empty()) {
    if (List.consume_front("\\,")) {
      Items.back() += ',';
      continue;
    }
    char C = List.front();
    List = List.drop_front();
    Quoted ^= C == '"';
    Depth += (C == '(') - (C == ')');
    if (C == ',' && !Quoted && Depth <= 0)
      Items.emplace_back();
    else
      Items.back() += C;
  }
  llvm::erase(Items, "");
  return Items;
}

class FlagReader {
public:
  FlagReader(StringRef Directory, vfs::FileSystem &Files, BuildFlags &Flags, bool HasLists)
      : Directory(Directory), Files(Files), Flags(Flags), HasLists(HasLists) {}

  Error read(ArrayRef<std::string> Arguments) {
    while (!Arguments.empty()) {
      StringRef Argument = Arguments.front();
      Arguments = Arguments.drop_front();
      const auto *Option = find_if(ValueOptions, [&](const ValueOption &Candidate) {
        StringRef Rest = Argument;
        return Rest.consume_front(Candidate.Name) &&
               (Rest.empty() || Rest.front() == '=' || Candidate.Joins);
      });
      if (Option == std::end(ValueOptions)) {
        readPlain(Argument);
        continue;
      }
      StringRef Value = Argument.drop_front(Option->Name.size());
      if (!Value.consume_front("=") && Value.empty()) {
        if (Arguments.empty())
          return createStringError("'" + Argument + "' needs a value");
        Value = Arguments.front();
        Arguments = Arguments.drop_front();
      }
      for (const std::string &Item : HasLists ? splitList(Value) : std::vector{Value.str()})
        if (Error Failure = apply(*Option, Item))
          return Failure;
    }
    return Error::success();
  }

private:
  void readPlain(StringRef Argument) {
    if (is_contained(KeptFlags, Argument) || Argument.starts_with("--no-system-header-prefix="))
      Flags.Other.push_back(Argument.str());
    else if (Argument == "--cuda-host-only" || Argument == "--cuda-device-only")
      Flags.HostSide = Argument == "--cuda-host-only";
    else if (Argument.ends_with("-extended-lambda"))
      Flags.Macros.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
    else if (Argument.ends_with("-expt-relaxed-constexpr"))
      Flags.Macros.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
    else if (isNvcc(Argument) && sys::path::is_absolute(Argument))
      Flags.ToolkitHint = sys::path::parent_path(sys::path::parent_path(Argument));
  }

  Error apply(const ValueOption &Option, StringRef Value) {
    switch (Option.Means) {
    case Meaning::IncludeDir:
      Flags.IncludeDirs.push_back(absolute(Value));
      break;
    case Meaning::SystemIncludeDir:
      Flags.SystemIncludeDirs.push_back(absolute(Value));
      break;
    case Meaning::ForcedInclude:
      // A name that is not beside the build is looked up along the include path.
      Flags.ForcedIncludes.push_back(Files.exists(absolute(Value)) ? absolute(Value) : Value.str());
      break;
    case Meaning::Define:
      Flags.Macros.push_back("-D" + Value.str());
      break;
    case Meaning::Undefine:
      Flags.Macros.push_back("-U" + Value.str());
      break;
    case Meaning::Standard:
      Flags.Standard = Value;
      break;
    case Meaning::Architecture:
      if (unsigned Number = 0; !Value.split('_').second.consumeInteger(10, Number))
        Flags.Architectures.push_back(Number);
      break;
    case Meaning::Language:
      Flags.ForcesCuda = Value == "cu" || Value == "cuda";
      break;
    case Meaning::Toolkit:
      Flags.ToolkitHint = absolute(Value);
      break;
    case Meaning::OptionsFile:
      return readOptionsFile(absolute(Value));
    case Meaning::HostFlags:
      return readHostFlags(Value);
    case Meaning::Path:
      Flags.Other.push_back(Option.Name.str() + (Option.Joins ? "" : "=") + absolute(Value));
      break;
    case Meaning::Ignored:
      break;
    }
    return Error::success();
  }

  Error readHostFlags(StringRef Text) {
    // `-Xcompiler -isystem -Xcompiler DIR` gives a flag and its value apart.
    if (!PendingHostFlag.empty())
      return read({std::exchange(PendingHostFlag, ""), Text.str()});
    if (any_of(ValueOptions, [&](const ValueOption &Option) { return Option.Name == Text; })) {
      PendingHostFlag = Text;
      return Error::success();
    }
    return readNested(Text);
  }

  Error readOptionsFile(const std::string &Path) {
    if (ErrorOr<vfs::Status> Status = Files.status(Path); Status && !Status->isRegularFile())
      return createStringError("the options file '" + Path + "' is not a regular file");
    ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer = Files.getBufferForFile(Path);
    if (!Buffer)
      return createStringError("cannot read the options file '" + Path +
                               "': " + Buffer.getError().message());
    StringRef Text = (*Buffer)->getBuffer();
    Text.consume_front("\xEF\xBB\xBF");
    return readNested(Text);
  }

  Error readNested(StringRef Text) {
    if (++NestedLists > MaxNestedLists)
      return createStringError("more than " + Twine(MaxNestedLists) +
                               " nested option lists; does an options file include itself?");
    BumpPtrAllocator Memory;
    StringSaver Saver(Memory);
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Text, Saver, Words);
    return read(std::vector<std::string>(Words.begin(), Words.end()));
  }

  std::string absolute(StringRef Path) const {
    SmallString<256> Result(sys::path::is_absolute(Path) ? "" : Directory);
    sys::path::append(Result, Path);
    sys::path::remove_dots(Result);
    return Result.str().str();
  }

  StringRef Directory;
  vfs::FileSystem &Files;
  BuildFlags &Flags;
  bool HasLists;
  std::string PendingHostFlag;
  unsigned NestedLists = 0;
};

} // namespace

bool isNvccCommand(ArrayRef<std::string> Command) { return any_of(Command.take_front(2), isNvcc); }

Error readBuildFlags(ArrayRef<std::string> Command, StringRef Directory, vfs::FileSystem &Files,
                     BuildFlags &Flags) {
  return FlagReader(Directory, Files, Flags, isNvccCommand(Command)).read(Command);
}

} // namespace dimcheck::dialect
