option(SPARSECL_FULL_TESTS "Test every combination of types, not a covering subset" OFF)

find_package(Catch2 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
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
endif()

add_executable(sparsecl_tests
  formats/every_format_test.cpp
  pitfalls/product_pitfalls_test.cpp
  pitfalls/solver_pitfalls_test.cpp
  faults/injection_test.cpp
  faults/limits_test.cpp
  scale/scale_test.cpp
  solvers/methods_test.cpp
  solvers/options_test.cpp
  solvers/units_test.cpp
  solvers/failure_test.cpp
  solvers/any_operator_test.cpp
  automatic/settings_test.cpp
  automatic/linear_solver_test.cpp
  orderings/matching_test.cpp
  opencl/contracts_test.cpp
  amg/amg_test.cpp
  interop/eigen_test.cpp
  interop/opencl_test.cpp
  graph/products_test.cpp
  graph/sparse_vector_test.cpp
  graph/operators_test.cpp
  graph/algorithms_test.cpp
  solvers/cg_test.cpp
  formats/conversion_test.cpp
  operations/in_place_test.cpp
  operations/spmm_test.cpp
  operations/spgemm_test.cpp
  operations/spgemm_edges_test.cpp
  operations/spgemm_methods_test.cpp
  operations/algebra_test.cpp
  operations/triangular_test.cpp
  operations/ordering_test.cpp
  preconditioners/factors_test.cpp
  preconditioners/smoothers_test.cpp
  optimize/optimize_test.cpp
  optimize/row_order_test.cpp
  optimize/structure_test.cpp
  operations/assembly_test.cpp
  primitives/primitives_test.cpp
  operations/multiply_test.cpp
  main.cpp
  dense/dense_matrix_test.cpp
  dense/vector_test.cpp
  formats/csr_matrix_test.cpp
  host/matrix_market_data_test.cpp
  host/matrix_market_test.cpp
  host/model_problems_test.cpp
  opencl/context_test.cpp
  opencl/profiling_test.cpp
  opencl/rare_kernels_test.cpp
  opencl/programs_test.cpp
  shim/shim.cpp
  tool/examples_test.cpp
  tool/files_test.cpp
  tool/graph_test.cpp
  tool/solve_test.cpp
  tool/tool_test.cpp)
target_link_libraries(sparsecl_tests PRIVATE sparsecl_test_program ${CMAKE_DL_LIBS})
target_precompile_headers(sparsecl_tests PRIVATE support/catch.hpp support/eigen.hpp <sparsecl/sparsecl.hpp>)
set_source_files_properties(main.cpp shim/shim.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# The shim again, to hold the tool to another device's limits through LD_PRELOAD.
add_library(sparsecl_shim MODULE shim/shim.cpp)
target_link_libraries(sparsecl_shim PRIVATE sparsecl::sparsecl sparsecl_warnings ${CMAKE_DL_LIBS})
add_dependencies(sparsecl_tests sparsecl_shim sparsecl_tool sparsecl_examples)

set(cache SPARSECL_CACHE=${CMAKE_CURRENT_BINARY_DIR}/kernel-cache SPARSECL_CHECK_KERNELS=1)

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
  foreach(part device algebra amg graph solver formats products triangles)
    set(seeded ${part}-${profile}-shapes)
    add_cases(${seeded} "[${part}]~[data]" ${profile})
    set(names ${seeded})
    if(part MATCHES "solver|formats|products|triangles")
      set(real ${part}-real-matrices-${profile}-shapes)
      add_cases(${real} "[data][${part}]" ${profile})
      set_tests_properties(${real} PROPERTIES DEPENDS ${seeded})
      list(APPEND names ${real})
    endif()
    # These build many programs once each, and storing one takes PoCL as long as building it.
    set_property(TEST ${names} APPEND PROPERTY ENVIRONMENT SPARSECL_CACHE=off)
    set_tests_properties(${seeded} faults-${profile}-shapes PROPERTIES COST 10) # start first
  endforeach()
endforeach()

add_cases(clblast "[clblast]" "")
add_cases(eigen "[eigen]" "")
add_cases(opencl "[opencl]" "")
add_cases(host "[host]~[data]" "")
add_cases(host-real-files "[data][host]" "")
add_cases(tool "[tool]~[data]" "")
add_cases(tool-real-matrices "[data][tool]" "")

# Debian's SciPy serves only Debian's Python, which need not be the first on the path.
foreach(python python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import scipy" RESULT_VARIABLE lacks_scipy ERROR_QUIET)
  set(scipy_python ${python})
  if(NOT lacks_scipy)
    break()
  endif()
endforeach()
add_test(NAME graphs-against-scipy COMMAND ${scipy_python} ${CMAKE_CURRENT_SOURCE_DIR}/graph/against_scipy.py
  $<TARGET_FILE:sparsecl_tool> ${PROJECT_SOURCE_DIR}/../shared)
set_tests_properties(graphs-against-scipy PROPERTIES
  ENVIRONMENT "${cache}" SKIP_RETURN_CODE 77 DISABLED $<BOOL:${lacks_scipy}>)

include(oclgrind.cmake)
add_subdirectory(lifetime)
include(compilers.cmake)

if(TARGET sparsecl::mpi)
  add_subdirectory(distributed)
else()
  message(NOTICE "MPI was not found, so the tests leave sparsecl::mpi out")
endif()
add_subdirectory(manual)

foreach(way installed submodule fetched plain)
  add_test(NAME consumer-${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/consumers/check ${way})
  set_tests_properties(consumer-${way} PROPERTIES ENVIRONMENT "${cache};CXX=${CMAKE_CXX_COMPILER}")
endforeach()
