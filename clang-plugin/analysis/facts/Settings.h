#ifndef DIMCHECK_ANALYSIS_FACTS_SETTINGS_H
#define DIMCHECK_ANALYSIS_FACTS_SETTINGS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/MathExtras.h"
#include <array>
#include <bitset>
#include <optional>

namespace dimcheck {

/// The ways in which a launch stops working at some size.
enum class LimitClass { GridAxis, Block, SharedBytes, EmptyGrid, IndexWrap, HostOverflow };
inline constexpr std::array<llvm::StringRef, 6> LimitClassNames{
    "grid-axis", "block", "shared-bytes", "empty-grid", "index-wrap", "host-overflow"};

inline constexpr llvm::StringRef DefaultMaxData = "32GiB";

/// What the user has asked of the rules.
struct Settings {
  uint64_t MaxData = uint64_t{32} << 30;
  std::bitset<LimitClassNames.size()> Ignored;
};

/// Reads "4096", "512M", "80GB" or "32GiB". Each unit is 1,024 of the one before.
inline std::optional<uint64_t> parseDataSize(llvm::StringRef Text) {
  uint64_t Count = 0;
  if (Text.consumeInteger(10, Count))
    return std::nullopt;
  Text = Text.ltrim();
  size_t Power = Text.empty() ? 0 : llvm::StringRef("KMGT").find_insensitive(Text.front()) + 1;
  Text = Text.drop_front(Power > 0);
  if (!Text.empty() && !Text.equals_insensitive("B") && !(Power && Text.equals_insensitive("iB")))
    return std::nullopt;
  return llvm::SaturatingMultiply(Count, uint64_t{1} << (10 * Power));
}

} // namespace dimcheck

#endif
