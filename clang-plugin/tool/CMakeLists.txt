add_library(dimcheck-tool STATIC
  Files.cpp
  Messages.cpp
  cache/Observations.cpp
  cache/ResultCache.cpp
  cache/Store.cpp
  project/Conditionals.cpp
  project/Configuration.cpp
  project/Database.cpp
  project/Dependents.cpp
  project/FileKinds.cpp
  project/FlagInference.cpp
  project/FolderWalk.cpp
  project/Git.cpp
  project/ImpliedPaths.cpp
  project/Libraries.cpp
  project/Outline.cpp
  project/Project.cpp
  project/PyTorch.cpp
  project/Selection.cpp
  project/SetupScript.cpp
  report/Baseline.cpp
  report/Fixes.cpp
  report/GitHubOutput.cpp
  report/JsonOutput.cpp
  report/LineHash.cpp
  report/PathNames.cpp
  report/Report.cpp
  report/SarifOutput.cpp
  report/Tally.cpp
  report/TextOutput.cpp
  run/Checkpoint.cpp
  run/Definitions.cpp
  run/HeaderPlan.cpp
  run/IdleUnit.cpp
  run/LeanLibraries.cpp
  run/Locator.cpp
  run/Parse.cpp
  run/PrecompiledHeaders.cpp
  run/Prints.cpp
  run/Progress.cpp
  run/Run.cpp
  run/SkippedCode.cpp
  run/TextDeclarations.cpp
  run/UnitAnalysis.cpp
  run/UnusedCode.cpp
  run/Usage.cpp
  run/Wire.cpp
  run/Workers.cpp)
dimcheck_use_clang(dimcheck-tool)
target_compile_definitions(dimcheck-tool PUBLIC DIMCHECK_VERSION="${PROJECT_VERSION}")
# A program that links this also links dimcheck-clang, or its static form.
# By path, because the clangTidy target would add Clang's static libraries to the shared one.
target_link_libraries(dimcheck-tool PRIVATE dimcheck-commands dimcheck-dialect dimcheck-recovery
                                    PUBLIC $<TARGET_FILE:clangTidy>)

# SARIF describes each check with the paragraph that opens its page.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/checks/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(cases "")
foreach(page IN LISTS pages)
  file(READ ${page} text)
  if(text MATCHES "^# (dimcheck-[a-z0-9-]+)\n\n(([^\n]+\n)+)")
    set(check ${CMAKE_MATCH_1})
    string(STRIP "${CMAKE_MATCH_2}" paragraph)
    string(REPLACE "\n" " " paragraph "${paragraph}")
    string(REGEX REPLACE "\\[([^]]*)\\]\\([^)]*\\)" "\\1" paragraph "${paragraph}")
    string(APPEND cases ".Case(\"${check}\", R\"page(${paragraph})page\")\n")
  endif()
endforeach()
file(CONFIGURE OUTPUT CheckIntroductions.inc CONTENT "@cases@" @ONLY)
set_property(SOURCE report/SarifOutput.cpp PROPERTY INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_executable(dimcheck Main.cpp Options.cpp)
dimcheck_use_clang(dimcheck)
target_link_libraries(dimcheck PRIVATE dimcheck-checks dimcheck-tool dimcheck-clang-static)
# The cache tells builds apart by this.
target_link_options(dimcheck PRIVATE LINKER:--build-id=sha1)
install(TARGETS dimcheck EXPORT dimcheck-tools)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/ci DESTINATION ${CMAKE_INSTALL_DATADIR}/dimcheck)
