"""Matrices and preconditioners on the device, as SciPy's LinearOperators."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._arrays import (
    Array,
    MatrixLike,
    Setting,
    as_columns,
    as_csr,
    as_extras,
    as_words,
    numbers,
    value_type,
)
from ._context import Context, device_of
from ._errors import InvalidArgument

if TYPE_CHECKING:
    _Base = LinearOperator[Any]
else:
    _Base = LinearOperator


class DeviceOperator(_Base):
    """Each product copies its vectors to the device and back."""

    dtype: np.dtype[Any]
    _inside: _core.Operator
    _inverts = True

    def __init__(self, a: MatrixLike, make: "Callable[[_core._Csr], _core.Operator]") -> None:
        a = numbers(a, "the matrix")
        dtype = value_type(a)
        self._inside = make(as_csr(a, dtype))
        shape = a.shape[::-1] if self._inverts else a.shape
        super().__init__(dtype, shape)  # type: ignore[call-arg]  # SciPy's stubs lack it

    def refresh(self, a: MatrixLike) -> None:
        """Takes the values of a matrix with the same pattern, and keeps the analysis of that."""
        self._inside.refresh(as_csr(a, self.dtype))

    def _image(self, x: Array) -> Array:
        return image_under(self._inside, self.shape[0], as_columns(x, self.dtype, "x"))

    def _by_parts(self, image: Callable[[Array], Array], x: Array) -> Array:
        if np.iscomplexobj(x) and self.dtype.kind != "c":
            return image(x.real) + 1j * image(x.imag)
        return image(x)

    def _matmat(self, x: Array) -> Array:
        return self._by_parts(self._image, x)

    def _rmatmat(self, x: Array) -> Array:
        raise NotImplementedError(f"a {type(self).__name__} has no transpose; make one from a.T")

    def _rmatvec(self, x: Array) -> Array:
        return self._rmatmat(x.reshape(-1, 1))

    def __reduce__(self) -> NoReturn:
        raise InvalidArgument(
            f"a {type(self).__name__} lives on a device, and cannot be copied or pickled"
        )


def image_under(a: _core.Operator, rows: int, x: Array) -> Array:
    y = np.empty((rows, x.shape[1]), x.dtype, "F")
    a.apply(x, y)
    return y


class Matrix(DeviceOperator):
    """A copy of a matrix, in the layout that is fastest on the device."""

    _inverts = False

    def __init__(self, a: MatrixLike, *, context: Context | None = None) -> None:
        super().__init__(a, lambda arrays: _core.matrix(device_of(context), arrays))
        self._turned: _core.Operator | None = None

    def refresh(self, a: MatrixLike) -> None:
        super().refresh(a)
        self._turned = None

    def _rmatmat(self, x: Array) -> Array:
        turned = self._turned = self._turned or _core.adjoint(self._inside)
        return self._by_parts(
            lambda part: image_under(turned, self.shape[1], as_columns(part, self.dtype, "x")), x
        )


class Preconditioner(DeviceOperator):
    """An approximate inverse, such as `Preconditioner(a, "amg", sweeps=1)`, for SciPy's `M`.

    The keywords are the settings that follow `precond.`, or a problem's data as for `Solver`.
    """

    def __init__(
        self,
        a: MatrixLike,
        name: str,
        *,
        coordinates: ArrayLike | None = None,
        near_null_space: ArrayLike | None = None,
        gradient: MatrixLike | None = None,
        mass: MatrixLike | None = None,
        context: Context | None = None,
        **options: Setting,
    ) -> None:
        def make(arrays: "_core._Csr") -> _core.Operator:
            device = device_of(context)
            data = as_extras(device, arrays[4].dtype, coordinates, near_null_space, gradient, mass)
            words = {"precond": name} | as_words(options, "precond.")
            return _core.preconditioner(device, arrays, data, words)

        super().__init__(a, make)
