add_library(dimcheck-checks OBJECT LaunchReport.cpp)
target_link_libraries(dimcheck-checks PUBLIC dimcheck-llvm-headers)
