# clangd loads no plugins, so this is clangd itself, linked from LLVM's static libraries with our
# checks. They are named by path because their CMake targets want gRPC and static Clang libraries.
set(libraries ${LLVM_LIBRARY_DIR}/libclang)
set(tweaks ${libraries}DaemonTweaks.a)
if(NOT EXISTS ${libraries}dMain.a OR NOT EXISTS ${tweaks})
  message(WARNING "dimcheck-clangd is left out: ${LLVM_LIBRARY_DIR} lacks clangd's libraries.")
  return()
endif()
file(GLOB tidy_modules ${libraries}Tidy*Module.a)
set(archives dMain Daemon dSupport IncludeCleaner Tidy TidyUtils Query)
list(TRANSFORM archives REPLACE ".+" "${libraries}\\0.a")
list(JOIN archives , archives)
list(JOIN tidy_modules , tidy_modules)

add_executable(dimcheck-clangd CompileCommands.cpp Hooks.cpp Main.cpp ParsePlugin.cpp
                               QuietLaunches.cpp)
dimcheck_use_clang(dimcheck-clangd)
target_link_libraries(dimcheck-clangd PRIVATE
  dimcheck-checks dimcheck-commands dimcheck-dialect
  # Nothing refers to a refactoring by name: each registers itself.
  $<LINK_LIBRARY:WHOLE_ARCHIVE,${tweaks}>
  $<LINK_GROUP:RESCAN,${archives},${tidy_modules}>
  dimcheck-clang)

# The linker sends clangd's calls of each function that Hooks.cpp names to its replacement there.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS Hooks.cpp)
file(READ Hooks.cpp hooks)
string(REGEX REPLACE "\"\n *\"" "" hooks "${hooks}") # Joins literals split over lines.
string(REGEX MATCHALL "_Z[A-Za-z0-9_]+" symbols "${hooks}")
list(TRANSFORM symbols PREPEND "LINKER:--wrap=")
target_link_options(dimcheck-clangd PRIVATE ${symbols})

install(TARGETS dimcheck-clangd DESTINATION bin)
