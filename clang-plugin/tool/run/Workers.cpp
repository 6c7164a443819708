#include "tool/run/Workers.h"
#include "llvm/Support/Alignment.h"
#include "llvm/Support/Compiler.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"
#include <csignal>
#include <cstring>
#include <malloc.h>
#include <map>
#include <set>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/times.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace dimcheck::tool {
namespace {

constexpr unsigned StackMiB = 256;
/// A job that waits rather than computes is stopped after this many times its CPU limit.
constexpr unsigned WallClockFactor = 10;
constexpr int OutOfMemoryStatus = 86, RewindStatus = 87;

void applyLimits(const WorkerLimits &Limits) {
  auto Set = [](auto Resource, rlim_t Soft) {
    rlimit Limit{};
    ::getrlimit(Resource, &Limit);
    Limit.rlim_cur = std::min(Limit.rlim_cur, Soft);
    ::setrlimit(Resource, &Limit);
  };
  Set(RLIMIT_CORE, 0);
  if (Limits.Seconds) {
    Set(RLIMIT_CPU, Limits.Seconds);
    ::alarm(std::min(Limits.Seconds, UINT_MAX / WallClockFactor) * WallClockFactor);
  }
  // AddressSanitizer maps terabytes.
  if (Limits.MiB && !LLVM_ADDRESS_SANITIZER_BUILD)
    Set(RLIMIT_DATA, (rlim_t(Limits.MiB) + StackMiB) << 20);
  install_bad_alloc_error_handler([](void *, const char *, bool) { ::_exit(OutOfMemoryStatus); });
  std::set_new_handler([] { ::_exit(OutOfMemoryStatus); });
}

/// Page faults are otherwise an eighth of a worker's time.
void prepareHeap([[maybe_unused]] const WorkerLimits &Limits) {
#if defined(__GLIBC__) && !LLVM_ADDRESS_SANITIZER_BUILD
  // By default a thread's heap grows by one system call for each page or two.
  ::mallopt(M_ARENA_MAX, 1);
  ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
  ::mallopt(M_TRIM_THRESHOLD, INT_MAX);
  // Grows it once by what most files need, and asks for huge pages there. Only those that are
  // touched take memory.
  ::mallopt(M_TOP_PAD, int(Limits.MiB ? std::min(Limits.MiB / 2, 512U) : 512U) << 20);
  auto *Start = static_cast<char *>(::sbrk(0));
  void *volatile Block = std::malloc(16 << 20);
  std::free(Block);
  Start += offsetToAlignedAddr(Start, Align(2 << 20));
  if (auto *End = static_cast<char *>(::sbrk(0)); End > Start)
    ::madvise(Start, End - Start, MADV_HUGEPAGE);
  ::mallopt(M_TOP_PAD, 8 << 20);
#endif
}

[[noreturn]] void work(const Job &Task, const WorkerLimits &Limits, const ScratchFile &Output) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  prepareHeap(Limits);
  llvm::thread(std::optional(StackMiB << 20), [&] {
    applyLimits(Limits);
    // Freeing an AST takes time and gains nothing.
    ::_exit(Output.write(Task.Work()) ? 0 : 1);
  }).join();
  llvm_unreachable("the thread ends the process");
}

/// This process's limit of CPU time, less what it and its children have used. A child starts at 0.
rlimit cpuTimeLeft() {
  rlimit Limit{};
  ::getrlimit(RLIMIT_CPU, &Limit);
  tms Used{};
  ::times(&Used);
  rlim_t Seconds = (Used.tms_utime + Used.tms_stime + Used.tms_cutime + Used.tms_cstime) /
                   ::sysconf(_SC_CLK_TCK);
  if (Seconds >= Limit.rlim_cur)
    std::raise(SIGXCPU);
  if (Limit.rlim_cur != RLIM_INFINITY)
    Limit.rlim_cur -= Seconds;
  return Limit;
}

Error cutShort(const Twine &Reason) {
  return createStringError(std::make_error_code(std::errc::interrupted), Reason);
}

Error describeDeath(int Status, const WorkerLimits &Limits) {
  if (WIFEXITED(Status) && WEXITSTATUS(Status) == OutOfMemoryStatus)
    return cutShort("it needs more than the memory limit of " + Twine(Limits.MiB) +
                    " MiB (--memory-limit)");
  if (WIFEXITED(Status))
    return cutShort("the analysis stopped with status " + Twine(WEXITSTATUS(Status)));
  int Signal = WTERMSIG(Status);
  if (Signal == SIGXCPU || Signal == SIGALRM)
    return cutShort("it needs more than the time limit of " + Twine(Limits.Seconds) +
                    " s (--time-limit)");
  std::string Crash = std::string("the analysis crashed: ") + ::strsignal(Signal) +
                      (Signal == SIGSEGV ? "; very deeply nested code can cause this" : "");
  // The kernel kills a process when the machine runs out of memory.
  return Signal == SIGKILL || Signal == SIGTERM ? cutShort(Crash) : createStringError(Crash);
}

void finish(const Job &Task, int Status, const ScratchFile &Output, const WorkerLimits &Limits) {
  if (Status != 0)
    return Task.Done(describeDeath(Status, Limits));
  ErrorOr<std::unique_ptr<MemoryBuffer>> Bytes = MemoryBuffer::getFile(Output.path());
  if (!Bytes)
    return Task.Done(cutShort("its result was lost: " + Bytes.getError().message()));
  Task.Done((*Bytes)->getBuffer());
}

} // namespace

ScratchFile::ScratchFile() : Descriptor(::memfd_create("dimcheck", MFD_CLOEXEC)) {}

ScratchFile::~ScratchFile() { ::close(Descriptor); }

std::string ScratchFile::path() const { return "/proc/self/fd/" + std::to_string(Descriptor); }

bool ScratchFile::write(StringRef Bytes) const {
  raw_fd_ostream Stream(Descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  bool Failed =
      ::ftruncate(Descriptor, 0) != 0 || (Stream.seek(0), Stream << Bytes, Stream.has_error());
  Stream.clear_error();
  return !Failed;
}

std::string ScratchFile::readOrMake(function_ref<std::string()> Make) const {
  // The lock belongs to the process, and ends with it. It also ends when the file is read by path.
  if (sys::fs::lockFile(Descriptor))
    return "";
  sys::fs::file_status Status;
  if (!sys::fs::status(Descriptor, Status) && Status.getSize() == 0)
    write(Make());
  auto Bytes = MemoryBuffer::getFile(path());
  return Bytes ? (*Bytes)->getBuffer().str() : "";
}

std::optional<std::string> Snapshot::take() {
  rlimit Left = cpuTimeLeft();
  pid_t Copy = ::fork();
  IsCopy = Copy == 0;
  if (IsCopy) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    ::setrlimit(RLIMIT_CPU, &Left);
  }
  if (Copy <= 0)
    return std::nullopt;
  int Status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, Copy, &Status, 0);
  if (WIFSIGNALED(Status))
    std::raise(WTERMSIG(Status));
  auto Message = MemoryBuffer::getFile(Letter.path());
  if (!WIFEXITED(Status) || WEXITSTATUS(Status) != RewindStatus || !Message)
    ::_exit(WIFEXITED(Status) ? WEXITSTATUS(Status) : 1);
  return (*Message)->getBuffer().str();
}

void Snapshot::rewind(StringRef Message) const {
  ::_exit(Letter.write(Message) ? RewindStatus : 1);
}

void runJobs(ArrayRef<Job> Jobs, const WorkerLimits &Limits) {
  // Inherited as ignored, it would discard the workers' statuses.
  std::signal(SIGCHLD, SIG_DFL);
  std::set<size_t> Ready;
  std::vector<std::vector<size_t>> Waiting(Jobs.size());
  for (size_t I = 0; I < Jobs.size(); ++I) {
    if (std::optional<size_t> After = Jobs[I].After)
      Waiting[*After].push_back(I);
    else
      Ready.insert(I);
  }

  std::map<pid_t, std::pair<size_t, std::unique_ptr<ScratchFile>>> Running;
  while (!Ready.empty() || !Running.empty()) {
    if (!Ready.empty() && Running.size() < Limits.Processes) {
      size_t Next = *Ready.begin();
      auto Output = std::make_unique<ScratchFile>();
      pid_t Worker = ::fork();
      if (Worker == 0)
        work(Jobs[Next], Limits, *Output);
      if (Worker > 0) {
        Ready.erase(Next);
        Running.try_emplace(Worker, Next, std::move(Output));
        continue;
      }
      if (Running.empty()) {
        Jobs[Next].Done(cutShort("cannot start a process: " + sys::StrError()));
        Ready.erase(Next);
        Ready.insert(Waiting[Next].begin(), Waiting[Next].end());
        continue;
      }
    }
    int Status = 0;
    auto Ended = Running.find(sys::RetryAfterSignal(-1, ::waitpid, -1, &Status, 0));
    if (Ended == Running.end())
      continue;
    const auto &[Index, Output] = Ended->second;
    finish(Jobs[Index], Status, *Output, Limits);
    Ready.insert(Waiting[Index].begin(), Waiting[Index].end());
    Running.erase(Ended);
  }
}

} // namespace dimcheck::tool
