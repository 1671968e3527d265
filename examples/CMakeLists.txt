add_custom_target(sparsecl_examples)
foreach(example first_solve coarse_grid preconditioners heat_flow elastic_beam stokes matrix_free
                helmholtz widest_path)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE sparsecl::sparsecl sparsecl_warnings)
  add_dependencies(sparsecl_examples ${example})
endforeach()

add_executable(sparsecl_tool tool/main.cpp)
set_target_properties(sparsecl_tool PROPERTIES OUTPUT_NAME sparsecl)
target_link_libraries(sparsecl_tool PRIVATE sparsecl_program)
if(SPARSECL_INSTALL)
  install(TARGETS sparsecl_tool OPTIONAL)
endif()
