// The library's version, which heads CHANGELOG.md. CMake and the Python package read it from here.
#pragma once

#define SPARSECL_VERSION_MAJOR 0
#define SPARSECL_VERSION_MINOR 2
#define SPARSECL_VERSION_PATCH 0
