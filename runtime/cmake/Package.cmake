# Installs what find_package(dimcheck) reads first. The runtime and the tools both include this,
# because either can be built without the other.
include_guard(GLOBAL)
include(CMakePackageConfigHelpers)

write_basic_package_version_file(dimcheck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/dimcheck-config.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/dimcheck-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/dimcheck)
