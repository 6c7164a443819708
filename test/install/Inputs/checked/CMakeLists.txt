cmake_minimum_required(VERSION 3.25)
project(checked LANGUAGES CUDA)

find_package(dimcheck REQUIRED COMPONENTS tools)

add_library(before OBJECT before.cu)
target_compile_definitions(before PRIVATE BLOCK_ROWS=16)

dimcheck_add_check(check-all)
dimcheck_add_check(check-before PATHS before.cu)
dimcheck_add_check(check-commas OPTIONS --checks=-*,dimcheck-dim3-comma)

add_library(after OBJECT after.cu)
target_compile_definitions(after PRIVATE BLOCK_ROWS=1)
