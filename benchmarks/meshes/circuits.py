"""Electrical networks."""

import numpy as np
import scipy.sparse as sp
from assembly import System, csr, faces_of, flux_matrix


def circuit(n: int = 170, seed: int = 0) -> System:
    """Modified nodal analysis of an n x n net with conductances over nine decades, long wires,
    transconductances, and voltage sources, which put zeros on the diagonal."""
    rng, size = np.random.default_rng(seed), n * n
    i, j = map(np.concatenate, zip(*[(i, j) for _, i, j in faces_of((n, n))], strict=True))
    i = np.r_[i, rng.integers(size, size=size // 200)]
    j = np.r_[j, rng.integers(size, size=size // 200)]
    g = 10 ** rng.uniform(-7, 2, len(i))
    a = flux_matrix(size, i, j, g, -g) + 1e-9 * sp.identity(size)

    drain = rng.integers(size - 3 * n, size=size // 5)
    source, gate = drain + 1, drain + rng.integers(2, 3 * n, len(drain))
    gm = 10 ** rng.uniform(-4, -1, len(drain))
    places = np.r_[drain, drain, source, source], np.r_[gate, source, gate, source]
    a = a + sp.coo_matrix((np.r_[gm, -gm, -gm, gm], places), a.shape)

    count = size // 50
    plus = 2 * rng.choice(size // 2, count, replace=False)
    floating = np.flatnonzero(rng.random(count) < 0.5)
    places = np.r_[plus, plus[floating] + 1], np.r_[np.arange(count), floating]
    pins = sp.coo_matrix((np.r_[np.ones(count), -np.ones(len(floating))], places), (size, count))
    b = np.r_[np.zeros(size), rng.uniform(0, 1.8, count)]
    return csr(sp.bmat([[a, pins], [pins.T, None]])), b, {}
