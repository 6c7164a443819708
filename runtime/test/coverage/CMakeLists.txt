add_executable(coverage-test ReductionTest.cpp ReportTest.cpp UnusedProbe.cu)
target_link_libraries(coverage-test PRIVATE dimcheck::gtest dimcheck-coverage-core GTest::gtest_main)
gtest_discover_tests(coverage-test TEST_PREFIX coverage. DISCOVERY_MODE PRE_TEST)

add_test(NAME coverage.DisabledProbeChangesNoCode
  COMMAND ${CMAKE_COMMAND} -DNVCC=${CUDAToolkit_NVCC_EXECUTABLE}
    -DINCLUDE=${PROJECT_SOURCE_DIR}/include -P ${CMAKE_CURRENT_SOURCE_DIR}/SameCode.cmake)

add_library(coverage-test-library SHARED Library.cu)
set_target_properties(coverage-test-library PROPERTIES CUDA_ARCHITECTURES "75;90")
add_library(coverage-test-child SHARED ChildKernel.cu)
set_target_properties(coverage-test-child PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
target_link_libraries(coverage-test-library PRIVATE dimcheck::runtime)
target_link_libraries(coverage-test-child PRIVATE dimcheck::runtime)

add_executable(coverage-gpu-test BothWaysTest.cu PropertyTest.cu TraceTest.cu)
target_link_libraries(coverage-gpu-test PRIVATE
  dimcheck::runtime coverage-test-library coverage-test-child GTest::gmock GTest::gtest_main)
gtest_discover_tests(coverage-gpu-test TEST_PREFIX coverage. DISCOVERY_MODE PRE_TEST
  NO_PRETTY_VALUES PROPERTIES LABELS gpu TIMEOUT 120 RESOURCE_LOCK gpu)

add_test(NAME coverage.ProbesNeedNoHook
  COMMAND coverage-gpu-test --gtest_filter=Probes.*:*CountsNeverWrap/Visits)
set_tests_properties(coverage.ProbesNeedNoHook PROPERTIES LABELS gpu RESOURCE_LOCK gpu
  ENVIRONMENT DIMCHECK_OPTIONS=enabled=0 SKIP_REGULAR_EXPRESSION "no GPU")

add_executable(coverage-listener-test ListenerTest.cu)
target_link_libraries(coverage-listener-test PRIVATE dimcheck::gtest)
add_test(NAME coverage.FindingsFailTheirOwnTest COMMAND coverage-listener-test)
set_tests_properties(coverage.FindingsFailTheirOwnTest PROPERTIES LABELS gpu RESOURCE_LOCK gpu
  PASS_REGULAR_EXPRESSION "exactly the wrong launches failed" SKIP_REGULAR_EXPRESSION "no GPU")

add_executable(coverage-bench ${PROJECT_SOURCE_DIR}/bench/CoverageBench.cu)
target_link_libraries(coverage-bench PRIVATE dimcheck::runtime)
add_custom_target(bench-coverage COMMAND coverage-bench USES_TERMINAL)

# The example is built as a user's project would be, so that it cannot go stale.
set(example ${PROJECT_SOURCE_DIR}/../examples/gpu-tests)
if(EXISTS ${example})
  add_subdirectory(${example} example)
endif()
