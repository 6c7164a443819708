#ifndef DIMCHECK_TOOL_RUN_CHECKPOINT_H
#define DIMCHECK_TOOL_RUN_CHECKPOINT_H

#include "dialect/recovery/Recovery.h"
#include "tool/project/Unit.h"
#include "tool/run/Workers.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace dimcheck::tool {

/// What each parse of a unit passes on to the next.
struct Lessons {
  dialect::Recovery Repairs;
  /// Whether each parse that read library headers first had an error that may come of that. A clash
  /// that only later ones have comes of the stand-ins. Nothing if there was no such parse.
  std::optional<bool> MayBlameHeaders;
  /// The library headers to read first.
  std::set<std::string> Wanted;
};

/// The place in a parse between the library headers and the stand-ins. A worker goes back to it to
/// parse the user's code again, which costs much less than precompiling those headers would.
class Checkpoint {
public:
  /// Going back keeps \p Learnt as it is. If \p MovesHeaders, the library headers that \p Source
  /// includes may be read first.
  Checkpoint(const Unit &Source, bool MovesHeaders, Lessons &Learnt);

  /// Before lexing starts. Has the parse call Recovery::start() when it comes here.
  void install(clang::CompilerInstance &Compiler);

  bool canRewind() const { return State.canRewind(); }
  /// Has the parse go on from here again, and so return to its caller once more.
  [[noreturn]] void rewind();

  bool hasMovedHeaders() const { return !Moved.empty(); }
  /// Whether \p Loc, which is in a file, is in one of those headers.
  bool isMoved(clang::SourceLocation Loc) const;

private:
  class Pragma;
  class IncludeWatcher;

  void want(llvm::StringRef Header);
  std::string reach(clang::ASTContext &Context);

  const Unit &Source;
  bool MovesHeaders;
  Lessons &Learnt;
  Snapshot State;
  /// The headers read so far: the unit's own, and those that the repairs add.
  std::set<std::string> Moved, Added;
  /// The offsets at which the moved headers lie.
  clang::SourceLocation::UIntTy MovedBegin = 0, MovedEnd = 0;
};

} // namespace dimcheck::tool

#endif
