add_executable(first_solve first_solve.cpp)
target_link_libraries(first_solve PRIVATE sparsecl::sparsecl sparsecl_warnings)

add_executable(sparsecl_tool tool/main.cpp)
set_target_properties(sparsecl_tool PROPERTIES OUTPUT_NAME sparsecl)
target_link_libraries(sparsecl_tool PRIVATE sparsecl_program)
if(SPARSECL_INSTALL)
  install(TARGETS sparsecl_tool OPTIONAL)
endif()
