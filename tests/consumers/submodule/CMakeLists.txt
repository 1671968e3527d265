cmake_minimum_required(VERSION 3.21)
project(submodule CXX)

add_subdirectory(${SPARSECL_SOURCE} sparsecl)

add_executable(consumer ../main.cpp)
target_link_libraries(consumer PRIVATE sparsecl::${TARGET})
