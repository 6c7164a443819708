# Everything that needs no CUDA, and so is tested without a GPU.
add_library(dimcheck-coverage-core STATIC
  Causes.cpp Layout.cpp Map.cpp Regions.cpp Report.cpp Svg.cpp)
target_include_directories(dimcheck-coverage-core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(dimcheck-coverage-core PUBLIC dimcheck-headers)

add_library(dimcheck-coverage OBJECT
  CountVisits.cpp Coverage.cpp Gpu.cpp LaunchLog.cpp Reduction.cpp TraceWrites.cpp Tracer.cpp
  Workspace.cpp)
dimcheck_embed(dimcheck-coverage Patch device/Patch.cu --compile-as-tools-patch)
dimcheck_embed(dimcheck-coverage Reduce device/Reduce.cu)
target_link_libraries(dimcheck-coverage
  PRIVATE dimcheck-coverage-core dimcheck-rt-core SanitizerAPI::SanitizerAPI CUDA::toolkit)
target_link_libraries(dimcheck-rt PRIVATE dimcheck-coverage dimcheck-coverage-core)

set(listener dimcheck/detail/gtest_listener.cpp)
target_sources(dimcheck-gtest INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/${listener}>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/${listener}>)

if(DIMCHECK_BUILD_TESTS)
  add_subdirectory(../test/coverage test)
endif()
