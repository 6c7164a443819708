# The tools' part of the CMake package, and the Debian package of everything that was built.

if(DIMCHECK_BUILD_PLUGIN)
  include(runtime/cmake/Package.cmake)
  set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/dimcheck)
  install(EXPORT dimcheck-tools NAMESPACE dimcheck:: DESTINATION ${package_dir})
  install(FILES cmake/AddCheck.cmake DESTINATION ${package_dir})
endif()

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()
install(DIRECTORY docs/ TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "The dimcheck developers" CACHE STRING "The maintainer of the package")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A clang-tidy plugin, a command and a language server that \
check CUDA source, and a library\nthat checks launches on the GPU during tests.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
if(DIMCHECK_BUILD_PLUGIN)
  # Parsing takes Clang's own headers and the C++ library's, which no link records.
  # dpkg-shlibdeps misses libLLVM, which it finds through a link that another package owns.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-${LLVM_VERSION_MAJOR}-dev, \
g++ | libstdc++-dev, libllvm${LLVM_VERSION_MAJOR}")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-tidy-${LLVM_VERSION_MAJOR})
endif()
if(DIMCHECK_BUILD_RUNTIME)
  # NVIDIA's package of the Sanitizer API. It is not in Debian, and a toolkit may already have it.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS
      cuda-sanitizer-${CUDAToolkit_VERSION_MAJOR}-${CUDAToolkit_VERSION_MINOR})
endif()
include(CPack)
