find_package(benchmark REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

add_library(sparsecl_harness OBJECT harness.cpp)
target_link_libraries(sparsecl_harness PUBLIC sparsecl_program benchmark::benchmark)

add_executable(sparsecl_meshes meshes.cpp)
target_link_libraries(sparsecl_meshes PRIVATE sparsecl_harness)

add_executable(sparsecl_benchmarks main.cpp amg.cpp graph.cpp krylov.cpp operators.cpp reader.cpp
  sets.cpp spgemm.cpp spmm.cpp spmv.cpp trsv.cpp vector_operations.cpp)
target_link_libraries(sparsecl_benchmarks PRIVATE sparsecl_harness Eigen3::Eigen)

find_package(Threads REQUIRED)
add_executable(sparsecl_collection collection.cpp)
target_link_libraries(sparsecl_collection PRIVATE sparsecl_program Eigen3::Eigen Threads::Threads)

if(TARGET sparsecl::mpi)
  add_executable(sparsecl_ranks ranks.cpp)
  target_link_libraries(sparsecl_ranks PRIVATE sparsecl_program sparsecl::mpi)
endif()

find_package(CUDAToolkit 12.4 QUIET) # the first with cusparseSpMV_preprocess
if(TARGET CUDA::cusparse AND TARGET CUDA::cublas)
  target_sources(sparsecl_benchmarks PRIVATE peers/cusparse_krylov.cpp peers/cusparse_spgemm.cpp
    peers/cusparse_spmm.cpp peers/cusparse_spmv.cpp peers/cusparse_trsv.cpp)
  target_compile_definitions(sparsecl_benchmarks PRIVATE WITH_CUSPARSE DISABLE_CUSPARSE_DEPRECATED) # csrilu02
  target_link_libraries(sparsecl_benchmarks PRIVATE CUDA::cusparse CUDA::cublas CUDA::cudart)
  target_compile_definitions(sparsecl_meshes PRIVATE WITH_CUDA)
  target_link_libraries(sparsecl_meshes PRIVATE CUDA::cudart)
else()
  message(NOTICE "cuSPARSE was not found, so the benchmarks leave it out")
endif()

# Adds a peer of the mesh set, if `header` has a line that matches `required`.
function(add_multigrid_peer name header library required)
  string(TOUPPER ${name} key)
  string(TOLOWER ${name} source)
  find_path(${key}_INCLUDE_DIR ${header})
  find_library(${key}_LIBRARY ${library})
  if(${key}_INCLUDE_DIR AND ${key}_LIBRARY AND TARGET CUDA::cusparse)
    file(STRINGS ${${key}_INCLUDE_DIR}/${header} lines REGEX "^#define")
    string(REGEX MATCH "${required}" fits "${lines}")
  endif()
  if(NOT fits)
    message(NOTICE "${name} for CUDA without MPI was not found, so the benchmarks leave it out")
    return()
  endif()
  target_sources(sparsecl_meshes PRIVATE peers/${source}.cpp)
  target_include_directories(sparsecl_meshes SYSTEM PRIVATE ${${key}_INCLUDE_DIR})
  target_compile_definitions(sparsecl_meshes PRIVATE WITH_${key})
  target_link_libraries(sparsecl_meshes PRIVATE ${${key}_LIBRARY})
endfunction()
add_multigrid_peer(hypre HYPRE_config.h HYPRE "HYPRE_SEQUENTIAL.*HYPRE_USING_CUDA ")
add_multigrid_peer(AmgX amgx_c.h amgxsh AMGX_API)

find_path(GRAPHBLAS_INCLUDE_DIR GraphBLAS.h PATH_SUFFIXES suitesparse)
find_library(GRAPHBLAS_LIBRARY graphblas)
if(GRAPHBLAS_INCLUDE_DIR AND GRAPHBLAS_LIBRARY)
  target_sources(sparsecl_benchmarks PRIVATE peers/graphblas.cpp)
  target_include_directories(sparsecl_benchmarks SYSTEM PRIVATE ${GRAPHBLAS_INCLUDE_DIR})
  target_compile_definitions(sparsecl_benchmarks PRIVATE WITH_GRAPHBLAS)
  target_link_libraries(sparsecl_benchmarks PRIVATE ${GRAPHBLAS_LIBRARY})
else()
  message(NOTICE "SuiteSparse:GraphBLAS was not found, so the benchmarks leave it out")
endif()

find_path(VIENNACL_INCLUDE_DIR viennacl/version.hpp)
if(VIENNACL_INCLUDE_DIR)
  add_library(viennacl_peer OBJECT peers/viennacl.cpp)
  set_target_properties(viennacl_peer PROPERTIES CXX_STANDARD 17)
  target_include_directories(viennacl_peer SYSTEM PRIVATE ${VIENNACL_INCLUDE_DIR})
  target_compile_definitions(viennacl_peer PRIVATE VIENNACL_WITH_OPENCL CL_TARGET_OPENCL_VERSION=120
                                           INTERFACE WITH_VIENNACL)
  target_link_libraries(viennacl_peer PRIVATE OpenCL::OpenCL sparsecl_warnings)
  target_link_libraries(sparsecl_benchmarks PRIVATE viennacl_peer)
else()
  message(NOTICE "ViennaCL was not found, so the benchmarks leave it out")
endif()
