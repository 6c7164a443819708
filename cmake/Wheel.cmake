# Lays out the wheel, as the install component `wheel`.
#
# The two programs go straight into the environment's bin/, so that no Python starts before them,
# and find their headers in its share/. The runtime goes into the Python package, from which the
# path to NVIDIA's package of the Sanitizer API is fixed.

install(TARGETS dimcheck dimcheck-clangd DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT wheel)
set(share ${SKBUILD_DATA_DIR}/share/dimcheck)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/dimcheck/include DESTINATION ${share} COMPONENT wheel)
install(DIRECTORY ${LLVM_LIBRARY_DIR}/clang/${LLVM_VERSION_MAJOR}/include
        DESTINATION ${share}/clang COMPONENT wheel
        # For other processors, and half of the folder's size.
        REGEX "/(arm|riscv|andes|sifive|hexagon|hvx|altivec|vecintrin|opencl|hlsl|ppc_)[^/]*$" EXCLUDE)

# pytest loads this through the entry point, whether or not the wheel has the runtime.
install(FILES ${PROJECT_SOURCE_DIR}/runtime/python/pytest_dimcheck.py DESTINATION . COMPONENT wheel)

if(DIMCHECK_BUILD_RUNTIME)
  set_target_properties(dimcheck-rt PROPERTIES
    INSTALL_RPATH "$ORIGIN/../../nvidia/cu13/lib;/usr/local/cuda/compute-sanitizer")
  install(TARGETS dimcheck-run DESTINATION cuda_dimcheck/bin COMPONENT wheel)
  # A wheel holds no links, so the library is there once, under the name that dimcheck-run loads.
  install(FILES $<TARGET_FILE:dimcheck-rt> DESTINATION cuda_dimcheck/lib COMPONENT wheel)
endif()

add_custom_target(dimcheck-wheel)
add_dependencies(dimcheck-wheel dimcheck dimcheck-clangd)
if(DIMCHECK_BUILD_RUNTIME)
  add_dependencies(dimcheck-wheel dimcheck-run)
endif()
