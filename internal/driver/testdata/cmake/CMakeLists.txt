cmake_minimum_required(VERSION 3.20)
project(program CXX)
set(CMAKE_CXX_STANDARD 20)

add_library(stats stats.cpp)
target_precompile_headers(stats PRIVATE <vector>)
add_executable(program main.cpp)
target_link_libraries(program stats)
