// All of sparsecl, and its matrices, vectors and preconditioners over MPI.
#pragma once

#include "../sparsecl.hpp"
#include "schwarz.hpp"
#include "two_level.hpp"
