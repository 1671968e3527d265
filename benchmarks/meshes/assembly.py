"""Meshes, and the assembly of matrices on them."""

import itertools
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
from scipy.spatial import Delaunay
from skfem import MeshTet

Array: TypeAlias = Any
Sparse: TypeAlias = Any
Mesh: TypeAlias = Any
# A with sorted 32-bit indices, b, and what else is known of it. Dirichlet unknowns are eliminated,
# and the unknowns of a node or cell lie next to each other.
System: TypeAlias = tuple[Sparse, Array, dict[str, Any]]


def csr(a: Sparse) -> Sparse:
    a = sp.csr_matrix(a)
    a.sum_duplicates()
    a.indices, a.indptr = a.indices.astype(np.int32), a.indptr.astype(np.int32)
    return a


def keep(a: Sparse, rows: Array, cols: Array = None) -> Sparse:
    return csr(sp.csr_matrix(a)[rows][:, rows if cols is None else cols])


def lattice(shape: tuple[int, ...]) -> Array:
    return np.indices(shape).reshape(len(shape), -1).T


def tet_mesh(
    cells: Array, kind: str = "delaunay", jitter: float = 0.2, seed: int = 0
) -> tuple[Array, Array]:
    """(points, tets) of a box with unit cells; `cells` is n or (nx, ny, nz).

    "delaunay": a jittered body-centred lattice, triangulated by Qhull. It has about 2 nx ny nz
    nodes of varying valence and few slivers. "kuhn": six tets a cell, no Qhull, much quicker.
    """
    cells = np.broadcast_to(cells, 3)
    rng = np.random.default_rng(seed)
    points = lattice(cells + 1).astype(float)
    if kind == "delaunay":
        points = np.vstack([points, lattice(cells) + 0.5])
        points = points[np.lexsort(points.T[::-1])]
    points += rng.uniform(-jitter, jitter, points.shape) * ((points > 0) & (points < cells))
    if kind == "delaunay":
        tets = Delaunay(points).simplices
        tets = tets[np.abs(np.linalg.det(points[tets[:, 1:]] - points[tets[:, :1]])) > 1e-9]
    else:
        stride = np.array([(cells[1] + 1) * (cells[2] + 1), cells[2] + 1, 1])
        paths = np.array(
            [np.r_[0, np.cumsum(stride[list(p)])] for p in itertools.permutations(range(3))]
        )
        tets = ((lattice(cells) @ stride)[:, None, None] + paths).reshape(-1, 4)
    return points, tets.astype(np.int32)


def unit_cube(n: int, kind: str, grading: float = 1.0, stretch: float = 1.0) -> tuple[Array, Array]:
    """Grading g maps each x to x^g. Stretch s makes the box s times thinner in z."""
    points, tets = tet_mesh(n, kind)
    return (points / n) ** grading / [1, 1, stretch], tets


def gradients(points: Array, elements: Array) -> tuple[Array, Array]:
    """Volumes, and the P1 shape functions' gradients as (element, node, axis)."""
    edges = points[elements[:, 1:]] - points[elements[:, :1]]
    g = np.linalg.inv(edges).transpose(0, 2, 1)
    volume = np.abs(np.linalg.det(edges)) / (6 if points.shape[1] == 3 else 2)
    return volume, np.concatenate([-g.sum(1, keepdims=True), g], 1)


def assemble(elements: Array, local: Array, size: int) -> Sparse:
    k = elements.shape[1]
    rows, cols = np.repeat(elements, k, 1).ravel(), np.tile(elements, k).ravel()
    return csr(sp.coo_matrix((local.ravel(), (rows, cols)), (size, size)))


def linear_elements(points: Array, tets: Array) -> tuple[Sparse, Sparse]:
    """Stiffness and mass matrices."""
    volume, g = gradients(points, tets)
    volume = volume[:, None, None]
    return (
        assemble(tets, volume * (g @ g.transpose(0, 2, 1)), len(points)),
        assemble(tets, volume * (1 + np.eye(4)) / 20, len(points)),
    )


def skfem_mesh(points: Array, tets: Array) -> Mesh:
    return MeshTet(np.ascontiguousarray(points.T), np.ascontiguousarray(tets.T))


def faces_of(shape: tuple[int, ...]) -> Iterator[tuple[int, Array, Array]]:
    """For each axis, the cells on either side of each inner face."""
    index = np.arange(np.prod(shape), dtype=np.int32).reshape(shape)
    for axis in range(len(shape)):
        yield axis, np.delete(index, -1, axis).ravel(), np.delete(index, 0, axis).ravel()


def flux_matrix(size: int, i: Array, j: Array, by_i: Array, by_j: Array) -> Sparse:
    """The divergence of the fluxes by_i u_i + by_j u_j from cells i to cells j."""
    return sp.coo_matrix(
        (np.r_[by_i, by_j, -by_i, -by_j], (np.r_[i, i, j, j], np.r_[i, j, i, j])), (size, size)
    ).tocsr()
