# Defines sparsecl::fortran if that language is enabled. Each compiler has module files of its own,
# so it is built by whoever links it.
function(sparsecl_add_fortran source)
  if(TARGET sparsecl::fortran OR NOT CMAKE_Fortran_COMPILER_LOADED)
    return()
  endif()
  set(modules ${CMAKE_CURRENT_BINARY_DIR}/sparsecl-fortran)
  add_library(sparsecl_fortran STATIC EXCLUDE_FROM_ALL "${source}")
  add_library(sparsecl::fortran ALIAS sparsecl_fortran)
  set_target_properties(sparsecl_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}"
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(sparsecl_fortran PUBLIC "${modules}")
  target_link_libraries(sparsecl_fortran PUBLIC sparsecl::c)
endfunction()
