#ifndef DIMCHECK_MODEL_REASON_H
#define DIMCHECK_MODEL_REASON_H

#include "llvm/ADT/StringRef.h"
#include <array>
#include <cstdint>
#include <string>

namespace dimcheck {

/// A source location in the front end's own encoding. Zero means none.
using Location = uint64_t;

enum class Reason : uint8_t {
  None,
#define REASON(Name, Code, Cause, Remedy) Name,
#include "model/Reason.def"
};

struct ReasonText {
  llvm::StringRef Code;
  llvm::StringRef Cause;
  llvm::StringRef Remedy;
};

inline const ReasonText &describe(Reason Why) {
  static constexpr std::array Texts{
      ReasonText{},
#define REASON(Name, Code, Cause, Remedy) ReasonText{Code, Cause, Remedy},
#include "model/Reason.def"
  };
  return Texts[static_cast<size_t>(Why)];
}

/// Why something cannot be relied on, and where. Only the words may be shown; code tests Why.
struct Doubt {
  Reason Why = Reason::None;
  std::string Text;
  Location Loc = 0;

  explicit operator bool() const { return Why != Reason::None; }
};

} // namespace dimcheck

#endif
