# The checks that run a compiler and no device: each header alone, and the fuzzers.
if(NOT TARGET sparsecl::mpi)
  message(NOTICE "MPI was not found, so the headers are not compiled one by one")
endif()
find_program(GNU_CXX g++)
find_program(CLANG_CXX NAMES clang++-14 clang++)

get_target_property(folders Eigen3::Eigen INTERFACE_INCLUDE_DIRECTORIES)
list(APPEND folders ${MPI_CXX_INCLUDE_DIRS})
list(TRANSFORM folders PREPEND -isystem)
foreach(compiler GNU CLANG)
  if(${compiler}_CXX AND TARGET sparsecl::mpi)
    string(TOLOWER headers-${compiler} name)
    # One compiler is enough to find a missing #include.
    set(way alone)
    if(compiler STREQUAL CLANG AND NOT SPARSECL_FULL_TESTS)
      set(way together)
    endif()
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headers/check ${way} ${${compiler}_CXX} ${folders})
    set_tests_properties(${name} PROPERTIES COST 10)
  endif()
endforeach()

foreach(target reader arrays)
  add_test(NAME fuzz-${target} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run ${target} -seed=1 -runs=20000)
  set_tests_properties(fuzz-${target} PROPERTIES
    ENVIRONMENT CLANG=${CLANG_CXX} DISABLED $<NOT:$<BOOL:${CLANG_CXX}>>)
endforeach()
