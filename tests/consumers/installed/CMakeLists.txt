cmake_minimum_required(VERSION 3.21)
project(installed CXX)

find_package(sparsecl 0.1 REQUIRED)

add_executable(consumer ../main.cpp ../beside_opencl_hpp.cpp)
target_compile_definitions(consumer PRIVATE WITH_SECOND_UNIT)
target_link_libraries(consumer PRIVATE sparsecl::sparsecl)
