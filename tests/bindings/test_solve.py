"""The front door from Python, against NumPy and SciPy."""

import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import scipy.sparse as sp
import scipy.sparse.linalg as sla
import sparsecl
from problems import distance, dominant, laplacian, noise


def shuffled(a: Any) -> Any:  # noqa: ANN401
    """CSR with 64-bit indices, each row backwards, and each entry in two halves."""
    a = sp.csr_array(a[:, ::-1])
    columns = (a.shape[1] - 1 - a.indices).astype(np.int64)
    arrays = np.repeat(a.data / 2, 2), np.repeat(columns, 2), 2 * a.indptr.astype(np.int64)
    return sp.csr_array(arrays, shape=a.shape)


FORMS: list[Callable[[Any], Any]] = [
    *(sp.csr_array, sp.csc_array, sp.coo_array, sp.bsr_array, sp.lil_array, sp.dok_array),
    *(sp.csr_matrix, sp.csc_matrix, sp.coo_matrix, sp.dia_matrix),
    *(shuffled, np.asarray, np.ndarray.tolist, lambda a: a.astype(">f8")),
]


@pytest.mark.filterwarnings("ignore:Constructing a DIA")
@pytest.mark.parametrize("seed", range(2 * len(FORMS)))
def test_any_form_gives_numpys_answer(seed: int) -> None:
    rng = np.random.default_rng(seed)
    size = int(rng.choice([1, 2, 31, 33, 130]))
    dense = dominant(seed, size, hermitian=seed % 3 == 0)
    b = [
        noise(rng, (size,), float),
        noise(rng, (size, 1), float),
        noise(rng, (2 * size, 5), float)[::-2],
        rng.integers(1, 9, (3, size)).T,
    ][rng.integers(4)]
    a, before = FORMS[seed % len(FORMS)](dense), b.copy()
    x, report = sparsecl.solve(a, b, tol=1e-10)
    assert report.converged and report.residual <= 1e-10
    assert len(report.columns) == b.size // size
    assert distance(x, np.linalg.solve(dense, b)) < 1e-7
    assert np.array_equal(b, before)


@pytest.mark.parametrize(
    ("of_a", "of_b", "of_x"),
    ["fff", "fdd", "dfd", "lld", "dDD", "DdD", "FfF", "gdd"],
)
def test_the_types_are_promoted(of_a: str, of_b: str, of_x: str) -> None:
    dense = (10 * dominant(1, 20, complex if of_a in "FD" else float)).astype(of_a)
    b = (9 * noise(np.random.default_rng(1), (20,), complex if of_b == "D" else float)).astype(of_b)
    x, report = sparsecl.solve(sp.csr_array(dense), b, precond="jacobi")
    assert report.converged and x.dtype == of_x
    wanted = np.linalg.solve(dense.astype(complex), b)
    assert distance(x, wanted) < (1e-3 if of_x in "fF" else 1e-6)


def test_a_solver_is_reused_with_new_values_and_guesses() -> None:
    a, b = laplacian(30), np.ones(900)
    solver = sparsecl.Solver(a, "tol=1e-3 precond=amg", tol=1e-10, precond__sweeps=2)
    assert solver.method == "solver=cg tol=1e-10 precond=amg precond.sweeps=2"
    for shift in 0.0, 0.5:
        stepped = sp.csc_array(a + shift * sp.identity(900))
        solver.refresh(stepped)
        x, report = solver.solve(b)
        assert distance(x, np.asarray(sla.spsolve(stepped, b))) < 1e-8
        assert len(report.history) == report.iterations + 1
        assert solver.solve(b, x)[1].iterations == 0
    with pytest.raises(sparsecl.InvalidArgument, match="pattern"):
        solver.refresh(a @ a)
    with pytest.raises(sparsecl.InvalidArgument, match="cannot be copied"):
        copy.copy(solver)
    assert distance(solver @ (1j * b), 1j * x) < 1e-8


def test_least_squares_and_empty_shapes() -> None:
    tall, b = dominant(4, 40)[:, :25], np.arange(40.0)
    x, report = sparsecl.solve(sp.csr_array(tall), b, tol=1e-12)
    assert report.converged and distance(x, np.linalg.lstsq(tall, b, rcond=None)[0]) < 1e-8
    assert sparsecl.solve(tall, np.empty((40, 0)))[0].shape == (25, 0)
    assert sparsecl.solve(np.empty((0, 0)), [])[0].shape == (0,)


def test_a_failure_shows_in_the_report_or_is_raised() -> None:
    solver = sparsecl.Solver(laplacian(30), precond="jacobi", maxiter=2)
    b = np.column_stack([np.zeros(900), np.ones(900)])
    report = solver.solve(b)[1]
    assert [each.converged for each in (report, *report.columns)] == [False, True, False]
    with pytest.raises(sparsecl.ConvergenceError, match="max-iterations"):
        solver @ b
    assert solver.solve(np.full(900, np.nan))[1].status == "not finite"


def damaged() -> Any:  # noqa: ANN401
    a = sp.csr_array(np.eye(2))
    a.indices = np.array([0, 2**32 + 1])
    return a


@pytest.mark.parametrize(
    ("a", "b", "keywords", "error", "cause"),
    [
        (np.eye(2), [1, 2, 3], {}, sparsecl.DimensionError, "the matrix has 2 rows"),
        (np.eye(2), [1, 2], {"settings": [0, 0]}, ValueError, "x0="),
        (np.eye(2), [1, 2], {"context": "cpu"}, ValueError, "a Context"),
        (np.eye(2), [1, 2], {"M": np.eye(2)}, ValueError, "M is no argument"),
        (np.eye(2), [1, 2], {"tol": 1, "rtol": 2}, ValueError, "given twice"),
        (np.eye(2), 1, {}, sparsecl.DimensionError, "b must be a vector"),
        (np.ones(2), [1, 2], {}, sparsecl.DimensionError, "two dimensions"),
        (np.eye(2), [1, 2], {"x0": [1]}, sparsecl.DimensionError, "x0"),
        (np.eye(2), [1, 2], {"x0": [1j, 1]}, ValueError, "x0 is complex"),
        (np.eye(2), ["1", "2"], {}, ValueError, "array of numbers"),
        (np.eye(2), np.ma.array([1, 2], mask=[False, True]), {}, ValueError, "masked"),
        (sla.aslinearoperator(np.eye(2)), [1, 2], {}, ValueError, "LinearOperator"),
        (damaged(), [1, 2], {}, ValueError, "4294967297"),
        (np.eye(2), [1, 2], {"tool": 1e-3}, ValueError, "the nearest is `tol`"),
        (np.eye(2), [1, 2], {"precond": "amg tol=1"}, ValueError, "cannot be 'amg tol=1'"),
        (np.eye(2)[::-1], [1, 2], {"precond": "jacobi"}, np.linalg.LinAlgError, "row 0"),
    ],
)
def test_bad_input_is_refused_by_its_cause(
    a: object, b: list[int], keywords: dict[str, Any], error: type[Exception], cause: str
) -> None:
    with pytest.raises(error, match=cause) as raised:
        sparsecl.solve(a, b, **keywords)
    assert isinstance(raised.value, sparsecl.Error)
