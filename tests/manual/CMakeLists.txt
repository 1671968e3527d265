# Compiles and runs every C++ block of the README and the manual.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} extract.py preludes.hpp mpi_preludes.hpp)
execute_process(COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/extract.py ${CMAKE_CURRENT_BINARY_DIR} ${pages}
  OUTPUT_VARIABLE programs COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[a-z0-9_]+" programs "${programs}")

# The blocks run in this build folder, and some read this file.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/a.mtx
  "%%MatrixMarket matrix coordinate real symmetric\n2 2 3\n1 1 4\n2 1 1\n2 2 3\n")

function(add_manual_program name)
  add_executable(manual_${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  target_link_libraries(manual_${name} PRIVATE sparsecl_program ${ARGN})
  target_compile_options(manual_${name} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-O0>)
  add_dependencies(sparsecl_tests manual_${name})
endfunction()

add_library(manual_fragments INTERFACE)
target_include_directories(manual_fragments INTERFACE .)
target_compile_definitions(manual_fragments INTERFACE _GLIBCXX_ASSERTIONS)

add_manual_program(pages manual_fragments Eigen3::Eigen)
add_test(NAME manual COMMAND manual_pages)
# Its time goes into compiling kernels, so it follows the tests that leave those in PoCL's own cache.
set_tests_properties(manual PROPERTIES ENVIRONMENT SPARSECL_CACHE=off SKIP_RETURN_CODE 77
  DEPENDS "clblast;amg-cpu-shapes;graph-cpu-shapes;solver-cpu-shapes;triangles-cpu-shapes")

foreach(program ${programs})
  add_manual_program(${program})
  add_test(NAME consumer-manual-${program} COMMAND manual_${program})
  set_tests_properties(consumer-manual-${program} PROPERTIES ENVIRONMENT "${cache}")
endforeach()

if(TARGET sparsecl::mpi)
  foreach(setting environment mpiexec previous)
    get_directory_property(${setting} DIRECTORY ../distributed DEFINITION ${setting})
  endforeach()
  add_manual_program(mpi manual_fragments sparsecl::mpi)
  add_mpi_test(mpi-manual ${mpiexec} 2 $<TARGET_FILE:manual_mpi>)
endif()
