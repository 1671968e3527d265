# Defines sparsecl::mpi if MPI has been found. An installed package needs no MPI until it is asked for.
if(TARGET MPI::MPI_CXX AND NOT TARGET sparsecl::mpi)
  add_library(sparsecl_mpi INTERFACE)
  add_library(sparsecl::mpi ALIAS sparsecl_mpi)
  target_link_libraries(sparsecl_mpi INTERFACE sparsecl::sparsecl MPI::MPI_CXX)
  # The C++ bindings, which MPI 3 removed, do not compile without warnings.
  target_compile_definitions(sparsecl_mpi INTERFACE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()
