"""Flow in porous rock."""

import numpy as np
import scipy.sparse as sp
from assembly import Array, Sparse, System, csr, faces_of, flux_matrix
from scipy.ndimage import gaussian_filter
from scipy.sparse.linalg import cg


def rock(shape: tuple[int, ...], orders: int, seed: int) -> tuple[Array, ...]:
    """Faces (i, j, transmissibility) of SPE10's 20 x 10 x 2 ft cells, and the permeability.
    That is log-normal, nearly uncorrelated between layers, and spans `orders` decades."""
    field = gaussian_filter(np.random.default_rng(seed).standard_normal(shape), (2, 4, 0.5))
    k = 10 ** (orders / 6 * np.clip(field / field.std(), -3, 3)).ravel()
    h, faces = np.array([20.0, 10.0, 2.0]), []
    for axis, i, j in faces_of(shape):
        factor = h.prod() / h[axis] ** 2 * (0.3 if axis == 2 else 1)
        faces.append((i, j, factor * 2 / (1 / k[i] + 1 / k[j])))
    return *map(np.concatenate, zip(*faces, strict=True)), k


def wells(shape: tuple[int, ...], k: Array) -> tuple[Array, Array]:
    """Each cell's well index and bottom-hole pressure, for a five-spot pattern."""
    index, pressure = np.zeros(shape), np.zeros(shape)
    index[:: shape[0] - 1, :: shape[1] - 1] = index[shape[0] // 2, shape[1] // 2] = 6
    pressure[shape[0] // 2, shape[1] // 2] = 1
    return index.ravel() * k, pressure.ravel()


def reservoir(shape: tuple[int, ...] = (30, 110, 24), orders: int = 8, seed: int = 0) -> System:
    """SPE10-like pressures by two-point fluxes. SPE10 itself has the shape (60, 220, 85)."""
    i, j, t, k = rock(shape, orders, seed)
    index, pressure = wells(shape, k)
    return csr(flux_matrix(len(k), i, j, t, -t) + sp.diags(index)), index * pressure, {}


def black_oil(
    shape: tuple[int, ...] = (24, 60, 16),
    phases: int = 2,
    cfl: float = 100.0,
    orders: int = 6,
    seed: int = 0,
) -> System:
    """A fully implicit Jacobian with 2 or 3 phases. A cell's unknowns are its pressure and all
    saturations but one; its equations are the phases' mass balances, not decoupled. The state is
    synthetic: a rough pressure solve and smooth saturations. `cfl` is the median CFL number."""
    i, j, t, k = rock(shape, orders, seed)
    size, rng = len(k), np.random.default_rng(seed + 1)
    index, bottom = wells(shape, k)
    single = flux_matrix(size, i, j, t, -t) + sp.diags(index)
    p, _ = cg(single, index * bottom, rtol=1e-6, maxiter=500, M=sp.diags(1 / single.diagonal()))
    s = np.stack([gaussian_filter(rng.standard_normal(shape), 3).ravel() for _ in range(phases)])
    s = np.exp(s / s.std())
    s /= s.sum(0)
    drive = t * (p[i] - p[j])
    forward = drive > 0
    upwind = np.where(forward, i, j)
    storage = np.median(np.bincount(upwind, np.abs(drive), size)) / cfl
    inflow = index * (p - bottom)
    a: Sparse = 0
    for phase in range(phases):
        viscosity, compressibility = [(0.3, 1e-3), (3, 1e-2), (0.05, 1e-1)][phase]
        mobility, slope = s[phase] ** 2 / viscosity, 2 * s[phase] / viscosity
        by_p = flux_matrix(size, i, j, t * mobility[upwind], -t * mobility[upwind]) + sp.diags(
            storage * compressibility * s[phase] + index * mobility
        )
        by_s = flux_matrix(
            size, i, j, drive * slope[i] * forward, drive * slope[j] * ~forward
        ) + sp.diags(storage + np.maximum(inflow, 0) * slope)
        at_p, at_s = np.zeros((2, phases, phases))
        at_p[phase, 0] = 1
        at_s[phase, slice(1, None) if phase == 0 else phase] = -1 if phase == 0 else 1
        a = a + sp.kron(by_p, at_p, "csr") + sp.kron(by_s, at_s, "csr")
    a = a.tobsr((phases, phases))  # full blocks, with their zeros stored, as simulators give them
    b = np.outer(index * bottom, np.eye(phases)[0]).ravel() + storage * 0.1 * rng.standard_normal(
        size * phases
    )
    return csr(a.tocsr()), b, {"block": phases}
