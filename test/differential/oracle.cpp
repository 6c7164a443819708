// Runs the threads of generated programs on the host. Each line of input is a request, and gets
// one line of JSON:
//   launch PROGRAM INPUTS...   run the host code, and describe the launch that it reaches
//   exchange                   swap that launch's grid and block
//   all                        run every thread, and count what goes wrong
//   thread BLOCK THREAD        run one thread, and list what it touches
//   working AXIS               count the blocks along the axis, up to the last that has work
//   overflows                  say whether an integer overflows in a block at the grid's corners

#include <algorithm>
#include <array>
#include <csetjmp>
#include <iostream>
#include <set>
#include <sstream>
#include <string>
#include <unistd.h>
#include <vector>

#undef assert
#include "host.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;
Inputs inputs;
size_t dynamicBytes;

namespace {

/// A request that takes longer ends the process, so that an endless kernel cannot hang the test.
constexpr unsigned MaxSeconds = 300;

using Triple = std::array<long, 3>;

struct Recorded {
  Launch Config{};
  Pointer Out, In;
  Triple Sizes{};
} Last;

struct Tally {
  std::vector<bool> Written;
  /// For each axis, the coordinates with which some thread passed its guards.
  std::array<std::vector<bool>, 3> Taken;
  long Distinct = 0, Repeated = 0, Overruns = 0;
};

Triple Extents, Coordinates;
/// Where to go on an overflow. The thread cannot go on, since its loop may then never end.
std::jmp_buf *OnOverflow;
bool HostOverflowed;
/// Some thread has passed its guards.
bool Works;
/// At most one of these is set while threads run.
Tally *Counting;
std::ostringstream *Listing;

long total() { return Extents[0] * Extents[1] * Extents[2]; }

std::ostream &operator<<(std::ostream &Out, const Triple &T) {
  return Out << '[' << T[0] << ',' << T[1] << ',' << T[2] << ']';
}
std::ostream &operator<<(std::ostream &Out, dim3 D) { return Out << Triple{D.x, D.y, D.z}; }
std::istream &operator>>(std::istream &In, dim3 &D) { return In >> D.x >> D.y >> D.z; }

template <typename F> void forEach(dim3 &Index, dim3 Extent, F Body) {
  for (Index.z = 0; Index.z < Extent.z; ++Index.z)
    for (Index.y = 0; Index.y < Extent.y; ++Index.y)
      for (Index.x = 0; Index.x < Extent.x; ++Index.x)
        Body();
}

void runThread() {
  Last.Config.Run(Last.Out, Last.In, Last.Sizes[0], Last.Sizes[1], Last.Sizes[2]);
}

void runBlock() { forEach(threadIdx, blockDim, runThread); }

void describeLaunch() {
  std::cout << R"({"grid":)" << gridDim << R"(,"block":)" << blockDim << R"(,"extents":)" << Extents
            << R"(,"max_threads":)" << Last.Config.MaxThreads << R"(,"shared_bytes":)"
            << dynamicBytes << R"(,"allocated":)" << Last.Out.Size << R"(,"host_overflows":)"
            << std::boolalpha << HostOverflowed << '}';
}

void launch() {
  size_t Number = 0;
  std::cin >> Number >> inputs.w >> inputs.h >> inputs.d >> inputs.threads >> inputs.fast >>
      inputs.sms;
  Last = {};
  HostOverflowed = false;
  try {
    programs[Number]({"out"}, {"in"});
  } catch (Stopped) {
    Last = {};
  }
  if (Last.Config.Run)
    describeLaunch();
  else
    std::cout << "null";
}

void runAll() {
  Tally Counts;
  Counts.Written.resize(total());
  for (size_t Axis = 0; Axis < 3; ++Axis)
    Counts.Taken[Axis].resize(Extents[Axis]);
  Counting = &Counts;
  forEach(blockIdx, gridDim, runBlock);
  Counting = nullptr;
  std::cout << R"({"missed":)" << total() - Counts.Distinct << R"(,"repeated":)" << Counts.Repeated
            << R"(,"overruns":)" << Counts.Overruns << R"(,"gaps":[)";
  for (size_t Axis = 0; Axis < 3; ++Axis) {
    const std::vector<bool> &Taken = Counts.Taken[Axis];
    std::cout << (Axis ? ",[" : "[");
    const char *Separator = "[";
    for (auto End = Taken.begin(); std::find(End, Taken.end(), false) != Taken.end();) {
      auto Begin = std::find(End, Taken.end(), false);
      End = std::find(Begin, Taken.end(), true);
      std::cout << Separator << Begin - Taken.begin() << ',' << End - Taken.begin() << ']';
      Separator = ",[";
    }
    std::cout << ']';
  }
  std::cout << "]}";
}

void runOne() {
  std::cin >> blockIdx >> threadIdx;
  std::ostringstream Events;
  Listing = &Events;
  runThread();
  Listing = nullptr;
  std::cout << '[' << Events.str().erase(0, 1) << ']';
}

/// Runs the first row of blocks along an axis, from its end, until one passes its guards.
unsigned countWorking() {
  size_t Axis = 0;
  std::cin >> Axis;
  unsigned Count = std::array{gridDim.x, gridDim.y, gridDim.z}.at(Axis);
  for (Works = false; Count > 0; --Count) {
    blockIdx = {Axis == 0 ? Count - 1 : 0, Axis == 1 ? Count - 1 : 0, Axis == 2 ? Count - 1 : 0};
    runBlock();
    if (Works)
      break;
  }
  return Count;
}

bool blockOverflows() {
  std::jmp_buf Here;
  if (setjmp(Here)) {
    OnOverflow = nullptr;
    return true;
  }
  OnOverflow = &Here;
  runBlock();
  OnOverflow = nullptr;
  return false;
}

bool launchOverflows() {
  // The last block may be idle, so the one before it runs too.
  auto Ends = [](unsigned Blocks) {
    return std::set<unsigned>{0, std::max(Blocks, 2U) - 2, Blocks - 1};
  };
  for (unsigned Z : Ends(gridDim.z))
    for (unsigned Y : Ends(gridDim.y))
      for (unsigned X : Ends(gridDim.x)) {
        blockIdx = {X, Y, Z};
        if (blockOverflows())
          return true;
      }
  return false;
}

void overflow() {
  HostOverflowed |= !Last.Config.Run;
  if (OnOverflow)
    std::longjmp(*OnOverflow, 1);
}

} // namespace

// The programs are compiled with Clang's overflow checks, which call these.
extern "C" {
void __ubsan_handle_add_overflow_minimal() { overflow(); }
void __ubsan_handle_sub_overflow_minimal() { overflow(); }
void __ubsan_handle_mul_overflow_minimal() { overflow(); }
void __ubsan_handle_divrem_overflow_minimal() { overflow(); }
void __ubsan_handle_implicit_conversion_minimal() { overflow(); }
}

void fills(long W, long H, long D) { Extents = {W, H, D}; }

void at(long X, long Y, long Z) {
  Coordinates = {X, Y, Z};
  Works = true;
  for (size_t Axis = 0; Counting && Axis < 3; ++Axis)
    if (Coordinates[Axis] >= 0 && Coordinates[Axis] < Extents[Axis])
      Counting->Taken[Axis][Coordinates[Axis]] = true;
}

void touch(const char *How, const char *Buffer, long Index, long Size) {
  Size = Size < 0 ? total() : Size;
  if (Listing)
    *Listing << ",[\"" << How << "\",\"" << Buffer << "\"," << Index << ',' << Size << ','
             << Coordinates << ']';
  if (!Counting)
    return;
  if (Index < 0 || Index >= Size) {
    ++Counting->Overruns;
  } else if (std::string_view(Buffer) == "out" && *How == 'w' && Index < total()) {
    ++(Counting->Written[Index] ? Counting->Repeated : Counting->Distinct);
    Counting->Written[Index] = true;
  }
}

Pointer::Element Pointer::operator[](long Index) const { return {*this + Index}; }
Pointer::Element Pointer::operator*() const { return {*this}; }

Pointer::Element::operator float() const {
  touch("reads", Place.Name, Place.Offset, Place.Size);
  return static_cast<float>(Place.Offset);
}

void Pointer::Element::operator=(float) const {
  touch("writes", Place.Name, Place.Offset, Place.Size);
}

Pointer::Element Matrix::Row::operator[](long Column) const {
  touch("subscripts", Of.Name, Index, Of.Rows);
  touch("subscripts", Of.Name, Column, Of.Columns);
  return {{Of.Name, Of.Rows * Of.Columns, Index * Of.Columns + Column}};
}

void Launch::operator()(Pointer Out, Pointer In, long W, long H, long D) const {
  Last = {*this, Out, In, {W, H, D}};
  gridDim = Grid;
  blockDim = Block;
  dynamicBytes = SharedBytes;
}

int main() {
  std::ios::sync_with_stdio(false);
  for (std::string Request; std::cin >> Request; std::cout << '\n' << std::flush) {
    alarm(MaxSeconds);
    if (Request == "launch") {
      launch();
    } else if (Request == "exchange") {
      std::swap(gridDim, blockDim);
      describeLaunch();
    } else if (Request == "all") {
      runAll();
    } else if (Request == "thread") {
      runOne();
    } else if (Request == "working") {
      std::cout << countWorking();
    } else if (Request == "overflows") {
      std::cout << std::boolalpha << launchOverflows();
    } else {
      return 2;
    }
  }
}
