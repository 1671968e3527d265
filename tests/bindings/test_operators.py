"""Matrices, preconditioners, factors and eigenpairs from Python, against NumPy and SciPy."""

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse as sp
import scipy.sparse.linalg as sla
import sparsecl
from problems import distance, dominant, laplacian, noise


@pytest.mark.parametrize("seed", range(8))
def test_a_matrix_and_its_adjoint_multiply_as_numpy_does(seed: int) -> None:
    rng = np.random.default_rng(seed)
    rows, cols = rng.choice([1, 5, 64, 65], 2)
    dense = dominant(seed, 65, complex if seed % 2 else float)[:rows, :cols]
    a = sparsecl.Matrix(sp.coo_array(dense))
    for factor in 1, 3:
        a.refresh(sp.csr_array(factor * dense))
        for tail in (), (3,):
            x, y = noise(rng, (cols, *tail), complex), noise(rng, (rows, *tail), float)
            assert distance(a @ x, factor * dense @ x) < 1e-14
            assert distance(a.H @ y, factor * dense.conj().T @ y) < 1e-14
            assert distance(a.T @ y, factor * dense.T @ y) < 1e-14


@pytest.mark.parametrize(("name", "most"), [("amg", 20), ("ic0", 60)])
def test_scipys_cg_takes_our_matrix_and_preconditioner(name: str, most: int) -> None:
    a, b = laplacian(40), np.ones(1600)
    x, failed = sla.cg(sparsecl.Matrix(a), b, M=sparsecl.Preconditioner(a, name), maxiter=most)
    assert not failed and distance(x, np.asarray(sla.spsolve(a, b))) < 1e-4


def test_a_preconditioner_takes_options_and_new_values() -> None:
    m = sparsecl.Preconditioner(np.diag([1.0, 2.0]), "jacobi", weight=0.5)
    m.refresh(np.diag([2.0, 4.0]))
    assert np.array_equal(m @ np.array([8, 8]), [2, 1])
    with pytest.raises(sparsecl.InvalidArgument, match="precond.weight"):
        sparsecl.Preconditioner(np.eye(2), "jacobi", wieght=0.5)


@pytest.mark.parametrize("seed", range(9))
def test_factors_solve_and_give_the_determinant(seed: int) -> None:
    rng = np.random.default_rng(seed)
    size = int(rng.choice([1, 17, 90]))
    factorise = (sparsecl.cholesky, sparsecl.ldlt, sparsecl.lu)[seed % 3]
    dense = dominant(seed, size, hermitian=factorise != sparsecl.lu)
    if factorise != sparsecl.cholesky:
        dense -= 2 * np.diag(np.diag(dense) * rng.integers(2, size=size))
    factors = factorise(sp.csc_array(dense / 2))
    factors.refresh(sp.csr_array(dense))
    b = noise(rng, (size, 2), float)
    x, report = factors.solve(b[:, 0], "T")
    assert report.converged and distance(x, np.linalg.solve(dense.T, b[:, 0])) < 1e-11
    assert distance(factors @ b, np.linalg.solve(dense, b)) < 1e-11
    assert distance(factors.H @ b, np.linalg.solve(dense.T, b)) < 1e-11
    assert factors.slogdet() == pytest.approx(tuple(np.linalg.slogdet(dense)))
    if isinstance(factors, sparsecl.IndefiniteFactors):
        values = np.linalg.eigvalsh(dense)
        assert factors.inertia() == (sum(values > 0), sum(values < 0))


def test_a_singular_matrix_is_refused_with_its_row() -> None:
    with pytest.raises(sparsecl.PivotError) as raised:
        sparsecl.lu(np.diag([1.0, 0.0, 3.0]))
    assert raised.value.row == 1


@pytest.mark.parametrize("side", [3, 20])
def test_eigenpairs_are_scipys(side: int) -> None:
    k = laplacian(side).toarray()
    m = np.diag(np.random.default_rng(side).uniform(1, 2, side**2))
    exact = scipy.linalg.eigh(k, m, eigvals_only=True)
    near = np.sort(exact[np.argsort(abs(exact - 2.5))[:4]])
    for pairs, wanted in (
        (sparsecl.eigenpairs(sp.csr_array(k), m, count=4), exact[:4]),
        (sparsecl.eigenpairs(k, m, count=4, largest=True), exact[-4:]),
        (sparsecl.eigenpairs(k, m, count=4, shift=2.5), near),
    ):
        assert pairs.converged and distance(pairs.values, wanted) < 1e-8
        assert distance(k @ pairs.vectors, m @ pairs.vectors * pairs.values) < 1e-7
    for count in -1, 0, 10**12:
        with pytest.raises(sparsecl.InvalidArgument, match="count"):
            sparsecl.eigenpairs(k, count=count)


def test_general_eigenpairs_are_numpys() -> None:
    a = dominant(5, 12)
    exact = np.linalg.eigvals(a)
    pairs = sparsecl.general_eigenpairs(a, count=1, shift=3 + 1j)
    assert pairs.converged
    assert pairs.values[0] == pytest.approx(exact[np.argmin(abs(exact - (3 + 1j)))])
    assert distance(a @ pairs.vectors, pairs.vectors * pairs.values) < 1e-7
