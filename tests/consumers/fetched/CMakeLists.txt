cmake_minimum_required(VERSION 3.21)
project(fetched CXX)

include(FetchContent)
FetchContent_Declare(sparsecl GIT_REPOSITORY ${SPARSECL_URL} GIT_TAG main)
FetchContent_MakeAvailable(sparsecl)

add_executable(consumer ../main.cpp)
target_link_libraries(consumer PRIVATE sparsecl::${TARGET})
