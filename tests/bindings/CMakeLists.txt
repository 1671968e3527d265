add_cases(c "[c]" "")
add_cases(c-without-double "[without-double]" "")
set_property(TEST c c-without-double APPEND PROPERTY ENVIRONMENT SPARSECL_CACHE=off)
set_property(TEST c-without-double APPEND PROPERTY ENVIRONMENT SPARSECL_TEST_HIDE=cl_khr_fp64)

# Their time goes into compiling kernels, so they follow the tests that leave those in PoCL's cache.
function(add_binding_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES DEPENDS "amg-cpu-shapes;direct-cpu-shapes;solver-cpu-shapes"
    ENVIRONMENT "${cache};SPARSECL_CACHE=off;PYTHONPATH=${PROJECT_BINARY_DIR}/bindings/python")
endfunction()

# Each example prints its error from a closed form.
function(add_example_test name)
  add_binding_test(${name} bash -o pipefail -c [["$@" | grep -E 'error: +[0-9.]+[eE]-(0[5-9]|1[0-9])']] - ${ARGN})
endfunction()

add_example_test(c-example $<TARGET_FILE:heated_rod>)

if(TARGET sparsecl::fortran)
  add_executable(fortran_test fortran_test.f90)
  target_link_libraries(fortran_test PRIVATE sparsecl::fortran sparsecl_warnings)
  add_dependencies(sparsecl_tests fortran_test)
  add_binding_test(fortran $<TARGET_FILE:fortran_test>)
  add_example_test(fortran-example $<TARGET_FILE:taut_string>)
  add_binding_test(consumer-c-and-fortran ${CMAKE_CURRENT_SOURCE_DIR}/check_installed ${PROJECT_BINARY_DIR})
else()
  add_skipped_test(fortran "A Fortran compiler")
endif()

if(TARGET sparsecl_python)
  add_dependencies(sparsecl_tests sparsecl_python)
  add_binding_test(python ${Python_EXECUTABLE} -m pytest -q -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
  add_example_test(python-example ${Python_EXECUTABLE} ${PROJECT_SOURCE_DIR}/examples/rc_ladder.py)
  add_binding_test(consumer-python ${CMAKE_CURRENT_SOURCE_DIR}/check_wheel ${Python_EXECUTABLE})
  leave_to_full(consumer-python)
else()
  add_skipped_test(python "SPARSECL_BUILD_PYTHON")
endif()
