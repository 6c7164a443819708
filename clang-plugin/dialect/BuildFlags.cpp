#include "dialect/BuildFlags.h"
#include "dialect/HostCompiler.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"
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
  GeneratedCode,
  DefaultStream,
  HostCompiler,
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
    {"-gencode", Meaning::GeneratedCode},
    {"--generate-code", Meaning::GeneratedCode},
    {"-default-stream", Meaning::DefaultStream},
    {"--default-stream", Meaning::DefaultStream},
    {"-ccbin", Meaning::HostCompiler},
    {"--compiler-bindir", Meaning::HostCompiler},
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

/// Flags whose whole effect on the parse is a macro.
constexpr std::pair<StringLiteral, StringLiteral> MacroFlags[] = {
    {"-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-extended-lambda", "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"-expt-relaxed-constexpr", "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"-dc", "-D__CUDACC_RDC__"},
    {"-device-c", "-D__CUDACC_RDC__"},
    {"-rdc=true", "-D__CUDACC_RDC__"},
    {"-relocatable-device-code=true", "-D__CUDACC_RDC__"},
    {"-G", "-D__CUDACC_DEBUG__"},
    {"-device-debug", "-D__CUDACC_DEBUG__"}};

bool isNvcc(StringRef Program) { return sys::path::stem(Program) == "nvcc"; }

/// The script with which Kokkos and Trilinos compile C++ files as CUDA.
bool isNvccWrapper(StringRef Program) { return sys::path::stem(Program) == "nvcc_wrapper"; }

/// The compiler, and any launcher before it, after `env` and assignments to variables.
ArrayRef<std::string> programsOf(ArrayRef<std::string> Command) {
  auto SetsUp = [](StringRef Word) {
    return sys::path::filename(Word) == "env" || (Word.contains('=') && !Word.starts_with("-"));
  };
  return Command.drop_while(SetsUp).take_front(2);
}

/// The value of \p Variable for \p Command, which may begin by setting it.
std::string environmentOf(ArrayRef<std::string> Command, StringRef Variable) {
  for (StringRef Word : Command)
    if (Word.consume_front(Variable) && Word.consume_front("="))
      return Word.str();
  return sys::Process::GetEnv(Variable).value_or("");
}

/// The spelling with a dash of MSVC's \p Flag, or \p Flag itself.
std::string fromMsvc(StringRef Flag) {
  if (Flag.consume_front("/std:"))
    return "-std=" + (Flag == "c++latest" ? "c++20" : Flag.str());
  bool Known = Flag.starts_with("/D") || Flag.starts_with("/U") || Flag.starts_with("/I");
  return Known ? "-" + Flag.drop_front().str() : Flag.str();
}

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

  Error read(ArrayRef<std::string> Arguments, bool ForHost = false) {
    while (!Arguments.empty()) {
      // Elsewhere, /Data/a.cu is a path.
      const std::string Spelling = ForHost ? fromMsvc(Arguments.front()) : Arguments.front();
      StringRef Argument = Spelling;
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
    else if (isNvcc(Argument) && sys::path::is_absolute(Argument))
      Flags.ToolkitHint = sys::path::parent_path(sys::path::parent_path(Argument));
    for (const auto &[Flag, Macro] : MacroFlags)
      if (Argument.drop_front(Argument.starts_with("--")) == Flag)
        Flags.Macros.push_back(Macro.str());
    append_range(Flags.Macros, macrosImpliedBy(Argument));
  }

  /// Takes a name such as sm_80, compute_90a or native.
  void addArchitecture(StringRef Name) {
    if (Name == "native" || Name == "all" || Name == "all-major") {
      Flags.OpenArchitecture = true;
      Flags.Architectures.push_back(90);
      return;
    }
    StringRef Suffix = Name.split('_').second;
    unsigned Number = 0;
    if (Suffix.consumeInteger(10, Number))
      return;
    bool IsSpecific = Suffix.starts_with("a") || Suffix.starts_with("f");
    unsigned Newest = Flags.Architectures.empty() ? 0 : *max_element(Flags.Architectures);
    if (Number >= Newest)
      Flags.SpecificFeatures = IsSpecific || (Number == Newest && Flags.SpecificFeatures);
    Flags.Architectures.push_back(Number);
  }

  void addHostCompiler(StringRef Name) {
    ErrorOr<std::string> Path = Name.contains('/') ? absolute(Name) : sys::findProgramByName(Name);
    if (std::string Dir = Path ? gccInstallDir(*Path, Files) : ""; !Dir.empty())
      Flags.Other.push_back("--gcc-install-dir=" + Dir);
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
      addArchitecture(Value);
      break;
    case Meaning::GeneratedCode:
      // The source is compiled for `arch`. `code` only says what becomes of the result.
      addArchitecture(Value.split("arch=").second);
      break;
    case Meaning::DefaultStream:
      if (Value == "per-thread")
        Flags.Macros.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      break;
    case Meaning::HostCompiler:
      addHostCompiler(Value);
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
    // CMake quotes a whole list for MSVC, as in -Xcompiler="/EHsc /DNAME".
    return readNested(Text.starts_with("\"") && Text.count('"') == 2 ? Text.trim('"') : Text,
                      /*ForHost=*/true);
  }

  Error readOptionsFile(const std::string &Path) {
    if (ErrorOr<vfs::Status> Status = Files.status(Path); Status && !Status->isRegularFile())
      return createStringError("the options file '" + Path + "' is not a regular file");
    ErrorOr<std::unique_ptr<MemoryBuffer>> Buffer = Files.getBufferForFile(Path);
    if (!Buffer)
      return createStringError("cannot read the options file '" + Path +
                               "': " + Buffer.getError().message());
    StringRef Text = (*Buffer)->getBuffer();
    std::string Converted;
    if (ArrayRef<char> Bytes(Text.data(), Text.size());
        hasUTF16ByteOrderMark(Bytes) && convertUTF16ToUTF8String(Bytes, Converted))
      Text = Converted;
    Text.consume_front("\xEF\xBB\xBF");
    if (Text.contains('\0'))
      return createStringError("the options file '" + Path + "' is not text");
    return readNested(Text, /*ForHost=*/false);
  }

  Error readNested(StringRef Text, bool ForHost) {
    if (++NestedLists > MaxNestedLists)
      return createStringError("more than " + Twine(MaxNestedLists) +
                               " nested option lists; does an options file include itself?");
    static const Regex WindowsPath(R"(([A-Za-z]:|\.\.)\\[A-Za-z.])");
    return read(splitCommandLine(Text, WindowsPath.match(Text)), ForHost);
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

bool isHostSource(StringRef File) {
  return is_contained({".c", ".c++", ".cc", ".cpp", ".cxx"}, sys::path::extension(File).lower());
}

bool isNvccCommand(ArrayRef<std::string> Command) { return any_of(programsOf(Command), isNvcc); }

std::vector<std::string> splitCommandLine(StringRef Line, bool ForWindows) {
  // LLVM drops an empty word, so that `-Xcompiler ""` would take the next flag for its value.
  std::string Text = Line.str() + " ";
  for (StringRef Empty : {" \"\" ", " '' "})
    for (size_t At = Text.find(Empty); At != std::string::npos; At = Text.find(Empty, At + 1))
      Text.insert(At + 2, " ");
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  (ForWindows ? cl::TokenizeWindowsCommandLine : cl::TokenizeGNUCommandLine)(Text, Saver, Words,
                                                                             false);
  std::vector<std::string> Result(Words.begin(), Words.end());
  for (std::string &Word : Result)
    if (ForWindows && !StringRef(Word).starts_with("-D"))
      replace(Word, '\\', '/');
  return Result;
}

Error readBuildFlags(ArrayRef<std::string> Command, StringRef Directory, vfs::FileSystem &Files,
                     BuildFlags &Flags) {
  bool Nvcc = isNvccCommand(Command);
  bool Wrapped =
      any_of(programsOf(Command), isNvccWrapper) && !is_contained(Command, "--host-only");
  if (!Nvcc && !Wrapped)
    return FlagReader(Directory, Files, Flags, /*HasLists=*/false).read(Command);

  Flags.ForcesCuda |=
      Wrapped && none_of(Command, [](StringRef Word) { return Word.ends_with(".c"); });
  auto ReadVariable = [&](StringRef Variable) {
    return FlagReader(Directory, Files, Flags, /*HasLists=*/true)
        .read(splitCommandLine(environmentOf(Command, Variable)));
  };
  if (Error Failure = ReadVariable("NVCC_PREPEND_FLAGS"))
    return Failure;
  if (Error Failure = FlagReader(Directory, Files, Flags, Nvcc).read(Command))
    return Failure;
  return ReadVariable("NVCC_APPEND_FLAGS");
}

} // namespace dimcheck::dialect
