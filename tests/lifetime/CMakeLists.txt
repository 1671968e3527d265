add_executable(at_exit at_exit.cpp)
add_executable(threads threads.cpp)
foreach(program at_exit threads)
  target_link_libraries(${program} PRIVATE sparsecl_warnings Threads::Threads)
  target_compile_options(${program} PRIVATE -O1)
  add_dependencies(sparsecl_tests ${program})
endforeach()
target_link_libraries(at_exit PRIVATE sparsecl::compiled ${CMAKE_DL_LIBS})
# Header-only, so that the sanitizer sees the library too.
target_link_libraries(threads PRIVATE sparsecl::sparsecl)
target_compile_options(threads PRIVATE -fsanitize=thread -g1)
target_link_options(threads PRIVATE -fsanitize=thread)

# Without caches, the driver is still compiling when the program ends.
foreach(way global static leaked exit worker late dense)
  add_test(NAME at-exit-${way} COMMAND at_exit ${way})
  set_tests_properties(at-exit-${way} PROPERTIES ENVIRONMENT "SPARSECL_CACHE=off;POCL_KERNEL_CACHE=0")
endforeach()

add_test(NAME threads COMMAND threads)
set_tests_properties(threads PROPERTIES ENVIRONMENT "${cache}")
