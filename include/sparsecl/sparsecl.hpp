// All of sparsecl.
#pragma once

#include "core/error.hpp"
#include "core/version.hpp"
#include "dense/dense_matrix.hpp"
#include "dense/dense_multiply.hpp"
#include "dense/vector.hpp"
#include "dense/vector_operations.hpp"
#include "formats/csr_matrix.hpp"
#include "host/matrix_market.hpp"
#include "host/model_problems.hpp"
#include "opencl/context.hpp"
#include "operations/multiply.hpp"
#include "preconditioners/jacobi.hpp"
#include "solvers/cg.hpp"
