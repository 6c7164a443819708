# For the command alone, which can parse a file more than once.
add_library(dimcheck-recovery OBJECT EXCLUDE_FROM_ALL
  Edits.cpp
  ExecutionSpaces.cpp
  Instantiation.cpp
  KnownLibraries.cpp
  LostLaunches.cpp
  MacroUses.cpp
  NameUses.cpp
  Recovery.cpp
  Relevance.cpp
  StandInText.cpp
  TokenLog.cpp
  TokenRepairs.cpp
  ValueUses.cpp)
dimcheck_use_clang(dimcheck-recovery)
