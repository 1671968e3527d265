# Defines sparsecl::clblast, or says what is missing. CLBlast's own package is not used, because its
# name and its target's differ between distributions.
if(NOT TARGET sparsecl::clblast)
  find_path(CLBLAST_INCLUDE_DIR clblast.h)
  find_library(CLBLAST_LIBRARY clblast)
  if(CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
    add_library(sparsecl::clblast UNKNOWN IMPORTED)
    set_target_properties(sparsecl::clblast PROPERTIES
      IMPORTED_LOCATION "${CLBLAST_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${CLBLAST_INCLUDE_DIR}"
      INTERFACE_LINK_LIBRARIES OpenCL::OpenCL)
  else()
    set(sparsecl_CLBLAST_MISSING "sparsecl needs CLBlast. Install it (Debian and Ubuntu: \
libclblast-dev), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endif()
