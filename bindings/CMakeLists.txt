# A binding holds the compiled library, and exports none of it.
function(hold_library target)
  target_link_libraries(${target} PRIVATE sparsecl::compiled $<TARGET_NAME_IF_EXISTS:sparsecl_warnings>)
  target_compile_definitions(${target} PRIVATE SPARSECL_VERSION="${PROJECT_VERSION}")
  target_link_options(${target} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--exclude-libs,ALL,--as-needed>)
  set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

if(SPARSECL_BUILD_C)
  add_subdirectory(c)
endif()
if(SPARSECL_BUILD_PYTHON)
  add_subdirectory(python)
endif()
