include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/dimcheck)

install(TARGETS dimcheck-rt dimcheck-headers dimcheck-gtest dimcheck-run EXPORT dimcheck)
install(DIRECTORY include/dimcheck TYPE INCLUDE)
install(EXPORT dimcheck NAMESPACE dimcheck:: FILE dimcheck-config.cmake DESTINATION ${package_dir})

write_basic_package_version_file(dimcheck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dimcheck-config-version.cmake DESTINATION ${package_dir})
