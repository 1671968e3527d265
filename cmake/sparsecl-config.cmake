include(CMakeFindDependencyMacro)

# A program in C or Fortran links a library that is already built, and needs nothing else.
if(EXISTS "${CMAKE_CURRENT_LIST_DIR}/sparsecl-c-targets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-c-targets.cmake")
  include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-fortran.cmake")
  sparsecl_add_fortran("${CMAKE_CURRENT_LIST_DIR}/sparsecl.f90")
endif()

if(CMAKE_CXX_COMPILER_LOADED OR NOT TARGET sparsecl::c)
  find_dependency(OpenCL)
  find_dependency(Threads)

  include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-clblast.cmake")
  if(NOT TARGET sparsecl::clblast)
    set(sparsecl_FOUND FALSE)
    set(sparsecl_NOT_FOUND_MESSAGE "${sparsecl_CLBLAST_MISSING}")
    return()
  endif()

  include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-targets.cmake")

  include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-compiled.cmake")
  get_target_property(sparsecl_INCLUDE_DIR sparsecl::sparsecl INTERFACE_INCLUDE_DIRECTORIES)
  sparsecl_add_compiled("${sparsecl_INCLUDE_DIR}")
endif()

foreach(component IN LISTS sparsecl_FIND_COMPONENTS)
  if(component STREQUAL "mpi")
    find_package(MPI QUIET COMPONENTS CXX)
    include("${CMAKE_CURRENT_LIST_DIR}/sparsecl-mpi.cmake")
  endif()
  if(TARGET sparsecl::${component})
    set(sparsecl_${component}_FOUND TRUE)
  elseif(sparsecl_FIND_REQUIRED_${component})
    set(sparsecl_FOUND FALSE)
    set(sparsecl_NOT_FOUND_MESSAGE "no component ${component}: there are compiled; mpi if an MPI \
for C++ is found; c if it was installed with SPARSECL_BUILD_C; and then fortran if that language is enabled")
  endif()
endforeach()
