# Finds NVIDIA's Compute Sanitizer API and defines the target SanitizerAPI::SanitizerAPI.
# It looks in DIMCHECK_SANITIZER_API_DIR, in the toolkit, and where get-sanitizer-api puts it.

set(DIMCHECK_SANITIZER_API_DIR "" CACHE PATH
  "Folder with the Compute Sanitizer API: include/sanitizer.h and libsanitizer-public.so")

set(_data_home "$ENV{XDG_DATA_HOME}")
if(NOT _data_home)
  set(_data_home "$ENV{HOME}/.local/share")
endif()
set(_roots
  ${DIMCHECK_SANITIZER_API_DIR}
  "${CUDAToolkit_BIN_DIR}/.."
  "${CUDAToolkit_LIBRARY_ROOT}"
  "${_data_home}/dimcheck/sanitizer-api-${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR}")

find_path(SanitizerAPI_INCLUDE_DIR sanitizer_callbacks.h
  HINTS ${_roots} PATH_SUFFIXES include compute-sanitizer/include)
find_library(SanitizerAPI_LIBRARY sanitizer-public
  HINTS ${_roots} PATH_SUFFIXES lib compute-sanitizer)
mark_as_advanced(SanitizerAPI_INCLUDE_DIR SanitizerAPI_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(SanitizerAPI
  REQUIRED_VARS SanitizerAPI_LIBRARY SanitizerAPI_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "This CUDA toolkit lacks the Compute Sanitizer API. Run \
${CMAKE_CURRENT_LIST_DIR}/get-sanitizer-api, or set DIMCHECK_SANITIZER_API_DIR.")

if(SanitizerAPI_FOUND AND NOT TARGET SanitizerAPI::SanitizerAPI)
  add_library(SanitizerAPI::SanitizerAPI SHARED IMPORTED)
  set_target_properties(SanitizerAPI::SanitizerAPI PROPERTIES
    IMPORTED_LOCATION "${SanitizerAPI_LIBRARY}"
    IMPORTED_SONAME libsanitizer-public.so
    INTERFACE_INCLUDE_DIRECTORIES "${SanitizerAPI_INCLUDE_DIR};${CUDAToolkit_INCLUDE_DIRS}")
endif()
