# Installs the headers, with the kernels inside them, and the package for find_package.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/sparsecl)
install(DIRECTORY include/sparsecl DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY kernels DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/sparsecl)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(TARGETS sparsecl EXPORT sparsecl-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT sparsecl-targets NAMESPACE sparsecl:: DESTINATION ${package_dir})

# It serves a request for this version, or for an earlier one with the same first number.
write_basic_package_version_file(sparsecl-config-version.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(FILES cmake/sparsecl-config.cmake cmake/sparsecl-clblast.cmake cmake/sparsecl-mpi.cmake
              cmake/sparsecl-compiled.cmake
              ${PROJECT_BINARY_DIR}/sparsecl-config-version.cmake
        DESTINATION ${package_dir})
