cmake_minimum_required(VERSION 3.21)
project(installed CXX)

find_package(sparsecl 0.1 REQUIRED OPTIONAL_COMPONENTS mpi)

add_executable(consumer ../main.cpp ../beside_opencl_hpp.cpp)
target_compile_definitions(consumer PRIVATE WITH_SECOND_UNIT)
target_link_libraries(consumer PRIVATE sparsecl::${TARGET})

if(sparsecl_mpi_FOUND)
  add_executable(with_mpi ../with_mpi.cpp)
  target_link_libraries(with_mpi PRIVATE sparsecl::mpi sparsecl::${TARGET})
endif()
