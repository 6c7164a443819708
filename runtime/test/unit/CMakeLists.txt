find_program(DIMCHECK_NVDISASM nvdisasm HINTS ${CUDAToolkit_BIN_DIR}
  DOC "nvdisasm, with which the tests compare the cubin scan")

set(cubin_names "")
set(cubins "")
macro(dimcheck_add_cubin name)
  add_custom_command(OUTPUT ${name}.cubin DEPENDS scanned.cu VERBATIM
    COMMAND ${CMAKE_CUDA_COMPILER} -cubin -Wno-deprecated-gpu-targets ${ARGN}
            ${CMAKE_CURRENT_SOURCE_DIR}/scanned.cu
            -o ${name}.cubin)
  string(APPEND cubin_names " ${name}")
  list(APPEND cubins ${name}.cubin)
endmacro()

# A new architecture in nvcc fails the tests until the scan knows it.
set(architectures ${dimcheck_architectures})
execute_process(COMMAND ${DIMCHECK_NVDISASM} --version OUTPUT_VARIABLE nvdisasm_version)
if(nvdisasm_version MATCHES "release 1[3-9]")
  list(REMOVE_ITEM architectures sm_70 sm_72) # It cannot read them.
endif()
foreach(architecture IN LISTS architectures)
  dimcheck_add_cubin(${architecture} -arch=${architecture})
  dimcheck_add_cubin(${architecture}-G -arch=${architecture} -G)
endforeach()
dimcheck_add_cubin(sm_90a -arch=sm_90a)
dimcheck_add_cubin(sm_90-rdc -arch=sm_90 -rdc=true)
add_custom_target(dimcheck-test-cubins DEPENDS ${cubins})

add_executable(dimcheck-rt-unit-tests
  CheckerTest.cpp CubinTest.cpp ProbeTest.cpp ReplicaTest.cpp ReportTest.cpp RulesTest.cpp)
add_dependencies(dimcheck-rt-unit-tests dimcheck-test-cubins)
target_link_libraries(dimcheck-rt-unit-tests PRIVATE dimcheck-rt-core GTest::gmock_main)
target_compile_options(dimcheck-rt-unit-tests PRIVATE -O0) # They compile in half the time.
target_compile_definitions(dimcheck-rt-unit-tests PRIVATE
  CUBIN_DIR="${CMAKE_CURRENT_BINARY_DIR}"
  CUBIN_NAMES="${cubin_names}"
  NVDISASM="$<$<BOOL:${DIMCHECK_NVDISASM}>:${DIMCHECK_NVDISASM}>")
gtest_discover_tests(dimcheck-rt-unit-tests TEST_PREFIX runtime. DISCOVERY_MODE PRE_TEST
  PROPERTIES LABELS runtime-unit)
