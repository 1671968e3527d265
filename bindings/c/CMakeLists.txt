add_library(sparsecl_c SHARED sparsecl.cpp)
add_library(sparsecl::c ALIAS sparsecl_c)
hold_library(sparsecl_c)
target_include_directories(sparsecl_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
set_target_properties(sparsecl_c PROPERTIES EXPORT_NAME c
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})

include(../../cmake/sparsecl-fortran.cmake)
sparsecl_add_fortran(${PROJECT_SOURCE_DIR}/bindings/fortran/sparsecl.f90)
if(TARGET sparsecl::fortran AND TARGET sparsecl_warnings)
  target_link_libraries(sparsecl_fortran PRIVATE sparsecl_warnings)
endif()

if(SPARSECL_INSTALL)
  install(TARGETS sparsecl_c EXPORT sparsecl-c-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT sparsecl-c-targets NAMESPACE sparsecl:: DESTINATION ${package_dir})
  install(FILES sparsecl.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(FILES ../fortran/sparsecl.f90 ../../cmake/sparsecl-fortran.cmake DESTINATION ${package_dir})

  # Its paths start from its own folder, so that the installed tree can be moved.
  foreach(folder INCLUDEDIR DATADIR)
    file(RELATIVE_PATH to_${folder} ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_${folder}})
  endforeach()
  configure_file(sparsecl.pc.in sparsecl.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/sparsecl.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endif()
