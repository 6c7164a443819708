# Copy this folder, and point CMAKE_PREFIX_PATH at an installed dimcheck.
cmake_minimum_required(VERSION 3.25)
project(gpu-tests LANGUAGES CXX CUDA)

find_package(GTest REQUIRED)
if(NOT TARGET dimcheck::gtest)
  find_package(dimcheck REQUIRED)
endif()

add_executable(relax-test relax.cu relax_test.cpp)
target_link_libraries(relax-test PRIVATE dimcheck::gtest GTest::gtest_main)

find_package(CUDAToolkit REQUIRED)
target_link_libraries(relax-test PRIVATE CUDA::cudart_static)

enable_testing()
add_test(NAME relax COMMAND relax-test)
set_tests_properties(relax PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "no GPU")
