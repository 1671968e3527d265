"""Sparse linear solvers and eigensolvers on GPUs, through OpenCL.

>>> x, report = sparsecl.solve(a, b)  # for any SciPy sparse matrix and NumPy array
"""

from ._context import Context, devices
from ._core import version as __version__
from ._eigen import Eigenpairs, eigenpairs, general_eigenpairs
from ._errors import (
    ConvergenceError,
    DeviceError,
    DimensionError,
    Error,
    InvalidArgument,
    OutOfMemory,
    Overflow,
    PivotError,
)
from ._factors import Factors, IndefiniteFactors, cholesky, ldlt, lu
from ._operators import Matrix, Preconditioner
from ._report import Report
from ._solver import Solver, solve

__all__ = [
    "Context",
    "ConvergenceError",
    "DeviceError",
    "DimensionError",
    "Eigenpairs",
    "Error",
    "Factors",
    "IndefiniteFactors",
    "InvalidArgument",
    "Matrix",
    "OutOfMemory",
    "Overflow",
    "PivotError",
    "Preconditioner",
    "Report",
    "Solver",
    "__version__",
    "cholesky",
    "devices",
    "eigenpairs",
    "general_eigenpairs",
    "ldlt",
    "lu",
    "solve",
]
