# Declares DIMCHECK_BUILD_RUNTIME. It is on by default unless this is a build of the tools on a
# machine that lacks what the runtime needs.

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/runtime/cmake)
find_package(CUDAToolkit QUIET)

set(runtime_default ON)
if(DIMCHECK_BUILD_PLUGIN AND NOT DEFINED DIMCHECK_BUILD_RUNTIME)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.4)
    find_package(SanitizerAPI QUIET)
  endif()
  if(NOT SanitizerAPI_FOUND)
    set(runtime_default OFF)
    message(STATUS "The GPU runtime is left out: it needs CUDA 12.4 or later and the Compute "
                   "Sanitizer API. './dev build' installs both and turns DIMCHECK_BUILD_RUNTIME on.")
  endif()
endif()
option(DIMCHECK_BUILD_RUNTIME "Build the GPU runtime" ${runtime_default})

# CMake looks for nvcc only on PATH, but for the toolkit in its usual places too.
if(DIMCHECK_BUILD_RUNTIME AND CUDAToolkit_NVCC_EXECUTABLE AND NOT DEFINED ENV{CUDACXX})
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "The CUDA compiler")
endif()
