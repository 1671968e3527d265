"""Sparse direct solvers."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, MatrixLike, as_csr, as_right_sides
from ._context import Context, device_of
from ._errors import InvalidArgument
from ._operators import DeviceOperator
from ._report import Report, report_of, require_convergence


class Factors(DeviceOperator):
    """What `cholesky`, `ldlt` and `lu` return. As a LinearOperator, it is the inverse."""

    def __init__(
        self, a: MatrixLike, method: _core.Method, is_single: bool, context: Context | None
    ) -> None:
        device = device_of(context)
        super().__init__(a, lambda arrays: _core.factors(device, arrays, method, bool(is_single)))

    def refresh(self, a: MatrixLike) -> None:
        _core.refresh_factors(self._inside, as_csr(a, self.dtype))

    def solve(self, b: ArrayLike, trans: Literal["N", "T", "H"] = "N") -> tuple[Array, Report]:
        """With A, its transpose or its adjoint, for a vector or each column of a matrix."""
        if trans not in _core.Form.__members__:
            raise InvalidArgument(f"trans must be N, T or H, not {trans!r}")
        sides = as_right_sides(b, self.shape[1], self.dtype)
        x = np.empty_like(sides)
        report = report_of(_core.solve_by_factors(self._inside, _core.Form[trans], sides, x))
        return (x[:, 0] if np.ndim(b) == 1 else x), report

    def slogdet(self) -> tuple[complex, float]:
        """The determinant's sign, and the logarithm of its magnitude, as NumPy gives them."""
        sign, log_magnitude = _core.log_determinant(self._inside)
        return (sign if self.dtype.kind == "c" else sign.real), log_magnitude

    def _image(self, x: Array, trans: Literal["N", "H"] = "N") -> Array:
        image, report = self.solve(x, trans)
        require_convergence(report)
        return image

    def _rmatmat(self, x: Array) -> Array:
        return self._by_parts(lambda part: self._image(part, "H"), x)


class IndefiniteFactors(Factors):
    """What `ldlt` returns."""

    def inertia(self) -> tuple[int, int]:
        """How many eigenvalues are positive, and how many negative."""
        return _core.inertia(self._inside)


def cholesky(
    a: MatrixLike, *, single_precision: bool = False, context: Context | None = None
) -> Factors:
    """Of a Hermitian positive definite matrix, with both triangles stored.

    With `single_precision` the factors take half the memory, and refinement makes up for it.
    """
    return Factors(a, _core.Method.cholesky, single_precision, context)


def ldlt(
    a: MatrixLike, *, single_precision: bool = False, context: Context | None = None
) -> IndefiniteFactors:
    """Of a symmetric or Hermitian matrix, with both triangles stored."""
    return IndefiniteFactors(a, _core.Method.ldlt, single_precision, context)


def lu(a: MatrixLike, *, single_precision: bool = False, context: Context | None = None) -> Factors:
    """Of any square matrix. A singular one raises PivotError."""
    return Factors(a, _core.Method.lu, single_precision, context)
