find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(sparsecl_python NB_SUPPRESS_WARNINGS module.cpp)
set_target_properties(sparsecl_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY sparsecl)
hold_library(sparsecl_python)

if(SKBUILD)
  install(TARGETS sparsecl_python DESTINATION sparsecl COMPONENT python)
else()
  # The package can then be imported from this build folder.
  file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} sparsecl/*.py)
  foreach(module IN LISTS modules)
    configure_file(${module} ${module} COPYONLY)
  endforeach()
endif()
