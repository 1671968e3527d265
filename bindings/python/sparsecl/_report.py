"""What a solve tells of itself."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ._errors import ConvergenceError

if TYPE_CHECKING:
    from ._core import _Report


@dataclass(frozen=True)
class Report:
    """Of several right sides, it is that of the worst, and `columns` has one for each."""

    status: str = "converged"
    """Or iteration limit, breakdown, stagnation, divergence or not finite."""
    iterations: int = 0
    residual: float = 0
    """|b - A x| / |b|, computed afresh from the returned x."""
    scaled_residual: float = 0
    """The same with each equation divided by the norm of its row."""
    backward_error: float = 0
    """From a direct solver."""
    method: str = ""
    """The settings that gave x."""
    advice: str = ""
    """If it has not converged, the likely cause and what to try."""
    history: list[float] = field(default_factory=list, repr=False)
    """The residual at the start, and its estimate after each iteration."""
    columns: "tuple[Report, ...]" = field(default=(), repr=False)

    @property
    def converged(self) -> bool:
        return self.status == "converged"

    def __bool__(self) -> bool:
        return self.converged


def report_of(fields: "Sequence[_Report]") -> Report:
    columns = tuple(Report(*each) for each in fields)
    worst = max(columns, key=lambda each: (not each.converged, each.residual), default=Report())
    return replace(worst, columns=columns)


def require_convergence(report: Report) -> None:
    if not report.converged:
        cause = f"the solve ended with {report.status}, at a residual of {report.residual:.2g}"
        raise ConvergenceError(f"{cause}; {report.advice}" if report.advice else cause)
