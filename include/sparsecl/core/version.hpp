// The library's version. CMake reads it from here.
#pragma once

#define SPARSECL_VERSION_MAJOR 0
#define SPARSECL_VERSION_MINOR 1
#define SPARSECL_VERSION_PATCH 0
