include(CMakeFindDependencyMacro)
find_dependency(OpenCL)

include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-clblast.cmake")
if(NOT TARGET sparsecl::clblast)
  set(sparsecl_FOUND FALSE)
  set(sparsecl_NOT_FOUND_MESSAGE "${sparsecl_CLBLAST_MISSING}")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-targets.cmake")
