"""Definite systems: diffusion, elasticity and Maxwell."""

import itertools

import numpy as np
import scipy.sparse as sp
from assembly import (
    Array,
    System,
    assemble,
    csr,
    gradients,
    keep,
    linear_elements,
    skfem_mesh,
    tet_mesh,
    unit_cube,
)
from skfem import Basis, BilinearForm, ElementTetN0, ElementTetP2, ElementVector
from skfem.helpers import curl, dot
from skfem.models import poisson as forms
from skfem.models.elasticity import linear_elasticity


def laplace(n: int) -> System:
    """The 7-point stencil on n^3 points."""
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (n, n))
    return csr(sp.kronsum(sp.kronsum(line, line), line)), np.ones(n**3), {}


def lame(nu: float) -> tuple[float, float]:
    return nu / ((1 + nu) * (1 - 2 * nu)), 1 / (2 + 2 * nu)


def poisson(
    n: int = 28, order: int = 1, grading: float = 1.0, stretch: float = 1.0, mesh: str = "delaunay"
) -> System:
    """-div grad u = 1 in P1 or P2 tets, u = 0 on x = 0. About 2 (order n)^3 unknowns (Delaunay)."""
    points, tets = unit_cube(n, mesh, grading, stretch)
    if order == 1:
        a, mass = linear_elements(points, tets)
    else:
        basis = Basis(skfem_mesh(points, tets), ElementTetP2(), intorder=4)
        a, mass, points = forms.laplace.assemble(basis), forms.mass.assemble(basis), basis.doflocs.T
    free = np.flatnonzero(points[:, 0] > 0)
    return keep(a, free), (mass @ np.ones(len(points)))[free], {}


def elasticity(
    n: int = 10, nu: float = 0.3, shape: tuple[int, ...] = (4, 1, 1), mesh: str = "delaunay"
) -> System:
    """A cantilever of P1 tets under its own weight. About 6 n^3 prod(shape) unknowns."""
    points, tets = tet_mesh(n * np.array(shape), mesh)
    points /= n
    lam, mu = lame(nu)
    volume, g = gradients(points, tets)
    dots = g @ g.transpose(0, 2, 1)
    blocks: Array = None
    for i, j in itertools.product(range(3), repeat=2):
        local = lam * g[:, :, None, i] * g[:, None, :, j] + mu * g[:, :, None, j] * g[:, None, :, i]
        part = assemble(tets, volume[:, None, None] * (local + mu * (i == j) * dots), len(points))
        if blocks is None:
            blocks = np.empty((part.nnz, 3, 3))
        blocks[:, i, j] = part.data
    a = sp.bsr_matrix((blocks, part.indices, part.indptr))
    mass = assemble(tets, volume[:, None, None] * (1 + np.eye(4)) / 20, len(points))
    nodes = np.flatnonzero(points[:, 0] > 0)
    free = (3 * nodes[:, None] + np.arange(3)).ravel()
    b = np.outer((mass @ np.ones(len(points)))[nodes], [0, 0, -1]).ravel()
    masses = csr(sp.kron(keep(mass, nodes), sp.identity(3), "csr"))
    return keep(a, free), b, {"coordinates": points[nodes], "block": 3, "mass": masses}


def plate(
    n: int = 24, thickness: float = 0.01, layers: int = 1, nu: float = 0.3, curvature: float = 0.0
) -> System:
    """A unit plate of P2 solid tets, clamped all round; with `curvature`, a cylindrical shell.
    About 12 n^2 (2 layers + 1) unknowns."""
    points, tets = tet_mesh((n, n, layers), "kuhn", jitter=0)
    points *= [1 / n, 1 / n, thickness / layers]
    points[:, 2] += curvature * points[:, 0] * (1 - points[:, 0]) / 2
    basis = Basis(skfem_mesh(points, tets), ElementVector(ElementTetP2()), intorder=2)
    a = linear_elasticity(*lame(nu)).assemble(basis)
    inside = (np.abs(basis.doflocs[:2] - 0.5) < 0.5 - 1e-9).all(0)
    free = np.flatnonzero(inside)
    coordinates = basis.doflocs.T[free[::3]]
    b = np.tile([0, 0, -1.0], len(coordinates)) / len(coordinates)
    return keep(a, free), b, {"coordinates": coordinates, "block": 3}


def maxwell(n: int = 14, sigma: float = 1.0, mesh: str = "delaunay", seed: int = 0) -> System:
    """curl curl E + sigma E = f in lowest-order Nedelec tets, with a conducting boundary. About
    14 n^3 unknowns. It comes with the discrete gradient and the nodes' coordinates, for AMS."""
    cube = skfem_mesh(*unit_cube(n, mesh))
    basis = Basis(cube, ElementTetN0(), intorder=2)
    a = BilinearForm(lambda u, v, w: dot(curl(u), curl(v)) + sigma * dot(u, v)).assemble(basis)
    free = basis.complement_dofs(basis.get_dofs())
    ends = np.sort(cube.edges, 0)[:, free]
    gradient = sp.csr_matrix(
        (np.tile([-1.0, 1.0], len(free)), ends.T.ravel(), 2 * np.arange(len(free) + 1)),
        (len(free), cube.p.shape[1]),
    )
    return (
        keep(a, free),
        np.random.default_rng(seed).standard_normal(len(free)),
        {"gradient": csr(gradient), "nodes": cube.p.T},
    )
