option(SPARSECL_FULL_TESTS "Test every combination of types, not a covering subset" OFF)
option(SPARSECL_JOIN_TESTS "Compile the tests as a few large sources, which is quicker from scratch" OFF)

find_package(Catch2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Python REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

add_library(sparsecl_test_program INTERFACE)
target_include_directories(sparsecl_test_program INTERFACE .)
target_link_libraries(sparsecl_test_program INTERFACE sparsecl_program Catch2::Catch2 Eigen3::Eigen Threads::Threads)
target_compile_definitions(sparsecl_test_program INTERFACE
  _GLIBCXX_ASSERTIONS
  SPARSECL_SOURCE="${PROJECT_SOURCE_DIR}"
  $<$<BOOL:${SPARSECL_FULL_TESTS}>:SPARSECL_FULL_TESTS>)
target_compile_definitions(sparsecl_compiled PRIVATE _GLIBCXX_ASSERTIONS)
if(NOT MSVC)
  target_compile_options(sparsecl_test_program INTERFACE -O0) # the time goes into compiling them
  if(NOT SPARSECL_FULL_TESTS)
    get_target_property(examples sparsecl_examples MANUALLY_ADDED_DEPENDENCIES)
    set_property(TARGET ${examples} APPEND PROPERTY COMPILE_OPTIONS -O0)
  endif()
endif()

add_library(sparsecl_factorisations OBJECT support/factorisations.cpp)
target_link_libraries(sparsecl_factorisations PRIVATE sparsecl_test_program)

add_executable(sparsecl_tests main.cpp offline/absent_gpus.cpp shim/shim.cpp)

# Adds the test files of some folders. Joined, each is in a namespace of its own within one source, so
# that they share their instances of Eigen's templates and ours.
function(add_test_files target name)
  list(TRANSFORM ARGN APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  if(SPARSECL_JOIN_TESTS)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    foreach(source IN LISTS sources)
      file(STRINGS ${source} lines REGEX "^#include")
      list(APPEND includes ${lines})
      get_filename_component(stem ${source} NAME_WE)
      list(APPEND bodies "namespace ${stem} {" "#include \"${source}\"" "}")
    endforeach()
    string(JOIN "\n" text ${includes} ${bodies} "")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/joined/${name}.cpp)
    file(CONFIGURE OUTPUT ${sources} CONTENT "${text}")
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

add_test_files(sparsecl_tests solvers amg automatic batch coupled direct orderings preconditioners solvers spectral)
add_test_files(sparsecl_tests formats faults formats optimize pitfalls)
add_test_files(sparsecl_tests operations graph operations)
add_test_files(sparsecl_tests others bindings dense host interop opencl primitives scale tool)
target_link_libraries(sparsecl_tests PRIVATE sparsecl_test_program sparsecl_factorisations sparsecl::c ${CMAKE_DL_LIBS})
target_precompile_headers(sparsecl_tests PRIVATE support/catch.hpp support/eigen.hpp <sparsecl/sparsecl.hpp>)
set_source_files_properties(main.cpp offline/absent_gpus.cpp shim/shim.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The shim again, to hold the tool to another device's limits through LD_PRELOAD.
add_library(sparsecl_shim MODULE shim/shim.cpp)
target_link_libraries(sparsecl_shim PRIVATE sparsecl::sparsecl sparsecl_warnings ${CMAKE_DL_LIBS})
add_dependencies(sparsecl_tests sparsecl_shim sparsecl_tool sparsecl_examples)

set(cache SPARSECL_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernel-cache SPARSECL_CHECK_KERNELS=1)

# Only `tests/run --full` runs these tests.
function(leave_to_full)
  set_property(TEST ${ARGN} APPEND PROPERTY LABELS full)
endfunction()

# Stands for tests that this machine cannot run.
function(add_skipped_test name lacking)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${lacking} was not found")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION Skipped)
endfunction()

# Runs the cases that match `tags`, with any further arguments as a prefix of the command.
function(add_cases name tags profile)
  add_test(NAME ${name} COMMAND ${ARGN} $<TARGET_FILE:sparsecl_tests> ${tags})
  set_tests_properties(${name} PROPERTIES
    ENVIRONMENT "${cache};SPARSECL_PROFILE=${profile}"
    SKIP_RETURN_CODE 77
    FAIL_REGULAR_EXPRESSION "No test cases matched")
endfunction()

foreach(profile gpu cpu)
  add_cases(faults-${profile}-shapes "[faults]" ${profile})
  foreach(part device algebra amg direct graph solver blocks formats products triangles)
    set(seeded ${part}-${profile}-shapes)
    add_cases(${seeded} "[${part}]~[data]" ${profile})
    set(names ${seeded})
    if(part MATCHES "direct|solver|blocks|formats|products|triangles")
      set(real ${part}-real-matrices-${profile}-shapes)
      add_cases(${real} "[data][${part}]" ${profile})
      set_tests_properties(${real} PROPERTIES DEPENDS ${seeded})
      leave_to_full(${real})
      list(APPEND names ${real})
    endif()
    # These build many programs once each, and storing one takes PoCL as long as building it.
    set_property(TEST ${names} APPEND PROPERTY ENVIRONMENT SPARSECL_CACHE=off)
    set_property(TEST ${names} faults-${profile}-shapes APPEND PROPERTY LABELS ${profile}-shapes)
    set_tests_properties(${seeded} faults-${profile}-shapes PROPERTIES COST 10) # start first
  endforeach()
  leave_to_full(faults-${profile}-shapes)
endforeach()

add_cases(clblast "[clblast]" "")
add_cases(eigen "[eigen]" "")
set_property(TEST clblast eigen APPEND PROPERTY ENVIRONMENT SPARSECL_CACHE=off)
add_cases(opencl "[opencl]" "")
add_cases(host "[host]~[data]" "")
add_cases(host-real-files "[data][host]" "")
add_cases(tool "[tool]~[data]~[slow]" "")
add_cases(tool-slow "[tool][slow]" "")
add_cases(tool-real-matrices "[data][tool]" "")
set_tests_properties(tool PROPERTIES COST 5) # after the cases that fill the driver's cache
leave_to_full(tool-slow tool-real-matrices)

execute_process(COMMAND ${Python_EXECUTABLE} -c "import scipy" RESULT_VARIABLE lacks_scipy ERROR_QUIET)
if(lacks_scipy)
  add_skipped_test(graphs-against-scipy SciPy)
else()
  add_test(NAME graphs-against-scipy COMMAND ${Python_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/graph/against_scipy.py
    $<TARGET_FILE:sparsecl_tool> ${PROJECT_SOURCE_DIR}/../shared)
  set_tests_properties(graphs-against-scipy PROPERTIES ENVIRONMENT "${cache}" SKIP_RETURN_CODE 77)
endif()
leave_to_full(graphs-against-scipy)

include(oclgrind.cmake)
add_subdirectory(lifetime)
include(compilers.cmake)

if(TARGET sparsecl::mpi)
  add_subdirectory(distributed)
else()
  add_skipped_test(mpi MPI)
endif()
add_subdirectory(manual)
add_subdirectory(bindings)

foreach(way installed submodule fetched plain)
  foreach(target sparsecl compiled)
    set(name consumer-${way}-${target})
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumers/check ${way} ${target})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${cache};CXX=${CMAKE_CXX_COMPILER}")
    if(NOT name MATCHES "submodule-sparsecl")
      leave_to_full(${name})
    endif()
  endforeach()
endforeach()
