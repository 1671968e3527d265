// All of sparsecl, and its matrices, vectors and preconditioners over MPI.
#pragma once

#include "../sparsecl.hpp"
#include "amg.hpp"
#include "eigenpairs.hpp"
#include "products.hpp"
#include "schwarz.hpp"
#include "two_level.hpp"
