# A user's project: it calls nothing in dimcheck, and its linker drops libraries that are not used.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

find_package(dimcheck REQUIRED COMPONENTS runtime)

file(GENERATE OUTPUT main.cpp CONTENT "int main() { return DIMCHECK_ENABLED - 1; }\n")
add_executable(app ${CMAKE_CURRENT_BINARY_DIR}/main.cpp)
target_link_options(app PRIVATE LINKER:--as-needed)
target_link_libraries(app PRIVATE $<$<CONFIG:Debug>:dimcheck::runtime>)

# The headers need nothing but the standard library.
file(GENERATE OUTPUT header.cpp CONTENT "#include <dimcheck/runtime.h>\n")
add_library(header OBJECT ${CMAKE_CURRENT_BINARY_DIR}/header.cpp)
target_link_libraries(header PRIVATE dimcheck::headers)
