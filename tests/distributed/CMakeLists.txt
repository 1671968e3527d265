add_executable(sparsecl_mpi_tests main.cpp ../shim/shim.cpp)
add_test_files(sparsecl_mpi_tests ranks .)
target_link_libraries(sparsecl_mpi_tests PRIVATE sparsecl_test_program sparsecl_factorisations sparsecl::mpi
  ${CMAKE_DL_LIBS})
add_dependencies(sparsecl_tests sparsecl_mpi_tests)

# Open MPI's settings for more ranks than cores, and for containers, which run as root.
set(environment ${cache} POCL_MAX_PTHREAD_COUNT=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1)

# They run in turn, so that later ones find their kernels in the cache. A deadlock is a timeout.
macro(add_mpi_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" DEPENDS "${previous}"
    SKIP_RETURN_CODE 77 TIMEOUT 1500 FAIL_REGULAR_EXPRESSION "No test cases matched")
  set(previous ${name})
endmacro()

set(mpiexec ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG})
foreach(ranks 3 1 2 4 7 16)
  add_mpi_test(mpi-${ranks}-ranks ${mpiexec} ${ranks} $<TARGET_FILE:sparsecl_mpi_tests> "[mpi]~[data]~[wide]")
  add_mpi_test(mpi-${ranks}-ranks-wide ${mpiexec} ${ranks} $<TARGET_FILE:sparsecl_mpi_tests> "[wide]")
  add_mpi_test(mpi-${ranks}-ranks-real-matrices ${mpiexec} ${ranks} $<TARGET_FILE:sparsecl_mpi_tests> "[data][mpi]")
  leave_to_full(mpi-${ranks}-ranks-wide mpi-${ranks}-ranks-real-matrices)
endforeach()
# A GPU's shapes launch nothing for a rank without rows, where a CPU's launch a group.
add_mpi_test(mpi-other-shapes ${mpiexec} 3 $<TARGET_FILE:sparsecl_mpi_tests> "[mpi]~[data]~[wide]")
set_property(TEST mpi-other-shapes APPEND PROPERTY ENVIRONMENT SPARSECL_PROFILE=gpu)
leave_to_full(mpi-other-shapes)
# The only one of a default run, which would store programs for nobody.
set_property(TEST mpi-3-ranks APPEND PROPERTY ENVIRONMENT SPARSECL_CACHE=off)
set_property(TEST mpi-3-ranks APPEND PROPERTY DEPENDS amg-cpu-shapes solver-cpu-shapes)
add_mpi_test(mpi-scaling ${CMAKE_CURRENT_SOURCE_DIR}/check_scaling $<TARGET_FILE:mpi_poisson> ${mpiexec})
leave_to_full(mpi-1-ranks mpi-2-ranks mpi-4-ranks mpi-7-ranks mpi-16-ranks mpi-scaling)
