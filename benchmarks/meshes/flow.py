"""Transport, and incompressible flow."""

from typing import Any

import numpy as np
import scipy.sparse as sp
from assembly import Array, System, assemble, csr, faces_of, flux_matrix, gradients, keep, lattice
from scipy.spatial import Delaunay
from skfem import Basis, BilinearForm, ElementTriP1, ElementTriP2, ElementVector, MeshTri
from skfem.helpers import ddot, div, dot, grad, mul


def stream(x: Array, y: Array) -> Array:
    return -(1 - x * x) * (1 - y * y)


def glazing_wind(x: Array, y: Array) -> tuple[Array, Array]:
    """The recirculating wind of the double-glazing problem, on [-1, 1]^2."""
    return 2 * y * (1 - x * x), -2 * x * (1 - y * y)


def convection_supg(n: int = 224, diffusion: float = 1e-4, seed: int = 0) -> System:
    """Double glazing in SUPG P1 triangles on a jittered Delaunay mesh. (n - 1)^2 unknowns."""
    points = lattice((n + 1, n + 1)).astype(float)
    inside = (points > 0) & (points < n)
    points += np.random.default_rng(seed).uniform(-0.25, 0.25, points.shape) * inside
    triangles = Delaunay(points).simplices
    points = 2 * points / n - 1
    area, g = gradients(points, triangles)
    wind = np.stack(glazing_wind(*points[triangles].mean(1).T), 1)
    speed, h = np.linalg.norm(wind, axis=1) + 1e-30, np.sqrt(2 * area)
    tau = h / (2 * speed) * np.maximum(0, 1 - 2 * diffusion / (speed * h))
    along = np.einsum("ena,ea->en", g, wind)
    local = (
        diffusion * g @ g.transpose(0, 2, 1)
        + (1 / 3 + tau[:, None] * along)[:, :, None] * along[:, None]
    )
    a = assemble(triangles, area[:, None, None] * local, len(points))
    free = np.flatnonzero(inside.all(1))
    return keep(a, free), -(a @ (points[:, 0] == 1).astype(float))[free], {}


def convection_upwind(n: int = 224, diffusion: float = 1e-4, dim: int = 2) -> System:
    """Double glazing by upwind finite volumes; the wall x = 1 is hot. n^dim unknowns."""
    shape, h, size = (n,) * dim, 2 / n, n**dim
    centres = (lattice(shape) + 0.5) * h - 1
    walls = (np.abs(centres) > 1 - h).sum(1)
    a = sp.diags(2.0 * diffusion * walls)
    for axis, i, j in faces_of(shape):
        x, y = centres[i, 0] + h / 2, centres[i, 1] + h / 2
        flux = [stream(x, y) - stream(x, y - h), stream(x - h, y) - stream(x, y), 0 * x][axis]
        a = a + flux_matrix(
            size, i, j, diffusion + np.maximum(flux, 0), np.minimum(flux, 0) - diffusion
        )
    return csr(a), 2 * diffusion * (centres[:, 0] > 1 - h), {}


def oseen(n: int = 64, viscosity: float = 0.01) -> System:
    """The lid-driven cavity in Taylor-Hood triangles, with a recirculating wind. About 9 n^2
    unknowns, the velocities first. One pressure is fixed, so A is regular."""
    mesh = MeshTri.init_tensor(*[np.linspace(-1, 1, n + 1)] * 2)
    u_basis = Basis(mesh, ElementVector(ElementTriP2()), intorder=5)
    p_basis = u_basis.with_element(ElementTriP1())
    f = BilinearForm(
        lambda u, v, w: (
            viscosity * ddot(grad(u), grad(v)) + dot(mul(grad(u), np.array(glazing_wind(*w.x))), v)
        )
    ).assemble(u_basis)
    b = BilinearForm(lambda u, q, w: -div(u) * q).assemble(u_basis, p_basis)
    a: Any = sp.bmat([[f, b.T], [b, None]], "csr")
    x, y = u_basis.doflocs
    lid = np.zeros(a.shape[0])
    lid[: len(x) : 2] = ((y == 1) * (1 - x**4))[::2]
    velocities = u_basis.complement_dofs(u_basis.get_dofs())
    free = np.r_[velocities, len(x) + np.arange(1, p_basis.N)]
    return keep(a, free), -(a @ lid)[free], {}
