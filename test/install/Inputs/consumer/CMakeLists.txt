cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX CUDA)

if(DIMCHECK_URL)
  include(FetchContent)
  FetchContent_Declare(dimcheck GIT_REPOSITORY ${DIMCHECK_URL} GIT_TAG main)
  FetchContent_MakeAvailable(dimcheck)
else()
  find_package(dimcheck 0.1 REQUIRED COMPONENTS runtime)
endif()

add_executable(consumer consumer.cu)
target_link_libraries(consumer PRIVATE dimcheck::runtime)
