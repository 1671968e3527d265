"""The front door: solves any sparse system, by a method that is chosen or is named in settings."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._arrays import (
    Array,
    MatrixLike,
    Setting,
    as_columns,
    as_csr,
    as_extras,
    as_right_sides,
    as_words,
    numbers,
    value_type,
)
from ._context import Context, device_of
from ._errors import DimensionError, InvalidArgument
from ._operators import DeviceOperator
from ._report import Report, report_of, require_convergence


class Solver(DeviceOperator):
    """Keeps a matrix and its preconditioner on the device, for any number of solves.

    Settings are text, such as "solver=gmres precond=amg", or keywords, which override the text.
    What they leave open is chosen from the matrix. As a LinearOperator, it is the inverse.

    `coordinates` has a row for each node of a solid, and `near_null_space` a column for each
    vector that multigrid should keep. `gradient` is for edge elements, and `mass` for the
    pressures of a saddle point.
    """

    def __init__(
        self,
        a: MatrixLike,
        settings: str = "",
        *,
        coordinates: ArrayLike | None = None,
        near_null_space: ArrayLike | None = None,
        gradient: MatrixLike | None = None,
        mass: MatrixLike | None = None,
        context: Context | None = None,
        **keywords: Setting,
    ) -> None:
        if not isinstance(settings, str):
            raise InvalidArgument("settings must be text; pass a guess as x0=, and a dict by **")

        def make(arrays: "_core._Csr") -> _core.Operator:
            device = device_of(context)
            data = as_extras(device, arrays[4].dtype, coordinates, near_null_space, gradient, mass)
            return _core.solver(device, arrays, data, settings, as_words(keywords))

        super().__init__(a, make)

    @property
    def method(self) -> str:
        """The settings that the next solve starts with."""
        return _core.method(self._inside)

    def refresh(self, a: MatrixLike) -> None:
        _core.refresh_solver(self._inside, as_csr(a, self.dtype))

    def solve(self, b: ArrayLike, x0: ArrayLike | None = None) -> tuple[Array, Report]:
        """For a vector, or each column of a matrix, from `x0` or else from zero.

        Failure to converge shows in the report.
        """
        sides = as_right_sides(b, self.shape[1], self.dtype)
        x = np.empty((self.shape[0], sides.shape[1]), self.dtype, "F")
        if x0 is not None:
            guess = as_columns(x0, self.dtype, "x0")
            if guess.shape != x.shape:
                raise DimensionError(f"x0 must have the shape {x.shape}, not {guess.shape}")
            x[:] = guess
        report = report_of(_core.solve(self._inside, sides, x0 is not None, x))
        return (x[:, 0] if np.ndim(b) == 1 else x), report

    def _image(self, x: Array) -> Array:
        image, report = self.solve(x)
        require_convergence(report)
        return image


def solve(
    a: MatrixLike,
    b: ArrayLike,
    settings: str = "",
    *,
    x0: ArrayLike | None = None,
    **keywords: Any,  # noqa: ANN401
) -> tuple[Array, Report]:
    """Solves A x = b once, as a `Solver` with these settings and keywords would.

    It works in double precision unless both A and b are in single.
    """
    a = numbers(a, "the matrix")
    dtype = value_type(a, numbers(b, "b"))
    return Solver(a if a.dtype == dtype else a.astype(dtype), settings, **keywords).solve(b, x0)
