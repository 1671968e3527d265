# Runs the small cases on Oclgrind's simulated device, and checks that they reach every kernel.
find_program(OCLGRIND oclgrind)
if(NOT OCLGRIND)
  add_skipped_test(oclgrind Oclgrind)
  return()
endif()

set(launches ${CMAKE_CURRENT_BINARY_DIR}/launches.txt)
add_test(NAME oclgrind-start COMMAND ${CMAKE_COMMAND} -E rm -f ${launches})
add_test(NAME oclgrind-every-kernel COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_launches ${launches})
set_tests_properties(oclgrind-start PROPERTIES FIXTURES_SETUP launches)
set_tests_properties(oclgrind-every-kernel PROPERTIES FIXTURES_REQUIRED launches)

# Oclgrind's exit status ignores what it finds, but each finding names the kernel or the API call.
function(add_oclgrind_cases name tags group_size)
  add_cases(${name} "${tags}" gpu
    ${OCLGRIND} --data-races --check-api --local-mem-size 16384 --max-wgsize ${group_size} ${ARGN})
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT
               SPARSECL_DEVICE=Oclgrind SPARSECL_CACHE=off SPARSECL_TEST_LAUNCHES=${launches})
  set_property(TEST ${name} APPEND PROPERTY FAIL_REGULAR_EXPRESSION
               "Kernel: " "OpenCL runtime error" "OCLGRIND FATAL")
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED launches COST 10)
  set_property(TEST oclgrind-every-kernel APPEND PROPERTY DEPENDS ${name})
endfunction()

add_test(NAME oclgrind-at-exit COMMAND ${OCLGRIND} $<TARGET_FILE:at_exit> dense)
set_tests_properties(oclgrind-at-exit PROPERTIES ENVIRONMENT "SPARSECL_DEVICE=Oclgrind;SPARSECL_CACHE=off")

# Oclgrind's optimiser copies a solver's state in complex double as integers of 128 bits, which its
# interpreter lacks. So these cases run without that optimiser.
set(wide_states)
foreach(case "on a Hermitian system" "unsymmetric system\\, and refreshes")
  list(APPEND wide_states "*${case} - test::solver_types - 3" "*${case} - test::solver_types - 7")
endforeach()
list(TRANSFORM wide_states PREPEND ~ OUTPUT_VARIABLE others)
list(JOIN wide_states , wide_states)
add_oclgrind_cases(oclgrind-unoptimised "${wide_states}" 16
  --build-options "-cl-opt-disable -Dalways_inline=unused -Dinline=")
leave_to_full(oclgrind-unoptimised)

add_oclgrind_cases(oclgrind-groups-of-16 "[small];${others}" 16)
add_oclgrind_cases(oclgrind-groups-of-1-basics "[small][device]" 1) # one kernel is only for these
add_oclgrind_cases(oclgrind-groups-of-1 "[small]~[device];${others}" 1)
leave_to_full(oclgrind-groups-of-1)
foreach(group_size 8 32 64)
  add_oclgrind_cases(oclgrind-groups-of-${group_size} "[small];${others}" ${group_size})
  leave_to_full(oclgrind-groups-of-${group_size})
endforeach()
