// Runs each thread of a block on a stack of its own, so that they can wait for each other. As on a
// GPU since Volta, a barrier opens once every thread that has not ended waits at one.
// Each line of input is `PROGRAM W H`, and gets one line of JSON.

#include <iostream>
#include <map>
#include <set>
#include <ucontext.h>
#include <vector>

#undef assert
#include "block_host.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace {

constexpr long WarpSize = 32;
constexpr size_t MaxThreads = 1024;
constexpr size_t StackBytes = 32 << 10;

struct Thread {
  enum class State { Runs, AtShuffle, AtBarrier, Ended };
  State Is = State::Runs;
  ucontext_t Context{};
  int Line = 0;
  long Barriers = 0;
  long SourceLane = 0;
  Value Sent, Received;
};

struct Cell {
  Value Held;
  long Writer = 0;
  long Phase = 0;
  bool Read = false;
};

/// What one block does, in one order of its threads.
struct Block {
  std::vector<Thread> Threads;
  std::map<long, Cell> Cells;
  long Phase = 0;
  /// Threads waited at different barriers at once.
  bool Mismatched = false;
  std::set<long> Unset, Contested, AbsentLanes;
};

Launch Last;
int Width;
long Total, PerBlock;
std::vector<Value> Results;
Block Now;
long Running;
ucontext_t Scheduler;

void wait(Thread::State For) {
  Now.Threads[Running].Is = For;
  swapcontext(&Now.Threads[Running].Context, &Scheduler);
}

void runThread() {
  Last.Run(Results.data(), {}, Width);
  Now.Threads[Running].Is = Thread::State::Ended;
}

/// False if no thread waits at a shuffle.
bool completeShuffles() {
  std::vector<Thread *> Waiting;
  for (size_t Rank = 0; Rank < Now.Threads.size(); ++Rank) {
    Thread &T = Now.Threads[Rank];
    if (T.Is != Thread::State::AtShuffle)
      continue;
    size_t Source = Rank / WarpSize * WarpSize + T.SourceLane;
    bool Exists = Source < Now.Threads.size();
    T.Received = Exists ? Now.Threads[Source].Sent : Value();
    T.Received.Undefined |= !Exists || Now.Threads[Source].Is != Thread::State::AtShuffle;
    if (!Exists)
      Now.AbsentLanes.insert(T.SourceLane);
    Waiting.push_back(&T);
  }
  for (Thread *T : Waiting)
    T->Is = Thread::State::Runs;
  return !Waiting.empty();
}

/// False if no thread waits at a barrier.
bool openBarrier() {
  std::set<int> Lines;
  for (Thread &T : Now.Threads) {
    if (T.Is == Thread::State::AtBarrier) {
      Lines.insert(T.Line);
      T.Is = Thread::State::Runs;
    }
  }
  Now.Mismatched |= Lines.size() > 1;
  ++Now.Phase;
  return !Lines.empty();
}

void runBlock(bool Backwards) {
  static std::vector<char> Stacks(MaxThreads * StackBytes);
  long Count = long(blockDim.x) * blockDim.y;
  Now = {};
  Now.Threads.resize(Count);
  for (long Rank = 0; Rank < Count; ++Rank) {
    ucontext_t &Context = Now.Threads[Rank].Context;
    getcontext(&Context);
    Context.uc_stack.ss_sp = &Stacks[Rank * StackBytes];
    Context.uc_stack.ss_size = StackBytes;
    Context.uc_link = &Scheduler;
    makecontext(&Context, runThread, 0);
  }
  do {
    for (long Turn = 0; Turn < Count; ++Turn) {
      Running = Backwards ? Count - 1 - Turn : Turn;
      threadIdx = dim3(Running % blockDim.x, Running / blockDim.x, 0);
      if (Now.Threads[Running].Is == Thread::State::Runs)
        swapcontext(&Scheduler, &Now.Threads[Running].Context);
    }
  } while (completeShuffles() || openBarrier());
}

bool isWrong(bool Backwards) {
  Results[blockIdx.x] = {};
  runBlock(Backwards);
  Value Expected;
  for (long I = blockIdx.x * PerBlock; I < std::min(Total, (blockIdx.x + 1) * PerBlock); ++I)
    Expected += Input()[I];
  return Results[blockIdx.x].Undefined || Results[blockIdx.x].Sum != Expected.Sum;
}

template <typename Numbers> void print(const char *Name, const Numbers &List) {
  std::cout << ",\"" << Name << "\":[";
  const char *Separator = "";
  for (long Number : List) {
    std::cout << Separator << Number;
    Separator = ",";
  }
  std::cout << ']';
}

void describeBlock(unsigned Index) {
  blockIdx = dim3(Index, 0, 0);
  bool Wrong = isWrong(/*Backwards=*/true);
  Wrong |= isWrong(/*Backwards=*/false);
  std::vector<long> Barriers, Unread;
  for (const Thread &T : Now.Threads)
    Barriers.push_back(T.Barriers);
  for (const auto &[Slot, C] : Now.Cells)
    if (!C.Read)
      Unread.push_back(Slot);
  std::cout << R"({"index":)" << Index << R"(,"wrong":)" << Wrong << R"(,"mismatched":)"
            << Now.Mismatched;
  print("shape", std::vector<long>{blockDim.x, blockDim.y, blockDim.z});
  print("barriers", Barriers);
  print("unset", Now.Unset);
  print("unread", Unread);
  print("contested", Now.Contested);
  print("absent_lanes", Now.AbsentLanes);
  std::cout << '}';
}

} // namespace

Value Input::operator[](long Index) const {
  unsigned long Mixed = (Index + 1) * 0x9e3779b97f4a7c15UL;
  return (Mixed ^ Mixed >> 29) * Mixed;
}

Shared::Slot::operator Value() const {
  if (auto Found = Now.Cells.find(Index); Found != Now.Cells.end()) {
    Found->second.Read = true;
    return Found->second.Held;
  }
  Now.Unset.insert(Index);
  Value Result;
  Result.Undefined = true;
  return Result;
}

void Shared::Slot::operator=(Value New) const {
  if (auto Old = Now.Cells.find(Index);
      Old != Now.Cells.end() && Old->second.Phase == Now.Phase && Old->second.Writer != Running)
    Now.Contested.insert(Index);
  Now.Cells[Index] = {New, Running, Now.Phase};
}

void sums(long Count, long Share) {
  Total = Count;
  PerBlock = Share;
}

void expires() {
  for (auto It = Now.Cells.begin(); It != Now.Cells.end();)
    It = It->second.Phase < Now.Phase ? Now.Cells.erase(It) : std::next(It);
}

void barrier(int Line) {
  Now.Threads[Running].Line = Line;
  ++Now.Threads[Running].Barriers;
  wait(Thread::State::AtBarrier);
}

Value shuffle(Value Sent, int Operand, bool Down) {
  Thread &T = Now.Threads[Running];
  long Lane = Running % WarpSize;
  T.Sent = Sent;
  T.SourceLane = !Down ? Lane ^ Operand : Lane + Operand < WarpSize ? Lane + Operand : Lane;
  wait(Thread::State::AtShuffle);
  return T.Received;
}

void Launch::operator()(Value *, Input, int W) const {
  Last = *this;
  Width = W;
}

int main() {
  for (int Number, W, H; std::cin >> Number >> W >> H; std::cout << "]\n" << std::flush) {
    Last = {};
    try {
      programs[Number](nullptr, {}, W, H);
    } catch (Stopped) {
      Last = {};
    }
    std::cout << '[';
    gridDim = Last.Grid;
    blockDim = Last.Block;
    if (!Last.Run || !gridDim.x || !blockDim.x || size_t(blockDim.x) * blockDim.y > MaxThreads)
      continue;
    // The blocks between the first and the last are like the first.
    Results.resize(gridDim.x);
    describeBlock(0);
    if (gridDim.x > 1) {
      std::cout << ',';
      describeBlock(gridDim.x - 1);
    }
  }
}
