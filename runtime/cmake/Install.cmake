install(TARGETS dimcheck-rt dimcheck-headers dimcheck-gtest dimcheck-run EXPORT dimcheck-runtime)
install(DIRECTORY include/dimcheck TYPE INCLUDE)
install(FILES python/pytest_dimcheck.py DESTINATION ${CMAKE_INSTALL_DATADIR}/dimcheck)
install(EXPORT dimcheck-runtime NAMESPACE dimcheck::
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/dimcheck)
include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
