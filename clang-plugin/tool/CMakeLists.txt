add_library(dimcheck-tool STATIC
  Files.cpp
  Messages.cpp
  project/Configuration.cpp
  project/Database.cpp
  project/FlagInference.cpp
  project/FolderWalk.cpp
  project/Outline.cpp
  project/Project.cpp
  project/PyTorch.cpp
  project/SetupScript.cpp
  report/Baseline.cpp
  report/Fixes.cpp
  report/GitHubOutput.cpp
  report/JsonOutput.cpp
  report/PathNames.cpp
  report/Report.cpp
  report/SarifOutput.cpp
  report/TextOutput.cpp
  run/Definitions.cpp
  run/HeaderPlan.cpp
  run/Locator.cpp
  run/Parse.cpp
  run/Run.cpp
  run/UnitAnalysis.cpp
  run/Wire.cpp
  run/Workers.cpp)
dimcheck_use_clang(dimcheck-tool)
target_compile_definitions(dimcheck-tool
  PUBLIC DIMCHECK_VERSION="${PROJECT_VERSION}"
  PRIVATE DIMCHECK_CLANG="${LLVM_TOOLS_BINARY_DIR}/clang"
          DIMCHECK_CLANG_RESOURCE_DIR="${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}")
# By path, because the clangTidy target would add Clang's static libraries to the shared one.
target_link_libraries(dimcheck-tool PRIVATE dimcheck-commands dimcheck-dialect
                                    PUBLIC $<TARGET_FILE:clangTidy> clang-cpp LLVM)

add_executable(dimcheck Main.cpp Options.cpp)
dimcheck_use_clang(dimcheck)
target_link_libraries(dimcheck PRIVATE dimcheck-checks dimcheck-tool)
install(TARGETS dimcheck EXPORT dimcheck-tools)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples/ci DESTINATION ${CMAKE_INSTALL_DATADIR}/dimcheck)
