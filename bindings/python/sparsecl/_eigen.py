"""A few eigenvalues and eigenvectors of K x = lambda x, or of K x = lambda M x."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, MatrixLike, as_csr, as_extras, numbers, value_type
from ._context import Context, device_of
from ._errors import InvalidArgument

_MOST_PAIRS = 500


@dataclass(frozen=True)
class Eigenpairs:
    values: Array
    """Ascending, by their real parts first."""
    vectors: Array = field(repr=False)
    """A column for each. They are M-orthonormal, or from `general_eigenpairs` have a norm of 1."""
    residuals: Array
    """|K x - lambda M x| / |lambda M x|, computed afresh."""
    conditions: Array
    """From `general_eigenpairs`: how much an eigenvalue's error can exceed its residual."""
    has_converged: Array
    iterations: int
    method: str

    @property
    def converged(self) -> bool:
        """Whether all pairs have."""
        return bool(self.has_converged.all())


def _search(
    k: MatrixLike,
    mass: MatrixLike | None,
    options: tuple[int, bool, complex | None, float | None, int],
    is_hermitian: bool,
    context: Context | None,
    coordinates: ArrayLike | None = None,
    near_null_space: ArrayLike | None = None,
) -> Eigenpairs:
    count, *_, max_iterations = options
    if count < 0 or max_iterations < 0:
        raise InvalidArgument("count and max_iterations cannot be negative")
    dtype = value_type(*(numbers(each, "the matrix") for each in (k, mass) if each is not None))
    device = device_of(context)
    stiffness = as_csr(k, dtype)
    in_complex = np.result_type(dtype, np.complex64)
    shape = stiffness[0], min(count, stiffness[0], _MOST_PAIRS)  # the module refuses more
    vectors = np.empty(shape, dtype if is_hermitian else in_complex, "F")
    values, residuals, conditions, has_converged, iterations, method = _core.eigenpairs(
        device,
        stiffness,
        None if mass is None else as_csr(mass, dtype, "mass"),
        as_extras(device, dtype, coordinates, near_null_space),
        options,
        is_hermitian,
        vectors,
    )
    found = np.array(values, in_complex)
    return Eigenpairs(
        found.real.copy() if is_hermitian else found,
        vectors,
        np.array(residuals),
        np.array(conditions),
        np.array(has_converged, bool),
        iterations,
        method,
    )


def eigenpairs(
    k: MatrixLike,
    mass: MatrixLike | None = None,
    *,
    count: int = 6,
    largest: bool = False,
    shift: float | None = None,
    tol: float | None = None,
    max_iterations: int = 10_000,
    coordinates: ArrayLike | None = None,
    near_null_space: ArrayLike | None = None,
    context: Context | None = None,
) -> Eigenpairs:
    """The smallest, the largest, or those nearest to `shift`, of a Hermitian K.

    M must be Hermitian too, and positive semidefinite. A solid's coordinates speed up the search
    for the smallest. Failure to converge shows in the result.
    """
    options = count, bool(largest), shift, tol, max_iterations
    return _search(k, mass, options, True, context, coordinates, near_null_space)


def general_eigenpairs(
    k: MatrixLike,
    mass: MatrixLike | None = None,
    *,
    count: int = 6,
    largest: bool = False,
    shift: complex | None = None,
    tol: float | None = None,
    max_iterations: int = 10_000,
    context: Context | None = None,
) -> Eigenpairs:
    """The same for any square matrices. Results are complex, and go by their magnitudes."""
    return _search(k, mass, (count, bool(largest), shift, tol, max_iterations), False, context)
