#include "tool/run/Workers.h"
#include "gmock/gmock.h"
#include <csignal>
#include <ctime>

namespace dimcheck::tool {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string describe(llvm::Expected<llvm::StringRef> Outcome) {
  return Outcome ? Outcome->str() : toString(Outcome.takeError());
}

std::string outcomeOf(std::function<std::string()> Work, unsigned Seconds = 0) {
  std::string Result;
  auto Record = [&](llvm::Expected<llvm::StringRef> Outcome) {
    Result = describe(std::move(Outcome));
  };
  runJobs({{std::move(Work), Record, std::nullopt}}, {1, Seconds, 0});
  return Result;
}

TEST(Workers, ACrashSparesTheOthersAndReleasesItsDependents) {
  std::vector<std::string> Outcomes;
  auto Record = [&](llvm::Expected<llvm::StringRef> Outcome) {
    Outcomes.push_back(describe(std::move(Outcome)));
  };
  auto Crash = [] { return std::to_string(std::raise(SIGKILL)); };
  auto CountEarlier = [&] { return std::to_string(Outcomes.size()) + " before"; };
  runJobs({{Crash, Record, std::nullopt}, {CountEarlier, Record, 0}}, {2, 0, 0});
  EXPECT_THAT(Outcomes, ElementsAre(HasSubstr("crashed"), "1 before"));
}

TEST(Snapshot, UndoesAllButTheMessage) {
  auto Work = [] {
    Snapshot State;
    std::string Undone, Kept;
    while (std::optional<std::string> Message = State.take())
      Kept = *Message;
    Undone += "u";
    Kept += "k";
    if (Kept.size() < 3)
      State.rewind(Kept);
    return Undone + Kept;
  };
  EXPECT_EQ(outcomeOf(Work), "ukkk");
}

TEST(Snapshot, EndsAsItsCopyDoes) {
  auto Work = [] {
    Snapshot State;
    return State.take() ? "rewound" : std::to_string(std::raise(SIGKILL));
  };
  EXPECT_THAT(outcomeOf(Work), HasSubstr("crashed: Killed"));
}

TEST(Snapshot, SharesOneTimeLimitAmongItsCopies) {
  auto Work = [] {
    Snapshot State;
    std::string Rounds;
    while (std::optional<std::string> Message = State.take())
      Rounds = *Message;
    while (std::clock() < CLOCKS_PER_SEC / 2) {
    }
    if (Rounds.size() < 4)
      State.rewind(Rounds + ".");
    return Rounds;
  };
  EXPECT_THAT(outcomeOf(Work, /*Seconds=*/1), HasSubstr("time limit of 1 s"));
}

} // namespace
} // namespace dimcheck::tool
