# A user's project that has no C++.
cmake_minimum_required(VERSION 3.21)
project(installed ${LANGUAGE})

foreach(later 0.99 1.0)
  find_package(sparsecl ${later} QUIET)
  if(sparsecl_FOUND)
    message(FATAL_ERROR "the package claims to serve version ${later}")
  endif()
endforeach()

string(TOLOWER ${LANGUAGE} component)
find_package(sparsecl ${VERSION} EXACT REQUIRED COMPONENTS ${component})
add_executable(consumer ${SOURCE})
target_link_libraries(consumer PRIVATE sparsecl::${component} m)
