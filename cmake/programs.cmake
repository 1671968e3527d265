# What sparsecl's own programs (examples, tool, tests, benchmarks) have in common.
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(LibArchive REQUIRED)
find_package(ZLIB REQUIRED)

add_library(sparsecl_warnings INTERFACE)
if(NOT MSVC)
  target_compile_options(sparsecl_warnings INTERFACE -Wall -Wextra -Wpedantic -Wconversion
                         $<$<COMPILE_LANGUAGE:C,CXX>:-Wshadow> $<$<BOOL:${SPARSECL_WARNINGS_AS_ERRORS}>:-Werror>)
endif()

# It was defined before these settings.
set_target_properties(sparsecl_compiled PROPERTIES CXX_EXTENSIONS OFF EXPORT_COMPILE_COMMANDS ON)
target_link_libraries(sparsecl_compiled PRIVATE sparsecl_warnings)

add_library(sparsecl_program INTERFACE)
target_include_directories(sparsecl_program INTERFACE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(sparsecl_program INTERFACE sparsecl::compiled sparsecl_warnings
                      LibArchive::LibArchive ZLIB::ZLIB)
