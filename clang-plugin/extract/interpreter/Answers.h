#ifndef DIMCHECK_EXTRACT_INTERPRETER_ANSWERS_H
#define DIMCHECK_EXTRACT_INTERPRETER_ANSWERS_H

#include "extract/interpreter/Value.h"
#include <map>

namespace dimcheck {

/// Identifies a request for a value that stays the same however often it is made.
class Question {
public:
  /// \p Topic is the address of anything that stands for this kind of request.
  explicit Question(const void *Topic) { add(Topic); }

  Question &add(const void *Part) { return add(reinterpret_cast<uintptr_t>(Part)); }
  Question &add(uintptr_t Part) {
    Parts.push_back(Part);
    return *this;
  }
  bool operator<(const Question &Other) const { return Parts < Other.Parts; }

private:
  llvm::SmallVector<uintptr_t> Parts;
};

/// Keeps one value one leaf.
class Answers {
public:
  Value ask(const Question &Asked, llvm::function_ref<Value()> Make) {
    auto [Entry, New] = Known.try_emplace(Asked);
    if (New)
      Entry->second = Make();
    return Entry->second;
  }
  void forget(const Question &Asked) { Known.erase(Asked); }

private:
  std::map<Question, Value> Known;
};

} // namespace dimcheck

#endif
